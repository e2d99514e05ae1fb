"""Inside a round: one phase at a time, beside the policy's pseudocode."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.pseudocode import CodeLine, Phase
from bandit_engine.rounds.players import Player
from bandit_engine.teach.phases import in_phase
from bandit_gui.game.controller import Controller
from bandit_gui.game.tool import Tool
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, fill_box, wrapped
from bandit_gui.widgets.controls import Button, FittedLabel, row
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.look import scaled, theme

_ORDER = (Phase.SCORE, Phase.CHOOSE, Phase.PAY, Phase.UPDATE)
_PHASE_WIDTH = 62


class Inside(Tool):
    """The cursor moves on between pay and update, when the round has happened."""

    needs = "Add an agent to look inside its rounds."
    steps_within_rounds = True

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.phase = Phase.SCORE
        self.sentence = ""

    def suits(self, player: Player) -> bool:
        return player.policy is not None

    def view(self, snapshot: Snapshot) -> Snapshot:
        if snapshot.round == snapshot.rounds:
            self.phase = Phase.UPDATE
        snapshot, self.sentence = in_phase(self._controller.game, snapshot, self.phase)
        return snapshot

    def restart(self) -> None:
        self.phase = Phase.SCORE

    def step(self) -> bool:
        game = self._controller.game
        if self.phase is not Phase.CHOOSE or game.round < game.last_round:
            self._turn(1, rounds=int(self.phase is Phase.PAY))
        if (
            self.phase is Phase.PAY
            and (machine := self._controller.snapshot.followed.last_choice) is not None
        ):
            self._controller.spin(machine)
        return True

    def step_back(self) -> bool:
        if self.phase is not Phase.SCORE or self._controller.game.round:
            self._turn(-1, rounds=-int(self.phase is Phase.UPDATE))
        return True

    def _turn(self, steps: int, rounds: int) -> None:
        game = self._controller.game
        self.phase = _ORDER[(_ORDER.index(self.phase) + steps) % len(_ORDER)]
        game.seek(game.round + rounds)
        self._controller.publish()


class InsidePanel(ToolPanel[Inside]):
    tool_kind = Inside
    name = "Inside a round"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.code = Pseudocode()
        self.formula = Formula(200, 48, 18)
        self.sentence = FittedLabel(16, lines=3)
        steps = row(
            Button("Back", controller.step_back), Button("Next step", controller.step, "primary")
        )
        self.set_body(self.code, self.formula, self.sentence, steps)

    def show_tool(self, tool: Inside, snapshot: Snapshot) -> None:
        seen, game = snapshot.followed, self.controller.game
        t = snapshot.round + (tool.phase is not Phase.UPDATE)
        self.title.setText(f"Inside round {t:,}: {tool.phase}")
        setting = game.deck.setting
        self.code.show_lines(seen.author.pseudocode(setting) if seen.author else (), tool.phase)
        choosing = tool.phase is Phase.CHOOSE
        self.formula.set_tex(seen.explanation.formula if choosing and seen.explanation else "")
        self.sentence.setText(tool.sentence)
        self.say(tool.sentence)


class Pseudocode(Canvas):
    def __init__(self) -> None:
        super().__init__(240, 170)
        self.lines: tuple[CodeLine, ...] = ()
        self.lit = Phase.LOOP

    def show_lines(self, lines: tuple[CodeLine, ...], lit: Phase) -> None:
        self.lines, self.lit = lines, lit
        self.setAccessibleName("; ".join(line.text for line in lines if line.phase is lit))
        self.update()

    def sizeHint(self) -> QSize:
        """In a narrow column its lines wrap, so it asks for more height than it needs."""
        return QSize(scaled(240), scaled(280))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        for size in (14, 13, 12, 11, 10):
            texts = [
                wrapped(line.text, area.width() - _PHASE_WIDTH - 16, size) for line in self.lines
            ]
            if sum(len(text) * (size + 3) + 7 for text in texts) <= area.height():
                break
        top, previous = 0.0, Phase.LOOP
        for line, text in zip(self.lines, texts, strict=True):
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
