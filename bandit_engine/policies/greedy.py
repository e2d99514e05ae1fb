"""Greedy: one pull of each machine, then always the best average."""

from dataclasses import dataclass, replace

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import relation, rounded
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, average_tex, interval_belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import decimals_for, live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Motive,
    Move,
    about,
    best_estimate_clause,
    explain_first_pull,
)
from bandit_engine.policies.pseudocode import (
    UPDATE_AVERAGE,
    CodeLine,
    average_line,
    choose_best,
    loop,
)


@dataclass(frozen=True)
class Greedy(Policy):
    """Pulls each machine once, and then always the one with the best average.

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [Greedy()], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [99, 1]
    """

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
        setting, average = move.seen.setting, move.as_paid(move.score)
        total = round(average * move.pulls, 9)
        won = live(total, 0 if total.is_integer() else 3)
        whole = relation(rounded(total, 3) / move.pulls, average, decimals_for(average, 3)) == "="
        result = f"= {live(average)}" if whole else about(average)
        return move.explained(
            rf"{average_tex(setting)}"
            rf" = \frac{{{won}}}{{«{move.pulls}»}} {result}{move.in_units(move.score)}",
            f"{self.title} ignores how sure it can be: {best_estimate_clause(move, 'average')}, "
            "so it exploits.",
            Motive.EXPLOITS,
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=[average_line(setting)],
            choose=choose_best(setting, "average"),
            update=[UPDATE_AVERAGE],
        )
