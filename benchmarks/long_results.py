"""Runs every classic experiment in full, and checks its known results and its "notice".

    python benchmarks/long_results.py [NAME ...]

It takes several minutes on one core, and exits with 1 if anything is not met.
"""

import math
import sys
from dataclasses import replace
from functools import cache

import numpy as np

from bandit_engine import classics, lai_robbins, read_experiment

CHECKS = {}
failures = []


def checks(*names):
    def register(check):
        CHECKS.update(dict.fromkeys(names, check))
        return check

    return register


@cache
def outcome(name):
    experiment = read_experiment(classics()[name])
    return experiment, experiment.run()


def results(name):
    experiment, by_job = outcome(name)
    return [by_job[job] for job in experiment.jobs]


def sweeps(name):
    """For each policy, its sweep's points by their value."""
    experiment, by_job = outcome(name)
    return [{p.value: p for p in line.points(by_job)} for line in experiment.sweep_lines]


def claim(text, holds):
    print(f"  {'ok  ' if holds else 'FAIL'} {text}", flush=True)
    if not holds:
        failures.append(text)


def agrees(text, mean, se, known, known_se=0.0):
    allowed = 4 * math.hypot(se, known_se) + 1e-9
    claim(f"{text}: {mean:.3f} ± {se:.3f}, known {known}", abs(mean - known) <= allowed)


def regrets_agree(name, known):
    for result, (regret, error) in zip(results(name), known, strict=True):
        agrees(result.policy, result.regret, result.regret_se, regret, error)


def regret_at(result, rounds):
    return np.interp(rounds, result.curves.rounds, result.curves.regret.mean)


def best_shares_agree(name, known):
    """% best machine over rounds 901 to 1,000. The known ones are within about 1 point."""
    for result, share in zip(results(name), known, strict=True):
        best = result.curves.best
        # The mean of the rounds' errors is at least the error of their mean.
        agrees(result.policy, 100 * best.mean[900:].mean(), 100 * best.se[900:].mean(), share, 0.5)


@checks("greedy-gets-stuck")
def greedy(name):
    regrets_agree(name, [(3.9116, 0)])
    regrets = results(name)[0].regrets
    stuck = (regrets > 8.95).mean()
    agrees("share stuck", stuck, math.sqrt(0.3631 * 0.6369 / len(regrets)), 0.3631)
    claim("over a third are stuck", stuck > 1 / 3)
    claim("under a tenth are within 2 of the mean", (abs(regrets - 3.9) < 2).mean() < 0.1)


@checks("how-long-to-explore")
def trial_length(name):
    regrets_agree(name, [(44.762, 0)])
    [points] = sweeps(name)
    claim("m = 246 is lowest", min(points, key=lambda m: points[m].mean) == 246)
    claim("the valley is wide", max(points[m].mean for m in (150, 400)) < 1.15 * points[246].mean)


@checks("ucb-against-explore-then-commit")
def against_commitment(name):
    ucb, *trials = sweeps(name)
    for points, known in zip(trials, (50.553, 38.558, 33.757, 32.584), strict=True):
        agrees("gap 0.2", points[0.2].mean, points[0.2].se, known)
    near, far = ([points[gap].mean for points in trials] for gap in (0.2, 1))
    claim("m = 100 is best at 0.2, worst at 1", min(near) == near[-1] and max(far) == far[-1])
    claim("UCB beats all four at the widest gap", ucb[1].mean < min(far))


@checks("kl-ucb-near-half", "kl-ucb-near-one", "kl-ucb-near-zero")
def kl_ucb(name):
    ucb, kl = sweeps(name)
    ratios = {gap: kl[gap].mean / ucb[gap].mean for gap in ucb}
    if name.endswith("half"):
        claim("close up to 0.2", all(abs(r - 1) < 0.05 for gap, r in ratios.items() if gap <= 0.2))
    else:
        claim("less at every gap", max(ratios.values()) < 1)
    if name.endswith("zero"):
        claim("under half from 0.06", all(r < 0.5 for gap, r in ratios.items() if gap >= 0.06))


@checks("testbed-epsilon")
def epsilons(name):
    best_shares_agree(name, (35.5, 59.3, 80.0))
    best = results(name)[1].curves.best.mean
    claim("0.01 is still rising", best[900:].mean() > best[800:900].mean() + 0.01)


@checks("testbed-optimism")
def optimism(name):
    best_shares_agree(name, (86.1, 75.6))
    hopeful, plain = (result.curves.best.mean[:100].mean() for result in results(name))
    claim("optimism begins worse", hopeful < plain)


@checks("testbed-ucb")
def spike(name):
    best_shares_agree(name, (85.6, 80.0))
    ucb, epsilon = (result.curves.reward.mean for result in results(name))
    claim("a spike in round 11", ucb[:14].argmax() + 1 == 11)
    claim("UCB ends higher", ucb[900:].mean() > epsilon[900:].mean())


@checks("testbed-gradient")
def baseline(name):
    best_shares_agree(name, (84.4, 71.4, 47.6, 27.5))


@checks("testbed-parameters")
def parameters(name):
    rewards = [[point.mean for point in points.values()] for points in sweeps(name)]
    claim("each peaks inside its range", all(max(r) not in (r[0], r[-1]) for r in rewards))
    claim("UCB's peak is the highest", max(map(max, rewards)) == max(rewards[2]))


@checks("thompson-tutorial")
def tutorial(name):
    regrets_agree(name, [(40.88, 0.07), (10.88, 0.09), (34.7, 0.6)])
    _, thompson, greedy = (np.diff(regret_at(r, [0, 500, 1000])) for r in results(name))
    claim("greedy's is straight", greedy[1] > 0.9 * greedy[0])
    claim("Thompson's flattens", thompson[1] < 0.25 * thompson[0])


@checks("auer-two-far", "auer-two-near", "auer-two-noisy", "auer-ten-far", "auer-ten-near")
def auer(name):
    ucb, tuned = results(name)
    claim(f"{ucb.regret:.1f} is below the bound, {ucb.bound:.1f}", ucb.regret < ucb.bound)
    claim(f"UCB-Tuned's {tuned.regret:.1f} is under a fifth", tuned.regret < ucb.regret / 5)
    if name == "auer-two-far":
        first, second = np.diff(regret_at(ucb, [1000, 10_000, 100_000]))
        claim("nearly straight in log time", abs(second / first - 1) < 0.2)
    for this, other, low, high in [
        ("auer-two-noisy", "auer-two-near", 0.9, 1.1),
        ("auer-ten-far", "auer-two-far", 8.5, 9.5),
        ("auer-ten-near", "auer-ten-far", 2, 3),
    ]:
        if name == this:
            ratio = ucb.regret / results(other)[0].regret
            claim(f"{ratio:.2f} times {other}", low < ratio < high)


@checks("chapelle-li")
def below_the_slope(name):
    ucb, thompson = results(name)
    line = lai_robbins(thompson.job.machines).at(thompson.curves.rounds)
    claim("below the line from round 2", (thompson.curves.regret.mean < line)[1:].all())
    claim(f"{thompson.regret:.1f} is below UCB's {ucb.regret:.1f}", thompson.regret < ucb.regret)


@checks("rare-rewards")
def rare(name):
    ucb, *_, kl, thompson = (result.regret for result in results(name))
    claim("about a third and a quarter", (round(ucb / kl), round(ucb / thompson)) == (3, 4))


@checks("too-little-optimism")
def timid(name):
    regrets_agree(name, [(1082, 45), (113, 13), (28.5, 1.4), (47.5, 0.3), (92.4, 0.4)])
    regrets = np.sort(results(name)[0].regrets)
    # Four standard errors either side of the middle rank.
    middle, reach = len(regrets) // 2, round(2 * math.sqrt(len(regrets)))
    holds = regrets[middle - reach] <= 3.2 <= regrets[middle + reach]
    claim(f"median {np.median(regrets):.1f}, known 3.2", holds)
    claim("typically under 5, on average over 1,000", regrets[middle] < 5 and regrets.mean() > 1000)
    claim("one run in ten gives up", round(1 / (regrets > 9000).mean()) == 10)
    claim("0.5 is lowest", min(results(name), key=lambda r: r.regret).policy.alpha == 0.5)


@checks("perfect-play")
def perfect(name):
    best, *others = results(name)
    claim("the least regret", best.regret < min(result.regret for result in others))
    claim("it loses some runs", all((best.regrets > other.regrets).any() for other in others))
    for rounds, known in ((10, 6.021786), (25, 15.669635), (60, 38.562343), (100, 64.918421)):
        experiment = replace(outcome(name)[0], policies=(best.policy,), rounds=rounds, runs=100_000)
        [result] = experiment.run().values()
        agrees(f"{rounds} rounds", rounds * result.reward, rounds * result.reward_se, known)


@checks("speed-benchmark")
def speed(name):
    regrets_agree(name, [(406.9, 0.9), (56.3, 0.4), (80.1, 0.2)])


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    for name in sys.argv[1:] or classics():
        print(name)
        CHECKS[name](name)
    print(f"{len(failures)} not met")
    sys.exit(1 if failures else 0)
