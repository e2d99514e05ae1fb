"""What docs/teaching.md tells a teacher to do and to expect, in the projector view."""

import numpy as np
import pytest

from bandit_engine.proof import Tag


def idle(user):
    user.wait_until(lambda: not user.play.controller.playback.busy)
    return user.play.controller.snapshot.followed


def test_regret(launch):
    user = launch("--means 0.3 0.5 0.7 --seed 1")
    user.press("F11", "T", *"11122333")
    assert "gap 0.4 × 3" in user.machines[0].accessibleDescription()
    user.press(*"333")
    assert user.play.regret.view.chart.lines[0].y[5:] == pytest.approx(1.6)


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
    user.press("Home")
    user.click("Next failure")
    assert "No failed interval" in user.notice
    user.type("α", "0.1")
    user.click("Next failure")
    user.wait_until(lambda: " failed: " in user.play.proof.sentence.text())

    user.press("B", "Ctrl+Z", "F", "Ctrl+G")
    user.type(user.dialog.field.edit, "12")
    user.press("Return", "P")
    user.click("× 100")
    question = user.play.predict.tool.question
    assert list(user.scores()) == ["UCB (α = 3)", "Thompson"]
    assert question.redraw_wins / 100 == pytest.approx(question.chances, abs=0.15)


def test_the_lab(launch):
    user = launch()
    user.press("F11", "Ctrl+3", "Ctrl+E")
    user.choose("Thompson against greedy")
    user.type("Runs", "2000")
    finals = []
    for alpha in ("3", "0.5"):
        user.type("α", alpha)
        user.wait_until(lambda: user.window.lab.plot.runner.done)
        finals.append([shown.result.regret for shown in user.window.lab.plot.showing().current])
    (thompson, _, ucb), (_, _, bolder_ucb) = finals
    assert (thompson, ucb) == pytest.approx((11, 41), abs=1) and bolder_ucb < (thompson + ucb) / 2
