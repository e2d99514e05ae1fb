"""The gradient bandit of Sutton and Barto, Reinforcement Learning, chapter 2."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.chances import Lottery
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Move, about
from bandit_engine.policies.parameters import Parameter, ParameterKind, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, loop

_RULE_TEX = r"\pi_i = e^{H_i} \,/\, \Sigma_j \, e^{H_j}"


@dataclass(frozen=True)
class Gradient(Lottery):
    """Draws a machine from the softmax of preferences, which it learns by gradient ascent.

    `step` is the step size. With `baseline`, a payout is compared with the average of the earlier
    ones (Sutton and Barto, Reinforcement Learning, chapter 2).

    >>> print(Gradient(step=0.4, baseline=False))
    gradient:step=0.4,baseline=false
    """

    name = "gradient"
    title = "Gradient"
    summary = "Draws a machine by preference, and shifts the preferences after each payout."

    step: float = declare(
        Parameter(
            "step",
            "How far one payout moves the preferences",
            default=0.1,
            most=1000,
            excludes_least=True,
            always_in_label=True,
            slider=Slider(0.01, 4, logarithmic=True),
        )
    )
    baseline: bool = declare(
        Parameter(
            "baseline", "Compares a payout with the average so far", True, kind=ParameterKind.SWITCH
        )
    )

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = super().start(setting, runs)
        seen.memory["preferences"] = np.zeros(seen.pulls.shape)
        seen.memory["winnings"] = np.zeros(runs)
        return seen

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        earlier_rounds, memory = seen.t - 1, seen.memory
        cells = seen.record(choices, rewards)
        average = memory["winnings"] / earlier_rounds if earlier_rounds else rewards
        push = self.step * (rewards - average if self.baseline else rewards)
        memory["preferences"] -= push * memory["chances"]
        memory["preferences"].ravel()[cells] += push
        self._reweigh(seen, memory["preferences"])
        memory["winnings"] += rewards

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return self._chances_belief(seen, "Chances from preferences", _RULE_TEX)

    def explain(self, move: Move) -> Explanation:
        preference = live(move.seen.memory["preferences"][move.choice, 0])
        formula = rf"H_i = {preference}, \quad {_RULE_TEX} {about(move.score)}"
        return self._explain_lottery(move, formula, "the top preference")

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        baseline = "the average of earlier payouts (x in round 1)"
        return loop(
            setting,
            score=["chance = exp(H) / Σ exp(H), from preferences H = 0"],
            choose=["draw a machine with these chances"],
            update=[
                f"b = {baseline if self.baseline else exact(setting.units.mirrored(0))}",
                f"push = {exact(self.step)} · ({setting.units.either('x − b', 'b − x')})",
                "its H += push · (1 − chance); each other H −= push · chance",
            ],
        )
