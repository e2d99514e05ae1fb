"""The true means over the rounds, with each player's pulls on them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.charts.scales import Scale, covering
from bandit_engine.files.long_tables import LongRows
from bandit_engine.play.snapshots import MeansHistory, Snapshot
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.plots.shapes import polygon_from
from bandit_gui.widgets.canvas import LEFT, RIGHT, Canvas, draw_text, elided, pen, text_width
from bandit_gui.widgets.look import look, theme

MEANS_TITLE = "True means and pulls"
_LABEL_HEIGHT, _WIDEST_LABEL, _KEY_HEIGHT = 13, 70, 16
_STRIPE = 3  # Each player's pulls have a stripe of their own beside a machine's line.


class MeansView(Canvas):
    """A plot of each machine's true mean over the rounds, with the players' pulls marked."""

    def __init__(self) -> None:
        super().__init__(200, 110)
        self.setAccessibleName(MEANS_TITLE)
        self._shown: tuple[Snapshot, MeansHistory, Scale] | None = None

    def show_course(self, snapshot: Snapshot, history: MeansHistory, rounds: Scale) -> None:
        self._shown = snapshot, history, rounds
        now = enumerate(history.means_through(np.array([_last_index(snapshot)]))[0], start=1)
        self.setAccessibleDescription("; ".join(f"machine {n}: {mean:.3g}" for n, mean in now))
        self.update()

    def exportable(self) -> Exportable:
        assert self._shown is not None
        return exportable_widget(MEANS_TITLE, self, partial(_rows, *self._shown[:2]))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._shown is None:
            return
        snapshot, history, rounds = self._shown
        colours, last = theme(), _last_index(snapshot)
        labels = [
            elided(f"{number} {name}".strip(), _WIDEST_LABEL, 11)
            for number, name in enumerate(snapshot.names, start=1)
        ]
        margin = max(text_width(label, 11) for label in labels) + 10
        plot = area.adjusted(54, _KEY_HEIGHT + 12, -max(margin, 22), -26)
        jumps = np.array([t - 1 for t in history.change_rounds if 1 < t <= last + 1], np.intp)
        evenly = np.linspace(0, last, max(2, int(plot.width()))).astype(np.intp)
        indices = np.unique(np.concatenate([evenly, jumps - 1, jumps]))
        means = history.means_through(indices)
        values = covering(means.min(), means.max())
        if snapshot.payout.bounded and means.max() > 0.2:
            values = Scale(0, 1)

        def x(round_ends: Floats | Ints | float) -> Floats:
            return plot.left() + rounds.place(round_ends) * plot.width()

        def y(mean: Floats | float) -> Floats:
            return plot.bottom() - values.place(mean) * plot.height()

        for value, text in values.ticks(int(plot.height() / 26)):
            down = float(y(value))
            painter.fillRect(QRectF(plot.left(), down, plot.width(), 1), colours.grid)
            draw_text(painter, QRectF(0, down - 8, 33, 16), text, colours.muted, 11, RIGHT)
        for value, text in rounds.ticks(int(plot.width() / 70)):
            box = QRectF(float(x(value)), area.bottom() - 16, 0, 16)
            draw_text(painter, box, text, colours.muted, 11)
        # A mean holds from the start of its round to the end.
        edges = x(np.minimum(np.column_stack([indices, indices + 1]).ravel(), rounds.high))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        line = pen(colours.gold)
        line.setCosmetic(True)  # Any wider, and many wandering lines would cost several frames.
        painter.setPen(line)
        for path in means.T:
            painter.drawPolyline(polygon_from(edges, y(path).repeat(2)))
        count, across = len(snapshot.standings), plot.left()
        cells = max(1.0, plot.width() / rounds.high)
        for place, (standing, choices) in enumerate(
            zip(snapshot.standings, history.choices, strict=True)
        ):
            colour = colours.player(standing.style_index)
            pulls = _one_to_a_pixel(choices, len(labels), plot.width() / rounds.high)
            side = (place // 2 + 1) * (1 if place % 2 else -1)
            heights = y(history.means_through(pulls)[np.arange(len(pulls)), choices[pulls]])
            spots = zip(x(pulls).tolist(), (heights + side * _STRIPE).tolist(), strict=True)
            painter.setPen(pen(colour, _STRIPE * min(look().line_weight, 1.2) - 0.5))
            painter.drawLines([QLineF(left, top, left + cells, top) for left, top in spots])
            name = elided(standing.short_label, (area.width() - plot.left()) / count - 22, 11)
            painter.drawLine(QLineF(across, _KEY_HEIGHT / 2, across + 10, _KEY_HEIGHT / 2))
            draw_text(painter, QRectF(across + 14, 0, 0, _KEY_HEIGHT), name, colour, 11, LEFT)
            across += text_width(name, 11) + 22
        # At both ends, since lines cross.
        numbers = [str(number) for number in range(1, len(labels) + 1)]
        _label_lines(painter, numbers, plot.left() - 3, y(means[0]), RIGHT)
        _label_lines(painter, labels, float(edges[-1]) + 4, y(means[-1]), LEFT)


def _label_lines(
    painter: QPainter, labels: list[str], across: float, heights: Floats, align: Qt.AlignmentFlag
) -> None:
    down = -np.inf
    for machine in np.argsort(heights, kind="stable").tolist():
        if down <= heights[machine]:  # Pushed any further off, it would mislead.
            down = max(float(heights[machine]), down + _LABEL_HEIGHT)
            box = QRectF(across, down - 8, 0, 16)
            draw_text(painter, box, labels[machine], theme().text, 11, align, bold=True)


def _last_index(snapshot: Snapshot) -> int:
    """The index of the last round to draw: the coming one, so that a moved mean shows at once."""
    return min(snapshot.round, snapshot.rounds - 1)


def _one_to_a_pixel(choices: Ints, machines: int, pixels_a_round: float) -> Ints:
    """Indices of pulls: one for each machine that is pulled within each pixel."""
    indices = np.arange(len(choices))
    if pixels_a_round >= 1:
        return indices
    spots = np.full((int(len(choices) * pixels_a_round) + 1) * machines, -1)
    spots[(indices * pixels_a_round).astype(np.intp) * machines + choices] = indices
    return spots[spots >= 0]


def _rows(snapshot: Snapshot, history: MeansHistory) -> LongRows:
    means = history.means_through(np.arange(snapshot.round))
    means.round(10, out=means)
    names = [name or f"machine {number}" for number, name in enumerate(snapshot.names, start=1)]
    header = (
        "round",
        *(f"mean of {name}" for name in names),
        *(f"pulled by {standing.label}" for standing in snapshot.standings),
    )
    pulled = [choices + 1 for choices in history.choices]
    return LongRows(header, [(range(1, snapshot.round + 1), *means.T, *pulled)])
