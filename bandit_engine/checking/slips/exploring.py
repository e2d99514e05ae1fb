"""Slips in ε-greedy."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product

import numpy as np
import scipy

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.base.wording import exact
from bandit_engine.checking.conventions import greedy_from
from bandit_engine.checking.expectations import Expectation
from bandit_engine.checking.hint_kinds import another_constant, off_by_one
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.averages import LOWEST, Estimate, estimates
from bandit_engine.checking.slips.diagnosis import Diagnosis, likeliest, roundest, told
from bandit_engine.policies import EpsilonGreedy

_ANY = "A random round should pick any machine, each with the same chance."
_Among = Callable[[Expectation], Bools]


def _machines(greedy: Expectation, first: int, left_off: int) -> Bools:
    seen = greedy.history
    return (first <= seen.numbers) & (seen.numbers < seen.machines - left_off) & (seen.t > 0)


# The machines among which a random round picks.
_AMONG: dict[str, _Among] = {
    "": partial(_machines, first=0, left_off=0),
    f"A random round never picks the best machine. {_ANY}": (
        lambda greedy: greedy.history.numbers != greedy.tied.argmax(axis=0)
    ),
    off_by_one(
        f"a random round never picks the last machine. {_ANY} NumPy's randint leaves out "
        "its upper end."
    ): partial(_machines, first=0, left_off=1),
    off_by_one(f"a random round never picks the first machine, arm 0. {_ANY}"): (
        partial(_machines, first=1, left_off=0)
    ),
}


def in_epsilon_greedy(rule: EpsilonGreedy, histories: Sequence[PullHistory]) -> Diagnosis | None:
    if (rule.decay, rule.initial, rule.step) != (None, None, None):
        return None
    right = f"The rule has ε = {exact(rule.epsilon)}."

    @cache
    def greedy(average: Estimate, start: float | None, seen: PullHistory) -> Expectation:
        expected = greedy_from(seen, average(seen), start)
        return expected.after_first_pulls() if start is None else expected

    def expect(
        average: Estimate,
        start: float | None,
        among: _Among,
        chance: Callable[[PullHistory], Floats | float],
        seen: PullHistory,
    ) -> Expectation:
        best = greedy(average, start, seen)
        expected = best.exploring(chance(seen), among(best))
        return expected.after_first_pulls() if start is None else expected

    def chances(
        average: Estimate, start: float | None
    ) -> Iterator[tuple[str, Callable[[PullHistory], Floats | float]]]:
        yield "", lambda seen: rule.epsilon
        fitted = _share_explored([greedy(average, start, seen) for seen in histories])
        if fitted == 0:
            yield f"It never explores. {right} Can its test of ε ever be true?", lambda seen: 0
        elif abs(fitted - (1 - rule.epsilon)) < 0.03:
            swapped = "The test of ε is the wrong way round: it explores with chance 1 − ε."
            yield swapped, lambda seen: 1 - rule.epsilon
        elif abs(fitted - scipy.special.ndtr(rule.epsilon)) < 0.02:
            normal = "Does it test ε against a normal draw, such as randn? It needs a uniform one."
            yield f"It explores with a chance of about {fitted:.2g}. {normal}", lambda seen: fitted
        else:
            about = f"it explores with a chance of about {fitted:.2g}."
            yield another_constant(f"{about} {right}"), lambda seen: fitted
        yield f"Its ε shrinks like 1 / t. {right[:-1]} in every round.", lambda seen: 1 / seen.t
        for rate in (0.999, 0.995, 0.99):
            shrinks = f"Its ε shrinks from round to round. {right[:-1]} in every round."
            yield shrinks, partial(_shrunk, rule.epsilon, rate)

    first_pulls = all(seen.tries_each_first for seen in histories)
    averages = estimates()
    averages = {LOWEST: lambda seen: -averages[""](seen), **averages}
    guesses = (
        Diagnosis(partial(expect, average, start, among, chance), told(a, b, c))
        for (a, average), start in product(averages.items(), [None] if first_pulls else [0, np.inf])
        for (b, chance), (c, among) in product(chances(average, start), _AMONG.items())
        if not (c and (a or b))
    )
    return likeliest(guesses, histories)


def _shrunk(epsilon: float, rate: float, seen: PullHistory) -> Floats:
    return epsilon * rate ** (seen.time - 1)


def _share_explored(greedy: Sequence[Expectation]) -> float:
    """A round ε that would give about as many choices of a machine that did not lead."""
    strayed = sum(int(each.impossible.sum()) for each in greedy)
    room = sum((1 - each.tied.mean(axis=0)).sum() for each in greedy)
    if not strayed:
        return 0
    share, error = strayed / room, math.sqrt(strayed * max(1 - strayed / room / 2, 0)) / room
    return min(1.0, roundest(share - 2.5 * error, share + 2.5 * error))
