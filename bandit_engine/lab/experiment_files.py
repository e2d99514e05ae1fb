"""Experiments as TOML files. docs/experiments.md describes the format."""

import json
import tomllib
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from pathlib import Path

import msgspec
import tomlkit

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LARGEST_GAUSSIAN_MEAN
from bandit_engine.base.resources import RESOURCES
from bandit_engine.base.wording import listed
from bandit_engine.files.documents import (
    Format,
    Number,
    blaming,
    decode_document,
    number,
    one_of,
    whole_number,
)
from bandit_engine.files.toml_editing import Fields, with_changes
from bandit_engine.lab.experiments import LONGEST_TEXTS, Experiment, View
from bandit_engine.lab.sweeps import Axis, Measure, Sweep
from bandit_engine.policies import Policy, as_policy
from bandit_engine.world.machines import Machines, parse_means
from bandit_engine.world.payouts import Payout
from bandit_engine.world.redrawn import AnyMachines, Normal, RedrawnMachines, Uniform

FORMAT = Format(
    "bandit-arcade-experiment",
    version=1,
    noun="an experiment",
    largest=250_000,
    # Decimals stay as they were typed, so that rounds = 10.000 is not taken for ten.
    parse=lambda text: tomllib.loads(text, parse_float=lambda typed: typed.replace("_", "")),
)


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Redraw(_Table):
    count: Number
    distribution: str
    low: Number | None = None
    high: Number | None = None
    mean: Number | None = None
    sd: Number | None = None


class _Machines(_Table):
    means: list[Number] | str | None = None
    redraw: _Redraw | None = None
    payout: str = Payout.BERNOULLI
    names: list[str] = msgspec.field(default_factory=list)
    sigma: Number = 1
    kappa: Number = 4


class _Axis(_Table):
    parameter: str
    values: list[Number]


class _Sweep(_Table):
    axes: list[_Axis]
    measure: str = Measure.REGRET
    logarithmic: bool = False


class _Experiment(_Table):
    machines: _Machines
    policies: list[str]
    rounds: Number
    runs: Number
    seed: Number = 1
    sweep: _Sweep | None = None
    title: str = ""
    source: str = ""
    notice: str = ""
    notice_outdated: bool = False
    view: str | None = None
    log_time: bool = False


class _Distribution(StrEnum):
    UNIFORM = "uniform"
    NORMAL = "normal"


def classics() -> dict[str, Path]:
    """The experiments that come with the app, by name."""
    paths = (RESOURCES / "experiments").glob("*.toml")
    return {path.stem: path for path in sorted(paths, key=lambda path: path.stem)}


@dataclass(frozen=True)
class ExperimentFile:
    """An experiment, with the text that a person wrote it in."""

    text: str
    experiment: Experiment
    notice_outdated: bool  # If so, the text has a notice and the experiment has none.

    @classmethod
    def read(cls, path: Path) -> "ExperimentFile":
        with blaming(path.name or str(path)):
            try:
                with path.open("rb") as file:
                    return cls.decode(file.read(FORMAT.largest + 1))
            except OSError as error:
                raise InputError(f"It cannot be opened: {error.strerror}.") from None

    @classmethod
    def decode(cls, content: bytes) -> "ExperimentFile":
        body = decode_document(content, FORMAT, _Experiment)
        return cls(content.decode("utf-8-sig"), _experiment(body), body.notice_outdated)

    def describes(self, edited: Experiment) -> bool:
        """Whether what the file says still holds. A sweep that it never had changes nothing."""
        compared = edited if self.experiment.sweep else replace(bare(edited), sweep=None)
        return bare(compared) == bare(self.experiment)

    def text_for(self, edited: Experiment) -> str:
        """This file with the settings of `edited`. Its own words and comments stay."""
        old, new = _fields(self.experiment), _fields(edited)
        new |= {field: old[field] for field in LONGEST_TEXTS}
        if self.experiment.notice and not self.describes(edited):
            old["notice_outdated"], new["notice_outdated"] = False, True
        if ("sweep" in old) != ("sweep" in new):
            del old["view"]  # Its default depends on the sweep, so it has to be written.
        return with_changes(self.text, old, new)


def bare(experiment: Experiment) -> Experiment:
    """What is computed, without what is said of it or how it is shown."""
    return replace(experiment, title="", source="", notice="", view=View.REGRET, log_time=False)


def read_experiment(path: Path | str) -> Experiment:
    """An InputError names the file and the field."""
    return ExperimentFile.read(Path(path)).experiment


def experiment_text(experiment: Experiment) -> str:
    """What `read_experiment` reads back as the same experiment."""
    return tomlkit.dumps(_fields(experiment))


def _experiment(body: _Experiment) -> Experiment:
    policies = []
    for index, text in enumerate(body.policies):
        with blaming(f"policies[{index}]"):
            policies.append(as_policy(text))
    return Experiment(
        machines=_machines(body.machines),
        policies=tuple(policies),
        rounds=whole_number(body.rounds, "rounds"),
        runs=whole_number(body.runs, "runs"),
        seed=whole_number(body.seed, "seed"),
        sweep=_sweep(body.sweep, policies) if body.sweep else None,
        title=body.title,
        source=body.source,
        notice="" if body.notice_outdated else body.notice,
        view=one_of(View, body.view or (View.SWEEP if body.sweep else View.REGRET), "view"),
        log_time=body.log_time,
    )


def _fields(experiment: Experiment) -> Fields:
    if own := [policy for policy in experiment.policies if policy.replay_only]:
        raise InputError(f"An experiment file never runs code, so it cannot hold {own[0]}.")
    seed, sweep = experiment.seed, experiment.sweep
    document = FORMAT.header | {
        "title": experiment.title,
        "source": experiment.source,
        "notice": experiment.notice,
        "policies": [str(policy) for policy in experiment.policies],
        "rounds": experiment.rounds,
        "runs": experiment.runs,
        "seed": seed if seed < 2**63 else str(seed),  # TOML's integers end there.
        "view": experiment.view,
        "log_time": experiment.log_time,
        "machines": _machines_table(experiment.machines),
    }
    document |= {"sweep": asdict(sweep)} if sweep else {}
    return dict(json.loads(json.dumps(document)))  # Plain lists, texts and numbers throughout.


def _machines_table(machines: AnyMachines) -> dict[str, object]:
    table: dict[str, object] = {"payout": machines.payout}
    if machines.sigma != 1:
        table["sigma"] = machines.sigma
    if machines.kappa != 4:
        table["kappa"] = machines.kappa
    if isinstance(machines, Machines):
        names = {"names": machines.names} if any(machines.names) else {}
        return table | {"means": machines.means} | names
    redraw = {"count": machines.count, "distribution": type(machines.prior).__name__.lower()}
    return table | {"redraw": redraw | asdict(machines.prior)}


def _machines(table: _Machines) -> AnyMachines:
    payout = one_of(Payout, table.payout, "machines.payout")
    largest = 1 if payout.bounded else LARGEST_GAUSSIAN_MEAN
    sigma = number(table.sigma, "machines.sigma", 1000)
    kappa = number(table.kappa, "machines.kappa", 1000)
    # Each field joins in turn, so that the one at fault is the one that is named.
    with blaming("machines.sigma"):
        Machines([0], sigma=sigma)
    with blaming("machines.kappa"):
        Machines([0], kappa=kappa)
    if table.redraw is not None and table.means is None:
        if table.names:
            raise InputError("machines.names: Redrawn machines have no names.")
        count = whole_number(table.redraw.count, "machines.redraw.count")
        prior = _prior(table.redraw, largest)
        with blaming("machines.redraw"):
            return RedrawnMachines(count, prior, payout, sigma, kappa)
    if table.means is None or table.redraw is not None:
        raise InputError("machines: Give either means or a redraw table.")
    if isinstance(table.means, str):
        with blaming("machines.means"):
            means = parse_means(table.means, payout)
    else:
        means = [number(m, f"machines.means[{i}]", largest) for i, m in enumerate(table.means)]
    with blaming("machines.means"):
        Machines(means, payout)
    with blaming("machines.names"):
        return Machines(means, payout, table.names, sigma=sigma, kappa=kappa)


def _prior(table: _Redraw, largest: float) -> Uniform | Normal:
    name = one_of(_Distribution, table.distribution, "machines.redraw.distribution")
    kind = Uniform if name is _Distribution.UNIFORM else Normal
    known, given = [field.name for field in fields(kind)], {}
    for field in ("low", "high", "mean", "sd"):
        if (value := getattr(table, field)) is not None:
            if field not in known:
                raise InputError(f"machines.redraw.{field}: {name} takes {listed(known)}.")
            given[field] = number(value, f"machines.redraw.{field}", largest)
    with blaming("machines.redraw"):
        return kind(**given)


def _sweep(table: _Sweep, policies: list[Policy]) -> Sweep:
    one_each = len(table.axes) == len(policies)
    axes = [
        _axis(axis, [policies[i]] if one_each else policies, f"sweep.axes[{i}]")
        for i, axis in enumerate(table.axes)
    ]
    measure = one_of(Measure, table.measure, "sweep.measure")
    with blaming("sweep.logarithmic"):
        return Sweep(tuple(axes), measure, table.logarithmic)


def _axis(table: _Axis, policies: list[Policy], field: str) -> Axis:
    name = table.parameter.strip().lower()
    declared = next((p.parameters()[name] for p in policies if name in p.parameters()), None)
    with blaming(f"{field}.values"):
        if declared is None:
            values = [number(value, name, LARGEST_GAUSSIAN_MEAN) for value in table.values]
        else:
            parsed = (declared.parse(str(value), name) for value in table.values)
            values = [value for value in parsed if value is not None]
        return Axis(name, tuple(values))
