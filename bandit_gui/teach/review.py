"""The review of an ended game, beside all the controls."""

import numpy as np
from PySide6.QtCore import QModelIndex

from bandit_engine.files.spreadsheets import Rows
from bandit_engine.teach.prediction import percent
from bandit_engine.teach.review import Review
from bandit_gui.game.controller import Controller
from bandit_gui.services.background import Background
from bandit_gui.teach.review_views import GradesView, SecondTryView
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import Card, boxed, column
from bandit_gui.widgets.numbers import NumbersTable

_ABOUT = (
    "Here instead is what {} would have chosen, and {}'s chances, knowing only the "
    "{}. To differ from them need not be a mistake. Pick a row to see that moment."
)
_PLAIN = _ABOUT.format("UCB (α = 3)", "Thompson", "rounds before")
_WITH_VISITORS = _ABOUT.format("LinUCB (α = 1)", "linear Thompson", "visitor and the rounds before")


class SecondTryDialog(Dialog):
    """A second try, in front of the finished game."""

    def __init__(self, panel: Card, controller: Controller, kept: int) -> None:
        super().__init__(panel, "Try again")
        self.view = SecondTryView(controller)
        self.view.restart.setObjectName("")
        self._buttons.insert(0, self.view.restart)
        self.set_body(self.view, shares=(1,))
        self._title.hide()  # The view has its own.
        self.confirm.setText("Back to the review")
        self.view.closed.connect(self.reject)
        self.fit(1080, 680)
        self.view.begin(kept)


class ReviewPanel(Card):
    """The Review page: the grades or, beyond perfect play's reach, a table of the moves."""

    def __init__(self, controller: Controller, background: Background) -> None:
        super().__init__()
        self._controller, self._background = controller, background
        self.grades = GradesView(controller, in_panel=True)
        self.grades.try_wanted.connect(lambda kept: SecondTryDialog(self, controller, kept).open())
        self.status = FittedLabel(13, ink="muted")
        self.table = NumbersTable("The moves", narrowest_column=36, whole=True)
        self.table.selectionModel().currentRowChanged.connect(self._show_row)
        self.table.clicked.connect(self._show_row)
        self._about = label(_PLAIN, "muted", wrap=True)
        self._comparison = boxed(column(self._about, self.status, self.table, spacing=3))
        self._comparison.hide()
        parts = self.grades, self._comparison
        self.setLayout(column(*parts, margins=(12, 10, 12, 10), shares=(0, 1)))

    def begin(self) -> None:
        self.stop()
        if self._controller.why_no_review() and self._controller.can_inspect():
            self._about.setText(_WITH_VISITORS if self._controller.snapshot.visit else _PLAIN)
            self._comparison.show()
            self.table.show_rows([()])
            self.status.setText("Going through the moves…")
            self.status.show()
            work = self._controller.review_work()
            self._background.submit(self, work, self._show_review, self.status.setText)

    def stop(self) -> None:
        self._background.cancel(self)
        self._comparison.hide()

    def _show_review(self, done: Review) -> None:
        self.status.hide()
        self.table.show_rows(_rows(done))

    def _show_row(self, index: QModelIndex) -> None:
        if index.isValid():
            self._controller.follow(0)
            self._controller.seek(index.row())


def _rows(done: Review) -> Rows:
    middle = ("Visitor", "Pull", "LinUCB") if done.visitors else ("Pull", "UCB")
    rows: Rows = [("Round", *middle, "Thompson:\nthis pull", "Its\nfavourite")]
    for index, (choice, chances) in enumerate(
        zip(done.choices, done.thompson_chances, strict=True)
    ):
        tied = [str(machine + 1) for machine in done.ucb_choices[index]]
        favourites = np.flatnonzero(chances >= chances.max() - 1e-6)
        favourite = favourites[0] + 1 if len(favourites) == 1 else "tie"
        rows.append(
            (
                str(index + 1),
                *done.visitors[index : index + 1],
                str(choice + 1),
                ", ".join(tied) if len(tied) <= 3 else f"any of {len(tied)}",
                percent(chances[choice]),
                f"{favourite} ({percent(chances.max())})",
            )
        )
    return rows
