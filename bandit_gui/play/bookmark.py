"""The place in a large saved game that is only looked at, and so needs no kept copy."""

import json
from pathlib import Path

from bandit_engine.files.documents import Format, StrictTable
from bandit_engine.files.keeping import SharedValue
from bandit_gui.play.autosave_file import Stamp, stamp_of

_FORMAT = Format("bandit-arcade-bookmark", 1, "a bookmark", largest=100_000, parse=json.loads)


class Bookmark(StrictTable):
    """A saved game's file, with the round and the player that were on show."""

    path: str
    stamp: Stamp | None
    round: int = 0
    followed: int = 0

    @property
    def holds(self) -> bool:
        """Whether the file is still the one that was opened."""
        return stamp_of(Path(self.path)) == self.stamp

    def write(self, file: Path) -> None:
        SharedValue(file, _FORMAT, Bookmark).write(self)


def read_bookmark(file: Path) -> Bookmark | None:
    return SharedValue(file, _FORMAT, Bookmark).read()
