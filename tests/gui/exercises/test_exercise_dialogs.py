import math
import re

import pytest
from PySide6.QtWidgets import QFileDialog

from bandit_engine import new_game
from bandit_engine.policies import Exp3
from bandit_engine.world.recorded import RecordedMachines
from bandit_gui.widgets.tab_order import tab_stops
from tests.tours import toured


def working(user):
    return user.dialog.view.toPlainText()


def save(user, button, path):
    user.click(button)
    user.wait_until(lambda: isinstance(user.dialog, QFileDialog))
    user.pick_file(path)
    return path.read_bytes()


@pytest.mark.parametrize("player", [0, 1], ids=["ucb", "thompson"])
@pytest.mark.parametrize("world", toured(["", "--means 0.1,0.9,0.3 --payout gaussian"]))
def test_the_round_on_screen_is_worked_to_the_agents_own_move(launch, world, player):
    user = launch(f"--mode watch {world}")
    user.press(*["Right"] * 12, *["F"] * player)
    user.command("Work out the next pull…")
    choice = user.play.controller.snapshot.followed.next_choice + 1
    assert "t = 13." in working(user)
    assert str(choice) in re.search(r"so \w+ pulls (.*)", working(user))[1]


def test_a_typed_table_in_both_notations(launch):
    user = launch()
    user.press("E")
    dialog = user.dialog
    dialog.table.lines.edit.setPlainText("<b>A</b>\t25\t20\nB\t5\t2")
    user.click("Write the bonus as c √(ln t / n)")
    assert dialog.rule.c.edit.text() == "1.225"
    user.type("c", "1,5")
    user.press("Return")
    assert "1.5 × √(ln(31) / 5) ≈ 1.243" in working(user) and "<b>A</b>" in working(user)
    user.click("Write the bonus as c √(ln t / n)")
    assert "UCB (α = 4.5)" in working(user) and "pulls machine B." in working(user)
    dialog.rule.policy.set_policy(Exp3())
    assert "Exp3 cannot be worked" in working(user) and not dialog.make_sheet.isEnabled()
    dialog.table.lines.edit.setPlainText("2 3\n1 1")
    assert "wins must be from 0 to the pulls" in user.all_words(dialog)


def test_a_sheet_and_its_solutions_are_saved(launch, tmp_path):
    user = launch()
    user.press("E")
    for opener in ("Make an exercise sheet…", "A posterior"):
        assert user.dialog.width() <= 683 and user.dialog.height() <= 700
        for stop in tab_stops(user.dialog):
            assert stop.accessibleName() or stop.text()
        user.find(opener).click()
        user.return_to_window()
    user.dialog.students.edit.setPlainText("Ada\nGrace\nEmmy")
    sheet = save(user, "Save the sheet…", tmp_path / "sheet.pdf")
    assert len(re.findall(rb"/Type /Page\b", sheet)) == 3
    key = save(user, "Save the key…", tmp_path / "key.pdf")
    assert len(re.findall(rb"/Type /Page\b", key)) == 1
    user.click("LaTeX")
    sheet = save(user, "Save the sheet…", tmp_path / "sheet.tex").decode()
    solutions = save(user, "Save the solutions…", tmp_path / "solutions.tex").decode()
    rows = re.compile(r"^\d & \d+ & \d+", re.M)
    assert rows.findall(sheet) == rows.findall(solutions) and len(rows.findall(sheet)) == 9
    assert "Emmy" in sheet and "Step 1" not in sheet and solutions.count("Step 1") == 3
    assert "The posterior is Beta(a, b)" in sheet and solutions.count("Its mean lies") == 3


def test_a_running_duel_has_neither_exercises_nor_a_gif(launch):
    user = launch("--mode duel")
    user.press("1", "E")
    [gif] = [command for command in user.play.commands if "GIF" in command.title]
    assert user.dialog is None and not gif.enabled()


def test_a_round_in_real_units_with_late_reports_is_worked_as_the_policy_sees_it(launch):
    user = launch()
    world = RecordedMachines([[210, 230], [250, 310]], batch=4)
    user.play.controller.show_game(new_game(world, ["ucb"], rounds=40, seed=1), 22)
    user.return_to_window()
    user.press("E")
    seen = user.game.players[0].evidence_after(22)
    best = max(seen.averages[:, 0] + (1.5 * math.log(21) / seen.pulls[:, 0]) ** 0.5)
    assert "t = 21." in working(user) and f"upper bound is {best:.3f}" in working(user)


def test_thompsons_draws_in_real_units_are_scaled_too(launch):
    user = launch()
    user.play.controller.show_game(
        new_game(RecordedMachines([[10, 30], [30, 10]]), ["thompson"], seed=1), 9
    )
    user.return_to_window()
    user.press("E")
    assert "tosses a coin" in working(user)
    user.dialog.table.kind.setCurrentIndex(0)  # These payouts do scale to just 0 and 1.
    best = (user.play.controller.snapshot.followed.belief.scores.max() - 10) / 20
    assert float(re.search(r"highest draw is (\S+),", working(user))[1]) == round(best, 4)


@pytest.mark.parametrize(
    ("payouts", "said"),
    [
        ([[0], [1]], "a win here is a pull that did not fail"),
        ([[20], [220]], "220 counts as 0, and 20 as 1"),
    ],
)
def test_where_lower_is_better_the_low_payouts_are_the_wins(launch, payouts, said):
    user = launch()
    user.play.controller.show_game(
        new_game(RecordedMachines(payouts, better="lower"), ["ucb"], seed=1), 20
    )
    user.return_to_window()
    user.press("E")
    table = user.dialog.table.lines.value()
    assert table.wins == (table.pulls[0], 0) and said in user.all_words(user.dialog)
    user.dialog.table.lines.edit.setPlainText("3 1\n4 2")
    assert said not in user.all_words(user.dialog)
