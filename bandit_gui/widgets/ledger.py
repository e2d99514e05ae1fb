"""A small painted table of players, whose rows can be picked."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import (
    AS_ZEROS,
    LEFT,
    RIGHT,
    design_area,
    design_box,
    draw_focus_ring,
    draw_marker,
    draw_text,
    elided,
    fill_box,
    painting,
    repaint_part,
    text_width,
)
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.layouts import column, discard
from bandit_gui.widgets.look import theme

_NARROWEST_CELL = 48
_ROW_WIDTH = 200
_LOW_ROW = 20


@dataclass(frozen=True)
class Entry:
    """What one row of a Ledger shows."""

    name: str
    cells: tuple[str, ...]
    style_index: int | None = None  # None for the row of headings.
    picked: bool = False


class Ledger(QWidget):
    """A table with a row of figures for each player, cheap enough to update on every frame."""

    picked = Signal(int)

    def __init__(self, *, pickable: bool) -> None:
        super().__init__()
        self._pickable = pickable
        self.headings = LedgerRow(pickable=False)
        self.rows: list[LedgerRow] = []
        self._layout = column(self.headings, spacing=0)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, headings: Entry, entries: list[Entry]) -> None:
        while len(self.rows) > len(entries):
            discard(self.rows.pop())
        for index in range(len(self.rows), len(entries)):
            self.rows.append(LedgerRow(pickable=self._pickable))
            self.rows[-1].clicked.connect(lambda _=False, index=index: self.picked.emit(index))
            self._layout.addWidget(self.rows[-1])
        columns = zip(headings.cells, *(entry.cells for entry in entries), strict=True)
        widths = [_column_width(cells) for cells in columns]
        height = _row_height(len(entries))
        for row in (self.headings, *self.rows):
            row.titles = headings.cells
        self.headings.show_entry(headings, widths, _LOW_ROW)
        if widths:  # A long name may run under the first heading, up to its figures.
            widths = [_column_width([each.cells[0] for each in entries]), *widths[1:]]
        for row, entry in zip(self.rows, entries, strict=True):
            row.show_entry(entry, widths, height)
            figures = zip(headings.cells, entry.cells, strict=True)
            row.setAccessibleDescription(", ".join(f"{name} {cell}" for name, cell in figures))


def ledger_height(rows: int) -> int:
    """In design units. A layout knows it only once new rows have been shown."""
    return _LOW_ROW + rows * _row_height(rows)


def _column_width(cells: Sequence[str]) -> float:
    """In steps, so that the columns hold still while the figures run."""
    longest = max(cells, key=len, default="").translate(AS_ZEROS)
    return max(_NARROWEST_CELL, (text_width(longest, 13) + 22) // 8 * 8)


def _row_height(rows: int) -> int:
    return 26 if rows <= 4 else _LOW_ROW


class LedgerRow(PaintedButton):
    """One row of a Ledger: a player's marker, name and figures, or the headings."""

    ring_radius = 7

    def __init__(self, *, pickable: bool) -> None:
        super().__init__("", _ROW_WIDTH, 20)
        self.entry = Entry("", ())
        self.titles: tuple[str, ...] = ()  # Of the columns.
        self._widths: list[float] = []
        self._pickable = pickable
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        if not pickable:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.unsetCursor()

    def show_entry(self, entry: Entry, widths: list[float], height: float) -> None:
        if entry.name != self.entry.name:
            self.setAccessibleName(entry.name)
            self.setToolTip(tooltip(entry.name) if entry.style_index is not None else "")
        if height != self._size[1]:
            self._size = (_ROW_WIDTH, height)
            self.updateGeometry()
        old = self.entry
        if (entry.name, entry.style_index, entry.picked, widths) != (
            old.name,
            old.style_index,
            old.picked,
            self._widths,
        ) or (self._is_still and entry != old):
            self.update()
        elif entry.cells != old.cells:
            repaint_part(self, self._figures_box())
        self.entry, self._widths = entry, widths

    def _figures_box(self) -> QRectF:
        """The rectangle to repaint when only the figures change."""
        area = design_area(self)
        area.setLeft(area.right() - sum(self._widths))
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        area = design_area(self)
        with painting(self, theme().card) as painter:
            self._paint_figures(painter, area)
            if self._is_still or design_box(event).left() <= self._figures_box().left() - 1:
                self._paint_name(painter, area)
            draw_focus_ring(painter, self, self.ring_radius)

    def words_at(self, point: QPointF | None) -> str:
        """For the glossary: the heading of the column there, or the row's name."""
        right = design_area(self).right() - 8
        if point is None:
            return "\n".join([self.entry.name, *self.titles])
        for title, width in zip(self.titles[::-1], self._widths[::-1], strict=True):
            right -= width
            if point.x() >= right:
                return title
        return self.entry.name

    @property
    def _is_still(self) -> bool:
        """Whether its figures are final, so that no name need keep clear of their repainting."""
        return not self._pickable and self.entry.style_index is not None

    def _type(self) -> tuple[str, int]:
        return (theme().muted, 12) if self.entry.style_index is None else (theme().text, 13)

    def _paint_figures(self, painter: QPainter, area: QRectF) -> None:
        entry, right, (ink, size) = self.entry, area.right() - 8, self._type()
        if entry.picked or (self._pickable and self.underMouse()):
            fill_box(painter, area, theme().raised if entry.picked else theme().well, 7)
        for cell, width in zip(entry.cells[::-1], self._widths[::-1], strict=True):
            right -= width
            draw_text(painter, QRectF(right, 0, width, area.height()), cell, ink, size, RIGHT)

    def _paint_name(self, painter: QPainter, area: QRectF) -> None:
        entry, (ink, size) = self.entry, self._type()
        left = 8 if entry.style_index is None else 28
        if entry.style_index is not None:
            draw_marker(
                painter,
                QPointF(15, area.center().y()),
                entry.style_index,
                theme().player(entry.style_index),
            )
        right = self._figures_box().left() - 2
        if self._is_still and entry.cells:  # It may run under the first heading, up to the figure.
            right += max(0, self._widths[0] - text_width(entry.cells[0], size) - 16)
        name = elided(entry.name, right - left, size, bold=entry.picked)
        draw_text(painter, area.adjusted(left, 0, 0, 0), name, ink, size, LEFT, bold=entry.picked)
