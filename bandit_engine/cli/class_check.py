"""`bandit-sim --check RULE --tournament FOLDER`."""

import argparse

from tqdm import tqdm

from bandit_engine.checking.judging import USUAL_SEED
from bandit_engine.classroom.class_checks import CheckedStudent, ClassCheck, check_class
from bandit_engine.classroom.entries import Entries, title_of
from bandit_engine.cli.check import check_fields
from bandit_engine.cli.tournament import printable, section, student_fields, workers_of
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lab.results_table import aligned


def check_entries(options: argparse.Namespace, entries: Entries) -> ClassCheck:
    seed, workers = USUAL_SEED if options.seed is None else options.seed, workers_of(options)
    with tqdm(total=len(entries), unit=" students", disable=None, leave=False) as bar:
        return check_class(options.check, entries.entrants, seed, workers, bar.update)


def class_check_fields(checked: ClassCheck) -> dict[str, object]:
    return {
        "rule": str(checked.rule),
        "checks": list(map(_fields, checked.students)),
        "slips": dict(checked.commonest_slips),
    }


def _fields(student: CheckedStudent) -> dict[str, object]:
    unread: dict[str, object] = {"agrees": False, "round": None, "hint": student.trouble}
    unread |= {"choices": 0, "conventions": (), "difference": None}
    found = check_fields(student.check) if student.check else unread
    names = {"policy": student.file, "class": student.class_name}
    return student_fields(student.entrant, student.notes) | found | names


def class_check_table(checked: ClassCheck) -> str:
    students = checked.students
    rows = [["Student", "Verdict", "Round"]]
    rows += [[printable(it.entrant.name), it.verdict, str(it.round or "-")] for it in students]
    policies = ["Policy", *(title_of(it.check.policy) if it.check else "" for it in students)]
    lines = zip(aligned(rows).split("\n"), map(printable, policies), strict=True)
    parts = [
        f"{checked.verdict}.",
        "\n".join(f"{figures}  {policy}".rstrip() for figures, policy in lines),
        section("Commonest slips:", [f"{n:,} × {slip}" for slip, n in checked.commonest_slips]),
        section("Hints:", [f"{it.entrant.name}: {it.hint}" for it in students if it.hint]),
        section(
            "Notes:", [f"{it.entrant.name}: {' '.join(it.notes)}" for it in students if it.notes]
        ),
    ]
    return "\n\n".join(filter(None, parts))


def with_checks(standings: Rows, checked: ClassCheck) -> Rows:
    """A tournament's table, with each student's verdict after its last column."""
    verdicts = {
        it.entrant.name: (it.verdict, it.class_name, it.round, it.hint) for it in checked.students
    }
    headings, *rows = standings
    name = headings.index("Name")
    return [
        (*headings, f"Check: {checked.rule.label}", "Checked class", "Round", "Hint"),
        *((*row, *verdicts.get(str(row[name]), [None] * 4)) for row in rows),
    ]
