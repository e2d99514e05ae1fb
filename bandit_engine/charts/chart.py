"""A chart as plain data. One description serves the screen, the exports and the table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.charts.scales import Scale

Band = tuple[Floats, Floats]
_OPENING_POINTS = 16


@dataclass(frozen=True)
class Line:
    """One curve of a chart. `x` ascends. `style_index` gives colour and marker; None is grey."""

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
    """One series of bars. In a chart with lanes, it has a lane of its own and fills its height."""

    label: str
    style_index: int | None
    left: Floats
    right: Floats
    heights: Floats
    names: tuple[str, ...]  # What each bar stands for.
    ceilings: Floats | None = None  # A bound on each bar.


@dataclass(frozen=True)
class UprightLine:
    """A labelled vertical line that marks a value of x."""

    label: str
    x: float


_Named = TypeVar("_Named", Line, Bars, UprightLine)


@dataclass(frozen=True)
class Chart:
    """Everything that a chart shows. With `lanes`, each series of bars has a horizontal strip."""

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

    @property
    def labels(self) -> list[str]:
        """The names of its series and marks, each once."""
        named: list[Line | Bars | UprightLine] = [*self.series, *self.marks]
        return list(dict.fromkeys(each.label for each in named if each.label))

    def renamed(self, x_title: str, y_title: str, labels: Mapping[str, str]) -> "Chart":
        """The chart in other words. `labels` gives the new label for an old one."""

        def relabelled(parts: tuple[_Named, ...]) -> tuple[_Named, ...]:
            return tuple(replace(each, label=labels.get(each.label, each.label)) for each in parts)

        return replace(
            self,
            x=replace(self.x, title=x_title),
            y=replace(self.y, title=y_title),
            lines=relabelled(self.lines),
            bars=relabelled(self.bars),
            marks=relabelled(self.marks),
        )


def thinned(x: Floats, scale: Scale, points: int) -> Ints:
    """The indices of about `points` points to draw, spaced evenly along the axis."""
    first = int(x.searchsorted(scale.low))
    if len(x) - first <= points:
        return np.arange(first, len(x))
    wanted = x.searchsorted(_evenly_along(scale, points))
    # The opening rounds have the sharp features, such as the spike when every machine is tried.
    opening = np.arange(first, min(first + _OPENING_POINTS, len(x) - 1))
    kept: Ints = np.concatenate([opening, wanted.clip(opening[-1], len(x) - 1), [len(x) - 1]])
    return kept.compress(np.concatenate([[True], kept[1:] > kept[:-1]]))


def with_extremes(kept: Ints, y: Floats) -> Ints:
    """The indices `kept`, with those of the peaks and dips between them, so no spike is lost."""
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
