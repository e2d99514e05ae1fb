"""How often the band holds the mean final regret, as the table in docs/mathematics.md.

python benchmarks/band_coverage.py
"""

import numpy as np

import bandit_engine as be
from bandit_engine.lab.bands import regret_size
from bandit_engine.rounds.curves import Moments
from bandit_engine.rounds.rare_runs import band, extreme_regrets

POOL, SAMPLES, SIZES = 8000, 2000, (32, 128, 500, 1000)
COMMIT = "explore_then_commit:m=20"
DRIFTING = be.ChangingMachines([0.9, 0.5], drift=0.0005)
CROSSING = be.ChangingMachines([0.9, 0.5], drift=0.003)
CHANGING = be.ChangingMachines([0.9, 0.5], changes={1000: [0.2, 0.5]})
DISASTER = be.RecordedMachines([[10] * 499 + [-3000], [6, 8]])
ROWS = np.random.default_rng(1).random((2, 2000)) < [[0.7], [0.5]]
IN_TURN = be.RecordedMachines([[1, 0] * 500, [0, 1] * 500], replay=True)
NEW_LEADER = be.RecordedMachines([[1] * 300 + [0] * 700, [0] * 300 + [1] * 700], replay=True)
CASES = {
    "UCB, α = 0.25; 0.6 0.5; 10,000": ("ucb:alpha=0.25", [0.6, 0.5], 10_000),
    "UCB, α = 0.5; the same": ("ucb:alpha=0.5", [0.6, 0.5], 10_000),
    "UCB, α = 3; the same": ("ucb", [0.6, 0.5], 10_000),
    "Thompson; 0.9 0.8 0.7; 1,000": ("thompson", [0.9, 0.8, 0.7], 1000),
    "Explore-then-commit, m = 20; 0.9 0.5; 2,000": (COMMIT, [0.9, 0.5], 2000),
    "The same, with drift 0.0005; 10,000": (COMMIT, DRIFTING, 10_000),
    "Thompson; 0.9 0.5, with drift 0.003; 2,000": ("thompson", CROSSING, 2000),
    "Thompson; 0.9 falls to 0.2 in round 1,000; 2,000": ("thompson", CHANGING, 2000),
    "Explore-then-commit, m = 20; two means redrawn from 0 to 1; 5,000": (
        COMMIT,
        be.RedrawnMachines(2),
        5000,
    ),
    "Thompson; the same; 2,000": ("thompson", be.RedrawnMachines(2), 2000),
    "Thompson; 0.9 0.5, in batches of 20; 2,000": (
        "thompson",
        be.Machines([0.9, 0.5], batch=20),
        2000,
    ),
    "Thompson; a replay of 0.7 0.5; 2,000": (
        "thompson",
        be.RecordedMachines(ROWS, replay=True),
        2000,
    ),
    "Exp3; a replay in which two machines pay in turn; 1,000": ("exp3", IN_TURN, 1000),
    "Thompson; a replay in which one pays for 300 rows, then the other; 1,000": (
        "thompson",
        NEW_LEADER,
        1000,
    ),
    "Greedy; data with one disaster in 500; 200": ("greedy", DISASTER, 200),
}


def cell(pool, runs, dice):
    """Among the samples for which the band is drawn, and in brackets two standard errors."""
    job, truth = pool.job, pool.regret
    sample = Moments.of(dice.choice(pool.regrets, (SAMPLES, runs)))
    rounds = np.full(SAMPLES, job.rounds)
    low, high = band(sample, *extreme_regrets(job.world, job.policy, rounds, sample.mean))
    size = regret_size(pool) if job.world.regret_in_hindsight else sample.mean
    drawn, held = high <= sample.mean + size, (low <= truth) & (truth <= high)
    plain = np.mean(np.abs(sample.mean - truth) <= 2 * sample.se)
    shown = f"{held[drawn].mean():.0%}" if drawn.mean() >= 0.05 else "–"
    return f"{shown} ({plain:.0%})", held.mean()


if __name__ == "__main__":
    least = 1
    for title, (policy, world, rounds) in CASES.items():
        [pool] = be.simulate(world, [policy], rounds=rounds, runs=POOL, seed=1)
        dice = np.random.default_rng(1)
        cells, held = zip(*(cell(pool, runs, dice) for runs in SIZES), strict=True)
        least = min(least, *held)
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
    print(f"Drawn or not, it held in at least {least:.0%} of the samples of every cell.")
