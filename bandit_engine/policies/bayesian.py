"""The posterior that Thompson sampling and Bayes-UCB share.

Payouts in [0, 1] get a Beta posterior, kept in `memory["a"]` and `memory["b"]`.
Gaussian payouts get N(average, σ²/pulls), which needs a first pull.
"""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.posteriors import BetaPosterior, NormalPosterior, Posterior
from bandit_engine.policies.explanation import Move, live
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE


def start_from_prior(setting: Setting, runs: int, a: float, b: float) -> Evidence:
    seen = Evidence(setting, runs)
    if setting.bounded:
        seen.memory["a"] = np.full(seen.pulls.shape, a)
        seen.memory["b"] = np.full(seen.pulls.shape, b)
    return seen


def update_posterior(seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
    """On Beta payouts the last row of `draws` is the coin of Agrawal and Goyal (2012)."""
    cells = seen.record(choices, rewards)
    if not seen.setting.bounded:
        return
    successes = rewards
    if seen.setting.fractional:
        # A reward x is a success with chance x. Adding x itself is another algorithm.
        assert draws is not None
        successes = (draws[-1] < rewards).astype(np.float64)
    seen.memory["a"].ravel()[cells] += successes
    seen.memory["b"].ravel()[cells] += 1.0 - successes


def posterior_of(seen: Evidence) -> Posterior:
    """In a game of one run."""
    if seen.setting.bounded:
        return BetaPosterior(seen.memory["a"][:, 0], seen.memory["b"][:, 0])
    spreads = seen.setting.sigma * seen.inverse_root_pulls
    return NormalPosterior(seen.averages[:, 0], spreads[:, 0])


def posterior_tex(posterior: Posterior, move: Move) -> str:
    """The chosen machine's, with its numbers."""
    i = move.choice
    if isinstance(posterior, BetaPosterior):
        return rf"\text{{Beta}}(«{exact(posterior.a[i])}»,\, «{exact(posterior.b[i])}»)"
    variance = f"«{exact(move.seen.setting.sigma**2)}» / «{move.pulls}»"
    return rf"\text{{N}}({live(posterior.mean[i])},\, {variance})"


def posterior_code(setting: Setting, a: float, b: float) -> str:
    if setting.bounded:
        return f"Beta({exact(a)} + successes, {exact(b)} + failures)"
    return f"N(average, {exact(setting.sigma**2)} / pulls)"


def update_lines(setting: Setting) -> list[str]:
    if not setting.bounded:
        return [UPDATE_AVERAGE]
    when = "if x = 1" if setting.binary else "with chance x"
    return [f"count a success {when}, and otherwise a failure"]
