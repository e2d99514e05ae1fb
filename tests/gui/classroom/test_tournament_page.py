import csv

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from python_calamine import CalamineWorkbook

from bandit_gui.widgets.look import theme
from tests.engine.classroom.test_tournament_entries import always, write, zipped
from tests.gui.sight import extent, see, stretches


def prepare(user, opener, source):
    user.command("Hold a tournament")
    user.click(opener)
    user.pick_file(source)
    page = user.window.classroom.tournament
    user.wait_until(page.start.isEnabled)
    for field, text in {"Means": "0.9 0.5 0.1", "Rounds": "20", "Runs": "8", "Seed": "1"}.items():
        user.type(field, text)
    return page


def test_from_a_zip_to_the_race_and_the_gradebook(launch, tmp_path):
    trace = tmp_path / "ran"
    files = {
        "ann/p.py": always(0, f"open({str(trace)!r}, 'w').close()"),
        "<b>bob/p.py": always(1),
        "cy/p.py": always("ARM", "import random").replace(
            "pass\n    def select_arm(self): return ARM",
            "self.arm = random.choice([1, 2])\n    def select_arm(self): return self.arm",
        ),
        "=di/p.py": always(2),
        "ed/p.py": always(7),
    }
    user = launch()
    page = prepare(user, "Open a zip…", zipped(tmp_path / "site.zip", files))
    assert "site.zip: 5 entries" in user.all_words() and "your rights" in user.all_words()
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
    assert best.y < bob.y < cy.y < di.y and best.box.height() >= 22
    assert picture.has(theme().accent)[round(best.y) - 12].any()
    assert not picture.has(theme().accent)[round(bob.box.top()) :].any()

    def bar(picture, word):
        return extent(picture.has(theme().disabled)[round(word.y) - 12], 3)

    # Always pulling the third machine costs 20 × 0.8, and the second half of that.
    zero, end = bar(picture, di)
    per_unit = (end - zero) / 16
    assert bar(picture, bob) == pytest.approx((zero, zero + 8 * per_unit), abs=2)
    thirds = round((bar(picture, cy)[1] - zero) / per_unit - 8)  # Of its eight runs.
    regrets = [16] * thirds + [8] * (8 - thirds)
    mean, error = np.mean(regrets), np.std(regrets, ddof=1) / 8**0.5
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
    assert halfway.word("After round").text == "After round 10"
    assert bar(halfway, di)[1] == pytest.approx(zero + 8 * per_unit, abs=3)
    user.click("1 failure")
    assert "ed/p.py: p.py, line 4: select_arm must return an int from 0 to 2" in user.all_words()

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
    files = {"ann.py": always(0), "bob.py": "while True: pass\n" + always(0)}
    user = launch()
    page = prepare(user, "Open a folder…", write(tmp_path / "class", files))
    user.type("Time limit for each entry, in seconds", "300")
    user.click("Run")
    user.wait_until(lambda: page.status.text().startswith("1 of 2"))
    assert "at most 300 seconds" in page.status.text()
    user.click("Stop")
    page.standings.race.animation.stop()
    assert page.standings.verdict.text() == "Stopped before the end"
    assert page.standings.failed.rows[1:] == [("bob.py", "The tournament was stopped first.")]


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
