"""The engine's speed as ratios of CPU time, and each policy's first answer.

python benchmarks/engine_speed.py --peers PYTHON_OF_THE_PEERS [--quick]
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from bandit_engine import (
    VisitorKind,
    VisitorMachines,
    classics,
    new_game,
    read_experiment,
    simulate,
)
from bandit_engine.policies import POLICIES

WORK = read_experiment(classics()["speed-benchmark"])
MEANS = WORK.machines.means
# Our policy, runs and rounds; the peer and its runs of 10,000 rounds; the ratio to reach.
PEERS = {
    "ucb-long": ("ucb:alpha=4", 100, 100_000, "river UCB", 10, 35),
    "ucb-wide": ("ucb:alpha=4", 1000, 10_000, "river UCB", 10, 100),
    "thompson": ("thompson", 1000, 10_000, "river ThompsonSampling", 5, 25),
    "kl-ucb": ("kl_ucb", 1000, 10_000, "SMPyBandits klUCB", 2, 300),
    "linucb": ("linucb", 1000, 10_000, "river LinUCBDisjoint", 1, 150),
}
QUICK = ["ucb-long", "ucb-wide", "first-curves"]


def linear_world(kinds, features, machines=10):
    """Means that are linear in a constant and random features. With 0 features, one-hot kinds."""
    dice = np.random.default_rng(1)
    table = dice.uniform(-1, 1, (kinds, features or 5))
    table[:, 0] = 1
    slopes = dice.uniform(-1, 1, (table.shape[1] - 1, machines))
    means = 0.5 + 0.5 * table[:, 1:] @ slopes / abs(slopes).sum(axis=0)
    rows = zip(means.tolist(), table[:, :features].tolist(), strict=True)
    return VisitorMachines([VisitorKind("", 1, *row) for row in rows])


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def answer_of(*words):
    return json.loads(subprocess.check_output([str(word) for word in words]))


def verdict(what, ours, theirs, target):
    """From each turn's speeds. Each side's best counts: a busy computer only ever slows them."""
    turns, best = [a / b for a, b in zip(ours, theirs, strict=True)], max(ours) / max(theirs)
    print(
        f"{what}\n  {best:.1f}x by each side's best, target {target}x. "
        f"By turn: {' '.join(f'{turn:.1f}' for turn in turns)}; "
        f"median {statistics.median(turns):.1f}, least {min(turns):.1f}"
    )
    return best >= target


def beside_peer(part, options):
    policy, runs, rounds, peer, peer_runs, target = PEERS[part]
    script, ours, theirs = Path(__file__).with_name("engine_peers.py"), [], []
    world = words = MEANS
    if part == "linucb":
        world = linear_world(100, 5)
        words = [json.dumps([(kind.features, kind.means) for kind in world.visitors])]
    for _ in range(options.repeats):
        seconds, [result] = timed(simulate, world, [policy], rounds=rounds, runs=runs, seed=1)
        ours.append(rounds * runs / seconds)
        report = answer_of(options.peers, script, result.policy.name, 10_000, peer_runs, *words)
        theirs.append(report["speed"])
    regrets = f" (regret {result.regret:.0f} and {report['regret']:.0f})"
    what = f"{policy}, {runs:,} x {rounds:,}: {max(ours):,.0f} pulls/s, {peer} {max(theirs):,.0f}"
    return verdict(what + (regrets if rounds == 10_000 else ""), ours, theirs, target)


def first_curves(options):
    """By the clock, through the Lab's runner, once its workers have started."""
    from PySide6.QtCore import QCoreApplication, QEventLoop

    from bandit_engine import Experiment
    from bandit_gui.experiment.runner import Runner
    from bandit_gui.services.background import Background

    application = QCoreApplication([])
    background = Background(application)
    runner = Runner(application, background)

    def seconds_until(condition):
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return time.perf_counter() - start

    curves, results = [], []
    for seed in range(1 + min(options.repeats, 3)):
        auer = Experiment(MEANS, ("ucb:alpha=4", "ucb_tuned"), rounds=100_000, runs=100, seed=seed)
        start = time.perf_counter()
        runner.want(dict.fromkeys(auer.jobs, auer.runs))
        curves.append(seconds_until(lambda: len(runner.growing() | runner.results()) == 2))
        results.append(seconds_until(lambda: len(runner.results()) == 2))
    background.shut_down()
    waits = " ".join(f"{1000 * wait:.0f}" for wait in curves[1:])
    what = f"Two policies, 100 x 100,000: curves after {waits} ms, sooner than finished runs by"
    return verdict(what, [1 / s for s in curves[1:]], [1 / s for s in results[1:]], 10)


def first_answers(options):
    print("\nms for 1,000 rounds  one game  32 runs  1,000 runs")
    for name in POLICIES:
        means, rounds = MEANS, 1000
        if name == "bayes_optimal":
            means, rounds = means[:2], 100
        times = [
            [timed(new_game(means, [name], rounds=rounds, seed=1).seek, rounds)[0]]
            + [timed(simulate, means, [name], rounds=rounds, runs=n, seed=1)[0] for n in (32, 1000)]
            for _ in range(options.repeats)
        ]
        game, block, batch = (1000 * min(t) for t in zip(*times, strict=True))
        note = "" if rounds == 1000 else "  (2 machines, 100 rounds)"
        print(f"{name:20} {game:8.0f} {block:8.0f} {batch:11.0f}{note}")
    return True


def visitors(options):
    print("\n10 machines, 1,000 rounds: ms for one game, a snapshot, 32 runs and 1,000 runs")
    for kinds, features in ((100, 5), (100, 0), (10_000, 30)):
        world = linear_world(kinds, features)
        for name in ("linucb", "linear_thompson", "linear_greedy", "thompson_by_kind"):
            game = new_game(world, [name], rounds=1000, seed=1)
            times = [timed(game.seek, 1000)[0]]
            game.snapshot()
            times.append(
                statistics.median(game.seek(t) or timed(game.snapshot)[0] for t in range(900, 920))
            )
            times += [timed(simulate, world, [name], runs=n, seed=1)[0] for n in (32, 1000)]
            cells = "".join(f"{1000 * seconds:10,.1f}" for seconds in times)
            print(f"{kinds:6,} kinds, {features or 'no':>2} features  {name:17}{cells}")
    return True


if __name__ == "__main__":
    parts = {part: partial(beside_peer, part) for part in PEERS}
    parts |= {"first-curves": first_curves, "policies": first_answers, "visitors": visitors}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--quick", action="store_true", help=f"only {', '.join(QUICK)}")
    parser.add_argument("--peers", metavar="PYTHON", help="leave out to skip the other libraries")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"There is no part {min(unknown)}.")
    skipped = [] if options.peers else PEERS
    wanted = options.parts or (QUICK if options.quick else parts)
    met = [parts[part](options) for part in wanted if part not in skipped]
    sys.exit(0 if all(met) else 1)
