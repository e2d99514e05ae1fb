"""The strip over the machines with the budget that is left, the guess and its verdict."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.teach.naming_verdict import naming_verdict
from bandit_gui.game.controller import Controller
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import Canvas, fill_box
from bandit_gui.widgets.labels import FittedLabel, literal
from bandit_gui.widgets.layouts import column, keep_room, row
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.notice import announce


class BudgetMeter(Canvas):
    """A bar that shortens as the budget is spent."""

    share = 1.0

    def paint(self, painter: QPainter, area: QRectF) -> None:
        fill_box(painter, area, theme().raised, 3)
        if self.share:
            left = QRectF(0, 0, max(area.width() * self.share, 6), area.height())
            fill_box(painter, left, theme().gold, 3)


class GuessBar(QWidget):
    """Shown only where the goal is to name the best machine."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._controller = controller
        self._stage: object = None
        self.offers_again = False
        self.status = FittedLabel(16, bold=True)
        self.meter = BudgetMeter(40, 6)
        self.meter.setAccessibleName("Budget left")
        self.meter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        keep_room(self.meter)  # Or the machines would jump at the verdict.
        self.early = Button("Guess now…", controller.name_best, tip="Key: N")
        self.back = Button("Keep pulling", controller.keep_pulling, "quiet")
        self.name = Button("Name it", controller.name_best, "primary", "Key: N")
        self.again = Button("Play again", role="primary", tip="Key: R")
        self.buttons = self.back, self.early, self.name, self.again
        budget = column(self.status, self.meter, spacing=3)
        body = row(budget, *self.buttons, margins=(6, 0, 4, 2))
        body.setStretch(0, 1)
        self.setLayout(body)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.setVisible(snapshot.naming is not None)
        if (naming := snapshot.naming) is None:
            for button in self.buttons:  # On a slide they are outside the bar.
                button.hide()
            return
        words, left = snapshot.setting.words, snapshot.rounds - snapshot.round
        text = f"{counted(left, f'free {words.pull}')} left"
        if naming.is_over:
            player = snapshot.followed.player
            text = naming_verdict(snapshot, player).headline
            if not snapshot.followed_standing.is_you:
                text = f"{snapshot.followed_standing.short_label}: {text[0].lower()}{text[1:]}"
        elif naming.marked is not None:
            text = f"Is {Voice(snapshot.setting).name(naming.marked)} the best?"
        elif naming.choosing:
            text = f"Pick the best {words.machine}"
        self.status.setText(text)
        self.meter.share = 0 if naming.is_over else left / snapshot.rounds
        self.meter.setAccessibleDescription(f"{left:,} of {snapshot.rounds:,}")
        self.meter.setVisible(not naming.is_over)
        self.meter.update()
        self.early.setVisible(snapshot.hidden and not naming.choosing)
        self.back.setVisible(naming.choosing and left > 0)
        self.back.setText("Not yet" if words.story else "Keep pulling")
        self.name.setVisible(naming.choosing)
        self.name.setEnabled(naming.marked is not None)
        which = "it" if naming.marked is None else f"{words.machine} {naming.marked + 1}"
        self.name.setText(literal(f"Name {which}"))
        self.again.setVisible(
            self.offers_again and snapshot.mode.has_person and not snapshot.hidden
        )
        stage = naming.choosing, naming.marked, naming.is_over
        if stage != self._stage and self._stage is not None:
            announce(self, text)
        self._stage = stage
