"""Each machine's share of Thompson's redraws as a bar, with a mark at its chance."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.voice import Voice
from bandit_engine.teach.prediction import percent
from bandit_gui.widgets.canvas import LEFT, RIGHT, Canvas, draw_text, elided
from bandit_gui.widgets.look import theme

_ROW, _MOST_ROWS = 20, 5
_NAME_WIDTH, _SHARE_WIDTH = 80, 44


class RedrawBars(Canvas):
    """A bar chart of how often each machine won Thompson's redraws."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[str, float, float]] = []  # Name, share and chance.
        self.setAccessibleName("Shares of the redraws")

    def show_wins(self, wins: Ints, chances: Floats, setting: Setting) -> None:
        """Of many machines, the least likely share one row."""
        shares, likeliest = wins / wins.sum(), np.argsort(-chances, kind="stable")
        own = len(wins) if len(wins) <= _MOST_ROWS else _MOST_ROWS - 1
        name = partial(Voice(setting).name, opens=True)
        self._rows = [(name(m), shares[m], chances[m]) for m in sorted(likeliest[:own])]
        if len(rest := likeliest[own:]):
            self._rows.append(("The others", shares[rest].sum(), chances[rest].sum()))
        self.setAccessibleDescription(
            " ".join(
                f"{name}: {percent(share)} of the redraws, chance {percent(chance)}."
                for name, share, chance in self._rows
            )
        )
        self.set_least_size(_NAME_WIDTH + 60 + _SHARE_WIDTH, _ROW * len(self._rows))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        for place, (name, share, chance) in enumerate(self._rows):
            line = QRectF(0, place * _ROW, area.width(), _ROW)
            track = line.adjusted(_NAME_WIDTH, 4, -_SHARE_WIDTH, -4)
            draw_text(painter, line, elided(name, _NAME_WIDTH - 6, 13), colours.text, 13, LEFT)
            draw_text(painter, line, percent(share), colours.text, 13, RIGHT)
            painter.fillRect(track, QColor(colours.grid))
            bar = track.adjusted(0, 0, (share - 1) * track.width(), 0)
            painter.fillRect(bar, QColor(colours.muted))
            mark = QRectF(track.left() + chance * track.width() - 1.5, line.top() + 1, 3, _ROW - 2)
            painter.fillRect(mark, QColor(colours.gold))
