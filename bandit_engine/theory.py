"""What the theory promises."""

import math
from dataclasses import dataclass
from typing import overload

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import figure
from bandit_engine.knowledge.beliefs import REFERENCE_ALPHA
from bandit_engine.policies import UCB, ExploreThenCommit, Policy, Thompson, as_policy
from bandit_engine.policies.decision import TIE
from bandit_engine.world.machines import Machines
from bandit_engine.world.payouts import Payout
from bandit_engine.world.redrawn import AnyMachines, RedrawnMachines, Uniform, as_any_machines


@dataclass(frozen=True)
class UCBBound:
    """The UCB theorem's bound on expected regret: `slope` · ln T + `constant`.

    One run may exceed it. For 1 < α < 3 it is the usual statement, but not `proved`.
    """

    slope: float
    constant: float
    proved: bool

    @property
    def label(self) -> str:
        if self.proved:
            return "UCB theorem's bound"
        return "UCB bound as usually stated (the lesson's proof covers only α ≥ 3)"

    @overload
    def at(self, rounds: float) -> float: ...
    @overload
    def at(self, rounds: Floats) -> Floats: ...
    def at(self, rounds: float | Floats) -> float | Floats:
        return self.slope * np.log(rounds) + self.constant


def ucb_bound(machines: AnyMachines, policy: Policy) -> UCBBound | None:
    """Σ [8σ²α ln T / Δ_i + 2αΔ_i / (α − 1)] over the worse machines.

    None for another policy, for redrawn machines, and for α ≤ 1, where the guarantee is gone.
    """
    machines, policy = as_any_machines(machines), as_policy(policy)
    if not isinstance(policy, UCB) or policy.alpha <= 1 or not isinstance(machines, Machines):
        return None
    # A smaller gap is rounding, as in 0.1 + 0.2 against 0.3.
    alpha, gaps = policy.alpha, machines.gaps[machines.gaps > TIE]
    return UCBBound(
        slope=float(8 * machines.subgaussian_sigma**2 * alpha * (1 / gaps).sum()),
        constant=float(2 * alpha / (alpha - 1) * gaps.sum()),
        proved=alpha >= REFERENCE_ALPHA,
    )


def ucb_pull_bounds(machines: AnyMachines, policy: Policy, rounds: int) -> Floats | None:
    """E[T_i] ≤ 8σ²α ln T / Δ_i² + 2α / (α − 1), where `ucb_bound` holds. NaN for a best machine."""
    if not isinstance(policy, UCB) or policy.alpha <= 1 or not isinstance(machines, Machines):
        return None
    alpha = policy.alpha
    return sample_thresholds(machines, alpha, rounds) + 2 * alpha / (alpha - 1)


def sample_thresholds(machines: Machines, alpha: float, rounds: int) -> Floats:
    """The proof's u = 8σ²α ln T / Δ_i². NaN for a best machine."""
    gaps = np.where(machines.gaps > TIE, machines.gaps, np.nan)
    thresholds: Floats = 8 * machines.subgaussian_sigma**2 * alpha * math.log(rounds) / gaps**2
    return thresholds


def ucb_caveat(machines: AnyMachines, policy: Policy, rounds: int) -> str:
    """Why UCB's bound is missing, or says nothing at this horizon. Empty if neither is so."""
    if not isinstance(policy, UCB):
        return ""
    if policy.alpha <= 1:
        return "With α ≤ 1 the theorem's guarantee is gone, though the policy may still do well."
    if not isinstance(machines, Machines):
        return "The UCB bound depends on the gaps, which differ from run to run here."
    bound, worst = ucb_bound(machines, policy), rounds * float(machines.gaps.max())
    if bound and bound.at(rounds) > worst:
        return (
            f"The UCB bound ({figure(bound.at(rounds), 1)}) is above the worst possible regret "
            f"({figure(worst, 1)})."
        )
    return ""


@dataclass(frozen=True)
class LaiRobbins:
    """`constant` · ln T. Good policies can stay below it for very long: never shade under it."""

    constant: float
    label = "Lai–Robbins: a limiting slope, not a floor"

    def at(self, rounds: Floats) -> Floats:
        return self.constant * np.log(rounds)


def lai_robbins(machines: AnyMachines) -> LaiRobbins | None:
    """For fixed Bernoulli or Gaussian machines. None also where the slope is 0."""
    machines = as_any_machines(machines)
    if not isinstance(machines, Machines) or machines.payout is Payout.BETA:
        return None
    best = machines.best_mean
    worse = [mean for mean in machines.means if best - mean > TIE]
    if machines.payout is Payout.GAUSSIAN:
        constant = sum(2 * machines.sigma**2 / (best - mean) for mean in worse)
    else:
        constant = sum((best - mean) / _bernoulli_kl(mean, best) for mean in worse)
    return LaiRobbins(constant) if constant else None


def _bernoulli_kl(p: float, q: float) -> float:
    """For p < q. log1p keeps the digits that a small gap would cancel."""
    if q == 1:
        return math.inf
    wins = p * math.log1p((p - q) / q) if p > 1e-15 * q else 0
    return wins + (1 - p) * math.log1p((q - p) / (1 - q))


@dataclass(frozen=True)
class ThompsonBound:
    """√(KT ln K / 2). It bounds the mean over redrawn machines, and no one row of them."""

    machines: int
    label = "Thompson's Bayesian bound, for means drawn from its own prior"

    def at(self, rounds: Floats) -> Floats:
        return np.sqrt(self.machines * rounds * math.log(self.machines) / 2)


def thompson_bound(machines: AnyMachines, policy: Policy) -> ThompsonBound | None:
    """Only when each run draws its means from Thompson's own prior."""
    machines, policy = as_any_machines(machines), as_policy(policy)
    own_prior = (
        isinstance(machines, RedrawnMachines)
        and machines.payout.bounded
        and machines.prior == Uniform(0, 1)
        and policy == Thompson(a=1, b=1)
    )
    return ThompsonBound(len(machines)) if own_prior else None


def exact_regret(machines: AnyMachines, policy: Policy, rounds: int) -> float | None:
    """Explore-then-commit on two Gaussian machines: mΔ + (T − 2m) Δ Φ(−Δ √(m/2) / σ)."""
    machines, policy = as_any_machines(machines), as_policy(policy)
    rounds = limits.Limit(1, 10**18, "A horizon has {} rounds").check(rounds)
    if not (
        isinstance(policy, ExploreThenCommit)
        and isinstance(machines, Machines)
        and (len(machines), machines.payout) == (2, Payout.GAUSSIAN)
    ):
        return None
    gap, m = float(machines.gaps.max()), policy.m
    if rounds <= 2 * m:
        return rounds * gap / 2
    wrong_choice = math.erfc(gap * math.sqrt(m) / (2 * machines.sigma)) / 2
    return m * gap + (rounds - 2 * m) * gap * wrong_choice
