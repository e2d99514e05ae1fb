"""A different table for each student, like the teacher's own, with no near-ties."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.posteriors import Posterior
from bandit_engine.policies.bayesian import model_for

# The best score leads by this much. Where scores are small, as click rates are, a share will do.
LEAD, LEAD_SHARE, LEAST_LEAD = 0.02, 0.1, 0.002
_ATTEMPTS = 1000


def variants(exercises: Sequence[Exercise], seed: int) -> Iterator[list[Exercise]]:
    """Yield the exercises with one new table after another. None depends on how many follow."""
    rng, taken = np.random.default_rng(seed), set[object]()
    while True:
        for attempt in range(_ATTEMPTS):
            table = _like(exercises[0].table, rng, looseness=1 + attempt / 100)
            if (table.pulls, table.wins) in taken:
                continue
            if all(table.t <= (each.horizon or table.t) for each in exercises):
                variant = [_asked_of(each, table, rng) for each in exercises]
                if all(map(_is_clear, variant)):
                    break
        else:
            raise InputError(
                f"Only {len(taken):,} different tables like this one were found with no near-tie. "
                "Try other counts, fewer machines or questions, or a longer horizon."
            )
        taken.add((table.pulls, table.wins))
        yield variant


def _like(table: ExerciseTable, rng: np.random.Generator, looseness: float) -> ExerciseTable:
    """A random table like this one. Its machines are shuffled, so that the answers differ."""
    order, payouts = rng.permutation(len(table.pulls)), table.payouts
    old_pulls, old_wins = np.array(table.pulls)[order], np.array(table.wins)[order]
    reach = np.maximum(0.3 * old_pulls, 2 * looseness)
    pulls = np.maximum(old_pulls + rng.uniform(-reach, reach), 1).round() * (old_pulls > 0)
    noise = 0.4 * looseness * rng.standard_normal(len(order))
    if payouts.bounded:
        odds = scipy.special.logit((old_wins + 1) / (old_pulls + 2))
        averages = scipy.special.expit(odds + noise)
    else:
        averages = old_wins / np.maximum(old_pulls, 1) + payouts.sigma * noise / 2
    wins = (averages * pulls).round(0 if payouts.binary else 2) + 0.0
    return replace(table, pulls=tuple(map(int, pulls)), wins=tuple(wins.tolist()))


def _asked_of(exercise: Exercise, table: ExerciseTable, rng: np.random.Generator) -> Exercise:
    """The exercise on another table. Thompson's gets draws, since nobody integrates on paper."""
    exercise = replace(exercise, table=table, draws=())
    if not exercise.policy.samples_posterior or exercise.first_pulls:
        return exercise
    seen = exercise.evidence()
    posterior: Posterior = model_for(seen.setting).posterior(seen)
    draws = posterior.quantile(rng.uniform(0.001, 0.999, len(table.pulls)))
    return replace(exercise, draws=tuple(draws.round(3).tolist()))


def _is_clear(exercise: Exercise) -> bool:
    if exercise.first_pulls:
        return True
    second, best = np.sort(exercise.scores(exercise.evidence()))[-2:]
    return bool(best - second >= np.clip(LEAD_SHARE * abs(best), LEAST_LEAD, LEAD))
