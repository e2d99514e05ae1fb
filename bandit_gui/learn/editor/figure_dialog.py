"""Picks one of a scene's figures by its plain name."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.picker import Picker


class FigurePicker(Picker):
    """Lists figures with their present values."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        names: Mapping[str, str],
        value: Callable[[str], str],
        then: Callable[[str], object],
    ) -> None:
        rows = {name: [words, value(name)] for name, words in names.items()}
        super().__init__(parent, title, "Use it", ["Figure", "Now"], rows, then)
