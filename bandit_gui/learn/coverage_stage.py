"""The same experiment again and again, each time with its confidence interval."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.wording import counted, exact, figure
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import CoverageScene, Step
from bandit_engine.lessons.scene_tables import SAMPLES
from bandit_engine.policies.parameters import Slider
from bandit_gui.learn.stage import Resume, Stage, control_card
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import LEFT, RIGHT, Canvas, draw_dot, draw_text, pen, text_width
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import Card, column, row
from bandit_gui.widgets.look import blend, theme
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.sliders import SliderField

_MOST_DRAWN = 100
_REPEATS = {"Run once": 1, "Run 100 times": 100, "Run 1,000 times": 1000}


class CoverageStage(Stage):
    """Repeats an experiment, and counts the confidence intervals that miss the true mean."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.samples = SliderField(
            "Pulls",
            lambda typed: SAMPLES.check(parse_whole_number(typed)),
            "20",
            Slider(SAMPLES.least, SAMPLES.most, logarithmic=True),
            whole=True,
        )
        self.samples.edited.connect(self._resize_experiment)
        buttons = [Button(title, partial(self._repeat, times)) for title, times in _REPEATS.items()]
        self.tally = FittedLabel(15, bold=True)
        self.intervals = _Intervals()
        self.note = FittedLabel(13, lines=2, ink="muted")
        heading = row(self.tally, ExportButton("the intervals", self._exportable))
        body = column(heading, self.intervals, self.note, margins=Card.MARGINS, shares=(0, 1))
        self._card = Card(body)
        controls = control_card(*buttons, self.samples)
        self.setLayout(column(controls, self._card, spacing=GUTTER, shares=(0, 1)))

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, CoverageScene)
        self._scene = step.scene
        self.samples.set_text(str(step.scene.coverage.samples))
        self._resize_experiment()

    def remember_view(self) -> Resume:
        scene, coverage = self._scene, self._coverage

        def resume() -> None:
            self._scene = scene
            self.samples.set_text(str(coverage.samples))
            self._show(coverage)

        return resume

    def figures(self) -> Figures:
        return Figures(self._scene, self._coverage)

    def _repeat(self, times: int) -> None:
        self._show(self._coverage.repeated(times))
        announce(self, self.tally.text())

    def _resize_experiment(self) -> None:
        with suppress(Complaint):
            self._show(replace(self._scene.coverage, samples=int(self.samples.value() or 1)))

    def _show(self, coverage: Coverage) -> None:
        self._coverage = coverage
        repeats, text = len(coverage.averages), self.figures().text
        missed = f"The mean was missed by {text('misses')} of {counted(repeats, 'interval')}"
        self.tally.setText(f"{missed}: {text('miss_rate')}" if repeats else "No experiment yet")
        cut = f" The latest {_MOST_DRAWN} are drawn." if repeats > _MOST_DRAWN else ""
        self.note.setText(
            f"Each dot is the average of {counted(coverage.samples, 'pull')}, and its bar reaches "
            f"{text('radius')} either way. A cross marks a miss. Hoeffding's inequality puts the "
            f"chance of one at {text('delta')} or less.{cut}"
        )
        self.intervals.show_coverage(coverage)
        self.changed.emit()

    def _exportable(self) -> Exportable:
        return exportable_widget(self.tally.text(), self._card, partial(_rows, self._coverage))


def _rows(coverage: Coverage) -> Rows:
    rows: Rows = [("experiment", "average", "low", "high", "covers the mean")]
    radius, outcomes = coverage.radius, zip(coverage.averages, coverage.missed, strict=True)
    for number, (average, missed) in enumerate(outcomes, start=1):
        rows.append(
            (number, average, average - radius, average + radius, "no" if missed else "yes")
        )
    return rows


class _Intervals(Canvas):
    def __init__(self) -> None:
        super().__init__(360, 200)
        self._coverage: Coverage | None = None
        self.setAccessibleName("Confidence intervals against the true mean")

    def show_coverage(self, coverage: Coverage) -> None:
        self._coverage = coverage
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, coverage = theme(), self._coverage
        frame = area.adjusted(34, 20, -round(text_width("true mean", bold=True)) - 12, -10)
        if coverage is None:
            return

        def level(value: float) -> float:
            return frame.bottom() - min(max(value, 0), 1) * frame.height()

        for tick in np.linspace(0, 1, 6).tolist():
            painter.fillRect(
                QRectF(frame.left(), round(level(tick)), frame.width(), 1), colours.grid
            )
            box = QRectF(0, level(tick) - 8, 28, 16)
            draw_text(painter, box, figure(tick, 1), colours.muted, 11, RIGHT)
        averages, missed = coverage.averages[-_MOST_DRAWN:], coverage.missed[-_MOST_DRAWN:]
        room = frame.width() / max(len(averages), 12)
        for place, (average, miss) in enumerate(zip(averages.tolist(), missed, strict=True)):
            x = frame.left() + (place + 0.5) * room
            ink = colours.danger if miss else colours.player(1)
            painter.setPen(pen(blend(colours.card, ink, 1 if miss else 0.55), min(room * 0.55, 14)))
            low, high = level(average - coverage.radius), level(average + coverage.radius)
            painter.drawLine(QLineF(x, low, x, high))
            draw_dot(painter, QPointF(x, level(average)), min(room * 0.36, 5), colours.text)
            if miss:
                draw_text(painter, QRectF(x - 8, 0, 16, 16), "×", ink, 16, bold=True)
        mean = level(coverage.mean)
        painter.setPen(pen(colours.gold, 2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(frame.left(), mean, frame.right(), mean))
        for line, words in enumerate(("true mean", exact(coverage.mean))):
            box = QRectF(frame.right() + 7, mean - 15 + 15 * line, 1, 15)
            draw_text(painter, box, words, colours.gold, 12, LEFT, bold=True)
