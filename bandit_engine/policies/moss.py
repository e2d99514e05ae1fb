"""MOSS, the minimax optimal strategy in the stochastic case (Audibert and Bubeck 2009)."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, bonus_belief, interval_tex
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.policies.optimism import Optimist
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, choose_best, loop


@dataclass(frozen=True)
class MOSS(Optimist):
    """Pulls the highest average + 2σ √(max(0, ln(T / (K · pulls))) / pulls).

    T is the horizon, and K the number of machines (Audibert and Bubeck 2009).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [MOSS()], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [97, 3]
    """

    name = "moss"
    title = "MOSS"
    summary = "Like UCB, but a machine's bonus ends once it has had its share of the rounds."
    can_get_stuck = False

    def score_name(self, setting: Setting) -> str:
        return "score"

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.averages + self._bonuses(seen)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        bonus = _bonus_tex(seen.setting, r"\max(0,\, \ln \frac{T}{K T_i})")
        formula = interval_tex(bonus)
        return bonus_belief(seen, "Average and MOSS bonus", formula, self._bonuses(seen), "score")

    def rule_tex(self, setting: Setting) -> str:
        bonus = _bonus_tex(setting, r"\ln^+ \frac{T}{K T_i}")
        return f"{AVERAGE_TEX} {setting.direction.plus} {bonus}"

    def worked_tex(self, move: Move) -> str:
        bonus = live(self._bonuses(move.seen)[move.choice, 0])
        return self.sum_tex(move, bonus)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        scale = "" if setting.bounded else f"{exact(4 * setting.sigma**2)} · "
        share = f"{setting.rounds:,} / ({setting.machines:,} · pulls)"
        return loop(
            setting,
            score=[
                f"bonus = √({scale}max(0, ln({share})) / pulls)",
                f"score = average {setting.direction.plus} bonus",
            ],
            choose=choose_best(setting, "score"),
            update=[UPDATE_AVERAGE],
        )

    def _bonuses(self, seen: Evidence) -> Floats:
        setting = seen.setting
        share_left = setting.rounds / (setting.machines * np.maximum(seen.pulls, 1))
        width = 2 * setting.sigma * np.sqrt(np.log(np.maximum(share_left, 1)))
        bonuses: Floats = width * seen.inverse_root_pulls
        return bonuses


def _bonus_tex(setting: Setting, logarithm: str) -> str:
    scale = setting.payout_model.variance_tex(4)
    return rf"\sqrt{{\frac{{{scale}}}{{T_i}} {logarithm}}}"
