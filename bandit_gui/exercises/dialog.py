"""“Which machine next?”, worked as the table is typed."""

import numpy as np
from PySide6.QtWidgets import QWidget

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact, quoted
from bandit_engine.exercises.exercise import EXTRAS, Exercise, Extra
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.kinds.next_pull import kind_like
from bandit_engine.exercises.pages import Page
from bandit_engine.exercises.solution import worked
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
)
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import UCB
from bandit_gui.exercises.page_dialog import PageDialog
from bandit_gui.exercises.rule_form import RuleForm
from bandit_gui.exercises.sheet_dialog import SheetDialog
from bandit_gui.exercises.table_form import TableForm
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column

_EXAMPLE = ExerciseTable(("1", "2", "3"), (20, 7, 3), (13, 4, 1), BinaryPayouts())


class ExerciseDialog(PageDialog):
    """Shows how a policy chooses its next machine, from an editable table of pulls and wins.

    It opens on the game's current round or, before the first pull, on an example.
    """

    def __init__(self, parent: QWidget, snapshot: Snapshot) -> None:
        super().__init__(parent, "Which machine next?", "The working")
        policy, seen, visit = snapshot.followed.author or UCB(), snapshot.followed, snapshot.visit
        pulls, totals, setting = seen.pulls, seen.totals, snapshot.setting
        remarks = [] if setting.units.plain else [_conversion(setting)]
        if visit and (rule := policy.within_a_kind()):
            records = visit.records_of(np.array([visit.about]))
            pulls, totals = records.pulls[0], records.totals[0]
            kind = quoted(setting.kind_names[visit.about])
            remarks.append(f"{policy.title} is {rule.title} on these pulls, which were for {kind}.")
            policy = rule
        elif visit:
            remarks.append("The table counts all visitors together.")
        table = _table_of(snapshot, pulls, totals) if seen.pulls.any() else _EXAMPLE
        self.table = TableForm(table)
        self.rule = RuleForm(policy, max(snapshot.rounds, table.t), self.table.payouts)
        scores = snapshot.followed.belief.scores
        if EXTRAS.get(policy.name) is Extra.DRAWS and table is not _EXAMPLE and scores is not None:
            draws = snapshot.setting.units.for_policy(scores)
            self.rule.draws.edit.setText(" ".join(f"{draw:.4f}" for draw in draws))
        self.make_sheet = Button("Make an exercise sheet…", self._ask_for_sheet)
        self._asked: dict[str, Exercise] = {}  # Each policy as it was last worked here, in order.
        self._conversion = label(" ".join(remarks), "muted", wrap=True)
        left = column(self.table, self._conversion, STRETCH)
        self.lay_out(left, column(self.rule, STRETCH, self.make_sheet))
        self._conversion.setHidden(table is _EXAMPLE or not remarks)
        self.table.edited.connect(self._conversion.hide)
        self.table.edited.connect(self._work)
        self.rule.edited.connect(self._work)
        self._work()
        self.table.lines.setFocus()

    def _work(self) -> None:
        self.make_sheet.setEnabled(self.show_page(self._worked))

    def _worked(self) -> Page:
        exercise = self.rule.value(self.table.lines.value())
        page = worked(exercise)
        self._asked.pop(exercise.policy.name, None)
        self._asked[exercise.policy.name] = exercise
        return page

    def _ask_for_sheet(self) -> None:
        worked_here = [kind_like(exercise) for exercise in self._asked.values()]
        SheetDialog(self, [*KINDS.values(), *worked_here], worked_here[-1]).open()


def _conversion(setting: Setting) -> str:
    """How a game's own payouts became the table's, in which more is better."""
    if setting.binary:
        return "Lower is better in this game, so a win here is a pull that did not fail."
    worst, best = (exact(setting.units.real(end)) for end in (0.0, 1.0))
    return f"The game's payouts are scaled here: {worst} counts as 0, and {best} as 1."


def _table_of(snapshot: Snapshot, pulls: Ints, totals: Floats) -> ExerciseTable:
    setting = snapshot.setting
    names = [name or str(number) for number, name in enumerate(snapshot.names, start=1)]
    if len(set(names)) < len(names):
        names = [f"{number} {name}".strip() for number, name in enumerate(snapshot.names, start=1)]
    scaled = (totals - setting.units.least * pulls) / setting.units.span
    wins = tuple(setting.units.either(scaled, pulls - scaled).round(4).tolist())
    return ExerciseTable(tuple(names), tuple(pulls.tolist()), wins, setting.payout_model)
