"""The pictures that only lessons have."""

import math
from collections import Counter

import numpy as np
import pytest

from tests.gui import parts
from tests.gui.sight import extent, stretches

LESSON = """
format = "bandit-arcade-lesson"
version = 1
title = "Pictures"
summary = "One scene."
minutes = 1
scenes = [{{ name = "it", {scene} }}]
steps = [{{ title = "Look", scene = "it", text = "Here it is." }}]
"""


@pytest.fixture
def open_scene(launch, tmp_path):
    def opened(scene):
        (tmp_path / "lesson.toml").write_text(LESSON.format(scene=scene), "utf-8")
        return launch(f"'{tmp_path / 'lesson.toml'}'", size=(1280, 900))

    return opened


def chance_of_a_stop(tosses, stops):
    """Of a fair coin. `stops` is given the average so far, less ½, and the number of tosses."""
    going = {0: 1.0}
    for toss in range(1, tosses + 1):
        reached = Counter()
        for heads, chance in going.items():
            reached.update({heads: chance / 2, heads + 1: chance / 2})
        going = {n: chance for n, chance in reached.items() if not stops(n / toss - 0.5, toss)}
    return 1 - sum(going.values())


def test_the_stacks_hold_the_same_blocks_by_round_and_by_machine(launch):
    user, gaps = launch("--lesson regret", size=(1280, 900)), {"2": 0.2, "3": 0.5}
    user.press("PgDown", *"321322")
    picture, units = parts.picture_of(user, "_Stacks"), []
    inks = {key: picture.strength(picture.word(f"Machine {key}").ink) > 0.8 for key in gaps}
    for name, upwards in (("By round", "32322"), ("By machine", "22233")):
        x = round(picture.word(name).x) - 34
        blocks = sorted((*span, key) for key in gaps for span in stretches(inks[key][:, x], 4))
        assert "".join(key for _, _, key in reversed(blocks)) == upwards
        total = blocks[-1][1] - blocks[0][0]
        for top, bottom, key in blocks:
            assert bottom - top == pytest.approx(total * gaps[key] / 1.6, abs=3)
        units.append((blocks[0][0], blocks[-1][1]))
    assert units[0] == units[1] and picture.word("1.6").y < units[0][0]


def test_each_interval_lies_round_its_average_and_a_miss_is_red(open_scene):
    user = open_scene('kind = "coverage", mean = 0.6, samples = 20, delta = 0.5, seed = 4')
    user.click("Run 100 times")
    picture, colours = parts.picture_of(user, "_Intervals"), parts.colours()
    y, radius = picture.y_axis(), math.sqrt(math.log(2 / 0.5) / (2 * 20))
    averages = np.array(parts.numbers(user, "the intervals")["average"])
    red = picture.strength(colours.danger) > 0.4
    bars = (red | (picture.strength(colours.player(1)) > 0.4))[round(y(1)) :]
    columns = [(left + right) // 2 for left, right in stretches(bars.sum(axis=0) > 30)]
    dots = picture.strength(colours.text, stray=12) > 0.8
    for x, average in zip(columns, averages, strict=True):
        assert dots[int(y(average)) - 1 : int(y(average)) + 2, x].any() or abs(average - 0.6) < 0.01
        ends = y(min(average + radius, 1)), y(average - radius)
        assert np.add(extent(bars[:, x], 2), round(y(1))) == pytest.approx(ends, abs=4)
    missed = np.abs(averages - 0.6) > radius
    assert missed.any() and (red[:, columns].sum(axis=0) > 30).tolist() == missed.tolist()
    crosses = [word.x for word in picture.words if word.text == "×"]
    assert crosses == pytest.approx(np.array(columns)[missed], abs=2)
    assert picture.has(colours.gold).sum(axis=1).argmax() == pytest.approx(y(0.6), abs=2)


def test_the_chance_of_a_miss_when_looking_again_and_again(open_scene):
    picture = parts.chart(open_scene('kind = "peeking", delta = 0.2, alpha = 1, rounds = 100'), 3)
    x, y, looks = picture.x_axis(log=True), picture.y_axis(), [8, 12, 20, 40, 70, 95]
    for name, stops in {
        "Fixed": lambda off, s: abs(off) > math.sqrt(math.log(2 / 0.2) / (2 * s)),
        "With": lambda off, s: abs(off) > math.sqrt(math.log(s + 1) / (2 * s)),
    }.items():
        chances = [100 * chance_of_a_stop(tosses, stops) for tosses in looks]
        picture.assert_line(picture.word(name).ink, x(looks), y(chances))
    picture.assert_line(picture.word("δ").ink, x(looks), y(20), within=4)


def test_the_true_chance_against_the_shortcuts_limit(open_scene):
    picture = parts.chart(open_scene('kind = "shortcut", alpha = 2, rounds = 100'), 2)
    x, y, rounds = picture.x_axis(log=True), picture.y_axis(), [10, 18, 32, 56, 100]
    ratios = [
        t**2 * chance_of_a_stop(t - 1, lambda off, s, t=t: off > math.sqrt(math.log(t) / s))
        for t in rounds
    ]
    picture.assert_line(picture.word("The true").ink, x(rounds), y(ratios))
    picture.assert_line(picture.word("The shortcut").ink, x(rounds), y(1), within=4)
