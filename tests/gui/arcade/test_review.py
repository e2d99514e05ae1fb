import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import RUNGS, match
from bandit_gui.widgets.look import theme
from tests.engine.arcade.plain_recursion import value, worth
from tests.gui.shell.test_room_for_text import project
from tests.gui.sight import extent, see
from tests.gui.user import LEFT_BUTTON

KEYS = "123322222131"


def by_recursion(game):
    """The wins to expect before each pull and at the end, and what each pull gave away."""
    person, rounds = game.person, game.setup.rounds
    records, expected, lost = [(0, 0)] * len(game.env), [], []
    for index, (machine, paid) in enumerate(zip(person.choices, person.rewards, strict=True)):
        best = value(tuple(records), rounds - index)
        expected.append(person.winnings[index] + float(best))
        lost.append(float(best - worth(tuple(records), machine, rounds - index)))
        records[machine] = records[machine][0] + 1, records[machine][1] + int(paid)
    return np.array([*expected, person.winnings[rounds]]), np.array(lost)


def reviewed_duel(launch):
    user = launch("--mode duel --means 0.2 0.5 0.7 --rounds 12", size=(1920, 1080))
    user.press(*KEYS)
    user.click("Review")
    return user, user.play.review.grades


def reviewed_match(launch):
    """One key on the worst machine."""
    user = launch(None)
    user.play.start(match(RUNGS[-1], 3))
    worst = int(user.game.env.means_at(0).argmin())
    for _ in range(user.game.setup.rounds):
        user.play.controller.pull(worst)
    user.return_to_window()
    user.press("V")
    return user, user.window.arcade.review


def test_the_graph_draws_luck_as_slopes_and_choices_as_drops_bars_and_a_band(launch):
    user, view = reviewed_duel(launch)
    expected, lost = by_recursion(user.game)
    assert lost.max() > 0.3 and (lost == 0).any()
    picture, rounds = see(view.graph), np.arange(1, 13)
    x, y = picture.x_axis(), picture.y_axis()
    chosen = expected[:-1] - lost
    for share in (0.3, 0.7):
        on_slope = chosen + share * (expected[1:] - chosen)
        picture.assert_line(theme().text, x(rounds + share), y(on_slope), within=1.5)
    red = picture.strength(theme().danger)
    top, below = picture.word("Wins").box.bottom(), picture.word("What each").box
    band = np.abs(red[round(top) + 2 : round(below.top()), round(x(12.5))] - 0.35) < 0.03
    ends = np.array(extent(band, 3)) + round(top) + 2
    line = chosen[-1] + 0.5 * (expected[-1] - chosen[-1])
    assert ends == pytest.approx(y([line + lost.sum(), line]), abs=3)
    strip = picture.pixels[round(below.bottom()) : round(picture.word("Round").box.top())]
    is_warm = strip[..., 0] > strip[..., 2] + 60
    bars = np.array([is_warm[:, round(x(number))].sum() for number in rounds])
    assert bars.max() > 30
    assert bars == pytest.approx(np.where(lost < 0.045, 0, lost / lost.max() * bars.max()), abs=2)
    for index in np.flatnonzero(lost > 0.3):  # The drop, and a cross below it.
        across = round(x(index + 1))
        assert red[round(y(expected[index] - lost[index] / 2)), across] > 0.9
        middle = round(y(chosen[index]) + 7.5)
        assert red[middle + 3, across + 3] > 0.6 > red[middle + 5, across]
    blunders = f"{(lost > 0.295).sum()} blunder"
    assert view.counts[0].accessibleName() == f"{(lost == 0).sum()} best"
    assert view.counts[-1].accessibleName().startswith(blunders)
    assert all(each.isVisible() != each.accessibleName().startswith("0 ") for each in view.counts)


def test_a_low_graph_still_has_a_scale(launch):
    user = launch(None)
    user.play.start(match(RUNGS[5], 957673))
    user.press(*"3311222221111111111111145")
    user.return_to_window()
    user.press("V")
    project(user)
    picture = see(user.window.arcade.review.grades.graph)
    low, high = picture.word("What each").y, picture.word("Wins").y
    assert sum(word.text.isdigit() and high < word.y < low for word in picture.words) >= 2


def test_a_click_or_a_key_goes_to_a_round_at_once(launch):
    user, view = reviewed_duel(launch)
    place = QPoint(round(see(view.graph).x_axis()(6)), 60)
    QTest.mouseClick(view.graph, LEFT_BUTTON, pos=place)
    assert view.verdict.text().startswith("Round 6:") and user.round_text == "Round 5 of 12"
    user.press("V", "Home")
    QTest.keyClick(view.graph, Qt.Key.Key_Right)  # With no wait for any reels.
    assert view.verdict.text().startswith("Round 2:")


def test_the_review_opens_on_the_turning_point_with_the_better_pull_and_no_truth(launch):
    user = launch(None)
    user.play.start(first_game(1))
    worst = int(user.game.env.means_at(0).argmin())
    user.press(*str(worst + 1) * 20)
    assert user.game.person.rewards[0] == 0
    user.window.arcade.table.review_wanted.emit(None)
    view = user.window.arcade.review.grades
    assert view.verdict.text().startswith("Round 2:") and "turning point" in view.verdict.text()
    assert "50% against 33%" in view.speech.text()
    tags = [tag.accessibleName() for tag in view.machines.tags]
    assert tags.pop(worst).startswith("33% by its record, chosen: ")
    assert tags == ["50% as a first guess, better"] * 2
    assert "really" not in user.all_words()
    user.press("End")
    assert view.verdict.text().startswith("The end")
    user.press("V", "Right")
    assert view.verdict.text().startswith("Round 3:")


def test_trying_again_is_graded_and_touches_neither_the_match_nor_the_record(launch):
    user, page = reviewed_match(launch)
    game, record, view = user.game, user.window.arcade.record, page.second_try
    before = game.person.choices.tolist(), game.round, record.tally(RUNGS[-1])
    kept, rounds = game.round, game.setup.rounds
    tags = [tag.accessibleName() for tag in page.grades.machines.tags]
    better = next(number for number, tag in enumerate(tags) if tag.endswith("better"))
    user.press("Y")
    assert view.title.text() == f"Practice: trying again from round {kept + 1}"
    user.press(str(game.person.choices[kept] + 1))
    assert "was better, by" in view.point.text()
    user.press("Y", str(better + 1))
    assert view.verdict.text() == f"Round {kept + 1}: a best choice"
    for _ in range(rounds):
        view.machines.machines[better].click()
    user.return_to_window()
    wins = round(game.person.winnings[rounds])
    assert view.title.text().endswith(f"against {wins} the first time")
    user.press("Esc")
    assert page.grades.isVisible() and not view.isVisible()
    assert user.game is game
    assert (game.person.choices.tolist(), game.round, record.tally(RUNGS[-1])) == before


def test_with_all_the_controls_a_second_try_has_a_window_of_its_own(launch):
    user, view = reviewed_duel(launch)
    user.press("Y")
    assert user.dialog.view.title.text() == "Practice: trying again from round 1"
    user.press("3", "3")
    assert user.dialog.view.verdict.text().startswith("Round 2:")
    user.press("Esc")
    assert user.dialog is None and view.isVisible()
    assert "".join(str(machine + 1) for machine in user.game.person.choices) == KEYS


def test_a_practice_game_has_a_review_while_it_is_finished(launch):
    user = launch("--mode practice --means 0 1 --rounds 3")
    user.press("1", "1")
    assert not user.play.pages.isVisible()
    user.press("1")
    user.click("Review")
    user.press("V")
    assert user.play.review.grades.verdict.text() == "Round 2: the turning point"
    user.press("2")  # That replaces the later rounds.
    assert not user.play.review.isVisible() and not user.play.pages.isVisible()


def test_no_grade_is_left_on_show_in_the_next_duel(launch):
    user, _ = reviewed_duel(launch)
    user.press("R", "1", "1", "V", "Y")
    assert user.game.hidden and user.dialog is None
    assert "gave away" not in user.all_words()


def test_escape_leaves_a_review_before_the_projector_view(launch):
    user, page = reviewed_match(launch)
    table, display = user.window.arcade.table, user.window.display
    user.press("F11")
    assert page.isVisible()
    user.press("Esc")
    assert table.isVisible() and display.projecting
    user.press("Esc")
    assert not display.projecting
    user.click("Show all controls")
    end = user.round_text
    user.click(user.play.result.coach.links[0])
    assert user.round_text != end
    user.press("Esc")
    assert user.round_text == end
