"""A lesson's answers, from a student's progress to the class's gradebook."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.lesson_answers import StudentAnswer, answers_bytes, read_answers
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.progress import Progress
from tests.engine.classroom.test_student_numbers import CHALLENGE, result
from tests.engine.classroom.test_tournament_entries import zipped

FORMATS = Path(__file__).parents[2] / "data/formats"
REGRET = read_lesson(find_lesson("regret"))
ASKS, SETS = REGRET.steps[:2]
NOW = datetime(2026, 1, 1, tzinfo=UTC)
SAMPLE = read_answers(FORMATS / "lesson-answers-v1.json")


def answers(name, number="", day=1, **changes):
    changes = {"record": name + number, "saved": NOW.replace(day=day)} | changes
    return answers_bytes(
        msgspec.structs.replace(SAMPLE, name=name, student_number=number, **changes)
    )


def marked(tmp_path, files):
    headings, *rows = homework(read_folder(zipped(tmp_path / "site.zip", files))).rows()
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_answers_are_kept_beside_version_1_progress(tmp_path):
    path = shutil.copy(FORMATS / "lesson-progress-v1.json", tmp_path / "p.json")
    Progress(path).note_work(REGRET, ASKS, False, [(0.1, False), (0.1, False)])
    Progress(path).note_work(REGRET, ASKS, False, [(0.2, False), (0.3, True), (0.4, False)])
    Progress(path).note_work(REGRET, SETS, True, [])
    kept = Progress(path).answers(REGRET, NOW)
    assert kept.questions[ASKS.title] == StudentAnswer(first=0.1, final=0.3, tries=3, right=True)
    assert [title for title, done in kept.tasks.items() if done] == [SETS.title]
    assert Progress(path).done(REGRET)[:3] == [True, True, False]


def test_an_answer_does_not_stand_for_a_changed_question(tmp_path):
    progress = Progress(tmp_path / "p.json")
    progress.note_work(REGRET, ASKS, False, [(0.3, True)])
    changed = replace(ASKS, question=replace(ASKS.question, answer=0.9))
    after = progress.answers(replace(REGRET, steps=(changed, *REGRET.steps[1:])), NOW)
    assert after.questions[ASKS.title] is None
    assert after.edition != progress.answers(REGRET, NOW).edition


def test_lessons_and_challenges_share_a_students_row(tmp_path):
    files = {
        "a/1.json": answers("Ann", "007"),
        "a/2.json": result("Ann", "", 1),
        "b.json": result("Bo", "8", 2, pulls=1),
        "c.json": answers("Cy", "9")[:-20],
        "essay.pdf": b"%PDF",
    }
    ann, bo, cy, nobody = marked(tmp_path, files)
    assert (ann["Student number"], ann["Files"], ann["Note"]) == ("007", "a/1.json; a/2.json", "")
    parts = "right at once, of 3", "right in the end, of 3", "tasks done, of 2"
    assert [ann[f"Two coins: {part}"] for part in parts] == [1, 2, 1]
    parts = "first answer", "final answer", "tries"
    assert [ann[f"Two coins: Gaps: {part}"] for part in parts] == [0.4, 0.2, 3]
    won, regret = (ann[f"Challenge {CHALLENGE.code}: {part}"] for part in ("winnings", "regret"))
    assert won + regret == 3
    assert bo["Two coins: tasks done, of 2"] is None and "Resigned" in bo["Note"]
    assert cy["Name"] == "Cy" and "a lesson's answers" in cy["Note"]
    assert nobody["Files"] == "essay.pdf"


def test_second_files_copies_and_other_editions_are_noted(tmp_path):
    both = {"Gaps": True, "Luck": True}
    easier = SAMPLE.questions | {"Gaps": StudentAnswer(0.9, 0.9, 1, True)}
    files = [
        *(answers("Ann", "1", day=2, tasks=both), answers("Ann", "1")),
        *(answers("Bo", "2"), answers("Bo", "2", day=2, record="reset", tasks=both)),
        *(answers("Cy"), answers("Cy", record="namesake")),
        *(
            answers("Di", record="x"),
            answers("Ed", record="x"),
            answers("Flo", edition="easier", questions=easier),
        ),
    ]
    rows = marked(tmp_path, {f"{n}.json": file for n, file in enumerate(files)})
    assert [row["Two coins: tasks done, of 2"] for row in rows] == [2, 2, 1, 1, 1, 1, None]
    notes = [
        "latest counts",
        "Done twice, from the start: the latest counts",
        *["several rows"] * 2,
        "also handed in by Ed",
        "also handed in by Di",
        "edition 2",
    ]
    assert all(note in row["Note"] for note, row in zip(notes, rows, strict=True))
