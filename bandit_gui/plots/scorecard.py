"""Several measures side by side: a column of bars for each, and a row for each player."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QResizeEvent

from bandit_engine.charts.scales import Scale
from bandit_gui.plots.overlay import ink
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
class ScorecardBar:
    """A bar from 0, under its figure. A narrow column leaves out `error`."""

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
class ScorecardColumn:
    """One measure. `scores` has one or two bars for each player; if none, `sentence` says why."""

    heading: str
    sentence: str
    scale: Scale = Scale(0, 1)  # noqa: RUF009 - it is frozen.
    scores: tuple[tuple[ScorecardBar, ...], ...] = ()

    @property
    def least_width(self) -> float:
        return max((text_width(s.figure + s.after) for row in self.scores for s in row), default=0)

    def fitted(self, width: float) -> "ScorecardColumn":
        """This column, without its ± errors unless all of them fit in `width`."""
        if all(text_width(score.text) <= width + 1 for row in self.scores for score in row):
            return self
        scores = tuple(tuple(replace(score, error="") for score in row) for row in self.scores)
        return replace(self, scores=scores)


@dataclass(frozen=True)
class Scorecard:
    """A grid of bars, with a row for each player and a column for each measure."""

    players: tuple[tuple[str, int | None], ...] = ()  # Each one's name and style.
    columns: tuple[ScorecardColumn, ...] = ()

    @property
    def text(self) -> str:
        """The whole scorecard as text, for a screen reader."""
        parts = []
        for column in self.columns:
            parts.append(f"{column.heading}. {column.sentence}")
            for (name, _), scores in zip(self.players, column.scores, strict=False):
                parts.append(f"{name}: {', '.join(score.text for score in scores)}.")
        return " ".join(parts)

    def column_at(self, x: float, width: float) -> ScorecardColumn | None:
        pairs = zip(self.columns, self._spans(width), strict=True)
        return next((c for c, (left, each) in pairs if left - _GAP <= x < left + each), None)

    def least_height(self, width: float) -> float:
        row = _PROJECTED_ROW if legible(12) > 12 else _LEAST_ROW
        return (
            self._headings_height(width) + row * len(self.players) + self._sentences_height(width)
        )

    def paint(self, painter: QPainter, area: QRectF, wanted: Look) -> float:
        """Paint the card, shrunk to fit `area`. Returns the share of the type size left."""
        if not self.players:
            return 1
        zoom = min(wanted.zoom, area.width() / _LEAST_WIDTH)
        zoom = min(zoom, area.height() / self.least_height(area.width() / zoom))
        painter.translate(area.topLeft())
        painter.scale(zoom, zoom)
        self.paint_rows(painter, area.width() / zoom, area.height() / zoom, wanted.theme)
        return zoom / wanted.zoom

    def _names_width(self, width: float) -> float:
        widest = max((text_width(name, bold=True) for name, _ in self.players), default=0)
        return min(widest + 18, width * 0.22)

    def _spans(self, width: float) -> list[tuple[float, float]]:
        """Each column's left edge and width. They are equal, unless one's figures need more."""
        left, count = self._names_width(width) + _GAP, len(self.columns)
        room = max(width - left - _GAP * (count - 1), count)
        needs = [min(column.least_width, room / 2) for column in self.columns]
        widths = [0.0] * count
        for done, place in enumerate(sorted(range(count), key=needs.__getitem__, reverse=True)):
            widths[place] = min(max(needs[place], room / (count - done)), room)
            room -= widths[place]
        return [(left + sum(widths[:i]) + _GAP * i, each) for i, each in enumerate(widths)]

    def _headings_height(self, width: float) -> float:
        pairs = zip(self.columns, self._spans(width), strict=True)
        lines = max((len(_heading_lines(c.heading, each)) for c, (_, each) in pairs), default=1)
        return _HEADING + _LINE * (lines - 1)

    def _sentence_blocks(self, width: float) -> list[tuple[float, float, list[str]]]:
        """A left edge, a width and lines: under each column, or across all if that saves much."""
        under = [
            (left, each, wrapped(column.sentence, each, 12))
            for column, (left, each) in zip(self.columns, self._spans(width), strict=True)
        ]
        across = [
            line
            for column in self.columns
            for line in wrapped(f"{column.heading}: {column.sentence}", width, 12)
        ]
        is_tall = any(len(lines) > len(across) + 2 for *_, lines in under)
        return [(0, width, across)] if is_tall else under

    def _sentences_height(self, width: float) -> float:
        return 8 + _LINE * max(
            (len(lines) for *_, lines in self._sentence_blocks(width)), default=0
        )

    def paint_rows(self, painter: QPainter, width: float, height: float, colours: Theme) -> None:
        names, count = self._names_width(width), len(self.players)
        head = self._headings_height(width)
        pitch = min((height - head - self._sentences_height(width)) / count, _MOST_ROW)
        for row in range(count + 1):
            painter.fillRect(QRectF(0, head + row * pitch, width, 1), colours.grid)
        for row, (name, style_index) in enumerate(self.players):
            box, colour = QRectF(0, head + row * pitch, 12, pitch), ink(style_index, colours)
            if style_index is not None:
                draw_marker(painter, box.center(), style_index, colour, 3.5)
            name = elided(name, names - 16, bold=True, in_middle=True)
            draw_text(painter, box.translated(16, 0), name, colour, 12, LEFT, bold=True)
        for column, (left, each) in zip(self.columns, self._spans(width), strict=True):
            box = QRectF(left, 0, each, _HEADING)
            for number, words in enumerate(reversed(_heading_lines(column.heading, each))):
                line = box.translated(0, head - _HEADING - number * _LINE)
                words = elided(words, each, 13, bold=True)
                draw_text(painter, line, words, colours.text, 13, LEFT, bold=True)
            for row, scores in enumerate(column.fitted(each).scores):
                slot = min((pitch - 4) / max(len(scores), 1), 34)
                top = head + (row + 0.5) * pitch - slot * len(scores) / 2
                for score in scores:
                    cell = QRectF(box.left(), top, each, slot)
                    _paint_score(painter, cell, column, score, self.players[row][1], colours)
                    top += slot
        for left, each, lines in self._sentence_blocks(width):
            line = QRectF(left, head + count * pitch + 8, each, _LINE)
            for words in lines:
                draw_text(painter, line, elided(words, each), colours.muted, 12, LEFT)
                line.translate(0, _LINE)


def _heading_lines(heading: str, width: float) -> list[str]:
    return wrapped(heading, width + 1, 13, bold=True)


def _paint_score(
    painter: QPainter,
    cell: QRectF,
    column: ScorecardColumn,
    score: ScorecardBar,
    style_index: int | None,
    colours: Theme,
) -> None:
    def across(value: float) -> float:
        return cell.left() + float(column.scale.place(value).clip(0, 1)) * cell.width()

    words = QRectF(cell.left(), cell.top(), cell.width(), _LINE)
    draw_text(painter, words, elided(score.text, cell.width() + 1), colours.text, 12, LEFT)
    track = cell.adjusted(0, _LINE + 1, 0, -cell.height() / 12)
    painter.fillRect(track, blend(colours.card, colours.grid, 0.6))
    colour, solid = ink(style_index, colours), score.value - score.faint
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
    """The widget that shows a `Scorecard`."""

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
        """The text of the column at `point`, or every heading, for the glossary to look up."""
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
        """Set the minimum height. The card may shrink a little, except on a projector."""
        width = design_area(self).width()
        if look().least_type:
            self.set_least_size(0, self.card.least_height(width))
        else:
            self.set_least_size(0, 0.85 * self.card.least_height(max(width, _LEAST_WIDTH)))
