"""Several measures side by side: a column of bars for each, and a row for each player."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QResizeEvent

from bandit_gui.plots.overlay import ink
from bandit_gui.plots.scales import Scale
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    design_area,
    draw_marker,
    draw_text,
    elided,
    pen,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import Look, Theme, blend, legible, look

_LINE, _GAP, _HEADING = 15, 16, 24
_LEAST_ROW, _MOST_ROW = 48, 80
_PROJECTED_ROW = 60  # Two bars, each under a figure in larger type.
_LEAST_WIDTH = 680


@dataclass(frozen=True)
class Score:
    """A bar from 0, under its figure. A narrow column leaves out `error`, and then `after`."""

    figure: str
    value: float
    error: str = ""
    whisker: tuple[float, float] | None = None
    after: str = ""  # The words that follow the figure and its error.
    faint: float = 0  # How much of the bar's end is drawn faintly.
    reference: float | None = None  # Where an upright line stands.

    @property
    def text(self) -> str:
        return self.figure + (f" ± {self.error}" if self.error else "") + self.after


@dataclass(frozen=True)
class Column:
    """`scores` has one or two for each player. With none at all, `sentence` says why."""

    heading: str
    sentence: str
    scale: Scale = Scale(0, 1)  # noqa: RUF009 - it is frozen.
    scores: tuple[tuple[Score, ...], ...] = ()


@dataclass(frozen=True)
class Scorecard:
    players: tuple[tuple[str, int | None], ...] = ()  # Each one's name and seat.
    columns: tuple[Column, ...] = ()

    @property
    def text(self) -> str:
        """All of it, for a screen reader."""
        parts = []
        for column in self.columns:
            parts.append(f"{column.heading}. {column.sentence}")
            for (name, _), scores in zip(self.players, column.scores, strict=False):
                parts.append(f"{name}: {', '.join(score.text for score in scores)}.")
        return " ".join(parts)

    def column_at(self, x: float, width: float) -> Column | None:
        names, each = self._widths(width)
        place = int((x - names) // (each + _GAP))
        return self.columns[place] if place in range(len(self.columns)) else None

    def least_height(self, width: float) -> float:
        row = _PROJECTED_ROW if legible(12) > 12 else _LEAST_ROW
        return (
            self._headings_height(width) + row * len(self.players) + self._sentences_height(width)
        )

    def paint(self, painter: QPainter, area: QRectF, wanted: Look) -> float:
        """It shrinks to fit a small area, and returns the share of the type size that is left."""
        if not self.players:
            return 1
        zoom = min(wanted.zoom, area.width() / _LEAST_WIDTH)
        zoom = min(zoom, area.height() / self.least_height(area.width() / zoom))
        painter.translate(area.topLeft())
        painter.scale(zoom, zoom)
        self.paint_rows(painter, area.width() / zoom, area.height() / zoom, wanted.theme)
        return zoom / wanted.zoom

    def _widths(self, width: float) -> tuple[float, float]:
        """Of the names, and of each column."""
        widest = max((text_width(name, bold=True) for name, _ in self.players), default=0)
        names = min(widest + 18, width * 0.22)
        return names, max((width - names) / max(len(self.columns), 1) - _GAP, 1)

    def _headings_height(self, width: float) -> float:
        each = self._widths(width)[1]
        lines = max((len(_heading_lines(c.heading, each)) for c in self.columns), default=1)
        return _HEADING + _LINE * (lines - 1)

    def _sentences_height(self, width: float) -> float:
        each = self._widths(width)[1]
        return 8 + _LINE * max(
            (len(wrapped(c.sentence, each, 12)) for c in self.columns), default=0
        )

    def paint_rows(self, painter: QPainter, width: float, height: float, colours: Theme) -> None:
        (names, each), count = self._widths(width), len(self.players)
        head = self._headings_height(width)
        pitch = min((height - head - self._sentences_height(width)) / count, _MOST_ROW)
        for row in range(count + 1):
            painter.fillRect(QRectF(0, head + row * pitch, width, 1), colours.grid)
        for row, (name, seat) in enumerate(self.players):
            box, colour = QRectF(0, head + row * pitch, 12, pitch), ink(seat, colours)
            if seat is not None:
                draw_marker(painter, box.center(), seat, colour, 3.5)
            name = elided(name, names - 16, bold=True, in_middle=True)
            draw_text(painter, box.translated(16, 0), name, colour, 12, LEFT, bold=True)
        for place, column in enumerate(self.columns):
            box = QRectF(names + _GAP + place * (each + _GAP), 0, each, _HEADING)
            for number, words in enumerate(reversed(_heading_lines(column.heading, each))):
                line = box.translated(0, head - _HEADING - number * _LINE)
                words = elided(words, each, 13, bold=True)
                draw_text(painter, line, words, colours.text, 13, LEFT, bold=True)
            for row, scores in enumerate(column.scores):
                slot = min((pitch - 4) / max(len(scores), 1), 34)
                top = head + (row + 0.5) * pitch - slot * len(scores) / 2
                for score in scores:
                    cell = QRectF(box.left(), top, each, slot)
                    _paint_score(painter, cell, column, score, self.players[row][1], colours)
                    top += slot
            line = QRectF(box.left(), head + count * pitch + 8, each, _LINE)
            for words in wrapped(column.sentence, each, 12):
                draw_text(painter, line, elided(words, each), colours.muted, 12, LEFT)
                line.translate(0, _LINE)


def _heading_lines(heading: str, width: float) -> list[str]:
    return wrapped(heading, width + 1, 13, bold=True)


def _paint_score(
    painter: QPainter, cell: QRectF, column: Column, score: Score, seat: int | None, colours: Theme
) -> None:
    def across(value: float) -> float:
        return cell.left() + float(column.scale.place(value).clip(0, 1)) * cell.width()

    words = QRectF(cell.left(), cell.top(), cell.width(), _LINE)
    texts = score.text, score.figure + score.after  # The bar still shows what is left out.
    text = next((each for each in texts if text_width(each) <= cell.width() + 1), score.figure)
    draw_text(painter, words, elided(text, cell.width()), colours.text, 12, LEFT)
    track = cell.adjusted(0, _LINE + 1, 0, -cell.height() / 12)
    painter.fillRect(track, blend(colours.card, colours.grid, 0.6))
    colour, solid = ink(seat, colours), score.value - score.faint
    for end, fill in ((score.value, blend(colours.card, colour, 0.4)), (solid, colour)):
        left, right = sorted((across(0), across(end)))
        painter.fillRect(QRectF(left, track.top(), right - left, track.height()), fill)
    painter.setPen(pen(colours.text, 1.5))
    if score.whisker:
        level, (low, high) = track.center().y(), map(across, score.whisker)
        painter.drawLine(QLineF(low, level, high, level))
    if score.reference is not None:
        x = across(score.reference)
        painter.drawLine(QLineF(x, track.top() - 1, x, track.bottom() + 2))


class ScorecardView(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.card = Scorecard()
        self.setAccessibleName(name)

    def show_card(self, card: Scorecard) -> None:
        self.card = card
        self.setAccessibleDescription(card.text)
        self._ask_for_room()
        self.update()

    def words_at(self, point: QPointF | None) -> str:
        """For the glossary."""
        if point is None:
            return "\n".join(column.heading for column in self.card.columns)
        column = self.card.column_at(point.x(), design_area(self).width())
        return f"{column.heading} {column.sentence}" if column else ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask_for_room()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not look().least_type:
            self.card.paint(painter, area, replace(look(), zoom=1))
        elif self.card.players:
            self.card.paint_rows(painter, area.width(), area.height(), look().theme)

    def _ask_for_room(self) -> None:
        """A little shrinking is better than a scroll bar, except on a projector."""
        width = design_area(self).width()
        if look().least_type:
            self.set_least_size(0, self.card.least_height(width))
        else:
            self.set_least_size(0, 0.85 * self.card.least_height(max(width, _LEAST_WIDTH)))
