import numpy as np
import pytest

from bandit_engine import simulate
from bandit_engine.classroom.rank_ranges import rank_ranges
from bandit_engine.policies import ExploreThenCommit, Thompson
from tests.tours import toured


def winner(ranges):
    leaders = [student for student, (best, _) in enumerate(ranges) if best == 1]
    return leaders[0] if len(leaders) == 1 else None


def alone(*regrets):
    return [np.array([each], float) for each in regrets]


@pytest.mark.tour
def test_rare_stuck_runs_do_not_crown_the_worse_entry():
    """The exact regrets are 12.53 for m = 15 and 9.87 for m = 20."""
    policies = [ExploreThenCommit(m=15), ExploreThenCommit(m=20)]
    results = simulate([0.5, 0.9], policies, rounds=2000, runs=4000, seed=1)
    pool = np.array([each.regrets for each in results])
    tournaments = np.split(pool, 40, axis=1)
    assert sum(each[0].mean() < each[1].mean() for each in tournaments) > 12
    assert sum(winner(rank_ranges(alone(*each), 800)) == 0 for each in tournaments) <= 2


@pytest.mark.parametrize(("students", "policies"), toured([(2, 1), (100, 1), (10, 10)], (2, 1)))
@pytest.mark.parametrize("stuck", [0.01, 0.05, 0.5])
def test_the_error_rate_holds_for_a_whole_class_of_equals(students, policies, stuck):
    """Half of them are steady, and the rest lose everything in a share of their runs."""
    random, wrong = np.random.default_rng(1), 0
    for _ in range(60):
        regrets = (random.random((students, policies, 100)) < stuck).astype(float)
        regrets[::2] = stuck
        wrong += set(rank_ranges(list(regrets), 1)) != {(1, students)}
    assert wrong <= 3


def test_adding_runs_until_somebody_wins_does_not_wear_the_rate_away():
    random, looks = np.random.default_rng(2), range(10, 1000, 30)
    tournaments = random.integers(2, size=(60, 2, 1, 1000))
    named = [
        any(winner(rank_ranges(list(t[..., :n]), 1)) is not None for n in looks)
        for t in tournaments
    ]
    assert sum(named) <= 3


@pytest.mark.parametrize("students", [2, 26, 100])
def test_thompson_is_named_against_random_and_lazy_play(students):
    random = np.random.default_rng(3)
    (good,) = simulate([0.9, 0.8, 0.7], [Thompson()], rounds=1000, runs=100, seed=1)
    lazy = random.choice([0, 100, 200], 100)
    aimless = random.multinomial(1000, [1 / 3] * 3, (students - 2, 100)) @ [0, 0.1, 0.2]
    ranges = rank_ranges(alone(good.regrets, lazy, *aimless), 200)
    assert ranges == [(1, 1)] + [(2, students)] * (students - 1)


def test_a_lead_is_clear_only_once_the_bets_have_made_forty_fold():
    """With the same lead in each run, a stake s makes (1 + s × lead) ** runs."""
    stakes = (1 - np.cos(np.pi * np.arange(1, 32, 2) / 32)) / 2
    needed = next(n for n in range(1, 999) if np.mean((1 + stakes * 0.05) ** n) >= 2 / 0.05)
    assert rank_ranges(alone([3] * needed, [13] * needed), 200) == [(1, 1), (2, 2)]
    assert rank_ranges(alone([3] * (needed - 1), [13] * (needed - 1)), 200) == [(1, 2)] * 2


def test_no_lead_is_clear_that_bets_run_by_run_would_not_show():
    stakes = (1 - np.cos(np.pi * np.arange(1, 32, 2) / 32)) / 2
    random, named = np.random.default_rng(4), 0
    for _ in range(200):
        first, second = random.beta(0.3, 0.6, 60), random.beta(0.5, 0.4, 60)
        if winner(rank_ranges(alone(first, second), 1)) == 0:
            named += 1
            assert np.prod(1 + np.outer(stakes, second - first), axis=1).mean() >= 40
    assert 20 < named < 180


def test_a_student_is_behind_only_if_every_policy_of_theirs_is():
    good, fair, bad = (np.full(200, regret) for regret in (0, 0.5, 1))
    assert rank_ranges([np.array([bad, good]), np.array([fair])], 1) == [(1, 1), (2, 2)]
    assert rank_ranges([np.array([bad, good]), np.array([good])], 1) == [(1, 2), (1, 2)]


def test_one_run_and_equal_machines_tell_nobody_apart():
    assert rank_ranges(alone([0], [1]), 1) == [(1, 2)] * 2
    assert rank_ranges(alone([0, 0], [0, 0]), 0) == [(1, 2)] * 2
