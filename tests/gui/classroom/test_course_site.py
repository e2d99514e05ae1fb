"""From a named challenge, or a tournament, to the file that goes back to the course site."""

from dataclasses import replace
from unittest.mock import patch

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyleOptionViewItem

from bandit_engine.classroom.gradebook import gradebook
from bandit_engine.classroom.homework import homework
from tests.engine.classroom.test_challenge_results import CERTAIN
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_site_marks import CANVAS, MOODLE, OURS, WEEK, played, table
from tests.engine.classroom.test_tournament_entries import always, zipped
from tests.gui.classroom.test_challenge import exported
from tests.gui.classroom.test_tournament_page import prepare
from tests.gui.learner import Learner
from tests.gui.play.test_game_files import drop


def with_gradebook(user, tmp_path, export):
    (tmp_path / "export.csv").write_text(export, encoding="utf-8")
    drop(user, tmp_path / "export.csv")
    return user.window.classroom.site


def with_results(launch, tmp_path, *files):
    user = launch()
    drop(user, zipped(tmp_path / "a.zip", {f"{n}.json": it for n, it in enumerate(files)}))
    user.wait_until(user.window.classroom.results.isVisible)
    return user


def saved(user, path):
    user.press("Ctrl+E")
    user.pick_file(path)
    return table(path.read_bytes())


def test_a_doubt_is_asked_once_and_the_marks_are_saved(launch, tmp_path):
    files = played("Ann Lee"), played("Li Wei", seed=2), played("<b>Guest", seed=3)
    user = with_results(launch, tmp_path, *files)
    page = with_gradebook(user, tmp_path, CANVAS)
    assert [cells[:4] for cells in page.table.rows[1:3]] == [
        ("Li Wei", "", "Who is this?", "100"),
        ("<b>Guest", "", "Not on the list", "100"),
    ]
    user.press("Ctrl+E")
    assert "Save without" in user.all_words(user.dialog)
    user.click("Cancel")
    user.click("Choose the student…")
    user.press("Return")
    assert not user.dialog.confirm.isEnabled()
    user.click_item(user.dialog.choices, 1)
    user.click("Choose")
    user.click("Copy who is missing")
    assert (
        QGuiApplication.clipboard().text() == "Müller, Zoë\t00124\tWeek 1\nWei, Li\t00125\tWeek 1"
    )
    user.window.close()

    user = with_results(launch, tmp_path, *files)
    with_gradebook(user, tmp_path, CANVAS)
    column = [row[-1] for row in saved(user, tmp_path / "back.csv")]
    assert column == [OURS, "", "100", "100", "", "", "100", ""]


def test_down_and_enter_choose_the_likeliest_student(launch, tmp_path):
    user = with_results(launch, tmp_path, played("Ann Lea"))
    page = with_gradebook(user, tmp_path, MOODLE)
    user.click("Choose the student…")
    user.press("Down")
    user.press("Return")
    assert page.table.rows[-1][:4] == ("Ann Lee", "00123", "Marked", "100")


def test_a_tournament_joins_the_gradebook_under_a_renamed_challenge(launch, tmp_path):
    user = with_results(launch, tmp_path, played("Ann Lee"))
    user.click("Rename…")
    user.type("Name", "Duel")
    user.click("Rename")
    files = {"ann_lee/p.py": always(0), "s124/p.py": always(7), "00126/p.py": always(1)}
    page = prepare(user, "Open a zip…", zipped(tmp_path / "final.zip", files))
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    user.click("Gradebook")
    rows = exported(user, tmp_path / "all.csv")
    [ann] = [row for row in rows if row["Duel: winnings"]]
    assert len(rows) == 3 and ann["Tournament final: mean regret"]
    (tmp_path / "export.csv").write_text(MOODLE.replace("00124", "s124"), encoding="utf-8")
    user.click("Marks for Moodle or Canvas…")
    user.click("Open the site's gradebook…")
    user.pick_file(tmp_path / "export.csv")
    assert [row[7:] for row in saved(user, tmp_path / "back.csv")] == [
        ["Bandit Arcade: Duel", "Bandit Arcade: Tournament final"],
        *(["100", "100"], ["-", "-"], ["-", "-"], ["-", "100"]),
    ]


def test_one_students_practice_game_is_no_column_until_it_is_ticked(launch, tmp_path):
    files = [played(f"Student {n}", str(n), n) for n in range(1, 22)]
    practice = played("Ann Lee", seed=30, challenge=replace(WEEK, seed=99, name="Mine"))
    user = with_results(launch, tmp_path, *files, practice)
    page = with_gradebook(user, tmp_path, MOODLE.replace(",", "\t"))
    assert page.marks.titles == ["Week 1"]
    words = user.all_words(page)
    assert "Out of 100, for 21 students." in words and "the separator Tab" in words
    QTest.keyClick(user.find("Mine"), " ")
    assert page.marks.titles == ["Week 1", "Mine"]


def test_leaving_a_page_puts_no_focus_ring_on_another_pages_button(launch, tmp_path):
    user = with_results(launch, tmp_path, played("Ann Lee"))
    user.window.classroom.results.table.setFocus()
    user.click("Tournament")
    assert user.window.focusWidget() is user.window.classroom


def test_a_gradebooks_column_has_the_same_decimals_all_down(launch, tmp_path):
    user = with_results(launch, tmp_path, played("Ann Lee"))
    user.click("Gradebook")
    page = user.window.classroom.homework
    [ann] = page.book.students
    regret = ("Week 1", "regret")
    students = [replace(ann, totals={regret: each}) for each in (12.0, 11.7)]
    page.show_book("a", replace(page.book, totals=[regret], students=students), "")
    option = QStyleOptionViewItem()
    page.table.itemDelegate().initStyleOption(option, page.table.model().index(0, 2))
    assert option.text == "12.00"


def test_a_challenges_name_reaches_the_student_and_is_not_used_twice(launch):
    user = launch()
    for _ in range(2):
        user.command("Set a challenge…")
        user.type("Name", "Week 3")
        user.click("Get the code")
        if "Another of your challenges" in user.all_words(user.dialog):
            break
        user.click("Copy the code")
        user.click("Close")
    user.click("Cancel")
    user.press("Ctrl+J")
    user.type("Code", QGuiApplication.clipboard().text())
    user.click("Start")
    assert user.game.setup.title == "Week 3"


def test_a_name_is_typed_once_until_the_login_turns_out_to_be_shared(launch):
    def offered():
        user = launch("--lesson regret")
        user.command("Save my answers…")
        return user, (user.dialog.name.edit.text(), user.dialog.number.edit.text())

    user = launch(f"--challenge {CERTAIN.code}")
    for _ in range(4):
        user.press("1")
    user.wait_until(user.window.challenges.save.isVisible)
    user.command("Save my result…")
    user.type(user.dialog.name.edit, "Ann Lee")
    user.type(user.dialog.number.edit, "0123")
    user.click("Save…")
    user.dialog.reject()
    user.window.close()

    user, details = offered()
    assert details == ("Ann Lee", "0123")
    QTest.keyClicks(user.dialog.name.edit, "Bo")
    assert (user.dialog.name.edit.text(), user.dialog.number.edit.text()) == ("Bo", "")
    user.click("Cancel")
    Learner(user).answer("0.1")
    user.command("Change student…")
    user.click("Start my own")
    user.command("Save my answers…")
    assert user.dialog.name.edit.text() == ""
    user.type(user.dialog.name.edit, "Bo")
    user.click("Save…")
    user.dialog.reject()
    user.window.close()
    assert offered()[1] == ("", "")


def test_a_large_window_gets_larger_type_under_a_header_that_holds_still(launch, tmp_path):
    user = launch(size=(1920, 1080))
    top = user.window.current.y()
    user.press("Ctrl+4")
    screen = user.window.classroom
    parts = user.find("Set a challenge…"), user.find("Gradebook"), screen.results.replay
    assert [each.font().pixelSize() for each in parts[:2]] == [25, 18]
    drop(user, zipped(tmp_path / "a.zip", {"a.json": played("Ann Lee")}))
    user.wait_until(screen.results.isVisible)
    chart = screen.results.comparison.view
    assert (parts[2].font().pixelSize(), chart.look.zoom, screen.y()) == (18, 1.35, top)
    user.window.resize(1280, 720)
    user.wait_until(lambda: [each.font().pixelSize() for each in parts] == [13] * 3)
    assert chart.look.zoom == 1


def test_a_large_window_gets_a_race_with_taller_lanes(launch, tmp_path):
    user = launch(size=(1920, 1080))
    user.press("Ctrl+4")
    page = prepare(user, "Open a zip…", zipped(tmp_path / "final.zip", {"a/p.py": always(0)}))
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    race = page.standings.race
    user.wait_until(lambda: race.height() > 600)
    assert race.height() / race.scroll_bar.pageStep() > 50


def test_a_class_is_marked_once_and_ranked_only_when_that_is_shown(launch, tmp_path):
    user, files = launch(), {"ann.json": played("Ann Lee"), "bo.json": answers("Bo")}
    with (
        patch("bandit_gui.classroom.screen.homework", wraps=homework) as marked,
        patch("bandit_gui.classroom.results.gradebook", wraps=gradebook) as ranked,
    ):
        drop(user, zipped(tmp_path / "a.zip", files))
        user.wait_until(user.window.classroom.homework.isVisible)
        with_gradebook(user, tmp_path, MOODLE)
        assert (marked.call_count, ranked.call_count) == (1, 0)
        for page in ("Challenge", "Gradebook", "Challenge"):
            user.click(page)
        assert (marked.call_count, ranked.call_count) == (1, 1)
    assert user.window.classroom.results.table.rows[1][1] == "Ann Lee"
