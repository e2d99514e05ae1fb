"""How a sentence speaks of a game's machines, pulls and payouts."""

import math
from dataclasses import dataclass

from bandit_engine.base.wording import counted, decimals_to_tell_apart, figure, listed
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.figures import decimals_for

_LONGEST_NAME = 24


@dataclass(frozen=True)
class Voice:
    """Words a game's machines, pulls and amounts. It takes a policy's scale, and says real
    units.
    """

    setting: Setting

    @property
    def machine(self) -> str:
        return self.setting.words.machine

    def name(self, machine: int, *, opens: bool = False) -> str:
        """`rye`, `headline B` or `machine 2`. A user's name keeps its case if it `opens`."""
        label, needs_noun = self._label(machine)
        noun = self.machine.capitalize() if opens else self.machine
        return f"{noun} {label}" if needs_noun else label

    def several(self, machines: list[int], *, opens: bool = False) -> str:
        if len(machines) == 1:
            return self.name(machines[0], opens=opens)
        labels, need_noun = zip(*map(self._label, machines), strict=True)
        if len(machines) == self.setting.machines > 2:
            return f"{'All' if opens else 'all'} {len(machines)} {self.machine}s"
        if len(machines) > 4 or len("".join(labels)) > 2 * _LONGEST_NAME:
            return counted(len(machines), self.machine)
        if all(need_noun):
            return f"{self.machine.capitalize() if opens else self.machine}s {listed(labels)}"
        return listed(self.name(each, opens=opens and each == machines[0]) for each in machines)

    def pulls(self, count: int, kind: str = "") -> str:
        return counted(count, f"{kind} {self.setting.words.pull}".strip())

    def amount(self, value: float, decimals: int = 2) -> str:
        return self.figures(value, decimals=decimals)[0] + self.unit

    def against(self, first: float, second: float, decimals: int = 2) -> str:
        return " against ".join(self.figures(first, second, decimals=decimals)) + self.unit

    def figures(self, *values: float, decimals: int = 2) -> list[str]:
        """The values with no unit, and with enough digits that different ones look different."""
        units = self.setting.units
        reals = [units.real(float(value)) for value in values]
        if not units.rescale:
            least = decimals_for(max(map(abs, reals)), decimals)
            return [figure(real, decimals_to_tell_apart(reals, least)) for real in reals]
        least = max(0, 3 - math.floor(math.log10(units.span)))
        texts = [figure(real, decimals_to_tell_apart(reals, least, least + 13)) for real in reals]
        return [text.rstrip("0").rstrip(".") if "." in text else text for text in texts]

    @property
    def unit(self) -> str:
        """The unit's name after a space, or nothing."""
        units = self.setting.units
        return f" {_shortened(units.name)}" if units.rescale and units.name else ""

    def _label(self, machine: int) -> tuple[str, bool]:
        """What tells it from the others, and whether that needs `machine` before it."""
        names = [_shortened(name) for name in self.setting.names]
        name, number = names[machine] if names else "", str(machine + 1)
        if not name or name == number or names.count(name) > 1:
            return number, True
        if name.isdecimal():  # Not to be taken for its place in the row.
            return f"“{name}”", True
        if name.count(" ") > 1 or name.endswith("…"):
            return f"“{name}”", False
        return name, len(name) == 1


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"
