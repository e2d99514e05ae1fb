"""What the policies that choose by lottery share."""

from abc import ABC
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import PolicyError
from bandit_engine.base.wording import contrast, percentage
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import TIE, Decision
from bandit_engine.policies.explanation import Explanation, Motive, Move


def softmax(log_weights: Floats) -> Floats:
    """Chances in proportion to exp(log_weights), shifted first so that none overflows."""
    weights = np.exp(log_weights - log_weights.max(axis=0))
    # sum() adds a lone run in another order than a batch, and the last bit would differ.
    chances: Floats = weights / weights.cumsum(axis=0)[-1]
    return chances


@dataclass(frozen=True)
class Lottery(Policy, ABC):
    """A policy that draws a machine at random. Its scores are the machines' chances."""

    can_take_over = False  # Its updates assume that its own lottery made the choices.

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        seen.memory["chances"] = np.full(seen.pulls.shape, 1 / setting.machines)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.memory["chances"]

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        assert draws is not None
        chances = self.scores(seen, draws)
        running_total = chances.cumsum(axis=0)
        if np.isnan(running_total[-1].max()):
            raise PolicyError("A chance is NaN, so no machine can be chosen.")
        drawn = running_total > draws * running_total[-1]
        drawn[1:] &= ~drawn[:-1]
        return Decision(chances, drawn, draws)

    def pull_chances(self, seen: Evidence) -> Floats:
        return self.scores(seen, None)[:, 0]

    def _reweigh(self, seen: Evidence, log_weights: Floats) -> None:
        """Update the chances after a whole report: a payout is weighed by those that drew it."""
        if seen.setting.reported_after(seen.t - 1) == seen.t - 1:
            seen.memory["chances"] = softmax(log_weights)

    def _chances_belief(self, seen: Evidence, name: str, formula: str) -> Belief:
        chances = self.scores(seen, None)[:, 0]
        return Belief(name, formula, seen.averages[:, 0], bars=chances, bar_name="chance")

    def _explain_lottery(self, move: Move, formula: str, reason: str) -> Explanation:
        """`reason` says what makes a machine the favourite."""
        chances, who = move.scores, self.title
        drew = f"{who} drew {move.name}"
        leader = move.better_than_choice(chances)
        if leader is not None:
            best, own = contrast(100 * float(chances[leader]), 100 * move.score, 1)
            sentence = (
                f"{move.voice.name(leader, opens=True)} has {reason} and so a higher chance "
                f"({best}% against {own}%), but {drew}, so it explores."
            )
            return move.explained(formula, sentence, Motive.EXPLORES)
        chance = percentage(move.score, 1)
        if np.ptp(chances) > TIE:
            top = f"{'shares' if move.shares_best(chances) else 'has'} {reason}"
            favourite = f"{drew}, which {top} and so the highest chance ({chance})"
            if move.pulls:
                return move.explained(formula, f"{favourite}, so it exploits.", Motive.EXPLOITS)
            sentence = f"{favourite}, but {move.is_untried}, so it explores."
        else:
            even = f"Every {move.voice.machine} has the same chance ({chance})"
            sentence = f"{even} and {drew}, so it explores."
        return move.explained(formula, sentence, Motive.EXPLORES)
