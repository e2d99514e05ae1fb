"""What a lesson asks of the live picture beside its text."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Step
from bandit_engine.play.game_record import GameRecord
from bandit_gui.learn.control_strip import ControlStrip
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.plots.export import ExportButton
from bandit_gui.services.background import Background
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.commands import Command
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.layouts import Card
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping
from bandit_gui.widgets.restyling import LazyPage
from bandit_gui.widgets.sliders import SliderField

Resume = Callable[[], None]


class Stage(LazyPage):
    """The live picture beside a step's text. One stage serves all scenes of its kind."""

    changed = Signal()
    game_requested = Signal(GameRecord)
    wraps_words = False  # On a slide, it also takes the room under a column of words.

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        # A click takes the game's keys back from the answer field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.commands: list[Command] = []
        self.student_games = StudentGames()  # The open lesson's.
        self.strip: ControlStrip | None = None  # Only on a slide.

    def show_step(self, step: Step) -> None:
        raise NotImplementedError

    def remember_view(self) -> Resume:
        """Return a function that restores this step as it now is, in place of `show_step`."""
        raise NotImplementedError

    def figures(self) -> Figures:
        """The live values that the step's text, task and question may refer to."""
        raise NotImplementedError

    def fit_slide(self) -> None:
        """Lay out for a slide from now on, where what the step is about gets the room."""
        self.strip = ControlStrip(self)
        for export in self.findChildren(ExportButton):
            export.hide()

    def leave_corner(self, words: QSize) -> None:
        """If it wraps the words, keep clear of this much of the top left corner."""

    def show_controls(self, shown: bool) -> None:
        """On a slide, controls show only while the pointer moves. Nothing else may shift."""
        if self.strip:
            self.strip.set_wanted(shown)

    def beat(self) -> Beat:
        """The stage's part of the state that is on show."""
        return Beat()

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        """Go to the stage's part of that state: at once, or `playing` the rounds on the way."""
        if self.strip:
            self.strip.end_typing()

    def go_to_round(self, round_number: int) -> None:
        """Move to this round, if the stage shows a game that only agents play."""

    def pause(self) -> None:
        """Stop whatever moves by itself."""

    def leave(self) -> None:
        """Stop the step's playback and background work."""
        self.pause()


def tell_soon(widget: QWidget, notice: Notice) -> None:
    """Show a notice on the next turn of the event loop, except in a preview.

    A lesson may open before its screen is shown, and changing screens clears any notice.
    """
    if not widget.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):  # A preview.
        QTimer.singleShot(0, widget, lambda: tell(widget, notice))


def switched_on(options: Mapping[str, QAbstractButton]) -> frozenset[str]:
    return frozenset(name for name, button in options.items() if button.isChecked())


def switch_on(options: Mapping[str, QAbstractButton], names: frozenset[str]) -> None:
    for name, button in options.items():
        button.setChecked(name in names)


def withheld(options: Mapping[str, QAbstractButton], step: Step) -> list[QAbstractButton]:
    return [button for name, button in options.items() if not step.offers_switch(name)]


def slider_value(slider: SliderField | None) -> float | None:
    """The slider's value, or None if there is none or its text is no number."""
    with suppress(Complaint):
        return slider.value() if slider else None
    return None


def slide_to(slider: SliderField | None, value: float | None) -> None:
    """Set the slider as if by hand, if there are both and they differ."""
    if slider and value is not None and value != slider_value(slider):
        slider.set_text(f"{value:.12g}")
        slider.edited.emit()


def horizon_buttons(horizons: Sequence[int], chosen: Callable[[int], object]) -> SegmentedControl:
    buttons = SegmentedControl([f"{horizon:,}" for horizon in horizons])
    for button in buttons.buttons:
        button.setAccessibleName(f"{button.text()} rounds")
    buttons.chosen.connect(chosen)
    return buttons


def control_card(*items: QWidget | None) -> Card:
    return Card(Wrapping(*items, spacing=12, margins=Card.MARGINS))
