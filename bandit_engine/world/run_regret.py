"""One player's regret in one run, at every round."""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.world.environment import Environment
from bandit_engine.world.segments import Segment


class RunRegret:
    """One player's regret curve, extended as the game goes on.

    `curve[n]` is the regret after n rounds, and `pulled_best[n]` is about round n + 1. Both are
    filled as far as `rounds`, and what is filled never changes.
    """

    def __init__(self, env: Environment) -> None:
        self._env, self._regret = env, env.world.regret_class()
        self.rounds = 0
        self.curve: Floats = np.zeros(env.rounds + 1)
        self.pulled_best = np.zeros(env.rounds, np.bool_)

    def extend(self, choices: Ints, payouts: Floats, table: Floats | None) -> None:
        """Catch up with a player's whole log.

        `table` is what every machine offered that player, shaped rounds × machines, if regret is
        in hindsight.
        """
        env = self._env
        while (start := self.rounds) < len(choices):
            if table is None:
                segment, first = env.segment_of(start)
                end = min(len(choices), start - first + segment.rounds)
                pulled = env.order[choices[start:end]]
            else:
                first, end, pulled = 0, len(choices), choices[start:]
                offered = with_edited_payouts(table[start:end], pulled, payouts[start:])[..., None]
                segment = Segment(end - start, offered, env.setting.units, payouts=offered)
            regrets, best = self._regret.add(
                segment, first, pulled[:, None], payouts[start:end, None]
            )
            self.curve[start + 1 : end + 1], self.pulled_best[start:end] = regrets[:, 0], best[:, 0]
            self.rounds = end


def with_edited_payouts(table: Floats, choices: Ints, payouts: Floats) -> Floats:
    """A copy of the table in which an edited payout replaces the one that was offered."""
    edited = table.copy()
    edited[np.arange(len(choices)), choices] = payouts
    return edited
