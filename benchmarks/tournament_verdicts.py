"""How often a tournament names a winner, and how often it claims something false.

Each tournament draws its runs from a pool of each policy's, whose mean stands for the truth.
"""

import numpy as np

from bandit_engine import Machines, simulate
from bandit_engine.classroom.rank_ranges import rank_ranges

POOL, TOURNAMENTS = 20_000, 400
USUAL = Machines([0.9, 0.8, 0.7]), 1000
random = np.random.default_rng(1)


def pool(policy, world=USUAL):
    machines, rounds = world
    if policy == "return 0":
        return random.choice(machines.fixed_gaps * rounds, POOL)
    (result,) = simulate(machines, [policy], rounds=rounds, runs=POOL, seed=1)
    return result.regrets


def held(students, runs, world=USUAL, *, paired=True):
    """The ranges of each tournament. A student is a list of pools."""
    worst = world[0].worst_regret(world[1])
    for _ in range(TOURNAMENTS):
        shared = random.integers(POOL, size=runs)
        regrets = [
            np.array([each[shared if paired else random.integers(POOL, size=runs)] for each in own])
            for own in students
        ]
        yield rank_ranges(regrets, worst)


def named(tournaments, student):
    return f"{np.mean([ranges[student] == (1, 1) for ranges in tournaments]):.1%}"


def main():
    print("Thompson is named, with 2, 26 and 100 students")
    thompson = pool("thompson")
    for rival in ("epsilon-greedy:epsilon=1", "return 0", "ucb", "epsilon-greedy", "kl-ucb"):
        other = pool(rival)
        for runs in (100, 1000):
            classes = ([[thompson]] + [[other]] * (count - 1) for count in (2, 26, 100))
            shares = [named(held(students, runs), 0) for students in classes]
            print(f"  {rival} ({other.mean():.1f} to {thompson.mean():.1f}), {runs}:", *shares)

    print("Explore-then-commit: m = 15 is named, and m = 20")
    world = Machines([0.5, 0.9]), 2000
    students = [[pool(f"explore_then_commit:m={m}", world)] for m in (15, 20)]
    for runs in (100, 500, 2500, 12_500, 62_500):
        tournaments = list(held(students, runs, world))
        print(f"  {runs} runs:", named(tournaments, 0), named(tournaments, 1))

    print("Any of a class of equals is told that they could not hold some place, at 100 runs")
    for policy in ("epsilon-greedy:epsilon=1", "greedy", "return 0"):
        each = pool(policy)
        for count, policies in ((2, 1), (100, 1), (26, 4)):
            tournaments = held([[each] * policies] * count, 100, paired=False)
            wrong = np.mean([set(ranges) != {(1, count)} for ranges in tournaments])
            print(f"  {policy}, {count} students with {policies} each: {wrong:.1%}")


if __name__ == "__main__":
    main()
