"""Ready-made games that each teach something."""

from functools import cache

import msgspec

from bandit_engine.base.resources import RESOURCES
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.visitor_kinds import VisitorKind
from bandit_engine.world.visitors import VisitorMachines


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A ready-made game with fixed means, and the lesson that it teaches."""

    title: str
    lesson: str
    means: tuple[float, ...]
    rounds: int
    payout: str = "bernoulli"

    @property
    def machines(self) -> Machines:
        return Machines(self.means, self.payout)


class Story(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A real study. It is played for as many rounds as the study had trials."""

    title: str
    lesson: str
    story: str
    source: str
    names: tuple[str, ...]
    successes: tuple[int, ...]
    trials: tuple[int, ...]

    @property
    def rounds(self) -> int:
        return sum(self.trials)

    @property
    def machines(self) -> RecordedMachines:
        rates = [won / tried for won, tried in zip(self.successes, self.trials, strict=True)]
        return RecordedMachines.from_rates(
            rates, self.trials, self.names, source=self.source, story=self.story
        )


class VisitorStory(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A story in which the best choice depends on who comes."""

    title: str
    lesson: str
    story: str
    names: tuple[str, ...]
    rounds: int
    visitors: tuple[tuple[str, float, tuple[float, ...]], ...]  # Each name, share and means.

    @property
    def machines(self) -> VisitorMachines:
        kinds = [VisitorKind(*kind) for kind in self.visitors]
        return VisitorMachines(kinds, names=self.names, story=self.story)


AnyStory = Story | VisitorStory


class _PresetsFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    presets: tuple[Preset, ...]
    stories: tuple[Story, ...]
    visitor_stories: tuple[VisitorStory, ...]


def presets() -> tuple[Preset, ...]:
    return _presets_file().presets


def stories() -> tuple[Story, ...]:
    return _presets_file().stories


def visitor_stories() -> tuple[VisitorStory, ...]:
    return _presets_file().visitor_stories


@cache
def _presets_file() -> _PresetsFile:
    return msgspec.toml.decode((RESOURCES / "presets.toml").read_bytes(), type=_PresetsFile)
