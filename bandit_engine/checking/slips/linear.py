"""Slips in LinUCB: in each machine's A and b, and in the score that is made of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import Any, Literal, Self

import numpy as np

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.base.wording import exact
from bandit_engine.checking.expectations import Expectation, highest_of
from bandit_engine.checking.hint_kinds import another_constant
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.averages import LOWEST
from bandit_engine.checking.slips.diagnosis import factors_that_fit, roundest, told
from bandit_engine.policies import LinUCB

# Here an array is shaped machines × choices, and then features once or twice.

_A_IS = "After a pull, that machine's A gains np.outer(x, x)."
_B_IS = "After a pull, that machine's b gains reward × x."
_SCORE_IS = "The score is x·θ + α √(xᵀA⁻¹x), with θ = A⁻¹b."
_SHARING = "[np.eye(d)] * k makes k names for one array, and += changes it for all."
_MOST_FACTOR = 1000
_RIDGES = (
    1,
    0.1,
    0.01,
    0.001,
    1e-4,
    1e-5,
    1e-6,
    0.5,
    0.25,
    0.2,
    0.05,
    0.3,
    1.5,
    2,
    3,
    4,
    5,
    10,
    100,
)


def _outer(x: Floats) -> Floats:
    return x[:, :, None] * x[:, None, :]


def _pulled(seen: PullHistory) -> Bools:
    return seen.chosen


def _everyone(seen: PullHistory) -> Bools:
    return np.ones_like(seen.chosen)


def _nobody(seen: PullHistory) -> Bools:
    return np.zeros_like(seen.chosen)


def _inverse(a: Floats) -> Floats:
    return np.linalg.inv(a).astype(np.float64)


def _cell_by_cell(a: Floats) -> Floats:
    return 1 / np.where(a == 0, np.nan, a)


def _whole_sums(terms: Floats) -> Floats:
    """The sum before each round, which is the third axis, as an array of integers keeps it."""
    sums = np.zeros_like(terms)
    for t in range(1, terms.shape[2]):
        sums[:, :, t] = np.trunc(sums[:, :, t - 1] + terms[:, :, t - 1])
    return sums


@dataclass(frozen=True)
class Sum:
    """How A or b is kept: what a pull adds, from x and the reward, and for which machines."""

    term: Callable[[Floats, Floats], Floats]
    machines: Callable[[PullHistory], Bools] = _pulled
    pulls: Literal["all", "last", "all but last"] = "all"  # Those of a machine's that count.
    is_whole: bool = False  # Whether each new sum loses its fraction.

    def before_each_choice(self, seen: PullHistory, x: Floats) -> Floats:
        terms, among = self.term(x, seen.payouts), self.machines(seen)
        terms = among.reshape(among.shape + (1,) * (terms.ndim - 1)) * terms
        by_game = terms.reshape(seen.machines, -1, seen.rounds, *terms.shape[2:])
        if self.is_whole:
            return _whole_sums(by_game).reshape(terms.shape)
        sums: Floats = (by_game.cumsum(axis=2) - by_game).reshape(terms.shape)
        if self.pulls == "all":
            return sums
        last = seen.estimates(lambda old, paid, n, t: old * 0 + t).astype(np.intp)
        columns = np.arange(len(seen)) - seen.t + np.maximum(last, 1)
        latest: Floats = terms[seen.numbers, columns]
        latest[last == 0] = 0
        return latest if self.pulls == "last" else sums - latest


_A = Sum(lambda x, r: _outer(x))
_B = Sum(lambda x, r: x * r[:, None])


@dataclass(frozen=True)
class LinearWorking:
    """One way to work out LinUCB's estimates and widths. The defaults are right."""

    ridge: float
    x: Callable[[Floats], Floats] = np.asarray
    a: Sum = _A
    b: Sum = _B
    a_for_theta: Sum | None = None  # If θ has another A than the width has.
    a_for_width: Sum | None = None
    theta_by: Callable[[Floats], Floats] = _inverse
    width_by: Callable[[Floats], Floats] = _inverse
    variance: str = "cj,mcjk,ck->mc"  # As np.einsum takes it, from x, A⁻¹ and x.
    root: Callable[[Floats, Floats], Floats] = lambda variance, t: np.sqrt(variance)

    @property
    def learns_nothing(self) -> bool:
        return (self.a_for_width or self.a).machines is self.b.machines is _nobody

    def terms(self, seen: PullHistory) -> tuple[Floats, Floats]:
        x = self.x(seen.features)
        matrix = partial(_matrix, seen, self.ridge, self.x)
        for_theta = matrix(self.a_for_theta or self.a, self.theta_by)
        for_width = matrix(self.a_for_width or self.a, self.width_by)
        theta = np.einsum("mcjk,mck->mcj", for_theta, _summed(seen, self.x, self.b))
        with np.errstate(invalid="ignore"):
            widths = self.root(np.einsum(self.variance, x, for_width, x), seen.time)
        return np.einsum("mcj,cj->mc", theta, x), widths


def parts_of_score(rule: LinUCB, seen: PullHistory) -> dict[str, Floats]:
    estimates, widths = LinearWorking(rule.ridge).terms(seen)
    return {"estimate x·θ": estimates, "bonus": rule.alpha * widths}


@cache
def _summed(seen: PullHistory, x: Callable[[Floats], Floats], kept: Sum) -> Floats:
    return kept.before_each_choice(seen, x(seen.features))


@cache
def _matrix(
    seen: PullHistory,
    ridge: float,
    x: Callable[[Floats], Floats],
    kept: Sum,
    then: Callable[[Floats], Floats],
) -> Floats:
    sums = _summed(seen, x, kept)
    return then(sums + ridge * np.eye(sums.shape[-1]))


def _adding(term: Callable[[Floats], Floats]) -> Sum:
    """What += makes of a term of any shape."""
    return Sum(lambda x, r: term(x) + 0 * _outer(x))


_STILL, _BEHIND = replace(_A, machines=_nobody), replace(_A, pulls="all but last")
_NO_B, _B_BEHIND = replace(_B, machines=_nobody), replace(_B, pulls="all but last")
_ONE_A, _ONE_B = replace(_A, machines=_everyone), replace(_B, machines=_everyone)
_STAR = f"A * in place of the outer product: x * x multiplies cell by cell. {_A_IS}"
_STAR_IN_BONUS = f"A * in place of @ in the bonus: it multiplies cell by cell. {_SCORE_IS}"

# Each slip, and the parts of the working that it changes.
_SLIPS: tuple[tuple[str, dict[str, Any]], ...] = (
    (f"No square root: its bonus is α xᵀA⁻¹x. {_SCORE_IS}", {"root": lambda v, t: v}),
    (
        f"A in place of A⁻¹: it never inverts A. {_SCORE_IS}",
        {"theta_by": np.asarray, "width_by": np.asarray},
    ),
    (f"A in place of A⁻¹ in the bonus. {_SCORE_IS}", {"width_by": np.asarray}),
    (f"A in place of A⁻¹ in θ. {_SCORE_IS}", {"theta_by": np.asarray}),
    (
        "It inverts A cell by cell: 1 / A and A ** -1 are not A⁻¹. Use np.linalg.inv(A).",
        {"theta_by": _cell_by_cell, "width_by": _cell_by_cell},
    ),
    (
        "An inner product in place of the outer product: on a flat x, x @ x.T is one number, "
        f"which is added to every cell of A. {_A_IS}",
        {"a": _adding(lambda x: (x * x).sum(axis=1)[:, None, None])},
    ),
    (_STAR, {"a": _adding(lambda x: (x * x)[:, None, :])}),
    (_STAR, {"a": _adding(lambda x: (x * x)[:, :, None])}),
    (
        f"Only A's diagonal is updated. {_A_IS}",
        {"a": _adding(lambda x: _outer(x) * np.eye(x.shape[1]))},
    ),
    (_STAR_IN_BONUS, {"variance": "ck,mcjk,ck->mc"}),
    (_STAR_IN_BONUS, {"variance": "cj,mcjj,cj->mc"}),
    (
        "No update: every machine's A and b stay as they began. Does the update store what it "
        "works out?",
        {"a": _STILL, "b": _NO_B},
    ),
    (
        "All machines learn from every pull: they share one A and one b, or the update loops over "
        f"them all. {_SHARING}",
        {"a": _ONE_A, "b": _ONE_B},
    ),
    (
        f"All machines share one A, or a pull updates every machine's A. {_SHARING}",
        {"a": _ONE_A},
    ),
    (
        "All machines share one b, or a pull updates every machine's b. "
        + _SHARING.replace("eye", "zeros"),
        {"b": _ONE_B},
    ),
    (f"The reward is left out of b: it adds x after any pull. {_B_IS}", {"b": Sum(lambda x, r: x)}),
    (
        f"x is left out of b: it adds the reward to every cell. {_B_IS}",
        {"b": Sum(lambda x, r: r[:, None] + 0 * x)},
    ),
    (
        f"A is updated only after a win. A loss tells as much. {_A_IS}",
        {"a": Sum(lambda x, r: _outer(x) * r[:, None, None])},
    ),
    (
        "A stale inverse: A⁻¹ stays as it began. Is A updated, and inverted again after that?",
        {"a": _STILL},
    ),
    (f"A stale inverse in the bonus: it stays as it began. {_SCORE_IS}", {"a_for_width": _STILL}),
    (f"A stale inverse in θ, or none: θ is a multiple of b. {_SCORE_IS}", {"a_for_theta": _STILL}),
    ("A stale θ: it stays at 0. Is b updated, and is θ worked out again after that?", {"b": _NO_B}),
    ("A stale inverse: it is one pull behind. Invert A after you update it.", {"a": _BEHIND}),
    (
        "A stale θ: it is one pull behind. Work it out after you update A and b.",
        {"a_for_theta": _BEHIND, "b": _B_BEHIND},
    ),
    ("A stale θ: it has the b from before the last pull. Update b first.", {"b": _B_BEHIND}),
    (
        "A stale θ: it has the A⁻¹ from before the last pull. Update A first.",
        {"a_for_theta": _BEHIND},
    ),
    (
        "A stale inverse and θ: both are one pull behind. Work them out after you update A and b.",
        {"a": _BEHIND, "b": _B_BEHIND},
    ),
    (
        f"b holds only the last pull. Is there an = where += was meant? {_B_IS}",
        {"b": replace(_B, pulls="last")},
    ),
    (
        "Whole numbers: b is an array of integers, so it loses each fraction. Begin it with "
        "np.zeros(d).",
        {"b": replace(_B, is_whole=True)},
    ),
    (f"A holds only the last pull, and should hold all. {_A_IS}", {"a": replace(_A, pulls="last")}),
    (
        f"The identity is added to A after every pull, and belongs there once. {_A_IS}",
        {"a": _adding(lambda x: _outer(x) + np.eye(x.shape[1]))},
    ),
    (
        f"Its bonus grows with ln t, as UCB1's does. {_SCORE_IS}",
        {"root": lambda v, t: np.sqrt(v * np.log(t))},
    ),
    (
        "It scales x to length 1. The rule takes x as it is given.",
        {"x": lambda x: x / np.linalg.norm(x, axis=1, keepdims=True)},
    ),
    (
        "It adds a constant feature to x. The rule takes x as it is given.",
        {"x": lambda x: np.column_stack([x, np.ones(len(x))])},
    ),
)


@dataclass(frozen=True)
class LinearGuess:
    """A working with some slips in it. Its score is the estimate + `factor` × the width.

    Any factor in `span` allows every choice that it was fitted to.
    """

    rule: LinUCB
    slips: tuple[str, ...]
    working: LinearWorking
    has_first_pulls: bool
    sign: int = 1  # −1 if it pulls the lowest.
    factor: float = 1
    span: tuple[float, float] = (-_MOST_FACTOR, _MOST_FACTOR)

    def scores(self, seen: PullHistory) -> Floats:
        estimates, widths = self.working.terms(seen)
        return estimates + self.factor * widths

    def expect(self, seen: PullHistory) -> Expectation:
        scores = self.scores(seen)
        return replace(highest_of(seen, self.sign * scores), scores=scores)

    def fitted_to(self, histories: Sequence[PullHistory]) -> Self | None:
        """None if no factor allows every choice."""
        with suppress(np.linalg.LinAlgError):  # Its own code would have failed there.
            if span := factors_that_fit(map(self._terms, histories), _MOST_FACTOR):
                return replace(self, span=span)
        return None

    def allows(self, factors: Floats | float) -> Any:
        return (self.span[0] <= factors) & (factors <= self.span[1])

    def with_factor(self, factor: float) -> Self:
        """The same, with the slip in α that this factor would be."""
        for slip, named in _factors(self.rule).items():
            if math.isclose(named, factor, rel_tol=1e-3, abs_tol=1e-9):
                return replace(self, slips=told(*self.slips, slip), factor=named)
        other = another_constant(f"its α is about {factor:.3g}, not {exact(self.rule.alpha)}.")
        slips = *self.slips, other if factor > 0 else _SUBTRACTED
        return replace(self, slips=slips, factor=factor)

    def with_simplest_factor(self) -> Self:
        fitting = filter(self.allows, _factors(self.rule).values())
        return self.with_factor(next(fitting, roundest(*self.span)))

    def _terms(self, seen: PullHistory) -> tuple[PullHistory, Floats, Floats, Bools]:
        estimates, widths = self.working.terms(seen)
        # What code makes of a NaN depends on how it compares.
        judged = ~np.isnan(widths).any(axis=0) & (seen.all_tried | (not self.has_first_pulls))
        return seen, self.sign * estimates, self.sign * widths, judged


_SUBTRACTED = "The bonus is subtracted from the estimate, and should be added."


def _factors(rule: LinUCB) -> dict[str, float]:
    return {
        "": rule.alpha,
        f"α is under the root: its bonus is √(α xᵀA⁻¹x). {_SCORE_IS}": rule.alpha**0.5,
        f"α is squared, or is applied twice. {_SCORE_IS}": rule.alpha**2,
        another_constant(f"its α is 1, not {exact(rule.alpha)}. Is α used?"): 1,
        _SUBTRACTED: -rule.alpha,
        f"The bonus has no effect, so it plays greedily. {_SCORE_IS}": 0,
    }


def guesses_with(rule: LinUCB, count: int, has_first_pulls: bool) -> Iterator[LinearGuess]:
    """Every working with so many slips, each in another part of it."""
    ridges = dict.fromkeys(each for each in (1 / rule.ridge, *_RIDGES) if each != rule.ridge)
    slips = [*_SLIPS, *((_another_ridge(rule, ridge), {"ridge": ridge}) for ridge in ridges)]
    for made in combinations(slips, count):
        changes = [pair for _, changed in made for pair in changed.items()]
        working = replace(LinearWorking(rule.ridge), **dict(changes))
        if len(dict(changes)) == len(changes):
            yield LinearGuess(rule, tuple(hint for hint, _ in made), working, has_first_pulls)
    if count == 1:
        yield LinearGuess(rule, (LOWEST,), LinearWorking(rule.ridge), has_first_pulls, sign=-1)


def _another_ridge(rule: LinUCB, ridge: float) -> str:
    begins = f"it chooses as if A began as about {ridge:g} × I, not {rule.ridge:g} × I."
    inverse = " A⁻¹ begins as I / ridge." if ridge == 1 / rule.ridge else ""
    return f"Another ridge: {begins}{inverse}"
