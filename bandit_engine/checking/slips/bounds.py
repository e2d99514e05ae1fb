"""Slips in the rules that pull the highest score."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.checking.conventions import ROUGHLY
from bandit_engine.checking.expectations import CLOSE, Expectation, highest_of
from bandit_engine.checking.hint_kinds import (
    HintKind,
    another_constant,
    as_hint,
    has_kind,
    off_by_one,
)
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.averages import LOWEST, SWAPPED, Estimate, estimates
from bandit_engine.checking.slips.diagnosis import (
    Diagnosis,
    factors_that_fit,
    roundest,
    simplest,
    told,
)
from bandit_engine.policies import UCB, Policy
from bandit_engine.policies.kl_ucb import largest_plausible_mean

_T_IS = "t is the round, or the number of pulls of all machines so far."
_NATURAL = "The rule has the natural one: math.log or np.log."
_LOGARITHMS = {
    f"Another logarithm: it uses log₁₀. {_NATURAL}": 1 / math.log(10),
    f"Another logarithm: it uses log₂. {_NATURAL}": 1 / math.log(2),
}
_N_PLUS_ONE = off_by_one("it divides by the machine's pulls plus 1. Do the counts start at 1?")
_FROM_ONE = off_by_one("every count of pulls starts at 1, and should start at 0.")
_NO_PULLS = (
    "It pulls the best average, as if the pulls were left out. A machine's bound is the largest q "
    "with n × kl(average, q) ≤ ln t."
)
_NO_LOGARITHM = "No logarithm: it uses t where the rule has ln t."
# Either slip keeps it on one machine, so its choices seldom tell them apart.
_FAVOURS_PULLS = "Pulls raise its score: the bonus is subtracted, or is multiplied by the pulls."

# What a policy may take t to be. The first two are right.
_TIMES: tuple[tuple[str, Callable[[PullHistory], Floats]], ...] = (
    ("", lambda seen: seen.time),
    ("", lambda seen: seen.time - 1),
    (off_by_one(f"it takes the logarithm of t + 1. {_T_IS}"), lambda seen: seen.time + 1),
    (off_by_one(f"its t is one less than the pulls so far. {_T_IS}"), lambda seen: seen.time - 2),
    (f"Its t is the machine's own pulls. {_T_IS}", lambda seen: seen.pulls),
    (
        "Only the machine just pulled gets a new bound. Every bound grows with t, in every round.",
        cache(lambda seen: seen.estimates(lambda old, x, n, t: old * 0 + t)),
    ),
    (f"Its t is the horizon. {_T_IS}", lambda seen: np.full(len(seen), float(seen.rounds))),
    (f"Its t is the number of machines. {_T_IS}", lambda s: np.full(len(s), float(s.machines))),
    (f"Its t leaves out the first pulls. {_T_IS}", lambda seen: seen.time - seen.machines),
    (f"Its t is the total payout. {_T_IS}", lambda seen: seen.wins.sum(axis=0)),
    (f"Its t goes up twice in each round. {_T_IS}", lambda seen: 2 * seen.time - 1),
)


@dataclass(frozen=True)
class _Bonus:
    """A way to write UCB's bonus, from its constant k, t and the machine's pulls n."""

    slip: str
    of: Callable[[float, Floats, Floats], Floats]
    power: float = 0.5  # Of the logarithm.


_BONUSES = (
    _Bonus("", lambda k, t, n: np.sqrt(k * np.log(t) / n)),
    _Bonus("No square root: its bonus is {k}ln t / n.", lambda k, t, n: k * np.log(t) / n, 1),
    _Bonus(_N_PLUS_ONE, lambda k, t, n: np.sqrt(k * np.log(t) / (n + 1))),
    _Bonus(
        "The square root leaves out the pulls: its bonus is √({k}ln t) / n.",
        lambda k, t, n: np.sqrt(k * np.log(t)) / n,
    ),
    _Bonus(
        "The square root leaves out the logarithm: its bonus is {k}ln t / √n.",
        lambda k, t, n: k * np.log(t) / np.sqrt(n),
        1,
    ),
    _Bonus(_NO_LOGARITHM, lambda k, t, n: np.sqrt(k * t / n)),
    _Bonus(
        "A bracket is misplaced: it takes the logarithm of t / n.",
        lambda k, t, n: np.sqrt(k * np.log(np.maximum(t / n, 1))),
    ),
    _Bonus(
        "The constant is inside the logarithm: its bonus is √(ln({k}t) / n).",
        lambda k, t, n: np.sqrt(np.log(np.maximum(k * t, 1)) / n),
    ),
    _Bonus(
        "Integer division: the fraction under the root is rounded down. Look for //.",
        lambda k, t, n: np.sqrt(k * np.log(t) // n),
    ),
    _Bonus(
        "Its bonus does not grow with t. Is t counted up, and is ln t there?",
        lambda k, t, n: np.sqrt(k / n),
    ),
    _Bonus(_FAVOURS_PULLS, lambda k, t, n: np.sqrt(k * np.log(t) * n)),
)


def in_ucb(rule: UCB, histories: Sequence[PullHistory]) -> Diagnosis | None:
    k = rule.alpha / 2
    constant = "" if k == 1 else f"{exact(k)} "
    right = f"The rule's bonus is √({constant}ln t / n), for a machine with n pulls."

    def bonuses(bonus: _Bonus, time: Callable[[PullHistory], Floats], seen: PullHistory) -> Floats:
        return bonus.of(k, np.maximum(time(seen), 1), np.maximum(seen.pulls, 1))

    def guesses() -> Iterator[Diagnosis]:
        for (average_slip, average), bonus, (t_slip, time) in product(
            estimates().items(), _BONUSES, _TIMES
        ):
            if len(told(average_slip, bonus.slip, t_slip)) > 2:
                continue
            widths = partial(bonuses, bonus, time)
            if span := _factors_that_fit(average, widths, histories):
                factor, factor_slip = _named_factor(span, bonus, k)
                slips = told(
                    as_hint(bonus.slip).reworded(bonus.slip.format(k=constant)), factor_slip
                )
                slips = (*slips[:-1], slips[-1].reworded(f"{slips[-1]} {right}")) if slips else ()
                expect = partial(_highest_bound, average, widths, factor)
                if average_slip == SWAPPED and bonus.slip == _FAVOURS_PULLS and factor > 0:
                    yield Diagnosis(expect, (LOWEST,))  # Both terms are upside down.
                else:
                    yield Diagnosis(expect, told(average_slip, *slips, t_slip))
        for start, lag in product((0, 1), (0, 1)):  # t may be the sum of those counts.
            yield Diagnosis(partial(_from_one, k, start, lag), (_FROM_ONE,))
        for _, time in _TIMES[:2]:
            lowest = partial(_highest_bound, estimates()[""], partial(bonuses, _BONUSES[0], time))
            yield Diagnosis(partial(lowest, 1, sign=-1), (LOWEST,))

    # A free constant can stand in for other slips, so of two equal guesses it comes last.
    ranked = sorted(guesses(), key=lambda guess: has_kind(guess.slips, HintKind.ANOTHER_CONSTANT))
    best = simplest(ranked, histories)
    if best and best.slips[1:] and best.slips[0] in estimates():
        # Wrong averages with no bonus may tie every machine, and so allow any choice.
        with_true_averages = (g for g in ranked if g.slips and g.slips[0] not in estimates())
        if _is_vague(histories[0], best) and (sharper := simplest(with_true_averages, histories)):
            return sharper
        first, rest = best.slips[0], best.slips[1:]
        rivals = (guess for guess in ranked if guess.slips[1:] == rest and guess.slips[0] != first)
        if simplest(rivals, histories):  # The other slips hide which one the average has.
            return replace(best, slips=rest)
    return best


def _from_one(k: float, start: int, lag: int, seen: PullHistory) -> Expectation:
    t, n = np.maximum(seen.t - lag + start * seen.machines, 1), seen.pulls + 1
    return highest_of(seen, seen.wins / n + _BONUSES[0].of(k, t, n))


def _highest_bound(
    average: Estimate, widths: Estimate, factor: float, seen: PullHistory, sign: int = 1
) -> Expectation:
    return _once_all_are_tried(seen, average(seen) + factor * widths(seen), sign=sign)


def _once_all_are_tried(
    seen: PullHistory, scores: Floats, close: float = CLOSE, sign: int = 1
) -> Expectation:
    """First pulls have a hint of their own, so any choice is allowed until they are over."""
    highest = highest_of(seen, sign * scores, close)
    expected = Expectation(seen, highest.chances, highest.tied, scores)
    return expected.but_where(~seen.all_tried, np.ones_like(seen.untried))


def _factors_that_fit(
    average: Estimate, widths: Estimate, histories: Sequence[PullHistory]
) -> tuple[float, float] | None:
    terms = ((seen, average(seen), widths(seen), seen.all_tried) for seen in histories)
    return factors_that_fit(terms, 100)


def _named_factor(span: tuple[float, float], bonus: _Bonus, k: float) -> tuple[float, str]:
    low, high = span
    named = {
        "": 1.0,
        **{slip: factor**bonus.power for slip, factor in _LOGARITHMS.items()},
        "The bonus is subtracted from the average, and should be added.": -1.0,
        "The bonus has no effect or is subtracted, so it plays greedily. Is the bonus added, and "
        "is it ever above 0?": 0.0,
    }
    for slip, factor in named.items():
        if low <= factor <= high:
            return factor, slip
    if bonus.slip or high < 0:
        factor = roundest(low, high)
        return factor, another_constant(f"its bonus is also about {exact(factor)} times as large.")
    fitted = roundest(k * low**2, k * high**2)
    outside = roundest(math.sqrt(k) * low, math.sqrt(k) * high)
    if len(str(outside)) < len(str(fitted)):
        fitted = outside**2
    forms = f"√({exact(fitted)} ln t / n)"
    if math.isclose(outside**2, fitted):
        forms = "√(ln t / n)" if fitted == 1 else f"{exact(outside)} √(ln t / n), or {forms}"
    same = UCB(min(2 * fitted, 1000)).label
    return math.sqrt(fitted / k), another_constant(f"its bonus is {forms}, as in {same}.")


# KL-UCB's allowance for the divergence, from t and the machine's pulls n.
_ALLOWANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "": lambda t, n: np.log(t) / n,
    **{s: partial(lambda f, t, n: f * np.log(t) / n, f) for s, f in _LOGARITHMS.items()},
    f"Another logarithm: its divergence uses log₂. {_NATURAL}": (
        lambda t, n: math.log(2) * np.log(t) / n
    ),
    another_constant("it allows 2 ln t, where the rule allows ln t."): (
        lambda t, n: 2 * np.log(t) / n
    ),
    another_constant(
        "it allows ln t + 3 ln ln t, as in the paper's theorem. The rule here allows ln t."
    ): lambda t, n: (np.log(t) + 3 * np.log(np.log(t))) / n,
    another_constant(
        "it allows ln(1 + t ln² t), as in Lattimore and Szepesvári. The rule here allows ln t."
    ): lambda t, n: np.log(1 + t * np.log(t) ** 2) / n,
    _N_PLUS_ONE: lambda t, n: np.log(t) / (n + 1),
    _NO_LOGARITHM: lambda t, n: t / n,
}


def in_kl_ucb(rule: Policy, histories: Sequence[PullHistory]) -> Diagnosis | None:
    def expect(
        average: Estimate,
        allowance: Callable[[Floats, Floats], Floats],
        time: Callable[[PullHistory], Floats],
        close: float,
        seen: PullHistory,
    ) -> Expectation:
        allowed = allowance(np.maximum(time(seen), 1 + 1e-9), np.maximum(seen.pulls, 1))
        bounds = largest_plausible_mean(average(seen).clip(0, 1), allowed.clip(1e-9, 30))
        return _once_all_are_tried(seen, bounds, close)

    def guesses(close: float) -> Iterator[Diagnosis]:
        for (a, average), (b, allowance), (c, time) in product(
            estimates().items(), _ALLOWANCES.items(), _TIMES
        ):
            if len(told(a, b, c)) <= (2 if close == CLOSE and not c else 1):
                yield Diagnosis(partial(expect, average, allowance, time, close), told(a, b, c))

    rough = "Its bounds are near, but out by more than 0.01. Search for q in finer steps."
    nearly = [
        Diagnosis(partial(expect, estimates()[""], _ALLOWANCES[""], time, 0.13), (rough,))
        for _, time in _TIMES[:2]
    ]
    greedy = Diagnosis(lambda seen: _once_all_are_tried(seen, seen.averages), (_NO_PULLS,))
    for tier in (guesses(CLOSE), guesses(ROUGHLY)):
        if found := simplest(tier, histories, unless=partial(_is_vague, histories[0])):
            return found
    return simplest([greedy, *nearly], histories)


def _is_vague(seen: PullHistory, guess: Diagnosis) -> bool:
    """Whether its slips often tie unlike machines, so that it would explain almost any choices."""
    tied = guess.expect(seen).tied
    unlike = (tied & (seen.pulls != seen.of_choice(seen.pulls))).any(axis=0)
    return bool(guess.slips and unlike[seen.all_tried].mean() > 0.25)


def in_greedy(rule: Policy, histories: Sequence[PullHistory]) -> Diagnosis | None:
    def expect(average: Estimate, seen: PullHistory) -> Expectation:
        return _once_all_are_tried(seen, average(seen))

    guesses = (Diagnosis(partial(expect, each), told(slip)) for slip, each in estimates().items())
    return simplest(guesses, histories)
