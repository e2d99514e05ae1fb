"""The same experiment again and again, each time with its confidence interval."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter

from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.wording import counted, exact, figure
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import CoverageScene, Detail, Step
from bandit_engine.lessons.scene_tables import SAMPLES
from bandit_engine.policies.parameters import Slider
from bandit_gui.learn.stage import Resume, Stage, control_card, slide_to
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
_MS_A_REPEAT, _LONGEST_BEAT_MS = 300, 2500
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
        self._buttons, self._controls = buttons, control_card(*buttons, self.samples)
        self.setLayout(column(self._controls, self._card, spacing=GUTTER, shares=(0, 1)))
        self._goal: Coverage | None = None  # Where a beat is taking the repeats.
        self._playing = QVariantAnimation(self)
        self._playing.valueChanged.connect(self._show_some)
        self._playing.finished.connect(self.pause)

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, CoverageScene)
        self._scene, self._hide = step.scene, step.hide
        self.samples.set_text(str(step.scene.coverage.samples))
        self._resize_experiment()

    def remember_view(self) -> Resume:
        self.pause()
        scene, hide, coverage = self._scene, self._hide, self._coverage

        def resume() -> None:
            self._scene, self._hide = scene, hide
            self.samples.set_text(str(coverage.samples))
            self._show(coverage)

        return resume

    def figures(self) -> Figures:
        return Figures(self._scene, self._coverage)

    def fit_slide(self) -> None:
        super().fit_slide()
        assert self.strip is not None
        self._controls.hide()
        self.strip.add(self._buttons)
        self.strip.add([self.samples])

    def beat(self) -> Beat:
        coverage = self._goal or self._coverage
        return Beat(slider=coverage.samples, repeats=len(coverage.averages))

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        super().show_beat(beat, playing=playing)
        playing = playing and self._goal is None
        self.pause()
        slide_to(self.samples, beat.slider)
        now = self._coverage
        if beat.repeats is None or not (more := beat.repeats - len(now.averages)):
            return
        goal = now.repeated(more) if more > 0 else replace(now, averages=now.averages[:more])
        if playing and more > 1:
            self._playing.setStartValue(len(now.averages))
            self._playing.setEndValue(beat.repeats)
            self._playing.setDuration(min(_MS_A_REPEAT * more, _LONGEST_BEAT_MS))
            self._goal = goal
            self._playing.start()
        else:
            self._show(goal)

    def pause(self) -> None:
        self._playing.stop()
        if goal := self._goal:
            self._goal = None
            self._show(goal)

    def _show_some(self, repeats: int) -> None:
        if self._goal:
            self._show(replace(self._goal, averages=self._goal.averages[:repeats]))

    def _repeat(self, times: int) -> None:
        self.pause()
        self._show(self._coverage.repeated(times))
        announce(self, self.tally.text())

    def _resize_experiment(self) -> None:
        self.pause()
        with suppress(Complaint):
            self._show(replace(self._scene.coverage, samples=int(self.samples.value() or 1)))

    def _show(self, coverage: Coverage) -> None:
        self._coverage = coverage
        repeats, text = len(coverage.averages), self.figures().text
        missed = f"The mean was missed by {text('misses')} of {counted(repeats, 'interval')}"
        self.tally.setText(f"{missed}: {text('miss_rate')}" if repeats else "No experiment yet")
        cut = f" The latest {_MOST_DRAWN} are drawn." if repeats > _MOST_DRAWN else ""
        promise = f" Hoeffding's inequality puts the chance of one at {text('delta')} or less."
        self.note.setText(
            f"Each dot is the average of {counted(coverage.samples, 'pull')}, and its bar reaches "
            f"{text('radius')} either way. A cross marks a miss."
            f"{'' if Detail.THEORY in self._hide else promise}{cut}"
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
