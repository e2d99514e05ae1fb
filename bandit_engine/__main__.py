"""Starts `bandit-sim`. It imports little, so that Ctrl+C is quiet from the first moment."""

import signal
import sys

from bandit_engine.base.version import exit_if_only_version_is_asked
from bandit_engine.processes import interrupts


def main() -> int:
    exit_if_only_version_is_asked()
    with interrupts.ending_at_once():
        from bandit_engine.cli import main as cli
    try:
        return cli.main()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Only Python's own exit is left.


if __name__ == "__main__":
    sys.exit(main())
