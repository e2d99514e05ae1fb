"""An exportable as PNG, SVG, PDF or CSV, and the menu that offers them."""

from collections.abc import Callable
from functools import partial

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

from bandit_engine.files.spreadsheets import csv_bytes
from bandit_gui.plots.exportable import Exportable
from bandit_gui.widgets.commands import Command, Group, show_menu
from bandit_gui.widgets.controls import keep_room
from bandit_gui.widgets.files import ask_to_save, file_name
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.numbers import NumbersDialog

_PIXEL_RATIO = 2
_DOTS_PER_INCH = 96


def image_of(exportable: Exportable) -> QImage:
    image = QImage(exportable.size * _PIXEL_RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PIXEL_RATIO)
    _paint(exportable, image)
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
        drawing.setSize(exportable.size)
        drawing.setViewBox(QRect(QPoint(), exportable.size))
        _paint(exportable, drawing)
    else:
        document = QPdfWriter(buffer)
        document.setTitle(exportable.title)
        document.setResolution(_DOTS_PER_INCH)
        inches = QSizeF(exportable.size) / _DOTS_PER_INCH
        document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch))
        document.setPageMargins(QMarginsF())
        _paint(exportable, document)
    return bytes(buffer.data().data())


def _paint(exportable: Exportable, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRect(QPoint(), exportable.size), theme().card)
        exportable.paint(painter)


class ExportButton(IconButton):
    def __init__(self, what: str, exportable: Callable[[], Exportable]) -> None:
        super().__init__("more", f"Numbers and export: {what}", self._show_menu, 26)
        self._exportable = exportable
        keep_room(self)

    def _show_menu(self) -> None:
        commands = [
            Command(Group.NONE, "Show the numbers", (), self._show_numbers),
            Command(Group.NONE, "Copy the picture", (), self._copy),
            *(
                Command(Group.NONE, f"Save as {suffix.upper()}…", (), partial(self.save_as, suffix))
                for suffix in ("png", "svg", "pdf", "csv")
            ),
        ]
        show_menu(self, commands)

    def _show_numbers(self) -> None:
        exportable = self._exportable()
        NumbersDialog(self, exportable.title, exportable.rows()).open()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(image_of(self._exportable()))
        tell(self, Notice("The picture is on the clipboard."))

    def save_as(self, suffix: str) -> None:
        # Taken now, since a game may play on while the dialog is open.
        exportable = self._exportable()
        content = exported(exportable, suffix)
        ask_to_save(self, "Export", file_name(exportable.title, suffix), lambda: content)
