"""The review of a duel: each move beside UCB's choice and Thompson's chances."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex

from bandit_engine.base.wording import figure
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.knowledge.figures import decimals_for
from bandit_engine.teach.prediction import percent
from bandit_engine.teach.review import MOST_STRETCHES, Review
from bandit_gui.game.controller import Controller
from bandit_gui.services.background import Background
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import Card, column
from bandit_gui.widgets.numbers import NumbersTable

_ABOUT = (
    "Beside each pull: what UCB (α = 3) would have pulled, and Thompson's chances, knowing "
    "only the pulls before it. Pick a row to see that moment."
)


class ReviewPanel(Card):
    """The Review page of an ended duel: a table of the moves, and the costliest stretches."""

    def __init__(self, controller: Controller, background: Background) -> None:
        super().__init__()
        self._controller, self._background = controller, background
        self._review: Review | None = None
        self.status = FittedLabel(13, ink="muted")
        self.stretches = [
            Button("", partial(self._show_stretch, n), "quiet") for n in range(MOST_STRETCHES)
        ]
        self.table = NumbersTable("The moves", narrowest_column=36, whole=True)
        self.table.selectionModel().currentRowChanged.connect(self._show_row)
        self.table.clicked.connect(self._show_row)
        parts = label(_ABOUT, "muted", wrap=True), self.status, *self.stretches, self.table
        self.setLayout(column(*parts, spacing=3, margins=(10, 10, 6, 8)))

    def begin(self) -> None:
        self.stop()
        self._show_review(None)
        self.status.setText("Going through the moves…")
        work = self._controller.review_work()
        self._background.submit(self, work, self._show_review, self.status.setText)

    def stop(self) -> None:
        self._background.cancel(self)

    def _show_review(self, done: Review | None) -> None:
        self._review = done
        stretches = done.stretches if done else ()
        # Regret in hindsight can fall again, so single pulls may have added some.
        none = "No stretch" if done and (done.costs > 0).any() else "No pull"
        self.status.setText("The costliest stretches:" if stretches else f"{none} added regret.")
        for number, button in enumerate(self.stretches):
            button.setVisible(number < len(stretches))
        for button, mark, stretch in zip(self.stretches, "ABC", stretches, strict=False):
            span = f"rounds {stretch.first} to {stretch.last}"
            span = span if stretch.first < stretch.last else f"round {stretch.first}"
            button.setText(f"{mark}: {span}, regret {_regret(stretch.regret)}")
        self.table.show_rows(_rows(done) if done else [()])

    def _show_stretch(self, number: int) -> None:
        if self._review:
            self.table.selectRow(self._review.stretches[number].first - 1)

    def _show_row(self, index: QModelIndex) -> None:
        if index.isValid():
            self._controller.follow(0)
            self._controller.seek(index.row())


def _regret(value: float) -> str:
    """Format a regret, with enough decimals that a small one does not read as 0."""
    return figure(value, decimals_for(value, 2) if abs(value) < 0.005 else 2)


def _rows(done: Review) -> Rows:
    rows: Rows = [("Round", "Pull", "UCB", "Thompson:\nthis pull", "Its\nfavourite", "Regret")]
    for index, (choice, chances) in enumerate(
        zip(done.choices, done.thompson_chances, strict=True)
    ):
        marks = zip("ABC", done.stretches, strict=False)
        mark = "".join(letter for letter, s in marks if s.first <= index + 1 <= s.last)
        tied = [str(machine + 1) for machine in done.ucb_choices[index]]
        favourites = np.flatnonzero(chances >= chances.max() - 1e-6)
        favourite = favourites[0] + 1 if len(favourites) == 1 else "tie"
        rows.append(
            (
                f"{index + 1} {mark}",
                str(choice + 1),
                ", ".join(tied) if len(tied) <= 3 else f"any of {len(tied)}",
                percent(chances[choice]),
                f"{favourite} ({percent(chances.max())})",
                _regret(done.costs[index]),
            )
        )
    return rows
