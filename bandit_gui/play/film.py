"""A clip of play as an animated GIF, drawn from a copy of the game."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.machines_panel import MachinesPanel
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.widgets.controls import Button, FittedLabel, column, row
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.look import look
from bandit_gui.widgets.stepwise import Steps

SIZE = QSize(1280, 720)
MOST_FRAMES, _MOST_FRAMES_A_SECOND, _LAST_HUNDREDTHS = 600, 10, 200
_ENLARGEMENT = 1.25
_ROUNDS_AT_A_TIME = 16


@dataclass(frozen=True)
class Clip:
    first: int
    last: int
    speed: float  # Rounds a second.

    def __post_init__(self) -> None:
        if self.first >= self.last:
            raise InputError("The last round must come after the first.")
        if len(self.rounds) > MOST_FRAMES:
            raise InputError(
                f"That takes {len(self.rounds):,} frames, and the limit is {MOST_FRAMES}. "
                "Choose fewer rounds or a higher speed."
            )

    @property
    def rounds(self) -> list[int]:
        """Those that get a frame."""
        stride = math.ceil(self.speed / _MOST_FRAMES_A_SECOND)
        return [*range(self.first, self.last, stride), self.last]

    @property
    def hundredths(self) -> list[int]:
        """How long each frame stays. Browsers slow down a frame of less than 2."""
        starts = [round(100 * (each - self.first) / self.speed) for each in self.rounds]
        return [*(max(2, end - start) for start, end in pairwise(starts)), _LAST_HUNDREDTHS]


def film(game: Game, seen: Snapshot, options: list[str], clip: Clip) -> Steps:
    """As `seen` shows the game, with those `options` of the regret chart."""
    from bandit_gui.plots.gif import GifWriter  # Pillow would slow the launch.

    studio = _Studio(_twin(game, clip.last), seen, options)
    try:
        rounds, samples = clip.rounds, []
        for number in (rounds[0], rounds[len(rounds) // 2], rounds[-1]):
            for _ in studio.go_to(number):
                yield 0.2 * studio.game.played / max(clip.last, studio.game.played)
            samples.append(studio.frame())
        writer = GifWriter(samples)
        for place, (number, stay) in enumerate(zip(rounds, clip.hundredths, strict=True)):
            for _ in studio.go_to(number):
                yield 0.2 + 0.8 * place / len(rounds)
            writer.add(studio.frame(), stay)
        return writer.content()
    finally:
        studio.deleteLater()


def _twin(game: Game, last: int) -> Game:
    """Logs that will not have to grow can be shared."""
    if last <= game.played:
        return copy.copy(game)
    policies = {id(policy): policy for policy in game.setup.agents}
    return copy.deepcopy(game, {id(game.env): game.env, id(game.setup): game.setup, **policies})


class _Studio(QWidget):
    """A window that is laid out and painted, but never appears."""

    def __init__(self, game: Game, seen: Snapshot, options: list[str]) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.game = game
        self._controller = controller = Controller(self, game)
        self._counter = FittedLabel(15, bold=True)
        machines, why = MachinesPanel(controller, row(self._counter)), WhyPanel(controller)
        regret = RegretPanel(controller)
        why.setVisible(False)
        side = column(why, regret, spacing=10)
        self.setLayout(row(machines, side, spacing=10, margins=[10] * 4, shares=[63, 37]))
        why.setVisible(seen.followed_standing.policy is not None)
        self._scale = _ENLARGEMENT / look().zoom
        self.setFixedSize(SIZE / self._scale)
        for name in options:
            regret.options[name].setChecked(True)
        controller.follow(seen.followed.player)
        controller.set_reveal(seen.truth is not None)
        self.show()
        self.frame()  # A formula stays blank on its first paint.

    def go_to(self, number: int) -> Iterator[None]:
        """Rounds that are new take time to play."""
        game = self.game
        game.seek(min(number, game.reach))
        yield
        while game.round < number:
            game.seek(min(number, game.round + _ROUNDS_AT_A_TIME))
            yield

    def frame(self) -> QImage:
        self._controller.publish()
        self._counter.setText(f"Round {self.game.round:,} of {self.game.setup.rounds:,}")
        for button in self.findChildren(QAbstractButton):
            if isinstance(button, Button | IconButton):
                button.hide()
        for widget in (*reversed(self.findChildren(QWidget)), self):
            QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
        image = QImage(SIZE, QImage.Format.Format_RGB32)
        image.fill(look().theme.window)
        with QPainter(image) as painter:
            painter.scale(self._scale, self._scale)
            self.render(painter, QPoint())
        return image
