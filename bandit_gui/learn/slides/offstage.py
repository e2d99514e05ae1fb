"""A slide that no screen shows, from which pictures are taken."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from bandit_gui.learn.slides.slide import Slide
from bandit_gui.services.background import Background


def offstage_slide(background: Background, owner: QWidget | None = None) -> Slide:
    """It is a window of its own, so it takes no keys and no focus."""
    slide = Slide(background)
    slide.setParent(owner, Qt.WindowType.Window)
    slide.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    slide.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    return slide


def is_at_rest(slide: Slide) -> bool:
    """Whether nothing plays, runs an experiment or waits to be drawn. Each of those has a timer."""
    return not any(timer.isActive() for timer in slide.findChildren(QTimer))
