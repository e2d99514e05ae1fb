"""The timeline, the regret chart and the proof's ledger."""

import math

import numpy as np
import pytest

from bandit_engine.proof import Tag
from tests.gui import parts
from tests.gui.sight import extent, stretches


def swatch(key, tag):
    """The colour that the key shows beside this tag's name."""
    name = key.word(tag.label)
    return key.colour_at(name.box.left() - 11, name.y)


def timeline(user, rounds, ink=None):
    """Each lane's ink, by the number beside it, and the x at which a round ends."""
    picture, well = parts.picture_of(user, "Timeline"), parts.colours().well
    ink = picture.strength(ink or parts.chart(user).words[-1].ink, paper=well)
    numbers, middles = zip(*picture.y_ticks(), strict=True)
    half = (middles[1] - middles[0]) / 2
    assert numbers == (1, 2, 3) and half > 0
    left, right = extent(~picture.has(parts.colours().card)[round(middles[0])], 50)
    lanes = [ink[round(middle - half) + 1 : round(middle + half) - 1] for middle in middles]
    cursor = np.mean(extent(picture.has(parts.colours().gold)[10]))
    return lanes, lambda t: round(left + (right - left) * t / rounds), cursor


def test_each_pull_is_a_tick_in_its_lane_and_a_win_is_taller(launch):
    user, keys = launch("--means 0 1 1 --rounds 20"), "112313222331"
    user.press(*keys)
    lanes, x, cursor = timeline(user, 20)
    heights = np.array([[np.sum(lane[:, x(t + 0.5)] > 0.3) for lane in lanes] for t in range(20)])
    assert np.argwhere(heights).tolist() == [[t, int(key) - 1] for t, key in enumerate(keys)]
    assert 2 * heights[:, 0].max() < heights[:, 1:][heights[:, 1:] > 0].min()
    assert cursor == pytest.approx(x(len(keys)), abs=2)


def test_a_long_games_lanes_show_when_each_machine_was_pulled(launch):
    user = launch("--mode watch --means 1 0 0 --rounds 5000 --policy explore_then_commit:m=500")
    user.press("End")
    (best, *worse), x, _ = timeline(user, 5000)
    for lane in worse:
        assert extent(lane.max(axis=0) > 0.15) == pytest.approx((x(0), x(1500)), abs=4)
    assert best.max(axis=0)[x(10) : x(4950)].min() > 0.15
    assert best[:, x(100) : x(1400)].mean() < 0.8 * best[:, x(1600) : x(4900)].mean()


@pytest.mark.parametrize("log", [False, True])
def test_each_players_regret_curve(launch, log):
    user = launch("--means 0 1 --rounds 30 --policy explore_then_commit:m=2", size=(1280, 900))
    user.press(*"1" * 10, *"2" * 10, *"1" * 5)
    if log:
        user.click("Log time")
    picture, t = parts.chart(user, 2), np.arange(4, 26)
    x, y = picture.x_axis(log), picture.y_axis()
    yours = np.minimum(t, 10) + np.maximum(t - 20, 0)
    picture.assert_line(picture.word("You").ink, x(t), y(yours))
    picture.assert_line(picture.word("E").ink, x(t), y(2))
    assert picture.word("You").y == pytest.approx(y(15), abs=3)


def test_regret_realised_regret_and_the_bound_in_a_game_of_chance(launch):
    user = launch("--mode watch --means 0.1 0.8 --rounds 40 --policy ucb", size=(1280, 900))
    user.press("End")
    seen, t = parts.followed(user), np.arange(10, 40)
    regret, realised = np.cumsum(0.7 * (seen.choices == 0)), np.cumsum(0.8 - seen.rewards)
    for button, curve in (("Realised", realised), ("Realised", regret)):
        user.click(button)
        picture = parts.chart(user)
        x, y = picture.x_axis(), picture.y_axis()
        picture.assert_line(picture.word("UCB").ink, x(t), y(curve[t - 1]))
    user.click("Bound")
    picture = parts.chart(user, 2)
    _, above = picture.squeezed_y_axes(parts.colours().muted)
    bound = 6 * np.log(t) / 0.7 + 3 * 0.7
    picture.assert_line(picture.word("UCB bound").ink, picture.x_axis()(t), above(bound), within=4)


def test_failed_intervals_are_marked_on_the_timeline(launch):
    user = launch("--mode watch --means 0.3 0.8 0.5 --rounds 40 --seed 3 --policy ucb:alpha=0.1")
    user.press("End", "B")
    seen, key = parts.followed(user), parts.picture_of(user, "TagKey")
    for tag in (Tag.OVERESTIMATED, Tag.UNDERESTIMATED):
        lanes, x, _ = timeline(user, 40, swatch(key, tag))
        marked = [[lane[:, x(t + 0.5)].max() > 0.9 for lane in lanes] for t in range(40)]
        failed = np.flatnonzero(seen.proof.tags == tag)
        assert np.argwhere(marked).tolist() == [[t, seen.choices[t]] for t in failed]
    assert Tag.UNDERESTIMATED in seen.proof.tags or Tag.OVERESTIMATED in seen.proof.tags


@pytest.mark.parametrize(("alpha", "fails"), [(3, False), (0.1, True)])
def test_the_ledger_draws_each_machines_pulls_against_its_threshold(launch, alpha, fails):
    line = f"--mode watch --means 0.3 0.8 0.5 --rounds 200 --seed 3 --policy ucb:alpha={alpha}"
    user = launch(line, size=(1280, 900))
    user.press("End", "B")
    picture, key = parts.picture_of(user, "ProofLedger"), parts.picture_of(user, "TagKey")
    seen, failures = parts.followed(user), 0
    for machine, gap in ((0, 0.5), (2, 0.3)):
        row = round(picture.word(f"Machine {machine + 1}").box.bottom()) + 6
        mark, _ = extent(picture.strength(parts.colours().gold)[row] > 0.4)
        per_pull = mark / (2 * alpha * math.log(200) / gap**2 + 1)
        tags = seen.proof.tags[seen.choices == machine].tolist()
        for tag in (Tag.FIRST, Tag.TOO_FEW, Tag.OVERESTIMATED, Tag.UNDERESTIMATED):
            drawn = stretches(picture.has(swatch(key, tag))[row])
            length = sum(end - start for start, end in drawn)
            assert length == pytest.approx(tags.count(tag) * per_pull, abs=4, rel=0.04), tag
        failures += tags.count(Tag.OVERESTIMATED) + tags.count(Tag.UNDERESTIMATED)
    assert bool(failures) is fails
