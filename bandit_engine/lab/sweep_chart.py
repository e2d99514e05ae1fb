"""The Lab's view of a sweep."""

import numpy as np

from bandit_engine.base.wording import percentage
from bandit_engine.blocks import Job
from bandit_engine.charts.chart import Band, Chart, Line
from bandit_engine.charts.scales import Scale, covering
from bandit_engine.lab import bands
from bandit_engine.lab.curve_charts import band_note
from bandit_engine.lab.measures import NEVER_SURE, NO_WINNER, Measure, all_equal, regret_note
from bandit_engine.lab.power import data_test_note
from bandit_engine.lab.results_so_far import ResultsSoFar
from bandit_engine.lab.sweeps import BUDGET, SETTINGS, WHOLE_SETTINGS, SweepLine, SweepPoint
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.results import Result


def _sweep_band(results: list[Result], measure: Measure) -> Band | None:
    """The error band of a sweep's line, or None if runs are few or it would dwarf the line."""
    if any(result.runs < bands.FEWEST_RUNS for result in results):
        return None
    low, high = np.array([bands.final_band(result, measure) for result in results]).T
    room = max(r.regret for r in results) + max(map(bands.regret_size, results))
    if measure is Measure.REGRET and high.max() > room + 1e-9:
        return None
    return (100 * low, 100 * high) if measure.is_share else (low, high)


def sweep_chart(so_far: ResultsSoFar) -> Chart:
    experiment, sweep = so_far.experiment, so_far.experiment.sweep
    if sweep is None:
        return Chart("Sweep", Scale(0, 1), Scale(0, 1), empty_text="Choose what to sweep.")
    measure, world = sweep.measure, experiment.machines
    measured, alarms = [], []
    style_indices = style_indices_of(line.jobs[0].policy for line in experiment.sweep_lines)
    for style_index, line in zip(style_indices, experiment.sweep_lines, strict=True):
        if found := _points(line, so_far):
            points, results = [point for point, _ in found], [result for _, result in found]
            x, y = np.array([(point.value, point.mean) for point in points]).T
            y = 100 * y if measure.is_share else y
            error = _sweep_band(results, measure)
            measured.append(Line(line.label, style_index, x, y, error=error, dotted=True))
            alarms += _false_alarms(line, style_index, points)
    lines, notes = measured + alarms, [so_far.runs_text(), band_note(measured)]
    if measure is Measure.REGRET:
        notes.append(regret_note(world))
    if measure is Measure.SIGNIFICANT and lines:
        notes += _test_notes(so_far)
    no_winner = [_has_no_winner(line, job) for line in experiment.sweep_lines for job in line.jobs]
    if any(no_winner) and lines:
        notes.append("Where the true means are equal, there is no winner to pick.")
    notes += _budget_notes(so_far) if lines else []
    first = experiment.sweep_lines[0].jobs[0]
    why_empty = NO_WINNER if all(no_winner) else measure.why_undefined(first.world)
    if measure is Measure.SURE and not any(each.can_be_sure for each in experiment.policies):
        why_empty = NEVER_SURE
    values = [value for axis in sweep.axes for value in axis.values]
    symbols = ", ".join(dict.fromkeys(line.symbol for line in experiment.sweep_lines))
    low = min((line.extent[0] for line in lines), default=0)
    high = max((line.extent[1] for line in lines), default=1)
    if measure is Measure.REGRET or measure.is_share:
        low, high = min(low, 0), max(high, 0)
    axis = "% of runs" if measure.is_share else measure.label_in(world)
    whole = all(line.parameter in WHOLE_SETTINGS for line in experiment.sweep_lines)
    is_word = symbols in (*SETTINGS.values(), BUDGET) and len(symbols) > 1
    against = symbols.lower() if is_word else symbols
    return Chart(
        so_far.title(f"{measure.title_in(world)} against {against}"),
        Scale(min(values), max(values), symbols, log=sweep.logarithmic, whole=whole),
        covering(low, high, axis),
        tuple(lines),
        note=so_far.note(*notes),
        empty_text="" if lines else why_empty or so_far.waiting_text,
    )


def _budget_notes(so_far: ResultsSoFar) -> list[str]:
    lines, sweep = so_far.experiment.sweep_lines, so_far.experiment.sweep
    assert sweep
    notes = ["Each budget has runs of its own."] if lines[0].symbol == BUDGET else []
    axes = sweep.axes * (len(lines) // len(sweep.axes))
    for line, axis in zip(lines, axes, strict=True):
        if left_out := set(axis.values) - set(line.values):
            notes.append(f"{line.label} needs more than {max(left_out):,} rounds.")
    return notes


def _points(line: SweepLine, so_far: ResultsSoFar) -> list[tuple[SweepPoint, Result]]:
    """The line's points with their results, leaving out those where the measure is undefined."""
    job_at = dict(zip(line.values, line.jobs, strict=True))
    return [
        (point, so_far.results[job_at[point.value]])
        for point in line.points(so_far.results)
        if not np.isnan(point.mean) and not _has_no_winner(line, job_at[point.value])
    ]


def _has_no_winner(line: SweepLine, job: Job) -> bool:
    return line.measure.needs_a_winner and all_equal(job.world, job.rounds)


def _false_alarms(line: SweepLine, style_index: int, points: list[SweepPoint]) -> list[Line]:
    """A dashed line of the false alarm rate, unless `line` itself shows that rate."""
    tests = [(point.value, point.rejections) for point in points if point.rejections]
    alarms = [(value, test.false_alarms[0]) for value, test in tests if test.false_alarms]
    if not alarms or all(all_equal(job.world, job.rounds) for job in line.jobs):
        return []
    x, y = np.array(alarms).T
    return [Line(f"{line.label}, equal means", style_index, x, 100 * y, dashed=True)]


def _test_notes(so_far: ResultsSoFar) -> list[str]:
    lines = so_far.experiment.sweep_lines
    if all(all_equal(job.world, job.rounds) for line in lines for job in line.jobs):
        return ["The true means are equal, so these are all false alarms."]
    notes = ["A dashed line is the policy's false alarms, if the means were equal."]
    wrong = [
        (point.rejections.wrong_way[0], line.label)
        for line in lines
        for point in line.points(so_far.results)
        if point.rejections
    ]
    share, label = max(wrong, default=(0, ""))
    if share:
        notes.append(
            f"In up to {percentage(share, 1)} of runs ({label}), "
            "a significant result has the worse machine ahead."
        )
    return [*notes, data_test_note(so_far.experiment.machines)]
