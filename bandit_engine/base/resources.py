"""Where the data files are: inside the package in a wheel, at the top level in a checkout."""

from pathlib import Path

_ENGINE = Path(__file__).parents[1]
_PACKAGED = _ENGINE / "_resources"
RESOURCES = _PACKAGED if _PACKAGED.is_dir() else _ENGINE.with_name("resources")
