"""What ten times the work costs in time and memory, and what a second worker gains.

python benchmarks/engine_scaling.py [growth] [workers]
"""

import statistics
import sys
import time
import tracemalloc

from bandit_engine import WorkerPool, classics, read_experiment, simulate

MACHINES = read_experiment(classics()["speed-benchmark"]).machines


def play(rounds, runs, executor=None):
    return simulate(MACHINES, ["ucb:alpha=4"], rounds=rounds, runs=runs, seed=1, executor=executor)


def cpu_seconds(rounds, runs):
    start = time.process_time()
    play(rounds, runs)
    return time.process_time() - start


def peak_bytes(rounds, runs):
    """What Python and NumPy allocate, less one final regret a run."""
    tracemalloc.start()
    play(rounds, runs)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak - 8 * runs


def growth():
    base, all_met = (2000, 2000), True
    for name, larger in (("rounds", (20_000, 2000)), ("runs", (2000, 20_000))):
        slower = statistics.median(cpu_seconds(*larger) / cpu_seconds(*base) for _ in range(5))
        small, large = peak_bytes(*base), peak_bytes(*larger)
        all_met &= slower <= 11 and large <= 1.5 * small
        print(
            f"10x the {name}: {slower:.1f}x the time (at most 11), "
            f"{large / small:.2f}x the memory (at most 1.5), {large / 1e6:.1f} MB"
        )
    return all_met


def workers():
    """By the clock, with the workers' start included. It needs two idle cores."""
    start = time.perf_counter()
    play(10_000, 24_000)
    middle = time.perf_counter()
    with WorkerPool(2) as pool:
        play(10_000, 24_000, pool)
    alone, shared = middle - start, time.perf_counter() - middle
    print(f"Two workers: {alone:.1f} s to {shared:.1f} s, {alone / shared:.2f}x (at least 1.7)")
    return alone >= 1.7 * shared


if __name__ == "__main__":
    parts = {"growth": growth, "workers": workers}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(0 if all(met) else 1)
