"""What a player could know before each round. No true mean comes in here."""

from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Setting

_DRAWS = 400
_TRIAL_LENGTHS = (1, 2, 4, 8, 16, 32)


class PlayerBeliefs:
    """A player's statistics and beliefs about each machine, before each round.

    Arrays are shaped rounds × machines, and hold only the payouts reported before that round. A
    belief about a mean is a Beta curve for wins and losses, and otherwise a normal one.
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
        """For each round, the entry of `values` for that round's machine in `machines`."""
        return values[self.indices, machines]

    def as_wins(self, leans: Floats) -> "PlayerBeliefs":
        """The same for a player who takes a payout x from 0 to 1 as a win with chance x.

        Each machine's count of wins is off by its entry in `leans`, in standard deviations of that
        count.
        """
        wins = np.zeros(len(self.choices))
        for machine in np.unique(self.choices).tolist():
            pulled = self.choices == machine
            paid = self.payouts[pulled].clip(0, 1)
            counts = paid.cumsum() + leans[machine] * np.sqrt((paid * (1 - paid)).cumsum())
            wins[pulled] = np.diff(counts.clip(0, np.arange(len(paid)) + 1), prepend=0)
        binary = Setting(self.setting.machines, self.setting.rounds, batch=self.setting.batch)
        return PlayerBeliefs(binary, self.choices, wins)

    def upper_bounds(self, alpha: float) -> Floats:
        width = self.setting.sigma * np.sqrt(2 * alpha * np.log(self._reported + 1))
        return np.where(self.tried, self.averages + width[:, None] / np.sqrt(self._counts), np.inf)

    @cached_property
    def chances_of_best(self) -> Floats:
        machines = np.arange(self.setting.machines)
        winners = (
            self._draws_of(index, machines).argmax(axis=0) for index in self.indices.tolist()
        )
        return np.array([np.bincount(each, minlength=len(machines)) for each in winners]) / _DRAWS

    def chance_above(self, machines: Ints, others: Ints) -> Floats:
        above = self._draws_of(self.indices, machines) > self._draws_of(self.indices, others)
        chances: Floats = above.mean(axis=1)
        return chances

    def best_cases(self, machines: Ints) -> Floats:
        return np.quantile(self._draws_of(self.indices, machines), 0.98, axis=1)

    def worth_of_trying(self, machines: Ints, instead_of: Floats, rounds: int) -> Floats:
        """The expected gain from trying a machine briefly and then keeping the better option.

        The other option pays a sure `instead_of` a round. The gain is in units of a payout's range
        (two σ), over what is left of `rounds`.
        """
        centres = self.of(self.centres, machines)
        variance, noise = self.of(self.spreads, machines) ** 2, self.of(self._noise, machines)
        surprises = self._draws_of(self.indices, machines) - centres[:, None]
        ahead, left, worths = centres - instead_of, rounds - self.indices, []
        for length in _TRIAL_LENGTHS:
            trial = np.minimum(length, left)
            learnt = np.sqrt(variance / (variance + noise / trial))  # This share of a surprise.
            upside = (ahead[:, None] + learnt[:, None] * surprises).clip(0).mean(axis=1)
            after_news = np.maximum(left - trial - self.setting.batch + 1, 0)
            worths.append(trial * ahead + after_news * upside)
        worth: Floats = np.max(worths, axis=0) / (2 * self.setting.sigma)
        return worth

    def _draws_of(self, indices: Ints | int, machines: Ints) -> Floats:
        """Draws of the means of `machines`, from their posteriors before rounds `indices`."""
        states, shapes = self._shapes
        cells = indices, machines
        scale, shift = self.spreads[cells][:, None], self.centres[cells][:, None]
        draws: Floats = shift + scale * shapes[states[cells]]
        return draws

    @cached_property
    def _shapes(self) -> tuple[Ints, Floats]:
        """The index of each round's and machine's state, and standardised draws for each state."""
        keys = self.pulls * self.setting.machines + np.arange(self.setting.machines)
        _, first, states = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        # Fixed, so that a game always gets the same remarks.
        dice, size = np.random.default_rng(0), (len(first), _DRAWS)
        if not self.setting.binary:
            return states.reshape(keys.shape), dice.standard_normal(size)
        pulls, wins, centres, spreads = (
            each.ravel()[first, None]
            for each in (self.pulls, self.totals, self.centres, self.spreads)
        )
        draws = dice.beta(wins + 1, pulls - wins + 1, size)
        return states.reshape(keys.shape), (draws - centres) / spreads

    def _summed(self, values: Floats) -> Floats:
        steps = np.zeros((len(values) + 1, self.setting.machines))
        steps[self.indices + 1, self.choices] = values
        return steps.cumsum(axis=0)[self._reported]

    def _beliefs(self) -> tuple[Floats, Floats, Floats]:
        """The posterior means and standard deviations, and the variance of one payout."""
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
