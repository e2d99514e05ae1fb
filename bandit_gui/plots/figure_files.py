"""An exportable as PNG, SVG, PDF or CSV."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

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

from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.figure_style import DOTS_PER_INCH
from bandit_gui.widgets.files import ask_to_save, file_name
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog, ask_to_save_rows

_EXACTLY = QPageSize.SizeMatchPolicy.ExactMatch
_PRINTED_BELOW = 960  # Pixels across. A figure for paper needs finer dots than a slide.
_QUICK_PIXELS = 5_000_000
_PACKER = ThreadPoolExecutor(1)


def image_of(exportable: Exportable) -> QImage:
    ratio = 4 if exportable.style and exportable.size.width() < _PRINTED_BELOW else 2
    image = QImage(exportable.size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    paint_onto(exportable, image)
    # So that a document takes it in at the size that was chosen.
    dots_per_metre = round(ratio * DOTS_PER_INCH / 0.0254)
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
    QGuiApplication.clipboard().setImage(image_of(exportable))
    tell(parent, Notice("The picture is on the clipboard."))


def save_figure(parent: QWidget, exportable: Exportable, suffix: str) -> None:
    # Taken now, since a game may play on while the dialog is open.
    name = file_name(exportable.title, suffix)

    def ask(content: bytes) -> None:
        ask_to_save(parent, "Export", name, lambda: content)

    if suffix == "csv":
        ask_to_save_rows(parent, "Export", name, exportable.rows())
    elif suffix != "png":
        ask(exported(exportable, suffix))
    else:
        image = image_of(exportable)
        packing = _PACKER.submit(_png, image)
        if image.width() * image.height() <= _QUICK_PIXELS:  # Done before a name is chosen.
            ask_to_save(parent, "Export", name, packing.result)
        else:
            dialog = StepwiseDialog(parent, "Making the picture", _awaiting(packing), ask)
            dialog.progress.setMaximum(0)  # Qt does not tell how far it has got.
            dialog.open()


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _awaiting(packing: Future[bytes]) -> Steps:
    while not wait([packing], 0.01).done:
        yield 0
    return packing.result()
