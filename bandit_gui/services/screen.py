"""What the window asks of each of its screens."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.play.game_record import GameRecord
from bandit_engine.policies import Policy
from bandit_gui.services.panels import PanelId
from bandit_gui.widgets.commands import Command
from bandit_gui.widgets.restyling import LazyPage

GUTTER = 10


class Screen(LazyPage):
    """The base of the window's screens, each of which has its own toolbar and commands."""

    game_requested = Signal(GameRecord)  # To be shown on the Play screen, at its last round.
    panel_titles: Mapping[PanelId, str] = {}

    def __init__(self) -> None:
        super().__init__()
        self.toolbar = QWidget()  # The screen's own part of the window's header.
        self.commands: list[Command] = []

    def shows_scene(self) -> bool:
        """Whether a game or an experiment is on show, which a lecture could take."""
        return False

    def pause(self) -> None:
        """Stop whatever moves by itself."""

    def hide_panels(self, hidden: tuple[str, ...]) -> None:
        """Show all of its panels but those with these ids."""

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        """A student's policy was opened or reloaded. Only the screen in front adds a new one."""
