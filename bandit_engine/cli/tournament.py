"""`bandit-sim --tournament`."""

import argparse
import os
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bandit_engine.base import limits
from bandit_engine.base.errors import WorkerStartError
from bandit_engine.classroom.entries import (
    Entrant,
    Entries,
    Failure,
    class_of,
    file_of,
    find_entries,
    title_of,
)
from bandit_engine.classroom.standings import HOW_SURE, Ranked, Standings, Unranked, standings
from bandit_engine.classroom.tournament import TIME_LIMIT, USUAL_LIMIT, Rules, play_entries
from bandit_engine.cli.options import Options
from bandit_engine.cli.reports import machine_fields, result_fields
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.measures import hindsight_fields, regret_note
from bandit_engine.lab.results_table import aligned, number_cell
from bandit_engine.results import Result


def add_tournament_options(parser: Options) -> None:
    parser.add_argument(
        "--tournament",
        type=Path,
        metavar="FOLDER",
        help="run and rank every policy in a folder or zip, with your rights; --policy sets marks",
    )
    parser.add_whole_number("--time-limit", f"seconds for each entry; default: {USUAL_LIMIT}")


@contextmanager
def opened_entries(source: Path) -> Iterator[Entries]:
    """The entries of a folder or zip, which can play until the block ends."""
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            yield find_entries(source, Path(scratch))
    except OSError as error:
        raise WorkerStartError(error) from error


def workers_of(options: argparse.Namespace) -> int:
    cores = min(os.cpu_count() or 1, limits.WORKERS.most)
    return cores if options.workers is None else limits.WORKERS.check(options.workers)


def hold_tournament(
    options: argparse.Namespace, experiment: Experiment, entries: Entries
) -> Standings:
    """Play and rank the entries. The experiment's policies play too, as reference marks."""
    limit = None if options.time_limit is None else TIME_LIMIT.check(options.time_limit)
    rules = Rules(experiment.machines, experiment.rounds, experiment.runs, experiment.seed, limit)
    policies, count = [*entries.policies, *experiment.policies], len(entries.policies)
    pulls = len(policies) * rules.pulls
    with tqdm(total=pulls, unit=" pulls", unit_scale=True, disable=None, leave=False) as bar:
        outcomes = play_entries(rules, policies, workers_of(options), bar.update)
    return standings(rules, entries, outcomes[:count], outcomes[count:])


def tournament_fields(table: Standings, *, rank_marks: bool) -> dict[str, object]:
    rules = table.rules
    results = list(map(_ranked_fields, table.ranked))
    unplaced = {"rank": None, "rank_within_error": None, "mark": True}
    marks = [result_fields(mark) | unplaced for mark in table.marks]
    if rank_marks:
        results = sorted(results + marks, key=lambda each: each["regret"])
    leaders, longer = table.leaders, table.with_more_runs
    return {
        "seed": rules.seed,
        **hindsight_fields(rules.world),
        "machines": machine_fields(rules.world, rules.rounds),
        "time_limit": rules.seconds,
        "verdict": table.verdict,
        "winner": leaders[0].name if len(leaders) == 1 else None,
        "more_runs": longer and longer.runs,
        "results": results,
        "marks": marks,
        "failed": list(map(_unranked_fields, table.failed)),
        "skipped": table.skipped,
    }


def _ranked_fields(ranked: Ranked) -> dict[str, Any]:
    def played(result: Result) -> dict[str, Any]:
        figures = {"regret": result.regret, "regret_se": result.regret_se}
        return {"policy": file_of(result.policy), "class": class_of(result.policy), **figures}

    others = [*map(played, ranked.results[1:]), *map(_failure_fields, ranked.failures)]
    return {
        **result_fields(ranked.result),
        **played(ranked.result),
        **student_fields(ranked.entrant, ranked.notes),
        "rank": ranked.rank,
        "rank_within_error": [ranked.best_rank, ranked.worst_rank],
        "mark": False,
        "others": others,
    }


def _unranked_fields(unranked: Unranked) -> dict[str, Any]:
    first, *others = map(_failure_fields, unranked.failures)
    return first | student_fields(unranked.entrant, unranked.entrant.notes) | {"others": others}


def _failure_fields(failure: Failure) -> dict[str, Any]:
    return {"policy": failure.file, "class": failure.class_name, "reason": failure.reason}


def student_fields(entrant: Entrant, notes: Sequence[str]) -> dict[str, Any]:
    return {"student": entrant.name, "site_id": entrant.site_id, "notes": notes}


def tournament_table(table: Standings) -> str:
    def line(name: str, result: Result, rank: str, span: str) -> tuple[float, list[str], str]:
        scores = number_cell(result.regret), number_cell(result.regret_se)
        played = title_of(result.policy) if result.policy.is_own else ""
        return result.regret, [printable(name), rank, *scores, span], printable(played)

    lines = [
        line(each.name, each.result, str(each.rank), each.span.replace("–", "-"))
        for each in table.ranked
    ] + [line(f"({mark.policy})", mark, "mark", "-") for mark in table.marks]
    lines.sort(key=lambda each: round(each[0], 9))
    header = ["Student", "Rank", "Mean regret", "Std. error", "Rank within error"]
    figures = aligned([header, *(cells for _, cells, _ in lines)]).split("\n")
    policies = ["Policy", *(played for _, _, played in lines)]
    noted = [each for each in table.ranked if each.notes]
    parts = [
        printable(f"{table.verdict}.") + f"\n{table.rules}",
        regret_note(table.rules.world),
        "\n".join(f"{a}  {b}".rstrip() for a, b in zip(figures, policies, strict=True)),
        _how_sure(table),
        section("Notes:", [f"{each.name}: {' '.join(each.notes)}" for each in noted]),
        section("Failed:", [f"{each.entrant.name}: {each.note}" for each in table.failed]),
        section("Not entries (helpers, scripts and earlier uploads):", table.skipped),
    ]
    return "\n\n".join(filter(None, parts))


def _how_sure(table: Standings) -> str:
    if not table.leaders:
        return ""
    lines = [f"The ranks within error {HOW_SURE}. {table.lead_needed}"]
    if longer := table.with_more_runs:
        limit = f" --time-limit {longer.time_limit}" if longer.time_limit else ""
        lines.append(f"More runs may settle it: --runs {longer.runs} --seed {longer.seed}{limit}")
    return "\n".join(textwrap.fill(line, 100) for line in lines)


def section(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, *(f"  {printable(line)}" for line in lines)]) if lines else ""


def printable(text: str) -> str:
    """Replace unprintable characters, so that a student's text cannot control the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
