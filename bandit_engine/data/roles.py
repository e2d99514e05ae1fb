"""Which column plays which part: taken from the table where it leaves no doubt, or else asked."""

from dataclasses import replace
from itertools import permutations
from typing import Any, NoReturn

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import SIMULATION_MACHINES
from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.columns import MOST_OUTCOMES, Column, find_column, some
from bandit_engine.data.layouts import (
    Plan,
    are_machines,
    counts_plan,
    dwarfs,
    holds_counts,
    holds_failures,
    holds_outcomes,
    holds_rates,
    holds_trials,
    looks_tallied,
    may_count,
    may_number_machines,
    without_summaries,
)
from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Reading
from bandit_engine.data.row_sizes import row_answers, with_trials

_MOST_ROWS_SIDEWAYS = 6


def choose_plan(columns: list[Column], reading: Reading) -> Plan:
    """Asks for the machines, then for the payouts, and then what a row stands for."""
    return _Roles(columns, reading).plan()


class _Roles:
    def __init__(self, columns: list[Column], reading: Reading) -> None:
        self.columns, self.reading, self.layout = columns, reading, reading.layout
        chosen = (
            reading.machine_column,
            reading.payout_column,
            reading.trials_column,
            reading.count_column,
        )
        parts = [None if name is None else find_column(columns, name) for name in chosen]
        self.machine, self.payout, self.trials, self.count = parts
        taken = [column for column in parts if column]
        skipped = [find_column(columns, name) for name in reading.skip_columns]
        if len(set(taken)) < len(taken):
            raise InputError(
                "Machines, payouts, trials and counts each need a column of their own."
            )
        self._check_layout()
        self.free = [c for c in columns if c not in taken + skipped and not c.says(names.NOTES)]
        data = [column for column in self.free if not column.is_index]
        self.values = [column for column in data if column.is_numeric]
        self.labels = [c for c in data if not c.is_numeric and not self._is_constant(c)]
        # Such as `item_id`, which numbers machines as often as it numbers rows.
        self.ids = [c for c in self.free if c.is_index and c.says(names.ID) and c.repeats]

    def _check_layout(self) -> None:
        unfit = {
            "columns": self.machine or self.payout or self.trials,
            "rows": self.payout or self.trials or self.count,
            "pulls": self.trials,
        }
        if unfit.get(self.layout or ""):
            raise InputError(f"The layout “{self.layout}” does not go with the chosen columns.")
        if self.trials and self.count:
            raise InputError("Choose a column of trials or a column of counts, and not both.")

    def _is_constant(self, column: Column) -> bool:
        """Whether it says the same throughout the table, or throughout each file or sheet."""
        first = self.columns[0]
        if column.names_parts or holds_outcomes(column):
            return False
        if first.names_parts and not column.matching(self.reading.wins).any():
            pairs = np.unique(first.codes * len(column.texts) + column.codes)
            return len(pairs) == len(first.texts) < len(first.rows) and len(self.columns) > 2
        return len(column.texts) == 1 < len(column.rows) and not column.says(names.MACHINE)

    def plan(self) -> Plan:
        if self.layout == "columns" or self._is_column_each():
            return self._column_each()
        if not self.payout and not self._possible_payouts():
            self._refuse_for_no_payouts()
        machine = self.machine or self._evident_machine()
        if machine is None:
            return self._ask("Which column names the machines?", self._machine_answers())
        self.machine = machine
        for kind in (self.free, self.values, self.labels, self.ids):
            kind[:] = [column for column in kind if column is not machine]
        if self.layout == "rows":
            return Plan("rows", self._several_payouts(), machine)
        if plan := self._columns_of_wins(machine) or self._evident_counts(machine):
            return plan
        payout = self.payout or self._evident_payout(machine)
        if payout is None:
            question = f"Which column holds the payouts of each {quoted(machine.name)}?"
            return self._ask(question, self._payout_answers(machine))
        if self.trials:
            return with_trials(machine, payout, self.trials, self.reading)
        if self.count or self.layout == "pulls":
            return Plan("pulls", (payout,), machine, count=self.count)
        others = [column for column in self.values if column is not payout]
        if not (answers := row_answers(machine, payout, others, self.reading)):
            raise InputError(f"It needs trials and successes, and has {some(self.columns, 30)}.")
        return self._ask("What does a row stand for?", answers)

    def _answer(self, label: str, **choices: Any) -> Answer:
        if self.machine:
            choices["machine_column"] = self.machine.name
        return Answer(label, replace(self.reading, **choices))

    def _ask(self, question: str, answers: list[Answer]) -> Plan:
        if len(answers) > 1:
            raise AmbiguousData(question, *answers)
        if not answers:
            raise InputError(f"No column names two machines or more. It has {some(self.columns)}.")
        return choose_plan(self.columns, answers[0].reading)

    @property
    def _is_open(self) -> bool:
        """Whether nothing that was chosen rules out a column for each machine."""
        return not (self.layout or self.machine or self.payout or self.trials)

    def _is_column_each(self) -> bool:
        if not self._is_open or self.labels or self.ids:
            return False
        return are_machines(without_summaries(self.values))

    def _column_each(self) -> Plan:
        return Plan("columns", self._several_payouts(), count=self.count)

    def _several_payouts(self) -> tuple[Column, ...]:
        """Columns of numbers, or else of the same few words."""
        if len(values := without_summaries(self.values)) > 1 and not self.reading.wins:
            return values
        if len(alike := self._sharing_outcomes()) > 1 or len(alike := values) > 1:
            return alike
        raise InputError(f"It needs two columns of payouts, and has {some(self.columns, 30)}.")

    def _sharing_outcomes(self) -> tuple[Column, ...]:
        few = [c for c in self.free if c in self.labels + self.values and c.has_few_values]
        few += [c for c in self.free if c not in few and c.matching(self.reading.wins).any()]
        texts = {column: {*map(names.key, column.texts)} - {""} for column in few}
        return tuple(a for a in few if any(a is not b and texts[a] & texts[b] for b in few))

    def _evident_machine(self) -> Column | None:
        wins = self.reading.wins
        labels = [c for c in self.labels if not (holds_outcomes(c) or c.matching(wins).any())]
        named = [c for c in labels + self.values if c.says(names.MACHINE)]
        if labels and labels[0].names_parts:
            several = self._is_open and are_machines(without_summaries(self.values))
            return None if named or several else labels[0]
        outcome = self.payout or any(map(holds_outcomes, self.values + self.labels))
        if any(c.says(names.BASELINE) for c in self.values) and not self.payout:
            outcome = False  # Beside “control”, “treatment” is one machine.
        if len(named) == 1 and (named[0] in labels or (outcome and not labels + self.ids)):
            return named[0]
        if named or len(labels) != 1 or (self.ids and not self.payout):
            return None
        if not self._is_open or self._columns_of_wins(labels[0]) or self._evident_counts(labels[0]):
            return labels[0]
        return labels[0] if len(self.values) + len(self.labels) == 2 else None

    def _machine_answers(self) -> list[Answer]:
        possible = self.labels + self.ids + [c for c in self.values if _may_name_machines(c)]
        if not possible or (len(self.values) > 1 and not self.labels):
            # With one row each, machines may be dates or numbers that do not repeat.
            firsts = [c for c in self.free[:1] if len(self.values) > 1 and not c.repeats]
            possible += firsts + [c for c in self.free if c.is_index and c.repeats]
        possible = [
            column
            for column in dict.fromkeys(possible)
            if 1 < len(column.texts) <= 3 * SIMULATION_MACHINES.most
            and not column.matching(self.reading.wins).any()
        ]
        likely = [c for c in possible if not c.says(f"{names.OUTCOME}|{names.TALLY}")]
        # A column of yes and no is the outcome, where only one other is left to choose.
        if len(self.values + self.labels + self.ids) > 2 or not likely:
            likely += [column for column in possible if column not in likely and column.repeats]
        likely.sort(key=lambda column: not (column.says(names.MACHINE) or column.names_parts))
        answers = []
        for column in likely:
            rest = [c for c in self.values + self.labels if c is not column]
            rest = [self.payout] if self.payout else [c for c in rest if _may_pay(c)]
            only = {"payout_column": rest[0].name} if len(rest) == 1 == len(self.free) - 1 else {}
            if rest:
                answers.append(self._answer(column.examples, machine_column=column.name, **only))
        if not self._is_open:
            return answers
        counts = self._likely_counts(likely[0]) if len(likely) == 1 else []
        return counts + answers + self._column_each_answers()

    def _likely_counts(self, machine: Column) -> list[Answer]:
        """One answer to three questions, if two columns of numbers look like counts."""
        rest = [column for column in self.values if column is not machine]
        plans = [counts_plan(machine, a, b) for a, b in permutations(rest[:2], 2) if dwarfs(b, a)]
        plans = [plan for plan in plans if len(rest) == 2 and not plan.payouts[0].is_binary]
        return [Answer(str(plan), plan.settled(self.reading)) for plan in plans]

    def _column_each_answers(self) -> list[Answer]:
        each = without_summaries(self.values)
        if len(each) < 2:
            each = tuple(column for column in self._sharing_outcomes() if not column.is_numeric)
        if len(each) < 2:
            return []
        answers = [
            self._answer(f"None: each column is a machine ({some(each, 3)})", layout="columns")
        ]
        if len(each) > 2 and each[0].is_numeric and each[0].rises:
            label = f"None: each column but {quoted(each[0].name)} is a machine"
            skipped = (*self.reading.skip_columns, each[0].name)
            answers.insert(0, self._answer(label, layout="columns", skip_columns=skipped))
        first, *rest = self.columns
        small = len(first.rows) <= _MOST_ROWS_SIDEWAYS and len(rest) > 1 and not first.repeats
        counts = small and all(holds_counts(c) and c.named and not c.is_binary for c in rest)
        labelled = first.is_binary if first.is_numeric else not first.is_index
        if counts and labelled and not any(c.says(names.SUCCESSES) for c in rest):
            answers += [
                self._answer(
                    f"None: each column is a machine, and the row {quoted(row)} counts its wins",
                    payout_column=row,
                )
                for row in first.texts
                if row and not names.says(row, names.TRIALS)
            ]
        return answers

    def _columns_of_wins(self, machine: Column) -> Plan | None:
        """A column for each outcome, of which the chosen wins are some."""
        counts = [c for c in (self.payout, *self.values) if c and not holds_rates(c)]
        wanted = {*map(names.key, self.reading.wins)}
        wins = tuple(c for c in counts if names.key(c.name) in wanted and holds_counts(c))
        if any(c.is_binary and c.matching(self.reading.wins).any() for c in wins):
            return None  # As in a column called “success”, of success and failure.
        if not wanted or len(wins) < len(wanted) or self.count or self.layout == "pulls":
            return None
        trials = self.trials or next(filter(holds_trials, self.values), None)
        if trials and trials not in wins and not holds_failures(trials):
            return Plan("counts", wins, machine, trials, wins_are_columns=True)
        others = [self.trials] if self.trials else counts
        failures = tuple(c for c in without_summaries(others) if c not in wins)
        return Plan("counts", wins, machine, failures=failures, wins_are_columns=True)

    def _evident_counts(self, machine: Column) -> Plan | None:
        """Successes and trials by their names, with no other column that claims to be either."""
        if self.layout == "pulls" or self.count or self.reading.wins:
            return None
        rates = [c for c in self.values if holds_rates(c)]
        counts = [c for c in self.values if c not in rates]
        failures = [c for c in counts if holds_failures(c)]
        successes = [c for c in counts if c.says(names.SUCCESSES) and c not in failures]
        trials = [self.trials] if self.trials else [*filter(holds_trials, counts)] or failures
        if self.payout:
            successes = [self.payout]
        elif not successes and not failures and len(self.values) == (1 if self.trials else 2):
            successes = rates
        if len(successes) != 1 or len(trials) != 1 or not successes[0].is_numeric:
            return None
        payout, plan = successes[0], counts_plan(machine, successes[0], trials[0])
        if self.trials:
            return None if self.payout else plan
        unused = [c for c in counts + self.labels if c not in plan.columns + failures]
        rivals = [c for c in unused if holds_outcomes(c)]
        # Wins against losses would overlook the draws.
        if (rivals and not self.payout) or (plan.failures and any(map(holds_counts, unused))):
            return None
        if self.layout:
            return plan
        # In a row for each visitor, `visits` and `converted` are not counts.
        if machine.repeats and payout.is_binary:
            return None
        named = payout.says(names.SUCCESSES) and payout.is_whole
        return plan if named or holds_rates(payout) else None

    def _possible_payouts(self) -> list[Column]:
        possible = [c for c in self.free if c in self.values or c in self.labels]
        possible = [c for c in possible if _may_pay(c)]
        if wins := self.reading.wins:
            headings = {*map(names.key, wins)}
            possible = [
                c
                for c in self.values + self.labels
                if c.matching(wins).any() or names.key(c.name) in headings
            ]
            if not possible:
                raise InputError(f"No column holds {quoted(wins[0])}, which was to be a win.")
        return possible or [c for c in self.free if c.is_numeric and not c.counts_up]

    def _refuse_for_no_payouts(self) -> NoReturn:
        example = f" {self.free[-1].cell(len(self.free[-1].texts) - 1)}." if self.free else ""
        raise InputError(f"No column holds payouts, as numbers or a few words.{example}")

    def _evident_payout(self, machine: Column) -> Column | None:
        possible = self._possible_payouts()
        if not possible:
            self._refuse_for_no_payouts()
        # What a row stands for is asked next, so its size is no rival to the payout.
        sizes = [c for c in possible if holds_trials(c) or c.says(names.TALLY)]
        if len(others := [c for c in possible if c not in sizes]) == 1 and sizes:
            payout = others[0]
            is_outcome = payout.says(names.OUTCOME) and (not payout.is_numeric or payout.is_binary)
            if (is_outcome and machine.repeats) or all(may_count(payout, c) for c in sizes):
                return payout
        if len(possible) == 1:
            self._check_only_payout(machine, possible[0])
            return possible[0]
        # Beside a machine and a payout that are named as such, the rest describe the pull.
        named = [c for c in possible if c.says(names.OUTCOME)]
        if len(named) == 1 and machine.says(names.MACHINE) and machine.repeats:
            is_log = named[0].is_numeric and named[0].is_binary and len(self.values) == 1
            return named[0] if is_log or named[0].says(names.PAYOUT) else None
        return None

    def _check_only_payout(self, machine: Column, payout: Column) -> None:
        """The real payouts may be lost, or written in a way that is no number."""
        if self.layout or self.trials or self.reading.wins or payout.says(names.OUTCOME):
            return
        anyway = self._answer(
            f"The payouts are in {quoted(payout.name)}", payout_column=payout.name
        )
        if holds_trials(payout) and not machine.repeats:
            raise DataProblem(f"It has trials, in {quoted(payout.name)}, and no successes.", anyway)
        for column in self.labels:
            if column is not payout and column.texts[-1][:1] in "0123456789<>~":
                cell = column.cell(len(column.texts) - 1)
                raise DataProblem(f"{cell}, which is not a number.", anyway)

    def _payout_answers(self, machine: Column) -> list[Answer]:
        possible = self._possible_payouts()
        counted = [c for c in possible if any(t is not c and may_count(c, t) for t in self.values)]
        if self.layout == "counts" and not self.count:
            possible = counted or possible
        possible.sort(key=lambda c: (not looks_tallied(machine, c), not holds_outcomes(c)))
        answers = [self._answer(c.examples, payout_column=c.name) for c in possible]
        if self.layout or self.trials or self.count:
            return answers
        if likely := self._likely_counts(machine):
            answers = likely + answers
        elif machine.repeats and not all(column.is_binary for column in counted):
            answers.append(self._answer("Two columns: successes, out of trials", layout="counts"))
        if not machine.repeats and len(without_summaries(self.values)) > 1:
            answers.append(
                self._answer("All of them: a row holds a machine's payouts", layout="rows")
            )
        return answers


def _may_pay(column: Column) -> bool:
    in_words = column.has_few_values and not column.names_parts
    return column.is_numeric or in_words or holds_outcomes(column)


def _may_name_machines(column: Column) -> bool:
    few = column.repeats and len(column.texts) <= MOST_OUTCOMES and column.is_whole
    return column.says(names.MACHINE) or may_number_machines(column) or few
