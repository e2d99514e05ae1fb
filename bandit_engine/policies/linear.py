"""The policies that fit each machine's mean as a linear function of the visitor's features."""

import math
from abc import ABC
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import MOST_MATRIX_CELLS
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.knowledge.posteriors import NormalPosterior
from bandit_engine.knowledge.regressions import regression_for
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision, highest
from bandit_engine.policies.epsilon_greedy import EPSILON, explain_random_round, toss_of
from bandit_engine.policies.explanation import (
    Explanation,
    Motive,
    Move,
    about,
    best_estimate_clause,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop

_RIDGE = Parameter(
    "ridge",
    "How firmly each θ is held to 0 before the payouts move it",
    default=1.0,
    least=1e-6,
    most=1e6,
    slider=Slider(0.01, 100, logarithmic=True),
)
_VARIANCE_TEX = r"x^{\top} A_i^{-1} x"
_NARROWEST = 1e-6  # Features of 0 leave no doubt, and a curve needs some width.


@dataclass(frozen=True)
class LinearPolicy(Policy, ABC):
    """A policy with a ridge regression for each machine. Each has a `ridge` parameter."""

    fits_lines = True
    topic = "For visitors"
    sees_visitor = True

    def check(self, setting: Setting) -> None:
        super().check(setting)
        machines, features = setting.machines, len(setting.features[0])
        if not setting.kinds_are_one_hot and machines * features**2 > MOST_MATRIX_CELLS:
            most = math.isqrt(MOST_MATRIX_CELLS // machines)
            raise InputError(
                f"On {machines:,} machines {self.title} takes at most {most} features, "
                f"not {features}."
            )

    def memory_size(self, setting: Setting) -> int:
        features = len(setting.features[0])
        return setting.machines * features * (2 if setting.kinds_are_one_hot else features + 1)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        regression_for(setting).start(seen, self._ridge)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        regression_for(seen.setting).learn(seen, seen.record(choices, rewards), rewards)

    @property
    def _ridge(self) -> float:
        return float(vars(self)["ridge"])  # A field here would come before α, v or ε.

    def _fitted_belief(
        self, seen: Evidence, name: str, formula: str, multiplier: float | None
    ) -> Belief:
        thetas, roots = regression_for(seen.setting).thetas_and_roots(seen)
        fit = LinearFit(thetas, roots, self._ridge, multiplier)
        return Belief(name, formula, _centres(seen)[:, 0], "estimate", is_for_visitor=True, fit=fit)

    def _explain_choice(self, move: Move, formula: str, score_name: str) -> Explanation:
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, score_name)
        at_first = float(np.linalg.norm(move.seen.features)) / math.sqrt(self._ridge)
        if math.isclose(_spreads(move.seen)[move.choice, 0], at_first, rel_tol=1e-12):
            unknown = "has no record that bears on this visitor"
            return explain_untried(move, self.title, formula, score_name, unknown)
        centres = _centres(move.seen)[:, 0]
        # Pulls with other visitors say little here, so the sentence does not count them.
        return explain_highest_score(
            move, self.title, formula, score_name, centres, "estimate", counts_pulls=False
        )

    def _loop(self, setting: Setting, score: str, choose: list[str]) -> tuple[CodeLine, ...]:
        features = "see the visitor's features x" if setting.kind_names else "x = (1)"
        gain = setting.units.either("r", "(1 − r)")
        return loop(
            setting,
            score=[f"{features}; each machine's θ = A⁻¹b", score],
            choose=choose,
            update=[f"its A += x xᵀ and b += {gain} x (from {exact(self._ridge)} · I and 0)"],
            payout="r",
        )


@dataclass(frozen=True)
class LinUCB(LinearPolicy):
    """Pulls the highest x·θ̂ + α √(xᵀA⁻¹x), where x is the visitor's features.

    Each machine has A = `ridge` · I + Σ x xᵀ and θ̂ = A⁻¹ Σ (payout) x over its own pulls (Li, Chu,
    Langford and Schapire 2010, Algorithm 1). With no visitors, x = (1).

    >>> print(LinUCB(alpha=0.5, ridge=2))
    linucb:alpha=0.5,ridge=2
    """

    name = "linucb"
    title = "LinUCB"
    summary = "Fits each machine's mean to the visitor's features, and adds a bonus for doubt."

    alpha: float = declare(
        Parameter(
            "α",
            "The size of the bonus: a larger α explores more",
            default=1.0,
            most=1000,
            always_in_label=True,
            slider=Slider(0.05, 10, logarithmic=True),
        )
    )
    ridge: float = declare(_RIDGE)

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return _centres(seen) + self.alpha * _spreads(seen)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        # A fixed α has no stated confidence.
        name = f"estimate and bonus, α = {exact(self.alpha)}"
        belief = self._fitted_belief(seen, name, self._rule_tex(seen.setting), self.alpha)
        bonuses = self.alpha * _spreads(seen)[:, 0]
        low, high = belief.estimates - bonuses, belief.estimates + bonuses
        return replace(belief, interval=(low, high), scores=high, score_name="score")

    def confidence_terms(self, seen: Evidence) -> tuple[Floats, Floats, Floats]:
        return seen.pulls.astype(np.float64), _centres(seen), self.alpha * _spreads(seen)

    def confidence_alpha(self) -> float:
        return self.alpha

    def explain(self, move: Move) -> Explanation:
        centre, spread = _chosen_terms(move)
        bonus = rf"«{exact(self.alpha)}» \cdot {live(spread)}"
        worked = f"{live(move.as_paid(centre))} {move.direction.plus} {bonus}"
        result = about(move.as_paid(move.score)) + move.in_units(move.score)
        rule = _rule_before_result(move, self._rule_tex)
        return self._explain_choice(move, f"{rule}{worked} {result}", "score")

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        bonus = f"{setting.direction.plus} {exact(self.alpha)} · √(xᵀA⁻¹x)"
        choose = choose_best(setting, "score", first_pulls=False)
        return self._loop(setting, f"score = {_centre_code(setting)} {bonus}", choose)

    def _rule_tex(self, setting: Setting) -> str:
        return rf"{_centre_tex(setting)} {setting.direction.plus} \alpha \sqrt{{{_VARIANCE_TEX}}}"


@dataclass(frozen=True)
class LinearThompson(LinearPolicy):
    """Draws each machine's mean from N(x·θ̂, v² xᵀA⁻¹x), and pulls the highest.

    x, A and θ̂ are as for `LinUCB`.

    >>> print(LinearThompson(v=0.25))
    linear_thompson:v=0.25
    """

    name = "linear_thompson"
    title = "Linear Thompson"
    summary = "Fits each machine's mean to the visitor's features, and pulls the best draw."
    samples_posterior = True

    v: float = declare(
        Parameter(
            "v",
            "The spread of the draws: a larger v explores more",
            default=0.5,
            most=1000,
            excludes_least=True,
            always_in_label=True,
            slider=Slider(0.05, 5, logarithmic=True),
        )
    )
    ridge: float = declare(_RIDGE)

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        noise = dice.standard_normal(seen.setting.machines)
        return _centres(seen) + self.v * _spreads(seen) * noise

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        assert draws is not None
        return draws

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        name = f"curve that it draws from, v = {exact(self.v)}"
        belief = self._fitted_belief(seen, name, self._rule_tex(seen.setting), self.v)
        sds = np.maximum(self.v * _spreads(seen)[:, 0], _NARROWEST)
        return replace(
            belief,
            posterior=NormalPosterior(belief.estimates, sds),
            scores=decision.scores[:, 0] if decision else None,
            score_name="draw",
        )

    def explain(self, move: Move) -> Explanation:
        centre, spread = _chosen_terms(move)
        curve = rf"\text{{N}}({live(move.as_paid(centre))},\, {live((self.v * spread) ** 2, 4)})"
        draw = live(move.as_paid(move.score)) + move.in_units(move.score)
        rule = _rule_before_result(move, self._rule_tex)
        return self._explain_choice(move, rf"{rule}{curve} \to {draw}", "draw")

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = f"N({_centre_code(setting)}, {exact(self.v)}² · xᵀA⁻¹x)"
        choose = choose_best(setting, "draw", first_pulls=False)
        return self._loop(setting, f"draw for each machine from {curve}", choose)

    def _rule_tex(self, setting: Setting) -> str:
        return rf"\text{{N}}({_centre_tex(setting)},\, v^2 {_VARIANCE_TEX})"


@dataclass(frozen=True)
class LinearGreedy(LinearPolicy):
    """Pulls any machine at random with chance `epsilon`, and otherwise the highest x·θ̂.

    x and θ̂ are as for `LinUCB`.

    >>> print(LinearGreedy(epsilon=0.2))
    linear_greedy:epsilon=0.2
    """

    name = "linear_greedy"
    title = "Linear greedy"
    summary = "Pulls any machine with chance ε, and otherwise the best fit for the visitor."

    epsilon: float = declare(EPSILON)
    ridge: float = declare(_RIDGE)

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return _centres(seen)

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        assert draws is not None
        decision = super().decide(seen, draws)
        decision.candidates |= draws < self.epsilon
        return decision

    def pull_chances(self, seen: Evidence) -> Floats:
        return super().decide(seen, None).chances(at_random=self.epsilon)

    def tied_machines(self, decision: Decision) -> Bools:
        return highest(decision.scores)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        belief = self._fitted_belief(seen, "Fitted estimate", _centre_tex(seen.setting), None)
        return replace(belief, scores=belief.estimates, score_name="estimate")

    def explain(self, move: Move) -> Explanation:
        toss, is_random = toss_of(move, self.epsilon)
        if is_random:
            return explain_random_round(move, self.title, toss, "estimate")
        result = live(move.as_paid(move.score)) + move.in_units(move.score)
        formula = rf"{toss}, \quad {_centre_tex(move.seen.setting)} = {result}"
        chosen = self._explain_choice(move, formula, "estimate")
        if chosen.motive is Motive.EXPLORES:
            return chosen
        sentence = f"This is no random round: {best_estimate_clause(move, 'estimate')}"
        return move.explained(formula, f"{sentence}, so {self.title} exploits.", Motive.EXPLOITS)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        choose = [
            f"if u < {exact(self.epsilon)}, choose any machine at random",
            f"otherwise choose the {setting.direction.best} {_centre_code(setting)}",
        ]
        return self._loop(setting, "draw a coin u between 0 and 1", choose)


def _centres(seen: Evidence) -> Floats:
    return regression_for(seen.setting).centres(seen)


def _spreads(seen: Evidence) -> Floats:
    return regression_for(seen.setting).spreads(seen)


def _chosen_terms(move: Move) -> tuple[float, float]:
    """The centre and the spread of the machine that was pulled."""
    return _centres(move.seen).item(move.choice, 0), _spreads(move.seen).item(move.choice, 0)


def _rule_before_result(move: Move, rule_tex: Callable[[Setting], str]) -> str:
    """A result in real units takes the rule's room."""
    setting = move.seen.setting
    return "" if setting.units.rescale else f"{rule_tex(setting)} = "


def _centre_tex(setting: Setting) -> str:
    return setting.units.either("", "1 − ") + r"x \cdot \hat{\theta}_i"


def _centre_code(setting: Setting) -> str:
    return setting.units.either("", "1 − ") + "x·θ"
