"""Runs every classic experiment in full, and checks its notice and its known results.

    python -m benchmarks.long_results [NAME ...]

It takes about seven minutes of CPU time, shared among the cores, and exits with 1 if anything is
not met.
"""

import math
import sys
from dataclasses import replace

import numpy as np

from bandit_engine import classics
from benchmarks.classic_notices import CLAIMS, late_best
from benchmarks.classic_runs import (
    after_round,
    experiment,
    results,
    sweeps,
    with_prompt_news,
    workers,
)

# Each policy's mean regret, with the error of that value: 0 where it is exact.
REGRETS = {
    "greedy-gets-stuck": [(3.9116, 0)],
    "how-long-to-explore": [(44.762, 0)],
    "speed-benchmark": [(406.9, 0.9), (56.3, 0.4), (80.1, 0.2)],
    "thompson-tutorial": [(40.88, 0.07), (10.88, 0.09), (34.7, 0.6)],
    "too-little-optimism": [(1082, 45), (113, 13), (28.5, 1.4), (47.5, 0.3), (92.4, 0.4)],
    "world-best-changes": [
        *((658.7, 3.4), (610.6, 1.8), (771.9, 2.9)),
        *((286.3, 2.3), (356.6, 0.9), (270.9, 0.9)),
    ],
    "world-late-news": [(85.4, 0.4), (55.1, 0.4)],
    "world-trial": [(14.8, 0), (4.86, 0.015), (7.37, 0.01), (9.03, 0.04)],
}
# Each policy's share of 100,000 runs, to three decimals.
SHARES = {
    "world-trial": {
        "picked_best": (0.994, 0.988, 0.994, 0.705),
        "significant": (0.717, 0.463, 0.635, 0.022),
    },
    "world-trial-no-difference": {"significant": (0.051, 0.072, 0.058, 0.003)},
}
THOMPSON_BIASES = {"world-trial": (-0.057, -0.005), "world-trial-no-difference": (-0.027, -0.027)}
# % best machine over rounds 901 to 1,000, each within about 1 point.
BEST_SHARES = {
    "testbed-epsilon": (35.5, 59.3, 80.0),
    "testbed-gradient": (84.4, 71.4, 47.6, 27.5),
    "testbed-optimism": (86.1, 75.6),
    "testbed-ucb": (85.6, 80.0),
}


def agrees(text, mean, se, known, known_se=0.0):
    allowed = 4 * math.hypot(se, known_se) + 1e-9
    return f"{text}: {mean:.3f} ± {se:.3f}, known {known}", abs(mean - known) <= allowed


def known_results(name):
    """What was compared, and whether it agrees."""
    found = results(name)
    if name in REGRETS:
        for result, known in zip(found, REGRETS[name], strict=True):
            yield agrees(result.policy, result.regret, result.regret_se, *known)
    if name in BEST_SHARES:
        for result, known in zip(found, BEST_SHARES[name], strict=True):
            yield agrees(result.policy, *(100 * x for x in late_best(result)), known, 0.5)
    for measure, shares in SHARES.get(name, {}).items():
        for result, known in zip(found, shares, strict=True):
            error = math.sqrt(known * (1 - known) / result.runs)
            text = f"{result.policy}, {measure}"
            yield agrees(text, getattr(result, measure), error, known, error + 0.0003)
    for machine, known in enumerate(THOMPSON_BIASES.get(name, ())):
        error = found[1].findings.bias_se[machine]
        yield agrees("Thompson's bias", found[1].bias[machine], error, known, error + 0.0003)
    if name.startswith("auer"):
        ucb = found[0]
        yield f"{ucb.regret:.1f} is below the bound, {ucb.bound:.1f}", ucb.regret < ucb.bound
        yield "UCB-Tuned has under a fifth", found[1].regret < ucb.regret / 5
    regrets = np.sort(found[0].regrets)
    match name:
        case "greedy-gets-stuck":
            error = math.sqrt(0.3631 * 0.6369 / len(regrets))
            yield agrees("share stuck", np.mean(regrets > 8.95), error, 0.3631)
        case "ucb-against-explore-then-commit":
            for line, known in zip(sweeps(name)[1:], (50.553, 38.558, 33.757, 32.584), strict=True):
                yield agrees("gap 0.2", line[0.2].regret, line[0.2].regret_se, known)
        case "too-little-optimism":
            # Four standard errors either side of the middle rank.
            middle, reach = len(regrets) // 2, round(2 * math.sqrt(len(regrets)))
            holds = regrets[middle - reach] <= 3.2 <= regrets[middle + reach]
            yield f"median {regrets[middle]:.1f}, known 3.2", holds
        case "world-drift":
            bests, rewards = ((0.452, 0.009), (0.766, 0.004)), (1.08, 1.35)
            for result, best, reward in zip(found, bests, rewards, strict=True):
                yield agrees("share best", *after_round(result, "best", 9000), *best)
                yield agrees("reward", *after_round(result, "reward", 9000), reward, 0.015)
        case "world-late-news":
            for result, known in zip(with_prompt_news(name), (65.6, 52.5), strict=True):
                yield agrees("no batches", result.regret, result.regret_se, known, 0.4)
        case "perfect-play":
            alone = replace(experiment(name), policies=(found[0].policy,), runs=100_000)
            for rounds, known in {
                10: 6.021786,
                25: 15.669635,
                60: 38.562343,
                100: 64.918421,
            }.items():
                [won] = replace(alone, rounds=rounds).run(executor=workers()).values()
                yield agrees(f"{rounds} rounds", rounds * won.reward, rounds * won.reward_se, known)


def main(names):
    failures = 0
    with workers():
        for name in names or classics():
            print(name, flush=True)
            claims = [(f"“{words}”", check(name)) for words, check in CLAIMS[name].items()]
            for text, holds in [*claims, *known_results(name)]:
                print(f"  {'ok  ' if holds else 'FAIL'} {text}")
                failures += not holds
    print(f"{failures} not met")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    sys.exit(main(sys.argv[1:]))
