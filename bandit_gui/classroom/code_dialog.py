"""A challenge's code, for the projector. Nothing here tells of the means."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from bandit_engine.classroom.challenge import Challenge
from bandit_engine.play.game_record import GameRecord
from bandit_gui.classroom.challenge_names import keep_challenge, kept_challenges
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import design_area, fill_box, painting, text_width
from bandit_gui.widgets.commands import Command, Group, show_menu
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, row
from bandit_gui.widgets.look import font, scaled, theme
from bandit_gui.widgets.notice import announce

_CODES_PER_MENU = 12
_HOW_TO_JOIN = (
    "In Bandit Arcade's menu, choose Class, then “Join a challenge…”, and type this code."
)


def show_new_code(
    parent: QWidget,
    settings: Preferences,
    challenge: Challenge,
    play: Callable[[GameRecord], object],
) -> None:
    """Add a challenge's code to the stored ones, and show it."""
    keep_challenge(settings, challenge)
    CodeDialog(parent, challenge, play).open()


def offer_kept_codes(
    below: QWidget, settings: Preferences, play: Callable[[GameRecord], object]
) -> None:
    """Pop up a menu of the codes of earlier challenges, to show one again."""

    def show(challenge: Challenge) -> None:
        CodeDialog(below, challenge, play).open()

    commands = [
        Command(Group.NONE, f"{each.invitation}: {each.summary}", (), partial(show, each))
        for each in kept_challenges(settings)
    ]
    _offer_by_pages(below, commands)


def _offer_by_pages(below: QWidget, commands: list[Command]) -> None:
    page, earlier = commands[:_CODES_PER_MENU], commands[_CODES_PER_MENU:]
    if earlier:
        page.append(
            Command(Group.NONE, "Earlier codes…", (), partial(_offer_by_pages, below, earlier))
        )
    show_menu(below, page)


class CodeDialog(Dialog):
    """Shows a challenge's code in large type, with how to join."""

    def __init__(
        self, parent: QWidget, challenge: Challenge, play: Callable[[GameRecord], object]
    ) -> None:
        super().__init__(parent, challenge.name or "The class challenge")
        self._challenge, self._play = challenge, play
        self.code = _LargeCode(challenge.code)
        self.copy = Button("Copy the code", self._copy)
        how = label(_HOW_TO_JOIN, "title", wrap=True, centred=True)
        summary = label(challenge.summary, "body", wrap=True, centred=True)
        offers = row(STRETCH, self.copy, Button("Play it myself", self._start), STRETCH)
        self.set_body(self.code, how, summary, offers)
        self.fit(1160, 440)
        self.confirm.setFocus()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._challenge.invitation)
        self.copy.setText("Copied")
        announce(self, "The code is on the clipboard.")

    def _start(self) -> None:
        self.accept()
        self._play(GameRecord(self._challenge.setup()))


class _LargeCode(QLabel):
    """A code in the largest type that fits, so that it grows with the dialog."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(360), scaled(90))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = design_area(self)
        widest = 100 * 0.94 * area.width() / text_width(self.text(), 100, bold=True)
        with painting(self) as painter:
            fill_box(painter, area, theme().well, 12)
            painter.setFont(font(max(1, int(min(widest, 0.7 * area.height()))), bold=True))
            painter.setPen(theme().gold)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.text())
