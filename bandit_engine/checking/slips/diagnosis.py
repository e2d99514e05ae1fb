"""A guess at what a policy does, and whether its choices bear that out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.checking.expectations import CLOSE, Expect, Expectation
from bandit_engine.checking.hint_kinds import Hint, as_hint
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.significance import surprise_of

_FITS = math.log(100)  # The most evidence against a guess that is still offered.
_COST_OF_A_SLIP = 6  # In log-likelihood, so that a second slip must earn its place.
_MOST_TESTED = 5


@dataclass(frozen=True)
class Diagnosis:
    """The rule with some slips in it, each told as a hint."""

    expect: Expect
    slips: tuple[str, ...]


def told(*slips: str) -> tuple[Hint, ...]:
    return tuple(as_hint(slip) for slip in slips if slip)


def simplest(
    guesses: Iterable[Diagnosis],
    histories: Sequence[PullHistory],
    unless: Callable[[Diagnosis], bool] = lambda guess: False,
) -> Diagnosis | None:
    """The first guess with the fewest slips that allows every choice."""
    for guess in sorted(guesses, key=lambda guess: len(guess.slips)):
        if not any(guess.expect(seen).impossible.any() for seen in histories) and not unless(guess):
            return guess
    return None


def likeliest(guesses: Iterable[Diagnosis], histories: Sequence[PullHistory]) -> Diagnosis | None:
    """The likeliest guess with dice, if it passes the test that the rule failed."""

    def fit(guess: Diagnosis) -> float:
        likelihood = sum(guess.expect(seen).log_likelihood() for seen in histories)
        return likelihood - _COST_OF_A_SLIP * len(guess.slips)

    # The first games are enough to put most guesses out of the running.
    ranked = sorted(guesses, key=lambda guess: -guess.expect(histories[0]).log_likelihood())
    for guess in sorted(ranked[: 4 * _MOST_TESTED], key=fit, reverse=True)[:_MOST_TESTED]:
        if fits([guess.expect(seen) for seen in histories]):
            return guess
    return None


def fits(expectations: Sequence[Expectation]) -> bool:
    return surprise_of(expectations).log_ratio < _FITS


def factors_that_fit(
    terms: Iterable[tuple[PullHistory, Floats, Floats, Bools]], most: float
) -> tuple[float, float] | None:
    """The range of f, within ±`most`, for which estimate + f × width is highest at every choice.

    Each history comes with its estimates, its widths and the rounds that count.
    """
    low, high = -float(most), float(most)
    for seen, estimates, widths, rounds in terms:
        lead, wider = ((seen.of_choice(each) - each)[:, rounds] for each in (estimates, widths))
        lead += CLOSE
        up, down = wider > 1e-12, wider < -1e-12
        low = max(low, (-lead[up] / wider[up]).max(initial=low))
        high = min(high, (-lead[down] / wider[down]).min(initial=high))
        if low > high or (lead[~up & ~down] < 0).any():
            return None
    return low, high


def roundest(low: float, high: float) -> float:
    """The number in this range with the fewest decimals, other than 0."""
    middle = float(low + high) / 2
    return next((r for d in range(8) if low <= (r := round(middle, d)) <= high and r), middle)
