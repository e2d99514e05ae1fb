"""What the policies that pull the highest upper bound on an average share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_first_pull,
    explain_highest_score,
)


@dataclass(frozen=True)
class Optimist(Policy, ABC):
    """A policy that pulls the machine with the highest upper confidence bound."""

    def score_name(self, setting: Setting) -> str:
        return setting.direction.hopeful_bound

    @abstractmethod
    def rule_tex(self, setting: Setting) -> str: ...

    @abstractmethod
    def worked_tex(self, move: Move) -> str:
        """The chosen machine's score with this round's numbers, short of the result."""

    def sum_tex(self, move: Move, bonus: str, rule: str = "") -> str:
        """The rule, and then the chosen machine's average with this bonus."""
        rule, average = rule or self.rule_tex(move.seen.setting), live(move.as_paid(move.average))
        return f"{rule} = {average} {move.direction.plus} {bonus}"

    def explain(self, move: Move) -> Explanation:
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, self.rule_tex(move.seen.setting))
        result = about(move.as_paid(move.score)) + move.in_units(move.score)
        formula = f"{self.worked_tex(move)} {result}"
        averages, score_name = move.seen.averages[:, 0], self.score_name(move.seen.setting)
        return explain_highest_score(move, self.title, formula, score_name, averages, "average")
