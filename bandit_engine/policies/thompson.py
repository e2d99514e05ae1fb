"""Thompson sampling, with the coin of Agrawal and Goyal (2012) for rewards inside (0, 1)."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import bayesian
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    explain_first_pull,
    explain_highest_score,
    explain_untried,
    live,
)
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, choose_highest, loop

_BETA_TEX = r"\theta_i \sim \text{Beta}(a + S_i,\, b + F_i)"
_NORMAL_TEX = rf"\theta_i \sim \text{{N}}({AVERAGE_TEX},\, \sigma^2 / T_i)"
_PRIOR = Slider(0.1, 100, logarithmic=True)


@dataclass(frozen=True)
class Thompson(Policy):
    name = "thompson"
    title = "Thompson"
    summary = "Draws a plausible mean for each machine and pulls the highest draw."

    a: float = declare(Parameter("a", "The Beta prior's successes", 1.0, 0.01, 1000, slider=_PRIOR))
    b: float = declare(Parameter("b", "The Beta prior's failures", 1.0, 0.01, 1000, slider=_PRIOR))

    @property
    def can_get_stuck(self) -> bool:
        return (self.a, self.b) != (1, 1)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        return bayesian.start_from_prior(setting, runs, self.a, self.b)

    def tries_each_first(self, setting: Setting) -> bool:
        return not setting.bounded

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        """θ for each machine. On Beta payouts one more row holds the coin for `learn`."""
        if not seen.setting.bounded:
            noise = dice.standard_normal(seen.setting.machines)
            return seen.averages + seen.setting.sigma * seen.inverse_root_pulls * noise
        thetas = dice.beta(seen.memory["a"], seen.memory["b"])
        return np.vstack([thetas, dice.uniform()]) if seen.setting.fractional else thetas

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        assert draws is not None
        return draws[: seen.setting.machines]

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        bayesian.update_posterior(seen, choices, rewards, draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        posterior, bounded = bayesian.posterior_of(seen), seen.setting.bounded
        return Belief(
            name="Beta posterior" if bounded else "Gaussian posterior",
            formula=_BETA_TEX if bounded else _NORMAL_TEX,
            estimates=posterior.mean,
            estimate_name="posterior mean",
            posterior=posterior,
            scores=decision.scores[:, 0] if decision and not decision.first_pull else None,
            score_name="draw",
        )

    def explain(self, move: Move) -> Explanation:
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, _NORMAL_TEX)
        posterior = bayesian.posterior_of(move.seen)
        rule = _BETA_TEX if move.seen.setting.bounded else _NORMAL_TEX
        formula = rf"{rule} = {bayesian.posterior_tex(posterior, move)} \to {live(move.score)}"
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "draw from the prior")
        return explain_highest_score(
            move, self.title, formula, "draw", posterior.mean, "posterior mean"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = bayesian.posterior_code(setting, self.a, self.b)
        return loop(
            setting,
            score=[f"draw each machine's θ from {curve}"],
            choose=choose_highest("θ", first_pulls=self.tries_each_first(setting)),
            update=bayesian.update_lines(setting),
        )
