"""What a rule would do at each point of a history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.checking.histories import PullHistory
from bandit_engine.knowledge.posteriors import BetaPosterior

# Scores this close count as tied. That allows for 1.414 as √2, for 10⁻⁵ added to a count that
# might be 0, and for a bound that is found by bisection.
CLOSE = 1e-3


@dataclass(frozen=True)
class Expectation:
    """Each machine's chance of being pulled.

    The `tied` machines count as one outcome, so any way of choosing among them is right.
    """

    history: PullHistory
    chances: Floats
    tied: Bools
    scores: Floats | None = None  # NaN in a round that they do not decide.

    @cached_property
    def chance_of_choice(self) -> Floats:
        together = (self.chances * self.tied).sum(axis=0)
        return np.where(self.chose_tied, together, self.history.of_choice(self.chances))

    @cached_property
    def chose_tied(self) -> Bools:
        return self.history.of_choice(self.tied) > 0

    @property
    def impossible(self) -> Bools:
        return ~(self.chance_of_choice > 0)

    def after_first_pulls(self) -> "Expectation":
        """The same, but that untried machines come first, in any order."""
        return self.but_where(~self.history.all_tried, self.history.untried)

    def but_where(self, rounds: Bools, among: Bools) -> "Expectation":
        """The same, but for any of the machines `among` in these `rounds`."""
        chances = np.where(rounds, _even(among), self.chances)
        scores = None if self.scores is None else np.where(rounds, np.nan, self.scores)
        return Expectation(self.history, chances, np.where(rounds, among, self.tied), scores)

    def exploring(self, chance: Floats | float, among: Bools | None = None) -> "Expectation":
        """With this chance it pulls any machine, or any of those `among`."""
        at_random = 1 / self.history.machines if among is None else _even(among)
        return replace(self, chances=(1 - chance) * self.chances + chance * at_random)

    def log_likelihood(self) -> float:
        """How well it fits, if ties go either evenly or with some liking for the first machine."""
        sizes = self.tied.sum(axis=0)
        ties = self.chose_tied & (sizes > 1)
        to_first = (self.tied.argmax(axis=0) == self.history.choices)[ties]
        share = (to_first.sum() + 1) / (ties.sum() + 2)
        liking = np.log(np.where(to_first, share, (1 - share) / (sizes[ties] - 1))).sum()
        with np.errstate(divide="ignore"):
            outcomes = np.log(self.chance_of_choice).sum()
        return float(outcomes + max(liking, -np.log(sizes[ties]).sum()))


Expect = Callable[[PullHistory], Expectation]


def highest_of(history: PullHistory, scores: Floats, close: float = CLOSE) -> Expectation:
    known = np.where(np.isnan(scores), -np.inf, scores)
    tied = known >= known.max(axis=0) - close
    return Expectation(history, _even(tied), tied, scores)


def by_chance(history: PullHistory, chances: Floats) -> Expectation:
    return Expectation(history, chances, np.zeros(chances.shape, bool))


def highest_beta_draw(history: PullHistory, a: Floats, b: Floats) -> Expectation:
    """The chance of the highest draw is ∫ its density × the others' distribution functions.

    With x = sin² θ the integrand is smooth for a and b from ½, and Gauss's rule is good to 10⁻⁶.
    """
    pairs, places = np.unique((a + 1j * b).ravel(), return_inverse=True)
    nodes, weights = scipy.special.roots_legendre(24 + int(5 * np.sqrt((a + b).max())))
    angles = (nodes + 1) * np.pi / 4
    x, posterior = np.sin(angles) ** 2, BetaPosterior(pairs.real[:, None], pairs.imag[:, None])
    below = np.maximum(posterior.cdf(x), 1e-200)
    rates = posterior.density(x) * weights * np.sin(2 * angles) / below
    places = places.reshape(a.shape)
    all_below = below[places].prod(axis=0)
    # No draw is impossible, though its chance may underflow.
    chances = np.einsum("mcn,cn->mc", rates[places], all_below) + 1e-30
    return by_chance(history, chances / chances.sum(axis=0))


def _even(among: Bools) -> Floats:
    shares: Floats = among / np.maximum(among.sum(axis=0), 1)
    return shares
