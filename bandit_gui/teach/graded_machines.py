"""The machines of a review, each above its chance and what was made of it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.game_review import GameReview
from bandit_engine.arcade.move_grades import MoveGrade
from bandit_engine.base.wording import percentage
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.machine_button import MachineButton, MachineGroup
from bandit_gui.game.machines.state import machine_states
from bandit_gui.teach.grade_marks import draw_graded_text, grade_colour
from bandit_gui.widgets.canvas import (
    Canvas,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    outline_box,
)
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.look import blend, legible, scaled, theme

_TYPE = 13


class MachineTag(Canvas):
    """A line about a machine, above its grade if it was chosen or was the better choice."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._verdicts: list[str] = []
        self._grade: MoveGrade | None = None

    def show_tag(self, lines: list[str], verdicts: list[str], grade: MoveGrade | None) -> None:
        """Each list has the wordings of one text, the longest first."""
        self._lines, self._verdicts, self._grade = lines, verdicts, grade
        self.setAccessibleName(", ".join([*lines[:1], *verdicts[:1]]))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        line = QRectF(0, 0, area.width(), legible(_TYPE) + 5)
        if self._lines:
            text = first_that_fits(self._lines, area.width() - 4, _TYPE) or self._lines[-1]
            draw_text(painter, line, elided(text, area.width(), _TYPE), theme().muted, _TYPE)
            area.setTop(line.bottom())
        if grade := self._grade:
            side, ink = max(2, (area.width() - 170) / 2), grade_colour(grade)
            pill = QRectF(side, area.top() + 2, area.width() - 2 * side, legible(_TYPE) + 12)
            fill_box(painter, pill, blend(theme().card, ink, 0.16), 8)
            outline_box(painter, pill, ink, 8, 1.5)
            text = first_that_fits(self._verdicts, pill.width() - 26, _TYPE)
            draw_graded_text(painter, pill, grade, text, _TYPE)


class GradedMachines(MachineGroup):
    """With `tags_only`, each tag names its machine, which stands elsewhere on the screen."""

    def __init__(self, pull: Callable[[int], object], *, tags_only: bool) -> None:
        super().__init__()
        self._pull, self._tags_only = pull, tags_only
        self.tags: list[MachineTag] = []
        if tags_only:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(240), _tag_height() + scaled(0 if self._tags_only else 110))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def show_pull(
        self, snapshot: Snapshot, review: GameReview, index: int | None, *, playing: bool
    ) -> None:
        """Tag the pull at `index`. While `playing`, the chances are for the player to judge."""
        self._set_machine_count(len(snapshot.names))
        voice, setting = Voice(review.setting), review.setting
        chances = setting.units.mirrored(review.position(snapshot.round).chances).tolist()
        best = [] if index is None else review.position(index).best_machines
        for number, state in enumerate(machine_states(snapshot)):
            machine, chance = self.machines[number], percentage(chances[number])
            can_pull = playing and snapshot.can_pull
            machine.name_lines = int(any(snapshot.names))
            machine.show_state(replace(state, can_pull=can_pull, next_for_style=None))
            basis = "by its record" if state.pulls else "as a first guess"
            lines = [] if playing else [f"{chance} {basis}", chance]
            if self._tags_only:
                lines = [f"{voice.name(number, opens=True)}: {chance}", f"{number + 1}: {chance}"]
            verdicts, grade = [], None
            if index is not None and number == review.choices[index]:
                grade = review.move_grades[index]
                verdicts = [f"chosen: {grade}", "chosen"]
            elif index is not None and number in best and review.grade.given_away[index]:
                verdicts, grade = ["was better" if playing else "better", "better"], MoveGrade.BEST
            self.tags[number].show_tag(lines, verdicts, grade)
            said = state.record(), self.tags[number].accessibleName()
            machine.setAccessibleDescription("; ".join(filter(None, said)))

    def _set_machine_count(self, count: int) -> None:
        if count == len(self.machines):
            return
        for part in (*self.machines, *self.tags):
            discard(part)
        self.machines = [MachineButton(index) for index in range(count)]
        self.tags = [MachineTag() for _ in range(count)]
        for machine, tag in zip(self.machines, self.tags, strict=True):
            machine.clicked.connect(lambda _=False, index=machine.index: self._pull(index))
            machine.setParent(self)
            machine.setVisible(not self._tags_only)
            tag.setParent(self)
            tag.show()
        self._arrange()

    def _arrange(self) -> None:
        count, below = max(len(self.machines), 1), _tag_height()
        height = min(self.height() - below, self.width() // count + scaled(36))
        width = min(self.width() // count, max(height, scaled(190)))
        left, top = (self.width() - count * width) // 2, (self.height() - height - below) // 2
        for index, (machine, tag) in enumerate(zip(self.machines, self.tags, strict=True)):
            machine.setGeometry(left + index * width, top, width, height)
            tag.setGeometry(left + index * width, top + height, width, below)


def _tag_height() -> int:
    return scaled(2 * legible(_TYPE) + 21)
