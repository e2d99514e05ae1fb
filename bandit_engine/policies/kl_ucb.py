"""KL-UCB (Garivier and Cappé 2011)."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.policies.optimism import Optimist
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, choose_best, loop
from bandit_engine.policies.shortlist import shortlisted_scores

_RULE_TEX = rf"T_i \, \text{{kl}}({AVERAGE_TEX},\, q) ≤ \ln t"
# Always the same number, so that equal inputs give equal scores and ties survive.
_NEWTON_STEPS = 5
# In a smaller batch, solving for every machine is quicker than making a shortlist.
_SHORTLIST_FROM = 2500
_TINY, _ALMOST_ONE = 1e-300, 1 - 2.0**-53


def largest_plausible_mean(averages: Floats, allowance: Floats) -> Floats:
    """The largest q with kl(average, q) ≤ allowance, for an allowance above 0.

    kl is convex in y = −ln(1 − q), so Newton's steps from above fall straight to the root.
    """
    p = np.minimum(averages, _ALMOST_ONE)
    miss = 1 - p
    target = allowance + _entropy(p)
    # kl(p, q) ≥ (q − p)² / 2v, where v is any of ¼, 1 − p and q. Each gives a start above.
    reach = np.minimum(
        np.sqrt(allowance * np.minimum(0.5, 2 * miss)),
        allowance + np.sqrt(allowance * (allowance + 2 * p)),
    )
    y = np.minimum(target / miss, -np.log(np.maximum(miss - reach, _TINY)))
    for _ in range(_NEWTON_STEPS):
        q = -np.expm1(-y)
        y -= (miss * y - p * np.log(q) - target) * q / (q - p)
    bounds: Floats = -np.expm1(-y)
    return bounds


def _entropy(p: Floats) -> Floats:
    """The entropy of a coin with chance p, with 0 ln 0 = 0."""
    miss = 1 - p
    entropy: Floats = -(p * np.log(p + _TINY) + miss * np.log(miss + _TINY))
    return entropy


@dataclass(frozen=True)
class KLUCB(Optimist):
    """Pulls the machine with the largest q such that pulls · kl(average, q) ≤ ln t.

    kl is the Bernoulli divergence, so payouts must be from 0 to 1 (Garivier and Cappé 2011).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [KLUCB()], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [99, 1]
    """

    name = "kl_ucb"
    title = "KL-UCB"
    summary = "Like UCB, with tighter bounds that narrow for averages near 0 or 1."
    can_get_stuck = False
    needs_bounded_payouts = True

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        averages, allowance = seen.averages, math.log(seen.t) * seen.inverse_root_pulls**2
        if averages.size < _SHORTLIST_FROM or seen.any_untried:
            return largest_plausible_mean(averages, allowance)

        def score_cells(cells: Ints) -> Floats:
            return largest_plausible_mean(averages.ravel()[cells], allowance.ravel()[cells])

        def may_reach(q: Floats) -> Bools:
            log_hit, log_miss = np.log(q + _TINY), np.log1p(-q)
            kl = averages * (log_miss - log_hit) - log_miss - _entropy(averages)
            reaches: Bools = (averages >= q) | (kl <= allowance)
            return reaches

        return shortlisted_scores(seen, score_cells, may_reach)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        averages = seen.averages[:, 0]
        allowance = math.log(seen.t) * seen.inverse_root_pulls[:, 0] ** 2
        lower = upper = averages  # ln 1 = 0 allows no doubt at all.
        if seen.t > 1:
            lower = 1 - largest_plausible_mean(1 - averages, allowance)
            upper = largest_plausible_mean(averages, allowance)
        return Belief(
            name="KL confidence interval",
            formula=_RULE_TEX,
            estimates=averages,
            interval=(lower, upper),
            scores=upper,
            score_name=self.score_name(seen.setting),
        )

    def rule_tex(self, setting: Setting) -> str:
        return _RULE_TEX

    def worked_tex(self, move: Move) -> str:
        working = rf"«{move.pulls}» \, \text{{kl}}({live(move.as_paid(move.average))},\, q)"
        way = move.seen.setting.units.either("up", "down")
        return rf"{working} ≤ \ln «{move.seen.t}» \quad \text{{{way} to}} \;\; q"

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        extreme = setting.units.either("largest", "smallest")
        return loop(
            setting,
            score=[f"bound = the {extreme} q with pulls · kl(average, q) ≤ ln t"],
            choose=choose_best(setting, "bound"),
            update=[UPDATE_AVERAGE],
        )
