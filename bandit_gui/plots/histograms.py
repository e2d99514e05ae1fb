"""Histograms of final regret, a lane for each player."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.charts.chart import Bars, Chart, UprightLine
from bandit_engine.charts.scales import Scale, round_up

_BINS = 50
_SAMPLE = 20_000  # Runs. Enough to find the smallest common step between regrets.


def regret_histogram(
    title: str,
    lanes: Sequence[tuple[str, int | None, Floats]],
    *,
    marks: tuple[UprightLine, ...] = (),
    quantity: str = "Regret",
    axis: str = "Final regret",
    note: str = "",
    empty_text: str = "",
) -> Chart:
    """A histogram for each of `lanes`: a name, a style index, and one regret for each run."""
    ends = [float(end) for _, _, regrets in lanes for end in (regrets.min(), regrets.max())]
    values = [0, *ends, *(mark.x for mark in marks)]  # In hindsight, regret may be negative.
    low, high = min(values), max(values) if any(values) else 1
    extent = high - low
    # Regrets are multiples of the gaps. Round widths, and none finer than those steps,
    # avoid bars that are alternately high and low.
    step = min((_smallest_step(regrets[:_SAMPLE]) for _, _, regrets in lanes), default=0)
    width = round_up(extent / _BINS, (1, 2, 5))
    if extent / (4 * _BINS) < step <= extent / 10:
        width = step * max(1, round(extent / _BINS / step))
    first, last = bins_of(np.array([low, high]), width)
    edges: Floats = width * np.arange(first, last + 2, dtype=np.float64)
    texts = [exact(round(edge, 9)) for edge in edges]
    names = tuple(f"{quantity} {low} to under {high}" for low, high in pairwise(texts))
    bars = tuple(
        Bars(
            name,
            style_index,
            edges[:-1],
            edges[1:],
            _counts(regrets, width, first, len(names)),
            names,
        )
        for name, style_index, regrets in lanes
    )
    x, y = Scale(float(edges[0]), float(edges[-1]), axis), Scale(0, 1, "Runs")
    return Chart(title, x, y, (), bars, marks, lanes=True, note=note, empty_text=empty_text)


def bins_of(regrets: Floats, width: float) -> Ints:
    """The bin of each regret. One on an edge, or short of it by rounding, is in the bin above."""
    return np.floor(regrets / width + 1e-7).astype(np.intp)


def _counts(regrets: Floats, width: float, first: int, bins: int) -> Floats:
    """Count the regrets in each bin, in pieces that fit the processor's cache, for speed."""
    counts = np.zeros(bins)
    for start in range(0, len(regrets), _SAMPLE):
        piece = bins_of(regrets[start : start + _SAMPLE], width)
        counts += np.bincount(piece - first, minlength=bins)
    return counts


def _smallest_step(regrets: Floats) -> float:
    steps = np.diff(np.unique(np.append(regrets, 0).round(9)))
    return float(steps.min().round(9)) if len(steps) else np.inf
