"""The CPU time of each command, and of each feature of the API on an input and on ten times it.

python -m benchmarks.features [commands] [api] [policies]

Times include child processes. Unix only.
"""

import resource
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np

import bandit_engine as be
from bandit_engine.policies import POLICIES
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from benchmarks.engine_speed import MEANS, linear_world

GREEDY = """
class Greedy:
    def __init__(self, n_arms):
        self.pulls, self.totals = [0] * n_arms, [0] * n_arms

    def select_arm(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        averages = [total / pulls for total, pulls in zip(self.totals, self.pulls)]
        return averages.index(max(averages))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
"""
SIM = "-m bandit_engine --seed 1"
TWO = f"{SIM} --means 0.6 0.5 --policy ucb"
COMMANDS = [
    "-c __import__('numpy')",
    "-c __import__('bandit_engine').simulate",
    "-m bandit_gui --help",
    "-m bandit_engine --help",
    "-m bandit_engine --list",
    TWO,
    f"{TWO} --json --csv out.csv --view findings",
    f"{TWO} --workers 2",
    f"{TWO} --payout gaussian --batch 100 --goal name_the_best",
    f"{TWO} --payout beta",
    f"{TWO} --change 500 0.5 0.6 --drift 0.01",
    f"{SIM} --policy ucb --redraw-distribution uniform --redraw-count 10",
    f"{SIM} --policy ucb --house-kind twin",
    f"{SIM} --policy linucb --visitor a means 0.6 0.5 --visitor b means 0.4 0.7",
    f"{SIM} --policy ucb --data 5000x3.csv --replay --better higher",
    f"{SIM} --experiment thompson-tutorial --runs 100",
    f"{SIM} --policy class/a.py --check greedy",
    f"{SIM} --means 0.6 0.5 --tournament class --runs 20",
]


def cpu_seconds(work):
    def used():
        whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
        return sum(sum(resource.getrusage(who)[:2]) for who in whose)

    start = used()
    work()
    return used() - start


def spread(machines):
    return np.linspace(0.1, 0.9, machines).tolist()


def table(rows, columns):
    path, header = f"{rows}x{columns}.csv", ",".join(f"Ad {n}" for n in range(columns))
    payouts = np.random.default_rng(1).gamma(2, 10, (rows, columns))
    np.savetxt(path, payouts, "%.2f", ",", header=header, comments="")
    return path


def changing(changes):
    return be.ChangingMachines(MEANS, changes={t + 2: MEANS[:: (-1) ** t] for t in range(changes)})


def simulation(world=MEANS, rounds=1000, runs=10, policy="ucb"):
    """It is printed too, since a result works out some measures only when they are read."""
    return lambda: repr(be.simulate(world, [policy], rounds=rounds, runs=runs, seed=1))


def sweep(points):
    axis = be.Axis("alpha", np.linspace(0.5, 5, points).tolist())
    return be.Experiment(MEANS, ["ucb"], rounds=200, runs=30, seed=1, sweep=be.Sweep([axis])).run


def game(world, rounds):
    played = be.new_game(world, ["ucb"], rounds=rounds, seed=1)
    played.seek(rounds)
    played.snapshot(reveal=True)
    return SavedGame(played, rounds)


def opening_game(world, rounds):
    (path := Path("a.bandit")).write_bytes(game_bytes(game(world, rounds)))
    return lambda: read_game(path).game.seek(rounds)


def saving_and_opening(world):
    def work():
        text = be.experiment_text(be.Experiment(world, ["ucb"], rounds=5000, seed=1))
        (path := Path("a.toml")).write_text(text, "utf-8")
        be.read_experiment(path)

    return work


# What grows, its smaller size, and a function from a size to the work.
FEATURES = [
    ("simulate: rounds of one run", 2000, lambda n: simulation(rounds=n, runs=1)),
    ("simulate: runs of 10 rounds", 20_000, lambda n: simulation(rounds=10, runs=n)),
    ("simulate: machines", 100, lambda n: simulation(spread(n), rounds=2000)),
    ("simulate: rounds in a batch", 500, lambda n: simulation(be.Machines(MEANS, batch=n), 5000)),
    ("simulate: changes of means", 100, lambda n: simulation(changing(n), 2500)),
    ("simulate: kinds", 1000, lambda n: simulation(linear_world(n, 5), policy="linucb")),
    ("sweep: points", 5, sweep),
    ("game: rounds", 1000, lambda n: partial(game, MEANS, n)),
    ("game: changes of means", 100, lambda n: partial(game, changing(n), 2500)),
    ("game: rounds with the twin", 500, lambda n: partial(game, be.House("twin"), n)),
    ("save a game: rounds", 1000, lambda n: partial(game_bytes, game(MEANS, n))),
    ("open a game: rounds", 1000, lambda n: opening_game(MEANS, n)),
    ("open a game: changes", 100, lambda n: opening_game(changing(n), 2500)),
    ("experiment file: changes", 100, lambda n: saving_and_opening(changing(n))),
    ("experiment file: kinds", 50, lambda n: saving_and_opening(linear_world(n, 5))),
    ("read_data: rows of 3 columns", 10_000, lambda n: partial(be.read_data, table(n, 3))),
    ("read_data: columns of 100 rows", 100, lambda n: partial(be.read_data, table(100, n))),
]


def commands():
    table(5000, 3)
    Path("class").mkdir()
    for name in "abc":
        Path("class", f"{name}.py").write_text(GREEDY, "utf-8")
    for command in COMMANDS:
        words = [sys.executable, *command.split()]
        seconds = cpu_seconds(partial(subprocess.run, words, check=True, capture_output=True))
        print(f"{seconds:6.2f} s  python {command}", flush=True)


def api():
    for what, size, prepare in FEATURES:
        small, large = (1000 * cpu_seconds(prepare(n)) for n in (size, 10 * size))
        print(f"{what:31}{size:7,}:{small:5.0f} ms, ten times it:{large:6.0f} ms", flush=True)


def policies():
    amounts = np.random.default_rng(1).normal(size=(10, 300))
    worlds = {
        "fixed": MEANS,
        "gaussian": be.Machines(MEANS, "gaussian"),
        "beta": be.Machines(MEANS, "beta"),
        "batches": be.Machines(MEANS, batch=150),
        "changes": changing(298),
        "drift": be.ChangingMachines(MEANS, drift=0.01),
        "redrawn": be.RedrawnMachines(10, be.Uniform(0, 1)),
        "recorded": be.RecordedMachines(amounts),
        "replayed": be.RecordedMachines(amounts, replay=True),
        "reader": be.House("mind_reader", 10),
        "twin": be.House("twin", 10),
        "visitors": linear_world(100, 5),
    }
    print("ms, 200 runs × 300   ", *(f"{name:>8}" for name in worlds))
    for policy in POLICIES:
        print(f"{policy:21}", end="")
        for world in worlds.values():
            try:
                print(f"{1000 * cpu_seconds(simulation(world, 300, 200, policy)):9.0f}", end="")
            except be.InputError:  # The policy cannot play this world.
                print(f"{'-':>9}", end="")
        print(flush=True)


if __name__ == "__main__":
    simulation(be.Machines(MEANS, "gaussian"), 20)()  # Loads SciPy.
    parts = {part.__name__: part for part in (commands, api, policies)}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in sys.argv[1:] or parts:
            parts[name]()
