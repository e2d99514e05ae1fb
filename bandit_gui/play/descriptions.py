"""A snapshot in words, for tooltips and screen readers."""

import math

from bandit_engine.snapshots import Snapshot
from bandit_engine.wording import exact, figure


def describe_machine(snapshot: Snapshot, machine: int, record: str) -> str:
    """`record` is its caption, such as "4 wins in 17 pulls"."""
    seen, truth = snapshot.followed, snapshot.truth
    belief, parts = seen.belief, [snapshot.names[machine], record]
    for name, values in (
        (belief.estimate_name, belief.estimates),
        (belief.score_name, None if belief.score_name == belief.estimate_name else belief.scores),
        (belief.bar_name, belief.bars),
    ):
        if values is not None and math.isfinite(values[machine]):
            parts.append(f"{name} {figure(values[machine], 3)}")
    if belief.interval and math.isfinite(belief.interval[0][machine]):
        low, high = (figure(ends[machine], 3) for ends in belief.interval)
        parts.append(f"interval {low} to {high}")
    if belief.dropped is not None and belief.dropped[machine]:
        parts.append("dropped")
    if machine == seen.next_choice:
        parts.append("pulled next")
    if truth:
        parts.append(f"true mean {exact(truth.means[machine])}")
        gap, pulls = exact(round(truth.gaps[machine], 9)), seen.pulls[machine]
        parts.append(f"gap {gap} × {pulls:,} = {figure(truth.regrets[machine])} regret")
    return "; ".join(filter(None, parts))
