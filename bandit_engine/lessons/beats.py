"""The beats of a step: what each press of a presenter's remote leads to."""

from dataclasses import dataclass, replace
from typing import Any

from bandit_engine.files.documents import Number, StrictTable
from bandit_engine.files.toml_editing import Fields
from bandit_engine.policies.pseudocode import Phase


@dataclass(frozen=True)
class Beat:
    """A state of a slide, so that Back is just the beat before. None leaves that part as it was.

    Machines and players count from 0 here, and from 1 in a file.
    """

    lines: int | None = None  # How many paragraphs and list items of the text are on show.
    answer: bool | None = None  # Whether the question's answer is.
    round: int | None = None
    phase: Phase | None = None
    pulls: tuple[int, ...] | None = None  # A person's, from round 1 on. In a position, the pick.
    follow: int | None = None
    truth: bool | None = None
    next_pull: bool | None = None  # Whether Predict shows its answer.
    options: frozenset[str] | None = None  # The plot's switches that are on.
    slider: float | None = None  # The scene's one slider, or the proof's α.
    horizon: int | None = None
    repeats: int | None = None  # A coverage scene's experiments, or Predict's redraws.

    @property
    def given(self) -> dict[str, Any]:
        """The parts that this beat sets, by name."""
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def named_round(self) -> int:
        """The round as a slide names it. Until its update, that is the one being played."""
        return (self.round or 0) + (self.phase not in (None, Phase.UPDATE))

    def then(self, later: "Beat") -> "Beat":
        """This state, with the parts that `later` sets."""
        return replace(self, **later.given)

    def since(self, earlier: "Beat") -> "Beat":
        """Just the parts that differ from an earlier state."""
        changed = {k: value for k, value in self.given.items() if value != getattr(earlier, k)}
        if "pulls" in changed:  # Pulls alone would mean the round after the last of them.
            changed["round"] = self.round
        return Beat(**changed)


def beat_table(beat: Beat) -> Fields:
    """The beat as a lesson file has it."""
    table = beat.given
    if beat.phase is not None:
        table["phase"] = beat.phase.value
    if beat.pulls is not None:
        table["pulls"] = [machine + 1 for machine in beat.pulls]
    if beat.follow is not None:
        table["follow"] = beat.follow + 1
    if beat.options is not None:
        table["options"] = sorted(map(str, beat.options))
    if beat.slider is not None and float(beat.slider).is_integer():
        table["slider"] = int(beat.slider)
    return table


class BeatTable(StrictTable):
    """One of a step's `beats`, before it is checked."""

    lines: Number | None = None
    answer: bool | None = None
    round: Number | None = None
    phase: str | None = None
    pulls: list[Number] | None = None
    follow: Number | None = None
    truth: bool | None = None
    next_pull: bool | None = None
    options: list[str] | None = None
    slider: Number | None = None
    horizon: Number | None = None
    repeats: Number | None = None
