"""The Lab's charts over time: regret, best machine and reward."""

from dataclasses import dataclass

import numpy as np

from bandit_engine import theory
from bandit_engine.arrays import Floats
from bandit_engine.curves import Moments, time_marks
from bandit_engine.experiments import Experiment, View
from bandit_gui.lab.showing import Showing, Shown
from bandit_gui.plots.chart import Band, Chart, Line
from bandit_gui.plots.scales import Scale, covering, round_up, rounds_scale

ERROR_NOTE = "The strong band is the error of the mean, ±2 standard errors."
_SPREAD_NOTE = "The faint band is the spread of single runs, ±1 standard deviation."


@dataclass(frozen=True)
class Options:
    log_time: bool = False
    spread: bool = False
    bounds: bool = False


def curve_chart(showing: Showing, view: View, options: Options) -> Chart:
    experiment = showing.experiment
    spread = options.spread and view is View.REGRET
    lines = [_curve(each, view, spread) for each in showing.shown]
    high = max((line.extent[1] for line in lines), default=1)
    if view is View.BEST:
        what, y = "Pulls of the best machine", Scale(0, 100, "% of pulls")
    elif view is View.REWARD:
        low = min((float(line.y.min()) for line in lines), default=0)
        what, y = "Average reward", covering(min(low, 0), high, "Reward per round")
    else:
        what, y = "Mean regret", covering(0, round_up(high), "Mean regret")
    notes = [showing.runs_text(), ERROR_NOTE, _SPREAD_NOTE * spread]
    if options.bounds and view is View.REGRET and lines:
        bounds, bound_notes = theory_lines(experiment)
        lines, notes = lines + bounds, notes + bound_notes
        y = y.with_room_for(max((float(line.y[-1]) for line in bounds), default=0))
    return Chart(
        showing.title(what),
        rounds_scale(experiment.rounds, log=options.log_time),
        y,
        tuple(lines),
        note=" ".join(filter(None, notes)),
        empty_text="" if lines else showing.waiting_text,
    )


def theory_lines(experiment: Experiment) -> tuple[list[Line], list[str]]:
    """The bounds that apply, and what has to be said beside them."""
    machines, rounds = experiment.machines, time_marks(experiment.rounds).astype(np.float64)
    lines, notes = [], []
    for seat, policy in enumerate(experiment.policies, start=1):
        if bound := theory.ucb_bound(machines, policy):
            name = f"{'Bound' if bound.proved else 'Usual bound'} for {policy.label}"
            lines.append(Line(name, seat, rounds, bound.at(rounds), dashed=True))
            notes.append("" if bound.proved else f"{bound.label}.")
        if bayesian := theory.thompson_bound(machines, policy):
            lines.append(Line("Bayesian bound", seat, rounds, bayesian.at(rounds), dashed=True))
            notes.append(f"{bayesian.label}.")
        notes.append(theory.ucb_caveat(machines, policy, experiment.rounds))
    if slope := theory.lai_robbins(machines):
        lines.append(Line("Lai–Robbins slope", None, rounds, slope.at(rounds), dashed=True))
        notes.append(f"{slope.label}.")
    return lines, list(dict.fromkeys(filter(None, notes)))


def _curve(shown: Shown, view: View, spread: bool) -> Line:
    curves = shown.result.curves
    moments: Moments = {View.BEST: curves.best, View.REWARD: curves.reward}.get(view, curves.regret)
    unit = 100 if view is View.BEST else 1
    mean, measured = moments.mean * unit, not shown.outdated
    return Line(
        shown.label,
        shown.seat,
        curves.rounds.astype(np.float64),
        mean,
        faint=shown.outdated,
        error=_band(mean, moments.se, 2 * unit) if measured else None,
        spread=_band(mean, moments.sd, unit) if measured and spread else None,
    )


def _band(mean: Floats, width: Floats | None, times: float) -> Band | None:
    return None if width is None else (mean - times * width, mean + times * width)
