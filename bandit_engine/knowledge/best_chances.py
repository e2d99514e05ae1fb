"""How likely each machine is to be the best, on the payouts that one player has seen."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.posteriors import (
    BetaPosterior,
    NormalPosterior,
    chance_of_being_best,
)

_FAR = 10  # In standard deviations. Normal noise cannot stand in for a payout so far out.


@dataclass(frozen=True)
class BestChances:
    """Each machine's chance of being the best. `basis` is a sentence on what that assumes.

    Where the payouts cannot tell, `chances` is None and `basis` says why.
    """

    chances: Floats | None
    basis: str


def best_chances(setting: Setting, choices: Ints, payouts: Floats) -> BestChances:
    """From reported pulls and their payouts, in real units."""
    count, machine = setting.machines, setting.words.machine
    rewards = setting.units.for_policy(payouts)
    pulls = np.bincount(choices, minlength=count)
    totals = np.bincount(choices, rewards, count).astype(np.float64)
    if setting.binary:
        chances = chance_of_being_best(BetaPosterior(1 + totals, 1 + pulls - totals))
        basis = "Chances take each rate as equally likely to be anything from 0 to 1 at the start."
        return BestChances(chances, basis)
    if not pulls.all():
        return BestChances(None, f"No chance can be given until every {machine} has a result.")
    averages, sd = totals / pulls, setting.sigma
    noise = f"normal noise with σ = {exact(sd)}"
    if setting.bounded:  # Its σ is only a limit, which would make every chance too timid.
        squares = float(((rewards - averages[choices]) ** 2).sum())
        if len(choices) < 2 * count or squares < 1e-18:
            return BestChances(None, "No chance can be given until the results show their spread.")
        sd = math.sqrt(squares / (len(choices) - count))
        if _could_be_overturned(rewards, averages, pulls, sd):
            why = "a result can lie far from all those seen, and one such would change the leader"
            return BestChances(None, f"No chance can be given: {why}.")
        noise = "normal noise with the spread seen so far, so they are rough"
    chances = chance_of_being_best(NormalPosterior(averages, sd / np.sqrt(pulls)))
    return BestChances(chances, f"Chances assume no prior knowledge, and {noise}.")


def _could_be_overturned(rewards: Floats, averages: Floats, pulls: Ints, sd: float) -> bool:
    """Whether one 0 or 1, where nothing near it has been seen, would change the best average."""
    leader = averages.argmax()
    rivals, totals = np.arange(len(averages)) != leader, averages * pulls
    falls = totals[leader] / (pulls[leader] + 1) < averages[rivals].max()
    is_passed = ((totals + 1) / (pulls + 1))[rivals].max() > averages[leader]
    far = _FAR * sd
    return bool((falls and rewards.min() > far) or (is_passed and rewards.max() < 1 - far))
