"""The honest ways to write each rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.checking.expectations import (
    CLOSE,
    Expect,
    Expectation,
    by_chance,
    highest_beta_draw,
    highest_of,
)
from bandit_engine.checking.histories import PullHistory
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.policies import (
    EpsilonGreedy,
    ExploreThenCommit,
    LinUCB,
    Policy,
    Softmax,
    Thompson,
)
from bandit_engine.policies.chances import softmax
from bandit_engine.policies.decision import TIE

ROUGHLY = 0.011  # A bound that is looked for in steps of 0.01.
_T = ("t is the round being played.", "t is the number of pulls so far: the round less 1.")
# What ε-greedy may take an untried machine's average to be.
STARTS = {
    0.0: "An untried machine's estimate is 0.",
    np.inf: "An untried machine counts as the best.",
    1.0: "An untried machine's estimate is 1.",
    0.5: "An untried machine's estimate is 0.5.",
}


@dataclass(frozen=True)
class Convention:
    expect: Expect
    names: tuple[str, ...] = ()
    is_rough: bool = False  # It allows so much that a small slip could hide in it.


def of_timeless_score(rule: Policy) -> Iterator[Convention]:
    yield Convention(lambda seen: highest_of(seen, seen.scores_of(rule)).after_first_pulls())


def of_bound(rule: Policy, tolerances: Sequence[float] = (CLOSE,)) -> Iterator[Convention]:
    scores_of = cache(PullHistory.scores_of)

    def expect(lag: int, close: float, seen: PullHistory) -> Expectation:
        return highest_of(seen, scores_of(seen, rule, lag), close).after_first_pulls()

    for close in tolerances:
        rough = ("The bound is found to about 0.01.",) if close > CLOSE else ()
        for lag, name in enumerate(_T):
            yield Convention(partial(expect, lag, close), (name, *rough), bool(rough))


def of_posterior_bound(rule: Policy) -> Iterator[Convention]:
    """A posterior gives an untried machine a bound, so first pulls are optional."""

    @cache
    def expect(lag: int, seen: PullHistory) -> Expectation:
        # The policy's own scores are exact only for the machines that may lead.
        posterior = BetaPosterior(1 + seen.wins, 1 + seen.pulls - seen.wins)
        return highest_of(seen, posterior.quantile(1 - 1 / np.maximum(seen.time - lag, 1)))

    for lag, name in enumerate(_T):
        yield from with_optional_first_pulls(partial(expect, lag), name)


def of_linucb(rule: LinUCB) -> Iterator[Convention]:
    @cache
    def expect(seen: PullHistory) -> Expectation:
        return highest_of(seen, seen.scores_of(rule))

    hidden = ("With α = 1, an α that is squared or under the root cannot show.",) * (
        rule.alpha == 1
    )
    yield Convention(expect, hidden)
    yield Convention(lambda seen: expect(seen).after_first_pulls(), hidden)


def of_thompson(rule: Thompson) -> Iterator[Convention]:
    @cache
    def expect(seen: PullHistory) -> Expectation:
        return highest_beta_draw(seen, rule.a + seen.wins, rule.b + seen.pulls - seen.wins)

    return with_optional_first_pulls(expect)


def with_optional_first_pulls(expect: Expect, *names: str) -> Iterator[Convention]:
    yield Convention(lambda seen: expect(seen).after_first_pulls(), names)
    yield Convention(expect, (*names, "An untried machine is judged by the prior."))


def of_epsilon_greedy(rule: EpsilonGreedy) -> Iterator[Convention]:
    estimates_of = cache(lambda seen: seen.scores_of(rule))

    def expect(lag: int, start: float | None, seen: PullHistory) -> Expectation:
        chance = np.array([rule.chance(max(1, t - lag)) for t in range(1, seen.rounds + 1)])
        expected = greedy_from(seen, estimates_of(seen), start).exploring(chance[seen.t - 1])
        return expected.after_first_pulls() if start is None and rule.initial is None else expected

    # With a constant step, a start is never forgotten, so it is part of the rule.
    starts = STARTS if rule.initial is None and rule.step is None else {}
    for lag, names in enumerate([()] if rule.decay is None else [(name,) for name in _T]):
        yield Convention(partial(expect, lag, None), names)
        for start, name in starts.items():
            yield Convention(partial(expect, lag, start), (*names, name))


def greedy_from(seen: PullHistory, estimates: Floats, start: float | None) -> Expectation:
    """The highest estimate, with `start` as an untried machine's."""
    known = estimates if start is None else np.where(seen.untried, start, estimates)
    return highest_of(seen, known)


def of_softmax(rule: Softmax) -> Iterator[Convention]:
    def expect(seen: PullHistory) -> Expectation:
        return by_chance(seen, softmax(np.nan_to_num(seen.averages) / rule.temperature) + 1e-30)

    yield Convention(lambda seen: expect(seen).after_first_pulls())
    yield Convention(expect, (STARTS[0],))


def of_explore_then_commit(rule: ExploreThenCommit) -> Iterator[Convention]:
    def expect(seen: PullHistory) -> Expectation:
        compared = seen.as_in_round(seen.averages, rule.m * seen.machines + 1)
        return after_trial(seen, rule.m, compared)

    yield Convention(expect)


def after_trial(seen: PullHistory, m: int, estimates: Floats) -> Expectation:
    """Every machine m times, in any order, and then the highest estimate."""
    short = seen.pulls < m
    return highest_of(seen, estimates, 1e-6).but_where(short.sum(axis=0) > 0, short)


def habits(expectations: Sequence[Expectation]) -> Iterator[str]:
    """What a policy that passed does where the rule leaves it free."""
    seen = [each.history for each in expectations]
    if all(each.tries_each_first for each in seen):
        in_order = all((each.choices == each.t - 1)[each.t <= each.machines].all() for each in seen)
        order = "from the first to the last" if in_order else "in an order of its own"
        yield f"It begins with one pull of each machine, {order}."
    to_first, to_last = np.hstack([_ties(each) for each in expectations])
    for end, went in (("lowest", to_first), ("highest", to_last)):
        if len(went) >= 20 and went.mean() > 0.8:
            yield f"Ties {'' if went.all() else 'mostly '}go to the {end}-numbered machine."
            return
    if len(to_first) >= 20:
        yield "Ties go to any of the tied machines."


def _ties(expected: Expectation) -> Floats:
    """For each exact tie, whether the first machine was chosen, and whether the last was."""
    seen = expected.history
    if expected.scores is None:
        return np.empty((2, 0))
    tied = highest_of(seen, expected.scores, TIE).tied
    is_tie = (tied.sum(axis=0) > 1) & (seen.of_choice(tied) > 0)
    is_tie &= ~np.isnan(expected.scores).any(axis=0)
    ends = [tied.argmax(axis=0), seen.machines - 1 - tied[::-1].argmax(axis=0)]
    return np.array([(end == seen.choices)[is_tie] for end in ends], np.float64)
