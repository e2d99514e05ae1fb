"""Bayes-UCB (Kaufmann, Cappé and Garivier 2012), on Thompson's posterior with a uniform prior."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.posterior_models import BetaModel
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.policies.bayesian import BayesianPolicy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import (
    Explanation,
    Move,
    about,
    explain_first_pull,
    explain_highest_score,
    explain_untried,
)
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop
from bandit_engine.policies.shortlist import MARGIN, shortlisted_scores

# In a smaller batch, every machine's quantile is quicker than making a shortlist.
_SHORTLIST_FROM = 100
_BOUNDS_FROM = 800


@dataclass(frozen=True)
class BayesUCB(BayesianPolicy):
    """Pulls the machine whose posterior has the highest 1 − 1/t quantile.

    The prior is uniform (Kaufmann, Cappé and Garivier 2012).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [BayesUCB()], rounds=100, runs=10, seed=1)
    >>> bool(result.regrets.max() <= 1)  # After one loss, a quantile stays below the winner's.
    True
    """

    name = "bayes_ucb"
    title = "Bayes-UCB"
    summary = "Like UCB, with a bound that the posterior passes with chance 1/t."
    can_get_stuck = False

    def draw(self, seen: Evidence, dice: Dice) -> Floats | None:
        return self.posterior_model(seen.setting).coins(dice)

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        level, model = 1 - 1 / seen.t, self.posterior_model(seen.setting)
        # Only Beta quantiles are slow enough to be worth avoiding.
        if not isinstance(model, BetaModel) or seen.pulls.size < _SHORTLIST_FROM or seen.t == 1:
            return model.quantiles(seen, level)
        posterior = BetaPosterior(seen.memory["a"], seen.memory["b"])
        if seen.pulls.size >= _BOUNDS_FROM:
            return _scores_by_bounds(seen, posterior, level)
        return shortlisted_scores(
            seen,
            score_cells=lambda cells: posterior.take(cells).quantile(level),
            may_reach=lambda quantile: posterior.cdf(quantile) <= level,
        )

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        model = self.posterior_model(seen.setting)
        posterior = model.posterior(seen)
        return Belief(
            name=f"{model.name} posterior and its quantile Q",
            formula=_quantile_tex(seen.setting, "t", model.tex(seen.setting.units, "1", "1")),
            estimates=posterior.mean,
            estimate_name="posterior mean",
            posterior=posterior,
            scores=self.scores(seen, None)[:, 0],
            score_name="quantile",
        )

    def explain(self, move: Move) -> Explanation:
        setting = move.seen.setting
        model = self.posterior_model(setting)
        if move.decision.first_pull:
            rule = _quantile_tex(setting, "t", model.tex(setting.units, "1", "1"))
            return explain_first_pull(move, self.title, rule)
        posterior = model.posterior(move.seen)
        curve = model.worked_tex(move.seen, move.choice, setting.units)
        quantile = _quantile_tex(setting, f"«{move.seen.t}»", curve)
        formula = f"{quantile} {about(move.as_paid(move.score))}{move.in_units(move.score)}"
        if move.pulls == 0:
            return explain_untried(move, self.title, formula, "prior's quantile")
        return explain_highest_score(
            move, self.title, formula, "quantile", posterior.mean, "posterior mean"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = self.posterior_model(setting).code(setting.units, *self.prior)
        level = setting.units.either("1 − 1/t", "1/t")
        return loop(
            setting,
            score=[f"posterior = {curve}", f"find each posterior's {level} quantile"],
            choose=choose_best(setting, "quantile", first_pulls=self.tries_each_first(setting)),
            update=[self.update_line(setting)],
        )


def _quantile_tex(setting: Setting, t: str, curve: str) -> str:
    return rf"Q({setting.units.either('1 - ', '')}\frac{{1}}{{{t}}},\, {curve})"


def _scores_by_bounds(seen: Evidence, posterior: BetaPosterior, level: float) -> Floats:
    """Scores that choose as the quantiles do, though few quantiles are worked out.

    Each run gets a bar that its likely leader is known to clear. Rivals that cannot clear it
    score −∞, and if none can, the bar stands for the leader's score. Cheap bounds settle most
    of this, the exact CDF most of the rest.
    """
    rough = posterior.rough_quantile(level)
    leaders = seen.cells(rough.argmax(axis=0))
    first = rough.take(leaders)
    rough.put(leaders, 0)
    bars = np.minimum((first + rough.max(axis=0)) / 2, 1 - MARGIN)
    leading = posterior.take(leaders)
    [short] = (~leading.must_exceed(bars, 1 - level)).nonzero()
    short = short[leading.take(short).cdf(bars[short]) > level]
    bars[short] = leading.take(short).quantile(level)

    to_beat = np.maximum(bars - MARGIN, bars / 2)
    shortlist = posterior.may_exceed(to_beat, 1 - level)
    shortlist.put(leaders, False)
    rivals = np.flatnonzero(shortlist)
    rivals = rivals[posterior.take(rivals).cdf(to_beat[rivals % len(bars)]) <= level]

    scores = np.full(seen.pulls.shape, -np.inf)
    scores.put(leaders, bars)
    contested = np.concatenate([rivals, leaders[rivals % len(bars)]])
    # Most contests are ties between equal posteriors, which need one quantile for them all.
    close = posterior.take(contested)
    pairs, places = np.unique(close.a + 1j * close.b, return_inverse=True)
    scores.put(contested, BetaPosterior(pairs.real, pairs.imag).quantile(level)[places])
    return scores
