"""The key under the picture of an opponent's thoughts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_engine.arcade.reasoning import Habit, Reasoning
from bandit_engine.base.wording import percentage
from bandit_gui.arcade import thought_marks as marks
from bandit_gui.arcade.thought_marks import square, tint
from bandit_gui.widgets.canvas import LEFT, draw_text, fill_box, pen, text_width
from bandit_gui.widgets.look import theme

_LINE, _SWATCH, _GAP = 22, 22, 20

_Swatch = Callable[[QPainter, QRectF], None]
_Entry = tuple[_Swatch | None, str]


def draw_key(painter: QPainter, area: QRectF, reasoning: Reasoning, ink: str) -> float:
    """Draw it at the foot of `area`, in as many centred lines as it needs, and return its top."""
    lines: list[list[_Entry]] = []
    for entry in _entries(reasoning, ink):
        if not lines or sum(map(_width, [*lines[-1], entry])) > area.width() + _GAP:
            lines.append([])
        lines[-1].append(entry)
    top = area.bottom() - len(lines) * _LINE
    for number, line in enumerate(lines):
        x, y = area.center().x() - (sum(map(_width, line)) - _GAP) / 2, top + number * _LINE
        for swatch, words in line:
            if swatch:
                swatch(painter, square(QPointF(x + 8, y + _LINE / 2), 16))
            place = QRectF(x + _SWATCH * bool(swatch), y, 0, _LINE)
            draw_text(painter, place, words, theme().muted, 13, LEFT)
            x += _width((swatch, words))
    return top


def _width(entry: _Entry) -> float:
    return _SWATCH * bool(entry[0]) + text_width(entry[1], 13) + _GAP


def _entries(reasoning: Reasoning, ink: str) -> list[_Entry]:
    def patch(colour: str, side: float = 0, top: float = 0, radius: float = 3) -> _Swatch:
        return lambda painter, box: fill_box(
            painter, box.adjusted(side, top, -side, -top), colour, radius
        )

    def slot(won: bool | None) -> _Swatch:
        return partial(marks.draw_slot, won=won, ink=ink)

    def dotted(painter: QPainter, box: QRectF) -> None:
        painter.setPen(pen(ink, 1.3, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box)

    def centred(draw: Callable[[QPainter, QPointF, float], None]) -> _Swatch:
        return lambda painter, box: draw(painter, box.center(), box.width())

    record, pale = (patch(ink), "how often it has won"), patch(tint(ink))
    belief = patch(tint(ink), radius=8), "what its chance could be: wider is likelier"
    before = "before the last pull"
    match reasoning.habit:
        case Habit.CHANCE:
            return [(None, "Chance alone picks, whatever they paid")]
        case Habit.TRIALS:
            return [(slot(True), "won"), (slot(False), "lost"), (slot(None), "still to try")]
        case Habit.HOPE:
            hope = "hope: shrinks with pulls, can pass 100%"
            return [record, (pale, hope), (patch(tint(ink, 0.75), side=5), before)]
        case Habit.PLAN:
            return [
                (patch(ink), "its chance of a win now"),
                (pale, "extra wins later, from what it teaches"),
            ]
        case Habit.WHIMS:
            whim = f"a whim, in {percentage(reasoning.whim_chance)} of rounds"
            heart, wool = centred(marks.draw_heart), centred(marks.draw_wool)
            return [record, (heart, "favourite"), (wool, whim)]
        case Habit.GUESSES:
            return [belief, (patch(ink, 1, 1, 7), "this round's guess"), (dotted, before)]
        case Habit.BEST_CASE:
            odds = f"best case: the truth is higher 1 time in {reasoning.round}"
            return [belief, (patch(ink, top=5.5), odds), (dotted, before)]
        case Habit.RECORDS:
            return [record]
