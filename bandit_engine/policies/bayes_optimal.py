"""Perfect play on two Bernoulli machines with uniform priors, by backward induction.

It is best on average over the prior, not on each pair of machines.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_highest_score,
    explain_untried,
    live,
)
from bandit_engine.policies.pseudocode import CodeLine, choose_highest, loop

LONGEST_GAME = 100  # The table has about T⁴/24 entries: 37 MB at this length.

_RULE_TEX = r"p_i (1 + V_{\text{win}}) + (1 - p_i) V_{\text{loss}}"
# Added to counts shaped machines × 1 × runs, it makes each possible next pull in turn.
_EACH_PULL = np.eye(2, dtype=np.intp)[:, :, None]


class ValueTable:
    """V: the expected winnings still to come under perfect play, from every state of a game."""

    def __init__(self, rounds: int) -> None:
        # One page for each pair of pull counts, indexed by the two counts of successes.
        counts = np.arange(rounds + 1)
        sizes = np.outer(counts + 1, counts + 1) * (counts[:, None] + counts <= rounds)
        self._starts = sizes.cumsum().reshape(sizes.shape) - sizes
        self._values = np.zeros(sizes.sum())
        chances = [np.arange(1, pulls + 2) / (pulls + 2) for pulls in range(rounds)]
        for played in reversed(range(rounds)):
            for first in range(played + 1):
                second = played - first
                after = self._page(first + 1, second)
                pull_first = _worth(chances[first][:, None], after[1:], after[:-1])
                after = self._page(first, second + 1)
                pull_second = _worth(chances[second], after[:, 1:], after[:, :-1])
                np.maximum(pull_first, pull_second, out=self._page(first, second))

    def at(self, pulls: Ints, successes: Ints) -> Floats:
        """The first axis of each argument runs over the two machines."""
        within_page = successes[0] * (pulls[1] + 1) + successes[1]
        values: Floats = self._values[self._starts[pulls[0], pulls[1]] + within_page]
        return values

    def _page(self, first: int, second: int) -> Floats:
        start = self._starts[first, second]
        return self._values[start : start + (first + 1) * (second + 1)].reshape(first + 1, -1)


@lru_cache(maxsize=2)
def value_table(rounds: int) -> ValueTable:
    return ValueTable(rounds)


def _worth(chance: Floats, after_win: Floats, after_loss: Floats) -> Floats:
    return after_loss + chance * (1 + after_win - after_loss)


@dataclass(frozen=True)
class BayesOptimal(Policy):
    name = "bayes_optimal"
    title = "Bayes-optimal"
    summary = "Plans every remaining round: the best on average over two uniformly drawn means."
    cannot_wait = "it plans on seeing each payout before the next pull"

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if not setting.binary:
            raise InputError(
                f"{self.title} needs Bernoulli payouts, not {setting.payout.capitalize()}."
            )
        if setting.machines != 2:
            raise InputError(f"{self.title} needs exactly 2 machines, not {setting.machines:,}.")
        if setting.rounds > LONGEST_GAME:
            raise InputError(
                f"{self.title} plans at most {LONGEST_GAME} rounds, not {setting.rounds:,}."
            )

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        """Action values: the expected winnings from here on, if this machine is pulled now."""
        if seen.t > seen.setting.rounds:
            return np.zeros(seen.pulls.shape)
        return _worth(_win_chances(seen), *_values_after(seen))

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return Belief(
            name="Expected winnings from here on",
            formula=_RULE_TEX,
            estimates=_win_chances(seen)[:, 0],
            estimate_name="posterior mean",
            bars=self.scores(seen, None)[:, 0],
            bar_name="action value",
        )

    def explain(self, move: Move) -> Explanation:
        chances = _win_chances(move.seen)[:, 0]
        p = float(chances[move.choice])
        win, loss = (live(values[move.choice, 0]) for values in _values_after(move.seen))
        formula = rf"{live(p)} (1 + {win}) + {live(1 - p)} \cdot {loss} {about(move.score)}"
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "action value")
        return explain_highest_score(
            move, self.title, formula, "action value", chances, "posterior mean"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=[
                "p = (successes + 1) / (pulls + 2)",
                "V = what perfect play expects to win in the rounds after this",
                "value = p · (1 + V after a win) + (1 − p) · V after a loss",
            ],
            choose=choose_highest("value", first_pulls=False),
            update=["count a success if x = 1, and otherwise a failure"],
        )


def _win_chances(seen: Evidence) -> Floats:
    return (seen.totals + 1) / (seen.pulls + 2)


def _values_after(seen: Evidence) -> tuple[Floats, Floats]:
    """V after a win, and after a loss, at each machine."""
    table = value_table(seen.setting.rounds)
    pulls, successes = seen.pulls[:, None] + _EACH_PULL, seen.totals.astype(np.intp)[:, None]
    return table.at(pulls, successes + _EACH_PULL), table.at(pulls, successes)
