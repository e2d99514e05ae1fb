"""Regret bounds and exact regrets. `machines` and `policy` are given as to `simulate`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import figure
from bandit_engine.knowledge.beliefs import REFERENCE_ALPHA
from bandit_engine.policies import ExploreThenCommit, Policy, Thompson, as_policy
from bandit_engine.policies.decision import TIE
from bandit_engine.world.machines import as_world
from bandit_engine.world.world import World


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


def ucb_bound(machines: World, policy: Policy) -> UCBBound | None:
    """The bound on UCB's regret: Σ [8σ²α ln T / Δ_i + 2αΔ_i / (α − 1)] over the worse machines.

    None for another policy, for a world that breaks an assumption, and for α ≤ 1.

    >>> bound = ucb_bound([0.75, 0.25], "ucb:alpha=3")
    >>> bound.slope, bound.constant
    (12.0, 1.5)
    """
    machines, policy = as_world(machines), as_policy(policy)
    if (alpha := policy.theorem_alpha()) is None or alpha <= 1:
        return None
    if (gaps := _gaps_for_theorems(machines)) is None:
        return None
    # A smaller gap is rounding, as in 0.1 + 0.2 against 0.3.
    gaps = gaps[gaps > TIE]
    return UCBBound(
        slope=float(8 * machines.payout.subgaussian_sigma**2 * alpha * (1 / gaps).sum()),
        constant=float(2 * alpha / (alpha - 1) * gaps.sum()),
        proved=alpha >= REFERENCE_ALPHA,
    )


def ucb_pull_bounds(machines: World, policy: Policy, rounds: int) -> Floats | None:
    """E[T_i] ≤ 8σ²α ln T / Δ_i² + 2α / (α − 1), where `ucb_bound` holds. NaN for a best machine."""
    gaps, alpha = _gaps_for_theorems(machines), policy.theorem_alpha()
    if alpha is None or alpha <= 1 or gaps is None:
        return None
    sigma = machines.payout.subgaussian_sigma
    return sample_thresholds(gaps, sigma, alpha, rounds) + 2 * alpha / (alpha - 1)


def sample_thresholds(gaps: Floats, sigma: float, alpha: float, rounds: int) -> Floats:
    """The proof's u = 8σ²α ln T / Δ_i². NaN for a best machine."""
    gaps = np.where(gaps > TIE, gaps, np.nan)
    thresholds: Floats = 8 * sigma**2 * alpha * math.log(rounds) / gaps**2
    return thresholds


def ucb_caveat(machines: World, policy: Policy, rounds: int) -> str:
    """Why UCB's bound is missing, or says nothing at this horizon. Empty if neither is so."""
    if (alpha := policy.theorem_alpha()) is None:
        return ""
    if machines.lost_assumption:
        return f"The UCB bound does not apply here: {machines.lost_assumption}."
    if alpha <= 1:
        return "With α ≤ 1 the theorem's guarantee is gone, though the policy may still do well."
    bound, worst = ucb_bound(machines, policy), machines.worst_regret(rounds)
    if bound and worst is not None and bound.at(rounds) > worst:
        return (
            f"The UCB bound ({figure(bound.at(rounds), 1)}) is above the worst possible regret "
            f"({figure(worst, 1)})."
        )
    return ""


def _gaps_for_theorems(machines: World) -> Floats | None:
    return None if machines.lost_assumption else machines.fixed_gaps


@dataclass(frozen=True)
class LaiRobbins:
    """The asymptotic lower bound on regret, `constant` · ln T.

    Good policies can stay below it for very long: never shade under it.
    """

    constant: float
    label = "Lai–Robbins: a limiting slope, not a floor"

    def at(self, rounds: Floats) -> Floats:
        return self.constant * np.log(rounds)


def lai_robbins(machines: World) -> LaiRobbins | None:
    """The Lai–Robbins bound of fixed Bernoulli or Gaussian machines. Else, or if 0, None.

    >>> round(float(lai_robbins([0.75, 0.25]).constant), 3)  # 1 / ln 3
    0.91
    """
    machines = as_world(machines)
    if machines.lost_assumption or (means := machines.fixed_means) is None:
        return None
    merit = machines.payout.units.merit
    best, constant = max(means, key=merit), 0.0
    for mean in means:
        if (gap := merit(best - mean)) > TIE:
            if (divergence := machines.payout.divergence(mean, best)) is None:
                return None
            constant += gap / divergence
    return LaiRobbins(constant) if constant else None


@dataclass(frozen=True)
class ThompsonBound:
    """The bound √(KT ln K / 2) on Thompson's regret, averaged over means drawn from its prior."""

    machines: int
    label = "Thompson's Bayesian bound, for means drawn from its own prior"

    def at(self, rounds: Floats) -> Floats:
        return np.sqrt(self.machines * rounds * math.log(self.machines) / 2)


def thompson_bound(machines: World, policy: Policy) -> ThompsonBound | None:
    """Thompson's Bayesian bound. None unless each run draws its means from the policy's prior.

    >>> from bandit_engine import RedrawnMachines, Uniform
    >>> bound = thompson_bound(RedrawnMachines(2, Uniform(0, 1)), "thompson")
    >>> round(float(bound.at(100)), 2)
    8.33
    """
    machines, policy = as_world(machines), as_policy(policy)
    own_prior = machines.has_uniform_prior and policy == Thompson(a=1, b=1)
    return ThompsonBound(len(machines)) if own_prior else None


@dataclass(frozen=True)
class Exp3Bound:
    """The bound ln K / η + ηKt / 2 on Exp3's expected regret after t rows of a fixed table.

    At the last round and the default η it is √(2TK ln K). `span` turns it into real units.
    """

    machines: int
    eta: float
    span: float
    label = "Exp3's bound, ln K / η + ηKt / 2, holds on any table that is fixed in advance"

    @overload
    def at(self, rounds: float) -> float: ...
    @overload
    def at(self, rounds: Floats) -> Floats: ...
    def at(self, rounds: float | Floats) -> float | Floats:
        count = self.machines
        return self.span * (math.log(count) / self.eta + self.eta * count * rounds / 2)


def exp3_bound(machines: World, policy: Policy, rounds: int) -> Exp3Bound | None:
    """The bound on Exp3's regret in a game of `rounds`. None unless it replays a table.

    >>> from bandit_engine import RecordedMachines
    >>> table = RecordedMachines([[1, 0] * 50, [0, 1] * 50], replay=True)
    >>> round(exp3_bound(table, "exp3", rounds=100).at(100), 2)  # √(400 ln 2)
    16.65
    """
    machines, policy = as_world(machines), as_policy(policy)
    rounds = limits.SIMULATION_ROUNDS.check(rounds)
    if not machines.replay or machines.batch > 1:
        return None
    eta = policy.theorem_eta(machines.setting(rounds))
    return Exp3Bound(len(machines), eta, machines.payout.units.span) if eta else None


def exp3_caveat(machines: World, policy: Policy) -> str:
    """Why Exp3 has no bound, where regret is in hindsight. Else empty."""
    if not machines.regret_in_hindsight or not policy.theorem_eta(machines.setting(1)):
        return ""
    if machines.is_adaptive:
        return "Against a house that reacts, Exp3's theorem bounds another quantity."
    return "Exp3's bound needs each payout at once." if machines.batch > 1 else ""


def exact_regret(machines: World, policy: Policy, rounds: int) -> float | None:
    """The expected regret after `rounds`, or None where no formula is known.

    There is one for explore-then-commit on two Gaussian machines.

    >>> from bandit_engine import Machines
    >>> machines = Machines([1, 0], "gaussian", sigma=1)
    >>> round(float(exact_regret(machines, ExploreThenCommit(m=2), rounds=104)), 2)
    17.87
    """
    machines, policy = as_world(machines), as_policy(policy)
    rounds = limits.Limit(1, 10**18, "A horizon has {} rounds").check(rounds)
    formula = None if policy.is_users_subclass() else _EXACT_REGRETS.get(policy.name)
    return formula(machines, policy, rounds) if formula else None


def _regret_of_committing(machines: World, policy: ExploreThenCommit, rounds: int) -> float | None:
    """On two Gaussian machines: mΔ + (T − 2m) Δ Φ(−Δ √(m/2) / σ)."""
    gaps = _gaps_for_theorems(machines)
    if gaps is None or len(gaps) != 2:
        return None
    gap, m = float(gaps.max()), policy.m
    if (wrong_choice := machines.payout.chance_of_wrong_order(gap, m)) is None:
        return None
    if rounds <= 2 * m:
        return rounds * gap / 2
    return m * gap + (rounds - 2 * m) * gap * wrong_choice


_EXACT_REGRETS: dict[str, Callable[[World, Any, int], float | None]] = {
    ExploreThenCommit.name: _regret_of_committing
}
