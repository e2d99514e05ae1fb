"""The coach's remarks, each with a link to its round."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel

from bandit_engine.arcade.coach import MOST_REMARKS, Remark
from bandit_engine.knowledge.words import ARCADE, Words
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import Card, column


class CoachPanel(Card):
    """The card that lists the coach's remarks."""

    round_chosen = Signal(int)  # From 1. Seeking to the round before shows what was known in it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Coach")
        self._remarks: Sequence[Remark] = ()
        self.nothing = label("There is too little play to remark on.", "muted", wrap=True)
        self.links = [Button("", partial(self._choose, n)) for n in range(MOST_REMARKS)]
        self.texts: list[QLabel] = [label(wrap=True) for _ in self.links]
        grid = QGridLayout()
        grid.setSpacing(8)
        grid.setColumnStretch(1, 1)
        for line, (link, text) in enumerate(zip(self.links, self.texts, strict=True)):
            grid.addWidget(link, line, 0, Qt.AlignmentFlag.AlignVCenter)
            grid.addWidget(text, line, 1)
        heading = label("Coach", "heading")
        self.setLayout(column(heading, self.nothing, grid, spacing=6, margins=self.MARGINS))
        self.show_remarks(())

    def show_remarks(self, remarks: Sequence[Remark], words: Words = ARCADE) -> None:
        self._remarks = remarks
        self.nothing.setVisible(not remarks)
        for line, (link, text) in enumerate(zip(self.links, self.texts, strict=True)):
            link.setVisible(line < len(remarks))
            text.setVisible(line < len(remarks))
        for link, text, remark in zip(self.links, self.texts, remarks, strict=False):
            link.setText(f"{words.round.capitalize()} {remark.round:,}")
            link.setAccessibleName(f"{link.text()}: {remark.text}")
            text.setText(remark.text)

    def _choose(self, line: int) -> None:
        self.round_chosen.emit(self._remarks[line].round)
