"""The libraries and fonts that the app uses, from resources/credits.toml."""

from functools import cache
from importlib import metadata

import msgspec

from bandit_engine.base.resources import RESOURCES


class Credit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Someone else's work, what it does here, and its licence as an SPDX expression."""

    name: str
    job: str
    licence: str
    module: str = ""  # What a library is imported as, if not its name.


class Credits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that About gives credit to, apart from Python."""

    qt_notice: str
    fonts: tuple[Credit, ...]
    libraries: tuple[Credit, ...]


@cache
def all_credits() -> Credits:
    return msgspec.toml.decode((RESOURCES / "credits.toml").read_bytes(), type=Credits)


@cache
def version_of(library: Credit) -> str:
    """The installed version. The standalone folder has its libraries' metadata for this."""
    try:
        return metadata.version(library.name)
    except metadata.PackageNotFoundError:
        return "unknown"
