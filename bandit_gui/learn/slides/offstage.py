"""A slide that no screen shows, from which pictures are taken."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons import Lesson
from bandit_engine.lessons.beats import Beat
from bandit_gui.learn.slides.slide import Slide
from bandit_gui.services.background import Background
from bandit_gui.widgets.look import Look
from bandit_gui.widgets.own_look import OwnLook


class OffstageSlide(Slide):
    """It is a window of its own, so it takes no keys and no focus, and may have its own look."""

    def __init__(self, background: Background, owner: QWidget | None = None) -> None:
        super().__init__(background)
        self.setParent(owner, Qt.WindowType.Tool)  # Any other window closes a menu as it opens.
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.own_look = OwnLook(self)

    def show_as(self, size: QSize, look: Look) -> None:
        self.own_look.set_look(look)
        with self.own_look.applied():
            self.resize(size)
            self.show()

    def picture(self) -> QPixmap:
        with self.own_look.applied():
            self.own_look.finish_layouts()  # The event loop takes a turn for each pass.
            return self.grab()

    def open(self, lesson: Lesson, index: int, beat: int = 0) -> None:
        with self.own_look.applied():
            super().open(lesson, index, beat)

    def revise(self, lesson: Lesson) -> None:
        with self.own_look.applied():
            super().revise(lesson)

    def show_beat(self, beat: Beat) -> None:
        with self.own_look.applied():
            super().show_beat(beat)

    def show_controls(self, shown: bool) -> None:
        with self.own_look.applied():
            super().show_controls(shown)

    def press(self, key: str) -> None:
        """Do what the key would do to the game."""
        with self.own_look.applied():
            for command in self.stage.commands if self.stage else ():
                if key in command.keys:
                    command.trigger()


def is_at_rest(slide: Slide) -> bool:
    """Whether nothing plays, runs an experiment or waits to be drawn. Each of those has a timer."""
    return not any(timer.isActive() for timer in slide.findChildren(QTimer))
