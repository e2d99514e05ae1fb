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
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, loop


@dataclass(frozen=True)
class Exp3(Lottery):
    """Draws a machine with a chance in proportion to exp(−η L), where L is its estimated loss.

    A payout x, from 0 to 1, adds (1 − x) / chance to L. By default `eta` is √(2 ln K / (TK)), for
    K machines and T rounds (Auer, Cesa-Bianchi, Freund and Schapire 2002).

    >>> from bandit_engine import new_game
    >>> game = new_game([0.3, 0.7], [Exp3()], seed=1)
    >>> game.snapshot().followed.belief.bars.tolist()  # The chances in round 1.
    [0.5, 0.5]
    """

    name = "exp3"
    title = "Exp3"
    summary = "Draws a machine at random, with less chance for those that have lost more."
    needs_bounded_payouts = True

    eta: float | None = declare(
        Parameter(
            "η",
            "The learning rate: how sharply a loss cuts a chance; √(2 ln K / (TK)) if left out",
            default=None,
            most=1000,
            excludes_least=True,
            slider=Slider(0.001, 10, logarithmic=True),
            left_out="tuned",
        )
    )

    @property
    def can_get_stuck(self) -> bool:
        return self.eta is not None

    def learning_rate(self, setting: Setting) -> float:
        count = setting.machines
        return self.eta or math.sqrt(2 * math.log(count) / (setting.rounds * count))

    def theorem_eta(self, setting: Setting) -> float | None:
        is_other_rule = self._padding(setting) or self.is_users_subclass()
        return None if is_other_rule else self.learning_rate(setting)

    def _padding(self, setting: Setting) -> float:
        """What is added to a chance before a loss is divided by it."""
        return 0

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = super().start(setting, runs)
        seen.memory["losses"] = np.zeros(seen.pulls.shape)
        return seen

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells, memory = seen.record(choices, rewards), seen.memory
        chances = memory["chances"].ravel()[cells]
        if padding := self._padding(seen.setting):
            chances += padding
        memory["losses"].ravel()[cells] += (1 - rewards) / chances
        self._reweigh(seen, -self.learning_rate(seen.setting) * memory["losses"])

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        formula = r"P_i = e^{-\eta L_i} \,/\, \Sigma_j \, e^{-\eta L_j}"
        return self._chances_belief(seen, "Chances from estimated losses", formula)

    def explain(self, move: Move) -> Explanation:
        loss = live(move.seen.memory["losses"][move.choice, 0], 1)
        rate = f"«{_three_digits(self.learning_rate(move.seen.setting))}»"
        rule = r"P_i = \frac{e^{-\eta L_i}}{\sum_j e^{-\eta L_j}}"
        formula = rf"\eta = {rate}, \;\; L_i = {loss}, \quad {rule} {about(move.score)}"
        return self._explain_lottery(move, formula, "the lowest estimated loss")

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        rate, padding = _three_digits(self.learning_rate(setting)), self._padding(setting)
        chance = f"(its chance + {_three_digits(padding)})" if padding else "its chance"
        return loop(
            setting,
            score=[
                f"weight = exp(−{rate} · L), from losses L = 0",
                "chance = weight / Σ weights",
            ],
            choose=["draw a machine with these chances"],
            update=[f"its L += {setting.units.either('(1 − x)', 'x')} / {chance}"],
        )


@dataclass(frozen=True)
class Exp3IX(Exp3):
    """Exp3 with implicit exploration: a payout x adds (1 − x) / (chance + η/2) to L (Neu 2015).

    No loss can then be huge, so its regret varies less from run to run.

    >>> print(Exp3IX(eta=0.1))
    exp3_ix:eta=0.1
    """

    name = "exp3_ix"
    title = "Exp3-IX"
    summary = "Exp3 that caps the weight of an unlikely loss, so that its results vary less."

    def _padding(self, setting: Setting) -> float:
        return self.learning_rate(setting) / 2


def _three_digits(rate: float) -> str:
    return np.format_float_positional(rate, precision=3, fractional=False, trim="-")
