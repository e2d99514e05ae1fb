import re
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import what_if
from bandit_engine.arcade.better_pull import total
from bandit_engine.arcade.game_review import review_game, second_try, why_no_review
from bandit_engine.arcade.review_words import on_the_game, on_the_pull, on_the_round, on_the_try
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines, random_machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import RedrawnMachines


def duel(world, rounds, choices, seed=1, **more):
    """`choices` are in the world's order, whatever the shuffle."""
    game = Game(Setup(Mode.DUEL, world, ("ucb",), rounds, seed, **more))
    for machine in choices:
        game.pull(game.setup.order.index(machine))
    return game


def test_a_game_of_two_pulls_by_hand():
    # Perfect play expects 1/2 + (2/3 + 1/2) / 2 = 13/12. Staying after a loss costs 1/2 − 1/3.
    review = review_game(duel(Machines([0, 1]), 2, [0, 0]))
    assert on_the_game(review)[:2] == (
        "Your choices gave away 0.2 wins",
        "Perfect play expects 1.1 wins. Choices gave away 0.2, and luck took 0.9, counting how "
        "good the machines were. That makes 0.",
    )
    assert on_the_round(review, 0).point == "Any machine would do"
    heading, point, reason = on_the_round(review, 1)
    assert heading == "Round 2: the turning point" and "50% against 33%" in reason
    assert point == f"Machine {2 - review.choices[0]} was better, by 0.17 wins"


def test_where_lower_is_better_a_mistake_adds_failures():
    world = RecordedMachines([[1, 1], [0, 0]], better="lower")
    review = review_game(duel(world, 2, [0, 0]))
    assert review.expected_totals == pytest.approx([11 / 12, 3 / 2, 2])
    assert on_the_game(review).text == (
        "Perfect play expects 0.9 failures. Choices added 0.2, and luck added 0.9, counting how "
        "good the machines were. That makes 2."
    )
    _, point, reason = on_the_pull(review, 1)
    assert point.endswith("better, by 0.17 failures") and "lower chance of a failure" in reason
    assert "50% against 67%" in reason


def test_the_summary_adds_up_as_it_is_shown():
    dice = np.random.default_rng(1)
    for seed in range(40):
        game = duel(RedrawnMachines(2), 6, dice.integers(2, size=6).tolist(), seed)
        text = on_the_game(review_game(game)).text
        start, lost, way, luck, end = re.fullmatch(
            r"\D+([\d.]+) wins. Choices gave away ([\d.]+|.*nothing), and luck (\w+) (.+), "
            r"counting how good the machines were\. That makes (\d)\.",
            text,
        ).groups()
        gain = {"added": 1, "took": -1}[way] * float(luck) if way != "made" else 0
        total = float(start) - (0 if "nothing" in lost else float(lost)) + gain
        assert total == pytest.approx(int(end)) == game.person.winnings[6]


def test_a_total_has_the_tenths_of_a_result_however_small_it_is():
    voice = Voice(Setting(2, 9))
    said = [total(wins, voice) for wins in (0, 0.04, 0.07, 0.93)]
    assert said == ["no wins", "under 0.1 wins", "0.1 wins", "0.9 wins"]


def test_one_lucky_key_is_flawless_but_is_not_praised():
    review = review_game(duel(Machines([0, 1]), 9, [1] * 9))
    assert on_the_game(review).heading == "Your choices gave away no wins"
    assert on_the_round(review, 9).reason.endswith("so this game tested little.")


def test_it_says_when_the_means_were_not_drawn_as_it_assumes():
    drawn = random_machines(2, Machines([0, 1]).payout, seed=1)
    for world, says in ((Machines([0.2, 0.7]), True), (RedrawnMachines(2), False), (drawn, False)):
        note = on_the_game(review_game(duel(world, 2, [0, 1]))).note
        assert ("equally likely" in note) == says


def test_a_resigned_game_is_judged_as_far_as_it_went():
    game = duel(Machines([0, 1]), 2, [1])
    game.resign()
    review = review_game(game)
    assert "left 1.7 to expect when play stopped, after 1 of 2" in on_the_game(review).text
    assert "says nothing of the rounds that were not played" in on_the_round(review, 1).reason
    (again := second_try(game, 1)).pull(game.person.choices[0])
    assert "first try stopped after 1 round" in on_the_try(review, review_game(again), 1).text
    (game := duel(Machines([0, 1]), 2, [])).resign()
    assert on_the_game(review_game(game)).heading == "Nothing to review"


def test_nothing_is_told_of_a_secret_or_an_edited_game():
    playing, edited = duel(Machines([0, 1]), 3, [0]), duel(Machines([0, 1]), 3, [0] * 3)
    what_if.change_payout(edited, 0, 1, 1)
    resigned = duel(Machines([0, 1]), 3, [0], challenge="code", order_seed=2, shuffle=True)
    resigned.resign()
    for game, why in ((playing, "not ended"), (resigned, "resigned"), (edited, "What if")):
        assert why in why_no_review(game)
        for ask in (review_game, lambda game: second_try(game, 0)):
            with pytest.raises(InputError, match=why):
                ask(game)


@pytest.mark.parametrize("more", [{}, {"challenge": "code", "order_seed": 5, "shuffle": True}])
@pytest.mark.parametrize("seed", range(3))
def test_a_second_try_meets_the_same_payouts_in_a_game_of_its_own(seed, more):
    game = duel(RedrawnMachines(3), 12, [0, 1, 2] * 4, seed, **more)
    choices, setup = game.person.choices.tolist(), replace(game.setup)
    again = second_try(game, 4)
    assert again.last_round == 4
    for machine in choices[4:]:
        again.pull(machine)
    assert again.person.rewards.tolist() == game.person.rewards.tolist()
    second_try(game, 4).pull(choices[5])
    assert (game.person.choices.tolist(), game.setup) == (choices, setup)
