"""The beats of a step: what each press of a presenter's remote leads to."""

from dataclasses import dataclass

from bandit_engine.files.documents import Number, StrictTable
from bandit_engine.policies.pseudocode import Phase


@dataclass(frozen=True)
class Beat:
    """A state of a slide, so that Back is just the beat before. None leaves that part as it was."""

    lines: int | None = None  # How many paragraphs and list items of the text are on show.
    answer: bool | None = None  # Whether the question's answer is.
    round: int | None = None
    phase: Phase | None = None


class BeatTable(StrictTable):
    """One of a step's `beats`, before it is checked."""

    lines: Number | None = None
    answer: bool | None = None
    round: Number | None = None
    phase: str | None = None
