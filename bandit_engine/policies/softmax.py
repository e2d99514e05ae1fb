"""Softmax, or Boltzmann, exploration."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.chances import Lottery, softmax
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Move, about, explain_first_pull
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import FIRST_PULLS, UPDATE_AVERAGE, CodeLine, loop


@dataclass(frozen=True)
class Softmax(Lottery):
    """Draws a machine with a chance in proportion to exp(average / `temperature`).

    It first pulls each machine once. A higher temperature evens out the chances.

    >>> print(Softmax(temperature=0.2))
    softmax:temperature=0.2
    """

    name = "softmax"
    title = "Softmax"
    summary = "Draws a machine at random, with more chance for a better average."
    can_take_over = True

    temperature: float = declare(
        Parameter(
            "τ",
            "The temperature: a higher one evens out the chances",
            default=0.1,
            most=1000,
            excludes_least=True,
            always_in_label=True,
            slider=Slider(0.01, 2, logarithmic=True),
        )
    )

    def tries_each_first(self, setting: Setting) -> bool:
        return True

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        with np.errstate(over="ignore"):  # −∞ is a chance of 0.
            log_weights = (seen.averages - seen.averages.max(axis=0)) / self.temperature
        if seen.any_untried:
            first_pulls = np.where(seen.pulls == 0, 0, -np.inf)
            log_weights = np.where(seen.pulls.all(axis=0), log_weights, first_pulls)
        return softmax(log_weights)

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        decision = super().decide(seen, draws)
        if seen.any_untried:
            all_tried = seen.pulls.all(axis=0)
            decision.candidates = np.where(all_tried, decision.candidates, seen.pulls == 0)
            decision.first_pull = not all_tried.any()
        return decision

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return self._chances_belief(seen, "Chances from averages", _rule_tex(seen.setting))

    def explain(self, move: Move) -> Explanation:
        setting = move.seen.setting
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, rf"P_i \propto {_weight_tex(setting, 'i')}")
        average = live(move.as_paid(move.average)) + move.in_units(move.average)
        formula = rf"{AVERAGE_TEX} = {average}, \quad {_rule_tex(setting)} {about(move.score)}"
        return self._explain_lottery(
            move, formula, f"the {setting.units.either('top', 'lowest')} average"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=[f"weight = exp({_sign(setting)}average / {exact(self.temperature)})"],
            choose=[FIRST_PULLS, "otherwise draw a machine with chance weight / Σ weights"],
            update=[UPDATE_AVERAGE],
        )


def _sign(setting: Setting) -> str:
    return setting.units.either("", "−")


def _weight_tex(setting: Setting, machine: str) -> str:
    return rf"e^{{{_sign(setting)}\hat{{\mu}}_{machine} / \tau}}"


def _rule_tex(setting: Setting) -> str:
    return rf"P_i = {_weight_tex(setting, 'i')} \,/\, \Sigma_j \, {_weight_tex(setting, 'j')}"
