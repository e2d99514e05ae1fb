import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_engine import InputError, Machines, new_game
from bandit_engine.play.duel import duel_result, placing
from tests.tours import given_toured

ROUNDS = 80
seeds = st.integers(0, 2**64 - 1)
means = st.lists(st.sampled_from([0, 1, 0.5]) | st.floats(0, 1), min_size=2, max_size=6)
machines = st.builds(Machines, means, st.sampled_from(["bernoulli", "beta", "gaussian"]))
policies = st.sampled_from(
    [
        "ucb",
        "ucb:alpha=0.2",
        "thompson",
        "thompson:a=0.5,b=3",
        "greedy",
        "epsilon_greedy:epsilon=0.3",
        "epsilon_greedy:decay=5,step=0.2",
        "epsilon_greedy:initial=2,step=0.1",
    ]
)


def played(machines, policies, seed):
    game = new_game(machines, policies, rounds=ROUNDS, seed=seed)
    game.seek(ROUNDS)
    return game


@given(machines, policies, seeds)
def test_both_regret_formulas_agree(machines, policy, seed):
    snapshot = played(machines, [policy], seed).snapshot(reveal=True)
    [standing], seen = snapshot.standings, snapshot.followed
    best = max(machines.means)
    by_round = sum(best - machines.means[choice] for choice in seen.choices)
    by_machine = sum((best - mean) * n for mean, n in zip(machines.means, seen.pulls, strict=True))
    luck = sum(seen.rewards) - sum(machines.means[choice] for choice in seen.choices)
    assert standing.score.regret == pytest.approx(by_round) == by_machine
    assert snapshot.truth.regrets.sum() == pytest.approx(by_round)
    assert standing.score.luck == pytest.approx(luck, abs=1e-9)
    assert standing.score.realised_regret == pytest.approx(ROUNDS * best - sum(seen.rewards))
    assert (np.diff(standing.score.regret_curve) >= 0).all()


@given(machines, policies, seeds, st.lists(st.integers(0, ROUNDS), min_size=1, max_size=5))
def test_a_seek_equals_a_replay(machines, policy, seed, targets):
    jumper, stepper = (new_game(machines, [policy], rounds=ROUNDS, seed=seed) for _ in range(2))
    for target in targets:
        jumper.seek(target)
    for step in range(targets[-1] + 1):
        stepper.seek(step)
    jumped, stepped = (dataclasses.asdict(g.snapshot().followed) for g in (jumper, stepper))
    for log in ("choices", "rewards"):
        jumped[log] = jumped[log][: targets[-1]]
    np.testing.assert_equal(jumped, stepped)


@given_toured(machines, policies, policies, seeds, quick=10, tour=40)
def test_an_added_opponent_changes_nobodys_game(machines, policy, newcomer, seed):
    alone = played(machines, [policy], seed).snapshot().followed
    joined = new_game(machines, [policy], rounds=ROUNDS, seed=seed)
    joined.seek(30)
    joined.add_agent(newcomer)
    joined.seek(ROUNDS)
    assert joined.snapshot(0).followed.rewards.tolist() == alone.rewards.tolist()
    assert joined.snapshot(0).followed.choices.tolist() == alone.choices.tolist()
    if newcomer != policy:
        second = played(machines, [newcomer, policy], seed).snapshot(1).followed
        assert second.choices.tolist() == alone.choices.tolist()


@given(machines, policies, policies, seeds)
def test_the_nth_pull_of_a_machine_pays_everyone_the_same(machines, first, second, seed):
    game = played(machines, [first, second], seed)
    one, other = game.snapshot(0).followed, game.snapshot(1).followed
    for machine in range(len(machines)):
        mine, theirs = one.rewards[one.choices == machine], other.rewards[other.choices == machine]
        shared = min(len(mine), len(theirs))
        assert mine[:shared].tolist() == theirs[:shared].tolist()


def test_the_same_policy_twice_has_two_names_and_two_games():
    game = played([0.5, 0.5, 0.5], ["thompson", "thompson"], seed=1)
    assert [s.label for s in game.snapshot().standings] == ["Thompson", "Thompson #2"]
    assert game.snapshot(0).followed.choices.tolist() != game.snapshot(1).followed.choices.tolist()


def test_a_different_pull_in_the_past_replaces_the_future():
    game = new_game([0.2, 0.8], ["ucb"], mode="practice", seed=1)
    for _ in range(40):
        game.pull(0)
    before = game.snapshot()
    game.seek(33)
    assert game.pull(0) is None and game.last_round == 40
    old_line = game.pull(1)
    assert game.snapshot().followed.choices.tolist() == [0] * 34 + [1]
    assert before.followed.choices.tolist() == [0] * 40
    game.restore(old_line)
    assert (game.round, game.last_round) == (34, 40)
    game.seek(40)
    assert game.snapshot().followed.pulls.tolist() == [40, 0]


def duel(rounds=25, seed=123_456):
    machines = Machines([0, 1, 0], names=["dud", "jackpot", "flop"])
    return new_game(machines, ["greedy"], mode="duel", rounds=rounds, seed=seed)


def test_a_duel_in_progress_holds_no_secret():
    game = duel()
    for _ in range(19):
        game.pull(0)
    snapshot = game.snapshot(follow=1, reveal=True)
    you, greedy = snapshot.standings
    assert (snapshot.truth, snapshot.open_book, you.score, greedy.score) == (None,) * 4
    assert snapshot.followed.choices.tolist() == [0] * 19
    assert (greedy.as_of_round, greedy.winnings_curve.tolist()) == (15, [0, 3, 8, 13])
    assert "jackpot" not in repr(snapshot) and "123456" not in repr(snapshot)
    for forbidden in (lambda: game.seek(3), lambda: game.add_agent("ucb")):
        with pytest.raises(InputError):
            forbidden()
    with pytest.raises(InputError):
        duel_result(game)


def test_a_duel_shuffles_its_machines():
    assert {duel(seed=seed).env.means_at(0).tolist().index(1) for seed in range(30)} == {0, 1, 2}


def test_a_duel_opens_up_at_its_end():
    game = duel()
    for _ in range(25):
        game.pull(game.env.means_at(0).tolist().index(1))
    result = duel_result(game)
    assert [standing.winnings for standing in result.standings] == [25, 23]
    assert result.winners == (0,)
    game.seek(4)
    assert "jackpot" in game.snapshot().names
    with pytest.raises(InputError, match="over"):
        game.pull(0)


def test_who_resigns_cannot_win():
    game = duel()
    for _ in range(5):
        game.pull(game.env.means_at(0).tolist().index(1))
    game.resign()
    result = duel_result(game)
    assert (result.rounds, result.winners, result.standings[0].winnings) == (5, (1,), 5)


def test_a_placing_counts_equal_regrets_apart():
    assert dataclasses.astuple(placing(0.1 + 0.2, np.array([0.1, 0.3, 0.3, 0.5, 2, 3]))) == (
        3,
        2,
        1,
    )
