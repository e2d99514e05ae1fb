"""What `bandit-sim` prints: an experiment as JSON."""

import math
from collections.abc import Sequence

from bandit_engine.lab.bands import FEWEST_RUNS
from bandit_engine.lab.measures import (
    Measure,
    blind_regret,
    hindsight_fields,
    machine_name,
)
from bandit_engine.lab.power import Rejections, data_p_value, with_quick_false_alarms
from bandit_engine.lab.simulation import Simulation
from bandit_engine.lab.sweeps import SweepLine, SweepPoint
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own
from bandit_engine.results import Result
from bandit_engine.world.world import World

SweepResults = Sequence[tuple[SweepLine, Sequence[SweepPoint]]]


def simulation_fields(simulation: Simulation, sweep: SweepResults) -> dict[str, object]:
    world = simulation.machines
    report: dict[str, object] = {
        "seed": simulation.seed,
        "better": world.payout.units.either("higher", "lower"),
        **hindsight_fields(world),
        **world.goal_described(),
        "machines": machine_fields(world, simulation.rounds),
        "results": [result_fields(result) for result in with_quick_false_alarms(simulation)],
    }
    if (floor := blind_regret(world, simulation.rounds)) is not None:
        report["blind_regret"] = floor
    if (p := data_p_value(world)) is not None:
        report["data_p_value"] = p
    if sweep:
        report["sweep"] = [
            {
                **_policy_fields(job.policy),
                "parameter": line.parameter,
                "value": point.value,
                "measure": line.measure,
                "mean": None if math.isnan(point.mean) else point.mean,
                "se": point.se,
                **_beside_power(point.rejections),
            }
            for line, points in sweep
            for job, point in zip(line.jobs, points, strict=True)
        ]
    return report


def machine_fields(world: World, rounds: int) -> list[dict[str, object]]:
    """Each machine's name and mean. A changing mean is round 1's, and None if runs differ."""
    means = world.means_over(rounds) or world.first_means or [None] * len(world)
    fields: list[dict[str, object]] = [
        {"name": machine_name(world, i), "mean": mean} for i, mean in enumerate(means)
    ]
    if visitors := world.visitor_summary:
        for each, mean, share in zip(fields, visitors.means, visitors.best_for, strict=True):
            each.update(mean_over_visitors=float(mean), best_for=float(share))
    return fields


def result_fields(result: Result) -> dict[str, object]:
    return {
        **_policy_fields(result.policy),
        "regret": result.regret,
        "regret_se": result.regret_se,
        "regret_sd": result.regret_sd,
        "regret_range": result.regret_range if result.runs >= FEWEST_RUNS else None,
        "pulls": result.pulls.tolist(),
        "bound": result.bound,
        "bound_proved": result.bound_proved,
        "reward": result.reward,
        **_findings(result),
    }


def _findings(result: Result) -> dict[str, object]:
    if result.picked_best is None:
        return {}
    named: dict[str, object] = {"picked_best": result.picked_best}
    if result.job.world.names_the_best:
        named["wrong_name"], named["wrong_name_se"] = Measure.WRONG_NAME.of(result)
    if result.sure is not None:
        named |= {name: getattr(result, name) for name in ("sure", "sure_round", "sure_wrong")}
    if result.bias is None:
        return named
    bias = [None if math.isnan(each) else each for each in result.bias.tolist()]
    test = {} if result.significant is None else {"significant": result.significant}
    beside = _beside_power(Rejections.of(result))
    return {**named, "bias": bias, **test, **beside}


def _policy_fields(policy: Policy) -> dict[str, object]:
    named = is_own(policy) and policy.class_name
    return {"policy": str(policy), **({"class": named} if named else {})}


def _beside_power(rejections: Rejections | None) -> dict[str, float | None]:
    if rejections is None:
        return {}
    alarms = rejections.false_alarms
    return {"wrong_way": rejections.wrong_way[0], "false_alarms": alarms[0] if alarms else None}
