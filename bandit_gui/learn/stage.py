"""What a lesson asks of the live picture beside its text."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Step
from bandit_engine.play.game_record import GameRecord
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.services.background import Background
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.commands import Command
from bandit_gui.widgets.layouts import Card
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping

Resume = Callable[[], None]


class Stage(QWidget):
    """One stage serves every step whose scene is of its kind."""

    changed = Signal()
    game_requested = Signal(GameRecord)

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        # A click takes the game's keys back from the answer field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.commands: list[Command] = []
        self.student_games = StudentGames()  # The open lesson's.

    def show_step(self, step: Step) -> None:
        raise NotImplementedError

    def remember_view(self) -> Resume:
        """What to call, in place of `show_step`, to have this step back as it now is."""
        raise NotImplementedError

    def figures(self) -> Figures:
        raise NotImplementedError

    def go_to_round(self, round_number: int) -> None:
        """In a game that only agents play."""

    def pause(self) -> None:
        """Stop whatever moves by itself."""

    def leave(self) -> None:
        """The step is over: call off its work."""
        self.pause()


def tell_soon(widget: QWidget, notice: Notice) -> None:
    """A lesson may open before its screen is shown, and changing screens clears any notice."""
    if not widget.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):  # A preview.
        QTimer.singleShot(0, widget, lambda: tell(widget, notice))


def switched_on(options: Mapping[str, QAbstractButton]) -> frozenset[str]:
    return frozenset(name for name, button in options.items() if button.isChecked())


def switch_on(options: Mapping[str, QAbstractButton], names: frozenset[str]) -> None:
    for name, button in options.items():
        button.setChecked(name in names)


def horizon_buttons(horizons: Sequence[int], chosen: Callable[[int], object]) -> SegmentedControl:
    buttons = SegmentedControl([f"{horizon:,}" for horizon in horizons])
    for button in buttons.buttons:
        button.setAccessibleName(f"{button.text()} rounds")
    buttons.chosen.connect(chosen)
    return buttons


def control_card(*items: QWidget | None) -> Card:
    return Card(Wrapping(*items, spacing=12, margins=Card.MARGINS))
