"""The Lab's views of how runs ended: pulls, the histogram and the table."""

import numpy as np

from bandit_engine import theory
from bandit_engine.base import limits
from bandit_engine.base.wording import exact, percentage, reading, rounded
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lab import bands
from bandit_engine.lab.measures import (
    BLIND_FLOOR,
    beside_regret,
    blind_regret,
    regret_note,
    with_unit,
)
from bandit_engine.results import Difference, Result
from bandit_gui.experiment.results_so_far import ResultsSoFar
from bandit_gui.plots.chart import Bars, Chart
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.plots.scales import Scale, covering, round_up

_MOST_MACHINES_DRAWN = limits.GAME_MACHINES.most
_ERRORS_NOTE = (
    "Errors are standard errors, which miss rare, costly runs not yet seen; “Could be up to” "
    "allows for those."
)
_UNCLEAR = "These runs do not show whether its mean regret is above or below the first row's."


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
    notes.append(_why_no_bound(so_far))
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


def _why_no_bound(so_far: ResultsSoFar) -> str:
    e = so_far.experiment
    caveats = (theory.ucb_caveat(e.machines, policy, e.rounds) for policy in e.policies)
    return next(filter(None, caveats), "") if e.machines.lost_assumption else ""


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


def summary_rows(so_far: ResultsSoFar) -> Rows:
    beside = beside_regret(so_far.experiment.machines, [each.result for each in so_far.current])
    rows: Rows = [
        (
            "Policy",
            "Runs",
            "Mean\nregret",
            "Its\nerror",
            "Could be\nup to",
            "SD of\none run",
            *(title.replace(" ", "\n") for title in beside),
            "Minus\nfirst row",
            "Paired\nerror",
        )
    ]
    for each, paired, *more in zip(
        so_far.current, so_far.differences, *beside.values(), strict=True
    ):
        r = each.result
        label = " ".join([each.label, *_marks(r, paired)])
        highest = r.regret_range[1] if r.runs >= bands.FEWEST_RUNS else None
        against = (paired.mean, paired.se) if paired else (None, None)
        rows.append((label, r.runs, r.regret, r.regret_se, highest, r.regret_sd, *more, *against))
    return rows


def summary_note(so_far: ResultsSoFar) -> str:
    if not so_far.current:
        return so_far.waiting_text
    marks: dict[str, str] = {}
    for each, paired in zip(so_far.current, so_far.differences, strict=True):
        marks |= _marks(each.result, paired)
    footnotes = (f"{mark} {text}" for mark, text in marks.items())
    notes = regret_note(so_far.experiment.machines), _ERRORS_NOTE, _paired_note(so_far)
    return so_far.note(*notes, _blind_note(so_far), _why_no_bound(so_far), *footnotes)


def _blind_note(so_far: ResultsSoFar) -> str:
    if (floor := blind_regret(so_far.experiment.machines, so_far.experiment.rounds)) is None:
        return ""
    return f"{BLIND_FLOOR} {reading(floor)}."


def _paired_note(so_far: ResultsSoFar) -> str:
    world, runs = so_far.experiment.machines, [each.result.runs for each in so_far.current]
    if len(runs) < 2:
        return ""
    both = ", over the runs that both have finished" if len(set(runs)) > 1 else ""
    taken = f"from the first row are taken run by run{both}"
    if world.regret_in_hindsight:
        return f"Differences {taken}."
    return f"Every policy meets the same payouts, so differences {taken}, and shared luck cancels."


def _marks(result: Result, paired: Difference | None) -> dict[str, str]:
    """The footnotes of a row's bound, and of its difference from the first row."""
    marks, job = {}, result.job
    if result.bound is not None and (worst := job.world.worst_regret(job.rounds)) is not None:
        if not result.bound_proved:
            marks["*"] = "The bound as usually stated; the proof covers only α ≥ 3."
        if result.bound > worst:
            marks["†"] = (
                f"The bound is above the worst possible regret, {reading(worst)}, "
                "so it says nothing yet."
            )
    if paired and (paired.runs < bands.FEWEST_RUNS or paired.range[0] <= 0 <= paired.range[1]):
        marks["‡"] = _UNCLEAR
    return marks
