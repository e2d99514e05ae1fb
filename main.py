"""Starts Bandit Arcade from a checkout."""

from bandit_gui.shell.launch import main

if __name__ == "__main__":
    raise SystemExit(main())
