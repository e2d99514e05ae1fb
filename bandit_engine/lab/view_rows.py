"""The numbers behind each view of an experiment, as rows with a header, ready for CSV."""

from collections.abc import Iterator, Mapping, Sequence

from bandit_engine.base.arrays import Floats
from bandit_engine.blocks import Job
from bandit_engine.files.long_tables import Column, LongRows, Table
from bandit_engine.files.spreadsheets import Cell
from bandit_engine.lab.bands import FEWEST_RUNS
from bandit_engine.lab.measures import Measure, bias_of, hindsight_fields
from bandit_engine.lab.plans import ExperimentPlan, View
from bandit_engine.lab.power import Rejections, data_p_value
from bandit_engine.lab.sureness import Sureness
from bandit_engine.results import Result, paired_difference

Lines = Iterator[Sequence[Cell]]  # The first is the header.


def view_rows(experiment: ExperimentPlan, results: Mapping[Job, Result], view: View) -> Table:
    """The table for `view`. It omits jobs with no result yet, and each row states its runs."""
    finished = [results[job] for job in experiment.jobs if job in results]
    world = experiment.machines
    last = {"better": "lower"} if world.lower_is_better else {}
    swept = experiment.sweep.measure if view is View.SWEEP and experiment.sweep else Measure.REGRET
    if (unit := world.payout.units.name) and view is not View.FINDINGS and not swept.is_share:
        last["unit"] = unit
    if swept is Measure.REGRET and view is not View.PULLS:
        last |= hindsight_fields(world)
    if view is View.HISTOGRAM:
        return _run_rows(finished, last)
    header, *rows = _ROWS[view](finished) if view in _ROWS else _sweep_rows(experiment, results)
    return [(*header, *last), *((*row, *last.values()) for row in rows)]


def _curve_rows(results: list[Result]) -> Lines:
    header = "policy runs round regret regret_se regret_sd best best_se reward reward_se"
    yield header.split()
    for result in results:
        curves, label = result.curves, result.policy.label
        regret, best, reward = curves.regret, curves.best, curves.reward
        arrays = regret.mean, regret.se, regret.sd, best.mean, best.se, reward.mean, reward.se
        columns = [_cells(array, len(curves.rounds)) for array in arrays]
        for point in zip(curves.rounds.tolist(), *columns, strict=True):
            yield label, result.runs, *point


def _pull_rows(results: list[Result]) -> Lines:
    visitors = results[0].job.world.visitor_summary if results else None
    more = {"mean_over_visitors": visitors.means, "best_for": visitors.best_for} if visitors else {}
    yield "policy", "runs", "machine", "name", "mean", "pulls", "bound", *more
    for result in results:
        machines, label = result.job.world, result.policy.label
        bounds = _cells(result.pull_bounds, len(machines))
        means = machines.means_over(result.job.rounds) or [None] * len(machines)
        for i, pulls in enumerate(result.pulls.tolist()):
            name = f"rank {i + 1}" if machines.counts_by_rank else machines.names[i]
            averages = (float(column[i]) for column in more.values())
            yield label, result.runs, i + 1, name, means[i], pulls, bounds[i], *averages


def _run_rows(results: list[Result], last: dict[str, str]) -> LongRows:
    blocks: list[list[Column]] = [
        [r.policy.label, range(1, r.runs + 1), r.regrets, *last.values()] for r in results
    ]
    return LongRows(("policy", "run", "regret", *last), blocks)


def _summary_rows(results: list[Result]) -> Lines:
    header = "policy runs regret regret_se regret_sd reward reward_se bound less_first"
    ranges = "regret_low regret_high less_first_low less_first_high"
    yield *header.split(), "less_first_se", "paired_runs", *ranges.split()
    blank = None, None
    for index, r in enumerate(results):
        paired = paired_difference(r, results[0])
        against_first = (paired.mean, paired.se, paired.runs) if index else (None,) * 3
        own = r.runs, r.regret, r.regret_se, r.regret_sd, r.reward, r.reward_se, r.bound
        own_range = r.regret_range if r.runs >= FEWEST_RUNS else blank
        paired_range = paired.range if index and paired.runs >= FEWEST_RUNS else blank
        yield r.policy.label, *own, *against_first, *own_range, *paired_range


def _finding_rows(results: list[Result]) -> Lines:
    """A row for each measure that the world defines, and for each machine's bias."""
    yield "policy", "runs", "measure", "machine", "name", "value", "se", "unit"
    for result in results:
        world, who = result.job.world, (result.policy.label, result.runs)
        left_out = [Measure.SURE, *([] if world.names_the_best else [Measure.WRONG_NAME])]
        for measure in Measure:
            if measure.why_undefined(world) or measure in left_out:
                continue
            unit = "" if measure.is_share else world.payout.units.name
            if measure is Measure.BIAS:
                for i, name in enumerate(world.names):
                    yield *who, measure.value, i + 1, name, *bias_of(result, i), unit
            else:
                yield *who, measure.value, None, "", *measure.of(result), unit
        if sure := Sureness.of(result):
            yield *who, "sure", None, "", *sure.share, ""
            if sure.runs:
                yield result.policy.label, sure.runs, "sure_round", None, "", *sure.round, ""
                yield result.policy.label, sure.runs, "sure_wrong", None, "", *sure.wrong, ""
        if test := Rejections.of(result):
            yield *who, "wrong_way", None, "", *test.wrong_way, ""
            if test.false_alarms:
                runs = (result.equal_means or result).runs
                yield result.policy.label, runs, "false_alarms", None, "", *test.false_alarms, ""
    if results and (p := data_p_value(results[0].job.world)) is not None:
        yield "", None, "data_p_value", None, "", p, None, ""


def _sweep_rows(experiment: ExperimentPlan, results: Mapping[Job, Result]) -> Lines:
    measure = experiment.sweep.measure if experiment.sweep else "regret"
    names = [measure, *(["wrong_way", "false_alarms"] if measure is Measure.SIGNIFICANT else [])]
    yield "policy", "runs", "parameter", "value", *(f"{n}{e}" for n in names for e in ("", "_se"))
    for line in experiment.sweep_lines:
        for point in line.points(results):
            cells: list[Cell] = [point.mean, point.se]
            if test := point.rejections:
                cells += [*test.wrong_way, *(test.false_alarms or (None, None))]
            elif measure is Measure.SIGNIFICANT:
                continue
            yield line.label, point.runs, line.parameter, point.value, *cells


_ROWS = dict.fromkeys((View.REGRET, View.BEST, View.REWARD), _curve_rows) | {
    View.PULLS: _pull_rows,
    View.TABLE: _summary_rows,
    View.FINDINGS: _finding_rows,
}


def _cells(array: Floats | None, length: int) -> list[Cell]:
    return [None] * length if array is None else list(array.tolist())
