"""The Exercises page: the kinds of problem, and the open problem of one of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.record import STREAK_NEEDED, KindStanding, Outcome, PracticeRecord
from bandit_gui.exercises.sheet_dialog import SheetDialog
from bandit_gui.learn.changing_student import CHANGE_STUDENT
from bandit_gui.learn.formula_queue import type_size
from bandit_gui.learn.practice.problem_view import ProblemView
from bandit_gui.learn.practice.tiles import KindTile
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.services.screen import GUTTER
from bandit_gui.services.unsaved import declare_work, try_keeping
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import elided
from bandit_gui.widgets.files import Use, ask_to_save
from bandit_gui.widgets.labels import literal
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping
from bandit_gui.widgets.restyling import LazyPage

_FILE = "practice.json"
_TWO_COLUMNS, _WIDEST = 54, 90  # Widths of the page, in sizes of type.
_PAGE_KEYS = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


def kept_record(owner: QWidget, home: Path) -> PracticeRecord:
    """The record in the folder `home`, which the window stores before it closes."""

    def save_elsewhere(saved: Use) -> None:
        ask_to_save(owner, "Save your exercise record", _FILE, record.content, saved)

    record = PracticeRecord(home / _FILE)
    declare_work(owner, partial(try_keeping, record.keep, "Your exercise record", save_elsewhere))
    return record


class PracticePage(LazyPage):
    """Sets one problem after another, and records how each went."""

    opened = Signal()  # On its `kind`.
    student_change_asked = Signal()

    def __init__(self, record: PracticeRecord) -> None:
        super().__init__()
        self.record = record
        self.kind = self._suggested()
        self._asked: tuple[str, Kind, int] | None = None  # The student, the kind and the place.
        self._told_of_failure = False
        self.tiles = [KindTile(kind) for kind in KINDS.values()]
        for tile in self.tiles:
            tile.clicked.connect(lambda _=False, kind=tile.kind: self.open(kind))
        self.view = ProblemView()
        self.view.answered.connect(self._note)
        self.view.next_wanted.connect(self.open)
        self.student = Button(CHANGE_STUDENT, self.student_change_asked.emit, "quiet")
        self.sheet = Button("Make an exercise sheet…", self._ask_for_sheet, "quiet")
        parts = Wrapping(*self.tiles), self.view, Wrapping(self.student, STRETCH, self.sheet)
        self._block = boxed(column(*parts, spacing=GUTTER, shares=(0, 1)))
        self._scroller = scrolling(boxed(row(self._block)))
        self.setLayout(column(self._scroller))
        self.setFocusProxy(self.view)

    def open(self, kind: Kind | None = None) -> None:
        """Show the open problem of this kind, or else of the last one."""
        self.kind = kind or self.kind
        self.record.refresh()
        asked = self.record.student, self.kind, self.record.standing(self.kind).done
        if asked != self._asked:
            self._asked = asked
            self.view.ask(self.record.problem(self.kind))
            self._scroller.verticalScrollBar().setValue(0)
        self._show_record()
        self.setFocus()
        self.opened.emit()

    def forget(self) -> None:
        """Drop the problem on show, since the record is now another."""
        self._asked, self.kind = None, self._suggested()

    def event(self, event: QEvent) -> bool:
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() in _PAGE_KEYS:
            event.accept()  # Here they scroll. Elsewhere in Learn they turn the steps.
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self._arrange)  # Not while Qt is restyling the window.

    def _arrange(self) -> None:
        size = type_size(self)
        self._block.setMaximumWidth(scaled(_WIDEST * size))
        self.view.arrange(size, beside=self.width() >= scaled(_TWO_COLUMNS * size))
        for tile in self.tiles:
            tile.set_type_size(size)

    def _suggested(self) -> Kind:
        """The first kind that is begun and not mastered, or else the first that is not mastered."""

        def order(kind: Kind) -> tuple[bool, bool]:
            standing = self.record.standing(kind)
            return standing.mastered, standing == KindStanding()

        return min(KINDS.values(), key=order)

    def _show_record(self) -> None:
        for tile in self.tiles:
            tile.show_standing(self.record.standing(tile.kind), chosen=tile.kind is self.kind)
        name = elided(self.record.student, 160)
        self.student.setText(literal(f"Not {name}?") if name else CHANGE_STUDENT)

    def _note(self, outcome: Outcome) -> None:
        assert self._asked is not None
        before, place = self.record.standing(self.kind), self._asked[-1]
        self._storing(partial(self.record.note, self.kind, place, outcome))
        self._show_record()
        after = self.record.standing(self.kind)
        if outcome is Outcome.RIGHT:
            self.view.say(TaskStatus.RIGHT, *self._praise(before, after))
        elif outcome is Outcome.GAVE_UP:
            self.view.say(TaskStatus.TO_DO, "Follow the working.", "Then try a new question.")
        QTimer.singleShot(0, self, self._show_feedback)  # Once it is laid out.

    def _praise(self, before: KindStanding, after: KindStanding) -> tuple[str, str]:
        if not after.streak:
            return "Right.", "Only a first try counts towards your streak."
        if after.mastered and not before.mastered:
            left = self._suggested()
            then = f"Next, try “{left.title}”."
            if self.record.standing(left).mastered:
                then = "That is every kind."
            return "Mastered!", f"{STREAK_NEEDED} in a row, each at the first try. {then}"
        if after.mastered:
            return "Right.", f"That is {after.streak} in a row."
        return "Right.", f"{STREAK_NEEDED - after.streak} more in a row to master this kind."

    def _show_feedback(self) -> None:
        """Scroll to the feedback and the buttons, and to as much of a working below as fits."""
        view, bar, content = self.view, self._scroller.verticalScrollBar(), self._scroller.widget()
        assert content is not None
        top = view.feedback.mapTo(content, QPoint()).y() - GUTTER
        last = view.next if view.settled else view.check
        if view.settled and view.working_card.y() > view.question_card.y():
            bar.setValue(top)
        else:
            self._scroller.ensureWidgetVisible(last, 0, 2 * GUTTER)

    def _storing(self, change: Callable[[], object]) -> None:
        try:
            change()
        except InputError as error:
            if not self._told_of_failure:
                self._told_of_failure = True
                tell(self, Notice(f"Your record will last only until you quit. {error}"))

    def _ask_for_sheet(self) -> None:
        SheetDialog(self, list(KINDS.values()), self.kind).open()
