"""Ready-made games that each teach something."""

from functools import cache

import msgspec

from bandit_engine.base.resources import RESOURCES
from bandit_engine.world.machines import Machines


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    lesson: str
    means: tuple[float, ...]
    rounds: int
    payout: str = "bernoulli"

    @property
    def machines(self) -> Machines:
        return Machines(self.means, self.payout)


@cache
def presets() -> tuple[Preset, ...]:
    text = (RESOURCES / "presets.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Preset, ...]])["presets"]
