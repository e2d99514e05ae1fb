"""The Lab's views of how runs ended: pulls and the histogram."""

import numpy as np

from bandit_engine import theory
from bandit_engine.base import limits
from bandit_engine.base.wording import exact, percentage, reading, rounded
from bandit_engine.charts.chart import Bars, Chart
from bandit_engine.charts.scales import Scale, covering, round_up
from bandit_engine.lab.measures import (
    regret_note,
    with_unit,
)
from bandit_engine.lab.results_so_far import ResultsSoFar
from bandit_engine.lab.summary_table import why_no_bound
from bandit_gui.plots.histograms import regret_histogram

_MOST_MACHINES_DRAWN = limits.GAME_MACHINES.most


def pulls_chart(so_far: ResultsSoFar) -> Chart:
    machines = so_far.experiment.machines
    count = min(len(machines), _MOST_MACHINES_DRAWN)
    numbers = np.arange(1.0, count + 1)
    axis, ticks = "Machine", [f"{i + 1} {machines.names[i]}".strip() for i in range(count)]
    if means := machines.means_over(so_far.experiment.rounds):
        unit = machines.payout.units.name
        mean = "mean of the rows played" if machines.replay else "true mean"
        axis = f"Machine ({mean}, {unit})" if unit else f"Machine ({mean})"
        decimals = 3 if max(map(abs, means)) >= 0.1 else 5
        ticks = [f"{tick} ({exact(rounded(means[i], decimals))})" for i, tick in enumerate(ticks)]
    if visitors := machines.visitor_summary:
        axis = "Machine (share of visitors for whom it is best)"
        ticks = [f"{tick} ({percentage(visitors.best_for[i])})" for i, tick in enumerate(ticks)]
    names = tuple(f"Machine {tick}" for tick in ticks)
    if machines.counts_by_rank:
        axis, names = "Machine, by rank: the best first", tuple(f"Rank {tick}" for tick in ticks)
    shown = [each for each in so_far.shown if len(each.result.pulls) == len(machines)]
    width = 0.8 / max(len(shown), 1)
    bars = tuple(
        Bars(
            each.label,
            each.colour_style,
            numbers - 0.4 + place * width,
            numbers - 0.4 + (place + 1) * width,
            each.result.pulls[:count],
            names,
            None if (bounds := each.result.pull_bounds) is None else bounds[:count],
        )
        for place, each in enumerate(shown)
    )
    ceilings = [float(np.nanmax(b.ceilings, initial=0)) for b in bars if b.ceilings is not None]
    tallest = max((float(each.heights.max()) for each in bars), default=1)
    y = covering(0, round_up(tallest * 1.05), "Mean pulls").with_room_for(max(ceilings, default=0))
    notes = [so_far.runs_text()]
    if any(ceilings):
        notes.append(
            "The line above a UCB bar is the theorem's bound on that machine's mean pulls."
        )
    rounds = so_far.experiment.rounds
    for each in so_far.current:
        bounds = each.result.pull_bounds
        if bounds is not None and (bounds > rounds).any():
            notes.append(f"A bound above the {rounds:,} pulls of a whole run says nothing yet.")
        bound = theory.ucb_bound(machines, each.result.policy)
        notes.append(f"{bound.label}." if bound and not bound.proved else "")
    if visitors:
        notes.append("Pulls do not show who got which machine. The regret does.")
    notes.append(why_no_bound(so_far))
    if count < len(machines):
        notes.append(f"The first {count} machines are drawn; the numbers have them all.")
    named = tuple(zip(numbers.tolist(), ticks, strict=True))
    return Chart(
        so_far.title("Pulls of each machine"),
        Scale(0.5, count + 0.5, axis, named_ticks=named),
        y,
        bars=bars,
        note=so_far.note(*notes),
        empty_text="" if bars else so_far.waiting_text,
    )


def histogram_chart(so_far: ResultsSoFar) -> Chart:
    lanes = [
        (
            f"{each.label}: mean {reading(each.result.regret)}",
            each.colour_style,
            each.result.regrets,
        )
        for each in so_far.shown
    ]
    scales = "Each lane has a scale of its own." if len(lanes) > 1 else ""
    return regret_histogram(
        so_far.title("Final regret of each run"),
        lanes,
        axis=with_unit("Final regret", so_far.experiment.machines),
        note=so_far.note(so_far.runs_text(), scales, regret_note(so_far.experiment.machines)),
        empty_text="" if lanes else so_far.waiting_text,
    )
