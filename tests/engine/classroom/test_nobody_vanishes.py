"""Two students are never made one, and no hand-in is passed over."""

import pytest

from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.results_folder import read_folder
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_roster import zip_bytes
from tests.engine.classroom.test_site_gradebooks import TASKS, WON, books, download, won
from tests.engine.classroom.test_tournament_entries import zipped


def marks(tmp_path, files):
    return [(row["Name"], row.get(WON), row.get(TASKS)) for row in books(tmp_path, files)[1]]


@pytest.mark.parametrize("name", ["hw_1_100{}_result.json", "cs_101_7_student{}.json"])
def test_a_class_that_names_its_files_alike_is_not_one_canvas_student(tmp_path, name):
    files = {name.format(n): won(n, f"Student {n}", n) for n in (1, 2, 3)}
    assert marks(tmp_path, files) == [(f"Student {n}", n, None) for n in (1, 2, 3)]


@pytest.mark.parametrize("name", ["Ann", "Mary Ann Lee"])
def test_a_mailed_file_with_part_of_a_name_replaces_nobodys_mark(tmp_path, name):
    files = download("Moodle", [("Ann Lee", ("r.json", won(4, "Ann Lee", 1)))])
    files["mail.json"] = won(1, name, 2, day=5)
    assert set(marks(tmp_path, files)) == {("Ann Lee", 4, None), (name, 1, None)}


@pytest.mark.parametrize(
    ("first", "second"), [(("Ann", ""), ("Ann", "")), (("Ann Lee", "123"), ("Wu", "123"))]
)
def test_students_own_folders_keep_them_apart(tmp_path, first, second):
    files = {"Ann Lee/r.json": won(4, first[0], 1, first[1]), "Ann Wu/a.json": answers(*second)}
    assert marks(tmp_path, files) == [(first[0], 4, None), (second[0], None, 1)]


def test_a_name_with_and_without_accents_is_noted(tmp_path):
    _, rows = books(tmp_path, {"r.json": won(4, "Zoë Lee", 1), "a.json": answers("Zoe Lee")})
    assert ["several rows" in row["Note"] for row in rows] == [True, True]


def test_a_later_download_beside_the_unpacked_earlier_one_is_read(tmp_path):
    ann, bo = (("Ann", ("r.json", won(4, "Ann", 1))), ("Bo", ("r.json", won(2, "Bo", 2))))
    unpacked = {f"class/{path}": each for path, each in download("Moodle", [ann]).items()}
    later = unpacked | {"class.zip": zip_bytes(download("Moodle", [ann, bo]))}
    assert marks(tmp_path, later) == [("Ann", 4, None), ("Bo", 2, None)]
    same = unpacked | {"class.zip": zip_bytes(download("Moodle", [ann]))}
    assert [row["Note"] for row in books(tmp_path, same)[1]] == [""]


def test_homework_names_the_files_that_are_in_no_row(tmp_path):
    folder = read_folder(zipped(tmp_path / "a.zip", {"a.json": answers("Ann"), "bo.xlsx": b""}))
    assert homework(folder).strays == ("bo.xlsx",)
