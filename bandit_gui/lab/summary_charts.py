"""The Lab's views of how runs ended: pulls, the histogram, the table and the sweep."""

import numpy as np

from bandit_engine import limits, theory
from bandit_engine.machines import Machines
from bandit_engine.results import paired_difference
from bandit_engine.tables import Rows
from bandit_engine.wording import exact, reading
from bandit_gui.lab.curve_charts import ERROR_NOTE
from bandit_gui.lab.showing import Showing
from bandit_gui.plots.chart import Bars, Chart, Line
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.plots.scales import Scale, covering, round_up

_MOST_MACHINES_DRAWN = limits.GAME_MACHINES.most


def pulls_chart(showing: Showing) -> Chart:
    machines = showing.experiment.machines
    count = min(len(machines), _MOST_MACHINES_DRAWN)
    numbers = np.arange(1.0, count + 1)
    if isinstance(machines, Machines):
        axis, means = "Machine (true mean)", machines.means[:count]
        ticks = [f"{n} ({exact(round(mean, 3))})" for n, mean in enumerate(means, start=1)]
        names = tuple(f"Machine {tick} {machines.names[i]}".strip() for i, tick in enumerate(ticks))
    else:
        axis, ticks = "Machine, by rank: the best first", [str(n) for n in range(1, count + 1)]
        names = tuple(f"Rank {tick}" for tick in ticks)
    shown = [each for each in showing.shown if len(each.result.pulls) == len(machines)]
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
    notes = [showing.runs_text()]
    if any(ceilings):
        notes.append(
            "The line above a UCB bar is the theorem's bound on that machine's mean pulls."
        )
    for each in showing.current:
        bound = theory.ucb_bound(machines, each.result.policy)
        notes.append(f"{bound.label}." if bound and not bound.proved else "")
    if count < len(machines):
        notes.append(f"The first {count} machines are drawn; the numbers have them all.")
    named = tuple(zip(numbers.tolist(), ticks, strict=True))
    return Chart(
        showing.title("Pulls of each machine"),
        Scale(0.5, count + 0.5, axis, named_ticks=named),
        y,
        bars=bars,
        note=" ".join(dict.fromkeys(filter(None, notes))),
        empty_text="" if bars else showing.waiting_text,
    )


def histogram_chart(showing: Showing) -> Chart:
    lanes = [
        (f"{each.label}: mean {reading(each.result.regret)}", each.colour_seat, each.result.regrets)
        for each in showing.shown
    ]
    return regret_histogram(
        showing.title("Final regret of each run"),
        lanes,
        note=showing.runs_text() + " Each lane has a scale of its own." * (len(lanes) > 1),
        empty_text="" if lanes else showing.waiting_text,
    )


def summary_rows(showing: Showing) -> Rows:
    current = showing.current
    rows: Rows = [
        (
            "Policy",
            "Runs",
            "Mean regret",
            "Its error",
            "SD of one run",
            "UCB bound",
            "Minus first row",
            "Paired error",
        )
    ]
    for index, each in enumerate(current):
        r = each.result
        paired = paired_difference(r, current[0].result)
        label = each.label + " *" * (r.bound is not None and not r.bound_proved)
        against = (paired.mean, paired.se) if index else (None, None)
        rows.append((label, r.runs, r.regret, r.regret_se, r.regret_sd, r.bound, *against))
    return rows


def summary_note(showing: Showing) -> str:
    results = [each.result for each in showing.current]
    unproved = any(r.bound is not None and not r.bound_proved for r in results)
    return (
        "Errors are standard errors. Every policy meets the same payouts, so differences from "
        "the first row are taken run by run, and shared luck cancels."
        + " * The bound as usually stated; the proof covers only α ≥ 3."
        * unproved
        if results
        else showing.waiting_text
    )


def sweep_chart(showing: Showing) -> Chart:
    experiment, sweep = showing.experiment, showing.experiment.sweep
    if sweep is None:
        return Chart("Sweep", Scale(0, 1), Scale(0, 1), empty_text="Choose what to sweep.")
    lines = []
    for seat, line in enumerate(experiment.sweep_lines, start=1):
        if points := line.points(showing.results):
            x, y, se = np.array([(point.value, point.mean, point.se or 0) for point in points]).T
            lines.append(Line(line.label, seat, x, y, error=(y - 2 * se, y + 2 * se), dotted=True))
    values = [value for axis in sweep.axes for value in axis.values]
    symbols = ", ".join(dict.fromkeys(line.symbol for line in experiment.sweep_lines))
    low = min((line.extent[0] for line in lines), default=0)
    high = max((line.extent[1] for line in lines), default=1)
    return Chart(
        showing.title(f"{sweep.measure.label} against {symbols}"),
        Scale(min(values), max(values), symbols, log=sweep.logarithmic),
        covering(0 if sweep.measure == "regret" else low, high, sweep.measure.label),
        tuple(lines),
        note=f"{showing.runs_text()} {ERROR_NOTE}".strip(),
        empty_text="" if lines else showing.waiting_text,
    )
