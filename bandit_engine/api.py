"""The names that `bandit_engine` itself offers."""

from bandit_engine.base.errors import InputError, WorkerError
from bandit_engine.checking.judging import check_policy
from bandit_engine.checking.verdicts import Check
from bandit_engine.data import read_data
from bandit_engine.knowledge.grading import grade
from bandit_engine.lab.experiment_files import classics, experiment_text, read_experiment
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.simulation import Simulation, simulate
from bandit_engine.lab.sweeps import Axis, Sweep
from bandit_engine.own.reading import read_own_policy
from bandit_engine.play.game import Game, new_game
from bandit_engine.policies import (
    KLUCB,
    MOSS,
    UCB,
    BayesOptimal,
    BayesUCB,
    DiscountedThompson,
    DiscountedUCB,
    Elimination,
    EpsilonGreedy,
    EvenSplit,
    Exp3,
    Exp3IX,
    ExploreThenCommit,
    Gradient,
    Greedy,
    LinearGreedy,
    LinearThompson,
    LinUCB,
    Policy,
    SequentialHalving,
    SlidingUCB,
    Softmax,
    SuccessiveRejects,
    Thompson,
    ThompsonByKind,
    UCBTuned,
)
from bandit_engine.processes.workers import WorkerPool
from bandit_engine.results import Result, paired_difference
from bandit_engine.theory import exp3_bound, lai_robbins, ucb_bound
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.house import House
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import Normal, RedrawnMachines, Uniform
from bandit_engine.world.rigged import RiggedMachines
from bandit_engine.world.visitor_kinds import VisitorKind
from bandit_engine.world.visitors import VisitorMachines

__all__ = [
    "KLUCB",
    "MOSS",
    "UCB",
    "Axis",
    "BayesOptimal",
    "BayesUCB",
    "ChangingMachines",
    "Check",
    "DiscountedThompson",
    "DiscountedUCB",
    "Elimination",
    "EpsilonGreedy",
    "EvenSplit",
    "Exp3",
    "Exp3IX",
    "Experiment",
    "ExploreThenCommit",
    "Game",
    "Gradient",
    "Greedy",
    "House",
    "InputError",
    "LinUCB",
    "LinearGreedy",
    "LinearThompson",
    "Machines",
    "Measure",
    "Normal",
    "Policy",
    "RecordedMachines",
    "RedrawnMachines",
    "Result",
    "RiggedMachines",
    "SequentialHalving",
    "Simulation",
    "SlidingUCB",
    "Softmax",
    "SuccessiveRejects",
    "Sweep",
    "Thompson",
    "ThompsonByKind",
    "UCBTuned",
    "Uniform",
    "VisitorKind",
    "VisitorMachines",
    "WorkerError",
    "WorkerPool",
    "check_policy",
    "classics",
    "exp3_bound",
    "experiment_text",
    "grade",
    "lai_robbins",
    "new_game",
    "paired_difference",
    "read_data",
    "read_experiment",
    "read_own_policy",
    "simulate",
    "ucb_bound",
]
