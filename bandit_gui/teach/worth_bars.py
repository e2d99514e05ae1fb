"""A bar for each machine: what its pull wins now, and on top of that what it teaches."""

from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter

from bandit_engine.base.wording import counted, figure, rounded
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    draw_text,
    fill_box,
    outline_box,
    pen,
    text_width,
)
from bandit_gui.widgets.look import blend, legible, look, theme

_TYPE, _TOTAL_TYPE = 13, 19
_GAP = 8
_LEAST_TOP = 0.75  # In wins. So the scale seldom changes from one position to the next.
_GROWING_MS = 450
_TAGS = "worth", "teaches", "wins now"


def worth_figures(worth: PullWorth, machine: int) -> tuple[str, str, str]:
    """The total, what it teaches and what it wins now, rounded so that they add up."""
    total, now = (rounded(float(each[machine]), 2) for each in (worth.totals, worth.now))
    return figure(total), figure(total - now), figure(now)


class WorthBars(Canvas):
    """The bars stand in `count` columns of `pitch` design units, about the middle."""

    def __init__(self) -> None:
        super().__init__()
        self.count, self.pitch = 0, 0.0
        self._worth: PullWorth | None = None
        self._earlier: PullWorth | None = None
        self._teaching = True
        self._growing = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GROWING_MS)
        self._growing.valueChanged.connect(lambda _: self.update())

    def show_worth(
        self, worth: PullWorth | None, earlier: PullWorth | None = None, *, teaching: bool = True
    ) -> None:
        """None leaves the bars open. `earlier` is the same records with other rounds left.

        With no `teaching`, the bars hold only what is won now.
        """
        self._growing.stop()
        if worth and not self._worth and teaching and look().motion and self.isVisible():
            self._growing.start()
        self._worth, self._earlier, self._teaching = worth, earlier, teaching
        told = [
            f"Machine {machine + 1}: {', '.join(map(' '.join, self._lines(worth, machine)))}."
            for machine in range(self.count)
            if worth
        ]
        self.setAccessibleName(" ".join(told))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, worth = theme(), self._worth
        key = self._key(area.width())
        line_height = legible(_TYPE) + 6
        plot = area.adjusted(0, 6, 0, -len(key) * line_height - 6)
        left = area.center().x() - self.count * self.pitch / 2
        columns = [
            QRectF(left + machine * self.pitch, plot.top(), self.pitch, plot.height())
            for machine in range(self.count)
        ]
        if not worth:
            for column in columns:
                box = QRectF(column.center().x() - 28, column.top(), 56, column.height())
                outline_box(painter, box, colours.grid, 6, 2)
                draw_text(painter, box, "?", colours.muted, 22, bold=True)
            return
        heights = worth.totals if self._teaching else worth.now
        tallest = max(_LEAST_TOP, heights.max(), self._earlier.totals.max() if self._earlier else 0)
        scale = plot.height() / float(tallest)
        # The differences are small, so a line carries the best across the row.
        level = plot.bottom() - float(heights.max()) * scale
        painter.setPen(pen(colours.muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(left, level), QPointF(columns[-1].right(), level))
        for machine, column in enumerate(columns):
            self._paint_column(painter, column, worth, machine, scale)
        for number, entries in enumerate(key):
            top = plot.bottom() + 6 + number * line_height
            _paint_key(painter, QRectF(0, top, area.width(), line_height), entries)

    def _lines(self, worth: PullWorth, machine: int) -> list[tuple[str, str]]:
        lines = list(zip(_TAGS, worth_figures(worth, machine), strict=True))
        return lines if self._teaching else lines[-1:]

    def _paint_column(
        self, painter: QPainter, column: QRectF, worth: PullWorth, machine: int, scale: float
    ) -> None:
        colours, lines = theme(), self._lines(worth, machine)
        width = min(56, column.width() / 5)
        before = 0.4 * width + 3 if self._earlier else 0
        words = text_width("wins now 0.00", _TYPE, bold=True)
        tagged = before + width + _GAP + words < column.width() - _GAP
        if not tagged:
            words = text_width("0.00", _TOTAL_TYPE, bold=True)
        # Under the middle of its machine, as far as its figures allow.
        left = min(column.center().x() - width / 2, column.right() - words - 1.5 * _GAP - width)
        running = self._growing.state() == QVariantAnimation.State.Running
        grown = self._growing.currentValue() if running else 1

        def stack(of: PullWorth, left: float, width: float, share: float, opacity: float) -> None:
            bottom = column.bottom()
            parts = (of.now[machine], _now_colour()), (share * of.teaches[machine], colours.accent)
            for amount, colour in parts if self._teaching else parts[:1]:
                height = float(amount) * scale
                bottom -= height
                fill = blend(colours.card, colour, opacity)
                painter.fillRect(QRectF(left, bottom, width, height), fill)

        stack(worth, left, width, grown, 1)
        if self._earlier:
            stack(self._earlier, left - before, before - 3, 1, 0.45)
        is_best = machine in worth.position.best_machines
        inks = colours.success if is_best else colours.text, colours.gold, _now_colour()
        bottom = column.bottom()
        for (tag, amount), ink in zip(reversed(lines), reversed(inks), strict=False):
            is_total = tag == _TAGS[0]
            size = _TOTAL_TYPE if is_total else _TYPE
            bottom -= legible(size) + 6
            box = QRectF(left + width + _GAP, bottom, words, legible(size) + 6)
            text = f"{tag} {amount}" if tagged and not is_total else amount
            painter.fillRect(box, QColor(colours.card))  # The dashed line may pass behind.
            draw_text(painter, box, text, ink, size, LEFT, bold=True)

    def _key(self, width: float) -> list[list[tuple[QColor, str]]]:
        """The lines of the key to the colours."""
        entries = [(QColor(_now_colour()), "Wins now: its chance, by its record")]
        if self._teaching:
            entries.append((QColor(theme().accent), "What it teaches: extra wins later"))
        if self._earlier:
            faint = blend(theme().card, _now_colour(), 0.45)
            entries.append(
                (faint, f"Thin bars: with {counted(self._earlier.position.left, 'coin')}")
            )
        lines: list[list[tuple[QColor, str]]] = [[]]
        for entry in entries:
            if lines[-1] and _key_width([*lines[-1], entry]) > width:
                lines.append([])
            lines[-1].append(entry)
        return lines


def _now_colour() -> str:
    return theme().player(1)


def _key_width(entries: list[tuple[QColor, str]]) -> float:
    return sum(text_width(text, _TYPE) + 40 for _, text in entries) - 22


def _paint_key(painter: QPainter, line: QRectF, entries: list[tuple[QColor, str]]) -> None:
    line.setLeft(line.center().x() - _key_width(entries) / 2)
    for colour, text in entries:
        fill_box(painter, QRectF(line.left(), line.center().y() - 6, 12, 12), colour, 3)
        draw_text(painter, line.adjusted(18, 0, 0, 0), text, theme().muted, _TYPE, LEFT)
        line.setLeft(line.left() + text_width(text, _TYPE) + 40)
