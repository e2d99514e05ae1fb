"""An exportable as PNG, SVG, PDF or CSV."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from bandit_engine.files.spreadsheets import csv_bytes
from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.figure_style import DOTS_PER_INCH
from bandit_gui.widgets.files import ask_to_save, file_name
from bandit_gui.widgets.notice import Notice, tell

_EXACTLY = QPageSize.SizeMatchPolicy.ExactMatch
_PRINTED_BELOW = 960  # Pixels across. A figure for paper needs finer dots than a slide.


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
    if suffix == "csv":
        return csv_bytes(exportable.rows())
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == "png":
        QImageWriter(buffer, b"png").write(image_of(exportable))
    elif suffix == "svg":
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
    """Returns the type size that there was room for."""
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return exportable.paint(painter)


def copy_picture(asker: QWidget, exportable: Exportable) -> None:
    QGuiApplication.clipboard().setImage(image_of(exportable))
    tell(asker, Notice("The picture is on the clipboard."))


def save_figure(asker: QWidget, exportable: Exportable, suffix: str) -> None:
    # Taken now, since a game may play on while the dialog is open.
    content = exported(exportable, suffix)
    ask_to_save(asker, "Export", file_name(exportable.title, suffix), lambda: content)
