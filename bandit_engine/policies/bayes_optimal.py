"""Perfect play on two Bernoulli machines with uniform priors, by backward induction.

It is best on average over the prior, not on each pair of machines.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.bayesian import update_line
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop

LONGEST_GAME = 100  # The table has about T⁴/24 entries: 37 MB at this length.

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
    """Pulls the machine with the highest expected winnings to the end, by backward induction.

    It needs two Bernoulli machines and at most 100 rounds, and assumes uniform priors.

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [BayesOptimal()], rounds=20, runs=10, seed=1)
    >>> bool(result.regrets.max() <= 1)  # It leaves the loser after one pull.
    True
    """

    name = "bayes_optimal"
    title = "Bayes-optimal"
    summary = "Plans every remaining round: the best on average over two uniformly drawn means."
    cannot_wait = "it plans on seeing each payout before the next pull"

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if not setting.binary:
            raise InputError(
                f"{self.title} needs Bernoulli payouts, not {setting.payout_model.title}."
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
        setting = seen.setting
        one, zero = _outcomes(setting)
        return Belief(
            name=f"Expected {setting.words.total} from here on",
            formula=rf"p_i (1 + V_{{\text{{{one}}}}}) + (1 - p_i) V_{{\text{{{zero}}}}}",
            estimates=_win_chances(seen)[:, 0],
            estimate_name="posterior mean",
            bars=_ones_to_come(seen, self.scores(seen, None))[:, 0],
            bar_name="action value",
            lowest_leads=setting.units.lower_is_better,
        )

    def explain(self, move: Move) -> Explanation:
        seen, units = move.seen, move.seen.setting.units
        chances, values = _win_chances(seen)[:, 0], _ones_to_come(seen, move.decision.scores)
        p = move.as_paid(chances[move.choice])
        after = [live(_ones_to_come(seen, v, later=1)[move.choice, 0]) for v in _values_after(seen)]
        one, zero = units.either(after, after[::-1])
        result = about(values[move.choice, 0])
        formula = rf"{live(p)} (1 + {one}) + {live(1 - p)} \cdot {zero} {result}"
        # Sentences take scores as they take averages, on a policy's scale.
        move = replace(move, decision=replace(move.decision, scores=units.for_policy(values)))
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "action value")
        return explain_highest_score(
            move, self.title, formula, "action value", chances, "posterior mean"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        (one, zero), either = _outcomes(setting), setting.units.either
        return loop(
            setting,
            score=[
                f"p = ({either('successes', 'failures')} + 1) / (pulls + 2)",
                f"V = what perfect play expects to {either('win', 'lose')} "
                "in the rounds after this",
                f"value = p · (1 + V after a {one}) + (1 − p) · V after a {zero}",
            ],
            choose=choose_best(setting, "value", first_pulls=False),
            update=[update_line(setting)],
        )


def _outcomes(setting: Setting) -> tuple[str, str]:
    """The words for a payout of 1, and of 0."""
    return setting.units.either(("win", "loss"), ("failure", "success"))


def _ones_to_come(seen: Evidence, wins: Floats, later: int = 0) -> Floats:
    """Expected wins from this round on, or from a `later` one, as a total of real payouts."""
    rounds = np.array(seen.setting.rounds + 1 - seen.t - later)
    return seen.setting.units.real_totals(wins, rounds)


def _win_chances(seen: Evidence) -> Floats:
    return (seen.totals + 1) / (seen.pulls + 2)


def _values_after(seen: Evidence) -> tuple[Floats, Floats]:
    """V after a win, and after a loss, at each machine."""
    table = value_table(seen.setting.rounds)
    pulls, successes = seen.pulls[:, None] + _EACH_PULL, seen.totals.astype(np.intp)[:, None]
    return table.at(pulls, successes + _EACH_PULL), table.at(pulls, successes)
