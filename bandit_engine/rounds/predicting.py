"""What a copy of a policy would choose, for an adversary that knows the player's rule."""

from functools import cached_property

import numpy as np
import scipy

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beta_draws import try_beta
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.world import streams
from bandit_engine.world.adversary import cannot_predict


def predicted_choices(
    policy: Policy | None, seen: Evidence, seed: int, runs: range, t: int
) -> Ints:
    """The machine that the policy would pull in round t of each run, using separate dice."""
    if policy is None or policy.name not in POLICIES:
        return cannot_predict()
    dice = _RoundDice(seed, runs, t)
    return dice.pick(policy.decide(seen, policy.draw(seen, dice)).candidates)


class _RoundDice(Dice):
    """Dice that depend only on the seed, run and round, so they have no state to save."""

    def __init__(self, seed: int, runs: range, t: int) -> None:
        self._key = seed, streams.Purpose.PREDICTION, runs, range(t, t + 1)
        self._rolled = self._used = 0

    @cached_property
    def _states(self) -> streams.Uint64s:
        """Not needed by a policy that draws nothing, unless it has a tie."""
        return streams.random_bits(*self._key)

    def uniform(self) -> Floats:
        return self._uniforms(1).ravel()

    def beta(self, a: Floats, b: Floats) -> Floats:
        """The inverse CDF is slow, so it draws only what one try by rejection does not."""
        proposal, judge, chances = self._uniforms(3 * len(a)).reshape(3, *a.shape)
        left_over = np.minimum(a, b) < 1  # The try does not hold for these.
        draws, rejected = try_beta(np.maximum(a, 1), np.maximum(b, 1), proposal, judge)
        left_over.flat[rejected] = True
        draws[left_over] = scipy.special.betaincinv(a[left_over], b[left_over], chances[left_over])
        return draws

    def standard_normal(self, rows: int) -> Floats:
        draws: Floats = scipy.special.ndtri(self._uniforms(rows))
        return draws

    def _uniforms(self, rows: int) -> Floats:
        numbers = self._rolled + np.arange(rows)[:, None]
        self._rolled += rows
        return streams.to_uniform(streams.splitmix(self._states, numbers))
