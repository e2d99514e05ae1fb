"""An experiment as a Python script that gives the same numbers."""

from pathlib import Path
from pprint import pformat
from textwrap import indent

from bandit_engine.base.errors import InputError
from bandit_engine.lab.experiments import Experiment
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own
from bandit_engine.world.calls import Call
from bandit_engine.world.world import World

_SWEEP = """
results = experiment.run()
for line in experiment.sweep_lines:
    for job, point in zip(line.jobs, line.points(results)):
        print(job.policy, line.parameter, point)"""


def needs_data_file(world: World) -> bool:
    """Whether a script cannot spell the world out, as with recorded payouts."""
    return world.as_call() is None


def python_script(experiment: Experiment, data_file: Path | None = None) -> str:
    """The text of the script.

    If `needs_data_file`, `data_file` must be an experiment file with the same machines.
    """
    size = f"rounds={experiment.rounds}, runs={experiment.runs}, seed={experiment.seed}"
    lines = [
        "import bandit_engine as be\n",
        f"machines = {_world(experiment.machines, data_file)}",
        _joined("policies = [", [_policy(policy) for policy in experiment.policies], "]"),
        f"\nsimulation = be.simulate(machines, policies, {size})",
        "print(simulation)",
    ]
    if sweep := experiment.sweep:
        axes = [_call("Axis", axis.parameter, list(axis.values)) for axis in sweep.axes]
        lines += [
            _joined("\naxes = [", axes, "]"),
            f"sweep = be.Sweep(axes, measure={sweep.measure.value!r})",
            f"experiment = be.Experiment(machines, policies, {size}, sweep=sweep){_SWEEP}",
        ]
    return "\n".join(lines) + "\n"


def _world(world: World, data_file: Path | None) -> str:
    if call := world.as_call():
        return _literal(call) + (f".with_goal({world.goal!r})" if world.names_the_best else "")
    if data_file is None:
        raise InputError("A script reads these machines from an experiment file: save one first.")
    return _call("read_experiment", str(data_file)) + ".machines"


def _policy(policy: Policy) -> str:
    if not is_own(policy):
        return repr(str(policy))
    if policy.path is None:
        raise InputError(f"A script needs the file of {policy}. Open that policy again first.")
    read = _call("read_own_policy", str(policy.path), *filter(None, [policy.class_name]))
    values = repr(dict(policy.values)).replace(": inf", ": float('inf')")
    return f"{read}.with_values({values})" if policy.values else read


def _call(name: str, /, *values: object, **named: object) -> str:
    given = [*map(_literal, values), *(f"{key}={_literal(value)}" for key, value in named.items())]
    return _joined(f"be.{name}(", given, ")")


def _literal(value: object) -> str:
    """`value` as Python source, so that a name stays a string whatever it holds."""
    if isinstance(value, Call):
        return _call(value.name, *value.values, **value.named)
    if isinstance(value, list) and any(isinstance(each, Call) for each in value):
        return _joined("[", list(map(_literal, value)), "]")
    return pformat(value, width=84, compact=True)


def _joined(opening: str, parts: list[str], closing: str) -> str:
    if len(line := opening + ", ".join(parts) + closing) <= 88:
        return line
    return opening + "\n" + indent("".join(f"{part},\n" for part in parts), "    ") + closing
