"""The stage of a step that has no scene. It is never shown: the text takes its room."""

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import NoScene, Step
from bandit_gui.learn.stage import Resume, Stage


class TextStage(Stage):
    """An empty stage, for a step that has only text."""

    def show_step(self, step: Step) -> None:
        pass

    def remember_view(self) -> Resume:
        return lambda: None

    def figures(self) -> Figures:
        return Figures(NoScene(), None)
