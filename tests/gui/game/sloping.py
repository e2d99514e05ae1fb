"""A world with one feature, and its regressions worked out from the log alone."""

import numpy as np

from bandit_engine.policies import as_policies
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.visitors import VisitorKind, VisitorMachines

VALUES = np.array([0, 0.25, 0.5, 0.75, 1])
THETAS = np.array([[0.1, 0.8], [0.5, 0.0], [0.9, -0.8]])  # Height at 0, and slope.


def sloping_world(features=lambda z: [1, z], bend=0, **options):
    kinds = [
        VisitorKind(f"At {z}", 1, (THETAS @ [1, z] + bend * z * (1 - z)).round(9), features(z))
        for z in VALUES.tolist()
    ]
    return VisitorMachines(kinds, **options)


def watch(user, policy, rounds, world=None, mode=Mode.WATCH, **options):
    world = sloping_world() if world is None else world
    user.play.start(Setup(mode, world, as_policies([policy]), 200, 3, **options))
    if rounds:
        user.play.controller.seek(rounds)
    user.wait_until(lambda: not user.play.controller.busy)


def regression(game, machine, rounds, player=0):
    """θ̂ and A after so many rounds, with a ridge of 1 and x = (1, z)."""
    log = game.players[player]
    own = np.flatnonzero(log.choices[:rounds] == machine)
    x = np.column_stack([np.ones(len(own)), VALUES[game.env.visitors[own]]])
    a = np.eye(2) + x.T @ x
    return np.linalg.solve(a, x.T @ log.rewards[own]), a


def centre_and_spread(game, machine, rounds, z, player=0):
    theta, a = regression(game, machine, rounds, player)
    x = np.array([1, z])
    return x @ theta, np.sqrt(x @ np.linalg.solve(a, x))


def visitor(game, index):
    return float(VALUES[game.env.visitors[index]])
