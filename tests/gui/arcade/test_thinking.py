from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation
from scipy import ndimage, stats

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.arcade.reasoning import Habit
from bandit_engine.lessons import built_in_lessons
from bandit_gui.arcade.thoughts import LESSONS
from bandit_gui.widgets.look import apply_look, look, theme
from tests.gui.arcade.playing import begin_match, pull
from tests.gui.arcade.thinking import RUNG, facts
from tests.gui.sight import Axis, extent, see, stretches
from tests.tours import toured


def think(user, rung, coins=None):
    """Play a match, or resign it after so many coins, and ask how the opponent thought."""
    user.play.start(match(rung, 5))
    for _ in range(coins or user.game.setup.rounds):
        user.play.controller.pull(0)
    if coins:
        user.play.controller.resign()
    user.return_to_window()
    user.press("H")
    assert user.window.arcade.thinking.isVisible()
    return user.window.arcade.thinking


def is_moving(page):
    return page.bank.picture.change.state() is QAbstractAnimation.State.Running


class Drawing:
    """The picture at rest, read by its axis and by where the machines stand."""

    def __init__(self, user, rung):
        page = user.window.arcade.thinking
        page.bank.picture.change.setCurrentTime(page.bank.picture.change.duration())
        user.wait_until(lambda: not is_moving(page))
        self.known, self.picture = facts(rung, user.game), see(page.bank.picture)
        self.xs = [machine.geometry().center().x() for machine in page.bank.machines]
        self.pitch = page.bank.machines[0].width()
        self.foot = round(self.picture.words[0].box.top())  # The key is written first.
        ticks = [
            (float(word.text.split()[0].rstrip("%")) / (100 if "%" in word.text else 1), word.y)
            for word in self.picture.words
            if word.box.right() < page.bank.machines[0].x() and word.y < self.foot
        ]
        self.y = ticks and Axis(ticks, -1, log=False)

    def ink(self, machine):
        """How far each pixel of a machine's column is from the column's background."""
        left = self.xs[machine] - self.pitch // 2 + 4
        pixels = self.picture.pixels[: self.foot - 8, left : left + self.pitch - 8]
        ink = np.abs(pixels - pixels[28, 0]).max(axis=2)
        ink[:29] = 0  # The caption.
        return ink

    def bar(self, machine, across):
        """The tops of the solid part and of the whole, at this share of the column's width."""
        ink = self.ink(machine)[:, round((0.5 + across) * (self.pitch - 8))]
        floor = self.y(0)
        return [
            next((top for top, end in stretches(ink > least, 4) if end > floor - 3), floor)
            for least in (95, 30)
        ]

    def caption(self, machine):
        words = self.picture.words
        [text] = [w.text for w in words if w.y < 28 and abs(w.x - self.xs[machine]) < 3]
        return text

    def places(self, colour):
        """The machines that have something of this colour above their bars."""
        band = self.picture.has(colour)[30 : round(self.y(1)) - 3]
        return [m for m, x in enumerate(self.xs) if band[:, x - 40 : x + 40].sum() > 220]


def go_to(user, rung, wanted):
    for now in range(user.game.last_round):
        user.play.controller.seek(now)
        if wanted(facts(rung, user.game)):
            return Drawing(user, rung)
    raise AssertionError("The match has no such round.")


def test_how_it_thought_and_the_way_back(launch):
    user = begin_match(launch, "Hopeful Pup")
    table, page, pup = user.window.arcade.table, user.window.arcade.thinking, user.game.players[1]
    rounds = user.game.setup.rounds
    user.press("H")
    assert table.isVisible()
    pull(user, np.argmax, rounds)
    result = table.title.text()
    user.click("How did it think?")
    known = facts(RUNG["ucb"], user.game)
    assert known.records[known.choice] < known.records.max()
    assert "has the better record" in page.speech.text()
    user.press("Home", *["Right"] * 8, "Left", "1")
    shown = [machine.state.pulls for machine in page.bank.machines]
    assert shown == np.bincount(pup.choices[:7]).tolist()
    assert f"machine {pup.choices[7] + 1}" in page.speech.text().lower()
    assert page.where.text() == f"Round 8 of {rounds}"
    user.click("Show the workings")
    assert user.play.why.isVisible() and user.round_text == f"Round 7 of {rounds}"
    assert user.play.why.title.text() == f"Why machine {pup.choices[7] + 1} next?"
    user.click("Back to the result")
    assert table.isVisible() and table.title.text() == result
    assert user.window.settings.values.simple


def test_its_lesson_and_the_way_back(launch):
    user = launch(None)
    page = think(user, RUNG["bayes_optimal"], coins=3)
    where = page.where.text()
    user.click("Take its lesson")
    assert user.window.learn.isVisible() and user.window.learn.title.text() == "Perfect play"
    user.press("Esc")
    user.click("Back to the match")
    assert page.isVisible() and page.where.text() == where and not user.notice
    user.press("L", "Ctrl+1", "Esc")
    assert user.window.arcade.table.isVisible()


def test_every_opponent_has_a_lesson():
    assert {LESSONS[Habit(rung.id)] for rung in RUNGS} <= set(built_in_lessons())


@pytest.mark.parametrize(
    "rungs", [[RUNG["ucb"]], pytest.param(RUNGS, marks=pytest.mark.tour)], ids=["one", "all"]
)
def test_a_match_resigned_after_one_coin(launch, rungs):
    user = launch(None)
    for rung in rungs:
        page = think(user, rung, coins=1)
        assert page.where.text().startswith("Round 1 of")
        assert Drawing(user, rung).caption(0)
        user.press("Right")
        assert page.where.text() == "You resigned" and "from 1 coin" in page.speech.text()
        assert see(page.bank.picture).word("no record")
        assert "chosen" not in page.bank.picture.accessibleDescription()


def test_the_pups_hope_stands_on_its_record_and_shrinks_where_it_pulled(launch):
    user, pup = launch(None), RUNG["ucb"]
    page = think(user, pup)
    before = Drawing(user, pup)
    known, y = before.known, before.y
    for machine, (record, score) in enumerate(zip(known.records, known.scores, strict=True)):
        assert before.bar(machine, 0.22) == pytest.approx([y(record), y(score)], abs=3.5)
        assert float(before.caption(machine)[10:-1]) == pytest.approx(100 * score, abs=0.5)
    assert f"a record of {known.records[0]:.0%}" in page.bank.picture.accessibleDescription()

    page.stepper.rounds.setValue(user.game.round + 1)
    assert is_moving(page)
    after, pulled = Drawing(user, pup), known.choice
    beside, _ = stretches(after.ink(pulled)[round(after.y(0)) - 6] > 30)
    thin, bar = (
        after.bar(pulled, np.mean(beside) / (after.pitch - 8) - 0.5),
        after.bar(pulled, 0.22),
    )
    assert thin[1] == pytest.approx(after.y(known.scores[pulled]), abs=3.5)
    hope = (after.known.scores - after.known.records)[pulled]
    assert bar[0] - bar[1] == pytest.approx(after.y(0) - after.y(hope), abs=5)

    apply_look(replace(look(), motion=False))
    page.stepper.rounds.setValue(1)
    assert not is_moving(page)
    start = Drawing(user, pup)
    tried, untried = start.known.pulls.argmax(), start.known.choice
    assert start.bar(untried, 0.22)[0] == start.y(0) and "anything" in start.caption(untried)
    assert start.bar(tried, 0.22)[1] == pytest.approx(start.y(start.known.scores[tried]), abs=3.5)


def test_the_robot_stacks_what_a_pull_teaches_on_its_chance(launch):
    user, robot = launch(None), RUNG["bayes_optimal"]
    think(user, robot)
    drawn = go_to(user, robot, lambda known: (known.scores - known.chances).max() > 0.06)
    for machine, parts in enumerate(zip(drawn.known.chances, drawn.known.scores, strict=True)):
        assert drawn.bar(machine, 0.2) == pytest.approx(drawn.y(np.array(parts)), abs=3.5)


@pytest.mark.parametrize("name", toured(["thompson", "bayes_ucb"]))
def test_a_belief_is_a_spread_with_its_guess_or_best_case(launch, name):
    user = launch(None)
    think(user, RUNG[name])
    # Two lopsided beliefs, so that one upside down would show.
    drawn = go_to(user, RUNG[name], lambda known: np.sum(np.abs(known.chances - 0.5) > 0.1) >= 2)
    known, values = drawn.known, np.linspace(0.04, 0.96, 24)
    for machine, score in enumerate(known.scores):
        ink = drawn.ink(machine)
        mark = stretches(np.sum(ink > 125, axis=1) >= 8, 4)
        assert min(abs(np.mean(each) - drawn.y(score)) for each in mark) < 2
        if machine == user.game.players[1].choices[user.game.round - 1]:
            continue  # Its earlier outline is drawn too.
        wins, losses = known.wins[machine], known.pulls[machine] - known.wins[machine]
        lines = np.array([0.5, score, known.scores.max()])
        clear = values[np.abs(values[:, None] - lines).min(axis=1) > 0.05]
        clear = clear[(machine != known.choice) | (np.abs(clear - score) > 0.17)]
        widths = np.array([np.sum(ink[round(drawn.y(value))] > 25) for value in clear])
        density = stats.beta.pdf(clear, wins + 1, losses + 1)
        assert widths.max() > 20
        assert widths == pytest.approx(density * widths.max() / density.max(), abs=9)


def test_the_cat_has_a_heart_on_its_favourite_and_chases_wool_on_a_whim(launch):
    user, cat = launch(None), RUNG["epsilon_greedy"]
    think(user, cat)
    for whim in (True, False):
        drawn = go_to(
            user,
            cat,
            lambda known, whim=whim: (
                known.pulls.all() and known.whim == whim and (known.choice in known.highest) != whim
            ),
        )
        known = drawn.known
        assert drawn.places(theme().danger) == known.highest
        assert drawn.places(theme().accent) == [known.choice] * whim
        tops = [drawn.bar(machine, 0.2)[0] for machine in range(len(drawn.xs))]
        assert tops == pytest.approx(drawn.y(known.records), abs=3.5)
    assert drawn.picture.word(f"a whim, in {cat.policy.epsilon:.0%} of rounds")


def test_the_mule_fills_its_slots_and_then_locks_in(launch):
    user, mule = launch(None), RUNG["explore_then_commit"]
    think(user, mule)
    slots, count = mule.policy.m, len(user.game.env)
    assert user.game.round == slots * count
    for now in (slots * count - 1, slots * count, user.game.last_round - 1):
        user.play.controller.seek(now)
        drawn = Drawing(user, mule)
        for machine in range(count):
            ink = drawn.ink(machine)[:, round(0.62 * drawn.pitch)]
            fills = np.array([ink[round(drawn.y(slot + 0.5))] for slot in range(slots)])
            wins, made = int(drawn.known.scores[machine]), min(drawn.known.pulls[machine], slots)
            expected = [2] * wins + [1] * (made - wins) + [0] * (slots - made)
            assert np.digitize(fills, [10, 95]).tolist() == expected
        above = [drawn.ink(m)[: round(drawn.y(slots)) - 4].max() > 95 for m in range(count)]
        assert np.flatnonzero(above).tolist() == [drawn.known.choice] * (now >= slots * count)


def test_the_dice_are_alike_and_one_has_come_up(launch):
    user = launch(None)
    think(user, RUNG["random"])
    drawn = Drawing(user, RUNG["random"])
    count = len(drawn.xs)
    for machine in range(count):
        assert drawn.caption(machine) == f"1 in {count} to be picked"
        ink = drawn.ink(machine) > 95
        (top, bottom), (left, right) = extent(ink.any(axis=1)), extent(ink.any(axis=0))
        assert (ink[top:bottom, left:right].mean() > 0.5) == (machine == drawn.known.choice)
        assert ndimage.label(ink if machine != drawn.known.choice else ~ink)[1] - 1 == machine + 1
