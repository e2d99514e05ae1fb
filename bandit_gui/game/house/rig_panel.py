"""The card beside a game in which the person is the house: what to do, the score, the verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.play.rigging import Rigging
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.growing_label import GrowingHeading, GrowingLabel
from bandit_gui.game.house.pictures import caption_mark
from bandit_gui.game.house.rig_words import at_random, rig_guidance
from bandit_gui.game.house.words import coin_or_die
from bandit_gui.game.panel import Panel
from bandit_gui.game.slide_plan import Need
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    Canvas,
    draw_text,
    elided,
    fill_box,
    text_width,
)
from bandit_gui.widgets.labels import TextStop
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import theme

_ROW, _KEY = 42, 18


class RigScore(NamedTuple):
    """One agent's game against the person, of `rounds` in all."""

    label: str
    style_index: int
    rounds: int
    rigging: Rigging

    @classmethod
    def of(cls, snapshot: Snapshot, rigging: Rigging) -> "RigScore":
        standing = snapshot.followed_standing
        label = f"{standing.label}, rigged anew" if rigging.retries else standing.label
        return cls(label, standing.style_index, snapshot.rounds, rigging)


class RigPanel(Panel):
    """Tells the house what to do, and keeps its score under those of `earlier` games."""

    grows = _in_lesson = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.earlier: Sequence[RigScore] = ()
        self.sentence = GrowingLabel(14, lines=7)
        self.title = GrowingHeading(18, self.sentence)
        self.bars = RigBars()
        self.body = column(self.title, self.sentence, self.bars, spacing=6, margins=self.MARGINS)
        self.text = TextStop("You as the house")
        self.text.setLayout(self.body)
        self.setLayout(row(self.text))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def fit_lesson(self) -> None:
        self._in_lesson = True
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def fit_slide(self) -> list[QWidget]:
        self.sentence.steady = True
        self.sentence.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        return super().fit_slide()

    def slide_need(self) -> Need:
        return Need(240, in_column=330)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if rigging := snapshot.rigging:
            title, sentence = rig_guidance(snapshot, rigging, rigs_stand=self._in_lesson)
            self.title.setText(title)
            self.sentence.setText(sentence)
            self.sentence.topic = snapshot.can_pull
            self.bars.show_scores([*self.earlier, RigScore.of(snapshot, rigging)])


class RigBars(Canvas):
    """A bar for each game, which the agent's wins fill from the left and catches from the right."""

    def __init__(self) -> None:
        super().__init__(200, _ROW + _KEY)
        self._scores: Sequence[RigScore] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_scores(self, scores: Sequence[RigScore]) -> None:
        self._scores = scores
        self.set_least_size(200, _ROW * len(scores) + _KEY)
        self.setAccessibleName(
            " ".join(
                f"{label} won {rigging.won:,} and was caught in {rigging.caught:,} of "
                f"{rigging.rounds:,}; {at_random(rigging)}."
                for label, _, _, rigging in scores
            )
        )
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self._scores:
            return
        for number, score in enumerate(self._scores):
            mark = _paint_score(painter, QRectF(0, number * _ROW, area.width(), _ROW), score)
        coin = coin_or_die(score.rigging.machines)
        line = QRectF(0, len(self._scores) * _ROW, area.width(), _KEY)
        caption_mark(painter, line, mark, [f"{coin} ends here, on average", coin])


def _paint_score(painter: QPainter, box: QRectF, score: RigScore) -> float:
    """Returns the x of the mark, which is where the wins of random pulls would end."""
    colours, rigging = theme(), score.rigging
    ink, words = colours.player(score.style_index), box.adjusted(0, 0, 0, 20 - _ROW)
    won, caught = f" won {rigging.won:,}", f"caught {rigging.caught:,}"
    room = box.width() - text_width(won + caught, 14, bold=True) - 12
    draw_text(
        painter, words, elided(score.label, room, 14, bold=True) + won, ink, 14, LEFT, bold=True
    )
    draw_text(painter, words, caught, colours.text, 14, RIGHT, bold=True)
    bar = QRectF(box.left(), box.top() + 24, box.width(), 12)
    step = bar.width() / score.rounds
    fill_box(painter, bar, colours.raised, 3)
    if rigging.won:
        fill_box(painter, bar.adjusted(0, 0, step * rigging.won - bar.width(), 0), ink, 3)
    if rigging.caught:
        from_right = bar.adjusted(bar.width() - step * rigging.caught, 0, 0, 0)
        fill_box(painter, from_right, colours.muted, 3)
    mark = bar.left() + bar.width() * (1 - 1 / rigging.machines)
    painter.fillRect(QRectF(mark - 2, bar.top(), 4, bar.height()), colours.card)
    painter.fillRect(QRectF(mark - 1, bar.top() - 3, 2, bar.height() + 6), colours.text)
    return mark
