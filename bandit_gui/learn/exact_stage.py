"""Chances that are computed exactly, over a horizon that the student lengthens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_engine.base.wording import exact
from bandit_engine.charts.chart import Chart, Line
from bandit_engine.charts.scales import Scale, covering
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Detail, PeekingScene, ShortcutScene, Step
from bandit_engine.lessons.states import ExactState
from bandit_engine.lessons.stopping import HORIZONS, ExactCurves, peeking_curves, shortcut_curves
from bandit_gui.learn.stage import Resume, Stage, control_card, horizon_buttons
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column


class ExactStage(Stage):
    """Charts the exact chances of a peeking or shortcut scene, at a chosen horizon."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._found: ExactCurves | None = None
        self.horizons = horizon_buttons(HORIZONS, self._compute)
        self.card = ChartCard(axis_titles=True)
        self._caption = label("Rounds", "heading")
        self._controls = control_card(self._caption, self.horizons, STRETCH)
        self.setLayout(column(self._controls, self.card, spacing=GUTTER, shares=(0, 1)))

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, PeekingScene | ShortcutScene)
        self._scene, self._hide = step.scene, step.hide
        self.horizons.select(HORIZONS.index(step.scene.rounds))
        self._compute(self.horizons.index)

    def remember_view(self) -> Resume:
        scene, hide, index, found = self._scene, self._hide, self.horizons.index, self._found

        def resume() -> None:
            self._scene, self._hide = scene, hide
            self.horizons.select(index)
            if found:
                self._show(found)
            else:
                self._compute(index)

        return resume

    def figures(self) -> Figures:
        scene = self._scene
        delta = scene.delta if isinstance(scene, PeekingScene) else None
        return Figures(scene, ExactState(scene.alpha, delta, self._found))

    def fit_slide(self) -> None:
        super().fit_slide()
        assert self.strip is not None
        self._controls.hide()
        self.strip.add([self._caption, self.horizons])

    def beat(self) -> Beat:
        return Beat(horizon=HORIZONS[self.horizons.index])

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        super().show_beat(beat, playing=playing)
        if beat.horizon is not None and beat.horizon != self.beat().horizon:
            self.horizons.select(HORIZONS.index(beat.horizon))
            self._compute(self.horizons.index)

    def leave(self) -> None:
        self._background.cancel(self)

    def _compute(self, index: int) -> None:
        scene, horizon = self._scene, HORIZONS[index]
        work: Callable[[], ExactCurves] = partial(shortcut_curves, scene.alpha, horizon)
        if isinstance(scene, PeekingScene):
            work = partial(peeking_curves, scene.alpha, scene.delta, horizon)
        self._background.cancel(self)
        self._background.submit(self, work, self._show, partial(self._show, None))
        self._show(None, "Computing…")

    def _show(self, found: ExactCurves | None, why_not: str = "") -> None:
        self._found, scene = found, self._scene
        horizon = HORIZONS[self.horizons.index]
        if isinstance(scene, PeekingScene):
            chart = _peeking_chart(scene, found, horizon)
            if Detail.THEORY in self._hide:  # The remedy, which is the middle line.
                chart = replace(chart, lines=chart.lines[::2])
        else:
            chart = _shortcut_chart(scene, found, horizon)
        self.card.show_chart(replace(chart, empty_text=why_not))
        self.changed.emit()


def _level(name: str, curves: ExactCurves, height: float) -> Line:
    return Line(name, None, curves.x, np.full(len(curves.x), height), dashed=True)


def _peeking_chart(scene: PeekingScene, found: ExactCurves | None, horizon: int) -> Chart:
    lines: tuple[Line, ...] = ()
    if found:
        lines = (
            Line("Fixed δ", 4, found.x, 100 * found.curves[0]),
            Line(f"With ln t, α = {exact(scene.alpha)}", 1, found.x, 100 * found.curves[1]),
            _level("δ, for one look", found, 100 * scene.delta),
        )
    top = max([50.0, *(float(line.y.max()) for line in lines)])
    return Chart(
        "The chance that the interval has missed at least once",
        Scale(1, horizon, "Pulls, with a look after each", log=True, whole=True),
        covering(0, top, "Chance, in %"),
        lines,
        note="A machine with mean 0.5, pulled in every round. Computed exactly, not simulated.",
    )


def _shortcut_chart(scene: ShortcutScene, found: ExactCurves | None, horizon: int) -> Chart:
    lines: tuple[Line, ...] = ()
    if found:
        lines = (
            Line("The true chance", 4, found.x, found.curves[0], dotted=True),
            _level("The shortcut's limit", found, 1),
        )
    top = max([2.0, *(float(line.y.max()) for line in lines)])
    return Chart(
        f"The chance of a failure, against the shortcut's limit (α = {exact(scene.alpha)})",
        Scale(10, horizon, "Round t", log=True, whole=True),
        covering(0, top, "True chance ÷ the shortcut's limit"),
        lines,
        note=(
            "A fair coin is tossed until its average is too high by more than the radius of round "
            "t, or t − 1 times. The chances are too small to simulate. They are exact."
        ),
    )
