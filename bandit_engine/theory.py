"""What the theory promises."""

from dataclasses import dataclass
from typing import overload

import numpy as np

from bandit_engine.arrays import Floats
from bandit_engine.beliefs import REFERENCE_ALPHA
from bandit_engine.machines import Machines
from bandit_engine.policies import UCB, Policy
from bandit_engine.policies.decision import TIE


@dataclass(frozen=True)
class UCBBound:
    """The UCB theorem's bound on expected regret: `slope` · ln T + `constant`.

    One run may exceed it. For 1 < α < 3 it is the usual statement, but not `proved`.
    """

    slope: float
    constant: float
    proved: bool

    @overload
    def at(self, rounds: float) -> float: ...
    @overload
    def at(self, rounds: Floats) -> Floats: ...
    def at(self, rounds: float | Floats) -> float | Floats:
        return self.slope * np.log(rounds) + self.constant


def ucb_bound(machines: Machines, policy: Policy) -> UCBBound | None:
    """Σ [8σ²α ln T / Δ_i + 2αΔ_i / (α − 1)] over the worse machines.

    None for another policy, and for α ≤ 1, where the guarantee is gone.
    """
    if not isinstance(policy, UCB) or policy.alpha <= 1:
        return None
    # A smaller gap is rounding, as in 0.1 + 0.2 against 0.3.
    alpha, gaps = policy.alpha, machines.gaps[machines.gaps > TIE]
    return UCBBound(
        slope=float(8 * machines.subgaussian_sigma**2 * alpha * (1 / gaps).sum()),
        constant=float(2 * alpha / (alpha - 1) * gaps.sum()),
        proved=alpha >= REFERENCE_ALPHA,
    )
