"""The answers on offer to “Which column names the machines?” and “Which holds the payouts?”"""

from dataclasses import replace
from itertools import permutations

from bandit_engine.base.limits import SIMULATION_MACHINES
from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.candidates import Candidates, may_pay
from bandit_engine.data.columns import MOST_OUTCOMES, Column, column_names
from bandit_engine.data.layouts import (
    ColumnRoles,
    counts_roles,
    holds_counts,
    holds_outcomes,
    holds_rates,
    holds_trials,
    looks_tallied,
    may_count,
    may_number_machines,
    without_summaries,
)
from bandit_engine.data.reading import Answer

_MOST_ROWS_SIDEWAYS = 6


def machine_answers(table: Candidates) -> list[Answer]:
    possible = table.labels + table.ids + [c for c in table.values if _may_name_machines(c)]
    if not possible or (len(table.values) > 1 and not table.labels):
        # Machines may also be dates, or any numbers that stand first.
        firsts = [c for c in table.free[:1] if len(table.values) > 1]
        possible += firsts + [c for c in table.free if c.is_index and c.repeats]
    winning = [column for column in table.free if column.matching(table.reading.wins).any()]
    possible = [
        column
        for column in dict.fromkeys(possible)
        if 1 < len(column.texts) <= 3 * SIMULATION_MACHINES.most and winning != [column]
    ]
    likely = [c for c in possible if not c.says(f"{names.OUTCOME}|{names.TALLY}")]
    # A column of yes and no is the outcome, where only one other is left to choose.
    if len(table.values + table.labels + table.ids) > 2 or not likely:
        likely += [column for column in possible if column not in likely and column.repeats]
    likely.sort(key=lambda c: (not (c.names_parts or c.says(names.MACHINE)), c.place))
    answers = []
    for column in likely:
        rest = [c for c in table.values + table.labels if c is not column]
        rest = [table.payout] if table.payout else [c for c in rest if may_pay(c)]
        only = {"payout_column": rest[0].name} if len(rest) == 1 == len(table.free) - 1 else {}
        if rest:
            answers.append(table.answer(column.examples, machine_column=column.name, **only))
    if not table.is_open:
        return answers
    counts = _likely_counts(table, likely[0]) if len(likely) == 1 else []
    return counts + answers + _column_each_answers(table)


def payout_answers(table: Candidates, machine: Column) -> list[Answer]:
    possible = table.possible_payouts()
    # Trials can only be among the largest columns.
    largest = sorted(filter(holds_counts, table.values), key=lambda c: -c.present.sum())[:5]
    counted = [c for c in possible if any(t is not c and may_count(c, t) for t in largest)]
    if table.layout == "counts" and not table.count:
        possible = counted or possible
    possible.sort(key=lambda c: (not looks_tallied(machine, c), not holds_outcomes(c)))
    answers = [table.answer(c.examples, payout_column=c.name) for c in possible]
    if table.layout or table.trials or table.count:
        return answers
    if likely := _likely_counts(table, machine):
        answers = likely + answers
    elif machine.repeats and not all(column.is_binary for column in counted):
        answers.append(table.answer("Two columns: successes, out of trials", layout="counts"))
    if not machine.repeats and len(without_summaries(table.values)) > 1:
        answers.append(table.answer("All of them: a row holds a machine's payouts", layout="rows"))
    return answers


def _likely_counts(table: Candidates, machine: Column) -> list[Answer]:
    """Answers that set machines, successes and trials at once, if one count dwarfs the other."""
    rest = [column for column in table.values if column is not machine]
    answers = []
    for few, many in permutations(rest, 2) if len(rest) == 2 else ():
        dwarfs = may_count(few, many) and (many.rough > 5 * few.rough).all()
        if not dwarfs or few.is_binary or (holds_rates(few) and holds_outcomes(many)):
            continue
        roles = counts_roles(machine, few, many)
        answers.append(Answer(str(roles), roles.settled(table.reading)))
        # The larger may as well count the other outcome, as “ok” does beside “defective”.
        if roles.trials and not (holds_trials(many) or holds_rates(few)):
            roles = ColumnRoles("counts", (few,), machine, failures=(many,), wins_are_columns=True)
            answers.append(
                Answer(str(roles), replace(roles.settled(table.reading), wins=(few.name,)))
            )
    return answers


def _column_each_answers(table: Candidates) -> list[Answer]:
    each = without_summaries(table.values)
    if len(each) < 2:
        each = tuple(column for column in table.sharing_outcomes() if not column.is_numeric)
    if len(each) < 2:
        return []
    answers = [table.answer(f"The headings do: {column_names(each, 3)}", layout="columns")]
    if len(each) > 2 and each[0].is_numeric and each[0].rises:
        label = f"The headings do, except {quoted(each[0].name)}"
        skipped = (*table.reading.skip_columns, each[0].name)
        answers.insert(0, table.answer(label, layout="columns", skip_columns=skipped))
    first, *rest = table.columns
    small = len(first.rows) <= _MOST_ROWS_SIDEWAYS and len(rest) > 1 and not first.repeats
    counts = small and all(holds_counts(c) and c.named and not c.is_binary for c in rest)
    labelled = first.is_binary if first.is_numeric else not first.is_index
    if counts and labelled and not any(c.says(names.SUCCESSES) for c in rest):
        answers += [
            table.answer(
                f"The headings do, and the row {quoted(row)} counts their wins", payout_column=row
            )
            for row in first.texts
            if row and not names.says(row, names.TRIALS)
        ]
    return answers


def _may_name_machines(column: Column) -> bool:
    few = column.repeats and len(column.texts) <= MOST_OUTCOMES and column.is_whole
    return column.says(names.MACHINE) or may_number_machines(column) or few
