import shutil
from pathlib import Path

import pytest

from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.record import KindStanding, Outcome, PracticeRecord

SAMPLE = Path(__file__).parents[2] / "data/formats/practice-v1.json"
OUTCOMES = {"r": Outcome.RIGHT, "w": Outcome.WRONG, "g": Outcome.GAVE_UP}
REGRET, PULL = KINDS["regret"], KINDS["next-pull"]


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "practice.json"))


@pytest.mark.parametrize(
    ("outcomes", "streak", "mastered"),
    [
        ("rrrr", 4, False),
        ("rrrrr", 5, True),
        ("rrrrrw", 0, True),
        ("wrrrrr", 4, False),
        ("wr" * 20, 0, False),
        ("g" * 20, 0, False),
        ("rrrrg" * 4 + "r", 1, False),
    ],
)
def test_only_five_first_tries_in_a_row_master_a_kind(outcomes, streak, mastered):
    standing = KindStanding()
    for letter in outcomes:
        standing = standing.after(OUTCOMES[letter])
    assert (standing.streak, standing.mastered) == (streak, mastered)


def test_a_relaunch_neither_skips_a_problem_nor_forgets_a_miss(tmp_path):
    first = PracticeRecord(tmp_path / "practice.json")
    problem = first.problem(PULL)
    first.note(PULL, 0, Outcome.WRONG)
    second = PracticeRecord(tmp_path / "practice.json")
    assert second.problem(PULL) == problem
    second.note(PULL, 0, Outcome.RIGHT)
    assert second.standing(PULL) == KindStanding(done=1) and second.problem(PULL) != problem


def test_the_working_in_one_window_earns_nothing_in_another(path):
    peeking, answering = PracticeRecord(path), PracticeRecord(path)
    peeking.note(PULL, 6, Outcome.GAVE_UP)
    answering.note(PULL, 6, Outcome.RIGHT)
    assert PracticeRecord(path).standing(PULL) == KindStanding(done=7)


def test_each_student_has_a_record_of_their_own(path):
    record = PracticeRecord(path)
    assert record.student == "Student 2" and not record.standing(REGRET).mastered
    record.change_student("Student 3")
    record.note(PULL, 0, Outcome.RIGHT)
    assert PracticeRecord(path).standing(PULL) == KindStanding(1, streak=1)
    record.change_student(" student  2")
    record.note(PULL, 6, Outcome.RIGHT)
    assert record.standing(PULL).mastered and record.standing(REGRET, "").mastered
    assert record.students == ["", "Student 2", "Student 3"]


@pytest.mark.parametrize("damage", [('"done": 6', '"done": -6'), ("}", ""), (": 1,", ": 2,")])
def test_a_damaged_or_newer_file_is_set_aside(path, damage):
    path.write_text(text := SAMPLE.read_text("utf-8").replace(*damage), "utf-8")
    PracticeRecord(path).note(PULL, 0, Outcome.RIGHT)
    assert path.with_name("practice.unreadable.json").read_text("utf-8") == text
    assert PracticeRecord(path).standing(PULL).streak == 1
