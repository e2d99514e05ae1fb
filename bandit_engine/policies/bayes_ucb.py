"""Bayes-UCB (Kaufmann, Cappé and Garivier 2012), on Thompson's posterior with a uniform prior."""

from dataclasses import dataclass

import scipy

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.policies.bayesian import BayesianPolicy, BetaModel, model_for
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_first_pull,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.pseudocode import CodeLine, choose_highest, loop
from bandit_engine.policies.shortlist import shortlisted_scores

_QUANTILE_TEX = r"Q(1 - \frac{1}{t},\, %s)"
# In a smaller batch, every machine's quantile is quicker than making a shortlist.
_SHORTLIST_FROM = 100


@dataclass(frozen=True)
class BayesUCB(BayesianPolicy):
    name = "bayes_ucb"
    title = "Bayes-UCB"
    summary = "Pulls the machine whose posterior has the highest 1 − 1/t quantile."
    can_get_stuck = False

    def draw(self, seen: Evidence, dice: Dice) -> Floats | None:
        return model_for(seen.setting).coins(dice)

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        level = 1 - 1 / seen.t
        if not isinstance(model_for(seen.setting), BetaModel):
            width = seen.setting.sigma * float(scipy.special.ndtri(level))
            return seen.averages + width * seen.inverse_root_pulls
        a, b = seen.memory["a"], seen.memory["b"]
        if a.size < _SHORTLIST_FROM:
            return BetaPosterior(a, b).quantile(level)

        def score_cells(cells: Ints) -> Floats:
            return BetaPosterior(a.take(cells), b.take(cells)).quantile(level)

        def may_reach(quantile: Floats) -> Bools:
            return BetaPosterior(a, b).cdf(quantile) <= level

        return shortlisted_scores(seen, score_cells, may_reach)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        model = model_for(seen.setting)
        posterior = model.posterior(seen)
        return Belief(
            name=f"{model.name} posterior and its quantile Q",
            formula=_QUANTILE_TEX % model.tex("1", "1"),
            estimates=posterior.mean,
            estimate_name="posterior mean",
            posterior=posterior,
            scores=self.scores(seen, None)[:, 0],
            score_name="quantile",
        )

    def explain(self, move: Move) -> Explanation:
        model = model_for(move.seen.setting)
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, _QUANTILE_TEX % model.tex("1", "1"))
        posterior = model.posterior(move.seen)
        curve = model.worked_tex(move)
        formula = rf"Q(1 - \frac{{1}}{{«{move.seen.t}»}},\, {curve}) {about(move.score)}"
        formula += move.in_units(move.score)
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "prior's quantile")
        return explain_highest_score(
            move, self.title, formula, "quantile", posterior.mean, "posterior mean"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = model_for(setting).code(setting, *self.prior)
        return loop(
            setting,
            score=[f"posterior = {curve}", "find each posterior's 1 − 1/t quantile"],
            choose=choose_highest("quantile", first_pulls=self.tries_each_first(setting)),
            update=[model_for(setting).update_line],
        )
