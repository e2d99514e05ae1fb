"""An experiment as a Python script that gives the same numbers."""

from dataclasses import astuple
from pathlib import Path
from pprint import pformat
from textwrap import indent

from bandit_engine.base.errors import InputError
from bandit_engine.lab.experiments import Experiment
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import RedrawnMachines
from bandit_engine.world.world import World

_SWEEP = """
results = experiment.run()
for line in experiment.sweep_lines:
    for job, point in zip(line.jobs, line.points(results)):
        print(job.policy, line.parameter, point)"""


def needs_data_file(world: World) -> bool:
    """Recorded payouts are too many to read in a script."""
    return isinstance(world, RecordedMachines) and bool(world.packed)


def python_script(experiment: Experiment, data_file: Path | None = None) -> str:
    """`data_file` is an experiment file with the same machines, if `needs_data_file`."""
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
    shape = world.payout.describe()
    names = {"names": list(world.names)} if any(world.names) else {}
    late = {"batch": world.batch} if world.batch > 1 else {}
    match world:
        case Machines():
            return _call("Machines", list(world.means), **shape, **names, **late)
        case ChangingMachines():
            changes = {t: list(means) for t, means in world.changes}
            moves = {k: v for k, v in (("changes", changes), ("drift", world.drift)) if v}
            return _call("ChangingMachines", list(world.means), **shape, **names, **moves, **late)
        case RedrawnMachines():
            prior = _call(type(world.prior).__name__, *astuple(world.prior))
            given = [str(len(world)), prior, *_arguments(**shape, **late)]
            return _joined("be.RedrawnMachines(", given, ")")
        case RecordedMachines() if not world.packed:
            rates = list(world.means), list(world.counts)
            better = {"better": "lower"} if world.lower_is_better else {}
            return _call("RecordedMachines.from_rates", *rates, **names, **better, **late)
    if data_file is None:
        raise InputError("A script reads these machines from an experiment file: save one first.")
    return _call("read_experiment", str(data_file)) + ".machines"


def _policy(policy: Policy) -> str:
    if not isinstance(policy, OwnPolicy):
        return repr(str(policy))
    if policy.path is None:
        raise InputError(f"A script needs the file of {policy}. Open that policy again first.")
    return _call("read_own_policy", str(policy.path), *filter(None, [policy.class_name]))


def _call(name: str, /, *values: object, **named: object) -> str:
    return _joined(f"be.{name}(", _arguments(*values, **named), ")")


def _arguments(*values: object, **named: object) -> list[str]:
    """As literals, so that a name stays text whatever it holds."""
    given = [("", value) for value in values] + [(f"{k}=", value) for k, value in named.items()]
    return [start + pformat(value, width=84, compact=True) for start, value in given]


def _joined(opening: str, parts: list[str], closing: str) -> str:
    if len(line := opening + ", ".join(parts) + closing) <= 88:
        return line
    return opening + "\n" + indent("".join(f"{part},\n" for part in parts), "    ") + closing
