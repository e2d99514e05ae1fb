"""How a simulation prints. Its own words are ASCII, so any terminal can show them."""

import math
from collections.abc import Callable, Sequence

from bandit_engine.base.wording import counted
from bandit_engine.lab import bands
from bandit_engine.lab.measures import Measure, all_equal, bias_of, machine_name
from bandit_engine.policies import UCB
from bandit_engine.results import Result
from bandit_engine.world.world import World


def results_table(results: Sequence[Result]) -> str:
    """The results share their world, rounds, runs and seed."""
    job = results[0].job
    machines = job.machines
    heading = (
        f"{len(machines)} {machines.payout.title} machines, {counted(job.rounds, 'round')}, "
        f"{counted(results[0].runs, 'run')}, seed {job.seed}"
    )
    heading = "\n".join([heading, *_world_notes(machines, job.rounds)])
    regrets = [["Policy", "Mean regret", "Std. error", "SD of one run", "UCB bound"]] + [
        [str(r.policy), *map(number_cell, (r.regret, r.regret_se, r.regret_sd, r.bound))]
        for r in results
    ]
    pulls = [["Mean pulls of", "True mean", *(str(result.policy) for result in results)]] + [
        [*names, *(number_cell(result.pulls[i]) for result in results)]
        for i, names in enumerate(_machine_cells(machines))
    ]
    notes = [note for r in results for note in (*_bound_notes(r), *_error_notes(r))]
    if machines.lost_assumption:
        notes.insert(0, f"The UCB bound does not apply here: {machines.lost_assumption}.")
    parts = [heading, aligned(regrets), aligned(pulls), _findings(results), "\n".join(notes)]
    return "\n\n".join(filter(None, parts))


def _world_notes(world: World, rounds: int) -> list[str]:
    notes = []
    if unit := world.payout.units.name:
        notes.append(f"Means, regret and bias are in the units of: {unit}")
    if changes := [t for t in world.change_rounds if 1 < t <= rounds]:
        notes.append(
            f"The means change {counted(len(changes), 'time')}, first in round {changes[0]:,}."
        )
    if world.batch > 1:
        notes.append(f"Payouts are reported after every {world.batch:,} rounds.")
    return notes


def _findings(results: Sequence[Result]) -> str:
    """What an experimenter asks at the end, as far as the world defines it."""
    world = results[0].job.machines
    if Measure.BIAS.why_undefined(world):
        return ""
    equal = all_equal(world)
    shares = {} if equal else {Measure.PICKED_BEST: Measure.PICKED_BEST.label}
    if not Measure.SIGNIFICANT.why_undefined(world):
        shares[Measure.SIGNIFICANT] = "False alarms at 5%" if equal else "Power at 5%"
    rows = [["At the end (std. error)", *(str(result.policy) for result in results)]]
    for measure, title in shares.items():
        rows.append([title, *(_estimate(*measure.of(r), "{:.1%}".format) for r in results)])
    for i in range(len(world)):
        cells = (_estimate(*bias_of(result, i), number_cell) for result in results)
        rows.append([f"Bias of {machine_name(world, i)}", *cells])
    return aligned(rows)


def _estimate(mean: float, se: float | None, written: Callable[[float], str]) -> str:
    return written(mean) + ("" if se is None else f" ({written(se)})")


def _machine_cells(machines: World) -> list[tuple[str, str]]:
    if machines.counts_by_rank:
        return [(f"Rank {i + 1}", "redrawn") for i in range(len(machines))]
    means = [f"{mean:g}" for mean in machines.fixed_means or ()] or ["changes"] * len(machines)
    return [(machine_name(machines, i), mean) for i, mean in enumerate(means)]


def _bound_notes(result: Result) -> list[str]:
    if result.job.machines.lost_assumption:
        return []
    if result.bound is None:
        gone = f"{result.policy}: with alpha <= 1 the theorem's guarantee is gone."
        return [gone] if isinstance(result.policy, UCB) else []
    notes = []
    if not result.bound_proved:
        notes.append("the bound is the usual statement; the proof covers only alpha >= 3.")
    worst = result.job.machines.worst_regret(result.job.rounds)
    if worst is not None and result.bound > worst:
        notes.append(f"the bound is above the worst possible regret, {number_cell(worst)}.")
    return [f"{result.policy}: {note}" for note in notes]


def _error_notes(result: Result) -> list[str]:
    """Where rare runs could move the mean by a tenth, and by far more than its error suggests."""
    if result.regret_se is None or result.runs < bands.FEWEST_RUNS:
        return []
    highest = result.regret_range[1]
    if highest - result.regret <= max(3 * result.regret_se, result.regret / 10, 1e-9):
        return []
    return [
        f"{result.policy}: rare, costly runs could put the true mean at {number_cell(highest)}."
    ]


def number_cell(value: float | None) -> str:
    if value is None or math.isnan(value):
        return "-"
    return f"{value:.2g}" if 0 < abs(value) < 0.1 else f"{value:,.2f}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
