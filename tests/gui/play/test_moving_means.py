import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from bandit_engine import new_game
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_gui.game.beliefs.chart import AXIS_WIDTH, BeliefChart
from bandit_gui.widgets.look import theme
from tests.gui.sight import see, stretches

LEFT = Qt.MouseButton.LeftButton


def watch(launch, world, policies=("ucb",), cursor=40, reveal=True, rounds=100):
    user = launch()
    user.play.controller.show_game(
        new_game(world, policies, rounds=rounds, seed=1), cursor, reveal=reveal
    )
    user.return_to_window()
    user.return_to_window()
    return user, user.play.machines_panel.rows.findChild(BeliefChart)


def test_a_drag_moves_a_mean_from_the_next_round_and_is_one_undo(launch):
    user, chart = watch(launch, [0.2, 0.8])
    assert "true mean (drag it)" in user.play.machines_panel.legend.keys.accessibleName()
    y, x = see(chart).y_axis(), round(AXIS_WIDTH + 1.5 * chart.column_width)
    user.press("Space")
    QTest.mousePress(chart, LEFT, pos=QPoint(x, round(y(0.8))))
    for mean in (0.6, 0.3, 0.1):
        QTest.mouseMove(chart, QPoint(x, round(y(mean))))
    cursor = user.game.round
    QTest.mouseRelease(chart, LEFT, pos=QPoint(x, round(y(0.1))))
    assert user.play.controller.pace.playing
    assert user.game.setup.world.changes == ((cursor + 1, pytest.approx((0.2, 0.1), abs=0.015)),)
    user.press("Ctrl+Z")
    assert user.game.setup.world == Machines([0.2, 0.8])
    assert not user.play.controller.can_undo()


def test_keys_move_the_focused_mean_and_close_the_proof(launch):
    user, _ = watch(launch, [0.2, 0.8])
    user.press("B")
    user.machines[0].setFocus()
    user.press("Shift+Up", "Shift+Up", "Shift+Up")
    user.wait_until(lambda: user.game.env.means_at(40).tolist() == [0.35, 0.8])
    assert user.game.env.means_at(39).tolist() == [0.2, 0.8]
    assert user.play.proof.isHidden()
    assert user.notice == "The proof does not hold here: the means change during the game."


def test_the_bound_says_which_assumption_is_gone(launch):
    user, _ = watch(launch, Machines([0.2, 0.8], batch=5))
    user.click("Bound")
    assert "payouts are reported late" in user.play.regret.note.text()
    assert not any(line.dashed for line in user.play.regret.view.chart.lines)


def test_pulls_are_drawn_on_the_means_of_their_rounds(launch):
    world = ChangingMachines([0.2, 0.8], changes={31: [0.6, 0.4]})
    user, _ = watch(launch, world, cursor=60)
    view = user.play.regret.means_view
    picture = see(view)
    picture.words = [word for word in picture.words if word.x < 36 or word.y > view.height() - 16]
    x, y = picture.x_axis(), picture.y_axis()
    gold, pulled = picture.has(theme().gold), picture.strength(theme().player(1)) > 0.6
    for index, choice in enumerate(user.game.players[0].choices[:60]):
        means, column = (0.2, 0.8) if index < 30 else (0.6, 0.4), int(x(index + 0.5))
        if index not in (29, 30):
            lines = [top for top, _ in stretches(gold[:, column])]
            assert lines == pytest.approx(sorted(map(y, means)), abs=2)
            [(_, bottom)] = stretches(pulled[20:, column])
            assert 20 + bottom == pytest.approx(y(means[choice]), abs=4)
    rows = user.play.regret.exportable().rows()
    assert [row[:3] for row in rows[30:32]] == [(30, 0.2, 0.8), (31, 0.6, 0.4)]
    user.press("T")
    assert view.isHidden() and user.play.regret.means.isHidden()


def test_the_axis_fits_small_rates_and_gives_no_mean_away(launch):
    user, chart = watch(launch, [0.01, 0.02], ["thompson"], 3000, rounds=3000)
    assert 0.02 < see(chart).y_ticks()[-1][0] <= 0.1
    user.play.controller.show_game(new_game([0.01, 0.02], seed=1, mode="practice"))
    assert see(chart).y_ticks()[-1][0] == 1


def test_the_axis_is_in_real_units(launch):
    user, chart = watch(launch, RecordedMachines([[100, 300], [500, 900]], unit="kg"), ["thompson"])
    picture, column = see(chart), round(AXIS_WIDTH + 1.5 * chart.column_width)
    rows = np.flatnonzero(picture.has(theme().gold)[:-20, column - 40 : column].any(axis=1))
    assert rows.mean() == pytest.approx(picture.y_axis()(700), abs=2)
    assert user.play.machines_panel.legend.title.text().endswith("(kg)")


def test_what_is_forgotten_shows(launch):
    user, chart = watch(launch, [0, 1], ["sliding_ucb:window=10"], reveal=False)
    choices = user.game.players[0].choices
    assert see(chart).word(f"remembers {choices[30:40].sum()} of {choices[:40].sum()}")
    timeline = user.play.play_controls.timeline
    assert see(timeline).word("forgotten").box.right() == pytest.approx(timeline.x_of(30), abs=8)


def test_reports_show_on_the_timeline(launch):
    user, _ = watch(launch, Machines([0, 1], batch=25), cursor=0)
    timeline = user.play.play_controls.timeline
    picture = see(timeline)
    marked = (picture.pixels[1] != picture.paper).any(axis=1)
    lines = [start for start, _ in stretches(marked)]
    assert lines == pytest.approx([timeline.x_of(t) for t in (0, 25, 50, 75)], abs=1.5)


def test_a_game_with_much_data_is_kept_whole(launch):
    world = RecordedMachines(np.random.default_rng(1).normal(size=(2, 20_000)))
    user, _ = watch(launch, world)
    folder = user.play.files.folder
    user.wait_until(lambda: list(folder.glob("*.bandit")))
    user.press("Right")
    assert user.play.files.keep()
    [saved] = map(read_game, folder.glob("*.bandit"))
    assert (saved.game.setup.world, saved.round) == (world, 41)


def test_the_window_looks_the_same_whatever_the_unreported_payouts(launch):
    user, shown = launch(), []
    for first_row in ([0, 1], [1, 0]):  # The means are the same.
        world = RecordedMachines([first_row, first_row], replay=True, batch=2)
        user.play.controller.show_game(new_game(world, ["ucb"], rounds=2, seed=1, mode="practice"))
        user.window.notices.hide()
        user.press("1")
        timeline = user.play.play_controls.timeline
        shown.append((user.all_words(user.play), user.scores(), timeline.grab().toImage()))
    assert shown[0] == shown[1]


def test_a_saved_games_agents_catch_up_while_a_mean_is_held(launch, tmp_path):
    game = new_game([0.3, 0.7], ["ucb", "thompson"], rounds=2100, seed=1)
    game.seek(2100)
    (path := tmp_path / "long.bandit").write_bytes(game_bytes(SavedGame(game, 1500)))
    user = launch()
    user.window.open_path(path)
    user.wait_until(lambda: user.game.round == 1500)
    unfollowed = user.game.agents[1]
    assert 1024 in unfollowed._unplayed
    for step in user.play.controller.steps_before_moving():
        step()
    assert 1024 not in unfollowed._unplayed
