"""The opponents, easiest first, each with the record against it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.arcade.sets import SET_LENGTH, SetState
from bandit_gui.arcade.page import ArcadePage, set_role
from bandit_gui.arcade.verdict import earlier_line, real_name, record_line
from bandit_gui.game.face import Face
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Stacking, Wrapping


class Ladder(ArcadePage):
    """The page on which an opponent is chosen."""

    def __init__(self, play: Callable[[Rung], object]) -> None:
        super().__init__()
        self.rows = [RungRow(rung, play) for rung in RUNGS]
        self.suggested = self.rows[0].play
        title = label("Choose an opponent", "hero", wrap=True, centred=True)
        about = (
            "Each follows a real rule for choosing, and they get harder as you go. "
            f"To beat one, play better than it over a set of {SET_LENGTH} matches."
        )
        about_them = label(about, "body", wrap=True, centred=True)
        head = column(title, about_them, spacing=2, margins=(0, 0, 0, 8))
        self.set_body(column(STRETCH, head, *self.rows, STRETCH, spacing=6), 1040)

    def show_record(self, record: LadderRecord, in_play: Rung | None) -> None:
        begun = [rung for rung in RUNGS if record.unfinished(rung) or record.open_set(rung).matches]
        unbeaten = [rung for rung in RUNGS if not record.is_beaten(rung)]
        next_up = in_play or [*begun, *unbeaten, RUNGS[-1]][0]
        self.suggested = self.rows[RUNGS.index(next_up)].play
        for rung, line in zip(RUNGS, self.rows, strict=True):
            line.show_record(record, rung == in_play or rung in begun, rung == next_up)


class RungRow(QFrame):
    """One opponent's row: its face, its character, the record against it and a Play button."""

    def __init__(self, rung: Rung, play: Callable[[Rung], object]) -> None:
        super().__init__()
        self.setObjectName("well")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._rung = rung
        self.face = Face(54)
        self.beaten = label("✓ Kept up" if rung.is_perfect else "✓ Beaten", "earned")
        self.record, self.old_record = (label(role="muted", wrap=True) for _ in range(2))
        self.play = Button("", partial(play, rung))
        name = label(f"{RUNGS.index(rung) + 1}. {rung.name}", "heading")
        names = Wrapping(name, label(real_name(rung), "muted"), self.beaten, STRETCH, spacing=10)
        character = label(rung.character, wrap=True)
        size = label(f"{rung.machines} machines, {rung.rounds} coins", "muted")
        who = boxed(column(STRETCH, names, character, size, STRETCH, spacing=1))
        self._records = boxed(column(STRETCH, self.record, self.old_record, STRETCH, spacing=1))
        parts = self.face, Stacking(who, self._records, below=600, shares=(1, 1)), self.play
        self.setLayout(row(*parts, spacing=12, margins=(10, 4, 12, 4), shares=(0, 1)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """People click the face as readily as the button."""
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(
            event.position().toPoint()
        ):
            self.play.click()

    def show_record(self, record: LadderRecord, is_begun: bool, suggested: bool) -> None:
        rung = self._rung
        is_beaten, earlier = record.is_beaten(rung), record.under_earlier_rules(rung)
        has_won = any(each.state is SetState.LOST for each in record.sets(rung))
        self.face.show_rung(rung, -1 if is_beaten else has_won)
        self.beaten.setVisible(is_beaten)
        self.record.setText(record_line(record, rung))
        self.old_record.setText(earlier_line(earlier, rung) if earlier else "")
        for line in (self.record, self.old_record):
            line.setVisible(bool(line.text()))
        self._records.setVisible(bool(self.record.text() or earlier))
        self.play.setText("Continue" if is_begun else "Play")
        self.play.setMinimumWidth(scaled(88))  # So that the records line up.
        self.play.setAccessibleName(f"{self.play.text()} against {self._rung.name}")
        told = rung.character, self.record.text(), self.old_record.text()
        self.play.setAccessibleDescription(" ".join(filter(None, told)))
        set_role(self.play, "primary" if suggested else "")
