"""A simulation as text and as JSON. The text is ASCII, so that any terminal can show it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bandit_engine.policies import UCB
from bandit_engine.wording import counted

if TYPE_CHECKING:
    from bandit_engine.simulation import Result, Simulation


def results_json(simulation: Simulation) -> str:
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
    return json.dumps({"seed": simulation.seed, "results": results}, allow_nan=False)


def results_table(simulation: Simulation) -> str:
    machines = simulation.machines
    heading = (
        f"{len(machines)} {machines.payout.label} machines, {counted(simulation.rounds, 'round')}, "
        f"{counted(simulation.runs, 'run')}, seed {simulation.seed}"
    )
    regrets = [["Policy", "Mean regret", "Std. error", "SD of one run", "UCB bound"]] + [
        [str(r.policy), *map(_cell, (r.regret, r.regret_se, r.regret_sd, r.bound))]
        for r in simulation
    ]
    pulls = [["Mean pulls of", "True mean", *(str(result.policy) for result in simulation)]] + [
        [f"Machine {i + 1}", f"{mean:g}", *(_cell(result.pulls[i]) for result in simulation)]
        for i, mean in enumerate(machines.means)
    ]
    notes = "\n".join(note for result in simulation for note in _notes(simulation, result))
    return "\n\n".join(filter(None, [heading, _aligned(regrets), _aligned(pulls), notes]))


def _notes(simulation: Simulation, result: Result) -> list[str]:
    if result.bound is None:
        gone = f"{result.policy}: with alpha <= 1 the theorem's guarantee is gone."
        return [gone] if isinstance(result.policy, UCB) else []
    notes = []
    if not result.bound_proved:
        notes.append("the bound is the usual statement; the proof covers only alpha >= 3.")
    worst = simulation.rounds * simulation.machines.gaps.max()
    if result.bound > worst:
        notes.append(f"the bound is above the worst possible regret, {_cell(worst)}.")
    return [f"{result.policy}: {note}" for note in notes]


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.2g}" if 0 < abs(value) < 0.1 else f"{value:,.2f}"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
