"""The names that `bandit_engine` itself offers."""

from bandit_engine.errors import InputError, WorkerError
from bandit_engine.experiment_files import classics, experiment_text, read_experiment
from bandit_engine.experiments import Experiment
from bandit_engine.game import Game, new_game
from bandit_engine.isolation import read_own_policy
from bandit_engine.machines import Machines
from bandit_engine.policies import (
    KLUCB,
    MOSS,
    UCB,
    BayesOptimal,
    BayesUCB,
    Elimination,
    EpsilonGreedy,
    Exp3,
    ExploreThenCommit,
    Gradient,
    Greedy,
    Policy,
    Thompson,
    UCBTuned,
)
from bandit_engine.redrawn import Normal, RedrawnMachines, Uniform
from bandit_engine.results import Result, paired_difference
from bandit_engine.simulation import Simulation, simulate
from bandit_engine.sweeps import Axis, Measure, Sweep
from bandit_engine.theory import lai_robbins, ucb_bound
from bandit_engine.workers import WorkerPool

__all__ = [
    "KLUCB",
    "MOSS",
    "UCB",
    "Axis",
    "BayesOptimal",
    "BayesUCB",
    "Elimination",
    "EpsilonGreedy",
    "Exp3",
    "Experiment",
    "ExploreThenCommit",
    "Game",
    "Gradient",
    "Greedy",
    "InputError",
    "Machines",
    "Measure",
    "Normal",
    "Policy",
    "RedrawnMachines",
    "Result",
    "Simulation",
    "Sweep",
    "Thompson",
    "UCBTuned",
    "Uniform",
    "WorkerError",
    "WorkerPool",
    "classics",
    "experiment_text",
    "lai_robbins",
    "new_game",
    "paired_difference",
    "read_experiment",
    "read_own_policy",
    "simulate",
    "ucb_bound",
]
