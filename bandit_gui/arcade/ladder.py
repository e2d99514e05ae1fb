"""The opponents, easiest first, each with the record against it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.record import LadderRecord, WinsAndLosses
from bandit_gui.arcade.face import Face
from bandit_gui.arcade.page import ArcadePage, set_role
from bandit_gui.arcade.verdict import real_name, record_line
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row
from bandit_gui.widgets.reflow import Wrapping


class Ladder(ArcadePage):
    """The page on which an opponent is chosen."""

    def __init__(self, play: Callable[[Rung], object]) -> None:
        super().__init__()
        self.rows = [RungRow(rung, play) for rung in RUNGS]
        self.suggested = self.rows[0].play
        title = label("Choose an opponent", "hero", wrap=True, centred=True)
        about = "Each follows a real rule for choosing. They get harder as you go."
        about_them = label(about, "body", wrap=True, centred=True)
        head = column(title, about_them, spacing=2, margins=(0, 0, 0, 8))
        self.set_body(column(STRETCH, head, *self.rows, STRETCH, spacing=6), 820)

    def show_record(self, record: LadderRecord, in_play: Rung | None) -> None:
        unbeaten = next((rung for rung in RUNGS if not record.tally(rung).wins), RUNGS[-1])
        self.suggested = self.rows[RUNGS.index(in_play or unbeaten)].play
        for rung, line in zip(RUNGS, self.rows, strict=True):
            line.show_tally(record.tally(rung), rung == in_play, line.play is self.suggested)


class RungRow(QFrame):
    """One opponent's row: its face, its character, the record against it and a Play button."""

    def __init__(self, rung: Rung, play: Callable[[Rung], object]) -> None:
        super().__init__()
        self.setObjectName("well")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._rung = rung
        self.face = Face(54)
        self.beaten = label("✓ Kept up" if rung.is_perfect else "✓ Beaten", "earned")
        self.record = label(role="muted", wrap=True)
        self.play = Button("", partial(play, rung))
        name = label(f"{RUNGS.index(rung) + 1}. {rung.name}", "heading")
        names = Wrapping(name, label(real_name(rung), "muted"), self.beaten, STRETCH, spacing=10)
        character = label(rung.character, wrap=True)
        words = column(STRETCH, names, character, self.record, STRETCH, spacing=1)
        parts = self.face, words, self.play
        self.setLayout(row(*parts, spacing=12, margins=(10, 4, 12, 4), shares=(0, 1)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """People click the face as readily as the button."""
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(
            event.position().toPoint()
        ):
            self.play.click()

    def show_tally(self, tally: WinsAndLosses, in_play: bool, suggested: bool) -> None:
        self.face.show_rung(self._rung, -round(tally.lead))
        self.beaten.setVisible(tally.meets_the_goal(self._rung))
        self.record.setText(record_line(tally, self._rung))
        self.record.setVisible(tally.played > 0)
        self.play.setText("Continue" if in_play else "Play")
        self.play.setAccessibleName(f"{self.play.text()} against {self._rung.name}")
        self.play.setAccessibleDescription(f"{self._rung.character} {self.record.text()}")
        set_role(self.play, "primary" if suggested else "")
