"""Pulls per second of CPU time, beside other bandit libraries, and each policy's first answer.

python benchmarks/engine_speed.py --peers PYTHON_OF_THE_PEERS_ENVIRONMENT
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from bandit_engine import classics, new_game, read_experiment, simulate
from bandit_engine.policies import POLICIES

WORK = read_experiment(classics()["speed-benchmark"])
# The peer, how many runs it gets, and the ratio to reach.
PEERS = {
    "ucb": ("river UCB", 10, 100),
    "thompson": ("river ThompsonSampling", 5, 25),
    "kl_ucb": ("SMPyBandits klUCB", 2, 300),
}


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def run_peer(python, name, runs):
    script = Path(__file__).with_name("engine_peers.py")
    words = [python, script, name, WORK.rounds, runs, *WORK.machines.means]
    return json.loads(subprocess.check_output([str(word) for word in words]))


def compare(python, repeats):
    """The two sides take turns, and each keeps its best: a busy computer only ever slows them."""
    all_met = True
    for policy in WORK.policies:
        peer, peer_runs, target = PEERS[policy.name]
        ours, theirs = [], []
        for _ in range(repeats):
            seconds, [result] = timed(
                simulate, WORK.machines, [policy], rounds=WORK.rounds, runs=WORK.runs, seed=1
            )
            ours.append(WORK.rounds * WORK.runs / seconds)
            report = run_peer(python, policy.name, peer_runs)
            theirs.append(report["speed"])
        speed, peer_speed = max(ours), max(theirs)
        all_met &= speed >= target * peer_speed
        print(
            f"{policy!s:12} {speed:11,.0f} pulls/s (regret {result.regret:.0f})  "
            f"{peer} {peer_speed:,.0f} (regret {report['regret']:.0f})  "
            f"{speed / peer_speed:.0f}x, target {target}x"
        )
    return all_met


def first_answers(repeats):
    print("\nms for 1,000 rounds  one game  32 runs  1,000 runs")
    for name in POLICIES:
        means, rounds = WORK.machines.means, 1000
        if name == "bayes_optimal":
            means, rounds = means[:2], 100
        times = [
            [timed(new_game(means, [name], rounds=rounds, seed=1).seek, rounds)[0]]
            + [timed(simulate, means, [name], rounds=rounds, runs=n, seed=1)[0] for n in (32, 1000)]
            for _ in range(repeats)
        ]
        game, block, batch = (1000 * min(t) for t in zip(*times, strict=True))
        note = "" if rounds == 1000 else "  (2 machines, 100 rounds)"
        print(f"{name:20} {game:8.0f} {block:8.0f} {batch:11.0f}{note}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="leave out to skip the comparison")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    met = not options.peers or compare(options.peers, options.repeats)
    first_answers(options.repeats)
    sys.exit(0 if met else 1)
