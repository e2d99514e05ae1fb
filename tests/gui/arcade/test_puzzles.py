"""The puzzles, played in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor

from bandit_engine.arcade.puzzle_record import PuzzleRecord, PuzzleStanding
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_gui.services.unsaved import keep_all_work
from bandit_gui.widgets.look import apply_look, look, theme


def open_puzzles(launch, **options):
    user = launch(None, **options)
    user.click("Opponents")  # A first warm-up does not offer the puzzles yet.
    user.click("Puzzles")
    page = user.window.arcade.puzzles
    user.wait_until(lambda: page.puzzle)
    return user, page


def answer(user, page, *, rightly):
    user.wait_until(lambda: page.puzzle)
    machines = range(len(page.board.machines))
    machine = [m for m in machines if page.puzzle.is_right(m) == rightly][-1]
    user.press(str(machine + 1))
    return machine


def stored(tmp_path):
    return PuzzleRecord(tmp_path / "home/puzzles.json")


def test_forgetting_the_record_goes_back_to_the_first_level(launch, tmp_path):
    (tmp_path / "home").mkdir()
    stored(tmp_path).note(PuzzleStanding(2, 0, 1))
    user, page = open_puzzles(launch)
    answer(user, page, rightly=True)
    user.command("Forget the record…")
    user.click("Forget")
    assert stored(tmp_path).standing == PuzzleStanding(1, 0, 0)
    user.click("Puzzles")
    for _ in range(2):
        answer(user, page, rightly=True)
        user.press("N")
    assert stored(tmp_path).standing == PuzzleStanding(1, 0, 1)


def test_a_pair_shows_the_same_records_and_gives_nothing_away(launch):
    user, page = open_puzzles(launch)
    records = [machine.accessibleDescription() for machine in page.board.machines]
    assert page.heading.title.text() == "3 coins left. Which machine now?"
    assert "drawn at random, from 0 to 100%" in page.reason.text()
    user.press("N", "5", "Return")  # None of them answers, or skips.
    assert not page.board.bars.accessibleName() and page.puzzle.position.left == 3
    right = answer(user, page, rightly=True)
    answer(user, page, rightly=False)  # The first answer stands.
    assert (
        page.heading.title.text() == f"Right! With 3 coins left, machine {right + 1} is best"
        and page.stars.burst.state().name == "Running"
    )
    assert page.board.tags[right].accessibleName() == "Your pull: best"
    assert "teaches" in page.board.bars.accessibleName()
    user.press("Return", "Return")
    assert page.heading.title.text() == "20 coins left. Which machine now?"
    assert page.purse.accessibleName() == "20 coins left"
    assert [machine.accessibleDescription() for machine in page.board.machines] == records
    assert not any(part.accessibleName() for part in (page.board.bars, *page.board.tags))
    user.click("Opponents")
    user.click("Puzzles")
    assert page.puzzle.position.left == 20
    user.click("Lesson: Perfect play")
    assert user.window.learn.view.lesson.title == "Perfect play"


def test_three_stars_in_a_row_reach_the_next_level(launch, tmp_path):
    user, page = open_puzzles(launch)
    for rightly in (True, True, False):
        answer(user, page, rightly=rightly)
        user.press("N")
    assert stored(tmp_path).standing == PuzzleStanding(1, 1, 0)
    answer(user, page, rightly=True)
    assert page.stars.accessibleName() == "Level 1, 0 of 3 stars"
    for _ in range(6):
        user.press("N")
        answer(user, page, rightly=True)
    assert "you have reached level 2" in page.heading.subtitle.text()
    assert open_puzzles(launch)[1].stars.accessibleName() == "Level 2, 0 of 3 stars"


def test_five_machines_fit_and_stand_still_without_motion(launch, tmp_path):
    stored(tmp_path).note(PuzzleStanding(7))
    user, page = open_puzzles(launch)
    apply_look(replace(look(), motion=False))
    user.return_to_window()
    place = page.board.geometry()
    answer(user, page, rightly=True)
    assert page.stars.burst.state().name == "Stopped"
    assert len(page.board.machines) == 5 and page.board.geometry() == place
    area = user.window.centralWidget()
    assert (area.horizontalScrollBar().maximum(), area.verticalScrollBar().maximum()) == (0, 0)


def test_a_level_that_cannot_be_kept_holds_while_the_app_runs(launch, tmp_path):
    user, page = open_puzzles(launch)
    (tmp_path / "home/puzzles.json").mkdir(parents=True)
    for _ in range(2):
        answer(user, page, rightly=True)
        user.press("N")
    assert user.notice.startswith("Your level could not be kept.")
    assert page.stars.accessibleName() == "Level 1, 1 of 3 stars"
    assert [work.name for work in keep_all_work(user.window)] == ["Your level in the puzzles"]


def test_the_bars_are_as_tall_as_what_a_pull_wins_now_and_teaches(launch):
    _, page = open_puzzles(launch)
    apply_look(replace(look(), motion=False))
    bars = page.board.bars
    bars.show_worth(PullWorth.of(Position((9, 0), (5, 0), 2)))
    image, heights = bars.grab().toImage(), []
    for side in (-1, 1):
        x = round(bars.width() / 2 + side * bars.pitch / 2)
        pixels = [image.pixelColor(x, y) for y in range(bars.height() - 22)]  # Above the key.
        heights += [pixels.count(QColor(ink)) for ink in (theme().player(1), theme().accent)]
    by_hand = np.array([6 / 11, 0, 1 / 2, (2 / 3 + 6 / 11) / 2 - 6 / 11])
    assert heights[0] > 50
    assert heights == pytest.approx(by_hand * heights[0] / by_hand[0], abs=2)
    assert bars.accessibleName().endswith("Machine 2: worth 0.56, teaches 0.06, wins now 0.50.")
