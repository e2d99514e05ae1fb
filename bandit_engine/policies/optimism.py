"""What the policies that pull the highest upper bound on an average share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from bandit_engine.knowledge.evidence import Setting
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
    score_name: ClassVar[str] = "upper bound"

    @abstractmethod
    def rule_tex(self, setting: Setting) -> str: ...

    @abstractmethod
    def worked_tex(self, move: Move) -> str:
        """The chosen machine's score with this round's numbers, short of the result."""

    def explain(self, move: Move) -> Explanation:
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, self.rule_tex(move.seen.setting))
        formula = f"{self.worked_tex(move)} {about(move.score)}{move.in_units(move.score)}"
        averages = move.seen.averages[:, 0]
        return explain_highest_score(
            move, self.title, formula, self.score_name, averages, "average"
        )
