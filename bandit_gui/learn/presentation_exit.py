"""The way out of a presentation, and the way back in after a slip."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_gui.learn.host_window import host_of
from bandit_gui.learn.lecturing import Lecturing
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.learn.stage import tell_soon
from bandit_gui.widgets.notice import Notice


class PresentationExit(QObject):
    """Returns to the page and the look from before the slides, and knows where they stopped."""

    def __init__(
        self, screen: QWidget, presentation: Presentation, view: LessonView, lecturing: Lecturing
    ) -> None:
        super().__init__(screen)
        self._screen, self._presentation = screen, presentation
        self._view, self._lecturing = view, lecturing
        self._go_back: Callable[[], object] = lambda: None
        self._stopped_at: object = None
        self._was_projecting = False

    def lead_to(self, go_back: Callable[[], object]) -> None:
        """As the slides begin, say what shows the page that they replace."""
        self._go_back, self._was_projecting = go_back, host_of(self._screen).display.projecting

    def end_in_place(self) -> None:
        """End any presentation without going back, since another page is on its way."""
        if self._presentation.active:
            self._go_back = lambda: None
            self._presentation.end()

    def take(self) -> None:
        presentation, display = self._presentation, host_of(self._screen).display
        self._go_back()
        if display.projecting and not self._was_projecting:
            display.toggle_projector()
        if presentation.isHidden() and not presentation.at_end:
            self._stopped_at = self._whereabouts()
            text = f"You stopped at step {presentation.slide.index + 1}."
            tell_soon(self._screen, Notice(text, "Carry on", presentation.carry_on, seconds=30))

    def forget_stop(self) -> None:
        self._stopped_at = None

    def can_carry_on(self) -> bool:
        """One button of a remote sends Esc and F5 in turn, so a slip must be easy to take back."""
        return self._stopped_at is not None and self._stopped_at == self._whereabouts()

    def _whereabouts(self) -> object:
        """What changes when the lecturer goes to another step, or edits the presented file."""
        edited = None
        with suppress(OSError):
            edited = self._presentation.slide.lesson.path.stat().st_mtime_ns
        editor = self._lecturing.editor_in_use
        return edited, self._view.index, (editor.draft, editor.index) if editor else None
