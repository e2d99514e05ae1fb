"""Starts `bandit-arcade`. It imports little, so that Ctrl+C is quiet from the first moment."""

import sys

from bandit_engine.base.version import exit_if_only_version_is_asked
from bandit_engine.processes import interrupts


def main() -> int:
    exit_if_only_version_is_asked()
    with interrupts.ending_at_once():  # Until the window is open, and sees to Ctrl+C itself.
        from bandit_gui.shell import launch

        return launch.main()


if __name__ == "__main__":
    sys.exit(main())
