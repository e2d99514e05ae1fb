"""A class that is taught from Play and the Lab, in the projector view."""

import numpy as np
import pytest

from bandit_engine.proof import Tag


def idle(user):
    user.wait_until(lambda: not user.play.controller.busy)
    return user.play.controller.snapshot.followed


def test_regret(launch):
    user = launch("--means 0.3 0.5 0.7 --seed 1")
    user.press("F11", "T", *"11122333")
    assert "gap 0.4 × 3" in user.machines[0].accessibleDescription()
    user.press(*"333")
    assert user.play.regret.view.chart.lines[0].y[5:] == pytest.approx(1.6)


@pytest.mark.tour
def test_ucb_its_proof_and_thompson(launch):
    user = launch("--mode watch --means 0.3 0.5 0.7 --rounds 1000 --seed 5")
    user.press("F11", *["PgDown"] * 3, "I")
    assert all("▲" in machine.accessibleDescription() for machine in user.machines)
    user.press(*["PgDown"] * 8, "P", *["3", "PgDown"] * 5)
    assert user.play.predict.tally.text().endswith(" of 5 right so far")
    user.press("P", "End", "T")
    seen = idle(user)
    assert seen.pulls[2] > 500 and np.ptp(seen.belief.scores) < 0.05

    user.press("B")
    assert set(idle(user).proof.tags.tolist()) == {Tag.BEST, Tag.FIRST, Tag.TOO_FEW}
    assert idle(user).proof.thresholds[:2] == pytest.approx([259.04, 1036.16], abs=0.01)
    user.press("Home")
    user.click("Next failure")
    assert "No failed interval" in user.notice
    user.type("α", "0.1")
    assert user.notice == ""
    user.click("Next failure")
    user.wait_until(lambda: " failed: " in user.play.proof.sentence.text())

    user.press("B", "Ctrl+Z", "F", "Ctrl+G")
    user.type(user.dialog.field.edit, "12")
    user.press("Return", "P")
    assert user.play.regret.view.chart.x.high == 100
    user.click("× 10,000")
    question = user.play.predict.tool.question
    assert list(user.scores()) == ["UCB (α = 3)", "Thompson"]
    assert question.redraw_wins / 10_000 == pytest.approx(question.chances, abs=0.01)


@pytest.mark.tour
def test_the_lab(launch):
    user = launch()
    user.press("F11", "Ctrl+3", "Ctrl+E")
    user.choose("Thompson against greedy")
    user.type("Runs", "2000")
    finals = []
    for alpha in ("3", "0.5"):
        user.type("α", alpha)
        user.wait_until(lambda: user.window.lab.plot.runner.done)
        finals.append(
            [shown.result.regret for shown in user.window.lab.plot.results_so_far().current]
        )
    (ucb, thompson, _), (bolder_ucb, _, _) = finals
    assert (thompson, ucb) == pytest.approx((11, 41), abs=1) and bolder_ucb < (thompson + ucb) / 2


def test_a_stuck_run_opens_with_the_truth_and_the_regret_of_its_bar(launch):
    user = launch()
    user.press("F11", "1")
    user.click("Realised")
    user.press("Ctrl+3", "Ctrl+E")
    user.choose("Greedy gets stuck")
    plot = user.window.lab.plot
    user.wait_until(lambda: plot.runner.done)
    [shown] = plot.results_so_far().current
    plot.open_run(shown.result.job, int(shown.result.regrets.argmax()))
    user.wait_until(lambda: user.round_text == "Round 100 of 100")
    assert user.play.reveal.isChecked()
    assert user.play.regret.view.chart.lines[0].y[-1] == pytest.approx(0.1 * 99)


def test_the_last_games_offer_goes_when_the_class_goes_on(launch):
    for going_on in ("1", "Ctrl+3"):
        user = launch()
        user.press("2")
        user.window.shut_down()
        user = launch()
        assert user.notice.startswith("Your last game is kept")
        user.press(going_on)
        assert user.notice == ""


def test_the_review_shows_all_its_columns_in_large_type(launch):
    user = launch("--mode duel --rounds 30")
    user.press("Ctrl++", "Ctrl++", *"12345" * 6)
    user.click("Review")
    table = user.play.review.table
    user.wait_until(lambda: len(table.rows) == 31 and not table.horizontalScrollBar().maximum())
    assert table.horizontalHeader().length() <= table.viewport().width()
