"""Results as a notebook shows them: the Lab's own tables, charts and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bandit_engine.blocks import Job
from bandit_engine.charts.chart import Chart
from bandit_engine.display.html import chart_html, heading_html, note_html, page_html, table_html
from bandit_engine.files.spreadsheets import Cell
from bandit_engine.lab.curve_charts import CurveOptions, curve_chart
from bandit_engine.lab.measures import NO_WINNER, all_equal
from bandit_engine.lab.plans import ExperimentPlan, View
from bandit_engine.lab.results_so_far import PolicyResult, ResultsSoFar
from bandit_engine.lab.results_table import (
    blind_notes,
    findings_table,
    number_cell,
    results_heading,
    sweep_rows,
    wrong_name_notes,
)
from bandit_engine.lab.summary_table import summary_note, summary_rows
from bandit_engine.lab.sweep_chart import sweep_chart
from bandit_engine.results import Result

_MOST_CURVES = 20
_MOST_SWEEP_ROWS = 40
_CURVE_VIEWS = (View.BEST, View.REWARD)
_ALWAYS_SHOWN = 6  # The columns up to the spread of one run, which the note speaks of.


def results_html(plan: ExperimentPlan, results: Mapping[Job, Result]) -> str:
    in_order = [results[job] for job in plan.jobs]
    shown = tuple(PolicyResult(result, i + 1) for i, result in enumerate(in_order))
    so_far = ResultsSoFar(plan, dict(results), shown, "")
    parts = [heading_html(plan.title), note_html(plan.source, plan.notice)]
    parts.append(heading_html(results_heading(in_order[0])))
    if plan.sweep:
        return page_html(*parts, chart_html(sweep_chart(so_far)), _sweep_table(so_far))
    if plan.machines.names_the_best or plan.view is View.FINDINGS:
        parts.append(_findings(in_order))
    note = note_html(summary_note(so_far), *blind_notes(in_order))
    return page_html(*parts, _summary(so_far), note, chart_html(_curves(so_far)))


def _summary(so_far: ResultsSoFar) -> str:
    columns = [
        column
        for place, column in enumerate(zip(*summary_rows(so_far), strict=True))
        if column[0] != "Runs"  # The heading has them.
        and (place < _ALWAYS_SHOWN or any(cell is not None for cell in column[1:]))
    ]
    return table_html([list(map(_cell, row)) for row in zip(*columns, strict=True)])


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell.replace("\n", " ")
    return "–" if cell is None else number_cell(cell).replace("-", "−")


def _findings(results: Sequence[Result]) -> str:
    job = results[0].job
    rows, notes = findings_table(results, lambda p: p.label, only_names=job.world.names_the_best)
    if all_equal(job.world, job.rounds):
        notes.append(NO_WINNER)
    if len(rows) < 2:
        return note_html(*notes)
    by_policy = list(zip(*rows, strict=True))
    table = table_html(by_policy if len(by_policy) > len(rows) else rows)
    return table + note_html(*notes, *wrong_name_notes(results))


def _curves(so_far: ResultsSoFar) -> Chart:
    plan = so_far.experiment
    view = plan.view if plan.view in _CURVE_VIEWS else View.REGRET
    drawn = replace(so_far, shown=so_far.shown[:_MOST_CURVES])
    chart = curve_chart(drawn, view, CurveOptions(log_time=plan.log_time))
    if len(so_far.shown) <= _MOST_CURVES:
        return chart
    return replace(chart, note=f"The first {_MOST_CURVES} policies are drawn. {chart.note}")


def _sweep_table(so_far: ResultsSoFar) -> str:
    lines = so_far.experiment.sweep_lines
    if (points := sum(len(line.values) for line in lines)) > _MOST_SWEEP_ROWS:
        return note_html(f"rows() has the numbers of all {points:,} points.")
    tables: dict[tuple[str, ...], list[list[str]]] = {}
    for line in lines:
        if not line.measure.why_undefined(line.jobs[0].world):
            (header, *rows), _ = sweep_rows(line, line.points(so_far.results))
            tables.setdefault(tuple(header), []).extend([line.label, *row[1:]] for row in rows)
    return "".join(table_html([header, *rows]) for header, rows in tables.items())
