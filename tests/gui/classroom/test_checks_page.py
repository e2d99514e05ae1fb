"""A teacher checks a whole class against a rule."""

from bandit_gui.widgets.look import theme
from tests.engine.classroom.test_tournament_entries import zipped
from tests.engine.cli.test_class_check import RIGHT, ROOTLESS, THOMPSON, rows_of
from tests.gui.classroom.test_tournament_page import prepare
from tests.gui.sight import see

FILES = {"=ann/p.py": THOMPSON + RIGHT, "bob/p.py": ROOTLESS, "cy/report.pdf": "%PDF"}


def checks_page(user, tmp_path):
    page = prepare(user, "Open a zip…", zipped(tmp_path / "week 3.zip", FILES)).checks
    user.click("Check against a rule…")
    return page


def test_from_a_zip_to_one_students_round_and_the_marks(launch, tmp_path):
    user = launch()
    page = checks_page(user, tmp_path)
    user.click("Check")
    user.wait_until(lambda: page.shown)
    assert [row[:4] for row in page.table.rows[1:]] == [
        ("=ann", "Agrees", "p.py (UCB1)", None),
        ("bob", "Differs", "p.py (UCB1)", 4),
        ("cy", "Not checked", "", None),
    ]
    assert "1 of 3 students agrees" in user.all_words() and "No square root (1)" in user.all_words()
    picture = see(page.table.viewport())
    for row, ink in enumerate((theme().success, theme().danger)):
        middle = page.table.rowViewportPosition(row) + page.table.rowHeight(row) / 2
        assert abs(picture.has(ink).nonzero()[0].mean() - middle) < 6

    user.click_item(page.table, 1)
    user.click("Show this check…")
    assert user.dialog.verdict.lead.text().startswith("No square root")
    user.click("Open in Play")
    user.wait_until(user.play.isVisible)
    assert user.game.round == 3 and not user.play.scoreboard.check.isVisible()
    user.click("Back to the class")

    assert not user.window.close()
    user.click("Stay")
    user.press("Ctrl+E")
    user.pick_file(tmp_path / "checks.csv")
    saved = [(row["Name"], row["Verdict"]) for row in rows_of(tmp_path / "checks.csv")]
    assert saved == [("'=ann", "Agrees"), ("bob", "Differs"), ("cy", "Not checked")]

    user.click("Gradebook")
    assert [row[2] for row in user.window.classroom.homework.table.rows] == [
        "UCB in week 3\nverdict",
        *("Agrees", "Differs", "Not checked"),
    ]


def test_a_stopped_check_still_lists_everyone(launch, tmp_path):
    user = launch()
    page = checks_page(user, tmp_path)
    with user.workers_held():
        user.click("Check")
        user.click("Stop")
    assert [row[1] for row in page.table.rows[1:]] == ["Not checked"] * 3
    assert "stopped" in page.table.rows[1][-1] and user.window.close()
