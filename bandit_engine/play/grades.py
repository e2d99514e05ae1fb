"""Which games perfect play can judge, and a player's grade in them."""

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.grading import Grade, grade
from bandit_engine.knowledge.perfect_play import REACH, is_solvable
from bandit_engine.rounds.players import Player
from bandit_engine.world.machines import random_machines
from bandit_engine.world.world import World

# The widest gap in wins given away that is still "equally well": rounding to tenths can make it.
LEVEL_GAP = 0.1


def why_ungraded(world: World, rounds: int) -> str:
    """Why perfect play says nothing of such a game, as a clause. Empty if it can be graded."""
    if world.names_the_best:
        return "perfect play goes for winnings, and here the pulls are free"
    if not world.payout.binary:
        return "perfect play is solved only for payouts of 0 or 1"
    if world.regret_in_hindsight:
        return "the payouts are not random draws"
    # Means that each run draws afresh are fixed within that run.
    if lost := world.of_run(0, 0).lost_assumption:
        return lost
    return "" if is_solvable(len(world), rounds) else f"perfect play is solved only up to {REACH}"


def is_drawn_uniformly(world: World, seed: int) -> bool:
    """No file stores where means came from, so this asks whether the seed draws them."""
    if not (means := world.fixed_means):
        return world.has_uniform_prior
    drawn = random_machines(len(world), world.payout, seed).means
    return sorted(np.round(means, 2)) == sorted(drawn)


def grade_of(player: Player, played: int) -> Grade:
    """Of the player's first `played` pulls. Where lower is better, a payout of 0 is the win."""
    env = player.env
    if why := why_ungraded(env.world, env.rounds):
        raise InputError(f"This game cannot be graded: {why}.")
    won = env.setting.units.for_policy(player.rewards[:played])
    return grade(player.choices[:played], won, machines=len(env), rounds=env.rounds)
