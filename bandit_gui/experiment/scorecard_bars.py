"""An estimate as a bar of a scorecard."""

import math

from bandit_engine.base.wording import figure, percentage, reading
from bandit_engine.lab import bands
from bandit_engine.lab.measures import Estimate
from bandit_gui.plots.scorecard import ScorecardBar


def share_bar(estimate: Estimate, runs: int) -> ScorecardBar:
    share, se = estimate
    whisker = bands.share_band(runs, estimate) if runs >= bands.FEWEST_RUNS else None
    return ScorecardBar(
        percentage(share, 1), share, "" if se is None else figure(100 * se, 1), whisker
    )


def amount_bar(
    estimate: Estimate, runs: int, band: bands.Range | None, *, signed: bool = False
) -> ScorecardBar:
    """A bar for an estimate, rounded to the first digit of its standard error."""
    mean, se = estimate
    if se and se > 1e-9:
        decimals = min(max(-math.floor(math.log10(se)), 0), 8)
    else:
        decimals = max(len(reading(round(mean, 9)).partition(".")[2]), 2)
    error = "" if se is None else figure(se, decimals)
    whisker = band if runs >= bands.FEWEST_RUNS else None
    return ScorecardBar(figure(mean, decimals, signed=signed), mean, error, whisker)
