"""What each world costs to simulate, beside fixed means, in CPU time."""

import time

import numpy as np

from bandit_engine import ChangingMachines, Machines, RecordedMachines, simulate

MEANS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.85]
ROUNDS, RUNS, TURNS = 2000, 1000, 5


def main():
    payouts = np.random.default_rng(1).normal(np.array(MEANS)[:, None], 1, (10, 100_000))
    worlds = {
        "fixed": Machines(MEANS),
        "changes": ChangingMachines(MEANS, changes={500: MEANS[::-1], 1500: MEANS}),
        "drift": ChangingMachines(MEANS, drift=0.01),
        "batches": Machines(MEANS, batch=100),
        "recorded": RecordedMachines(payouts),
        "replayed": RecordedMachines(payouts, replay=True),
    }
    for policy in ("ucb", "thompson"):
        best = dict.fromkeys(worlds, float("inf"))
        for _ in range(TURNS):
            for name, world in worlds.items():
                start = time.process_time()
                simulate(world, [policy], rounds=ROUNDS, runs=RUNS, seed=1)
                best[name] = min(best[name], time.process_time() - start)
        ratios = ", ".join(f"{name} {best[name] / best['fixed']:.2f}×" for name in list(worlds)[1:])
        print(f"{policy}: fixed {best['fixed']:.2f} s; {ratios}")


if __name__ == "__main__":
    main()
