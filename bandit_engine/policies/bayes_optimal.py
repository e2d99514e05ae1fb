"""Perfect play on Bernoulli machines with uniform priors, as a policy.

It is best on average over the prior, not on each set of machines.
"""

from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.knowledge.perfect_play import (
    MOST_ROUNDS,
    action_value,
    value_table,
    win_chances,
)
from bandit_engine.policies.base import Policy
from bandit_engine.policies.bayesian import model_for
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop


@dataclass(frozen=True)
class BayesOptimal(Policy):
    """Pulls the machine with the highest expected winnings to the end, by backward induction.

    It assumes Bernoulli machines with uniform priors. It plays at most 100 rounds on two machines,
    40 on three, 30 on four and 25 on five.

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [BayesOptimal()], rounds=20, runs=10, seed=1)
    >>> bool(result.regrets.max() <= 1)  # It leaves the loser after one pull.
    True
    """

    name = "bayes_optimal"
    title = "Bayes-optimal"
    summary = "Plans every remaining round: the best on average over uniformly drawn means."
    cannot_wait = "it plans on seeing each payout before the next pull"

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if not setting.binary:
            raise InputError(
                f"{self.title} needs Bernoulli payouts, not {setting.payout_model.title}."
            )
        count, most = setting.machines, MOST_ROUNDS.get(setting.machines)
        if most is None:
            raise InputError(
                f"{self.title} plays at most {max(MOST_ROUNDS)} machines, not {count:,}."
            )
        if setting.rounds > most:
            raise InputError(
                f"{self.title} plans at most {most} rounds on {count} machines, "
                f"not {setting.rounds:,}."
            )

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        """Action values: the expected winnings from here on, if this machine is pulled now."""
        if seen.t > seen.setting.rounds:
            return np.zeros(seen.pulls.shape)
        return action_value(_win_chances(seen), *_values_after(seen))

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
            update=[model_for(setting).update_line(setting.units)],
        )


def _outcomes(setting: Setting) -> tuple[str, str]:
    """The words for a payout of 1, and of 0."""
    return setting.units.either(("win", "loss"), ("failure", "success"))


def _ones_to_come(seen: Evidence, wins: Floats, later: int = 0) -> Floats:
    """Expected wins from this round on, or from a `later` one, as a total of real payouts."""
    rounds = np.array(seen.setting.rounds + 1 - seen.t - later)
    return seen.setting.units.real_totals(wins, rounds)


def _win_chances(seen: Evidence) -> Floats:
    return win_chances(seen.pulls, seen.totals)


def _values_after(seen: Evidence) -> tuple[Floats, Floats]:
    """V after a win, and after a loss, at each machine."""
    table = value_table(seen.setting.machines, seen.setting.rounds)
    return table.values_after(seen.pulls, seen.totals.astype(np.intp))
