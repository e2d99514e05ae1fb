"""A person as the house: what they may see, the verdict, and the game as a file."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import InputError, RiggedMachines, new_game, simulate
from bandit_engine.classroom.tournament import Rules
from bandit_engine.knowledge.dice import Dice
from bandit_engine.play.rigging import Rigging
from bandit_engine.policies import POLICIES
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.what_if import change_payout, take_over
from tests.tours import TYPICAL_POLICIES, toured


def house(policy, count=2, rounds=30, seed=1):
    return new_game(RiggedMachines(count), [policy], rounds=rounds, seed=seed, mode="practice")


def play(game, rig, until=None):
    while game.round < (until or game.setup.rounds):
        game.pull(rig(game.snapshot().rigging))
    return game.snapshot().rigging


def likeliest(rigging):
    return rigging.chances.argmax()


def test_the_rigged_machine_pays_0_and_the_others_1():
    game, rigs = house("exp3", count=3), np.random.default_rng(1).integers(3, size=30)
    rigging = play(game, lambda so_far: rigs[so_far.rounds])
    seen = game.snapshot().followed
    assert seen.rewards.tolist() == (seen.choices != rigs).tolist()
    assert rigging.won == seen.rewards.sum() == game.snapshot().standings[0].winnings
    best = 30 - np.bincount(rigs).min()
    assert game.snapshot().standings[0].score.regret == best - rigging.won
    assert not game.can_pull and rigging.chances is None


@pytest.mark.parametrize("count", toured([2, 4]))
@pytest.mark.parametrize("policy", ["ucb", "greedy", "thompson", "exp3"])
def test_only_reading_a_predictable_agent_starves_it(policy, count):
    for seed in range(2):
        dice = np.random.default_rng(seed)
        read, blind, lazy = (
            play(house(policy, count, seed=seed), rig)
            for rig in (likeliest, lambda _, dice=dice: dice.integers(count), lambda _: 0)
        )
        assert (read.verdict == "starved") == (policy in ("ucb", "greedy"))
        assert blind.verdict in ("not starved", "lucky")
        assert lazy.verdict == "not starved" and lazy.skill < 0


@pytest.mark.parametrize(
    ("machines", "rounds", "caught", "expected", "verdict"),
    [
        (2, 30, 29, 28.5, "starved"),
        (2, 30, 26, 17.0, "lucky"),  # Few wins, but the chances promised no such thing.
        (2, 30, 19, 15.0, "lucky"),
        (2, 30, 19, 18.0, "not starved"),
        (2, 30, 16, 24.0, "not starved"),  # Well read, and unlucky.
        (2, 30, 22, 22.0, "held down"),  # 22 or more of 30 tosses: 0.8%. But it won 8 of 15.
        (2, 30, 21, 21.0, "not starved"),  # 2.1%.
        (2, 6, 6, 6.0, "too short"),  # 1 in 64.
        (2, 1, 1, 0.5, "too short"),
        (2, 6, 2, 3.0, "too short"),
        (2, 7, 7, 7.0, "starved"),
        (10, 1000, 150, 145.0, "held down"),
    ],
)
def test_the_verdict(machines, rounds, caught, expected, verdict):
    rigging = Rigging(machines, np.zeros(rounds, int), caught, expected, 0, 0, 0, None)
    assert rigging.verdict == verdict
    assert replace(rigging, retries=1).verdict == "retried"


def test_skill_is_the_sum_of_the_chances_that_were_rigged():
    game = house("exp3:eta=0.5", rounds=2, seed=2)
    game.pull(machine := first_pull("exp3:eta=0.5", seed=2))
    # Caught at a chance of ½: that machine's loss is 2, and its weight exp(−1).
    chance = 1 / (1 + math.e)
    assert game.snapshot().rigging.chances[machine] == pytest.approx(chance)
    game.pull(machine)
    rigging = game.snapshot().rigging
    assert rigging.skill == pytest.approx(chance - 0.5) and rigging.favourites == 1
    assert rigging.luck == pytest.approx(rigging.caught - 0.5 - chance)


def first_pull(policy, seed):
    game = house(policy, rounds=2, seed=seed)
    game.pull(0)
    return game.snapshot().followed.last_choice


@pytest.mark.parametrize("name", toured(POLICIES, *TYPICAL_POLICIES))
def test_every_policys_chances_are_how_often_it_pulls(name):
    game, draws = house(name, count=3, rounds=24), 400
    agent, dice = game.agents[0], Dice(5, "test", [range(1)])
    for rounds in (1, 9):
        chances = play(game, lambda so_far: so_far.rounds % 2, until=rounds).chances
        seen, policy = agent.evidence_after(rounds), agent.policy
        tied = [policy.decide(seen, policy.draw(seen, dice)).candidates for _ in range(draws)]
        shares = np.mean([each[:, 0] / each.sum() for each in tied], axis=0)
        assert (abs(shares - chances) <= 4 * np.sqrt(chances * (1 - chances) / draws) + 2e-3).all()


@pytest.mark.parametrize("policy", ["ucb", "thompson", "exp3", "epsilon_greedy:initial=1"])
def test_a_snapshot_is_the_same_whatever_the_draw_will_be(policy):
    def shown(seed):
        game = house(policy, seed=seed)
        snapshot = game.snapshot(follow=1)
        game.pull(0)
        pull = game.snapshot().followed.last_choice
        game.seek(0)
        back = game.snapshot().followed
        assert back.next_choice is None and back.explanation is None
        return pickle.dumps((snapshot.followed, snapshot.rigging)), pull

    pictures, pulls = zip(*map(shown, range(8)), strict=True)
    assert len(set(pictures)) == 1 and set(pulls) == {0, 1}


def test_rigging_anew_forfeits_the_verdict_until_it_is_undone():
    game = house("ucb")
    play(game, likeliest)
    rigs, pulls = (player.choices.tolist() for player in game.players)
    game.seek(20)
    assert game.pull(rigs[20]) is None and not game.snapshot().rigging.retries
    before = game.pull(1 - rigs[21])
    assert game.last_round == 22 and game.snapshot().followed.choices[:21].tolist() == pulls[:21]
    game.seek(21)
    game.pull(rigs[21])  # Going back to the first rig does not hide it.
    assert play(game, likeliest).verdict == "retried"
    saved = unpack_game(game_bytes(SavedGame(game, 30))).game
    assert saved.snapshot().rigging.retries == 1
    game.restore(before)
    game.seek(30)
    assert game.snapshot().rigging.verdict == "starved"
    assert game.snapshot().followed.choices.tolist() == pulls


def test_playing_on_and_undoing_shows_nothing_of_the_draws_to_come():
    game = house("exp3:eta=0.000001", rounds=60)
    game.pull(0)
    game.seek(0)
    before = game.pull(1)
    play(game, lambda _: 0)
    peeked = game.snapshot().followed.choices
    game.restore(before)
    game.seek(1)
    assert play(game, lambda so_far: peeked[so_far.rounds]).caught < 45


@pytest.mark.parametrize("portable", [True, False])
@pytest.mark.parametrize(
    "policy", toured(["ucb", "thompson", "exp3", "successive_rejects"], "thompson")
)
@pytest.mark.parametrize("rounds", [0, 13])
def test_a_saved_game_goes_on_as_it_would_have(policy, portable, rounds):
    game = house(policy, count=3)
    for n in range(rounds):
        game.pull(n % 3)
    reopened = unpack_game(game_bytes(SavedGame(game, rounds), portable=portable)).game
    reopened.seek(rounds)
    first, second = play(game, likeliest), play(reopened, likeliest)
    assert (first.caught, first.expected) == (second.caught, second.expected)
    assert game.agents[0].choices.tolist() == reopened.agents[0].choices.tolist()


def test_what_makes_no_sense_says_why():
    game, world = house("ucb"), RiggedMachines()
    game.pull(0)
    for why, attempt in (
        ("The twin", lambda: simulate(world, ["ucb"], rounds=9, runs=2)),
        ("The twin", lambda: Rules(world, 9, 2, 1)),
        ("in Practice", lambda: new_game(world, ["ucb"])),
        ("in Practice", lambda: new_game(world, ["ucb"], mode="duel")),
        ("one agent at a time, not 2", lambda: new_game(world, ["ucb", "exp3"], mode="practice")),
        ("one agent at a time, not 0", lambda: new_game(world, mode="practice")),
        ("one agent at a time", lambda: game.add_agent("exp3")),
        ("needs its agent", lambda: game.remove_agent(1)),
        ("cannot wait for your rigs", lambda: house(OwnPolicy("mine.py"))),
        ("may not see", lambda: change_payout(game, 1, 1, 0)),
        ("may not see", lambda: take_over(game, 1, 1, "greedy")),
        ("at once", lambda: world.with_batch(5)),
        ("2 to 10 machines", lambda: RiggedMachines(11)),
    ):
        with pytest.raises(InputError, match=why):
            attempt()
    assert game.round == 1 and len(game.players) == 2
