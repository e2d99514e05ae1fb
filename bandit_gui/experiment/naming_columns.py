"""The columns of the findings that say when a policy is sure of the best machine."""

from dataclasses import replace

from bandit_engine.charts.scales import Scale
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.sureness import Sureness
from bandit_engine.results import Result
from bandit_gui.experiment.scorecard_bars import amount_bar, share_bar
from bandit_gui.plots.scorecard import ScorecardBar, ScorecardColumn

_NEVER_SAYS, _NO_RUN = (ScorecardBar("–", 0),), (ScorecardBar("in no run", 0),)


def sure_columns(results: list[Result]) -> list[ScorecardColumn]:
    """How often, how soon and how wrongly. There are none unless some policy can be sure."""
    found = [Sureness.of(result) for result in results]
    if not any(found):
        return []
    shares, rounds = [], []
    for result, sure in zip(results, found, strict=True):
        bars: tuple[ScorecardBar, ...] = _NEVER_SAYS
        if sure:
            bars = (share_bar(sure.share, result.runs),)
        if sure and sure.runs:
            wrong = f"{round(sure.wrong[0] * sure.runs):,} of {sure.runs:,} wrong"
            bars += (replace(share_bar(sure.wrong, sure.runs), figure=wrong, error=""),)
        shares.append(bars)
        when = _NO_RUN if sure else _NEVER_SAYS
        rounds.append((amount_bar(sure.round, sure.runs, None),) if sure and sure.runs else when)
    return [
        ScorecardColumn(
            Measure.SURE.label,
            "How often its own rule has left just one machine. A dash: it has no such rule.",
            scores=tuple(shares),
        ),
        ScorecardColumn(
            "Sure in round",
            "The mean, of only those runs that got sure in time.",
            Scale(0, results[0].job.rounds),
            tuple(rounds),
        ),
    ]
