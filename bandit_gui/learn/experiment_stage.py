"""The Lab's plot of many runs, with a slider or a choice of horizons."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Detail, ExperimentScene, Step
from bandit_engine.lessons.states import ExperimentState
from bandit_engine.policies.parameters import Slider
from bandit_engine.world.machines import BATCH
from bandit_gui.experiment.plot import ExperimentPlot
from bandit_gui.forms.policy_form import slider_for
from bandit_gui.learn.stage import (
    Resume,
    Stage,
    control_card,
    horizon_buttons,
    slide_to,
    slider_value,
    switch_on,
    switched_on,
    withheld,
)
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, column, discard
from bandit_gui.widgets.sliders import SliderField


def _batch_slider(experiment: Experiment) -> SliderField:
    most = min(max(experiment.rounds // 4, 2), limits.BATCH.most)
    return SliderField(
        "Batch",
        lambda typed: limits.BATCH.check(parse_whole_number(typed)),
        str(experiment.machines.batch),
        Slider(1, most, logarithmic=True),
        whole=True,
    )


def with_slider(experiment: Experiment, name: str, value: float | None) -> Experiment:
    """The experiment with its batch, or a parameter of its last policy, set to `value`."""
    if name == BATCH.name:
        return replace(experiment, machines=experiment.machines.with_batch(int(value or 1)))
    *others, last = experiment.policies
    return replace(experiment, policies=(*others, replace(last, **{name: value})))


class ExperimentStage(Stage):
    """Runs a step's experiment and shows it in the Lab's plot."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._plot: ExperimentPlot | None = None
        self._controls: Card | None = None
        self._horizons: SegmentedControl | None = None
        self.slider: SliderField | None = None
        self._layout = column(spacing=GUTTER)
        self.setLayout(self._layout)

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, ExperimentScene)
        self._open(step, step.scene.experiment)
        self.plot.bounds.setChecked(step.scene.bounds)
        self.plot.spread.setChecked(step.scene.spread)

    def remember_view(self) -> Resume:
        step, experiment, on = self._step, self.plot.experiment, switched_on(self._options)

        def resume() -> None:
            self._open(step, experiment)
            switch_on(self._options, on)

        return resume

    @property
    def plot(self) -> ExperimentPlot:
        assert self._plot is not None
        return self._plot

    def figures(self) -> Figures:
        plot, scene = self.plot, self._scene
        on = switched_on(self._options)
        results = plot.runner.results()
        return Figures(scene, ExperimentState(plot.experiment, results, on, scene.slider))

    def beat(self) -> Beat:
        horizon = self.plot.experiment.rounds if self._scene.horizons else None
        on = switched_on(self._options)
        return Beat(options=on, slider=slider_value(self.slider), horizon=horizon)

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        super().show_beat(beat, playing=playing)
        if self._horizons and beat.horizon not in (None, self.plot.experiment.rounds):
            self._horizons.select(self._scene.horizons.index(beat.horizon))
            self._choose_horizon(self._horizons.index)
        slide_to(self.slider, beat.slider)
        if beat.options is not None:
            switch_on(self._options, beat.options)

    def leave(self) -> None:
        self.plot.shut_down()

    @property
    def _options(self) -> dict[str, QAbstractButton]:
        return {
            "spread": self.plot.spread,
            "log_time": self.plot.log_time,
            "bound": self.plot.bounds,
        }

    def _open(self, step: Step, experiment: Experiment) -> None:
        assert isinstance(step.scene, ExperimentScene)
        self._step, self._scene = step, step.scene
        self._plot = self._plot or self._build_plot()
        self._plot.withheld = withheld(self._options, step)
        self._plot.names_parameters = Detail.THEORY not in step.hide
        self._plot.shows_bias = Detail.BIAS not in step.hide
        self._plot.shows_false_alarms = Detail.FALSE_ALARMS not in step.hide
        self._offer_controls(experiment)
        self._plot.open(experiment)

    def _build_plot(self) -> ExperimentPlot:
        plot = ExperimentPlot(self._background, self._scene.experiment)
        self._layout.addWidget(plot, 1)
        if self.strip:
            self.strip.add(plot.fit_slide())
        plot.run_opened.connect(self.game_requested)
        plot.runner.arrived.connect(self.changed)
        for option in (plot.spread, plot.log_time, plot.bounds):
            option.toggled.connect(self.changed)
        return plot

    def _offer_controls(self, experiment: Experiment) -> None:
        scene = self._scene
        if self._controls:
            discard(self._controls)
        self._controls = self.slider = self._horizons = None
        items: list[QWidget | None] = []
        if scene.horizons:
            horizons = self._horizons = horizon_buttons(scene.horizons, self._choose_horizon)
            horizons.select(scene.horizons.index(experiment.rounds))
            items += [label("Rounds", "heading"), horizons]
        if scene.slider == BATCH.name:
            self.slider = _batch_slider(experiment)
            self.slider.edited.connect(self._slide)
            items.append(self.slider)
        elif scene.slider:
            policy = experiment.policies[-1]
            self.slider = slider_for(policy, scene.slider)
            self.slider.edited.connect(self._slide)
            items += [label(policy.title, "heading"), self.slider]
        elif items:
            items.append(STRETCH)
        if self.strip:
            self.strip.offer([item for item in items if item])
        elif items:
            self._controls = control_card(*items)
            self._layout.insertWidget(0, self._controls)

    def _choose_horizon(self, index: int) -> None:
        self._edit(partial(replace, rounds=self._scene.horizons[index]))

    def _slide(self) -> None:
        assert self.slider is not None
        with suppress(Complaint):
            self._edit(partial(with_slider, name=self._scene.slider, value=self.slider.value()))

    def _edit(self, change: Callable[[Experiment], Experiment]) -> None:
        try:
            self.plot.edit(change(self.plot.experiment))
        except InputError as error:
            self.plot.mark_outdated(str(error))
        self.changed.emit()
