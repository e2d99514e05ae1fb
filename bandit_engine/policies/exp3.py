"""Exp3 (Auer, Cesa-Bianchi, Freund and Schapire 2002), in the form that estimates losses."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.chances import Lottery
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Move, about
from bandit_engine.policies.pseudocode import CodeLine, loop


def learning_rate(setting: Setting) -> float:
    """η = √(2 ln K / (TK))."""
    return math.sqrt(2 * math.log(setting.machines) / (setting.rounds * setting.machines))


@dataclass(frozen=True)
class Exp3(Lottery):
    """Draws a machine with a chance in proportion to exp(−η L), where L is its estimated loss.

    A payout x, from 0 to 1, adds (1 − x) / chance to L, and η = √(2 ln K / (TK)) for K machines and
    T rounds (Auer, Cesa-Bianchi, Freund and Schapire 2002).

    >>> from bandit_engine import new_game
    >>> game = new_game([0.3, 0.7], [Exp3()], seed=1)
    >>> game.snapshot().followed.belief.bars.tolist()  # The chances in round 1.
    [0.5, 0.5]
    """

    name = "exp3"
    title = "Exp3"
    summary = "Draws a machine at random, with less chance for those that have lost more."
    can_get_stuck = False
    needs_bounded_payouts = True

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = super().start(setting, runs)
        seen.memory["losses"] = np.zeros(seen.pulls.shape)
        return seen

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells, memory = seen.record(choices, rewards), seen.memory
        memory["losses"].ravel()[cells] += (1 - rewards) / memory["chances"].ravel()[cells]
        self._reweigh(seen, -learning_rate(seen.setting) * memory["losses"])

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        formula = r"P_i = e^{-\eta L_i} \,/\, \Sigma_j \, e^{-\eta L_j}"
        return self._chances_belief(seen, "Chances from estimated losses", formula)

    def explain(self, move: Move) -> Explanation:
        loss = live(move.seen.memory["losses"][move.choice, 0], 1)
        rate = f"«{learning_rate(move.seen.setting):.3g}»"
        rule = r"P_i = \frac{e^{-\eta L_i}}{\sum_j e^{-\eta L_j}}"
        formula = rf"\eta = {rate}, \;\; L_i = {loss}, \quad {rule} {about(move.score)}"
        return self._explain_lottery(move, formula, "the lowest estimated loss")

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=[
                f"weight = exp(−{learning_rate(setting):.3g} · L), from losses L = 0",
                "chance = weight / Σ weights",
            ],
            choose=["draw a machine with these chances"],
            update=[f"its L += {setting.units.either('(1 − x)', 'x')} / its chance"],
        )
