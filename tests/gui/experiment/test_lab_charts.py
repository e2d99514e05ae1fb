"""Each of the Lab's views, against the numbers that `simulate` gives."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from bandit_engine import UCB, EpsilonGreedy, Machines, simulate
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.sweeps import Axis, Sweep
from tests.gui import parts
from tests.gui.sight import Picture, assert_histogram, extent, words_written

MACHINES = Machines([0.4, 0.9, 0.15])
TWO = Experiment(MACHINES, (UCB(), EpsilonGreedy(epsilon=0.9)), rounds=60, runs=200, seed=3)
NAMES = ("UCB", "ε-greedy")
LATER = np.arange(10, 60, 2)  # Rounds in which the two lie apart.


def results(experiment):
    e = experiment
    return simulate(e.machines, e.policies, rounds=e.rounds, runs=e.runs, seed=e.seed)


@pytest.fixture
def user(launch):
    return launch(size=(1280, 900))


def assert_curves(picture, measure, unit=1, log=False, within=2.5):
    x, y = picture.x_axis(log), picture.y_axis()
    for name, result in zip(NAMES, results(TWO), strict=True):
        means = getattr(result.curves, measure).mean[LATER - 1]
        picture.assert_line(picture.word(name).ink, x(LATER), y(unit * means), within)


def test_the_curves_over_time(user):
    parts.open_in_lab(user, TWO)
    assert_curves(parts.lab_chart(user), "regret")
    user.click("% best")
    assert_curves(parts.lab_chart(user), "best", unit=100)
    user.click("Reward")
    assert_curves(parts.lab_chart(user), "reward")
    user.click("Regret")
    user.click("Log time")
    assert_curves(parts.lab_chart(user), "regret", log=True)


def test_the_bands_of_error_and_of_spread(user):
    alone = replace(TWO, policies=(EpsilonGreedy(epsilon=0.3),))
    parts.open_in_lab(user, alone)
    user.click("Spread")
    picture, regret = parts.lab_chart(user), results(alone)[0].curves.regret
    x, y, ink = picture.x_axis(), picture.y_axis(), picture.strength(picture.word("ε").ink)
    for t in (35, 55):
        mean, sd, column = regret.mean[t - 1], regret.sd[t - 1], ink[:, int(x(t))]
        assert extent(column > 0.08, 3) == pytest.approx((y(mean + sd), y(mean - sd)), abs=3)
        error, (top, bottom) = sd / math.sqrt(alone.runs), extent(column > 0.3, 3)
        # Each edge is that of the runs and one more, of the worst regret or of none.
        for edge, extreme, side in ((top, 0.75 * t, 1), (bottom, 0, -1)):
            shift = (extreme - mean) / (alone.runs + 1)
            assert edge == pytest.approx(
                y(mean + shift + side * 2 * math.hypot(error, shift)), abs=3
            )


def test_a_far_bound_goes_on_a_log_scale_above_the_curves(user):
    parts.open_in_lab(user, replace(TWO, machines=Machines([0.9, 0.4]), policies=(UCB(),)))
    user.click("Bounds")
    picture = parts.lab_chart(user)
    x, (y, above) = picture.x_axis(), picture.squeezed_y_axes(parts.colours().muted)
    # 2α ln t / Δ + 3Δ, and Δ ln t / KL(0.4, 0.9).
    bound = 12 * np.log(LATER) + 1.5
    slope = 0.5 * np.log(LATER) / (0.4 * math.log(0.4 / 0.9) + 0.6 * math.log(0.6 / 0.1))
    picture.assert_line(picture.word("Bound").ink, x(LATER), above(bound), within=4)
    picture.assert_line(picture.word("Lai").ink, x(LATER), y(slope), within=4)


def test_each_machine_has_a_bar_of_pulls_for_each_policy_and_ucbs_bound(user):
    longer = replace(TWO, rounds=400, runs=32, view=View.PULLS)
    parts.open_in_lab(user, longer)
    picture = parts.lab_chart(user)
    y, middles = picture.y_axis(), [picture.word(f"{n} (").x for n in (1, 2, 3)]
    aside = (middles[1] - middles[0]) * 0.3
    for name, result, side in zip(NAMES, results(longer), (-aside, aside), strict=True):
        ink = picture.strength(picture.word(name).ink)
        for x, pulls in zip(middles, result.pulls, strict=True):
            bar = extent(ink[:, int(x + side)] > 0.5, 6)
            assert bar == pytest.approx((y(pulls), y(0)), abs=2.5)
    ceilings = 6 * math.log(400) / np.array([0.5, 0.75]) ** 2 + 3
    picture.assert_line(picture.word("UCB").ink, np.array(middles[::2]) - aside, y(ceilings))


def test_the_histogram_counts_each_policys_runs(user):
    parts.open_in_lab(user, replace(TWO, view=View.HISTOGRAM))
    lanes = {name: result.regrets for name, result in zip(NAMES, results(TWO), strict=True)}
    assert_histogram(parts.lab_chart(user), lanes)


def test_the_sweep_joins_the_regrets_at_its_values(user):
    alphas = np.array([0.5, 1, 2, 6])
    parts.open_in_lab(user, replace(TWO, sweep=Sweep((Axis("alpha", alphas),)), view=View.SWEEP))
    picture = parts.lab_chart(user)
    x, y = picture.x_axis(), picture.y_axis()
    swept = results(replace(TWO, policies=tuple(UCB(alpha=alpha) for alpha in alphas.tolist())))
    along = np.linspace(0.5, 6, 12)
    regrets = np.interp(along, alphas, [each.regret for each in swept])
    picture.assert_line(picture.word("UCB").ink, x(along), y(regrets))
    picture.assert_line(picture.word("ε").ink, x(along), y(results(TWO)[1].regret))


def test_a_saved_png_shows_the_same_curves_on_light_paper(user, tmp_path):
    parts.open_in_lab(user, TWO)
    parts.lab_chart(user)
    user.click(parts.widgets(user, "ExportButton")[0])
    with words_written(width=2560) as words:
        user.choose("Save as PNG…")
    user.pick_file(tmp_path / "slide.png")
    user.wait_until(lambda: user.notice == "Saved slide.png.")
    picture = Picture(QImage(str(tmp_path / "slide.png")), words)
    assert picture.paper.min() > 240 and picture.word("Mean regret").y < 120
    assert_curves(picture, "regret", within=3)
