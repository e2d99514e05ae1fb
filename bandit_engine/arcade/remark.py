"""One of the coach's remarks."""

from dataclasses import dataclass
from enum import StrEnum


class RemarkKind(StrEnum):
    """What a remark is about."""

    # Habits that gave wins away.
    NEVER_TRIED = "never tried"
    STAYED = "stayed too long"
    LEFT_AFTER_LOSS = "left after a loss"
    WORSE_RECORD = "chose a worse record"
    EXPLORED_TOO_MUCH = "explored too much"
    EXPLORED_TOO_LITTLE = "explored too little"

    PRAISE = "praise"
    NO_HARD_CHOICE = "no hard choice"
    DESCRIPTION = "description"
    LIKENESS = "likeness"  # The only kind that names an algorithm.

    @property
    def judges(self) -> bool:
        """Whether it comes from the grade."""
        return self not in (RemarkKind.DESCRIPTION, RemarkKind.LIKENESS)

    @property
    def blames(self) -> bool:
        return self.judges and self not in (RemarkKind.PRAISE, RemarkKind.NO_HARD_CHOICE)


@dataclass(frozen=True)
class Remark:
    """A sentence or two, and the round that shows it best."""

    kind: RemarkKind
    round: int  # From 1. `Game.seek(round - 1)` shows what the player knew in it.
    text: str
