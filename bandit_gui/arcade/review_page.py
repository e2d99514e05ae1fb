"""The review of an ended warm-up or match, and a second try at it."""

from PySide6.QtCore import Signal

from bandit_gui.arcade.page import ArcadePage
from bandit_gui.play.controller import PlayController
from bandit_gui.teach.review_views import GradesView, SecondTryView
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.layouts import column


class ReviewPage(ArcadePage):
    """Shows either the graded game or a second try."""

    closed = Signal()

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        to_result = Button("Back to the result", self.closed.emit, tip="Key: Esc")
        to_review = Button("Back to the review", self._show_grades, tip="Key: Esc")
        self.grades = GradesView(controller, to_result)
        self.second_try = SecondTryView(controller, to_review)
        self.set_body(column(self.grades, self.second_try), 1160)
        self.second_try.hide()
        self.grades.try_wanted.connect(self._try_again)
        self.second_try.closed.connect(self._show_grades)
        is_graded = self.grades.isVisible
        steps = [
            Command(Group.ROUNDS, "Step", ("Right", "PgDown"), lambda: self._step(1), is_graded),
            Command(Group.ROUNDS, "Step back", ("Left", "PgUp"), lambda: self._step(-1), is_graded),
        ]
        bind_keys(self, steps)
        self.commands = (*steps, *self.grades.commands)

    def open(self, round_number: int | None = None) -> None:
        """Show what was known in that round, counted from 1, or else at the turning point."""
        self._show_grades()
        if round_number is None:
            self.grades.go_to_turning_point()
        else:
            self.grades.go_to(round_number - 1)

    def _step(self, rounds: int) -> None:
        """With no reels, which would hold back the next grade."""
        self.grades.graph.setValue(self.grades.graph.value() + rounds)

    def _show_grades(self) -> None:
        self.second_try.end()
        self.second_try.hide()
        self.grades.show()
        self.grades.graph.setFocus()

    def _try_again(self, kept: int) -> None:
        self.grades.hide()
        self.second_try.show()
        self.second_try.begin(kept)
