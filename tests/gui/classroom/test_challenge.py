import csv
import json
import random
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.world.machines import Machines
from tests.engine.classroom.test_challenge_results import CERTAIN, hand_in

SAMPLES = Path(__file__).parents[2] / "data/formats/challenge-v1"


@pytest.fixture(autouse=True)
def seeded_codes_and_orders(monkeypatch):
    monkeypatch.setattr(secrets, "randbelow", random.Random(1).randrange)


def from_menu(user, title):
    user.click("Menu")
    user.choose("Class", title)


def join(user, code):
    from_menu(user, "Join a challenge…")
    user.type("Code", code)
    user.press("Return")


def pull(user, means):
    """The students are told the truth, so that their scores are known beforehand."""
    row = tuple(user.game.env.means_at(0).tolist())
    user.press(*(str(row.index(mean) + 1) for mean in means))


def save_result(user, name, folder):
    user.type("Your name, as your teacher knows it", name)
    user.press("Return")
    suggested = Path(user.dialog.selectedFiles()[0]).name
    user.pick_file(folder / suggested)
    return suggested


def open_results(user, folder):
    from_menu(user, "Open a folder of results…")
    user.pick_file(folder)
    results = user.window.classroom.results
    user.wait_until(results.isVisible)
    return results


def ranking(results):
    model = results.table.model()
    return [
        tuple(model.index(row, column).data() for column in range(3))
        for row in range(model.rowCount())
    ]


@pytest.mark.tour
def test_from_a_code_through_three_students_to_the_gradebook(launch, tmp_path):
    folder = tmp_path / "results"
    folder.mkdir()
    teacher = launch()
    from_menu(teacher, "Set a challenge…")
    kinds = teacher.dialog.machines.kinds
    teacher.click_item(kinds, kinds.count() - 1)
    teacher.type("Means", "1 0 0")
    teacher.type("Rounds", "6")
    teacher.click("Get the code")
    teacher.click("Copy the code")
    code = QApplication.clipboard().text()
    assert len(code) <= 24 and code in teacher.all_words(teacher.dialog)
    teacher.click("Close")
    teacher = launch()
    from_menu(teacher, "Show a code again…")
    teacher.choose(f"{code}: {Challenge.from_code(code).summary}")
    assert teacher.dialog.code.text() == code
    teacher.press("Esc")

    games = {"<b>x</b>": [0, 1, 1, 1, 1, 1], "=1+1": [0, 0, 0, 1, 1, 1], "../学生": [1] * 5 + [0]}
    files = []
    for name, means in games.items():
        student = launch()
        join(student, code.lower().replace("-", " "))
        pull(student, means)
        student.click("Save my result…")
        files.append(save_result(student, name, folder))
    assert files == ["result-b-x-b.json", "result-1-1.json", "result-学生.json"]
    edited = json.loads((folder / files[1]).read_bytes()) | {"name": "Student 4", "winnings": 6}
    (folder / "edited.json").write_text(json.dumps(edited))

    teacher.return_to_window()
    results = open_results(teacher, folder)
    assert ranking(results) == [
        ("1", "../学生", "5"),
        ("1", "<b>x</b>", "5"),
        ("3", "=1+1", "3"),
        ("", "Student 4", ""),
    ]
    assert results.set_aside_title.text() == "1 file set aside"
    assert "claims winnings of 6, but its pulls give 3" in results.set_aside.toPlainText()
    chart = results.comparison.view
    assert [bars.heights.sum() for bars in chart.chart.bars] == [3, 200, 200]
    labels = [bars.label for bars in chart.chart.bars]
    assert (
        labels[0] == "3 ranked games: mean 4.3" and "UCB" in labels[1] and "Thompson" in labels[2]
    )

    teacher.click("Save the gradebook…")
    teacher.pick_file(tmp_path / "marks.csv")
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert rows[3][:4] == ["3", "'=1+1", "3.0", "3.0"]

    results.table.setFocus()
    teacher.press("Down", "Down")
    assert [(mark.label, mark.x) for mark in chart.chart.marks] == [("“=1+1”: 3.0", 3)]
    teacher.press("Return")
    teacher.wait_until(lambda: teacher.round_text == "Round 6 of 6")
    assert teacher.play.isVisible() and "=1+1" in teacher.play.about.text()
    assert teacher.game.person.rewards.tolist() == games["=1+1"]
    assert not teacher.window.challenges.save.isVisible()


def test_a_typo_starts_nothing_and_a_challenge_gives_nothing_away(launch):
    code = Challenge(Machines([0.13, 0.86]), 50, OPPONENTS[:2], 198765).code
    user = launch()
    join(user, code[:-1] + ("2" if code[-1] != "2" else "3"))
    assert "typo" in user.dialog.code.error.text() and not user.game.hidden
    user.type("Code", code)
    user.press("Return", *"121212", "T")
    assert user.round_text == "Round 6 of 50"
    words = user.all_words().lower()
    for secret in ("198765", "0.13", "0.86", "regret", "true mean", "save my result"):
        assert secret not in words


def test_a_resigned_result_can_be_saved_after_moving_on(launch, tmp_path):
    user = launch()
    join(user, Challenge(Machines([0, 1]), 9, OPPONENTS[:1], 1).code)
    pull(user, [1, 0, 1])
    user.click("Resign")
    user.click("Resign")
    user.click("Practice")
    user.press("1")
    from_menu(user, "Save my result…")
    user.press("Return")
    assert user.dialog.name.error.text() == "A result needs a name."
    saved = json.loads((tmp_path / save_result(user, "Student 1", tmp_path)).read_bytes())
    assert (len(saved["pulls"]), saved["winnings"], saved["regret"]) == (3, 2, None)


def test_results_can_be_handed_in_as_played_after_a_what_if_and_a_crash(launch, tmp_path):
    user = launch()
    join(user, CERTAIN.code)
    pull(user, [1, 1, 1, 1])
    user.press("W")
    user.type("In round", "2")
    user.click("Play it out")
    assert user.game.person.rewards.sum() == 3
    user = launch()  # The first window has had no chance to store anything on closing.
    join(user, Challenge(Machines([0, 1]), 2, OPPONENTS[:1], 2).code)
    pull(user, [1, 0])

    user = launch()
    from_menu(user, "Save my result…")
    assert user.dialog.games.count() == 2 and "won 1 in 2 rounds" in user.dialog.about.text()
    user.find("Which game", QComboBox).setFocus()
    user.press("Down")
    assert "won 4 in 4 rounds" in user.dialog.about.text()
    saved = json.loads((tmp_path / save_result(user, "Student 1", tmp_path)).read_bytes())
    assert (saved["name"], saved["challenge"], saved["winnings"]) == ("Student 1", CERTAIN.code, 4)


def test_a_result_that_cannot_be_kept_says_so_and_can_still_be_saved(launch, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/kept results").touch()
    user = launch()
    join(user, CERTAIN.code)
    pull(user, [1, 0, 1, 1])
    assert "Save your result before you quit" in user.notice
    user.click("Save my result…")
    assert json.loads((tmp_path / save_result(user, "A", tmp_path)).read_bytes())["winnings"] == 3


def test_the_launch_imports_nothing_for_results():
    script = "import sys, bandit_gui.shell.challenges; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"bandit_engine.classroom.student_results", "bandit_gui.shell.main_window"} & {
        *modules
    }


def exported(user, path):
    user.click("Save the gradebook…")
    user.pick_file(path)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.tour
def test_the_teachers_choice_survives_a_reload_and_a_relaunch(launch, tmp_path):
    folder = tmp_path / "results"
    hand_in(folder / "short.json", "Student 1", [1, 1, 1], 1)
    hand_in(folder / "whole.json", "Student 1", [1, 1, 0, 0], 2, minute=5)
    user = launch()
    results = open_results(user, folder)
    assert ranking(results) == [("1", "Student 1", "2")]
    assert results.title.text() == "results: 1 student"
    user.click("Leave this game out")
    assert "From short.json" in results.picked.text()
    user.click("Leave this game out")
    assert "none counts" in results.picked.text()
    user.find("Which game counts", QComboBox).setFocus()
    user.press("Up")
    hand_in(folder / "late.json", "Student 2", [1, 0, 0, 0], 3)
    user.press("F5")
    chosen = [("1", "Student 2", "1"), ("", "Student 1", "3")]
    user.wait_until(lambda: ranking(results) == chosen)

    user = launch()
    results = open_results(user, folder)
    assert ranking(results) == chosen
    rows = exported(user, tmp_path / "marks.csv")
    assert [row["Counts"] for row in rows] == ["Yes", "Yes"]
    assert ["teacher's choice" in row["Note"] for row in rows] == [False, True]
    user.click_item(results.table, 1, 1)
    user.find("Which game counts", QComboBox).setFocus()
    user.press("End")
    assert ranking(results) == [("1", "Student 1", "2"), ("2", "Student 2", "1"), chosen[1]]


def test_a_choice_that_cannot_be_stored_says_so_and_holds_for_now(launch, tmp_path):
    for seed in (1, 2):
        hand_in(tmp_path / f"results/{seed}.json", "Student 1", [1, 1, 1, seed - 1], seed)
    (tmp_path / "home").mkdir()
    (tmp_path / "home/gradebook choices.json").write_text("{")
    user = launch()
    results = open_results(user, tmp_path / "results")
    assert "only until you quit" in user.all_words()
    user.click("Leave this game out")
    assert ranking(results) == [("1", "Student 1", "3")]
    assert (tmp_path / "home/gradebook choices.json").read_text() == "{"
    user.click("Gradebook")
    assert "are not applied" in user.all_words()
    assert not user.window.close() and "which games count" in user.all_words(user.dialog)
    user.click("Quit without saving")


def test_a_gradebook_is_saved_though_no_file_counts(launch, tmp_path):
    (folder := tmp_path / "results").mkdir()
    (folder / "cut.json").write_bytes((SAMPLES / "result-student-1.json").read_bytes()[:-30])
    user = launch()
    open_results(user, folder)
    [row] = exported(user, tmp_path / "marks.csv")
    assert row["Name"] == "Student 1" and "cut short" in row["Note"]


def test_the_form_says_what_does_not_fit(launch):
    user = launch()
    user.press("Ctrl+4")
    user.click("Set a challenge…")
    form = user.dialog
    user.click_item(form.machines.kinds, form.machines.kinds.count() - 1)
    user.type("Means", "0.125 0.5")
    user.type("Rounds", "1001")
    user.click("Get the code")
    fields = form.machines.own.fields
    assert "hundredths" in fields["means"].error.text() and "1,000" in form.rounds.error.text()
    assert not fields["names"].isVisible()
    user.type("Means", "0.25 0.5")
    user.type("Rounds", "20")
    for opponent in ("UCB (α = 3)", "Thompson"):
        user.find(opponent).setFocus()
        user.press("Space")
    user.click("Get the code")
    assert form.error.text() == "Pick at least one opponent."
    user.find("Greedy").setFocus()
    user.press("Space", "Return")
    assert "0.25" not in user.all_words(user.dialog)
    user.click("Play it myself")
    assert user.round_text == "Round 0 of 20" and list(user.scores()) == ["You", "Greedy"]


def test_picking_the_challenge_and_reloading(launch, tmp_path):
    folder = tmp_path / "results"
    folder.mkdir()
    user = launch()
    results = open_results(user, folder)
    assert results.title.text() == "results: no results" and not results.export.isEnabled()
    shutil.copytree(SAMPLES, folder / "earlier")
    user.press("F5")
    user.wait_until(lambda: len(ranking(results)) == 3)
    user.click("By regret")
    assert [row[:2] for row in ranking(results)] == [
        ("1", "Student 2"),
        ("2", "Student 1"),
        ("", "Student 3"),
    ]
    join(user, Challenge(Machines([0, 1]), 1, OPPONENTS[:1], 1).code)
    pull(user, [1])
    user.click("Save my result…")
    save_result(user, "Student 4", folder)
    user.press("Ctrl+4", "F5")
    user.wait_until(lambda: results.title.text() == "results: 4 students, 1 with no result")
    user.find("Challenge", QComboBox).setFocus()
    user.press("Down")
    assert ranking(results) == [("1", "Student 4", "1"), *(("", f"Student {n}", "") for n in "123")]
    assert results.set_aside.toPlainText().count("for another challenge") == 3
    shutil.rmtree(folder)
    user.press("F5")
    user.wait_until(lambda: user.dialog)
    assert "cannot be opened" in user.dialog.text() and len(ranking(results)) == 4


def test_the_ranking_still_fills_its_card_after_a_change_of_theme(launch):
    user = launch(size=(1920, 1080))
    table = open_results(user, SAMPLES).table
    user.command("Light theme")
    assert table.horizontalHeader().length() == table.viewport().width()
