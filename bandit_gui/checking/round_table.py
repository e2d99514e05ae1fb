"""The round in which a policy left its rule, with a column for each machine."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QPainter

from bandit_engine.base.wording import listed
from bandit_engine.checking.rules import CHECKERS
from bandit_engine.checking.verdicts import Disagreement, Row
from bandit_engine.policies import Policy
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, elided, fill_box, pen, text_width
from bandit_gui.widgets.look import blend, legible, theme

_WIDEST_NAME, _WIDEST_COLUMN = 190, 120
_SOME = "Machine ({} of {})"
_GAP = 8  # Between two blocks.


@dataclass(frozen=True)
class _Block:
    """Some rows under a heading, which has a word for each machine that it marks."""

    heading: str
    words: dict[int, str]
    rows: tuple[Row, ...]
    ink: str = ""  # The theme's name for the colour of the marks.


class RoundTable(Canvas):
    """What was known before the pull, and then the numbers and choice of the rule and the code.

    Where not all machines fit, it leaves out some that neither of them pulls.
    """

    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[_Block] = []
        self._machines: list[int] = []  # Those that matter most come first.
        self._name_width = self._least_column = 1.0

    def show_round(self, rule: Policy, found: Disagreement, whose: str) -> None:
        """`whose` is the heading of the student's rows."""
        everyone = range(len(found.game.means))
        self._machines = list(dict.fromkeys((found.chosen, *found.expected, *everyone)))
        word = "pulls" if len(found.expected) == 1 else "may pull"
        word = "likeliest" if CHECKERS[rule.name].has_dice else word
        numbers = {machine: str(machine + 1) for machine in everyone}
        self._blocks = [
            _Block("Machine", numbers, found.seen),
            _Block(rule.label, dict.fromkeys(found.expected, word), found.rule_rows, "success"),
            _Block(whose, {found.chosen: "pulled"}, found.own_rows, "danger"),
        ]
        self.setAccessibleName(f"The numbers before round {found.round:,}")
        self.setAccessibleDescription("\n".join(map(_in_words, self._blocks)))
        self._measure()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # The smallest type may have changed.
            self._measure()
        super().changeEvent(event)

    def _measure(self) -> None:
        rows = [row for block in self._blocks for row in block.rows]
        names = [*(block.heading for block in self._blocks), *(row.name for row in rows)]
        names.append(_SOME.format(10, 12))
        cells = [word for block in self._blocks for word in block.words.values()]
        cells += [cell for row in rows for cell in row.cells]
        widest = max((text_width(name, 13, bold=True) for name in names), default=0)
        self._name_width = min(widest, _WIDEST_NAME) + 16
        self._least_column = max((text_width(c, 13, bold=True) for c in cells), default=0) + 14
        height = (len(rows) + len(self._blocks)) * _line() + 2 * _GAP
        self.set_least_size(self._name_width + 2 * self._least_column, height)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        room = area.width() - self._name_width
        shown = sorted(self._machines[: max(2, int(room / self._least_column))])
        width = min(max(_WIDEST_COLUMN, self._least_column), room / max(1, len(shown)))
        top = 0.0
        for block in self._blocks:
            heading = block.heading
            if not top and len(shown) < len(self._machines):
                heading = _SOME.format(len(shown), len(self._machines))
            if top:
                painter.setPen(pen(theme().grid))
                height = top - _GAP / 2
                painter.drawLine(QPointF(0, height), QPointF(area.width(), height))
            self._paint_block(painter, replace(block, heading=heading), shown, top, width)
            top += (1 + len(block.rows)) * _line() + _GAP

    def _paint_block(
        self, painter: QPainter, block: _Block, shown: list[int], top: float, width: float
    ) -> None:
        colours, line = theme(), _line()
        ink = getattr(colours, block.ink or "text")

        def cell(machine: int, place: int, lines: int = 1) -> QRectF:
            left = self._name_width + shown.index(machine) * width
            return QRectF(left + 2, top + place * line, width - 4, lines * line)

        def name(place: int, text: str, colour: str) -> None:
            box, bold = QRectF(0, top + place * line, self._name_width - 8, line), not place
            text = elided(text, box.width(), 13, bold=bold)
            draw_text(painter, box, text, colour, 13, LEFT, bold=bold)

        name(0, block.heading, colours.text)
        for machine in filter(block.words.__contains__, shown):
            if block.ink:
                box = cell(machine, 0, 1 + len(block.rows))
                fill_box(painter, box, blend(colours.card, ink, 0.14), 7)
            draw_text(painter, cell(machine, 0), block.words[machine], ink, 13, bold=True)
        for place, row in enumerate(block.rows, start=1):
            name(place, row.name, colours.muted)
            cells = row.cells
            for machine in shown:
                draw_text(painter, cell(machine, place), cells[machine], colours.text, 13)


def _line() -> int:
    return legible(13) + 9


def _in_words(block: _Block) -> str:
    marked = listed((str(machine + 1) for machine in block.words), "or")
    choice = f"{block.heading}, {min(block.words.values())}: machine {marked}."
    rows = (f"{row.name}: {', '.join(row.cells)}." for row in block.rows)
    return " ".join([choice, *rows] if block.ink else rows)
