"""The Lab's views of how runs ended: pulls, the histogram, the table and the sweep."""

import numpy as np

from bandit_engine import theory
from bandit_engine.base import limits
from bandit_engine.base.wording import exact, reading
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lab import bands
from bandit_engine.lab.measures import Measure, with_unit
from bandit_engine.lab.sweeps import SETTINGS, WHOLE_SETTINGS
from bandit_engine.policies.seats import seats_of
from bandit_engine.results import Result, paired_difference
from bandit_gui.experiment.curve_charts import band_note
from bandit_gui.experiment.results_so_far import ResultsSoFar
from bandit_gui.plots.chart import Band, Bars, Chart, Line
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.plots.scales import Scale, covering, round_up

_MOST_MACHINES_DRAWN = limits.GAME_MACHINES.most
_TABLE_NOTE = (
    "Errors are standard errors, which miss rare, costly runs not yet seen; “Could be up to” "
    "allows for those. Every policy meets the same payouts, so differences from the first row "
    "are taken run by run, and shared luck cancels."
)


def pulls_chart(so_far: ResultsSoFar) -> Chart:
    machines = so_far.experiment.machines
    count = min(len(machines), _MOST_MACHINES_DRAWN)
    numbers = np.arange(1.0, count + 1)
    axis, ticks = "Machine", [f"{i + 1} {machines.names[i]}".strip() for i in range(count)]
    if means := machines.fixed_means:
        unit = machines.payout.units.name
        axis = f"Machine (true mean, {unit})" if unit else "Machine (true mean)"
        decimals = 3 if max(map(abs, means)) >= 0.1 else 5
        ticks = [f"{tick} ({exact(round(means[i], decimals))})" for i, tick in enumerate(ticks)]
    names = tuple(f"Machine {tick}" for tick in ticks)
    if machines.counts_by_rank:
        axis, names = "Machine, by rank: the best first", tuple(f"Rank {tick}" for tick in ticks)
    shown = [each for each in so_far.shown if len(each.result.pulls) == len(machines)]
    width = 0.8 / max(len(shown), 1)
    bars = tuple(
        Bars(
            each.label,
            each.colour_seat,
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
    notes.append(_why_no_bound(so_far))
    if count < len(machines):
        notes.append(f"The first {count} machines are drawn; the numbers have them all.")
    named = tuple(zip(numbers.tolist(), ticks, strict=True))
    return Chart(
        so_far.title("Pulls of each machine"),
        Scale(0.5, count + 0.5, axis, named_ticks=named),
        y,
        bars=bars,
        note=" ".join(dict.fromkeys(filter(None, notes))),
        empty_text="" if bars else so_far.waiting_text,
    )


def _why_no_bound(so_far: ResultsSoFar) -> str:
    e = so_far.experiment
    caveats = (theory.ucb_caveat(e.machines, policy, e.rounds) for policy in e.policies)
    return next(filter(None, caveats), "") if e.machines.lost_assumption else ""


def histogram_chart(so_far: ResultsSoFar) -> Chart:
    lanes = [
        (f"{each.label}: mean {reading(each.result.regret)}", each.colour_seat, each.result.regrets)
        for each in so_far.shown
    ]
    scales = " Each lane has a scale of its own." if len(lanes) > 1 else ""
    return regret_histogram(
        so_far.title("Final regret of each run"),
        lanes,
        axis=with_unit("Final regret", so_far.experiment.machines),
        note=so_far.runs_text() + scales,
        empty_text="" if lanes else so_far.waiting_text,
    )


def summary_rows(so_far: ResultsSoFar) -> Rows:
    current = so_far.current
    rows: Rows = [
        (
            "Policy",
            "Runs",
            "Mean\nregret",
            "Its\nerror",
            "Could be\nup to",
            "SD of\none run",
            "UCB\nbound",
            "Minus\nfirst row",
            "Paired\nerror",
        )
    ]
    for index, each in enumerate(current):
        r = each.result
        paired = paired_difference(r, current[0].result)
        label = " ".join([each.label, *_marks(r)])
        highest = r.regret_range[1] if r.runs >= bands.FEWEST_RUNS else None
        against = (paired.mean, paired.se) if index else (None, None)
        rows.append((label, r.runs, r.regret, r.regret_se, highest, r.regret_sd, r.bound, *against))
    return rows


def summary_note(so_far: ResultsSoFar) -> str:
    if not so_far.current:
        return so_far.waiting_text
    marks = {mark: text for each in so_far.current for mark, text in _marks(each.result).items()}
    footnotes = (f"{mark} {text}" for mark, text in marks.items())
    return " ".join(filter(None, [_TABLE_NOTE, _why_no_bound(so_far), *footnotes]))


def _marks(result: Result) -> dict[str, str]:
    """The footnotes of a row's bound."""
    marks, job = {}, result.job
    worst = job.machines.worst_regret(job.rounds)
    if result.bound is not None and worst is not None:
        if not result.bound_proved:
            marks["*"] = "The bound as usually stated; the proof covers only α ≥ 3."
        if result.bound > worst:
            marks["†"] = (
                f"The bound is above the worst possible regret, {reading(worst)}, "
                "so it says nothing yet."
            )
    return marks


def _sweep_band(results: list[Result], measure: Measure) -> Band | None:
    """None if it would dwarf the line. One point's wide band is worth seeing beside the others."""
    if any(result.runs < bands.FEWEST_RUNS for result in results):
        return None
    low, high = np.array([bands.final_band(result, measure) for result in results]).T
    if measure is Measure.REGRET and high.max() > 2 * max(r.regret for r in results) + 1e-9:
        return None
    return (100 * low, 100 * high) if measure.is_share else (low, high)


def sweep_chart(so_far: ResultsSoFar) -> Chart:
    experiment, sweep = so_far.experiment, so_far.experiment.sweep
    if sweep is None:
        return Chart("Sweep", Scale(0, 1), Scale(0, 1), empty_text="Choose what to sweep.")
    lines, measure = [], sweep.measure
    seats = seats_of(line.jobs[0].policy for line in experiment.sweep_lines)
    for seat, line in zip(seats, experiment.sweep_lines, strict=True):
        job_at = dict(zip(line.values, line.jobs, strict=True))
        if points := [point for point in line.points(so_far.results) if not np.isnan(point.mean)]:
            x, y = np.array([(point.value, point.mean) for point in points]).T
            error = _sweep_band([so_far.results[job_at[p.value]] for p in points], measure)
            y = 100 * y if measure.is_share else y
            lines.append(Line(line.label, seat, x, y, error=error, dotted=True))
    values = [value for axis in sweep.axes for value in axis.values]
    symbols = ", ".join(dict.fromkeys(line.symbol for line in experiment.sweep_lines))
    low = min((line.extent[0] for line in lines), default=0)
    high = max((line.extent[1] for line in lines), default=1)
    axis = "% of runs" if measure.is_share else measure.label_in(experiment.machines)
    whole = all(line.parameter in WHOLE_SETTINGS for line in experiment.sweep_lines)
    against = symbols.lower() if symbols in SETTINGS.values() and len(symbols) > 1 else symbols
    return Chart(
        so_far.title(f"{measure.label} against {against}"),
        Scale(min(values), max(values), symbols, log=sweep.logarithmic, whole=whole),
        covering(0 if measure is Measure.REGRET or measure.is_share else low, high, axis),
        tuple(lines),
        note=f"{so_far.runs_text()} {band_note(lines)}".strip(),
        empty_text="" if lines else so_far.waiting_text,
    )
