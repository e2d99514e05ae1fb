import csv
import json
from datetime import UTC, datetime

from python_calamine import CalamineWorkbook

from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.gradebook import gradebook
from bandit_engine.classroom.gradebook_files import gradebook_bytes
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy
from bandit_engine.classroom.student_results import attempt_of, result_bytes
from bandit_engine.play.game import Game
from bandit_engine.world.machines import Machines
from tests.engine.classroom.test_tournament_entries import zipped

CHALLENGE = Challenge(Machines([0, 1]), 3, OPPONENTS[:1], 5)


def result(name, number, order, pulls=3):
    game = Game(CHALLENGE.setup(order))
    for _ in range(pulls):
        game.pull(0)
    game.resign()
    return result_bytes(attempt_of(game), name, datetime(2026, 1, order, tzinfo=UTC), number)


def book_of(tmp_path, files):
    folder = read_folder(zipped(tmp_path / "site.zip", files))
    return gradebook(folder, CHALLENGE, RankBy.WINNINGS)


def test_numbers_tell_namesakes_apart_and_join_one_students_spellings(tmp_path):
    book = book_of(
        tmp_path,
        {
            "a/r.json": result("Li Wei", "1001", 1),
            "b/r.json": result("Li Wei", "1002", 2, pulls=1),
            "c/r.json": result("Ann Lee", "s 77", 3, pulls=1),
            "c/s.json": result("Lee, Ann", "S77", 4),
        },
    )
    assert [(place.file, place.author.number, place.counts) for place in book.places] == [
        ("c/s.json", "s 77", True),
        ("a/r.json", "1001", True),
        ("b/r.json", "1002", True),
    ]


def test_numbers_reach_both_gradebooks_whole(tmp_path):
    numbers = ["20261234", "007", "123456789012345678", "=1+1"]
    files = {f"{n}.json": result("Ann", number, n + 1) for n, number in enumerate(numbers)}
    files["3.json"] = files["3.json"][:-20]
    rows = book_of(tmp_path, files).rows()
    lines = gradebook_bytes(rows, ".csv").decode("utf-8-sig").splitlines()
    written = {row["Student number"] for row in csv.DictReader(lines)}
    assert written == {"20261234", "'007", "'123456789012345678", "'=1+1"}
    (tmp_path / "book.xlsx").write_bytes(gradebook_bytes(rows, ".xlsx"))
    with CalamineWorkbook.from_path(tmp_path / "book.xlsx") as book:
        assert {
            row[10] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
        } == set(numbers)


def test_a_resigned_result_does_not_tell_its_regret():
    assert json.loads(result("Ann", "", 1, pulls=1))["regret"] is None
