"""The numbers by which a policy is judged at the end, and why a world may leave one undefined."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.results import Result
from bandit_engine.rounds.findings import standard_error
from bandit_engine.world.regret import HINDSIGHT, REGRET_AGAINST
from bandit_engine.world.segments import gaps_of
from bandit_engine.world.world import World

Estimate = tuple[float, float | None]  # A mean and its standard error.
NO_WINNER = "The true means are equal, so there is no winner to pick."
NEVER_SURE = "Of the policies, only Elimination says when it is sure."
REPLAY_NOTE = "Every run replays the same rows, so errors cover only a policy's own chance."
BLIND_FLOOR = "A policy that ignores the visitor expects a regret of at least"
NO_TEST_IN_A_REPLAY = "A test needs fresh payouts in each run, and a replay repeats the same rows."


class Measure(StrEnum):
    """A final number by which a sweep can compare policies.

    >>> Measure("picked_best").label
    'True winner picked'
    """

    REGRET = "regret"
    REWARD = "reward"
    PICKED_BEST = "picked_best"
    BIAS = "bias"
    SIGNIFICANT = "significant"
    WRONG_NAME = "wrong_name"
    SURE = "sure"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def is_share(self) -> bool:
        return self.needs_a_winner or self in (Measure.SIGNIFICANT, Measure.SURE)

    @property
    def needs_a_winner(self) -> bool:
        """Whether it says nothing where all the means are equal."""
        return self in (Measure.PICKED_BEST, Measure.WRONG_NAME)

    def title_in(self, world: World) -> str:
        if self is Measure.REWARD and world.lower_is_better:
            return world.payout.mean_cost_title
        return self.label

    def label_in(self, world: World) -> str:
        return self.label if self.is_share else with_unit(self.title_in(world), world)

    def why_undefined(self, world: World) -> str:
        """A sentence on why `world` has no such measure. Empty if it has."""
        if self in (Measure.REGRET, Measure.REWARD):
            return ""
        if world.has_one_ranking and (self.needs_a_winner or self is Measure.SURE):
            return ""
        if world.fixed_means is None:
            return f"This needs fixed means, and here {world.lost_assumption}."
        if self is Measure.SIGNIFICANT and len(world) != 2:
            return f"The test compares two machines, and here there are {len(world):,}."
        if self is Measure.SIGNIFICANT and not world.payout.binary:
            return "The test compares two rates, so it needs payouts of 0 or 1."
        if self is Measure.SIGNIFICANT and world.replay:
            return NO_TEST_IN_A_REPLAY
        return ""

    def of(self, result: Result) -> Estimate:
        """Its mean and standard error. NaN if undefined, as is an untried machine's bias."""
        if self is Measure.REGRET:
            return result.regret, result.regret_se
        if self is Measure.REWARD:
            return result.reward, result.reward_se
        if (findings := result.findings) is None:
            return math.nan, None
        if self is Measure.BIAS:
            return bias_of(result, best_and_worst(result.job.world, result.job.rounds)[1])
        if self is Measure.PICKED_BEST:
            return findings.picked_best, findings.picked_best_se
        if self is Measure.WRONG_NAME:
            return result.wrong_name or 0.0, findings.picked_best_se
        if self is Measure.SURE:
            if result.sure is None:
                return math.nan, None
            return result.sure, standard_error(findings.sure, findings.sure, result.runs)
        significant = findings.significant
        return math.nan if significant is None else significant, findings.significant_se


_LABELS = {
    Measure.REGRET: "Mean final regret",
    Measure.REWARD: "Average reward",
    Measure.PICKED_BEST: "True winner picked",
    Measure.BIAS: "Bias of the worst machine",
    Measure.SIGNIFICANT: "Significant at 5%",
    Measure.WRONG_NAME: "Chance of a wrong name",
    Measure.SURE: "Sure of the best",
}


def bias_of(result: Result, machine: int) -> Estimate:
    if result.findings is None:
        return math.nan, None
    bias, se = float(result.findings.bias[machine]), float(result.findings.bias_se[machine])
    # Where all runs agree, the sums leave only their rounding.
    rounding = result.job.world.payout.units.rounding
    se = 0.0 if se <= max(rounding, 1e-7 * abs(bias)) else se
    return 0.0 if abs(bias) <= rounding else bias, None if math.isnan(se) else se


def best_and_worst(world: World, rounds: int) -> tuple[int, int]:
    """The indices of the best machine and the worst: among equals, the first and the last."""
    gaps = _gaps_over(world, rounds)
    ranked = range(len(world)) if gaps is None else gaps.argsort(kind="stable").tolist()
    return ranked[0], ranked[-1]


def all_equal(world: World, rounds: int) -> bool:
    """Whether there is no winner to find, so that a significant result is a false alarm."""
    gaps = _gaps_over(world, rounds)
    return gaps is not None and not gaps.any()


def _gaps_over(world: World, rounds: int) -> Floats | None:
    means = world.means_over(rounds)
    return None if means is None else gaps_of(np.array([means]), world.payout.units)[0]


def regret_note(world: World) -> str:
    """What to say wherever regret is shown. Empty for the usual regret."""
    if world.names_the_best:
        return "The goal is to name the best machine: pulls are free, so regret is no score."
    if not world.regret_in_hindsight:
        return ""
    note = f"Regret is against the {HINDSIGHT}, so it can be negative."
    if world.guesser:
        note += " Each policy meets its own house, so less regret need not mean more won."
    return note


def beside_regret(world: World, results: Sequence[Result]) -> dict[str, list[float | None]]:
    """A table's column of bounds, by its title, where one belongs. A house has the wins there."""
    if world.guesser:
        return {"Mean wins": [result.reward * result.job.rounds for result in results]}
    bounds = [result.bound for result in results]
    if (world.kind_names or world.names_the_best) and not any(bounds):
        return {}
    return {"Exp3 bound" if world.replay and any(bounds) else "UCB bound": bounds}


def hindsight_fields(world: World) -> dict[str, str]:
    """The JSON key or CSV column that marks regret in hindsight. Empty for the usual regret."""
    return {REGRET_AGAINST: HINDSIGHT} if world.regret_in_hindsight else {}


def blind_regret(world: World, rounds: int) -> float | None:
    """The least regret that a policy can expect if it ignores the visitor. None if none come."""
    return rounds * visitors.blind_gap if (visitors := world.visitor_summary) else None


def payout_name(world: World) -> str:
    """What to call a payout: "Reward", unless lower is better, as with deaths."""
    return world.words.winnings if world.lower_is_better else "Reward"


def name_measure(world: World) -> Measure:
    """How names are scored: by the wrong ones, if naming is the goal."""
    return Measure.WRONG_NAME if world.names_the_best else Measure.PICKED_BEST


def with_unit(title: str, world: World) -> str:
    unit = world.payout.units.name
    return f"{title} ({unit})" if unit else title


def machine_name(world: World, machine: int) -> str:
    noun = "Rank" if world.counts_by_rank else "Machine"
    return world.names[machine] or f"{noun} {machine + 1}"
