"""The head of a page: an opponent's face, a title and a line below it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bandit_engine.arcade.ladder import Rung
from bandit_gui.arcade.page import set_role
from bandit_gui.game.face import Face
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row
from bandit_gui.widgets.look import scaled


class PageHeading(QWidget):
    """With no face, its words are centred."""

    def __init__(self) -> None:
        super().__init__()
        self.face = Face(84)
        self.title, self.subtitle = label(role="hero", wrap=True), label(role="body", wrap=True)
        words = column(STRETCH, self.title, self.subtitle, STRETCH, spacing=2)
        self.setLayout(row(self.face, words, spacing=16, shares=(0, 1)))

    def say(self, title: str, subtitle: str, rung: Rung | None = None, lead: float = 0) -> None:
        """The face is the rung's, in the mood for its `lead`."""
        if rung:
            self.face.show_rung(rung, lead)
        self.face.setVisible(rung is not None)
        side = Qt.AlignmentFlag.AlignLeft if rung else Qt.AlignmentFlag.AlignHCenter
        for line, text in ((self.title, title), (self.subtitle, subtitle)):
            line.setText(text)
            line.setAlignment(side)

    def fit(self, page_width: int) -> None:
        """On a narrow page it gives way to the machines."""
        roomy = page_width >= scaled(560)
        self.face.set_least_size(*[84 if roomy else 52] * 2)
        set_role(self.title, "hero" if roomy else "heading")
