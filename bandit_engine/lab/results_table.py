"""How a simulation prints. Its own words are ASCII, so any terminal can show them."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from bandit_engine.base.wording import counted, percentage, rounded
from bandit_engine.blocks import Job
from bandit_engine.lab import bands
from bandit_engine.lab.measures import (
    BLIND_FLOOR,
    NO_WINNER,
    REPLAY_NOTE,
    Estimate,
    Measure,
    all_equal,
    beside_regret,
    bias_of,
    blind_regret,
    machine_name,
    name_measure,
    regret_note,
)
from bandit_engine.lab.plans import ExperimentPlan
from bandit_engine.lab.power import Rejections, data_test_note, with_quick_false_alarms
from bandit_engine.lab.sureness import Sureness
from bandit_engine.lab.sweeps import SweepLine, SweepPoint
from bandit_engine.own.questions import plays_blind
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own
from bandit_engine.results import Result
from bandit_engine.theory import exp3_caveat
from bandit_engine.world.world import World

Noted = tuple[list[list[str]], list[str]]  # A table, and what is said under it.

_POWER_LEFT_OUT = (
    "Power needs its false alarms beside it, which take a second simulation.\n"
    "Ask for both with --view findings, or read Result.false_alarms in Python."
)


def experiment_table(
    plan: ExperimentPlan, results: Mapping[Job, Result], *, may_simulate: bool = True
) -> str:
    notice = f"Notice: {plan.notice}" if plan.notice else ""
    texts = filter(None, [plan.title, plan.source, notice])
    parts = ["\n".join(textwrap.fill(text, 80) for text in texts)]
    parts.append(results_table([results[job] for job in plan.jobs], may_simulate=may_simulate))
    parts += [_sweep_table(line, line.points(results)) for line in plan.sweep_lines]
    return "\n\n".join(filter(None, parts))


def _sweep_table(line: SweepLine, points: Sequence[SweepPoint]) -> str:
    if why := line.measure.why_undefined(line.jobs[0].world):
        return why
    rows, notes = sweep_rows(line, points)
    return "\n".join([aligned(rows), *notes])


def sweep_rows(line: SweepLine, points: Sequence[SweepPoint]) -> Noted:
    world, measure = line.jobs[0].world, line.measure
    rows, notes = [["Sweep", line.parameter, measure.label_in(world), "Std. error"]], []
    if measure is Measure.SIGNIFICANT:
        rows[0] += ["Worse ahead", "With equal means"]
    for job, point in zip(line.jobs, points, strict=True):
        cells = [number_cell(point.mean, 3), number_cell(point.se)]
        if measure.needs_a_winner and all_equal(job.world, job.rounds):
            cells, notes = ["-", "-"], [f"-: {NO_WINNER}"]
        if test := point.rejections:
            alarms = test.false_alarms[0] if test.false_alarms else None
            cells += [number_cell(test.wrong_way[0], 3), number_cell(alarms, 3)]
        rows.append([policy_cell(job.policy), f"{point.value:.12g}", *cells])
    return rows, notes


def results_heading(result: Result) -> str:
    job, runs = result.job, counted(result.runs, "run")
    return f"{job.world.heading}, {counted(job.rounds, 'round')}, {runs}, seed {job.seed}"


def results_table(results: Sequence[Result], *, may_simulate: bool = True) -> str:
    """The printed report of results that share their world, rounds, runs and seed.

    If it `may_simulate`, it has the false alarms wherever they are quick to measure.
    """
    job = results[0].job
    machines = job.world
    if may_simulate and not Measure.SIGNIFICANT.why_undefined(machines):
        results = with_quick_false_alarms(results)
    heading = "\n".join([results_heading(results[0]), *_world_notes(machines, job.rounds)])
    beside = beside_regret(machines, results)
    regrets = [["Policy", "Mean regret", "Std. error", "SD of one run", *beside]] + [
        [policy_cell(r.policy), *map(number_cell, (r.regret, r.regret_se, r.regret_sd, *last))]
        for r, *last in zip(results, *beside.values(), strict=True)
    ]
    titles, *cells = _machine_cells(machines, job.rounds)
    pulls = [[*titles, *(policy_cell(r.policy) for r in results)]] + [
        [*names, *(number_cell(result.pulls[i]) for result in results)]
        for i, names in enumerate(cells)
    ]
    tables = [aligned(regrets), aligned(pulls), _findings(results)]
    if machines.names_the_best:  # The names are the score, so they come first.
        tables.reverse()
    notes = _footnotes(results)
    return "\n\n".join(filter(None, [heading, *tables, "\n".join(notes)]))


def _footnotes(results: Sequence[Result]) -> list[str]:
    job = results[0].job
    machines = job.world
    notes = [note for r in results for note in (*_bound_notes(r), *_error_notes(r))]
    notes += wrong_name_notes(results)
    if machines.lost_assumption:
        notes.insert(0, f"The UCB bound does not apply here: {machines.lost_assumption}.")
    if (floor := blind_regret(machines, job.rounds)) is not None:
        notes.append("No winner, bias or test is given, since a machine has no one true mean.")
        notes.append(f"{BLIND_FLOOR} {number_cell(floor)}.")
        notes += blind_notes(results)
    if 1 < results[0].runs < bands.FEWEST_RUNS:
        notes.append(f"Errors from fewer than {bands.FEWEST_RUNS} runs can be far too small.")
    return notes


def wrong_name_notes(results: Sequence[Result]) -> list[str]:
    job, runs = results[0].job, results[0].runs
    if not (job.world.names_the_best and any(r.wrong_name == 0 for r in results)):
        return []
    if all_equal(job.world, job.rounds) or runs < bands.FEWEST_RUNS:
        return []
    most = percentage(bands.share_band(runs, (0, 0))[1], 2)
    return [f"With no wrong name in {runs:,} runs, its chance could still be {most}."]


def blind_notes(results: Sequence[Result]) -> list[str]:
    setting = results[0].job.world.setting(results[0].job.rounds)
    blind = (r.policy for r in results if is_own(r.policy) and plays_blind(r.policy, setting))
    return [f"{policy_cell(own)} takes no features, so it plays blind." for own in blind]


def _world_notes(world: World, rounds: int) -> list[str]:
    notes = []
    if world.names_the_best:
        notes.append(regret_note(world))
        if all_equal(world, rounds):
            notes.append(NO_WINNER)
    if unit := world.payout.units.name:
        notes.append(f"Means, regret and bias are in the units of: {unit}")
    if world.lower_is_better:
        best = "total" if world.regret_in_hindsight else "mean"
        notes.append(f"The best machine has the lowest {best}, and regret is the excess over it.")
    if world.regret_in_hindsight:
        notes.append(regret_note(world))
    if world.replay:
        notes += ["A true mean is the machine's average in the rows played.", REPLAY_NOTE]
    elif world.data_counts and not world.visitor_summary:
        notes.append("A true mean is the machine's average in the data.")
    if world.visitor_summary:
        kinds = counted(len(world.features), "kind")
        notes.append(f"{kinds} of visitor. Regret is against the best machine for each visitor.")
    if changes := [t for t in world.change_rounds if 1 < t <= rounds]:
        notes.append(
            f"The means change {counted(len(changes), 'time')}, first in round {changes[0]:,}."
        )
    if world.batch > 1:
        notes.append(f"Payouts are reported after every {world.batch:,} rounds.")
    return notes


def _findings(results: Sequence[Result]) -> str:
    rows, notes = findings_table(results, policy_cell)
    return "\n".join([aligned(rows), *notes])


def findings_table(
    results: Sequence[Result], name: Callable[[Policy], str], *, only_names: bool = False
) -> Noted:
    """The A/B test measures that the world defines, with a column for each policy."""
    world = results[0].job.world
    named = name_measure(world)
    if named.why_undefined(world):
        return [], []
    rows = [["At the end (std. error)", *(name(result.policy) for result in results)]]
    if not all_equal(world, results[0].job.rounds):
        rows.append(_share_row(named.label, map(named.of, results)))
    rows += _sure_rows(results)
    if only_names or Measure.BIAS.why_undefined(world):
        return rows, []
    tests, notes = _tests(results)
    for i in range(len(world)):
        cells = (_estimate(*bias_of(result, i), number_cell) for result in results)
        tests.append([f"Bias of {machine_name(world, i)}", *cells])
    return rows + tests, list(filter(None, [*notes, *map(_bias_note, results)]))


def _sure_rows(results: Sequence[Result]) -> list[list[str]]:
    found = [Sureness.of(result) for result in results]
    if not any(found):
        return []
    none = math.nan, None
    rounds = (
        _estimate(*(each.round if each else none), partial(number_cell, digits=1)) for each in found
    )
    return [
        _share_row(Measure.SURE.label, (each.share if each else none for each in found)),
        ["  in round, on average", *rounds],
        _share_row("  and then wrong", (each.wrong if each else none for each in found)),
    ]


def _bias_note(result: Result) -> str:
    """A warning if a bias lies many errors from 0, though one rare payout could undo it."""
    for machine in range(len(result.job.world)):
        bias, se = bias_of(result, machine)
        if se is None or result.runs < bands.FEWEST_RUNS or abs(bias) <= 5 * se:
            continue
        low, high = bands.bias_band(result, machine)
        if low < 0 < high:
            name = machine_name(result.job.world, machine)
            return f"{policy_cell(result.policy)}: rare payouts could put the bias of {name} at 0."
    return ""


def _tests(results: Sequence[Result]) -> Noted:
    """The rows of the z-test, and what is said under them."""
    world = results[0].job.world
    if Measure.SIGNIFICANT.why_undefined(world):
        return [], []
    tests = list(filter(None, map(Rejections.of, results)))
    alarms, notes = [t.false_alarms for t in tests if t.false_alarms], [data_test_note(world)]
    if all_equal(world, results[0].job.rounds):
        return [_share_row("False alarms at 5%", alarms)], notes
    if len(alarms) < len(tests):
        return [], [*notes, _POWER_LEFT_OUT]
    if world.data_counts:
        notes.insert(0, "Power is of the simulation, which takes the data's difference as real.")
    rows = [
        _share_row("Power at 5%", (test.significant for test in tests)),
        _share_row("  with the worse machine ahead", (test.wrong_way for test in tests)),
        _share_row("False alarms with equal means", alarms),
    ]
    return rows, notes


def _share_row(title: str, shares: Iterable[Estimate]) -> list[str]:
    return [title, *(_estimate(*share, partial(percentage, decimals=1)) for share in shares)]


def _estimate(mean: float, se: float | None, written: Callable[[float], str]) -> str:
    if math.isnan(mean):
        return "-"
    return written(mean) + ("" if se is None else f" ({written(se)})")


def _machine_cells(machines: World, rounds: int) -> list[tuple[str, ...]]:
    """The start of each row of the table of pulls, with the header's first."""
    count, by_rank = len(machines), machines.counts_by_rank
    names = [f"Rank {i + 1}" if by_rank else machine_name(machines, i) for i in range(count)]
    columns = {"Mean pulls of": names}
    if visitors := machines.visitor_summary:
        columns["Mean over visitors"] = [f"{mean:g}" for mean in visitors.means]
        columns["Best for"] = [percentage(share, 1) for share in visitors.best_for]
    elif not machines.is_adaptive:
        unfixed = ["redrawn" if by_rank else "changes"] * count
        columns["True mean"] = [
            f"{mean:g}" for mean in machines.means_over(rounds) or ()
        ] or unfixed
    return [tuple(columns), *zip(*columns.values(), strict=True)]


def _bound_notes(result: Result) -> list[str]:
    if result.job.world.lost_assumption:
        return list(filter(None, [exp3_caveat(result.job.world, result.policy)]))
    if result.bound is None:
        gone = f"{result.policy}: with alpha <= 1 the theorem's guarantee is gone."
        return [gone] if result.policy.theorem_alpha() else []
    notes = []
    if not result.bound_proved:
        notes.append("the bound is the usual statement; the proof covers only alpha >= 3.")
    worst = result.job.world.worst_regret(result.job.rounds)
    if worst is not None and result.bound > worst:
        notes.append(f"the bound is above the worst possible regret, {number_cell(worst)}.")
    return [f"{result.policy}: {note}" for note in notes]


def _error_notes(result: Result) -> list[str]:
    """A warning if rare runs could move the mean by a tenth, and by far more than its error."""
    if result.regret_se is None or result.runs < bands.FEWEST_RUNS:
        return []
    highest = result.regret_range[1]
    if highest - result.regret <= max(3 * result.regret_se, bands.regret_size(result) / 10, 1e-9):
        return []
    name = policy_cell(result.policy)
    return [f"{name}: rare, costly runs could put its mean regret at {number_cell(highest)}."]


def policy_cell(policy: Policy) -> str:
    """The policy as the command line takes it, with its class if its file has several."""
    return policy.with_class_named if is_own(policy) else str(policy)


def number_cell(value: float | None, digits: int = 2) -> str:
    """`value` with `digits` decimals, or that many significant digits if it is below 0.1."""
    if value is None or math.isnan(value):
        return "-"
    if 0 < abs(value) < 0.1:
        decimals = digits - 1 - math.floor(math.log10(abs(value)))
        return f"{rounded(value, decimals):.{digits}g}"
    return f"{rounded(value, digits):,.{digits}f}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
