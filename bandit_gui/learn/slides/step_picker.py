"""Goes to any step of a lecture, as for a question from the room."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from bandit_engine.lessons import Lesson
from bandit_gui.widgets.picker import Picker


class StepPicker(Picker):
    """Lists a lecture's steps, to be found by number or title. It opens at step `index`."""

    def __init__(
        self, parent: QWidget, lesson: Lesson, index: int, go_to: Callable[[int], object]
    ) -> None:
        rows = {str(n): [f"{n}.  {step.title}"] for n, step in enumerate(lesson.steps, start=1)}
        super().__init__(parent, "Go to a step", "Go", ["Step"], rows, lambda n: go_to(int(n) - 1))
        self.search.setPlaceholderText("Type its number, or a word of its title")
        self.list.setHeaderHidden(True)
        if item := self.list.topLevelItem(index):
            self.list.setCurrentItem(item)
