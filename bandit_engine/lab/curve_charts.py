"""The Lab's charts over time: regret, best machine and reward."""

from dataclasses import dataclass

import numpy as np

from bandit_engine import theory
from bandit_engine.base.wording import counted, listed
from bandit_engine.charts.chart import Band, Chart, Line, UprightLine
from bandit_engine.charts.scales import Scale, around_zero, covering, rounds_scale
from bandit_engine.lab import bands
from bandit_engine.lab.measures import Measure, all_equal, payout_name, regret_note, with_unit
from bandit_engine.lab.plans import ExperimentPlan, View
from bandit_engine.lab.results_so_far import PolicyResult, ResultsSoFar
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.results import Result
from bandit_engine.rounds.curves import Curves, Moments, time_marks

_ERROR_NOTE = "The strong band holds the true mean about 95% of the time."
_SPREAD_NOTE = "The faint band is the spread of single runs: one standard deviation each way."


@dataclass(frozen=True)
class CurveOptions:
    """The switches above a chart over time."""

    log_time: bool = False
    spread: bool = False
    bounds: bool = False


def curve_chart(so_far: ResultsSoFar, view: View, options: CurveOptions) -> Chart:
    experiment, world = so_far.experiment, so_far.experiment.machines
    spread = options.spread and view is View.REGRET
    lines = [_curve(each, view, spread) for each in so_far.shown]
    measured, unfinished = [line for line in lines if not line.faint], _unfinished(so_far, view)
    lines += unfinished
    high = max((line.extent[1] for line in lines), default=1)
    if view is View.BEST:
        what, y = "Pulls of the best machine", Scale(0, 100, "% of pulls")
    elif view is View.REWARD:
        low = min((float(line.y.min()) for line in lines), default=0)
        axis = with_unit(f"{payout_name(world)} per round", world)
        what, y = Measure.REWARD.title_in(world), covering(min(low, 0), high, axis)
    else:
        # The spread of a regret that cannot be negative is cut off at 0.
        low = min((line.extent[0] for line in lines if world.regret_in_hindsight), default=0)
        what, y = "Mean regret", around_zero(low, high, with_unit("Mean regret", world))
    notes = [so_far.runs_text(), _unfinished_note(so_far), band_note(measured)]
    if any(line.spread for line in lines):
        notes.append(_SPREAD_NOTE)
    notes.append(_regret_against_note(experiment, view))
    if view is View.REGRET and lines and (visitors := world.visitor_summary):
        rounds = time_marks(experiment.rounds).astype(np.float64)
        floor = rounds * visitors.blind_gap
        lines = [*lines, Line("Best blind play", None, rounds, floor, dashed=True)]
        notes.append("A policy that ignores the visitor cannot expect to be below the dashed line.")
        y = y.with_room_for(float(floor[-1]))
    if options.bounds and view is View.REGRET and lines:
        bounds, bound_notes = theory_lines(experiment)
        lines, notes = lines + bounds, notes + bound_notes
        y = y.with_room_for(max((float(line.y[-1]) for line in bounds), default=0))
    return Chart(
        so_far.title(what),
        rounds_scale(experiment.rounds, log=options.log_time),
        y,
        tuple(lines),
        marks=tuple(
            UprightLine(f"Change at {t:,}", t)
            for t in world.change_rounds
            if 1 < t <= experiment.rounds
        ),
        note=so_far.note(*notes),
        empty_text="" if lines else so_far.waiting_text,
    )


def _regret_against_note(experiment: ExperimentPlan, view: View) -> str:
    """What “best” means in this view, where that is not plain."""
    world = experiment.machines
    if view is View.REWARD:
        return ""
    if world.names_the_best and view is View.REGRET:
        return regret_note(world)
    if world.regret_in_hindsight:
        leader = "In each round, the best machine is the one with the best total so far."
        if world.guesser:
            leader += " The house can still make it pay nothing: Reward shows who wins."
        return leader if view is View.BEST else regret_note(world)
    if all_equal(world, experiment.rounds):
        return "The true means are equal, so every machine is a best one."
    return "“Best” means best for each round's visitor." if len(world.features) > 1 else ""


def band_note(lines: list[Line]) -> str:
    """What the band means, and why a line has none."""
    bare = [line.label for line in lines if line.error is None]
    notes = [_ERROR_NOTE] if len(bare) < len(lines) else []
    if bare:
        names = listed(dict.fromkeys(bare))
        notes.append(f"No band for {names}: too few runs to rule out rare, costly ones.")
    return " ".join(notes)


def theory_lines(experiment: ExperimentPlan) -> tuple[list[Line], list[str]]:
    """The bounds that apply, and what has to be said beside them."""
    machines, rounds = experiment.machines, time_marks(experiment.rounds).astype(np.float64)
    lines, notes = [], []
    for style_index, policy in zip(
        style_indices_of(experiment.policies), experiment.policies, strict=True
    ):
        if bound := theory.ucb_bound(machines, policy):
            name = f"{'Bound' if bound.proved else 'Usual bound'} for {policy.label}"
            lines.append(Line(name, style_index, rounds, bound.at(rounds), dashed=True))
            notes.append("" if bound.proved else f"{bound.label}.")
        if bayesian := theory.thompson_bound(machines, policy):
            lines.append(
                Line("Bayesian bound", style_index, rounds, bayesian.at(rounds), dashed=True)
            )
            notes.append(f"{bayesian.label}.")
        if fixed := theory.exp3_bound(machines, policy, experiment.rounds):
            name = f"Bound for {policy.label}"
            lines.append(Line(name, style_index, rounds, fixed.at(rounds), dashed=True))
            notes.append(f"{fixed.label}.")
        notes.append(theory.exp3_caveat(machines, policy))
        notes.append(theory.ucb_caveat(machines, policy, experiment.rounds))
    if lost := machines.lost_assumption:
        notes = [note for note in notes if lost not in note]
        notes.append(f"The UCB bound does not apply here: {lost}. Nor does the Lai–Robbins slope.")
    if slope := theory.lai_robbins(machines):
        lines.append(Line("Lai–Robbins slope", None, rounds, slope.at(rounds), dashed=True))
        notes.append(f"{slope.label}.")
    return lines, list(dict.fromkeys(filter(None, notes)))


def _moments(curves: Curves, view: View) -> tuple[Moments, int]:
    """The moments that `view` plots, and the factor that converts them to its unit."""
    moments = {View.BEST: curves.best, View.REWARD: curves.reward}.get(view, curves.regret)
    return moments, 100 if view is View.BEST else 1


def _unfinished(so_far: ResultsSoFar, view: View) -> list[Line]:
    """A line for each policy whose first runs are still being played."""
    lines, experiment = [], so_far.experiment
    for style_index, job in zip(
        style_indices_of(experiment.policies), experiment.jobs, strict=True
    ):
        if curves := so_far.growing.get(job):
            (moments, unit), rounds = _moments(curves, view), curves.rounds.astype(np.float64)
            lines.append(
                Line(f"{job.policy.label} (so far)", style_index, rounds, moments.mean * unit)
            )
    return lines


def _unfinished_note(so_far: ResultsSoFar) -> str:
    if not (curves := next(iter(so_far.growing.values()), None)):
        return ""
    runs = f"{curves.regret.count:,} of {counted(so_far.experiment.runs, 'run')}"
    return f"A curve marked “so far” is from {runs}, which have rounds still to play."


def _curve(shown: PolicyResult, view: View, spread: bool) -> Line:
    curves = shown.result.curves
    moments, unit = _moments(curves, view)
    mean, sd, measured = moments.mean * unit, moments.sd, not shown.outdated
    return Line(
        shown.label,
        shown.style_index,
        curves.rounds.astype(np.float64),
        mean,
        faint=shown.outdated,
        error=_error(shown.result, view) if measured else None,
        spread=(mean - sd, mean + sd) if measured and spread and sd is not None else None,
    )


def _error(result: Result, view: View) -> Band | None:
    if result.runs < bands.FEWEST_RUNS:
        return None
    if view is View.BEST:
        low, high = bands.best_band(result)
        return 100 * low, 100 * high
    if view is View.REWARD:
        return bands.reward_band(result)
    return None if bands.too_few_runs(result) else result.regret_band
