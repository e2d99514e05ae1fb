"""The coach beside a game that a person has finished."""

from typing import cast

from PySide6.QtWidgets import QBoxLayout

from bandit_engine.arcade.coach import Remark
from bandit_gui.game.controller import Controller
from bandit_gui.teach.coach import CoachPanel
from bandit_gui.widgets.labels import label

# These means need not have been drawn as perfect play assumes, and the true ones are on show.
_BASIS = "Judged by what you saw, with any chance equally likely."


class GameCoach(CoachPanel):
    """A CoachPanel for the controller's game, whose links move the cursor."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: tuple[Remark, ...] | None = None
        self.linked_round: int | None = None  # Where a remark's link last put the cursor.
        self.basis = label(_BASIS, "muted", wrap=True)
        cast(QBoxLayout, self.layout()).addWidget(self.basis)
        self.round_chosen.connect(self._show_round)
        controller.opened.connect(self._forget)

    @property
    def is_looking_back(self) -> bool:
        return self.isVisible() and self._controller.snapshot.round == self.linked_round

    def judge(self) -> None:
        """Show the remarks on the person's pulls, unless they are shown already."""
        if (remarks := self._controller.remarks()) != self._shown:
            self._shown, self.linked_round = remarks, None
            self.show_remarks(remarks, self._controller.snapshot.setting.words)
            self.basis.setVisible(any(remark.kind.judges for remark in remarks))

    def _forget(self) -> None:
        self._shown = None

    def _show_round(self, number: int) -> None:
        self.linked_round = number - 1
        self._controller.follow(0)
        self._controller.seek(number - 1)
