"""A whole class checked against one rule: who agrees, and each of the others' hint."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QProgressBar, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.checking.judging import USUAL_SEED
from bandit_engine.checking.verdicts import Check
from bandit_engine.classroom.class_checks import VERDICTS, CheckedStudent, ClassCheck, check_student
from bandit_engine.classroom.entries import Entrant, title_of
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import report
from bandit_gui.checking.rule_picker import RulePicker
from bandit_gui.checking.verdict_view import VerdictView
from bandit_gui.classroom.few_at_a_time import FewAtATime
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.picked_row import PickedRow
from bandit_gui.classroom.ranking import StudentsTable
from bandit_gui.services.background import Background
from bandit_gui.services.unsaved import UnsavedWork, before_dropping
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.numbers import Index
from bandit_gui.widgets.reflow import FromTheTop, Stacking, Wrapping

_HOW = (
    "Each choice of a student's policy is compared with the rule's, after the same pulls. "
    "A student agrees if one of their policies does."
)
RIGHTS = (
    "These files run with your rights: each can read, change or delete whatever you can. "
    "Read them first, or use an account with nothing to lose. None runs until you press Run "
    "or Check."
)
_STOPPED = "The check was stopped first."


class ChecksPage(Card):
    """Checks the tournament's entries. `shown` holds the verdicts once a check has ended."""

    round_asked = Signal(Check)

    def __init__(self, background: Background, leave: Callable[[], object]) -> None:
        super().__init__()
        self._background = background
        self._entrants: Sequence[Entrant] = ()
        self._students: Sequence[CheckedStudent] = ()  # Those in the table.
        self._queue: FewAtATime[CheckedStudent] | None = None
        self._is_saved = False
        self.shown: ClassCheck | None = None
        self.title, self.about = label(role="title", wrap=True), label(role="body", wrap=True)
        self.rule = RulePicker()
        self._rule = self.rule.value()
        self.table = StudentsTable("Checks", stretching=-1)
        self.table.setItemDelegateForColumn(1, _Verdicts(self.table))
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.back = Button("Back to the entries", leave)
        self.start = Button("Check", self._ask_to_start, "primary")
        self.stop = Button("Stop", self._end)
        self.details = Button("Show this check…", self._show_details)
        self.export = GradebookButtons(lambda: (f"check {self._rule.label}", self._rows()))
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._show_progress)
        words = boxed(FromTheTop(self.title, self.about, spacing=4))
        rule = boxed(FromTheTop(self.rule, Wrapping(STRETCH, self.stop, self.start)))
        heading = Stacking(words, rule, spacing=24, shares=(62, 38))
        offers = Wrapping(self.back, self.details, STRETCH, self.export)
        self._rights = label(RIGHTS, role="body", wrap=True)
        parts = heading, self.progress, self.table, PickedRow(self.table), self._rights, offers
        self.setLayout(column(*parts, margins=Card.MARGINS, shares=(0, 0, 1)))
        self.table.selectionModel().selectionChanged.connect(self._show_buttons)
        self.table.activated.connect(self._show_details)
        self.export.saved.connect(self._note_saved)

    @property
    def is_running(self) -> bool:
        return self._queue is not None

    def show_entrants(self, entrants: Sequence[Entrant]) -> None:
        """Begin anew, with no verdicts."""
        self._entrants, self.shown = entrants, None
        self.title.setText(f"Check {counted(len(entrants), 'student')} against a rule")
        self.about.setText(_HOW)
        self._show_students(())

    def unsaved(self) -> list[UnsavedWork]:
        if self._queue and self._queue.answers:
            why = "It is still running. Stop it to see and save its verdicts so far."
            return [UnsavedWork("The check of the class", why)]
        if self._is_saved or not self.shown or not any(it.check for it in self.shown.students):
            return []
        save = partial(self.export.ask, ".csv")
        return [UnsavedWork("The check of the class", "Its gradebook is not saved.", save)]

    def _ask_to_start(self) -> None:
        with suppress(Complaint):
            before_dropping(self, self.unsaved(), "Check", partial(self._start, self.rule.value()))

    def _start(self, rule: Policy) -> None:
        entrants = self._entrants
        tasks = [partial(check_student, rule, each, USUAL_SEED, report) for each in entrants]

        def unchecked(number: int, why: str) -> CheckedStudent:
            return CheckedStudent(entrants[number], trouble=why)

        self._rule, self._queue = rule, FewAtATime(self._background, tasks, unchecked, self._end)
        self._queue.start()
        self._timer.start()
        self.show_entrants(entrants)
        self._show_progress()
        self.stop.setFocus()

    def _show_progress(self) -> None:
        done, count = len(self._queue.answers) if self._queue else 0, len(self._entrants)
        self.progress.setRange(0, count)
        self.progress.setValue(done)
        self.title.setText(f"Checked {done:,} of {counted(count, 'student')}…")

    def _end(self) -> None:
        assert self._queue is not None
        checked = self.shown = ClassCheck(self._rule, tuple(self._queue.stop(_STOPPED)))
        self._queue, self._is_saved = None, False
        self._timer.stop()
        self.title.setText(checked.verdict)
        slips = "; ".join(f"{slip} ({count:,})" for slip, count in checked.commonest_slips)
        self.about.setText(f"Commonest slips: {slips}." if slips else "")
        self._show_students(checked.students)
        if self.isVisible():
            self.table.setFocus()
        announce(self, checked.verdict)

    def _show_students(self, students: Sequence[CheckedStudent]) -> None:
        rows: Rows = [("Name", "Verdict", "Policy", "Round", "Hint")]
        for each in students:
            policy = title_of(each.check.policy) if each.check else ""
            words = " ".join([each.hint, *each.notes]).strip()
            rows.append((each.entrant.name, each.verdict, policy, each.round, words))
        if not students:
            for entrant in self._entrants:
                rows.append(
                    (entrant.name, "", ", ".join(map(title_of, entrant.policies)), None, "")
                )
        self._students = students
        self.table.show_rows(rows)
        self._show_buttons()

    def _show_buttons(self) -> None:
        for part in (self.progress, self.stop):
            part.setVisible(self.is_running)
        self._rights.setVisible(not (self.is_running or self.shown))
        self.start.setVisible(not self.is_running)
        for control in (self.rule, self.back):
            control.setEnabled(not self.is_running)
        for offer in (self.export, self.details):
            offer.setVisible(bool(self.shown))
        self.details.setEnabled(bool(self._picked and self._picked.check))

    @property
    def _picked(self) -> CheckedStudent | None:
        rows = self.table.selectionModel().selectedRows()
        return self._students[rows[0].row()] if rows and self._students else None

    def _show_details(self) -> None:
        if (student := self._picked) and student.check:
            _StudentsCheck(self, student.entrant.name, student.check, self.round_asked.emit).open()

    def _note_saved(self) -> None:
        self._is_saved = True

    def _rows(self) -> Rows:
        return self.shown.rows() if self.shown else []


class _Verdicts(QStyledItemDelegate):
    """In the colours of a student's own check, so that a long class can be read at a glance."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        inks = {VERDICTS[True]: theme().success, VERDICTS[False]: theme().danger}
        if ink := inks.get(option.text):
            option.palette.setColor(QPalette.ColorRole.Text, QColor(ink))


class _StudentsCheck(Dialog):
    def __init__(
        self, parent: QWidget, name: str, check: Check, play: Callable[[Check], object]
    ) -> None:
        super().__init__(parent, name, "Open in Play" if check.difference else "")
        self._title.setMinimumWidth(1)
        self._buttons[0].setText("Close")
        self.verdict = VerdictView("Their code")
        self.set_body(self.verdict)
        self.verdict.show_check(check)
        self.fit(720, 300)
        if check.difference:
            self.accepted.connect(lambda: play(check))
