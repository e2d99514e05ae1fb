"""A snapshot in words and rows, for tooltips, screen readers and spreadsheets."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import (
    counted,
    decimals_to_tell_apart,
    exact,
    figure,
    worked_product,
)
from bandit_engine.files.long_tables import LongRows
from bandit_engine.files.spreadsheets import Cell, Rows
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.figures import decimals_for
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.play.snapshots import HindsightTruth, Snapshot
from bandit_gui.game.beliefs.picture import BeliefPicture, rig_chance
from bandit_gui.game.hindsight import shown_total, total_phrase
from bandit_gui.game.machines.state import MachineState


def describe_machine(picture: BeliefPicture, machine: int, record: str) -> str:
    """A machine's figures, joined by "; ". `record` is its caption: "4 wins in 17 pulls"."""
    snapshot = picture.snapshot
    seen, truth = snapshot.followed, snapshot.truth
    belief, parts = seen.belief, [snapshot.names[machine], record]
    payout = snapshot.payout
    least = len(payout.amount(0, 3).partition(".")[2]) if payout.units.rescale else 3
    estimate_places = _enough_decimals(float(belief.estimates[machine]), least)
    decimals = decimals_to_tell_apart(picture.leaders, estimate_places)
    for name, values in _figures(belief).items():
        if values is not None and math.isfinite(value := values.item(machine)):
            parts.append(f"{name} {figure(value, decimals)}")
    if belief.interval and math.isfinite(belief.interval[0][machine]):
        low, high = (figure(ends.item(machine), decimals) for ends in belief.interval)
        parts.append(f"interval {low} to {high}")
    if picture.lines:
        parts.append(picture.lines.describe(machine))
    if belief.dropped is not None and belief.dropped[machine]:
        parts.append("dropped")
    if machine == seen.next_choice:
        parts.append(f"{snapshot.setting.words.pulled} next")
    if chance := rig_chance(snapshot, machine):
        parts.append(f"{chance} to be pulled next")
    if snapshot.rigging and machine in snapshot.rigging.rigs[-1:]:
        parts.append("rigged in the last round")
    if seen.notes:
        parts.append(seen.notes[machine])
    if isinstance(truth, HindsightTruth):
        words = snapshot.setting.words
        if truth.rounds:
            total = total_phrase(words, payout, shown_total(payout, truth, machine))
            parts.append(f"{total} in {counted(truth.rounds, words.round)}, chosen or not")
        if machine in truth.best_machines:
            parts.append(f"best single {words.machine} so far")
    elif truth:
        mean = float(truth.means[machine])
        # A recorded mean has endless digits.
        shown = (
            exact(mean)
            if round(mean, 6) == round(mean, 12)
            else f"≈ {figure(mean, _enough_decimals(mean, max(least, 2)))}"
        )
        parts.append(f"true mean {payout.with_unit(shown)}")
        gap, regret = float(truth.gaps[machine]), float(truth.regrets[machine])
        if truth.shows_costs and truth.gaps_unchanged:
            product = worked_product(gap, int(seen.all_pulls[machine]), 2)
            parts.append(f"gap {payout.with_unit(product)} regret")
        elif truth.shows_costs:
            now, cost = (figure(each, decimals_for(each, 2)) for each in (gap, regret))
            parts.append(f"gap {now} now, {payout.with_unit(cost)} regret")
    return "; ".join(filter(None, parts))


def score_figure(snapshot: Snapshot, value: float) -> str:
    """Regret or luck, with a second decimal where a pull costs as little as at rates of 1%."""
    book, payout = snapshot.open_book, snapshot.payout
    if payout.units.rescale or snapshot.regret_in_hindsight:
        return payout.amount(value, 1)
    tiny_gaps = book and book.worst_regret and book.worst_regret < 0.01 * max(snapshot.round, 1)
    return figure(value, 2 if tiny_gaps else 1)


def describe_edit(snapshot: Snapshot) -> str:
    """What a what-if has changed for the followed player. Empty until it is played out."""
    if not (outcome := snapshot.followed.edit_outcome):
        return ""
    words, payout = snapshot.setting.words, snapshot.payout
    regret = [score_figure(snapshot, each) for each in outcome.regret]
    total = [payout.amount(each, 1) for each in outcome.winnings]
    regret_change, total_change = (
        f"{old} either way" if old == new else f"{old} without it, {new} with it"
        for old, new in (regret, total)
    )
    changed = f"{outcome.other_pulls:,}" if outcome.other_pulls else "none"
    return (
        f"The edit changed the choice in {changed} of {counted(outcome.rounds, words.round)}. "
        f"Regret: {regret_change}. {words.total.capitalize()}: {total_change}."
    )


def describe_pull(round_number: int, index: int, states: Sequence[MachineState]) -> str:
    """What is announced after a pull of that machine."""
    state = states[index]
    words = state.words
    called = [each.name or f"{words.machine} {n}" for n, each in enumerate(states, start=1)]
    opening = f"{words.round.capitalize()} {round_number:,}: {called[index]}"
    news = [f"{name}, {s.report()[0]}" for name, s in zip(called, states, strict=True) if s.news]
    if news:
        return f"{opening} {words.pulled}. The report is in: {'; '.join(news)}."
    if state.waiting:
        return f"{opening} {words.pulled}, with {state.waiting:,} waiting for the next report."
    return f"{opening}{',' if words.names_outcomes else ''} {state.outcome()}."


def machine_rows(snapshot: Snapshot) -> Rows:
    """The belief chart's numbers."""
    seen, truth = snapshot.followed, snapshot.truth
    words, unit = snapshot.setting.words, _in_unit(snapshot)
    columns: dict[str, Sequence[Cell]] = {words.machine: range(1, len(snapshot.names) + 1)}
    if any(snapshot.names):
        columns["name"] = snapshot.names
    low, high = seen.belief.interval or (None, None)
    figures: dict[str, Any] = {
        f"{words.pull}s": seen.pulls,
        words.winnings.lower() + unit: seen.totals,
    }
    if visit := snapshot.visit:
        columns[words.visitor] = [snapshot.setting.kind_names[visit.about]] * len(snapshot.names)
        alike = f" with {words.visitor}s like this one"
        figures[f"{words.pull}s{alike}"] = visit.pulls
        figures[words.winnings.lower() + alike + unit] = visit.totals
    if snapshot.setting.batch > 1:
        figures["not yet reported"] = seen.unreported
    figures |= _figures(seen.belief)
    if snapshot.rigging:
        figures["chance of being pulled next"] = snapshot.rigging.chances
    figures |= {"interval from": low, "interval to": high}
    if snapshot.visit and (fit := seen.belief.fit) and fit.thetas.shape[1] <= 2:
        figures |= _fit_figures(fit)
    if isinstance(truth, HindsightTruth):
        figures[f"total of all {words.round}s{unit}"] = truth.totals
        figures[f"average of all {words.round}s{unit}"] = truth.means
    elif truth:
        figures |= {f"true mean{unit}": truth.means, f"gap{unit}": truth.gaps}
        figures[f"regret{unit}"] = truth.regrets
    columns |= {name: v.round(10).tolist() for name, v in figures.items() if v is not None}
    return [tuple(columns), *zip(*columns.values(), strict=True)]


def round_rows(snapshot: Snapshot) -> LongRows:
    """The timeline's numbers."""
    seen, words = snapshot.followed, snapshot.setting.words
    outcome = words.won if words.names_outcomes else words.paid + _in_unit(snapshot)
    columns = range(1, len(seen.choices) + 1), seen.choices + 1, seen.rewards
    if visit := snapshot.visit:
        who = np.array(snapshot.setting.kind_names, object)[visit.kinds]
        return LongRows((words.round, words.machine, outcome, words.visitor), [(*columns, who)])
    return LongRows((words.round, words.machine, outcome), [columns])


def _enough_decimals(mean: float, least: int) -> int:
    """How many decimals show three digits of a small rate, such as 1%."""
    return max(least, 5 if abs(mean) < 0.01 else 4) if 0 < abs(mean) < 0.1 else least


def _in_unit(snapshot: Snapshot) -> str:
    return f" ({name})" if (name := snapshot.setting.units.name) else ""


def _fit_figures(fit: LinearFit) -> dict[str, Floats]:
    """The numbers behind the lines, bands and ellipses. A⁻¹ is left out with the bands."""
    features = range(fit.thetas.shape[1])
    figures = {f"θ {i + 1}": fit.thetas[:, i] for i in features}
    for i, j in combinations_with_replacement(features, 2) if fit.multiplier else ():
        figures[f"A⁻¹ {i + 1},{j + 1}"] = fit.inverses[:, i, j]
    return figures


def _figures(belief: Belief) -> dict[str, Any]:
    named = {belief.score_name: belief.scores, belief.bar_name: belief.bars}
    others = {name: values for name, values in named.items() if name != belief.estimate_name}
    return {belief.estimate_name: belief.estimates} | others
