"""Runs a lecture's next experiment while the lecturer talks, so that its slide opens finished."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject

from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job
from bandit_engine.lessons.lesson import ExperimentScene, Step
from bandit_gui.experiment.plot import runs_for
from bandit_gui.experiment.runner import Runner
from bandit_gui.learn.experiment_stage import ExperimentStage, with_slider
from bandit_gui.learn.slides.frames import beats_of
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.services.background import Background


class ExperimentLookahead(QObject):
    """Has the workers whenever the slide on show does not need them."""

    def __init__(self, presentation: Presentation, background: Background) -> None:
        super().__init__(presentation)
        self._slide = presentation.slide
        self._runner = Runner(self, background)
        self._planned: Step | None = None  # The step that was on show.
        presentation.changed.connect(self._plan)
        presentation.slide.refreshed.connect(self._plan)
        presentation.ended.connect(self._plan)

    def _plan(self) -> None:
        slide, stage = self._slide, self._slide.stage
        if not stage or (isinstance(stage, ExperimentStage) and not stage.plot.runner.done):
            self._planned = None
            self._runner.stop()
        elif slide.step is not self._planned:
            self._planned = slide.step
            later = map(_runs_of, slide.lesson.steps[slide.index + 1 :])
            self._runner.want(_runs_of(slide.step) | next(filter(None, later), {}), openings=False)


def _runs_of(step: Step) -> dict[Job, int]:
    """All that the step's beats show of its experiment, if it has one."""
    runs: dict[Job, int] = {}
    if isinstance(scene := step.scene, ExperimentScene):
        for beat in beats_of(step):
            with suppress(InputError):  # The slide will say what is wrong.
                shown = replace(scene.experiment, rounds=beat.horizon or scene.experiment.rounds)
                if (value := beat.slider) is not None:
                    shown = with_slider(
                        shown, scene.slider, int(value) if value % 1 == 0 else value
                    )
                runs |= runs_for(shown, shown.view)
    return runs
