"""The version, which is stated only here."""

import sys

__version__ = "1.0.0"
NAME_AND_VERSION = f"Bandit Arcade {__version__}"


def exit_if_only_version_is_asked() -> None:
    """Answer `--version` before NumPy loads, which the full parser has to wait for."""
    if sys.argv[1:] == ["--version"]:
        print(NAME_AND_VERSION)
        sys.exit(0)
