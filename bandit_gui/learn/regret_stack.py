"""Regret as two stacks of the same blocks: in the order of the rounds, and sorted by machine."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact, figure
from bandit_engine.charts.scales import round_up
from bandit_engine.play.snapshots import HindsightTruth, Snapshot, Truth, Viewpoint
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import machine_rows
from bandit_gui.game.panel import Panel
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, first_that_fits, pen, text_width
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import theme

_MOST_BLOCKS = 200
_TITLE = "Each pull adds its gap"
_NO_STACKS = "Here regret is against the best single machine in hindsight, so it is no sum of gaps."


def _is_exact(gaps: Floats | float, decimals: int) -> bool:
    return np.allclose(np.round(gaps, decimals), gaps, rtol=0, atol=1e-12)


class RegretStack(Panel):
    """A panel that stacks the gap of each pull, by round and by machine, to the same total."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.stacks = _Stacks()
        self.title = FittedLabel(15, bold=True)
        self.title.setText(_TITLE)
        self.no_stacks = label(_NO_STACKS, "muted", wrap=True)
        self.no_stacks.hide()
        heading = row(self.title, ExportButton("the stacks", self.exportable))
        parts = heading, self.stacks, self.no_stacks
        self.setLayout(column(*parts, margins=self.MARGINS, shares=[0, 1, 1]))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        truth, in_hindsight = snapshot.truth, snapshot.regret_in_hindsight
        self.title.setText("No gaps to stack" if in_hindsight else _TITLE)
        self.stacks.setHidden(in_hindsight)
        self.no_stacks.setHidden(not in_hindsight)
        if truth and not isinstance(truth, HindsightTruth) and not self.isHidden():
            self.stacks.show_truth(truth, snapshot.followed)

    def exportable(self) -> Exportable:
        rows = partial(machine_rows, self.controller.snapshot)
        return exportable_widget(self.title.text(), self, rows)


class _Stacks(Canvas):
    def __init__(self) -> None:
        super().__init__(220, 170)
        self._costs = self._regrets = np.zeros(0)
        self._choices: Ints = np.zeros(0, np.intp)
        self._sums: dict[int, str] = {}
        self._decimals = 1
        self.setAccessibleName("Regret, by round and by machine")

    def show_truth(self, truth: Truth, seen: Viewpoint) -> None:
        self._costs, self._regrets, self._choices = truth.costs(), truth.regrets, seen.choices
        self._decimals = next((d for d in (1, 2) if _is_exact(truth.gaps, d)), 3)
        self._sums = {
            machine: self._worked(truth, machine, seen.pulls[machine])
            for machine in np.flatnonzero(truth.regrets).tolist()
        }
        sums = (f"Machine {machine + 1}: {text}." for machine, text in self._sums.items())
        self.setAccessibleDescription(" ".join(sums))
        self.update()

    def _worked(self, truth: Truth, machine: int, pulls: int) -> str:
        gap, regret = truth.gaps[machine], figure(truth.regrets[machine], self._decimals)
        shown = float(f"{gap:.3g}")
        is_exact = _is_exact(gap, self._decimals) and math.isclose(shown, gap)
        worked = f"{exact(shown)} × {pulls:,} {'=' if is_exact else '≈'} {regret}"
        return worked if truth.gaps_unchanged else regret

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, costly = theme(), np.flatnonzero(self._costs)
        by_machine = costly[np.argsort(self._choices[costly], kind="stable")]
        total, frame = float(self._costs[costly].sum()), area.adjusted(0, 24, 0, -22)
        per_unit = frame.height() / max(round_up(total), 3)
        # Where their sums would not fit one above another, machines have one short line each.
        brief = 32 * len(self._sums) > frame.height()
        sums = {
            machine: f"{machine + 1}: {figure(self._regrets[machine], self._decimals)}"
            if brief
            else text
            for machine, text in self._sums.items()
        }
        labels = max([0 if brief else 108, *(text_width(text, 13) for text in sums.values())])
        width = (area.width() - labels - 4) / 2 - 8
        top = frame.bottom() - round(total * per_unit)
        painter.fillRect(QRectF(0, frame.bottom(), area.width(), 1), colours.grid)
        for place, (name, rounds) in enumerate((("By round", costly), ("By machine", by_machine))):
            stack = QRectF(place * (width + 12), top, width, frame.bottom() - top)
            self._paint_blocks(painter, stack, rounds)
            below = QRectF(stack.left(), frame.bottom() + 4, width, 16)
            caption = first_that_fits([name, name.removeprefix("By ")], width + 10, 12)
            draw_text(painter, below, caption, colours.muted)
            above = QRectF(stack.left(), top - 21, width, 18)
            draw_text(painter, above, figure(total, self._decimals), colours.text, 15, bold=True)
        painter.setPen(pen(colours.gold, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(0, top - 1, 2 * width + 12, top - 1))
        floor, ceiling = frame.bottom(), frame.bottom()
        pitch = 16 if brief else 32
        for place, (machine, text) in enumerate(sums.items()):
            height, ink = self._regrets[machine] * per_unit, colours.player(machine + 1)
            ceiling = min(floor - height / 2 - pitch / 2, ceiling - pitch)
            ceiling = max(ceiling, (len(sums) - 1 - place) * pitch)  # The rest need room above.
            box = QRectF(2 * width + 20, ceiling, 1, 16)
            if brief:
                draw_text(painter, box, text, ink, 13, LEFT)
            else:
                draw_text(painter, box, f"Machine {machine + 1}", ink, 12, LEFT, bold=True)
                draw_text(painter, box.translated(0, 15), text, colours.text, 13, LEFT)
            floor -= height

    def _paint_blocks(self, painter: QPainter, stack: QRectF, rounds: Ints) -> None:
        if not len(rounds):
            return
        order, tops = self._choices[rounds], self._costs[rounds].cumsum()
        # Of very many blocks, an even sample stands for its neighbours.
        drawn = np.linspace(0, len(order) - 1, min(len(order), _MOST_BLOCKS)).round().astype(int)
        # Where the machine changes seldom enough, every change is drawn where it is.
        if len(changes := np.flatnonzero(np.diff(order))) <= _MOST_BLOCKS:
            drawn = np.union1d(drawn, changes)
        bottom = stack.bottom()
        for machine, share in zip(order[drawn].tolist(), tops[drawn] / tops[-1], strict=True):
            top = stack.bottom() - share * stack.height()
            seam = 1 if bottom - top > 3 else 0
            block = QRectF(stack.left(), top, stack.width(), bottom - top - seam)
            painter.fillRect(block, theme().player(machine + 1))
            if block.height() >= 11 and text_width(f"machine {machine + 1}", 11) < block.width():
                draw_text(painter, block, f"machine {machine + 1}", theme().card, 11, bold=True)
            bottom = top
