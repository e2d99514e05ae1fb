"""A step as the class will see it, drawn to whatever size there is room for."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.lessons.lesson import Lesson, Step
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.canvas import Canvas, outline_box
from bandit_gui.widgets.look import scaled, theme

_SLIDE = (1100, 580)  # In design units: what the projector view leaves below the header.


class SlidePreview(Canvas):
    """A scaled picture of one step as the projector will show it.

    The slide is a window that is never shown, so it takes no keys and no focus.
    """

    def __init__(self, background: Background) -> None:
        super().__init__(300, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview of the step")
        self.slide = LessonView(background)
        self.slide.setParent(self, Qt.WindowType.Window)
        self.slide.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.slide.setContentsMargins(*[GUTTER] * 4)
        self.slide.hide_navigation()
        self.slide.installEventFilter(self)
        self._picture, self._outdated = QPixmap(), False
        self._retake = QTimer(self, singleShot=True, interval=60)
        self._retake.timeout.connect(self._take_picture)

    @property
    def busy(self) -> bool:
        return self._retake.isActive() or self.slide.formula_queue.busy

    def show_step(self, step: Step) -> None:
        self._outdated = False
        self.slide.resize(scaled(_SLIDE[0]), scaled(_SLIDE[1]))
        self.slide.show()
        self.slide.revise(Lesson("", Path(), "", "", 0, (step,)))
        self.setAccessibleDescription(f"{step.title}. {self.slide.page.prose.text()}")
        self._retake.start()

    def mark_outdated(self) -> None:
        self._outdated = True
        self.update()

    def clear(self) -> None:
        self.slide.leave()
        self.slide.forget()
        self.slide.hide()
        self._picture = QPixmap()
        self.setAccessibleDescription("")
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and not self._retake.isActive():
            self._retake.start()
        return False

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._picture.isNull():
            return
        size = QSizeF(self._picture.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(
            area.center().x() - size.width() / 2,
            (area.height() - size.height()) / 2,
            size.width(),
            size.height(),
        )
        pixels = painter.deviceTransform().mapRect(box).size().toSize()
        # The painter's own scaling would drop thin strokes.
        smooth = self._picture.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        painter.setOpacity(0.4 if self._outdated else 1)
        painter.drawPixmap(box, smooth, QRectF(smooth.rect()))
        outline_box(painter, box.adjusted(1, 1, -1, -1), theme().muted, 6, 1)

    def _take_picture(self) -> None:
        if self.slide.stage:
            self._picture = self.slide.grab()
            self.update()
