"""Thompson sampling, with the coin of Agrawal and Goyal (2012) for rewards inside (0, 1)."""

from abc import ABC
from dataclasses import dataclass, replace
from typing import ClassVar

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.knowledge.posterior_models import (
    BetaModel,
    GaussianModel,
    GaussianPriorModel,
    PosteriorModel,
)
from bandit_engine.policies.bayesian import BayesianPolicy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    explain_first_pull,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.parameters import DISCOUNT, Parameter, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop

_DRAW_TEX = r"\theta_i \sim "
_COUNT = Parameter(
    "", "", 1.0, 0.01, 1000, slider=Slider(0.1, 100, logarithmic=True), posterior=BetaModel.name
)


@dataclass(frozen=True)
class Sampler(BayesianPolicy, ABC):
    """A policy that pulls the highest of one draw from each machine's posterior."""

    samples_posterior = True
    prior_tex: ClassVar[tuple[str, str]] = "a", "b"
    forgets: ClassVar[bool] = False

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return self.posterior_model(seen.setting).sample(seen, dice)

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        assert draws is not None
        return draws[: seen.setting.machines]

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        model = self.posterior_model(seen.setting)
        posterior = model.posterior(seen)
        return Belief(
            name=f"{model.name} posterior",
            formula=_DRAW_TEX + model.tex(seen.setting.units, *self.prior_tex),
            estimates=posterior.mean,
            estimate_name="posterior mean",
            posterior=posterior,
            scores=decision.scores[:, 0] if decision and not decision.first_pull else None,
            score_name="draw",
        )

    def explain(self, move: Move) -> Explanation:
        model = self.posterior_model(move.seen.setting)
        rule = _DRAW_TEX + model.tex(move.seen.setting.units, *self.prior_tex)
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, rule)
        posterior = model.posterior(move.seen)
        crowded = self.forgets or move.seen.setting.units.rescale
        lead = _DRAW_TEX if crowded else f"{rule} = "
        draw = live(move.as_paid(move.score)) + move.in_units(move.score)
        curve = model.worked_tex(move.seen, move.choice, move.seen.setting.units)
        formula = rf"{lead}{curve} \to {draw}"
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "draw from the prior")
        return explain_highest_score(
            move, self.title, formula, "draw", posterior.mean, "posterior mean", not self.forgets
        )


@dataclass(frozen=True)
class Thompson(Sampler):
    """Thompson sampling: draws a mean from each machine's posterior, and pulls the highest.

    On payouts from 0 to 1 the prior is Beta(`a`, `b`), and a payout x counts as a success with
    chance x (Agrawal and Goyal 2012). Gaussian payouts have a flat prior, or with `prior_mean` or
    `prior_sd` a normal one, in which the other is 0 or 1 if left out.

    >>> print(Thompson(a=2, b=5))
    thompson:a=2,b=5
    """

    name = "thompson"
    title = "Thompson"
    summary = "Draws a plausible mean for each machine and pulls the best draw."

    a: float = declare(replace(_COUNT, symbol="a", meaning="The Beta prior's successes"))
    b: float = declare(replace(_COUNT, symbol="b", meaning="The Beta prior's failures"))
    prior_mean: float | None = declare(
        Parameter(
            "m",
            "The normal prior's mean, on Gaussian machines; 0 if only s is given",
            default=None,
            least=-1000,
            most=1000,
            slider=Slider(-3, 3),
            left_out="flat",
            posterior=GaussianModel.name,
        )
    )
    prior_sd: float | None = declare(
        Parameter(
            "s",
            "The normal prior's standard deviation, on Gaussian machines; 1 if only m is given",
            default=None,
            least=0.001,
            most=1000,
            slider=Slider(0.01, 10, logarithmic=True),
            left_out="flat",
            posterior=GaussianModel.name,
        )
    )

    def posterior_model(self, setting: Setting) -> PosteriorModel:
        model = super().posterior_model(setting)
        if self.prior_mean is None and self.prior_sd is None:
            return model
        if not isinstance(model, GaussianModel):
            raise InputError(
                f"{self.title}'s normal prior is for Gaussian machines. On "
                f"{setting.payout_model.title} machines, its prior is set by a and b."
            )
        return GaussianPriorModel(model.sigma, self.prior_mean or 0, self.prior_sd or 1)

    @property
    def can_get_stuck(self) -> bool:
        return (self.a, self.b, self.prior_mean, self.prior_sd) != (1, 1, None, None)

    @property
    def prior(self) -> tuple[float, float]:
        return self.a, self.b

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = self.posterior_model(setting).code(setting.units, *self.prior)
        return loop(
            setting,
            score=[f"draw each machine's θ from {curve}"],
            choose=choose_best(setting, "θ", first_pulls=self.tries_each_first(setting)),
            update=[self.update_line(setting)],
        )


@dataclass(frozen=True)
class DiscountedThompson(Sampler):
    """Thompson sampling on successes and failures that are multiplied by `gamma` every round.

    The Beta(1, 1) prior does not fade. Payouts must be from 0 to 1.

    >>> print(DiscountedThompson(gamma=0.9))
    discounted_thompson:gamma=0.9
    """

    name = "discounted_thompson"
    title = "Discounted Thompson"
    summary = "Thompson in which old successes and failures fade, so that it notices a change."
    can_get_stuck = False
    needs_bounded_payouts = True
    prior_tex = "1", "1"
    forgets = True

    gamma: float = declare(DISCOUNT)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        for counts in seen.memory.values():  # The prior's 1 does not fade.
            counts -= 1
            counts *= self.gamma
            counts += 1
        self.posterior_model(seen.setting).learn(seen, cells, rewards, draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return replace(
            super().belief(seen, decision),
            name="Beta posterior of faded counts",
            remembered=(seen.memory["a"] + seen.memory["b"] - 2)[:, 0],
            all_time=seen.averages[:, 0],
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = self.posterior_model(setting).code(setting.units, *self.prior)
        return loop(
            setting,
            score=[f"draw each machine's θ from {curve}"],
            choose=choose_best(setting, "θ", first_pulls=False),
            update=[
                f"multiply all successes and failures by {exact(self.gamma)}",
                self.update_line(setting),
            ],
        )
