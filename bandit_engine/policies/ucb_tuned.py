"""UCB1-Tuned (Auer, Cesa-Bianchi and Fischer 2002)."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, bonus_belief, interval_tex
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.policies.optimism import Optimist
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop

_BONUS_TEX = r"\sqrt{\frac{V_i \ln t}{T_i}}"
_CAP_TEX = r"V_i = \min(\frac{1}{4},\, v_i + \sqrt{\frac{2 \ln t}{T_i}})"


@dataclass(frozen=True)
class UCBTuned(Optimist):
    """Pulls the highest average + √(V ln t / pulls), where V bounds the machine's variance.

    V = min(¼, variance + √(2 ln t / pulls)), and payouts must be from 0 to 1 (Auer, Cesa-Bianchi
    and Fischer 2002).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [UCBTuned()], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [99, 1]
    """

    name = "ucb_tuned"
    title = "UCB-Tuned"
    summary = "Like UCB, with a smaller bonus for a machine whose payouts vary little."
    needs_bounded_payouts = True

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        seen.memory["squares"] = np.zeros(seen.pulls.shape)
        return seen

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.averages + self._bonuses(seen)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        seen.memory["squares"].ravel()[cells] += rewards**2

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        formula = rf"{interval_tex(_BONUS_TEX)}, \quad {_CAP_TEX}"
        return bonus_belief(
            seen,
            "Interval from the variance",
            formula,
            self._bonuses(seen),
            self.score_name(seen.setting),
        )

    def rule_tex(self, setting: Setting) -> str:
        return f"{AVERAGE_TEX} {setting.direction.plus} {_BONUS_TEX}"

    def worked_tex(self, move: Move) -> str:
        variance = live(self._variance_bounds(move.seen)[move.choice, 0])
        bonus = rf"\sqrt{{\frac{{{variance} \ln «{move.seen.t}»}}{{«{move.pulls}»}}}}"
        return self.sum_tex(move, bonus)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=[
                "V = min(¼, variance + √(2 ln t / pulls))",
                f"bound = average {setting.direction.plus} √(V · ln t / pulls)",
            ],
            choose=choose_best(setting, "bound"),
            update=["update that machine's average, variance and pulls"],
        )

    def _variance_bounds(self, seen: Evidence) -> Floats:
        variances = seen.memory["squares"] * seen.inverse_root_pulls**2 - seen.averages**2
        doubt = math.sqrt(2 * math.log(seen.t)) * seen.inverse_root_pulls
        return np.minimum(0.25, variances + doubt)

    def _bonuses(self, seen: Evidence) -> Floats:
        return np.sqrt(math.log(seen.t) * self._variance_bounds(seen)) * seen.inverse_root_pulls
