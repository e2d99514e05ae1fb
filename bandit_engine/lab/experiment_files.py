"""Experiments as TOML files. docs/experiments.md describes the format."""

import json
import math
import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.resources import RESOURCES
from bandit_engine.files.documents import (
    Format,
    Number,
    StrictTable,
    blaming,
    decode_document,
    number,
    one_of,
    whole_number,
)
from bandit_engine.files.toml_editing import Fields, with_changes
from bandit_engine.lab.experiments import LONGEST_TEXTS, Experiment, View
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.sweeps import WHOLE_SETTINGS, Axis, Sweep
from bandit_engine.policies import Policy, as_policy
from bandit_engine.world.schema import read_world_table, world_table

FORMAT = Format(
    "bandit-arcade-experiment",
    version=1,
    noun="an experiment",
    largest=250_000,
    # Decimals stay as they were typed, so that rounds = 10.000 is not taken for ten.
    parse=lambda text: tomllib.loads(text, parse_float=lambda typed: typed.replace("_", "")),
)


class _Axis(StrictTable):
    parameter: str
    values: list[Number]


class _Sweep(StrictTable):
    axes: list[_Axis]
    measure: str = Measure.REGRET
    logarithmic: bool = False


class _Experiment(StrictTable):
    machines: dict[str, Any]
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
    return ExperimentFile.read(checks.path(path)).experiment


def experiment_text(experiment: Experiment) -> str:
    """What `read_experiment` reads back as the same experiment."""
    return tomlkit.dumps(_fields(checks.instance(experiment, Experiment, "experiment")))


def _experiment(body: _Experiment) -> Experiment:
    policies = []
    for index, text in enumerate(body.policies):
        with blaming(f"policies[{index}]"):
            policies.append(as_policy(text))
    return Experiment(
        machines=read_world_table(body.machines, "machines"),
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
    if own := [policy for policy in experiment.policies if policy.is_own]:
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
        "machines": world_table(experiment.machines),
    }
    document |= {"sweep": asdict(sweep)} if sweep else {}
    return dict(json.loads(json.dumps(document)))  # Plain lists, texts and numbers throughout.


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
        if name in WHOLE_SETTINGS:
            values: list[float] = [whole_number(value, name) for value in table.values]
        elif declared is None:
            values = [number(value, name, math.inf) for value in table.values]
        else:
            parsed = (declared.parse(str(value), name) for value in table.values)
            values = [value for value in parsed if value is not None]
        return Axis(name, tuple(values))
