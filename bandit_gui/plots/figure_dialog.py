"""Choosing a figure's size, type size, words and background, with a preview."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import exact
from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.figure_files import copy_picture, paint_onto, save_figure
from bandit_gui.plots.figure_style import CENTIMETRES, POINTS, FigureStyle, KeptStyle
from bandit_gui.plots.figure_words import FigureWords
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.canvas import Canvas, outline_box
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, SwitchField, check_all, combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row
from bandit_gui.widgets.look import theme

# Width and height in centimetres, and type size in points.
_SIZES = {
    "Slide, 16 by 9": (33.87, 19.05, 14),
    "Slide, 4 by 3": (25.4, 19.05, 14),
    "Half a slide": (16, 14, 14),
    "Paper, full width": (16, 9, 9),
    "Paper, one column": (8.5, 6.4, 8),
}
_SUFFIXES = ("png", "svg", "pdf")
_PREVIEW_PIXELS = 1400


class FigureDialog(Dialog):
    """Asks for a figure's style, previews it, and saves or copies the picture."""

    def __init__(self, parent: QWidget, exportable: Exportable) -> None:
        super().__init__(parent, "Make a figure", "Save…")
        self._parent = parent
        style = exportable.style or FigureStyle()
        self.sizes = combo("Size", [*_SIZES, "Another size"])
        self.measures: list[Field[float]] = [
            Field(title, partial(_read_within, span, unit), exact(value))
            for title, span, unit, value in (
                ("Width (cm)", CENTIMETRES, "cm", style.width),
                ("Height (cm)", CENTIMETRES, "cm", style.height),
                ("Type size (pt)", POINTS, "pt", style.type_size),
            )
        ]
        self.words = FigureWords(exportable)
        self.titled = SwitchField("Show the title", style.titled)
        self.white = SwitchField("White background", style.white)
        self.preview, self.remark = _Preview(), label(role="muted")
        self.format = SegmentedControl([suffix.upper() for suffix in _SUFFIXES])
        sizes = column(label("Size", "muted"), self.sizes, spacing=3)
        sizes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.set_body(
            row(sizes, *self.measures, shares=[2, 1, 1, 1]),
            self.words,
            row(self.titled, self.white, STRETCH, spacing=20),
            self.preview,
            row(self.remark, STRETCH, Button("Copy the picture", self._copy), self.format),
        )
        for field in self.measures:
            field.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self._show_preview)
        others = self.words.edited, self.titled.edited, self.white.edited
        for edited in (*(field.edited for field in self.measures), *others):
            edited.connect(self._typing.start)
        self.sizes.activated.connect(self._take_size)
        self._show_preview()
        self.fit(680, 700)

    def accept(self) -> None:
        if figure := self._chosen():
            super().accept()
            save_figure(self._parent, figure, _SUFFIXES[self.format.index])

    def _copy(self) -> None:
        if figure := self._chosen():
            super().accept()
            copy_picture(self._parent, figure)

    def _chosen(self) -> Exportable | None:
        figure, stored = self._figure(), KeptStyle.of(self)
        if figure and figure.style and stored:
            stored.keep(figure.style)
        return figure

    def _figure(self) -> Exportable | None:
        with suppress(Complaint):
            check_all(field.value for field in self.measures)
            width, height, type_size = (field.value() for field in self.measures)
            style = FigureStyle(width, height, type_size, self.white.value(), self.titled.value())
            return replace(self.words.figure(), style=style)
        return None

    def _take_size(self) -> None:
        if (index := self.sizes.currentIndex()) < len(_SIZES):
            measures = list(_SIZES.values())[index]
            for field, value in zip(self.measures, measures, strict=True):
                field.edit.setText(exact(value))
            self._show_preview()

    def _show_preview(self) -> None:
        figure = self._figure()
        if figure is None or (style := figure.style) is None:
            return
        sides = [measures[:2] for measures in _SIZES.values()] + [(style.width, style.height)]
        self.sizes.setCurrentIndex(sides.index(sides[-1]))
        self.words.title.setEnabled(style.titled)
        ratio = _PREVIEW_PIXELS / max(figure.size.width(), figure.size.height())
        ratio = max(1, ratio)  # Qt paints no image with a smaller one.
        image = QImage(figure.size * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        points = paint_onto(figure, image)
        shrunk = points < style.type_size - 0.05
        self.remark.setText(f"At this size there is room for {points:.1f} pt." if shrunk else "")
        self.preview.show_image(image)


class _Preview(Canvas):
    def __init__(self) -> None:
        super().__init__(300, 160)
        self.setAccessibleName("Preview of the figure")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.image = QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        box, room = QRectF(), area.adjusted(1, 1, -1, -1).size()
        box.setSize(QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(area.center())
        # The painter's own scaling skips pixels, and thin lines with them.
        pixels = (box.size() * painter.deviceTransform().m11()).toSize()
        smoothly = Qt.TransformationMode.SmoothTransformation
        painter.drawImage(box, self.image.scaled(pixels, mode=smoothly))
        outline_box(painter, box, theme().muted, 0, 1)


def _read_within(span: tuple[int, int], unit: str, text: str) -> float:
    value = parse_number(text.strip().lower().removesuffix(unit), span[1])
    if not span[0] <= value <= span[1]:
        raise InputError(f"From {span[0]} to {span[1]} {unit}.")
    return value
