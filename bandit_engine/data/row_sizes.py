"""Whether a row is one pull, many pulls with one outcome, or successes out of trials."""

from dataclasses import replace

from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.candidates import Candidates
from bandit_engine.data.columns import Column, column_names
from bandit_engine.data.layouts import (
    ColumnRoles,
    counts_roles,
    holds_counts,
    holds_rates,
    holds_trials,
    is_opposite,
    looks_tallied,
    may_count,
    without_summaries,
)
from bandit_engine.data.reading import Answer, DataProblem, Reading


def with_trials(machine: Column, payout: Column, trials: Column, reading: Reading) -> ColumnRoles:
    """The roles, given trials. Beside an outcome such as “yes”, they count how often it came."""
    if reading.wins or not payout.is_numeric or _is_tally(machine, payout, trials):
        return ColumnRoles("pulls", (payout,), machine, count=trials)
    return counts_roles(machine, payout, trials)


def row_answers(table: Candidates, machine: Column, payout: Column) -> list[Answer]:
    """The answers to “What does a row stand for?” If there is only one, nothing need be asked."""
    reading, rest = table.reading, [column for column in table.free if column is not payout]
    others = [column for column in rest if column in table.values and holds_counts(column)]
    outcomes = len(payout.texts) if looks_tallied(machine, payout) else 1
    is_summary = len(machine.rows) <= len(machine.texts) * outcomes
    if is_summary:  # pandas heads a count with the name of what it counted, such as `user_id`.
        ids = [c for c in rest if c.is_index and c.place > machine.place and not c.counts_up]
        others += filter(holds_counts, ids)
    is_outcome = bool(reading.wins) or not payout.is_numeric or payout.is_binary
    was_chosen = reading.payout_column is not None
    reading = replace(reading, machine_column=machine.name, payout_column=payout.name)
    answers = []
    if reading.layout or not (is_outcome and machine.repeats):
        answers += _as_counts(machine, payout, others, reading)
    for other in others if machine.repeats else ():
        label = f"As many pulls as {quoted(other.name)} says"
        answer = Answer(label, replace(reading, count_column=other.name))
        if is_outcome and len(others) == 1 and _is_tally(machine, payout, other):
            return [answer]
        named = other.says(names.TALLY) or (is_outcome and holds_trials(other) and not was_chosen)
        if named or (not other.is_binary and _may_be_tallied(machine, payout, other, rest)):
            answers.append(answer)
    if reading.layout:
        return answers
    label = f"One pull, which paid what {quoted(payout.name)} says"
    one_pull = Answer(label, replace(reading, layout="pulls"))
    shares = [column for column in rest if column.is_numeric and holds_rates(column)]
    if shares and not answers and is_summary and machine.repeats:
        problem = f"{quoted(shares[0].name)} holds shares. Give each outcome's count instead."
        raise DataProblem(problem, one_pull)
    return [*answers, one_pull]


def _may_be_tallied(machine: Column, outcome: Column, count: Column, rest: list[Column]) -> bool:
    splits = [c for c in rest if c is not count and 2 * len(c.texts) <= len(c.rows)]
    return looks_tallied(machine, outcome) or looks_tallied(machine, outcome, *splits)


def _is_tally(machine: Column, outcome: Column, count: Column) -> bool:
    is_outcome = not outcome.is_numeric or (outcome.is_binary and not outcome.says(names.WINS))
    return is_outcome and count.says(names.TALLY) and looks_tallied(machine, outcome)


def _as_counts(
    machine: Column, payout: Column, others: list[Column], reading: Reading
) -> list[Answer]:
    # In a log, any larger number could pass for trials.
    is_summary = bool(reading.layout) or not machine.repeats
    trials = [column for column in others if may_count(payout, column)]
    named = [column for column in trials if holds_trials(column) or is_opposite(payout, column)]
    name, answers = quoted(payout.name), []
    for other in named or (trials if is_summary else ()):
        joint = "against" if is_opposite(payout, other) else "out of"
        label = f"Counts: {name} {joint} {quoted(other.name)}"
        answers.append(Answer(label, replace(reading, trials_column=other.name)))
    failures = without_summaries([column for column in others if not holds_rates(column)])
    has_draws = len(failures) > 1 and not any(map(holds_trials, named))
    is_settled = (named and not has_draws) or (reading.layout and len(answers) == 1)
    if is_summary and failures and holds_counts(payout) and not (is_settled or payout.is_binary):
        label = f"Counts of outcomes: {name} against {column_names(failures, 3)}"
        answers.append(Answer(label, replace(reading, wins=(payout.name,))))
    return answers
