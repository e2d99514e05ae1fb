"""The picture that goes with a working, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple


class Bar(NamedTuple):
    """One machine's bar: the lengths of its parts, and the text at its end."""

    name: str
    parts: tuple[float, ...]
    total: str
    stands_out: bool = False


@dataclass(frozen=True)
class MachineBars:
    """A bar for each machine. `legend` names the parts."""

    legend: tuple[str, ...]
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Interval:
    """A confidence interval, on an axis from 0 to 1."""

    low: float
    average: float
    high: float


@dataclass(frozen=True)
class BetaUpdate:
    """A Beta prior and its posterior, each as (a, b)."""

    prior: tuple[int, int]
    posterior: tuple[int, int]


Picture = MachineBars | Interval | BetaUpdate
