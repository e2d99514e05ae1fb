"""A chart as plain data. One description serves the screen, the exports and the table."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_gui.plots.scales import Scale

Band = tuple[Floats, Floats]
_OPENING_POINTS = 16


@dataclass(frozen=True)
class Line:
    """`x` ascends. `style_index` gives the colour and marker; None is neutral."""

    label: str
    style_index: int | None
    x: Floats
    y: Floats
    dashed: bool = False  # A reference, not a measurement.
    faint: bool = False
    error: Band | None = None  # The uncertainty of the mean.
    spread: Band | None = None  # How far single runs stray.
    dotted: bool = False  # Each point is a measurement of its own.
    rising: bool = False  # Known never to fall, so that it need not be searched for spikes.

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest y that it covers, with its bands."""
        values = np.concatenate([self.y, *(self.error or ()), *(self.spread or ())])
        return float(values.min()), float(values.max())


@dataclass(frozen=True)
class Bars:
    """In a chart with lanes, each set of bars has a lane of its own and fills its height."""

    label: str
    style_index: int | None
    left: Floats
    right: Floats
    heights: Floats
    names: tuple[str, ...]  # What each bar stands for.
    ceilings: Floats | None = None  # A bound on each bar.


@dataclass(frozen=True)
class UprightLine:
    label: str
    x: float


@dataclass(frozen=True)
class Chart:
    title: str
    x: Scale
    y: Scale
    lines: tuple[Line, ...] = ()
    bars: tuple[Bars, ...] = ()
    marks: tuple[UprightLine, ...] = ()
    lanes: bool = False
    note: str = ""
    empty_text: str = ""

    @property
    def series(self) -> tuple[Line | Bars, ...]:
        return (*self.lines, *self.bars)


def thinned(x: Floats, scale: Scale, points: int) -> Ints:
    """Which points to draw, evenly along the axis. Every one is a real point of the line."""
    first = int(x.searchsorted(scale.low))
    if len(x) - first <= points:
        return np.arange(first, len(x))
    wanted = x.searchsorted(_evenly_along(scale, points))
    # The opening rounds have the sharp features, such as the spike when every machine is tried.
    opening = np.arange(first, min(first + _OPENING_POINTS, len(x) - 1))
    kept: Ints = np.concatenate([opening, wanted.clip(opening[-1], len(x) - 1), [len(x) - 1]])
    return kept.compress(np.concatenate([[True], kept[1:] > kept[:-1]]))


def with_extremes(kept: Ints, y: Floats) -> Ints:
    """Adds the peaks and dips that lie between the kept points, so that no spike is lost."""
    if len(kept) < 2 or (y[1:] >= y[:-1]).all():
        return kept
    between, lengths = y[kept[0] : kept[-1]], np.diff(kept)
    found = [kept]
    for extreme in (np.minimum, np.maximum):
        levels = extreme.reduceat(between, kept[:-1] - kept[0])
        hits = kept[0] + np.flatnonzero(between == levels.repeat(lengths))
        found.append(hits[np.searchsorted(hits, kept[:-1])])
    return np.unique(np.concatenate(found))


@lru_cache(maxsize=8)
def _evenly_along(scale: Scale, points: int) -> Floats:
    return scale.value_at(np.linspace(0, 1, points))
