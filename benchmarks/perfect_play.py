"""Solving perfect play, beside a plain solver that looks states up by binary search.

python benchmarks/perfect_play.py

Times are CPU seconds. Memory is the peak that Python and NumPy allocate.
"""

import sys
import time
import tracemalloc

import numpy as np

from bandit_engine.knowledge.perfect_play import MOST_ROUNDS, ValueTable

TARGET, MOST_MEGABYTES = 2, 500


def plain_value(machines, rounds):
    """V at the start. A state is one number, whose digits are the machines' sorted records."""
    base = rounds + 1
    places = (base * base) ** np.arange(machines)

    def records(states):
        return states[:, None] // places % (base * base)

    def after(held, machine, won):
        held = held.copy()
        held[:, machine] += base + won
        held.sort(axis=1)
        return held @ places

    layers = [np.zeros(1, np.int64)]
    for _ in range(rounds - 1):
        held = records(layers[-1])
        later = [after(held, machine, won) for machine in range(machines) for won in (0, 1)]
        layers.append(np.unique(np.concatenate(later)))
    values = later_states = None
    for states in reversed(layers):
        held = records(states)
        worth = (held % base + 1) / (held // base + 2)
        for machine in range(machines if values is not None else 0):
            lost, won = (values[later_states.searchsorted(after(held, machine, x))] for x in (0, 1))
            worth[:, machine] = lost + worth[:, machine] * (1 + won - lost)
        values, later_states = worth.max(axis=1), states
    return values[0]


def our_value(machines, rounds):
    start = np.zeros((machines, 1), np.intp)
    return ValueTable(machines, rounds).values(start, start)[0]


def timed(solve, *size):
    start = time.process_time()
    return solve(*size), time.process_time() - start


def main():
    met = True
    for size in MOST_ROUNDS.items():
        (ours, seconds), (theirs, plain) = timed(our_value, *size), timed(plain_value, *size)
        tracemalloc.start()
        our_value(*size)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            f"{size[0]} × {size[1]}: V = {ours:.9f} in {seconds:.2f} s and {megabytes:.0f} MB. "
            f"The plain solver takes {plain:.2f} s, {plain / seconds:.0f} times as long."
        )
        met &= abs(ours - theirs) < 1e-9 and plain >= TARGET * seconds
        met &= megabytes < MOST_MEGABYTES
    return met


if __name__ == "__main__":
    sys.exit(not main())
