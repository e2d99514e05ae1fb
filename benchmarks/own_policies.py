"""What a student's plain class costs in a simulation, against a bare Python loop.

python benchmarks/own_policies.py [runs]

Both are in CPU seconds, and the simulation's includes the start of its process. Unix only.
"""

import inspect
import math
import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from bandit_engine import read_own_policy, simulate

MEANS, ROUNDS = [0.9, 0.8, 0.7], 1000


class Thompson:
    def __init__(self, n_arms):
        self.wins, self.losses = [1] * n_arms, [1] * n_arms

    def select_arm(self):
        draws = list(map(random.betavariate, self.wins, self.losses))
        return draws.index(max(draws))

    def update(self, arm, reward):
        self.wins[arm] += reward
        self.losses[arm] += 1 - reward


class UCB:
    def __init__(self, n_arms):
        self.pulls, self.totals = np.zeros(n_arms), np.zeros(n_arms)
        self.t = 0

    def select_arm(self):
        self.t += 1
        if self.t <= len(self.pulls):
            return self.t - 1
        return np.argmax(self.totals / self.pulls + np.sqrt(1.5 * math.log(self.t) / self.pulls))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward


class EpsilonGreedy:
    def __init__(self, n_arms):
        self.pulls, self.averages = [0] * n_arms, [0.0] * n_arms

    def select_arm(self):
        if random.random() < 0.1:
            return random.randrange(len(self.pulls))
        return self.averages.index(max(self.averages))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.averages[arm] += (reward - self.averages[arm]) / self.pulls[arm]


def bare_loop(kind, runs):
    best = max(MEANS)
    for _ in range(runs):
        policy, regret = kind(len(MEANS)), 0.0
        for _ in range(ROUNDS):
            arm = policy.select_arm()
            policy.update(arm, 1 if random.random() < MEANS[arm] else 0)
            regret += best - MEANS[arm]


def simulation(kind, runs):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "policy.py")
        path.write_text(f"import math, random, numpy as np\n{inspect.getsource(kind)}", "utf-8")
        simulate(MEANS, [read_own_policy(path)], rounds=ROUNDS, runs=runs, seed=1)


def cpu_seconds(work, *arguments):
    start = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - start


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    for kind in (EpsilonGreedy, Thompson, UCB):
        bare, ours = (cpu_seconds(work, kind, runs) for work in (bare_loop, simulation))
        print(f"{kind.__name__:14} bare {bare:5.2f} s, simulated {ours:5.2f} s: {ours / bare:.2f}×")
