"""The notice by which another screen leads back to the open lesson or the slides."""

from functools import partial

from bandit_engine.play.game_record import GameRecord
from bandit_gui.learn.host_window import host_of
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.notice import Notice, tell


class WayBack:
    """Sends a step's run to Play, and offers the way back from there or from any other screen."""

    def __init__(self, screen: Screen, view: LessonView, presentation: Presentation) -> None:
        self._screen, self._view, self._presentation = screen, view, presentation
        view.game_requested.connect(self._open_run)
        presentation.slide.game_requested.connect(self._open_run)

    def offer(self, text: str = "") -> None:
        if self._screen.isHidden() and (self._view.stage or self._presentation.active):
            text = text or f"Step {self._step_of_lesson()} is waiting."
            back = partial(host_of(self._screen).show_screen, "learn")
            tell(self._screen, Notice(text, "Back to the lesson", back, seconds=3600))

    def _open_run(self, record: GameRecord) -> None:
        self._screen.game_requested.emit(record)
        self.offer(f"This run is from step {self._step_of_lesson()}.")

    def _step_of_lesson(self) -> str:
        shown = self._view if self._view.stage else self._presentation.slide
        return f"{shown.index + 1} of “{shown.lesson.title}”"
