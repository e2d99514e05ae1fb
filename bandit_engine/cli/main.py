"""`bandit-sim`: simulations with no window."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError, WorkerError, WorkerStartError
from bandit_engine.base.wording import quoted
from bandit_engine.blocks import FULL_BLOCK, Job
from bandit_engine.cli.check import add_check_options, check_fields, check_files, check_text
from bandit_engine.cli.class_check import (
    check_entries,
    class_check_fields,
    class_check_table,
    with_checks,
)
from bandit_engine.cli.data_options import table_fields
from bandit_engine.cli.options import (
    Options,
    check_changes_come,
    gives_machines,
    world_from,
)
from bandit_engine.cli.reports import simulation_fields
from bandit_engine.cli.tournament import (
    add_tournament_options,
    hold_tournament,
    opened_entries,
    tournament_fields,
    tournament_table,
)
from bandit_engine.files.long_tables import save_csv
from bandit_engine.lab.experiment_files import classics, read_experiment
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.results_table import experiment_table
from bandit_engine.lab.simulation import Simulation
from bandit_engine.lab.sweeps import budget_sweep
from bandit_engine.lab.view_rows import view_rows
from bandit_engine.policies import as_policies
from bandit_engine.processes.interrupts import INTERRUPTED
from bandit_engine.processes.workers import WorkerPool
from bandit_engine.results import Result
from bandit_engine.world.streams import fresh_seed

Report = str | dict[str, object]  # Text, or the fields of JSON.

_FAILED = 1
# In scores computed. This much takes UCB, the quickest, about twice as long as starting workers.
_WORTH_WORKERS = 200_000_000
_OWN_POLICY_COST = 100  # A pull by a student's code, in pulls by UCB.


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    try:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows gives a pipe or a file a code page, which lacks most letters.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        try:
            _run_command(parser.read(arguments))
        finally:
            _say(end="")  # --help leaves its text in the buffer.
    except InputError as error:
        parser.error(str(error))
    except WorkerError as error:
        parser.exit(_FAILED, f"{parser.prog}: error: {error}\n")
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def default_workers(experiment: Experiment) -> int:
    """The number of workers: up to one a core if the job is large enough to gain, or else 1."""
    jobs, runs = experiment.all_jobs, experiment.runs
    # A round costs as much as 4,000 scores before it has any runs, and a run adds 5 of its own.
    scores = runs * (len(experiment.machines) + 5)
    work = sum(
        job.rounds * (4000 + scores * (_OWN_POLICY_COST if job.policy.is_own else 1))
        for job in jobs
    )
    tasks = len(jobs) * -(-runs // (FULL_BLOCK // 2))
    return min(os.cpu_count() or 1, tasks, limits.WORKERS.most) if work >= _WORTH_WORKERS else 1


def _run_command(options: argparse.Namespace) -> None:
    if options.list:
        _say(_list_of_classics())
        return
    if options.check and not options.tournament:
        _report_checks(options)
        return
    if options.csv and not options.csv.resolve().parent.is_dir():
        raise InputError(f"argument --csv: There is no folder {options.csv.parent}.")
    if options.check and not (gives_machines(options) or options.experiment):
        _report_class_check(options)
        return
    experiment = _experiment(options)
    if options.view == View.SWEEP and experiment.machines.names_the_best and not experiment.sweep:
        sweep = budget_sweep(len(experiment.machines), experiment.rounds)
        experiment = replace(experiment, sweep=sweep)
    if options.view:
        experiment = replace(experiment, view=View(options.view))
    check_changes_come(options, experiment.machines, experiment.rounds)
    if options.tournament:
        _report_tournament(options, experiment)
        return
    if options.time_limit is not None:
        raise InputError("argument --time-limit: Only a --tournament has one.")
    workers = default_workers(experiment) if options.workers is None else options.workers
    results = _run(experiment, limits.WORKERS.check(workers))
    try:
        _say_report(options, _report(experiment, results, options.json))
    finally:
        if options.csv:
            save_csv(options.csv, view_rows(experiment, results, experiment.view))


def _report_checks(options: argparse.Namespace) -> None:
    checks = check_files(options)
    if options.json:
        fields = {"rule": str(options.check), "checks": list(map(check_fields, checks))}
        _say(json.dumps(fields, allow_nan=False))
    else:
        _say("\n\n".join(map(check_text, checks)))


def _report_class_check(options: argparse.Namespace) -> None:
    for name in ("policy", "rounds", "runs", "time_limit"):
        if getattr(options, name) is not None:
            raise InputError(
                f"argument --{name.replace('_', '-')}: It is for the tournament, which needs "
                "machines, as in --means 0.9 0.8. Leave it out to check the class only."
            )
    with opened_entries(options.tournament) as entries:
        checked = check_entries(options, entries)
    try:
        _say_report(options, (class_check_fields if options.json else class_check_table)(checked))
    finally:
        if options.csv:
            save_csv(options.csv, checked.rows())


def _report_tournament(options: argparse.Namespace, experiment: Experiment) -> None:
    with opened_entries(options.tournament) as entries:
        table = hold_tournament(options, experiment, entries)
        checked = check_entries(options, entries) if options.check else None
    try:
        if options.json:
            fields = tournament_fields(table, rank_marks=bool(options.policy))
            _say_report(options, fields | (class_check_fields(checked) if checked else {}))
        else:
            checks = f"\n\n{class_check_table(checked)}" if checked else ""
            _say_report(options, tournament_table(table) + checks)
    finally:
        if options.csv:
            save_csv(options.csv, with_checks(table.rows(), checked) if checked else table.rows())
    if not table.ranked:
        raise InputError("No entry ran.")


def _say_report(options: argparse.Namespace, report: Report) -> None:
    """Print the report, with an account of how any table of data was read."""
    table = options.table
    if isinstance(report, str):
        _say(report if table is None else f"{table.account}\n\n{report}")
    else:
        data = {} if table is None else {"data": table_fields(table)}
        _say(json.dumps(report | data, allow_nan=False))


def _say(text: str = "", end: str = "\n") -> None:
    """Print the text. A pipe that is closed early, as by `head`, is not an error."""
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
            raise InputError(f"The output cannot be written: {error.strerror}.") from None


def _parser() -> Options:
    parser = Options("bandit-sim", "Estimate the expected regret of bandit policies.")
    parser.add_whole_number("--runs", "how many games to average")
    parser.add_argument(
        "--experiment",
        metavar="NAME_OR_FILE",
        help="a classic's name or an experiment file; other options override it",
    )
    parser.add_argument("--list", action="store_true", help="list the classic experiments")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="save the plot's numbers too")
    parser.add_argument(
        "--view",
        type=str.lower,
        choices=[view.value for view in View],
        metavar="NAME",
        help="whose numbers --csv saves; findings also measures power in a long simulation",
    )
    parser.add_whole_number("--workers", "default: all cores, if the job is large enough to gain")
    add_tournament_options(parser)
    add_check_options(parser)
    return parser


def _list_of_classics() -> str:
    paths = classics()
    width = max(map(len, paths))
    return "\n".join(f"{name:{width}}  {read_experiment(paths[name]).title}" for name in paths)


def _experiment(options: argparse.Namespace) -> Experiment:
    given = {name: getattr(options, name) for name in ("rounds", "runs", "seed")}
    changes = {name: value for name, value in given.items() if value is not None}
    if options.policy:
        changes["policies"] = tuple(options.policy)
    if options.experiment is None:
        if not gives_machines(options):
            raise InputError(
                "give the machines' means, as in --means 0.9 0.8 0.7, or --data or --experiment"
            )
        world = world_from(options)
        policies = as_policies(world.usual_policies)
        plain = Experiment(world, policies, world.rounds_within(1000), seed=fresh_seed())
        return replace(plain, **changes)
    base = _find(options.experiment)
    changes["machines"] = world = world_from(options, base.machines)
    changes.setdefault("rounds", world.rounds_within(base.rounds))
    if options.policy and base.sweep and not base.sweep.carries_over_to(options.policy):
        changes |= {"sweep": None, "view": View.REGRET if base.view is View.SWEEP else base.view}
    changed = replace(base, **changes)
    if (changed.machines, changed.policies) != (base.machines, base.policies):
        changed = replace(changed, title="", source="")
    # The notice is a claim about the experiment as it was written.
    return changed if changed == base else replace(changed, notice="")


def _find(name_or_file: str) -> Experiment:
    path = Path(name_or_file)
    if classic := classics().get(name_or_file.strip().lower().replace("_", "-")):
        return read_experiment(path if path.is_file() else classic)
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        raise InputError(
            f"{quoted(path.name)} is neither a file nor a classic experiment. See --list."
        )
    return read_experiment(path)


def _run(experiment: Experiment, workers: int) -> dict[Job, Result]:
    pulls = experiment.runs * sum(job.rounds for job in experiment.all_jobs)
    with (
        # disable=None shows the bar on a terminal only.
        tqdm(total=pulls, unit=" pulls", unit_scale=True, disable=None, leave=False) as bar,
        WorkerPool(workers) if workers > 1 else nullcontext() as executor,
    ):
        try:
            return experiment.run(executor=executor, progress=bar.update)
        except OSError as error:  # A student's policy starts a process of its own.
            raise WorkerStartError(error) from error


def _report(experiment: Experiment, results: dict[Job, Result], as_json: bool) -> Report:
    if not as_json:
        return experiment_table(experiment, results)
    in_order = tuple(results[job] for job in experiment.jobs)
    simulation = Simulation(
        experiment.machines, experiment.rounds, experiment.runs, experiment.seed, in_order
    )
    sweep = [(line, line.points(results)) for line in experiment.sweep_lines]
    return simulation_fields(simulation, sweep)
