"""A house guesses each pull, and that machine pays nothing."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import House, InputError, new_game, read_own_policy, simulate
from bandit_engine.play.own_agents import record_own
from bandit_engine.policies import POLICIES
from bandit_engine.setups import Mode
from bandit_engine.world.schema import overridden, read_world, world_table
from tests.engine.classroom.test_tournament_entries import always
from tests.tours import toured

VALUES = json.loads((Path(__file__).parents[2] / "data/exact-values-settings.json").read_text())
EXACT = [case for case in VALUES["games"] if "house" in case["world"]]


@pytest.mark.parametrize("case", toured(EXACT), ids=lambda case: case["policy"])
def test_the_regret_is_that_of_every_history_enumerated(case):
    policy = POLICIES[case["policy"]](**case["params"])
    [result] = simulate(
        read_world(case["world"]), [policy], rounds=case["horizon"], runs=40_000, seed=1
    )
    assert result.regret == pytest.approx(case["regret"], abs=4 * case["regret_sd"] / 200)
    assert result.regret_sd == pytest.approx(case["regret_sd"], rel=0.1)


@pytest.mark.parametrize(("count", "memory"), [(2, 2), (3, 0), (3, 1), (4, 3)])
def test_the_mind_reader_guesses_what_most_often_followed_and_else_at_random(count, memory):
    game = new_game(House("mind_reader", count, memory), rounds=600, seed=3, mode="practice")
    pulls = np.random.default_rng(1).integers(count, size=600).tolist()
    game.person.pull_all(np.array(pulls))
    followed, places_in_ties = defaultdict(Counter), []
    for index, paid in enumerate(game.person.payout_table.tolist()):
        counts = followed[tuple(pulls[max(0, index - memory) : index])]
        likeliest = [m for m in range(count) if counts[m] == max(counts.values(), default=0)]
        assert sorted(paid) == [0] + [1] * (count - 1) and paid.index(0) in likeliest
        if len(likeliest) > 1:
            places_in_ties.append(likeliest.index(paid.index(0)) / (len(likeliest) - 1))
        counts[pulls[index]] += 1
    assert np.mean(places_in_ties) == pytest.approx(0.5, abs=2 / len(places_in_ties) ** 0.5)


@pytest.mark.parametrize(
    "house", [House(), House("twin", 3, batch=5), House("mind_reader", 2, 0, ["Left", "Right"])]
)
def test_it_is_read_as_it_was_written(house):
    assert read_world(world_table(house)) == house


def test_the_kind_is_enough_however_it_is_spelled():
    assert read_world({"house": {"kind": " Mind-Reader"}}) == House("mind_reader", 2, 2)
    assert overridden(House(memory=3), {"house.count": "4"}) == House("mind_reader", 4, 3)
    assert overridden(House(), {"house.kind": "twin"}) == House("twin")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"house.count": 1}, "house.count: A house has 2 to 50 machines"),
        ({"house.memory": 14}, "house.memory: With 2 machines, .* 0 to 13 pulls, not 14"),
        ({"house.memory": 10**400}, "house.memory"),
        ({"house.count": 50}, "house.memory: With 50 machines, .* 0 to 1 pulls, not 2"),
        ({"house.kind": "twin", "house.memory": 2}, "does not go with house.kind = twin"),
        ({"house.kind": "oracle"}, "is not mind_reader"),
        ({"payout": "gaussian"}, "A house pays 0 or 1"),
        ({"means": [0.5, 0.6]}, "does not go with house.kind"),
        ({"drift": 0.1}, "does not go with house.kind"),
    ],
)
def test_what_makes_no_sense_is_refused_by_its_key(keys, message):
    with pytest.raises(InputError, match=message):
        read_world({"house.kind": "mind_reader"} | keys)


def test_a_missing_kind_is_answered_with_the_kinds():
    with pytest.raises(InputError, match="Give mind_reader, twin or person"):
        read_world({"house.count": 3})


def test_the_twin_refuses_a_person_before_any_pull():
    watched = new_game(House("twin"), ["ucb"], seed=1).setup
    for mode in (Mode.PRACTICE, Mode.DUEL):
        with pytest.raises(InputError, match="a person cannot be copied"):
            watched.in_mode(mode)


def test_the_twin_refuses_a_students_policy_before_it_runs(tmp_path):
    (path := tmp_path / "mine.py").write_text(always(0), encoding="utf-8")
    with pytest.raises(InputError, match=r"cannot play mine\.py"):
        simulate(House("twin"), [read_own_policy(path)], rounds=5, runs=2, seed=1)
    with pytest.raises(InputError, match=r"cannot play mine\.py"):
        record_own(new_game(House("twin"), ["ucb"], seed=1).setup, read_own_policy(path))
