"""Experiments as TOML files. docs/experiments.md describes the format."""

import dataclasses
import json
import math
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.resources import RESOURCES
from bandit_engine.files.bulk import SHORTEST, Bulk, stand_in, with_bulk, without_bulk
from bandit_engine.files.documents import (
    Format,
    Number,
    StrictTable,
    blaming,
    decode_document,
    number,
    one_of,
    read_bounded,
    whole_number,
)
from bandit_engine.files.toml_editing import Fields, toml_whole, with_changes
from bandit_engine.lab.experiments import LONGEST_TEXTS, Experiment, View
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.sweeps import WHOLE_SETTINGS, Axis, Sweep
from bandit_engine.policies import Policy, as_policy
from bandit_engine.world.keys import BadKey
from bandit_engine.world.rereading import PAYOUTS_KEY, reread_world
from bandit_engine.world.schema import read_world_table, world_table
from bandit_engine.world.world import World

FORMAT = Format(
    "bandit-arcade-experiment",
    version=1,
    noun="an experiment",
    largest=250_000,
    # Decimals stay as they were typed, so that rounds = 10.000 is not taken for ten.
    parse=lambda text: tomllib.loads(text, parse_float=lambda typed: typed.replace("_", "")),
)
LARGEST_WITH_DATA = 120_000_000  # Room for the most payouts that machines hold.


class _Axis(StrictTable):
    parameter: str
    values: list[Number]


class SweepTable(StrictTable):
    """The [sweep] table of an experiment file, before it is checked."""

    axes: list[_Axis]
    measure: str = Measure.REGRET
    logarithmic: bool = False


class ExperimentTable(StrictTable):
    """The fields of an experiment file, before they are checked."""

    machines: dict[str, Any]
    policies: list[str]
    rounds: Number
    runs: Number
    seed: Number = 1
    sweep: SweepTable | None = None
    title: str = ""
    source: str = ""
    notice: str = ""
    notice_outdated: bool = False
    view: str | None = None
    log_time: bool = False


def classics() -> dict[str, Path]:
    """The paths of the experiments that come with the app, by name.

    >>> classics()["thompson-tutorial"].name
    'thompson-tutorial.toml'
    """
    paths = (RESOURCES / "experiments").glob("*.toml")
    return {path.stem: path for path in sorted(paths, key=lambda path: path.stem)}


@dataclass(frozen=True)
class ExperimentFile:
    """An experiment, with the text that a person wrote it in."""

    text: str  # With a stand-in for any of `bulk`.
    experiment: Experiment
    notice_outdated: bool  # If so, the text has a notice and the experiment has none.
    bulk: Bulk = dataclasses.field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def read(cls, path: Path) -> "ExperimentFile":
        with blaming(path.name or str(path)):
            return cls.decode(read_bounded(path, LARGEST_WITH_DATA))

    @classmethod
    def decode(cls, content: bytes) -> "ExperimentFile":
        if len(content) > LARGEST_WITH_DATA:
            raise InputError(f"It is too large: the limit is {LARGEST_WITH_DATA:,} bytes.")
        return cls.of_outline(*without_bulk(content))

    @classmethod
    def of_outline(cls, outline: bytes, bulk: Bulk) -> "ExperimentFile":
        """Read a file whose long payout texts are in `bulk`, with stand-ins in `outline`."""
        body = decode_document(outline, FORMAT, ExperimentTable)
        experiment = _experiment(body, bulk)
        return cls(outline.decode("utf-8-sig"), experiment, body.notice_outdated, bulk)

    def describes(self, edited: Experiment) -> bool:
        """Whether the file's texts still apply to `edited`. A sweep added to it is ignored."""
        compared = (
            edited if self.experiment.sweep else replace(without_presentation(edited), sweep=None)
        )
        return without_presentation(compared) == without_presentation(self.experiment)

    def text_for(self, edited: Experiment) -> str:
        """This file with the settings of `edited`. Its own words and comments stay."""
        old, new = experiment_fields(self.experiment), experiment_fields(edited)
        new |= {field: old[field] for field in LONGEST_TEXTS}
        if self.experiment.notice and not self.describes(edited):
            old["notice_outdated"], new["notice_outdated"] = False, True
        if ("sweep" in old) != ("sweep" in new):
            del old["view"]  # Its default depends on the sweep, so it has to be written.
        return with_bulk(with_changes(self.text, old, new), {**self.bulk, **bulk_of(edited)})


def without_presentation(experiment: Experiment) -> Experiment:
    """The experiment with its title, source, notice and view settings reset."""
    plain = copy(experiment)  # It keeps its jobs, of which a sweep has up to a thousand to check.
    vars(plain).update(title="", source="", notice="", view=View.REGRET, log_time=False)
    return plain


def read_experiment(path: Path | str) -> Experiment:
    """Read the TOML experiment file at `path`. An InputError names the file and the field.

    >>> experiment = Experiment([0.75, 0.25], ["ucb"], rounds=100)
    >>> _ = Path("mine.toml").write_text(experiment_text(experiment), "utf-8")
    >>> read_experiment("mine.toml") == experiment
    True
    """
    return ExperimentFile.read(checks.path(path)).experiment


def experiment_text(experiment: Experiment) -> str:
    """The TOML text of `experiment`, which `read_experiment` reads back unchanged.

    >>> text = experiment_text(Experiment([0.75, 0.25], ["ucb"], rounds=100))
    >>> "rounds = 100" in text.splitlines()
    True
    """
    outline = experiment_outline(checks.instance(experiment, Experiment, "experiment"))
    if len(outline.encode()) > FORMAT.largest:
        raise InputError(
            f"This experiment would not open again: a file has at most {FORMAT.largest:,} bytes, "
            "besides recorded data. Give so large a world as a table of data."
        )
    return with_bulk(outline, bulk_of(experiment))


def experiment_outline(experiment: Experiment) -> str:
    """The experiment's TOML text, with a short stand-in for long recorded payouts."""
    return tomlkit.dumps(experiment_fields(experiment))


def bulk_of(experiment: Experiment) -> Bulk:
    """The experiment's packed payouts, by their stand-in. Empty unless they are long."""
    packed = str(experiment.machines.describe().get(PAYOUTS_KEY, ""))
    return {stand_in(packed): packed} if len(packed) >= SHORTEST else {}


def _world(table: dict[str, Any], bulk: Bulk) -> World:
    data = table.get("data")
    if isinstance(data, dict) and (packed := bulk.get(str(data.get("payouts")))):
        table = table | {"data": data | {"payouts": packed}}
        flat = {name: value for name, value in table.items() if name != "data"}
        with suppress(BadKey):  # The plain reader then says where the fault is.
            return reread_world(flat | {f"data.{k}": v for k, v in table["data"].items()})
    return read_world_table(table, "machines")


def _experiment(body: ExperimentTable, bulk: Bulk) -> Experiment:
    policies = []
    for index, text in enumerate(body.policies):
        with blaming(f"policies[{index}]"):
            policies.append(as_policy(text))
    return experiment_from(body, _world(body.machines, bulk), policies)


def experiment_from(body: ExperimentTable, world: World, policies: Sequence[Policy]) -> Experiment:
    return Experiment(
        machines=world,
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


def experiment_fields(experiment: Experiment) -> Fields:
    if own := [policy for policy in experiment.policies if policy.is_own]:
        raise InputError(f"An experiment file never runs code, so it cannot hold {own[0]}.")
    machines = world_table(experiment.machines)
    for name in bulk_of(experiment):
        machines["data"]["payouts"] = name
    document = FORMAT.header | {
        "title": experiment.title,
        "source": experiment.source,
        "notice": experiment.notice,
        "policies": [str(policy) for policy in experiment.policies],
        "rounds": experiment.rounds,
        "runs": experiment.runs,
        "seed": toml_whole(experiment.seed),
        "view": experiment.view,
        "log_time": experiment.log_time,
        "machines": machines,
    }
    document |= {"sweep": asdict(experiment.sweep)} if experiment.sweep else {}
    return dict(json.loads(json.dumps(document)))  # Plain lists, texts and numbers throughout.


def _sweep(table: SweepTable, policies: Sequence[Policy]) -> Sweep:
    one_each = len(table.axes) == len(policies)
    axes = [
        _axis(axis, [policies[i]] if one_each else policies, f"sweep.axes[{i}]")
        for i, axis in enumerate(table.axes)
    ]
    measure = one_of(Measure, table.measure, "sweep.measure")
    with blaming("sweep.logarithmic"):
        return Sweep(tuple(axes), measure, table.logarithmic)


def _axis(table: _Axis, policies: Sequence[Policy], field: str) -> Axis:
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
