"""The round in which a policy left its rule, with a column for each machine."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from bandit_engine.base.wording import listed
from bandit_engine.checking.rules import CHECKERS
from bandit_engine.checking.verdicts import Disagreement, Row
from bandit_engine.policies import Policy
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, elided, fill_box, pen, text_width
from bandit_gui.widgets.look import blend, legible, theme

_WIDEST_NAME, _WIDEST_COLUMN = 190, 120
_GAP = 8  # Between two blocks.


@dataclass(frozen=True)
class _Block:
    """Some rows under a heading, which has a word for each machine that it marks."""

    heading: str
    words: dict[int, str]
    rows: tuple[Row, ...]
    ink: str = ""  # The theme's name for the colour of the marks.


class RoundTable(Canvas):
    """What was known before the pull, and then the numbers and choice of the rule and the code."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[_Block] = []
        self._machines = self._chosen = 0
        self._name_width = self._least_column = 0.0

    def show_round(self, rule: Policy, found: Disagreement, whose: str) -> None:
        """`whose` is the heading of the student's rows."""
        self._machines, self._chosen = len(found.game.means), found.chosen
        word = "pulls" if len(found.expected) == 1 else "may pull"
        word = "likeliest" if CHECKERS[rule.name].has_dice else word
        numbers = {machine: str(machine + 1) for machine in range(self._machines)}
        self._blocks = [
            _Block("Machine", numbers, found.seen),
            _Block(rule.label, dict.fromkeys(found.expected, word), found.rule_rows, "success"),
            _Block(whose, {found.chosen: "pulled"}, found.own_rows, "danger"),
        ]
        self.setAccessibleName(f"The numbers before round {found.round:,}")
        self.setAccessibleDescription("\n".join(map(_in_words, self._blocks)))
        self.measure()
        self.update()

    def measure(self) -> None:
        rows = [row for block in self._blocks for row in block.rows]
        names = [*(block.heading for block in self._blocks), *(row.name for row in rows)]
        cells = [word for block in self._blocks for word in block.words.values()]
        cells += [cell for row in rows for cell in row.cells]
        widest = max((text_width(name, 13, bold=True) for name in names), default=0)
        self._name_width = min(widest, _WIDEST_NAME) + 16
        self._least_column = max((text_width(c, 13, bold=True) for c in cells), default=0) + 14
        height = (len(rows) + len(self._blocks)) * _line() + 2 * _GAP
        self.set_least_size(self._name_width + self._machines * self._least_column, height)

    @property
    def chosen_middle(self) -> float:
        """How far from the left the chosen machine's column is, when the table is narrowest."""
        return self._name_width + (self._chosen + 0.5) * self._least_column

    def paint(self, painter: QPainter, area: QRectF) -> None:
        width = min(_WIDEST_COLUMN, (area.width() - self._name_width) / max(1, self._machines))
        top = 0.0
        for block in self._blocks:
            if top:
                painter.setPen(pen(theme().grid))
                height = top - _GAP / 2
                painter.drawLine(QPointF(0, height), QPointF(area.width(), height))
            self._paint_block(painter, block, top, width)
            top += (1 + len(block.rows)) * _line() + _GAP

    def _paint_block(self, painter: QPainter, block: _Block, top: float, width: float) -> None:
        colours, line = theme(), _line()
        ink = getattr(colours, block.ink or "text")

        def cell(machine: int, place: int, lines: int = 1) -> QRectF:
            left = self._name_width + machine * width
            return QRectF(left + 2, top + place * line, width - 4, lines * line)

        def name(place: int, text: str, colour: str) -> None:
            box, bold = QRectF(0, top + place * line, self._name_width - 8, line), not place
            text = elided(text, box.width(), 13, bold=bold)
            draw_text(painter, box, text, colour, 13, LEFT, bold=bold)

        name(0, block.heading, colours.text)
        for machine, word in block.words.items():
            if block.ink:
                box = cell(machine, 0, 1 + len(block.rows))
                fill_box(painter, box, blend(colours.card, ink, 0.14), 7)
            draw_text(painter, cell(machine, 0), word, ink, 13, bold=True)
        for place, row in enumerate(block.rows, start=1):
            name(place, row.name, colours.muted)
            for machine, text in enumerate(row.cells):
                draw_text(painter, cell(machine, place), text, colours.text, 13)


def _line() -> int:
    return legible(13) + 9


def _in_words(block: _Block) -> str:
    marked = listed((str(machine + 1) for machine in block.words), "or")
    choice = f"{block.heading}, {min(block.words.values())}: machine {marked}."
    rows = (f"{row.name}: {', '.join(row.cells)}." for row in block.rows)
    return " ".join([choice, *rows] if block.ink else rows)
