"""Naming the best machine in the window."""

import csv

import pytest

from bandit_engine.files.spreadsheets import csv_bytes
from bandit_engine.saved_games import SavedGame, game_bytes, read_game, unpack_game
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.play.rounds_table import rounds_table
from bandit_gui.widgets.look import theme
from tests.gui.sight import extent, see

GAME = "--goal name_the_best --means 0 0 1 --rounds 9"


def start(launch, more=""):
    user = launch(f"{GAME} {more}")
    return user, user.play.machines_panel.guess_bar, user.game.setup.order.index(2) + 1


def cells(scoreboard):
    return [row.entry.cells for row in scoreboard.ledger.rows]


def test_new_game_starts_on_means_that_nobody_has_seen(launch):
    user = launch()
    assert not user.play.machines_panel.guess_bar.isVisible()
    user.press("Ctrl+N")
    kinds = user.dialog.machines.kinds
    titles = [kinds.item(n).text() for n in range(kinds.count())]
    user.click_item(kinds, titles.index("Name the best"))
    user.click("Start")
    assert user.play.machines_panel.guess_bar.status.text() == "40 free pulls left"
    assert user.game.setup.world.fixed_means is None and len(user.machines) == 5
    user.press("Ctrl+N")
    assert user.dialog.machines.kinds.currentItem().text() == "Name the best"
    assert user.dialog.machines.newly_typed is None
    user.click("Start")
    seed = user.game.setup.seed
    user.click("Watch")  # The same seed would show the answer.
    assert user.game.setup.world.names_the_best and user.game.setup.seed != seed


@pytest.mark.parametrize("mode", ["practice", "duel"])
def test_extra_presses_only_mark_and_the_guess_stands(launch, mode):
    user, bar, best = start(launch, f"--mode {mode}")
    user.press(*"123" * 3, "N", *"1231", "T")
    assert user.game.guess is None and bar.status.text() == "Is machine 1 the best?"
    assert not {"Regret", "Won"} & set(user.play.scoreboard.ledger.headings.entry.cells)
    assert user.play.controller.snapshot.truth is None
    user.click(user.machines[best - 1])
    user.click(f"Name machine {best}")
    assert bar.status.text() == "Right, as the evidence suggested"
    assert user.play.controller.snapshot.truth and not user.play.pages.isVisible()
    assert {(row[0], row[2]) for row in cells(user.play.scoreboard)} == {(str(best), "right")}
    user.press("Ctrl+Z", "Left", "N", str(best % 3 + 1), "N")
    assert (user.game.guess, user.game.last_round) == (best - 1, 9)
    user.press("R")
    assert user.game.guess is None and user.game.setup.seed != 1 and user.game.setup.mode == mode


def test_an_early_guess_can_be_called_off_and_is_autosaved(launch):
    user, bar, best = start(launch)
    user.press("1", "N", "2")
    user.click("Keep pulling")
    user.press("2", "3")
    assert bar.status.text() == "6 free pulls left"
    meter = see(bar.meter)
    assert extent(meter.strength(theme().gold).max(axis=0) > 0.5)[1] == pytest.approx(
        bar.meter.width() * 6 / 9, abs=2
    )
    user.press("N", str(best), "N")
    folder = user.play.files.folder
    user.wait_until(
        lambda: any(read_game(p).game.guess is not None for p in folder.glob("*.bandit"))
    )
    [path] = folder.glob("*.bandit")
    user.play.controller.resume(read_game(path))
    assert bar.status.text().startswith("Right") and user.play.controller.snapshot.truth


@pytest.mark.parametrize("mode", ["practice", "duel"])
def test_a_game_that_reopens_before_its_guess_goes_on_from_its_last_pull(launch, mode):
    user, bar, _ = start(launch, f"--mode {mode}")
    user.press("1", "2", "2")
    user.play.controller.resume(unpack_game(game_bytes(SavedGame(user.game, 3))))
    assert bar.status.text() == "6 free pulls left"
    user.press("3")
    assert user.game.person.choices[: user.game.round].tolist() == [0, 1, 1, 2]


def test_after_an_early_guess_each_player_is_shown_over_its_own_rounds(launch):
    user, bar, best = start(launch, "--mode practice --policy successive_rejects")
    controller = user.play.controller
    user.press("1", "2", "N", str(best), "N", "F")
    assert sum(m.state.pulls for m in user.machines) == controller.snapshot.round == 9
    assert sorted(m.state.displays()[0] for m in user.machines) == ["dropped", "dropped", "named"]
    user.press("Left", "Left")
    assert bar.status.text() == "2 free pulls left"
    controller.resume(unpack_game(game_bytes(SavedGame(user.game, 7, 1))))
    user.wait_until(lambda: controller.snapshot.round == 7)
    user.press("F")
    assert controller.snapshot.round == 2 and bar.status.text().startswith("Right")
    user.press("F")
    controller.remove_followed()
    assert controller.snapshot.round == controller.snapshot.last_round == 2
    user.press("Ctrl+Z")
    assert controller.snapshot.round == 2 and len(cells(user.play.scoreboard)) == 2


def test_the_rounds_table_has_each_players_name_in_its_last_row(launch):
    user, _, best = start(launch, "--mode duel --policy even_split")
    wrong = best % 3 + 1
    user.press("1", "2", "N", str(wrong), "N")
    header, *rows = csv.reader(csv_bytes(rounds_table(user.game)[:]).decode().splitlines())
    assert header[-1] == "named" and len(rows) == 2 + 9
    assert [(row[0], row[1], row[-1]) for row in rows if row[-1]] == [
        ("You", "2", str(wrong)),
        ("Even split", "9", str(best)),
    ]


def test_in_watch_machines_drop_out_and_each_agent_names_one(launch):
    user, _, best = start(launch, "--mode watch --policy successive_rejects --policy even_split")
    user.press(*["Right"] * 7)
    assert [row[0] for row in cells(user.play.scoreboard)] == ["2", "3"]
    user.press("End")
    assert [row[0] for row in cells(user.play.scoreboard)] == [str(best)] * 2
    assert [m.state.displays()[0] for m in user.machines] == ["dropped", "dropped", "named"]
    assert user.play.regret.view.chart.bars[0].heights.argmax() == best - 1


def test_a_refused_move_of_a_mean_reveals_nothing(launch):
    user, _, _ = start(launch, "--mode watch --policy even_split")
    user.press("Shift+Up")
    assert "must stay" in user.all_words() and user.play.controller.snapshot.truth is None


def test_halving_says_that_its_average_is_of_one_phase(launch):
    user, _, _ = start(launch, "--mode watch --policy sequential_halving")
    user.press("End", "I")
    assert "now has 5 pulls, and its phase average is 1" in user.all_words()


def test_a_form_keeps_the_goal_that_a_world_came_with(launch):
    user = launch(
        "--goal name_the_best --redraw-count 3 --redraw-distribution normal --payout gaussian"
    )
    user.press("Ctrl+N")
    form = user.dialog.machines.own
    assert form.value() == user.game.setup.world and form.value().names_the_best
    form.key_set.setCurrentText("Redrawn: uniform")
    assert not form.value().names_the_best


def test_choosing_the_world_in_the_lab_shows_wrong_names_against_the_budget(launch):
    user = launch()
    user.press("Ctrl+3")
    user.type("Runs", "32")
    user.type("Rounds", "200")
    lab = user.window.lab
    lab.form.machines.key_set.setCurrentText("Name the best")
    lab.form.machines.types_means.click()
    user.type("Means", "1 0 0 0 0")
    user.wait_until(lambda: lab.plot.runner.done)
    lab.plot.exportable()
    chart = lab.plot.view.chart
    assert chart.title == "Chance of a wrong name against budget"
    assert [line.x[0] for line in chart.lines[:4]] == [10, 20, 10, 10]
    assert "needs more than 10 rounds" in chart.note
    assert all(line.y.max() == 0 < line.error[1].min() for line in chart.lines[:4])
    user.click("Names")
    user.wait_until(lambda: lab.plot.runner.done)
    lab.plot.exportable()
    wrong, sure, when = lab.plot.findings.card.columns
    assert (wrong.scores[3][0].value, sure.scores[3][0].value) == (0, 1)
    assert when.scores[3][0].value == 5 * 25  # The first r with 2 ln(400 r²) < r.
    user.type("Means", "1 x")
    lab._show_state()  # As Undo or a relaunch builds the form again.
    assert lab.form.machines.types_means.isChecked()
    user.type("Means", "1 0")
    lab.form.machines.key_set.setCurrentText("Fixed means")
    assert lab.plot.shown_view == "regret"


LESSON = """
format = "bandit-arcade-lesson"
version = 3
title = "Names"

[[scenes]]
name = "search"
kind = "game"
mode = "practice"
goal = "name_the_best"
means = [0, 1]
rounds = 2
seed = 1

[[steps]]
title = "Guess"
scene = "search"
show = ["scores", "truth"]
text = "Find it."

[steps.task]
text = "Name the best."
until = "named >= 1"
done = "You named {named}: {named_right} with {named_chance}."
"""


def test_a_lesson_waits_for_the_guess_and_keeps_it(launch, tmp_path):
    (path := tmp_path / "names.toml").write_text(LESSON, "utf-8")
    user = launch()
    user.window.open_path(path)
    learn = user.window.learn
    stage = learn.view.stage
    stage.view.machines_panel.rows.machines[0].setFocus()
    user.press("1", "2")
    best = int(stage.controller.snapshot.followed.totals.argmax()) + 1
    assert stage.controller.snapshot.truth is None and "won" not in stage.caption.text()
    user.press(str(best), "N")
    assert cells(stage.view.panel(Scoreboard)) == [(str(best), "83%", "right")]
    user.wait_until(lambda: f"You named {best}: 1 with 83%" in user.all_words())
    user.wait_until(
        lambda: any(g.guess == best - 1 for g in learn.progress.games(learn.view.lesson).values())
    )
