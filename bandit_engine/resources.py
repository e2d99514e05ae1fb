"""Where the data files are: inside the package in a wheel, at the top level in a checkout."""

from pathlib import Path

_PACKAGED = Path(__file__).with_name("_resources")
RESOURCES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parent.with_name("resources")
