"""An exportable as PNG, SVG, PDF or CSV."""

from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from bandit_engine.charts.chart import Chart
from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.figure_style import DOTS_PER_INCH
from bandit_gui.widgets.files import (
    ask_to_save,
    ask_where_to_save,
    file_name,
    reporting,
    save_and_tell,
)
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog, ask_to_save_rows

_EXACTLY = QPageSize.SizeMatchPolicy.ExactMatch
_PRINTED_BELOW = 960  # Pixels across. A figure for paper needs finer dots than a slide.
_QUICK_PIXELS, _QUICK_SERIES = 5_000_000, 15
_MAKING = "Making the picture"
_PACKER = ThreadPoolExecutor(1)


def image_of(exportable: Exportable) -> QImage:
    image = _blank_image(exportable)
    paint_onto(exportable, image)
    return _with_resolution(image)


def image_steps(exportable: Exportable) -> Generator[float, None, QImage]:
    """`image_of` in steps. It yields the share that is done."""
    image = _blank_image(exportable)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield from exportable.painting(painter)
    return _with_resolution(image)


def _ratio(exportable: Exportable) -> int:
    return 4 if exportable.style and exportable.size.width() < _PRINTED_BELOW else 2


def _is_large(exportable: Exportable) -> bool:
    pixels = exportable.size * _ratio(exportable)
    series = len(exportable.body.series) if isinstance(exportable.body, Chart) else 0
    return pixels.width() * pixels.height() > _QUICK_PIXELS or series > _QUICK_SERIES


def _blank_image(exportable: Exportable) -> QImage:
    image = QImage(exportable.size * _ratio(exportable), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_ratio(exportable))
    return image


def _with_resolution(image: QImage) -> QImage:
    """So that a document takes it in at the size that was chosen."""
    dots_per_metre = round(image.devicePixelRatio() * DOTS_PER_INCH / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def exported(exportable: Exportable, suffix: str) -> bytes:
    if suffix == "png":
        return _png(image_of(exportable))
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == "svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default cannot clip.
        drawing.setOutputDevice(buffer)
        drawing.setTitle(exportable.title)
        drawing.setResolution(DOTS_PER_INCH)
        drawing.setSize(exportable.size)
        drawing.setViewBox(QRect(QPoint(), exportable.size))
        paint_onto(exportable, drawing)
    else:
        document = QPdfWriter(buffer)
        document.setTitle(exportable.title)
        document.setResolution(DOTS_PER_INCH)
        inches = QSizeF(exportable.size) / DOTS_PER_INCH
        document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", _EXACTLY))
        document.setPageMargins(QMarginsF())
        paint_onto(exportable, document)
    return bytes(buffer.data().data())


def paint_onto(exportable: Exportable, device: QPaintDevice) -> float:
    """Paint the figure on `device`. Returns the type size that there was room for."""
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return exportable.paint(painter)


def copy_picture(parent: QWidget, exportable: Exportable) -> None:
    def copy(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        tell(parent, Notice("The picture is on the clipboard."))

    if _is_large(exportable):
        StepwiseDialog(parent, _MAKING, image_steps(exportable), copy).open()
    else:
        copy(image_of(exportable))


def save_figure(parent: QWidget, exportable: Exportable, suffix: str) -> None:
    # Taken now, since a game may play on while the dialog is open.
    name = file_name(exportable.title, suffix)

    def ask(content: bytes) -> None:
        ask_to_save(parent, "Export", name, lambda: content)

    if suffix == "csv":
        ask_to_save_rows(parent, "Export", name, exportable.rows())
    elif suffix != "png":
        ask(exported(exportable, suffix))
    elif _is_large(exportable):
        _show_packing(parent, _png_steps(exportable), ask)
    else:  # It is packed while a name is chosen.
        packing = _PACKER.submit(_png, image_of(exportable))
        ask_where_to_save(parent, "Export", name, partial(_save_when_packed, parent, packing))


def _save_when_packed(parent: QWidget, packing: Future[bytes], path: Path) -> None:
    def save(content: bytes) -> None:
        reporting(parent, partial(save_and_tell, parent, path, content))

    if packing.done():
        save(packing.result())
    else:
        _show_packing(parent, _waiting_for(packing), save)


def _show_packing(parent: QWidget, steps: Steps, then: Callable[[bytes], object]) -> None:
    dialog = StepwiseDialog(parent, _MAKING, steps, then)
    dialog.progress.setMaximum(0)  # Qt does not tell how far its packing has got.
    dialog.open()


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _png_steps(exportable: Exportable) -> Steps:
    return (yield from _waiting_for(_PACKER.submit(_png, (yield from image_steps(exportable)))))


def _waiting_for(packing: Future[bytes]) -> Steps:
    while not wait([packing], 0.01).done:
        yield 0
    return packing.result()
