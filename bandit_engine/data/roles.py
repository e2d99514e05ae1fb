"""Which column has which role: taken from the table where it leaves no doubt, or else asked."""

from typing import NoReturn

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import SIMULATION_MACHINES
from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.candidates import Candidates
from bandit_engine.data.column_answers import machine_answers, payout_answers
from bandit_engine.data.columns import Column, column_names
from bandit_engine.data.layouts import (
    ColumnRoles,
    are_machines,
    counts_roles,
    holds_counts,
    holds_failures,
    holds_outcomes,
    holds_rates,
    holds_trials,
    may_count,
    may_number_machines,
    without_summaries,
)
from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Reading
from bandit_engine.data.row_sizes import row_answers, with_trials


def choose_roles(columns: list[Column], reading: Reading) -> ColumnRoles:
    """Work out, or ask for, the machines, then the payouts, and then what a row stands for."""
    table = Candidates(columns, reading)
    if table.layout == "columns" or _is_column_each(table):
        return _column_each(table)
    if not table.payout and not table.possible_payouts():
        _refuse_for_no_payouts(table)
    machine = table.machine or _evident_machine(table)
    if machine is None:
        return _ask_for_machines(table)
    table.machine = machine
    for kind in (table.free, table.values, table.labels, table.ids):
        kind[:] = [column for column in kind if column is not machine]
    if table.layout == "rows":
        return ColumnRoles("rows", _several_payouts(table), machine)
    if roles := _columns_of_wins(table, machine) or _evident_counts(table, machine):
        return roles
    payout = table.payout or _evident_payout(table, machine)
    if payout is None:
        question = f"Which column holds the payouts of each {quoted(machine.name)}?"
        return _ask(table, question, payout_answers(table, machine))
    if table.trials:
        return with_trials(machine, payout, table.trials, table.reading)
    if table.count or table.layout == "pulls":
        return ColumnRoles("pulls", (payout,), machine, count=table.count)
    if not (answers := row_answers(table, machine, payout)):
        raise InputError(
            f"It needs trials and successes, and has {column_names(table.columns, 30)}."
        )
    return _ask(table, "What does a row stand for?", answers)


def _ask(table: Candidates, question: str, answers: list[Answer]) -> ColumnRoles:
    if len(answers) > 1:
        raise AmbiguousData(question, *answers)
    return choose_roles(table.columns, answers[0].reading)


def _ask_for_machines(table: Candidates) -> ColumnRoles:
    answers = machine_answers(table)
    # That nothing else is left does not make two unrelated columns machines.
    if any(answer.reading.layout != "columns" for answer in answers):
        return _ask(table, "Which column names the machines?", answers)
    answers += [
        table.answer(f"Each {quoted(c.name)} is a machine", machine_column=c.name)
        for c in table.free[:1]
        if c.is_index and 1 < len(c.texts) <= SIMULATION_MACHINES.most
    ]
    problem = f"No column names two machines or more. It has {column_names(table.columns)}."
    raise DataProblem(problem, *answers)


def _is_column_each(table: Candidates) -> bool:
    if not table.is_open or table.labels or table.ids:
        return False
    return are_machines(without_summaries(table.values))


def _column_each(table: Candidates) -> ColumnRoles:
    return ColumnRoles("columns", _several_payouts(table), count=table.count)


def _several_payouts(table: Candidates) -> tuple[Column, ...]:
    """The payout columns of a table that has several: numbers, or else the same few words."""
    values, wins = without_summaries(table.values), table.reading.wins
    if len(values) > 1 and (not wins or any(c.matching(wins).any() for c in values)):
        return values
    if len(alike := table.sharing_outcomes()) > 1 or len(alike := values) > 1:
        return alike
    raise InputError(f"It needs two columns of payouts, and has {column_names(table.columns, 30)}.")


def _evident_machine(table: Candidates) -> Column | None:
    wins = table.reading.wins
    labels = [c for c in table.labels if not (holds_outcomes(c) or c.matching(wins).any())]
    named = [c for c in labels + table.values if c.says(names.MACHINE)]
    if labels and labels[0].names_parts:
        several = table.is_open and are_machines(without_summaries(table.values))
        return None if named or several else labels[0]
    outcome = table.payout or any(map(holds_outcomes, table.values + table.labels))
    if any(c.says(names.BASELINE) for c in table.values) and not table.payout:
        outcome = False  # Beside “control”, “treatment” is one machine.
    if len(named) == 1 and (named[0] in labels or (outcome and not labels + table.ids)):
        return named[0]
    if named or len(labels) != 1 or (table.ids and not table.payout):
        return None
    if not table.is_open or _columns_of_wins(table, labels[0]) or _evident_counts(table, labels[0]):
        return labels[0]
    sized = any(holds_trials(c) and not c.says(names.SUMMARY) for c in table.values)
    if sized and not labels[0].repeats:
        return labels[0]  # Trials are no machine, so the headings are not the names.
    if len(table.values) + len(table.labels) > 2:
        return None
    # A few numbers before a few words may be doses and their outcomes.
    numbered = [c for c in table.values if c.place < labels[0].place and not holds_outcomes(c)]
    return None if any(map(may_number_machines, numbered)) else labels[0]


def _columns_of_wins(table: Candidates, machine: Column) -> ColumnRoles | None:
    """The roles if each outcome has a column of counts, and `wins` names some of those columns."""
    counts = [c for c in (table.payout, *table.values) if c and not holds_rates(c)]
    wanted = {*map(names.key, table.reading.wins)}
    wins = tuple(c for c in counts if names.key(c.name) in wanted and holds_counts(c))
    if any(c.is_binary and c.matching(table.reading.wins).any() for c in wins):
        return None  # As in a column called “success”, of success and failure.
    if not wanted or len(wins) < len(wanted) or table.count or table.layout == "pulls":
        return None
    trials = table.trials or next(filter(holds_trials, table.values), None)
    if trials and trials not in wins and not holds_failures(trials):
        return ColumnRoles("counts", wins, machine, trials, wins_are_columns=True)
    others = [table.trials] if table.trials else counts
    failures = tuple(c for c in without_summaries(others) if c not in wins)
    return ColumnRoles("counts", wins, machine, failures=failures, wins_are_columns=True)


def _evident_counts(table: Candidates, machine: Column) -> ColumnRoles | None:
    """The roles if the names show successes and trials, and no other column could be either."""
    if table.layout == "pulls" or table.count or table.reading.wins:
        return None
    rates = [c for c in table.values if holds_rates(c)]
    counts = [c for c in table.values if c not in rates]
    failures = [c for c in counts if holds_failures(c)]
    successes = [c for c in counts if c.says(names.SUCCESSES) and c not in failures]
    trials = [table.trials] if table.trials else [*filter(holds_trials, counts)] or failures
    if table.payout:
        successes = [table.payout]
    elif not successes and not failures and len(table.values) == (1 if table.trials else 2):
        successes = rates
    if len(successes) != 1 or len(trials) != 1 or not successes[0].is_numeric:
        return None
    payout, roles = successes[0], counts_roles(machine, successes[0], trials[0])
    if table.may_mean_other_than(payout):
        return None
    if table.trials:
        return None if table.payout else roles
    unused = [c for c in counts + table.labels if c not in roles.columns + failures]
    rivals = [c for c in unused if holds_outcomes(c)]
    # Wins against losses would overlook the draws.
    if (rivals and not table.payout) or (roles.failures and any(map(holds_counts, unused))):
        return None
    if table.layout:
        return roles
    # In a row for each visitor, `visits` and `converted` are not counts.
    if machine.repeats and payout.is_binary:
        return None
    named = payout.says(names.SUCCESSES) and payout.is_whole
    return roles if named or holds_rates(payout) else None


def _refuse_for_no_payouts(table: Candidates) -> NoReturn:
    example = f" {table.free[-1].cell(len(table.free[-1].texts) - 1)}." if table.free else ""
    raise InputError(f"No column holds payouts, as numbers or a few words.{example}")


def _evident_payout(table: Candidates, machine: Column) -> Column | None:
    possible = table.possible_payouts()
    if not possible:
        _refuse_for_no_payouts(table)
    # What a row stands for is asked next, so a column of trials or counts is not the payout.
    sizes = [c for c in possible if holds_trials(c) or c.says(names.TALLY)]
    if len(others := [c for c in possible if c not in sizes]) == 1 and sizes:
        payout = others[0]
        is_outcome = payout.says(names.OUTCOME) and (not payout.is_numeric or payout.is_binary)
        if (is_outcome and machine.repeats) or all(may_count(payout, c) for c in sizes):
            return payout
    if len(possible) == 1:
        _check_only_payout(table, machine, possible[0])
        return possible[0]
    # Beside a machine and a payout that are named as such, the rest describe the pull.
    named = [c for c in possible if c.says(names.OUTCOME)]
    if len(named) == 1 and machine.says(names.MACHINE) and machine.repeats:
        if table.may_mean_other_than(named[0]):
            return None
        is_log = named[0].is_numeric and named[0].is_binary and len(table.values) == 1
        return named[0] if is_log or named[0].says(names.PAYOUT) else None
    return None


def _check_only_payout(table: Candidates, machine: Column, payout: Column) -> None:
    """Question the only candidate: the real payouts may be missing, or not written as numbers."""
    if table.layout or table.trials or table.reading.wins:
        return
    name = quoted(payout.name)
    anyway = table.answer(f"The payouts are in {name}", payout_column=payout.name)
    if payout.says(names.ID):
        raise DataProblem(f"It has no payouts, only the numbers in {name}.", anyway)
    if not (machine.repeats or table.count):
        if holds_trials(payout):
            raise DataProblem(f"It has trials, in {name}, and no successes.", anyway)
        if holds_rates(payout) or (payout.says(names.WINS) and not payout.is_binary):
            raise DataProblem(f"It has {name}, and no trials that these are out of.", anyway)
    if payout.says(names.OUTCOME):
        return
    for column in table.labels:
        if column is not payout and column.texts[-1][:1] in "0123456789<>~":
            cell = column.cell(len(column.texts) - 1)
            raise DataProblem(f"{cell}, which is not a number.", anyway)
