"""Results that show in a notebook, and give rows for a data frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job
from bandit_engine.files.spreadsheets import Cell
from bandit_engine.lab.plans import ExperimentPlan, View
from bandit_engine.lab.results_page import results_html
from bandit_engine.lab.results_table import experiment_table
from bandit_engine.lab.view_rows import view_rows
from bandit_engine.results import Result

Records = list[dict[str, Cell]]


class ExperimentResults(dict[Job, Result]):
    """What `Experiment.run` returns: a `Result` for each `Job`. It prints as tables.

    >>> from bandit_engine import Experiment
    >>> [row] = Experiment([0.75, 0.25], ["even_split"], rounds=100, runs=10).run().rows()
    >>> row["policy"], row["regret"]
    ('Even split', 25.0)
    """

    def __init__(self, plan: ExperimentPlan, results: Mapping[Job, Result]) -> None:
        super().__init__({job: ShownResult.of(result) for job, result in results.items()})
        self._plan = plan

    @classmethod
    def of(cls, results: Sequence[Result]) -> "ExperimentResults":
        """From results that share their world, rounds, runs and seed."""
        job, policies = results[0].job, tuple(result.policy for result in results)
        plan = ExperimentPlan(job.world, policies, job.rounds, results[0].runs, job.seed)
        return cls(plan, dict(zip(plan.jobs, results, strict=True)))

    def rows(self, view: str | None = None) -> Records:
        """A dict for each row of the view's CSV file: by default the sweep's, or the table's."""
        usual = View.SWEEP if self._plan.sweep else View.TABLE
        chosen = usual if view is None else checks.member(View, view)
        if chosen is View.SWEEP and not self._plan.sweep:
            raise InputError("These results have no sweep.")
        header, *rows = view_rows(self._plan, self, chosen)[:]
        names = list(map(str, header))
        return [dict(zip(names, map(_plain, row), strict=True)) for row in rows]

    def __repr__(self) -> str:
        return experiment_table(self._plan, self) if self._is_whole else super().__repr__()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook asks for the text too, and hides it. So no student's code is run for it."""
        if self._is_whole and any(policy.is_own for policy in self._plan.policies):
            printer.text(experiment_table(self._plan, self, may_simulate=False))
        else:
            printer.text(repr(self))

    def _repr_html_(self) -> str | None:
        return results_html(self._plan, self) if self._is_whole else None

    @property
    def _is_whole(self) -> bool:
        """It is a dict, so its user may have taken results out."""
        return all(job in self for job in self._plan.all_jobs)


class ShownResult(Result):
    """One policy's result, which shows as a simulation of that policy alone."""

    @classmethod
    def of(cls, result: Result) -> "ShownResult":
        return cls(**{field.name: getattr(result, field.name) for field in fields(result)})

    def rows(self, view: str | None = None) -> Records:
        return ExperimentResults.of([self]).rows(view)

    def _repr_html_(self) -> str | None:
        return ExperimentResults.of([self])._repr_html_()


def _plain(cell: Cell) -> Cell:
    """A Python value, and None for any cell that a CSV file leaves empty for lack of a number."""
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(cell)
    return cell.item() if isinstance(cell, np.generic) else cell
