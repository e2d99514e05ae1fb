"""The window that the lecturer sees while the class sees the slide."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QLocale, QRectF, QSizeF, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_gui.learn.presenter.parts import VIEW, Caption, Notes, Thumbnail, dark
from bandit_gui.learn.presenter.pictures import SlidePictures
from bandit_gui.learn.presenter.relay import relay_key
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.services.background import Background
from bandit_gui.widgets.canvas import RIGHT

_MARGIN, _CAPTION, _FOOT = 24, 44, 84
_AFTER_THE_SLIDE_MS = 30  # The class sees a press first.
_KEYS = "X  swaps the screens      B  blanks the slide      Esc  stops"


class PresenterView(QWidget):
    """Shows the slide, what the next press brings, the notes and two clocks."""

    restart_requested = Signal()  # Of the time elapsed.

    def __init__(
        self, presentation: Presentation, background: Background, seconds: Callable[[], float]
    ) -> None:
        """`seconds` gives the time elapsed."""
        super().__init__()
        self.setWindowTitle("Presenter")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._presentation, self._seconds = presentation, seconds
        self._shape = QSizeF()  # Of the projector, as laid out.
        self.place, self.coming_place = Caption(self, 22, strong=True), Caption(self, 22)
        self.now = Thumbnail(self, "What the class sees")
        self.coming = Thumbnail(self, "What the next press brings")
        self.notes = Notes(self)
        self.elapsed, self.time = (Caption(self, 44, strong=True, align=RIGHT) for _ in range(2))
        self.elapsed.setCursor(Qt.CursorShape.PointingHandCursor)
        self.elapsed.clicked.connect(self.restart_requested)
        self._elapsed_title, self._time_title = (Caption(self, 15, align=RIGHT) for _ in range(2))
        self._elapsed_title.setText("Elapsed (click to restart)")
        self._time_title.setText("Time")
        self.beat, self._keys = Caption(self, 30, strong=True), Caption(self, 15)
        self._keys.setText(_KEYS)
        self.pictures = SlidePictures(self, presentation, background)
        self.pictures.now_changed.connect(self._show_now)
        self.pictures.coming_changed.connect(self._show_coming)
        self._following = QTimer(self, singleShot=True, interval=_AFTER_THE_SLIDE_MS)
        self._following.timeout.connect(self._show_place)
        presentation.changed.connect(self._following.start)
        self._tick = QTimer(self, interval=200)
        self._tick.timeout.connect(self.show_clocks)
        self._tick.start()
        self._show_place()
        self.show_clocks()

    def discard(self) -> None:
        self.pictures.stop()
        self._following.blockSignals(True)
        self.hide()
        self.deleteLater()

    def show_clocks(self) -> None:
        minutes, seconds = divmod(int(self._seconds()), 60)
        hours = f"{minutes // 60}:" if minutes >= 60 else ""
        self.elapsed.setText(f"{hours}{minutes % 60:02}:{seconds:02}")
        self.time.setText(QLocale.system().toString(QTime.currentTime(), _short_time()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            relay_key(event, self._presentation.window())
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._presentation.end()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(dark().window))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """The two slides side by side, the notes under them, and the clocks at the foot."""
        unit = max(min(self.width() / VIEW.width(), self.height() / VIEW.height()), 0.01)
        width, height = self.width() / unit, self.height() / unit
        self._shape = shape = QSizeF(self._presentation.window().size())
        keep = Qt.AspectRatioMode.KeepAspectRatio
        top, foot = _CAPTION + 8, height - _FOOT - 8
        now = QRectF(_MARGIN, top, 0, 0)
        now.setSize(shape.scaled(0.58 * width, foot - top, keep))
        right = now.right() + _MARGIN
        column = width - _MARGIN - right
        coming = QRectF(right, top, 0, 0)
        coming.setSize(shape.scaled(column, 0.48 * (foot - top), keep))
        # The notes take the larger of the two spaces that are left.
        below = QRectF(_MARGIN, now.bottom() + 16, width - 2 * _MARGIN, foot - now.bottom() - 16)
        beside = QRectF(right, coming.bottom() + 16, column, foot - coming.bottom() - 16)
        notes = max(below, beside, key=lambda box: box.width() * box.height())
        clock = width - _MARGIN - 230
        for part, box in (
            (self.place, QRectF(_MARGIN, 8, now.width(), _CAPTION)),
            (self.coming_place, QRectF(right, 8, column, _CAPTION)),
            (self.now, now),
            (self.coming, coming),
            (self.notes, notes),
            (self.beat, QRectF(_MARGIN, foot + 10, clock - 250, 48)),
            (self._keys, QRectF(_MARGIN, foot + 58, clock - 250, 22)),
            (self.elapsed, QRectF(clock - 220, foot + 6, 210, 52)),
            (self._elapsed_title, QRectF(clock - 220, foot + 58, 210, 22)),
            (self.time, QRectF(clock, foot + 6, 230, 52)),
            (self._time_title, QRectF(clock, foot + 58, 230, 22)),
        ):
            part.place(box, unit)

    def _show_now(self) -> None:
        if self._shape != QSizeF(self._presentation.window().size()):
            self._lay_out()
        self.now.show_picture(self.pictures.now)

    def _show_coming(self) -> None:
        self.coming.show_picture(self.pictures.coming)

    def _show_place(self) -> None:
        presentation = self._presentation
        slide, blank, at_end = presentation.slide, presentation.blank, presentation.at_end
        steps = slide.lesson.steps
        self._show_coming()
        self.place.setText("The end" if at_end else slide.step.title)
        beats = f" · beat {slide.beat_index + 1} of {slide.beat_count}"
        shown = beats if slide.beat_count > 1 else ""
        self.beat.setText(f"Step {slide.index + 1} of {len(steps)}{shown}")
        self.now.setText(
            f"The screen is {blank.name.lower()}.\nAny key shows the slide." if blank else ""
        )
        self.notes.setText("" if at_end else slide.step.notes.strip())
        coming = None if at_end or not slide.stage else slide.coming
        self.coming.setText("" if coming else "Esc stops" if at_end else "The end")
        if not coming:
            self.coming_place.setText("Next")
        elif coming[0] == slide.index:
            self.coming_place.setText(f"Next: beat {coming[1] + 1}")
        else:
            self.coming_place.setText(f"Next: {steps[coming[0]].title}")


def _short_time() -> str:
    """Hours and minutes, as the system writes them."""
    has_halves = "a" in QLocale.system().timeFormat(QLocale.FormatType.ShortFormat).lower()
    return "h:mm AP" if has_halves else "HH:mm"
