"""A duel's race, result and review, and a class's results."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy import stats

from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.scores import chance_ranges
from tests.gui import parts
from tests.gui.classroom.test_challenge import SAMPLES, open_results
from tests.gui.sight import assert_histogram, extent, see


def duel(launch, rounds):
    """The user, and the keys of the machines that always and never pay."""
    opponents = "--policy greedy --policy explore_then_commit:m=5"
    user = launch(f"--mode duel --means 0 1 --rounds {rounds} {opponents}", size=(1280, 900))
    means = parts.dealt_means(user)
    return user, str(means.index(1) + 1), str(means.index(0) + 1)


def test_the_race_draws_what_each_has_won(launch):
    user, good, bad = duel(launch, 30)
    user.press(*bad * 10, *good * 10)
    picture, t = parts.chart(user, 3), np.arange(10, 21)
    x, y = picture.x_axis(), picture.y_axis()
    for name, lost in (("You", 10), ("Greedy", 1), ("E", 5)):
        picture.assert_line(picture.word(name).ink, x(t), y(t - lost))


def test_the_result_marks_your_regret_among_the_opponents(launch):
    user, good, bad = duel(launch, 20)
    user.press(*bad * 13, *good * 7)
    picture = parts.chart(user, 2)
    lanes = {"Lower than in 0 runs of Greedy": [1], "Lower than in 0 runs of E": [5]}
    assert_histogram(picture, lanes)
    mark = picture.strength(picture.word("You: 13").ink).sum(axis=0).argmax()
    assert mark == pytest.approx(picture.x_axis()(13), abs=2.5)


def test_the_review_shows_thompsons_chance_of_each_pull(launch):
    user, good, bad = duel(launch, 101)  # Too long to be graded.
    keys = good + bad + good + good + bad + bad + good + bad
    user.press(*keys)
    user.play.controller.resign()
    user.click("Review")
    table = parts.review_table(user, len(keys))
    picture, model = see(table.viewport()), table.model()
    heads = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
    for move, key in enumerate(keys):
        wins, losses = keys[:move].count(good), keys[:move].count(bad)
        loser = stats.beta(1, 1 + losses)
        good_is_best = stats.beta(1 + wins, 1).expect(loser.cdf)
        cell = model.index(move, heads.index("Thompson:\nthis pull"))
        chance = good_is_best if key == good else 1 - good_is_best
        assert float(cell.data().strip("%")) == pytest.approx(100 * chance, abs=0.51)
        box = table.visualRect(cell)
        assert table.viewport().rect().contains(box)
        written = picture.strength(parts.colours().text, paper=parts.colours().card) > 0.5
        extent(written[box.top() : box.bottom(), box.left() : box.right()].any(axis=0))


def test_the_class_is_drawn_above_ucb_and_thompson(launch):
    user = launch(size=(1600, 1000))
    open_results(user, SAMPLES)
    challenge = Challenge.from_code("V7X0A-80Z74-53Q5P-6TZD6")
    user.click("By regret")
    ucb, thompson = chance_ranges(challenge)["regret"].plays.values()
    lanes = {"2 ranked games": [0, 0.4], "UCB": ucb, "Thompson": thompson}
    assert_histogram(parts.chart(user, 3), lanes)
