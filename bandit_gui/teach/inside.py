"""Inside a round: one phase at a time, beside the policy's pseudocode."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.pseudocode import CodeLine, Phase
from bandit_engine.rounds.players import Player
from bandit_gui.game.controller import Controller
from bandit_gui.game.slide_plan import WORDS_COLUMN, Need, formula_height
from bandit_gui.teach.panel import TeachingTool, ToolPanel
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import LEFT, Canvas, design_area, draw_text, fill_box, wrapped
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import boxed, column, row
from bandit_gui.widgets.look import legible, scaled, theme

_ORDER = (Phase.SCORE, Phase.CHOOSE, Phase.PAY, Phase.UPDATE)
_PHASE_WIDTH, _LARGEST_CODE = 62, 18
_ACROSS, _WORDS_WIDTH = 780, 300  # In a card this wide, the words stand beside the pseudocode.
_SIDES, _TITLE_AND_GAPS = 28, 60  # What the card takes beside its parts, and above and between.


class Inside(TeachingTool):
    """The tool that steps through a round's phases. The cursor moves between pay and update."""

    needs = "Add an agent to look inside its rounds."
    steps_within_rounds = True
    phase = Phase.SCORE
    sentence = ""

    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        if snapshot.round == snapshot.rounds:
            self.phase = Phase.UPDATE
        snapshot, self.sentence = self._controller.in_phase(snapshot, self.phase)
        return snapshot

    def restart(self) -> None:
        self.phase = Phase.SCORE

    def step(self) -> bool:
        snapshot = self._controller.snapshot
        if self.phase is not Phase.CHOOSE:
            self._turn(1, rounds=1 if self.phase is Phase.PAY else 0)
        elif snapshot.round < snapshot.last_round:
            self.phase = Phase.PAY
            self._controller.publish_pull()
        return True

    def step_back(self) -> bool:
        if self.phase is not Phase.SCORE or self._controller.snapshot.round:
            self._turn(-1, rounds=-1 if self.phase is Phase.UPDATE else 0)
        return True

    def _turn(self, steps: int, rounds: int) -> None:
        self.phase = _ORDER[(_ORDER.index(self.phase) + steps) % len(_ORDER)]
        self._controller.shift(rounds)


class InsidePanel(ToolPanel[Inside]):
    """The card of Inside a round: the pseudocode, and what the current phase does."""

    tool_kind = Inside
    name = "Inside a round"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.code = Pseudocode()
        self.formula = Formula(200, 48, 18)
        self.sentence = FittedLabel(16, lines=3)
        back = Button("Back", controller.step_back)
        self._steps = boxed(row(back, Button("Next step", controller.step, "primary")))
        self._words = column(self.formula, self.sentence, spacing=6)
        self._parts = column(self.code, self._words, spacing=6)
        self.set_body(self._parts, self._steps)

    def fit_slide(self) -> list[QWidget]:
        self._steps.hide()  # The play controls do the same.
        self.code.on_slide = True
        self.formula.fit_slide()
        self._words.removeWidget(self.formula)  # Last, since only one phase has it.
        self._words.addWidget(self.formula)
        self._words.addStretch(0)
        self._parts.setStretch(0, 1)
        self.code.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        return super().fit_slide()

    def slide_need(self) -> Need:
        code = self.code.height_of(self.code.lines, legible(14), _ACROSS - _WORDS_WIDTH)
        across = _TITLE_AND_GAPS + max(code, _sentence_height(_WORDS_WIDTH))
        return Need(270, in_column=self._least_height(WORDS_COLUMN), across=across)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_slide()

    def _least_height(self, width: float) -> float:
        code = self.code.height_of(self.code.lines, legible(14), width - _SIDES)
        return _TITLE_AND_GAPS + code + _sentence_height(width)

    def _share_slide(self) -> None:
        """Each part has the same room in every phase. The formula gives way to the pseudocode."""
        if not self.on_slide:
            return
        area, direction = design_area(self), QBoxLayout.Direction
        across = area.width() >= _ACROSS
        width = _WORDS_WIDTH if across else area.width()
        taken = _TITLE_AND_GAPS + _sentence_height(width) if across else self._least_height(width)
        self._parts.setDirection(direction.LeftToRight if across else direction.TopToBottom)
        self._parts.setSpacing(scaled(16 if across else 6))
        self.sentence.setFixedSize(scaled(width - _SIDES), scaled(_sentence_height(width)))
        self.formula.setFixedSize(scaled(width - _SIDES), scaled(formula_height(width)))
        self.formula.setVisible(area.height() - taken > formula_height(width))
        largest = self.code.height_of(self.code.lines, _LARGEST_CODE, width - _SIDES)
        self.code.setMaximumHeight(self.height() if across else scaled(largest + 8))

    def show_tool(self, tool: Inside, snapshot: Snapshot) -> None:
        seen, setting = snapshot.followed, snapshot.setting
        t = snapshot.round if tool.phase is Phase.UPDATE else snapshot.round + 1
        self.title.setText(f"Inside round {t:,}: {tool.phase}")
        self.code.show_lines(seen.author.pseudocode(setting) if seen.author else (), tool.phase)
        self._share_slide()
        choosing = tool.phase is Phase.CHOOSE
        self.formula.set_tex(seen.explanation.formula if choosing and seen.explanation else "")
        self.sentence.setText(tool.sentence)
        self.say(tool.sentence)


def _sentence_height(width: float) -> float:
    """On a slide: room for the longest sentences, in lines of 20."""
    return 20 * min(math.ceil(1400 / max(width, 1)), 5) + 2


class Pseudocode(Canvas):
    """A policy's pseudocode, with the lines of one phase lit."""

    def __init__(self) -> None:
        super().__init__(240, 170)
        self.lines: tuple[CodeLine, ...] = ()
        self.lit = Phase.LOOP
        self.on_slide = False

    def show_lines(self, lines: tuple[CodeLine, ...], lit: Phase) -> None:
        self.lines, self.lit = lines, lit
        self.setAccessibleName("; ".join(line.text for line in lines if line.phase is lit))
        self.update()

    def sizeHint(self) -> QSize:
        """In a narrow column its lines wrap, so it asks for more height than it needs."""
        return QSize(scaled(240), scaled(280))

    @staticmethod
    def height_of(lines: tuple[CodeLine, ...], size: int, width: float) -> float:
        return sum(len(_broken(line, size, width)) * (size + 3) + 7 for line in lines)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        fits = [(self.lines, size) for size in (14, 13, 12, 11, 10)]
        if self.on_slide:  # Larger if there is room. Where not all fit, the unlit lines give way.
            lit_lines = tuple(line for line in self.lines if line.phase is self.lit)
            fits = [(self.lines, _LARGEST_CODE), (self.lines, 16), *fits, (lit_lines, 14)]
        for lines, wanted in fits:
            size = legible(wanted)
            if (height := self.height_of(lines, size, area.width())) <= area.height():
                break
        else:
            self.set_least_size(240, height)
        top, previous = 0.0, Phase.LOOP
        for line in lines:
            text = _broken(line, size, area.width())
            box = QRectF(0, top, area.width(), len(text) * (size + 3) + 6)
            lit = line.phase is self.lit
            if lit:
                fill_box(painter, box, colours.accent, 5)
            ink = colours.on_accent if lit else colours.text
            first = QRectF(8, top + 3, 1, size + 3)
            if line.phase is not previous:
                muted = ink if lit else colours.muted
                draw_text(painter, first, line.phase, muted, 12, LEFT, bold=True)
            for number, part in enumerate(text):
                indent = 0 if line.phase is Phase.LOOP else _PHASE_WIDTH
                draw_text(
                    painter, first.translated(indent, number * (size + 3)), part, ink, size, LEFT
                )
            top, previous = box.bottom() + 1, line.phase


def _broken(line: CodeLine, size: int, width: float) -> list[str]:
    return wrapped(line.text, width - _PHASE_WIDTH - 16, size)
