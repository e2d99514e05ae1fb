import math

import pytest

from bandit_engine import Experiment, Machines, RecordedMachines, Thompson, new_game
from bandit_engine.lab.curve_charts import theory_lines
from bandit_gui.game.regret_chart import RegretOptions, game_chart


def shown_fields(form):
    return [name for name, field in form.fields.items() if field.isVisible()]


def test_thompson_shows_the_prior_that_suits_the_payouts(launch):
    user = launch()
    user.press("Ctrl+3")
    user.window.lab.open(Experiment(Machines([0.3, 0.7]), (Thompson(),), rounds=5, runs=2))
    lab = user.window.lab.form
    [form] = lab.policies.forms
    assert shown_fields(form) == ["a", "b"]
    lab.machines.payout.box.setCurrentIndex(2)
    assert shown_fields(form) == ["prior_mean", "prior_sd"]
    form.fields["prior_sd"].set_text("2")
    assert lab.value().policies == (Thompson(prior_sd=2),)
    lab.machines.payout.box.setCurrentIndex(0)
    assert shown_fields(form) == ["a", "b", "prior_sd"] and "Gaussian" in form.error.text()


def test_exp3s_bound_is_drawn_on_a_replay_in_a_game_and_in_the_lab(qapp):
    table = RecordedMachines([[1, 0] * 50, [0, 1] * 50], replay=True)
    game = new_game(table, ["ucb", "exp3"], seed=1)
    game.seek(100)
    in_game = game_chart(game.snapshot(), RegretOptions(bound=True)).lines[-1]
    [in_lab], _ = theory_lines(Experiment(table, ("ucb", "exp3"), rounds=100))
    for line in (in_game, in_lab):
        assert line.dashed and "Exp3" in line.label and line.x[-1] == 100
        assert line.y[-1] == pytest.approx(math.sqrt(400 * math.log(2)))
        assert line.y[0] == pytest.approx(line.y[-1] * 0.505)
