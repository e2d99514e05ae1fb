"""“Add this screen to a lesson”, for whichever screen is in front."""

from collections.abc import Callable
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_gui.lab.screen import LabScreen
from bandit_gui.learn.editor.add_dialog import AddDialog
from bandit_gui.learn.editor.screen_capture import capture_plot, capture_stage, capture_view
from bandit_gui.learn.screen import LearnScreen
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.files import reporting


def add_to_lesson(screen: Screen, home: Path, edit: Callable[[Path, int], object]) -> None:
    screen.pause()
    reporting(screen, lambda: AddDialog(screen, OwnLessons(home), _capture(screen), edit).open())


def _capture(screen: Screen) -> Capture:
    if isinstance(screen, PlayScreen):
        return capture_view(screen.controller, screen.view)
    if isinstance(screen, LabScreen):
        if screen.form_is_wrong:
            raise InputError("Mend the field that is marked in red, then add this screen.")
        return capture_plot(screen.plot)
    if isinstance(screen, LearnScreen) and screen.view.stage:
        return capture_stage(screen.view.stage)
    raise InputError("There is no game or experiment here. Show one in Play or the Lab first.")
