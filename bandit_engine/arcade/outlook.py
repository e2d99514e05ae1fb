"""What a player could know before each round. No true mean comes in here."""

from functools import cached_property

import numpy as np
import scipy

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Setting

_DRAWS = 200
_TRIAL_LENGTHS = (1, 2, 4, 8, 16, 32)
_UCB_ALPHA = 3


class Outlook:
    """Arrays are shaped rounds × machines, and hold only the payouts reported before that round.

    Each belief about a mean is a bell curve, with `centres` and `spreads`.
    """

    def __init__(self, setting: Setting, choices: Ints, rewards: Floats) -> None:
        self.setting, self.choices = setting, choices
        self.payouts = setting.units.for_policy(rewards)
        self.indices = np.arange(len(choices))
        self._reported = self.indices // setting.batch * setting.batch
        self.pulls, self.totals = self._summed(np.ones(len(choices))), self._summed(self.payouts)
        self.tried = self.pulls > 0
        self._counts = np.maximum(self.pulls, 1)
        self.averages = np.where(self.tried, self.totals / self._counts, -np.inf)
        self.centres, self.spreads, self._noise = self._beliefs()
        self.leaders: Ints = np.where(self.tried, self.centres, -np.inf).argmax(axis=1)

    def of(self, values: Floats, machines: Ints) -> Floats:
        """One machine's value in each round."""
        return values[self.indices, machines]

    @cached_property
    def upper_bounds(self) -> Floats:
        """UCB's, which is the most curious of the good rules."""
        width = self.setting.sigma * np.sqrt(2 * _UCB_ALPHA * np.log(self._reported + 1))
        return np.where(self.tried, self.averages + width[:, None] / np.sqrt(self._counts), np.inf)

    @cached_property
    def chances_of_best(self) -> Floats:
        """From fixed draws, so that a game always gets the same remarks."""
        draws = np.random.default_rng(0).standard_normal((_DRAWS, self.setting.machines))
        wins = np.zeros_like(self.centres)
        for draw in draws:
            wins[self.indices, (self.centres + self.spreads * draw).argmax(axis=1)] += 1
        return wins / _DRAWS

    def chance_above(self, machines: Ints, others: Ints) -> Floats:
        ahead = self.of(self.centres, machines) - self.of(self.centres, others)
        doubt = np.hypot(self.of(self.spreads, machines), self.of(self.spreads, others))
        chances: Floats = scipy.special.ndtr(ahead / doubt)
        return chances

    def worth_of_trying(self, machines: Ints, instead_of: Floats, rounds: int) -> Floats:
        """What a short trial, and then keeping the better, adds to a sure `instead_of` a round.

        It is in units of a payout's range (two σ), over what is left of so many rounds.
        """
        ahead = self.of(self.centres, machines) - instead_of
        variance, noise = self.of(self.spreads, machines) ** 2, self.of(self._noise, machines)
        left = rounds - self.indices
        worths = []
        for length in _TRIAL_LENGTHS:
            trial = np.minimum(length, left)
            shift = variance / np.sqrt(variance + noise / trial)  # Of the centre, by the trial.
            z = ahead / shift
            upside = ahead * scipy.special.ndtr(z) + shift * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
            after_news = np.maximum(left - trial - self.setting.batch + 1, 0)
            worths.append(trial * ahead + after_news * upside)
        worth: Floats = np.max(worths, axis=0) / (2 * self.setting.sigma)
        return worth

    def _summed(self, values: Floats) -> Floats:
        steps = np.zeros((len(values) + 1, self.setting.machines))
        steps[self.indices + 1, self.choices] = values
        return steps.cumsum(axis=0)[self._reported]

    def _beliefs(self) -> tuple[Floats, Floats, Floats]:
        """Centres, spreads, and the variance of one payout."""
        pulls, totals, sigma = self.pulls, self.totals, self.setting.sigma
        if self.setting.binary:  # The moments of a uniform prior's posterior.
            centres = (totals + 1) / (pulls + 2)
            variances = centres * (1 - centres) / (pulls + 3)
            return centres, np.sqrt(variances), variances * (pulls + 2)
        # Amounts may scatter far less than their range allows, and a player sees that.
        scatter = (self._summed(self.payouts**2) - totals**2 / self._counts).sum(axis=1).clip(0)
        noise = ((scatter + sigma**2) / (self._reported - self.tried.sum(axis=1) + 1))[:, None]
        overall = (totals.sum(axis=1) / np.maximum(self._reported, 1))[:, None]
        spreads = np.where(self.tried, np.sqrt(noise / self._counts), sigma)
        centres = np.where(self.tried, self.averages, overall)
        return centres, spreads, np.broadcast_to(noise, pulls.shape)
