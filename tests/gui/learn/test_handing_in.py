"""Homework, from a student's lesson to the teacher's gradebook."""

import csv

from tests.engine.classroom.test_homework import answers
from tests.gui.learner import Learner


def test_answers_outlast_a_quit_and_reach_the_gradebook(launch, tmp_path):
    folder = tmp_path / "week 1"
    folder.mkdir()
    user = launch("--lesson regret")
    assert "Save my answers…" not in user.all_words()
    Learner(user).answer("0.1")
    user.window.close()

    user = launch("--lesson regret")
    Learner(user).answer("0,3")
    user.click("Save my answers…")
    assert "solved 1 of" in user.all_words(user.dialog)
    user.type("Your name, as your teacher knows it", "Zoë Ng")
    user.type("Your student number, if you have one", "1001")
    user.click("Save…")
    user.pick_file(folder / "mine.json")

    user.command("Open a folder of results…")
    user.pick_file(folder)
    user.wait_until(user.window.classroom.homework.isVisible)
    user.press("Ctrl+E")
    user.pick_file(tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert list(row.values())[:5] == ["Zoë Ng", "1001", "0", "1", "0"]
    assert next(cell for title, cell in row.items() if "tries" in title) == "2"


def test_next_note_goes_round_the_rows_that_have_one(launch, tmp_path):
    (folder := tmp_path / "week 2").mkdir()
    for name in ("Ann", "Bo", "Zoe", "Émile"):
        whole = answers(name)
        (folder / f"{name}.json").write_bytes(whole if name in ("Ann", "Bo") else whole[:-20])
    user = launch()
    user.command("Open a folder of results…")
    user.pick_file(folder)
    page = user.window.classroom.homework
    user.wait_until(page.isVisible)
    for name in ("Émile", "Zoe", "Émile"):
        user.click("Next note")
        assert f"{name}.json is set aside." in page.picked.text()
