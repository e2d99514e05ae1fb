"""Which stage shows each kind of scene, in a lesson and on a slide alike."""

from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    NoScene,
    PdfScene,
    PictureScene,
    PositionScene,
    Scene,
    Step,
)
from bandit_gui.learn.coverage_stage import CoverageStage
from bandit_gui.learn.exact_stage import ExactStage
from bandit_gui.learn.experiment_stage import ExperimentStage
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.learn.position_stage import PositionStage
from bandit_gui.learn.stage import Stage
from bandit_gui.learn.still_stages import PdfStage, PictureStage
from bandit_gui.learn.text_stage import TextStage

_STAGES: dict[type, type[Stage]] = {
    NoScene: TextStage,
    GameScene: GameStage,
    ExperimentScene: ExperimentStage,
    CoverageScene: CoverageStage,
    PositionScene: PositionStage,
    PdfScene: PdfStage,
    PictureScene: PictureStage,
}
# Scenes that are slides already, such as a PDF's page.
_WHOLE_SLIDES: tuple[type, ...] = (PdfScene,)


def stage_kind(scene: Scene) -> type[Stage]:
    return _STAGES.get(type(scene), ExactStage)


def fills_slide(step: Step) -> bool:
    """Whether the step's picture has the whole slide, with no title of ours."""
    return isinstance(step.scene, _WHOLE_SLIDES) and not step.has_words
