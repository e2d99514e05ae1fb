"""Greedy: one pull of each machine, then always the best average."""

from dataclasses import dataclass, replace

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import relation
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, interval_belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.voice import decimals_for
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Motive,
    Move,
    about,
    best_estimate_clause,
    explain_first_pull,
    live,
)
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, choose_highest, loop


@dataclass(frozen=True)
class Greedy(Policy):
    name = "greedy"
    title = "Greedy"
    summary = "Always pulls the best average so far, and can get stuck."

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.averages

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return replace(interval_belief(seen), scores=seen.averages[:, 0], score_name="average")

    def explain(self, move: Move) -> Explanation:
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, AVERAGE_TEX)
        total = float(move.seen.totals[move.choice, 0])
        won = live(total, 0 if total.is_integer() else 3)
        whole = (
            relation(round(total, 3) / move.pulls, move.score, decimals_for(move.score, 3)) == "="
        )
        result = f"= {live(move.score)}" if whole else about(move.score)
        return move.explained(
            rf"{AVERAGE_TEX} = \frac{{\text{{winnings}}_i}}{{T_i}}"
            rf" = \frac{{{won}}}{{«{move.pulls}»}} {result}{move.in_units(move.score)}",
            f"{self.title} ignores the intervals: {best_estimate_clause(move, 'average')}, "
            "so it exploits.",
            Motive.EXPLOITS,
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=["average = winnings / pulls, for each machine"],
            choose=choose_highest("average"),
            update=[UPDATE_AVERAGE],
        )
