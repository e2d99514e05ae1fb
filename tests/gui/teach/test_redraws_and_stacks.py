"""Predict's bars and the regret stacks, as they are painted."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QColor

from bandit_engine import Game, Machines
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.play.snapshots import Truth
from bandit_engine.policies import Thompson
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_gui.learn.regret_stack import _Stacks
from bandit_gui.teach.redraw_bars import RedrawBars
from bandit_gui.widgets.look import theme


def painted(widget, colour):
    """Which pixels have this colour, as rows × columns."""
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return pixels == QColor(colour).rgba()


@pytest.fixture
def shown(application, qtbot):
    def sized(widget):
        qtbot.addWidget(widget)
        widget.resize(524, 346)
        return widget

    return sized


def test_a_bar_is_as_long_as_its_share_and_its_mark_stands_at_the_chance(shown):
    bars = shown(RedrawBars())
    bars.show_wins(np.array([1, 7, 2]), np.array([0.25, 0.7, 0.05]), Setting(3, 10))
    fill, marks = painted(bars, theme().muted), painted(bars, theme().gold)
    for middle, share, chance in ((10, 0.1, 0.25), (30, 0.7, 0.7), (50, 0.2, 0.05)):
        assert (fill[middle, 80:480].nonzero()[0].max() + 1) / 400 == pytest.approx(share, abs=0.01)
        assert marks[middle, 80:480].nonzero()[0].mean() / 400 == pytest.approx(chance, abs=0.01)


def test_the_least_likely_of_many_machines_share_a_bar(shown):
    bars = shown(RedrawBars())
    bars.show_wins(
        np.array([1, 40, 2, 20, 30, 7]), np.array([2, 41, 3, 19, 29, 6]) / 100, Setting(6, 10)
    )
    said = bars.accessibleDescription()
    assert said.startswith("Machine 2: 40% of the redraws, chance 41%. Machine 4: 20%")
    assert said.endswith("The others: 3% of the redraws, chance 5%.")


@pytest.mark.parametrize("payout", ["bernoulli", "beta", "gaussian"])
@pytest.mark.parametrize("rounds", [1, 12])
def test_many_redraws_settle_on_the_chances_and_each_batch_is_new(payout, rounds):
    game = Game(Setup(Mode.WATCH, Machines([0.3, 0.5, 0.7], payout), (Thompson(),), 50, seed=5))
    game.seek(rounds)
    player = game.players[0]
    question = PredictionQuestion(player, player.move(player.evidence_after(rounds), rounds))
    question.redraw(10_000)
    first = question.redraw_wins.copy()
    assert first.sum() == 10_000 and first / 10_000 == pytest.approx(question.chances, abs=0.02)
    question.redraw(10_000)
    assert abs(question.redraw_wins - 2 * first).max() > 1


def stacked(shown, gaps, choices, costs=None):
    """`costs` are those of gaps that have changed."""
    stacks, choices, gaps, steady = shown(_Stacks()), np.array(choices), np.array(gaps), not costs
    seen = SimpleNamespace(choices=choices, pulls=np.bincount(choices, minlength=len(gaps)))
    costs = gaps[choices] if steady else np.array(costs)
    stacks.show_truth(Truth(1 - gaps, gaps, np.bincount(choices, costs), steady, costs.copy), seen)
    return stacks


def test_a_block_is_what_its_pull_cost_then_though_the_gaps_have_changed(shown):
    stacks = stacked(shown, [1, 0], [1, 0, 1, 1], costs=[1, 1, 0.5, 0])
    assert stacks.accessibleDescription() == "Machine 1: 1.0. Machine 2: 1.5."
    assert painted(stacks, theme().player(2))[:, 215].sum() == pytest.approx(150, abs=3)


def test_the_stacks_hold_the_same_blocks_by_round_and_by_machine(shown):
    stacks = stacked(shown, [0, 0.5, 1], [2, 0, 1, 2, 1])
    second, third = (painted(stacks, theme().player(number)) for number in (2, 3))
    # From the floor up, at 100 pixels for a regret of 1: the middle of each half unit.
    heights = 324 - 25 - 50 * np.arange(6)
    for column, machines in ((5, [3, 3, 2, 3, 3, 2]), (215, [2, 2, 3, 3, 3, 3])):
        assert (2 * second + 3 * third)[heights, column].tolist() == machines


def test_a_machine_with_one_pull_among_thousands_keeps_its_block(shown):
    stacks = stacked(shown, [0.001, 1, 0.001], [0] * 1001 + [1] + [2] * 999)
    assert painted(stacks, theme().player(2))[:, 215].sum() == pytest.approx(100, abs=3)


@pytest.mark.parametrize(
    ("gap", "worked"),
    [(0.2, "0.2 × 3 = 0.6"), (0.25, "0.25 × 3 = 0.75"), (1 / 3, "0.333 × 3 ≈ 1.000")],
)
def test_a_stacks_product_is_exact_or_says_that_it_is_not(shown, gap, worked):
    assert stacked(shown, [0, gap], [1] * 3).accessibleDescription() == f"Machine 2: {worked}."
