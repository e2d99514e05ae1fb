"""The machines of one position, each above what its pull is worth."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from bandit_engine.knowledge.perfect_play import MOST_ROUNDS
from bandit_engine.knowledge.positions import Position
from bandit_engine.world.payouts.bernoulli import Bernoulli
from bandit_gui.game.machine_button import MachineButton, MachineGroup
from bandit_gui.game.machines.state import MachineState
from bandit_gui.teach.worth_bars import WorthBars
from bandit_gui.widgets.canvas import Canvas, draw_text, fill_box, first_that_fits, text_width
from bandit_gui.widgets.look import look, scaled, theme

MOST_MACHINES = max(MOST_ROUNDS)
_TAG_HEIGHT, _MARKS_HEIGHT = 24, 40
_MACHINES_SHARE = 0.56  # Of the height that they share with the bars.


class PositionBoard(MachineGroup):
    """`marks`, if given, has a widget to stand under each of the most machines."""

    def __init__(self, choose: Callable[[int], object], marks: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self._all_machines = [MachineButton(index) for index in range(MOST_MACHINES)]
        self._marks = marks
        self.tags = [_Tag() for _ in range(MOST_MACHINES)]
        self.bars = WorthBars()
        for part in (*self._all_machines, *self.tags, *marks, self.bars):
            part.setParent(self)
        for machine in self._all_machines:
            machine.clicked.connect(partial(lambda index, _=False: choose(index), machine.index))
        self.bars.show()
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(250), scaled(250 + (_MARKS_HEIGHT if self._marks else 0)))

    def show_position(self, position: Position, *, can_pull: bool) -> None:
        self.machines = self._all_machines[: len(position.pulls)]
        for machine, pulls, wins in zip(self.machines, position.pulls, position.wins, strict=True):
            state = MachineState(payout=Bernoulli(), pulls=pulls, total=wins, can_pull=can_pull)
            machine.show_state(state)
            machine.setAccessibleDescription(state.record())
        self._arrange()

    def show_verdict(self, best: Sequence[int], chosen: int | None) -> None:
        """Tag the best machines, and the one that was chosen."""
        for machine, tag in enumerate(self.tags):
            tag.show_tag(is_best=machine in best, is_chosen=machine == chosen)

    def _arrange(self) -> None:
        count = len(self.machines)
        tag, marks = scaled(_TAG_HEIGHT), scaled(_MARKS_HEIGHT) if self._marks else 0
        room, widest = self.height() - tag - marks, self.width() // max(count, 1)
        height = min(round(room * _MACHINES_SHARE), widest + scaled(30))
        width = min(widest, max(round(height * 1.3), scaled(270)))
        bars = 0 if self.bars.isHidden() else min(room - height, max(height, scaled(200)))
        left, top = (self.width() - count * width) // 2, (room - height - bars) // 2
        rows = (self.tags, tag), (self._all_machines, height), (self._marks, marks)
        for parts, row_height in rows:
            for index, part in enumerate(parts):
                part.setGeometry(left + index * width, top, width, row_height)
                part.setVisible(index < count)
            top += row_height
        self.bars.count, self.bars.pitch = count, width / look().zoom
        self.bars.setGeometry(0, top, self.width(), bars)
        self.bars.update()


class _Tag(Canvas):
    """Above a machine: whether its pull is the best, and whether it was chosen."""

    def __init__(self) -> None:
        super().__init__()
        self._is_best = False

    def show_tag(self, *, is_best: bool, is_chosen: bool) -> None:
        self._is_best = is_best
        best = "Your pull: best" if is_chosen else "Best pull"
        self.setAccessibleName(best if is_best else "Your pull" if is_chosen else "")
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self.accessibleName():
            return
        colours, wordings = theme(), [self.accessibleName(), "Best" if self._is_best else "Yours"]
        text = first_that_fits(wordings, area.width() - 30, 13) or wordings[-1]
        spare = (area.width() - text_width(text, 13, bold=True) - 22) / 2
        fill = colours.success if self._is_best else colours.danger
        fill_box(painter, area.adjusted(spare, 1, -spare, -1), fill, area.height() / 2 - 1)
        draw_text(painter, area, text, colours.card, 13, bold=True)
