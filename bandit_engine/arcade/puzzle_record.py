"""How far the person has come in the puzzles, kept in a file that several windows may share."""

import json
from pathlib import Path
from typing import Annotated

import msgspec

from bandit_engine.arcade.puzzles import PairTheme
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile

FORMAT = Format(
    "bandit-arcade-puzzles", version=1, noun="a puzzle record", largest=10_000, parse=json.loads
)

STARS_NEEDED = len(PairTheme)  # In a row, for the next level. So they take a whole set.


class PuzzleStanding(msgspec.Struct, frozen=True, order=True):
    """Which pair comes next. A later standing is always the greater."""

    level: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 1
    attempt: Annotated[int, msgspec.Meta(ge=0)] = 0  # The sets missed at this level.
    stars: Annotated[int, msgspec.Meta(ge=0, lt=STARS_NEEDED)] = 0

    def after_a_miss(self) -> "PuzzleStanding":
        return PuzzleStanding(self.level, self.attempt + 1)

    def after_a_star(self) -> "PuzzleStanding":
        if self.stars + 1 == STARS_NEEDED:
            return PuzzleStanding(self.level + 1)
        return PuzzleStanding(self.level, self.attempt, self.stars + 1)


class _File(msgspec.Struct):
    standing: PuzzleStanding


class PuzzleRecord(SharedFile[_File]):
    """The stored standing in the puzzles."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _File(PuzzleStanding()))

    @property
    def standing(self) -> PuzzleStanding:
        return self._body.standing

    @property
    def is_empty(self) -> bool:
        return self.standing == PuzzleStanding()

    def reset(self) -> None:
        self._save(lambda file: setattr(file, "standing", PuzzleStanding()))

    def note(self, standing: PuzzleStanding) -> None:
        """Store it, unless another window has come further."""
        self._save(lambda file: setattr(file, "standing", max(file.standing, standing)))
