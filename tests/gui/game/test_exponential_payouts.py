"""A kind of payout that joins the registry is shown in its own words."""

import pytest

from bandit_engine.world.payouts import PAYOUTS
from tests.engine.world.exponential import Exponential
from tests.gui import parts


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(PAYOUTS, Exponential.name, Exponential)


def test_a_game_and_its_exercise_do_not_call_it_gaussian(launch):
    user = launch("--mode watch --means 0.5 1.5 --payout exponential --policy ucb")
    user.press(*["Right"] * 12)
    assert parts.followed(user).belief.name == "Approximate confidence interval, α = 3"
    assert "gauss" not in user.all_words().lower()
    user.command("Work out the next pull…")
    assert user.dialog.table.kind.currentText() == "Exponential payouts"
    working = user.dialog.view.toPlainText()
    assert "√(2 × 2² × 3 × ln(13)" in working and "gauss" not in working.lower()
