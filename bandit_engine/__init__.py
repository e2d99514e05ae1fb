"""Stochastic multi-armed bandits: machines, policies, games and simulations. No Qt."""

from bandit_engine.errors import InputError
from bandit_engine.game import Game, new_game
from bandit_engine.machines import Machines
from bandit_engine.policies import UCB, EpsilonGreedy, Greedy, Policy, Thompson
from bandit_engine.simulation import Result, Simulation, simulate
from bandit_engine.theory import ucb_bound

__all__ = [
    "UCB",
    "EpsilonGreedy",
    "Game",
    "Greedy",
    "InputError",
    "Machines",
    "Policy",
    "Result",
    "Simulation",
    "Thompson",
    "new_game",
    "simulate",
    "ucb_bound",
]
