"""The stages that hold still: a PDF's page, and a picture."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.errors import InputError
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.pixels import Pixels
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import NoScene, PdfScene, PictureScene, Step
from bandit_gui.learn.stage import Resume, Stage
from bandit_gui.services.background import Background
from bandit_gui.widgets.look import look, scaled, theme

# A function from a width and a height to pixels, and the arguments that come before those.
_Drawing = tuple[Callable[..., Pixels], *tuple[int, ...]]

# It touches no Qt. A process would need its own copy of the PDF, and seconds to start.
_DRAWER = ThreadPoolExecutor(1, "drawing")
_ON_PAPER = 2.5  # Pixels to a design unit, in a handout.


class StillStage(Stage):
    """Shows a drawing whole, made for the very pixels that it covers."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(scaled(160), scaled(120))
        self._step: Step | None = None
        self._drawn: dict[_Drawing, Future[Pixels]] = {}
        self._drawn_for, self._ratio = (0, 0), 1.0
        self._ahead = QTimer(self, singleShot=True, interval=0)
        self._ahead.timeout.connect(self._draw_ahead)

    def show_step(self, step: Step) -> None:
        self._step = step
        self._describe(step)
        self.update()

    def remember_view(self) -> Resume:
        assert self._step is not None
        return partial(self.show_step, self._step)

    def figures(self) -> Figures:
        return Figures(NoScene(), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._step is None:
            return
        with QPainter(self) as painter:
            on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster
            self._ratio = self.devicePixelRatioF() if on_pixels else _ON_PAPER / look().zoom
            try:
                pixels = self._order(self._drawings(self._step)[0]).result()
            except InputError as error:
                painter.setPen(theme().muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, str(error))
                return
            image = QImage(
                pixels.content, pixels.width, pixels.height, QImage.Format.Format_RGBX8888
            )
            image.setDevicePixelRatio(ratio := self._ratio)
            width, height = self._drawn_for
            corner = QPointF((width - pixels.width) // 2, (height - pixels.height) // 2)
            painter.drawImage(corner / ratio, image)
            if self._has_edge(self._step):
                edge = QRectF(corner / ratio, image.deviceIndependentSize())
                painter.setPen(QPen(QColor(theme().muted), 1))
                painter.drawRect(edge.adjusted(0, 0, -1, -1))
        self._ahead.start()

    def _has_edge(self, step: Step) -> bool:
        return False

    def _describe(self, step: Step) -> None:
        raise NotImplementedError

    def _drawings(self, step: Step) -> list[_Drawing]:
        """The step's own drawing, then those that may be wanted next."""
        raise NotImplementedError

    def _order(self, drawing: _Drawing) -> Future[Pixels]:
        """The drawing at the present size, which is begun unless it is made or under way."""
        assert self._step is not None
        size = round(self.width() * self._ratio), round(self.height() * self._ratio)
        wanted = self._drawings(self._step) if size == self._drawn_for else []
        for stale in self._drawn.keys() - wanted:
            self._drawn.pop(stale).cancel()
        self._drawn_for = size
        if drawing not in self._drawn:
            draw, *arguments = drawing
            self._drawn[drawing] = _DRAWER.submit(draw, *arguments, *size)
        return self._drawn[drawing]

    def _draw_ahead(self) -> None:
        for drawing in self._drawings(self._step) if self._step else ():
            self._order(drawing)


class PdfStage(StillStage):
    """A page of a PDF. Its neighbours are drawn while it is on show."""

    def _has_edge(self, step: Step) -> bool:
        """A white page would float on a white slide that it does not fill."""
        return step.has_words

    def _describe(self, step: Step) -> None:
        words = ""
        with suppress(InputError):  # Painting says so.
            words = _pdf_of(step).text(step.page).words
        self.setAccessibleName(f"Page {step.page + 1}")
        self.setAccessibleDescription(words)

    def _drawings(self, step: Step) -> list[_Drawing]:
        pdf, pages = _pdf_of(step), (step.page + turns for turns in (0, 1, -1, 2))
        return [(pdf.draw, page) for page in pages if 0 <= page < len(pdf)]


class PictureStage(StillStage):
    """A picture, with its description for those who cannot see it."""

    def _describe(self, step: Step) -> None:
        assert isinstance(step.scene, PictureScene)
        self.setAccessibleName("Picture")
        self.setAccessibleDescription(step.scene.description)

    def _drawings(self, step: Step) -> list[_Drawing]:
        assert isinstance(step.scene, PictureScene)
        return [(step.scene.picture.draw,)]


def _pdf_of(step: Step) -> Pdf:
    assert isinstance(step.scene, PdfScene)
    return step.scene.pdf
