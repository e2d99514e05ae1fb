"""The table of pulls and wins, and what a pull pays."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from PySide6.QtCore import QRegularExpression, QSignalBlocker, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import exact
from bandit_engine.exercises.table import ExerciseTable, read_table
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
    BoundedPayouts,
    GaussianPayouts,
    PayoutModel,
)
from bandit_gui.exercises.printing import keep_left_to_right
from bandit_gui.widgets.fields import Field, combo, complaining_in
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import column
from bandit_gui.widgets.look import scaled

Value = TypeVar("Value")
_LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"
# A Hebrew or Arabic letter, where the figures after it would be laid out from the right.
_BEFORE_FIGURES = QRegularExpression(r"[\p{Hebrew}\p{Arabic}](?=[ ,;|]+\d)")


class LinesField(QWidget, Generic[Value]):
    """A text field of several lines, which is parsed and shows errors like a `Field`."""

    edited = Signal()

    def __init__(self, title: str, read: Callable[[str], Value], text: str, lines: int) -> None:
        super().__init__()
        self._read = read
        self.edit = QPlainTextEdit(text)
        keep_left_to_right(self.edit.document())
        self.edit.setAccessibleName(title)
        self.edit.setTabChangesFocus(True)
        self.edit.setTabStopDistance(scaled(84))
        self.edit.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.edit.setFixedHeight(scaled(17 * lines + 22))
        self.edit.textChanged.connect(self.edited)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.setFocusProxy(self.edit)
        self.setLayout(column(label(title, "muted"), self.edit, self.error, spacing=3))

    def value(self) -> Value:
        try:
            with complaining_in(self.error):
                return self._read(self.edit.toPlainText())
        finally:
            self.edit.setAccessibleDescription("" if self.error.isHidden() else self.error.text())


class TableForm(QWidget):
    """The fields for an exercise's table of pulls and wins, and for its payout model."""

    edited = Signal()

    def __init__(self, table: ExerciseTable) -> None:
        super().__init__()
        self.lines = LinesField("Pulls and wins, typed or pasted", self._read, "", 7)
        self._models: list[PayoutModel] = [BinaryPayouts(), BoundedPayouts(), GaussianPayouts()]
        self.kind = combo("What a pull pays", [model.label for model in self._models])
        self.sigma = Field("σ", _read_sigma, "1")
        self.setLayout(column(self.lines, self.kind, self.sigma))
        self.lines.edited.connect(self._keep_figures_in_order)
        self.set_table(table)
        for signal in (self.lines.edited, self.kind.currentIndexChanged, self.sigma.edited):
            signal.connect(self.edited)

    def set_table(self, table: ExerciseTable) -> None:
        payouts, kinds = table.payouts, list(map(type, self._models))
        if type(payouts) not in kinds:
            self._models.append(payouts)
            kinds.append(type(payouts))
            self.kind.addItem(payouts.label)
        if not payouts.bounded:
            self.sigma.edit.setText(exact(payouts.sigma))
        self.kind.setCurrentIndex(kinds.index(type(payouts)))
        self.lines.edit.setPlainText(table.text)

    def payouts(self) -> PayoutModel:
        model = self._models[self.kind.currentIndex()]
        self.sigma.setHidden(model.bounded)
        return model if model.bounded else replace(model, sigma=self.sigma.value())

    def _read(self, text: str) -> ExerciseTable:
        return read_table(text.replace(_LEFT_TO_RIGHT, ""), self.payouts())

    def _keep_figures_in_order(self) -> None:
        """Insert a left-to-right mark after Hebrew or Arabic names, so columns stay in order."""
        edit = self.lines.edit
        if edit.document().isRedoAvailable():  # Or Undo could never get past the mark.
            return
        with QSignalBlocker(edit):
            place = edit.document().find(_BEFORE_FIGURES)
            while not place.isNull():
                place.clearSelection()
                place.insertText(_LEFT_TO_RIGHT)
                place = edit.document().find(_BEFORE_FIGURES, place)


def _read_sigma(text: str) -> float:
    sigma = parse_number(text, 1000)
    if not 0.001 <= sigma <= 1000:
        raise InputError("σ must be from 0.001 to 1,000.")
    return sigma
