"""A step as the class will see it, drawn to whatever size there is room for."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QEnterEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget
from shiboken6 import Shiboken

from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import Lesson, Step
from bandit_engine.lessons.rehearsing import states_of
from bandit_gui.learn.presenter.screens import projector_of
from bandit_gui.learn.slides.beat_strip import BeatStrip
from bandit_gui.learn.slides.offstage import OffstageSlide
from bandit_gui.services.background import Background
from bandit_gui.widgets.canvas import Canvas, design_area, design_point, outline_box
from bandit_gui.widgets.layouts import column
from bandit_gui.widgets.look import projector_look, theme

_LARGEST_ZOOM = 1.2  # A larger screen's slide is the same in fewer pixels, which draw sooner.
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


class SlidePreview(QWidget):
    """The slide of one step, over the strip with which a lecturer sets its beats.

    It has the shape and the look of the screen that Present would fill.
    """

    beats_edited = Signal(object)  # As BeatStrip.edited.

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.slide = OffstageSlide(background, self)
        self.picture, self.strip = _SlidePicture(self.slide), BeatStrip(self.slide)
        self.setLayout(column(self.picture, self.strip, spacing=4, shares=[1]))
        self.strip.edited.connect(self.beats_edited)

    @property
    def busy(self) -> bool:
        return self.picture.retake.isActive() or self.slide.busy

    def show_step(self, step: Step) -> None:
        slide, lesson = self.slide, Lesson("", Path(), "", "", 0, (step,))
        screen = projector_of(self).size()
        look = projector_look(screen)
        zoom = min(look.zoom, _LARGEST_ZOOM)
        slide.show_as(screen * (zoom / look.zoom), replace(look, zoom=zoom))
        if slide.stage:
            slide.revise(lesson)
        else:  # Its last beat, after which a new one goes, with all the text.
            slide.open(lesson, 0)
            slide.show_beat(states_of(step)[-1].then(Beat(lines=len(step.text.paragraphs))))
        self._set_outdated(False)
        self.picture.retake.start()

    def mark_outdated(self) -> None:
        self._set_outdated(True)

    def clear(self) -> None:
        self.slide.forget()
        self.slide.hide()
        self.picture.take()
        self.strip.clear()

    def _set_outdated(self, outdated: bool) -> None:
        self.picture.faded = outdated
        self.picture.update()
        self.strip.setEnabled(not outdated)


class _SlidePicture(Canvas):
    """A scaled picture of an unshown slide, which follows its changes and passes on clicks."""

    def __init__(self, slide: OffstageSlide) -> None:
        super().__init__(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview of the step")
        self.faded = False
        self._slide, self._picture = slide, QPixmap()
        self._pressed: QWidget | None = None
        self.retake = QTimer(self, singleShot=True, interval=60)
        self.retake.timeout.connect(self.take)
        slide.installEventFilter(self)

    def take(self) -> None:
        slide = self._slide
        self._picture = slide.picture() if slide.stage else QPixmap()
        said = f"{slide.step.title}. {slide.words.text()}" if slide.stage else ""
        self.setAccessibleDescription(said)
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and not self.retake.isActive():
            self.retake.start()
        return False

    def enterEvent(self, event: QEnterEvent) -> None:
        self._slide.show_controls(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._slide.show_controls(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        live = self._slide.stage and not self.faded and not self._picture.isNull()
        self._pressed = self._slide.childAt(self._on_slide(event)) if live else None
        self._pass_on(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pass_on(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pass_on(event)
        self._pressed = None

    def _pass_on(self, event: QMouseEvent) -> None:
        if (target := self._pressed) and Shiboken.isValid(target) and target.isVisible():
            point, on_screen = self._on_slide(event), event.globalPosition()
            self._slide.move((on_screen - point).toPoint())  # A menu then opens at the pointer.
            at, button, held = target.mapFrom(self._slide, point), event.button(), event.buttons()
            passed = QMouseEvent(event.type(), at, on_screen, button, held, event.modifiers())
            with self._slide.own_look.applied():
                QApplication.sendEvent(target, passed)

    def _on_slide(self, event: QMouseEvent) -> QPointF:
        box = self._box()
        return (design_point(event) - box.topLeft()) * self._slide.width() / box.width()

    def _box(self) -> QRectF:
        area = design_area(self)
        box = QRectF(QPointF(), QSizeF(self._slide.size()).scaled(area.size(), _KEEP_SHAPE))
        box.moveCenter(area.center())
        return box

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._picture.isNull():
            return
        box = self._box()
        pixels = painter.deviceTransform().mapRect(box).size().toSize()
        # The painter's own scaling would drop thin strokes.
        smooth = self._picture.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        painter.setOpacity(0.4 if self.faded else 1)
        painter.drawPixmap(box, smooth, QRectF(smooth.rect()))
        outline_box(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), theme().muted, 0, 1)
