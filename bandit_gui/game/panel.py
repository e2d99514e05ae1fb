"""The base class of the game view's cards."""

from typing import Any

from PySide6.QtWidgets import QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.slide_plan import Need
from bandit_gui.widgets.layouts import Card


class Panel(Card):
    """A card of the game view, which is redrawn from each of the controller's snapshots."""

    grows = True  # Whether it takes a share of the spare height.
    on_slide = False

    def __init__(self, controller: Controller, *options: Any) -> None:
        """`options` are for a panel that is a ChartCard too."""
        super().__init__(*options)
        self.controller = controller
        controller.changed.connect(self.show_snapshot)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def set_wanted(self, wanted: bool) -> None:
        self.setVisible(wanted)

    def fit_lesson(self) -> None:
        """Adapt to a lesson, which has only a narrow column and chooses the tool itself."""

    def fit_slide(self) -> list[QWidget]:
        """Adapt to a slide, and give up the controls, which float over it."""
        self.on_slide = True
        return []

    def slide_need(self) -> Need:
        return Need(220, is_chart=True, in_column=240)
