import csv
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QLabel
from python_calamine import CalamineWorkbook

from bandit_engine.classroom.standings import standings
from bandit_gui.classroom.tournament_page import TournamentPage
from bandit_gui.widgets.look import theme
from tests.engine.classroom.test_tournament_entries import always, write, zipped
from tests.engine.cli.test_tournament import trying
from tests.gui.sight import extent, see, stretches
from tests.waiting import HANG_SECONDS


def prepare(user, opener, source):
    user.command("Hold a tournament")
    user.click(opener)
    user.pick_file(source)
    page = user.window.classroom.tournament
    user.wait_until(page.start.isEnabled)
    for field, text in {"Means": "1 0 0", "Rounds": "24", "Runs": "64", "Seed": "1"}.items():
        user.type(field, text)
    return page


@pytest.mark.tour
def test_from_a_zip_to_the_race_and_the_gradebook(launch, tmp_path):
    trace = tmp_path / "ran"
    files = {
        "ann/p.py": trying(
            "ONE",
            "Quick",
            f"ONE = open({str(trace)!r}, 'w').close() or 1",
        ),
        "ann/slow.py": trying(6),
        "<b>bob/p.py": trying(4),
        "cy/p.py": trying("TIMES", top="import random\nTIMES = random.choice([4, 8])"),
        "=di/p.py": trying(8),
        "ed/p.py": always(7),
    }
    user = launch()
    page = prepare(user, "Open a zip…", zipped(tmp_path / "site.zip", files))
    assert "site.zip: 5 students" in user.all_words() and "your rights" in user.all_words()
    assert not trace.exists()
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    # The page has only just been shown, and the race draws as many lanes as it has room for.
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    race = page.standings.race
    race.animation.stop()
    assert trace.exists() and page.standings.verdict.text() == "ann wins"

    picture = see(race)
    best, bob, cy, di = (picture.word(name) for name in ("ann", "_b_bob", "cy", "=di"))
    assert picture.word("Quick").y == pytest.approx(best.y, abs=4) and picture.word(
        "Mean regret ± std. error"
    )
    assert best.y < bob.y < cy.y < di.y and best.box.height() >= 22
    assert picture.has(theme().accent)[round(best.y) - 12].any()
    assert not picture.has(theme().accent)[round(bob.box.top()) :].any()

    def bar(picture, word):
        return extent(picture.has(theme().disabled)[round(word.y) - 12], 3)

    # Trying each machine eight times costs 16, and four times 8.
    zero, end = bar(picture, di)
    per_unit = (end - zero) / 16
    assert bar(picture, bob) == pytest.approx((zero, zero + 8 * per_unit), abs=2)
    long_runs = round((page.standings.shown.ranked[2].result.regret - 8) * 8)  # Of its 64.
    regrets = [16] * long_runs + [8] * (64 - long_runs)
    mean, error = np.mean(regrets), np.std(regrets, ddof=1) / 64**0.5
    assert error and picture.word(f"{mean:.1f} ± {error:.1f}").y == pytest.approx(cy.y, abs=2)
    line = picture.has(theme().text)[round(cy.y), zero:].nonzero()[0]
    whisker = line[line < end - zero + 5][[0, -1]] / per_unit
    assert whisker == pytest.approx([mean - error, mean + error], abs=0.1)
    for name in ("UCB", "Thompson"):
        mark = picture.word(name)
        x = zero + per_unit * float(mark.text.split(": ")[1].split()[0])
        dashes = picture.has(mark.ink)[: round(di.y), round(x) - 3 : round(x) + 4].any(axis=1)
        assert len(stretches(dashes)) > 8

    user.click("Play the race")
    race.animation.pause()
    race.animation.setCurrentTime(race.animation.duration() // 2)
    halfway = see(race)
    assert halfway.word("After round").text == "After round 12"
    assert bar(halfway, di)[1] == pytest.approx(zero + 8 * per_unit, abs=3)
    user.click("1 failure")
    assert "ed: p.py (Mine), line 4: select_arm must return an int from 0 to 2" in user.all_words()

    user.press("Ctrl+E")
    user.pick_file(tmp_path / "book.csv")
    rows = list(csv.reader((tmp_path / "book.csv").read_text("utf-8-sig").splitlines()))
    assert [rows[4][:3], rows[5][:3]] == [["4", "'=di", "16.0"], ["", "ed", ""]]
    user.click("For Excel…")
    user.pick_file(tmp_path / "book.xlsx")
    with CalamineWorkbook.from_path(tmp_path / "book.xlsx") as book:
        assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[4][:3] == [
            4,
            "=di",
            16,
        ]


def test_stop_names_no_winner_and_lists_those_that_had_not_played(launch, tmp_path):
    files = {"ann.py": always(0), "bob.py": always("ARM", "while True: ARM = 0")}
    user = launch()
    page = prepare(user, "Open a folder…", write(tmp_path / "class", files))
    user.type("Time limit for each entry, in seconds", "300")
    user.click("Run")
    run = page._run  # The status counts no marks, and one of them may end after the first entry.
    user.wait_until(lambda: len(run._queue.answers) == len(run._players) - 1)
    user.wait_until(lambda: page.status.text().startswith("1 of 2"))
    assert "at most 300 seconds" in page.status.text()
    user.click("Stop")
    page.standings.race.animation.stop()
    assert page.standings.verdict.text() == "Stopped before the end"
    assert not see(page.standings.race).has(theme().accent).any()
    assert page.standings.failed.rows[1:] == [("bob", "The tournament was stopped first.")]


def test_the_window_may_close_in_the_middle_of_a_race(launch, tmp_path):
    user = launch()
    page = prepare(user, "Open a zip…", zipped(tmp_path / "site.zip", {"ann/p.py": always(0)}))
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    animation = page.standings.race.animation
    animation.start()
    animation.pause()
    # The fixture destroys the window, and fails on an error in doing so.
    assert animation.state() == animation.State.Paused


def finish(user, page, button="Run"):
    user.click(button)
    user.wait_until(page.standings.isVisible)
    page.standings.race.animation.stop()


def test_a_close_result_offers_more_runs_and_stopping_them_keeps_it(launch, tmp_path):
    slow = tmp_path / "slow"
    waits = f"import os\nTWO = 2\nwhile os.path.exists({str(slow)!r}): TWO = 2"
    user = launch()
    files = {"ann.py": trying(1), "bob.py": trying("TWO", top=waits)}
    page = prepare(user, "Open a folder…", write(tmp_path / "class", files))
    user.type("Runs", "20")
    finish(user, page)
    close = "Too close to call: 2 students could be first"
    assert page.standings.verdict.text() == close
    assert any("a clear lead is at least" in each.text() for each in page.findChildren(QLabel))
    slow.touch()
    user.click("Try 100 runs")
    user.click("Stop")
    assert page.standings.isVisible() and page.standings.verdict.text() == close
    slow.unlink()
    finish(user, page, "Try 100 runs")
    assert page.standings.verdict.text() == "ann wins" and "100 runs" in page.standings.about.text()
    assert not page.standings.more_runs.isVisible()


def test_where_nothing_ran_there_is_no_empty_race(launch, tmp_path):
    user = launch()
    page = prepare(user, "Open a folder…", write(tmp_path / "class", {"ann.py": "oops("}))
    finish(user, page)
    shown = [each.text() for each in page.standings.views.buttons if each.isVisible()]
    assert shown == ["Table", "1 failure"] and page.standings.failed.isVisible()


def test_unsaved_results_are_not_dropped_unasked(launch, tmp_path):
    user = launch()
    page = prepare(user, "Open a folder…", write(tmp_path / "class", {"ann.py": trying(1)}))
    finish(user, page)
    assert not user.window.close()
    user.click("Stay")
    user.click("Change the rules")
    user.click("Run")
    user.click("Stay")
    user.click("Open a folder…")
    user.pick_file(write(tmp_path / "other", {"bob.py": trying(1)}))
    user.click("Stay")
    user.click("Back to the results")
    assert page.standings.isVisible() and page.standings.table.rows[1][1] == "ann"

    user.click("Change the rules")
    user.click("Run")
    user.click("Save: The tournament's results")
    user.pick_file(tmp_path / "book.csv")
    assert "ann" in (tmp_path / "book.csv").read_text("utf-8-sig")
    user.wait_until(page.standings.isVisible)
    user.press("Ctrl+E")
    user.pick_file(tmp_path / "again.csv")
    assert user.window.close()


def test_the_page_is_built_when_first_shown_and_in_the_screens_type(launch):
    user = launch(size=(1920, 1080))
    user.press("Ctrl+4")
    user.click("Gradebook")
    screen = user.window.classroom
    assert screen.findChild(TournamentPage) is None
    user.click("Tournament")
    title = screen.findChild(TournamentPage).title
    large = title.sizeHint().height()
    user.window.resize(1366, 768)
    user.wait_until(lambda: title.sizeHint().height() < large)
    assert title.isVisible()


def test_many_entries_are_ranked_on_a_thread_and_stop_loses_nothing(launch, tmp_path, monkeypatch):
    began, go_on = threading.Event(), threading.Event()

    def slow_standings(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        began.set()
        go_on.wait(HANG_SECONDS)
        return standings(*arguments)

    monkeypatch.setattr("bandit_gui.classroom.tournament_run._RANKED_AT_ONCE", 1)
    monkeypatch.setattr("bandit_gui.classroom.tournament_run.standings", slow_standings)
    files = {"ann/p.py": trying(1), "bob/p.py": trying(8)}
    user = launch()
    page = prepare(user, "Open a zip…", zipped(tmp_path / "site.zip", files))
    user.click("Run")
    user.wait_until(began.is_set)
    user.click("Stop")
    go_on.set()
    user.wait_until(page.standings.isVisible)
    page.standings.race.animation.stop()
    assert page.standings.verdict.text() == "ann wins" and page.held
