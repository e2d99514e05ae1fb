import multiprocessing
import os

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

DUEL = "--mode duel --means 0 1 0 --rounds 25 --policy greedy --seed 987654"


def best_key(user):
    return str(user.game.env.means_at(0).tolist().index(1) + 1)


def test_nothing_gives_the_truth_away(launch):
    user = launch()
    user.press("Ctrl+N")
    user.click("Duel")
    user.click_item(user.dialog.machines.kinds, 7)
    user.type("Means", "0.137 0.862")
    user.type("Names, if you like", "dud, jackpot")
    user.type("Seed", "987654")
    user.click("Start")
    user.press(*"1212121212121", "Left", "Home", "T", "F", "Ctrl+G", "Ctrl+Z")
    QTest.mouseClick(user.play.play_controls.timeline, Qt.MouseButton.LeftButton, pos=QPoint(40, 9))
    user.click("Thompson")
    assert user.round_text == "Round 13 of 100" and user.dialog is None
    assert [cells[1] == "?" for cells in user.scores().values()] == [False, True, True]
    assert [line.x[-1] for line in user.play.regret.view.chart.lines] == [10, 10, 10, 13]
    user.press("Ctrl+N")
    words = user.all_words().lower()
    for secret in ("jackpot", "987654", "0.137", "0.862", "regret", "luck", "true mean"):
        assert secret not in words


def test_the_end_of_a_duel(launch):
    user = launch(DUEL)
    user.press(*best_key(user) * 25)
    result = user.play.result
    assert result.isVisible() and result.headline.text() == "You win!"
    assert [row.entry.cells[-1] for row in result.ledger.rows] == ["25", "23"]
    assert "true mean 1" in user.all_words() and "seed 987654" in user.all_words()
    user.wait_until(lambda: result.comparison.view.chart.bars)
    assert result.comparison.view.chart.bars[0].label == "Lower than in 1,000 runs of Greedy"
    user.press("Home", "Right")
    user.click("Greedy")
    assert user.round_text == "Round 1 of 25" and "Why machine" in user.play.why.title.text()
    user.click("Result")
    assert result.isVisible()
    assert user.window.close() and multiprocessing.active_children() == []


def test_leaving_asks_first(launch):
    user = launch(DUEL)
    user.press("1")
    user.click("Practice")
    user.click("Cancel")
    assert user.game.hidden and user.find("Duel").isChecked()
    user.click("Watch")
    user.click("Resign and leave")
    assert user.find("Watch").isChecked() and user.round_text == "Round 0 of 25"


def test_resigning_shows_the_result_so_far(launch):
    user = launch(DUEL)
    assert not user.play.why.resign.isEnabled()
    user.press("1", "2")
    user.click("Resign")
    user.click("Resign")
    assert user.play.result.headline.text() == "You resigned after 2 rounds"
    user.click("Duel")
    assert user.game.hidden and user.game.setup.seed != 987654


def dies(job, rounds):
    os._exit(1)


def test_a_dead_worker_gives_a_message(launch, monkeypatch):
    monkeypatch.setattr("bandit_gui.play.duel_result.comparison_scores", dies)
    user = launch(DUEL)
    user.press(*"1" * 25)
    chart = user.play.result.comparison.view
    user.wait_until(lambda: "stopped unexpectedly" in chart.chart.empty_text + chart.chart.note)
