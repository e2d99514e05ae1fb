"""Names and numbers as students really type them, and the other files that they hand in."""

import pytest

from tests.engine.classroom.test_homework import answers, marked
from tests.engine.classroom.test_student_numbers import CHALLENGE, result

TASKS, WON = "Two coins: tasks done, of 2", f"Challenge {CHALLENGE.code}: winnings"


@pytest.mark.parametrize("number", ["n/a", "None", "0", "-", "12345"])
def test_two_students_who_type_the_same_number_both_keep_their_marks(tmp_path, number):
    files = {
        "a/1.json": answers("Ann Lee", number),
        "a/2.json": result("Ann Lee", number, 2, pulls=2),
        "b/1.json": answers("Bo Berg", number, tasks={"Gaps": True, "Luck": True}),
        "b/2.json": result("Bo Berg", number, 1, pulls=1),
    }
    rows = marked(tmp_path, files)
    assert [(row["Name"], row[TASKS], row["Files"]) for row in rows] == [
        ("Ann Lee", 1, "a/1.json; a/2.json"),
        ("Bo Berg", 2, "b/1.json; b/2.json"),
    ]
    assert all(("One number has" in row["Note"]) == (number == "12345") for row in rows)


@pytest.mark.parametrize(
    "typed", [("Ann Lee", "412"), ("ann lee", "S0412"), ("Lee, Ann", ""), ("Lee Ann", "n/a")]
)
def test_one_students_spellings_share_a_row(tmp_path, typed):
    [row] = marked(tmp_path, {"1.json": answers("Ann Lee", "0412"), "2.json": result(*typed, 1)})
    assert (row["Student number"], row[TASKS], row["Note"]) == ("0412", 1, "")
    assert row[WON] is not None


def test_numbers_that_differ_by_a_letter_are_two_students(tmp_path):
    files = {"1.json": answers("Ann Lee", "a12"), "2.json": result("Bo Lee", "b12", 1)}
    assert [row["Note"] for row in marked(tmp_path, files)] == ["", ""]


def test_a_mistyped_number_is_pointed_out(tmp_path):
    files = {"1.json": answers("Ann Lee", "412"), "2.json": result("Ann Lee", "421", 1)}
    assert ["several rows" in row["Note"] for row in marked(tmp_path, files)] == [True, True]


def test_a_file_that_names_nobody_goes_with_its_folders_student(tmp_path):
    files = {
        "class/ann/answers.json": b"",
        "class/ann/game/result.json": result("Ann", "1", 1),
        "class/bo/answers.json": answers("Bo", "2"),
        "class/cy/essay.pdf": b"%PDF\xff",
    }
    ann, bo, cy = marked(tmp_path, files)
    assert ann["Note"].startswith("answers.json is set aside.") and not bo["Note"]
    assert (cy["Name"], cy["Files"]) == ("cy", "class/cy/essay.pdf")
