"""A simulation as text and as JSON. Its tables are ASCII, so any terminal can show them."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bandit_engine.base.wording import counted
from bandit_engine.lab import bands
from bandit_engine.policies import UCB
from bandit_engine.world.world import World

if TYPE_CHECKING:
    from bandit_engine.lab.experiments import Experiment
    from bandit_engine.lab.simulation import Simulation
    from bandit_engine.lab.sweeps import SweepLine, SweepPoint
    from bandit_engine.results import Result

    SweepResults = Sequence[tuple[SweepLine, Sequence[SweepPoint]]]


def results_json(simulation: Simulation, sweep: SweepResults = ()) -> str:
    results = [
        {
            "policy": str(result.policy),
            "regret": result.regret,
            "regret_se": result.regret_se,
            "regret_sd": result.regret_sd,
            "pulls": result.pulls.tolist(),
            "bound": result.bound,
            "bound_proved": result.bound_proved,
        }
        for result in simulation
    ]
    report = {"seed": simulation.seed, "results": results}
    if sweep:
        report["sweep"] = [
            {
                "policy": str(job.policy),
                "parameter": line.parameter,
                "value": point.value,
                "measure": line.measure,
                "mean": point.mean,
                "se": point.se,
            }
            for line, points in sweep
            for job, point in zip(line.jobs, points, strict=True)
        ]
    return json.dumps(report, allow_nan=False)


def experiment_table(experiment: Experiment, simulation: Simulation, sweep: SweepResults) -> str:
    notice = experiment.notice and f"Notice: {experiment.notice}"
    texts = filter(None, [experiment.title, experiment.source, notice])
    parts = ["\n".join(textwrap.fill(text, 80) for text in texts), results_table(simulation)]
    for line, points in sweep:
        rows = [["Sweep", line.parameter, line.measure.label, "Std. error"]] + [
            [str(job.policy), f"{point.value:g}", f"{point.mean:,.3f}", _cell(point.se)]
            for job, point in zip(line.jobs, points, strict=True)
        ]
        parts.append(_aligned(rows))
    return "\n\n".join(filter(None, parts))


def results_table(simulation: Simulation) -> str:
    machines = simulation.machines
    heading = (
        f"{len(machines)} {machines.payout.title} machines, {counted(simulation.rounds, 'round')}, "
        f"{counted(simulation.runs, 'run')}, seed {simulation.seed}"
    )
    regrets = [["Policy", "Mean regret", "Std. error", "SD of one run", "UCB bound"]] + [
        [str(r.policy), *map(_cell, (r.regret, r.regret_se, r.regret_sd, r.bound))]
        for r in simulation
    ]
    pulls = [["Mean pulls of", "True mean", *(str(result.policy) for result in simulation)]] + [
        [*names, *(_cell(result.pulls[i]) for result in simulation)]
        for i, names in enumerate(_machine_cells(machines))
    ]
    notes = "\n".join(
        note for r in simulation for note in (*_notes(simulation, r), *_error_notes(r))
    )
    return "\n\n".join(filter(None, [heading, _aligned(regrets), _aligned(pulls), notes]))


def _machine_cells(machines: World) -> list[tuple[str, str]]:
    if machines.counts_by_rank:
        return [(f"Rank {i + 1}", "redrawn") for i in range(len(machines))]
    means = [f"{mean:g}" for mean in machines.fixed_means or ()] or ["changes"] * len(machines)
    return [(f"Machine {i + 1}", mean) for i, mean in enumerate(means)]


def _notes(simulation: Simulation, result: Result) -> list[str]:
    if simulation.machines.lost_assumption:
        return []
    if result.bound is None:
        gone = f"{result.policy}: with alpha <= 1 the theorem's guarantee is gone."
        return [gone] if isinstance(result.policy, UCB) else []
    notes = []
    if not result.bound_proved:
        notes.append("the bound is the usual statement; the proof covers only alpha >= 3.")
    worst = simulation.machines.worst_regret(simulation.rounds)
    if worst is not None and result.bound > worst:
        notes.append(f"the bound is above the worst possible regret, {_cell(worst)}.")
    return [f"{result.policy}: {note}" for note in notes]


def _error_notes(result: Result) -> list[str]:
    """Where rare runs could move the mean by a tenth, and by far more than its error suggests."""
    if result.regret_se is None or result.runs < bands.FEWEST_RUNS:
        return []
    highest = bands.final_regret_band(result)[1]
    if highest - result.regret <= max(3 * result.regret_se, result.regret / 10, 1e-9):
        return []
    return [f"{result.policy}: rare, costly runs could put the true mean at {_cell(highest)}."]


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.2g}" if 0 < abs(value) < 0.1 else f"{value:,.2f}"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
