"""The solver and the grades, against exact fractions and values from another solver."""

import json
from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import InputError, RedrawnMachines, Uniform, grade, new_game, simulate
from bandit_engine.knowledge.perfect_play import ValueTable
from tests.engine.arcade.plain_recursion import worth

GRADED = json.loads((Path(__file__).parents[2] / "data/graded-games.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("machines", "rounds", "value"),
    [
        (2, 1, 0.5),
        (2, 2, 13 / 12),
        (2, 100, 64.918421),
        (3, 20, 13.465830955),
        (3, 30, 20.658855191),
        (4, 25, 17.777035245),
        (5, 20, 14.287338408),
        (4, 30, 21.588273583),
        (5, 25, 18.193087867),
    ],
)
def test_the_value_at_the_start(machines, rounds, value):
    graded = grade([], [], machines=machines, rounds=rounds)
    assert graded.expected == pytest.approx(value, abs=1e-6 if rounds == 100 else 1e-9)
    assert graded.expected_wins.tolist() == [graded.expected] and not len(graded.luck)


@pytest.mark.parametrize("game", GRADED, ids=lambda game: f"{game['machines']}x{game['rounds']}")
def test_known_games(game):
    graded = grade(
        game["choices"], game["rewards"], machines=game["machines"], rounds=game["rounds"]
    )
    assert graded.expected == pytest.approx(game["expected"], abs=1e-9)
    assert graded.given_away == pytest.approx(game["given_away"], abs=1e-9)
    assert ((graded.given_away == 0) == (np.array(game["given_away"]) == 0)).all()
    assert graded.expected_wins[-1] == pytest.approx(sum(game["rewards"]))


@pytest.mark.parametrize(("machines", "rounds"), [(2, 9), (3, 7), (4, 6), (5, 5)])
def test_every_action_value_of_random_games(machines, rounds):
    rng = np.random.default_rng(machines)
    for _ in range(20):
        choices, rewards = rng.integers(machines, size=rounds), rng.integers(2, size=rounds)
        graded, records = (
            grade(choices, rewards, machines=machines, rounds=rounds),
            [(0, 0)] * machines,
        )
        for index, (choice, won) in enumerate(zip(choices.tolist(), rewards.tolist(), strict=True)):
            exact = [float(worth(tuple(records), m, rounds - index)) for m in range(machines)]
            assert graded.action_values[index] == pytest.approx(exact, abs=1e-12)
            records[choice] = records[choice][0] + 1, records[choice][1] + won


def test_luck_averages_nothing_even_for_one_key():
    mean = 0
    for rewards in product((0, 1), repeat=6):
        chance = np.prod([(rewards[:n].count(x) + 1) / (n + 2) for n, x in enumerate(rewards)])
        mean += chance * grade([1] * 6, rewards, machines=3, rounds=6).luck
    assert mean == pytest.approx(np.zeros(6), abs=1e-12)


def test_a_game_in_progress_is_graded_as_its_start():
    whole = grade([0, 0, 1, 2], [0, 0, 1, 1], machines=3, rounds=4)
    part = grade((0, 0), [False, 0.0], machines=3, rounds=4)
    assert part.given_away.tolist() == whole.given_away[:2].tolist()
    assert part.luck.tolist() == whole.luck[:2].tolist()


def test_solving_may_be_left_off_and_is_finished_by_a_look_up():
    table, start = ValueTable(3, 20), np.zeros((3, 1), np.intp)
    assert len([*islice(table.solving(), 50)]) == 50
    assert table.values(start, start) == pytest.approx([13.465830955])
    assert not [*table.solving()]


@pytest.mark.parametrize(("machines", "rounds"), [(2, 100), (3, 40), (4, 30), (5, 25)])
def test_the_policy_gives_nothing_away_and_one_round_more_is_refused(machines, rounds):
    means = np.linspace(0.3, 0.6, machines)
    game = new_game(means, ["bayes_optimal"], rounds=rounds, seed=3)
    game.seek(rounds)
    log = game.players[0]
    assert not grade(log.choices, log.rewards, machines=machines, rounds=rounds).given_away.any()
    with pytest.raises(InputError, match=f"5 machines × 25 rounds, not {machines} machines × "):
        grade([], [], machines=machines, rounds=rounds + 1)
    with pytest.raises(InputError, match=f"at most {rounds} rounds on {machines} machines"):
        new_game(means, ["bayes_optimal"], rounds=rounds + 1)


def test_the_policy_wins_what_is_expected():
    world = RedrawnMachines(3, Uniform(0, 1))
    [result] = simulate(world, ["bayes_optimal"], rounds=20, runs=20_000, seed=1)
    assert result.reward == pytest.approx(13.465830955 / 20, abs=4 * result.reward_se)


@pytest.mark.parametrize(
    ("choices", "rewards", "size", "message"),
    [
        ([0], [1], (6, 5), "not 6 machines × 5 rounds"),
        ([0], [1], (50, 10**9), "not 50 machines × 1,000,000,000 rounds"),
        ([0], [1], (1, 5), "not 1 machine × 5 rounds"),
        ([], [], (2, 0), "not 2 machines × 0 rounds"),
        ([0], [1], (2.0, 5), "machines must be a whole number"),
        ([0, 1], [1], (2, 5), "2 choices and 1 reward"),
        ([0] * 3, [1] * 3, (2, 2), "2 rounds has no 3 pulls"),
        ([2], [1], (2, 5), "numbered 0 to 1, not 2"),
        ([-1], [1], (2, 5), "numbered 0 to 1, not -1"),
        ([0], [0.5], (2, 5), "0 or 1, not 0.5"),
        ([0], [float("nan")], (2, 5), "0 or 1, not nan"),
        ([0], ["1"], (2, 5), "a number, not '1'"),
        ("01", [1, 0], (2, 5), "choices must be a list"),
    ],
)
def test_bad_input_is_refused_by_name(choices, rewards, size, message):
    with pytest.raises(InputError, match=message):
        grade(choices, rewards, machines=size[0], rounds=size[1])


def test_choices_may_be_a_column_of_floats():
    choices, rewards = np.array([[0, 0], [0, 1]], float).T
    graded = grade(choices, rewards, machines=2, rounds=2)
    assert graded.given_away == pytest.approx([0, 1 / 2 - 1 / 3])
    with pytest.raises(InputError, match="numbered 0 to 1"):
        grade([0.5], [1], machines=2, rounds=2)
