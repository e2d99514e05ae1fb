"""A snapshot in words and rows, for tooltips, screen readers and spreadsheets."""

import math
from collections.abc import Sequence
from typing import Any

from bandit_engine.base.wording import decimals_to_tell_apart, exact, figure, worked_product
from bandit_engine.files.spreadsheets import Cell, Rows
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.belief_picture import leading_scores


def describe_machine(snapshot: Snapshot, machine: int, record: str) -> str:
    """`record` is its caption, such as "4 wins in 17 pulls"."""
    seen, truth = snapshot.followed, snapshot.truth
    belief, parts = seen.belief, [snapshot.names[machine], record]
    decimals = decimals_to_tell_apart(leading_scores(belief), least=3)
    for name, values in _figures(belief).items():
        if values is not None and math.isfinite(values[machine]):
            parts.append(f"{name} {figure(values[machine], decimals)}")
    if belief.interval and math.isfinite(belief.interval[0][machine]):
        low, high = (figure(ends[machine], decimals) for ends in belief.interval)
        parts.append(f"interval {low} to {high}")
    if belief.dropped is not None and belief.dropped[machine]:
        parts.append("dropped")
    if machine == seen.next_choice:
        parts.append("pulled next")
    if seen.notes:
        parts.append(seen.notes[machine])
    if truth:
        parts.append(f"true mean {exact(truth.means[machine])}")
        gap, regret = float(truth.gaps[machine]), float(truth.regrets[machine])
        if truth.steady:
            parts.append(f"gap {worked_product(gap, int(seen.pulls[machine]), 2)} regret")
        else:
            parts.append(f"gap {figure(gap, 2)} now, {figure(regret, 2)} regret")
    return "; ".join(filter(None, parts))


def machine_rows(snapshot: Snapshot) -> Rows:
    """The belief chart's numbers."""
    seen, truth = snapshot.followed, snapshot.truth
    columns: dict[str, Sequence[Cell]] = {"machine": range(1, len(snapshot.names) + 1)}
    if any(snapshot.names):
        columns["name"] = snapshot.names
    low, high = seen.belief.interval or (None, None)
    figures = {"pulls": seen.pulls, "won": seen.totals, **_figures(seen.belief)}
    figures |= {"interval from": low, "interval to": high}
    if truth:
        figures |= {"true mean": truth.means, "gap": truth.gaps, "regret": truth.regrets}
    columns |= {name: v.round(10).tolist() for name, v in figures.items() if v is not None}
    return [tuple(columns), *zip(*columns.values(), strict=True)]


def round_rows(snapshot: Snapshot) -> Rows:
    """The timeline's numbers."""
    seen = snapshot.followed
    pulls = zip(
        range(1, len(seen.choices) + 1),
        (seen.choices + 1).tolist(),
        seen.rewards.tolist(),
        strict=False,
    )
    return [("round", "machine", "paid"), *pulls]


def _figures(belief: Belief) -> dict[str, Any]:
    named = {belief.score_name: belief.scores, belief.bar_name: belief.bars}
    others = {name: values for name, values in named.items() if name != belief.estimate_name}
    return {belief.estimate_name: belief.estimates} | others
