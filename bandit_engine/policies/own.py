"""A student's policy, as the rest of the app sees it. None of its code runs here."""

from dataclasses import dataclass, field

import numpy as np

from bandit_engine.arrays import Floats
from bandit_engine.beliefs import Belief
from bandit_engine.dice import Dice
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Motive, Move, machines_phrase
from bandit_engine.policies.parameters import Parameter
from bandit_engine.policies.pseudocode import CodeLine, loop
from bandit_engine.statistics import Evidence, Setting


@dataclass(frozen=True)
class OwnPolicy(Policy):
    """It replays what its code decided in another process.

    A round's "draws" are that record: each machine's score, then whether each was a candidate.
    `source` is the file as it was when picked, and is empty in a game that was read from a file.
    """

    name = "own"
    summary = "Your own policy."
    can_take_over = False
    replay_only = True

    file_name: str
    source: bytes = field(default=b"", repr=False)

    def __post_init__(self) -> None:
        vars(self)["title"] = self.file_name

    def __str__(self) -> str:
        return self.file_name

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {}

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        """Only the shape matters: the record takes its place."""
        return np.ones((2 * seen.setting.machines, seen.pulls.shape[1]))

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        assert draws is not None
        return draws[: seen.setting.machines]

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        assert draws is not None
        return Decision(self.scores(seen, draws), draws[seen.setting.machines :] > 0, draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        averages = seen.averages[:, 0]
        if decision is None:
            return Belief("Averages at the end", "", averages, bars=averages, bar_name="average")
        scores = decision.scores[:, 0]
        return Belief("The scores that its code gave", "", averages, bars=scores, bar_name="score")

    def explain(self, move: Move) -> Explanation:
        if len(move.candidates) > 1:
            among = machines_phrase(move.candidates, len(move.scores)).lower()
            reason = f"Its code left {among} to a fair draw, which picked machine {move.number}"
        elif np.isnan(move.scores).any() or move.score < move.scores.max():
            reason = f"Its code chose machine {move.number}"
        else:
            reason = f"Its code gave machine {move.number} the highest score"
        if not move.pulls:
            fact, motive = "it is untried", Motive.EXPLORES
        elif move.better_than_choice(move.seen.averages[:, 0]) is None:
            fact, motive = "no machine has a better average", Motive.EXPLOITS
        else:
            fact, motive = "another machine has a better average", Motive.EXPLORES
        formula = rf"\text{{score}}_i = «{move.score:z.4f}»".replace("-", "−")
        shown = formula if np.isfinite(move.score) else ""
        return Explanation(shown, f"{reason}; {fact}, so the policy {motive}.", motive)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=["call your scores(seen, draws)"],
            choose=["choose the highest score, after any first pulls"],
            update=["call learn, which counts the pull"],
        )
