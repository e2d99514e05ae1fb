"""The Play tab has two faces over one game: the simple view, and all the controls."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QScrollArea

from bandit_engine.base.errors import InputError
from bandit_engine.saved_games import read_game
from bandit_engine.setups import Mode
from bandit_gui.play.arcade_games import is_arcade_game
from bandit_gui.play.autosave_file import kept_games
from bandit_gui.play.long_work import is_slow_to_read
from bandit_gui.play.next_setup import usual_setup
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.preferences import Preferences
from bandit_gui.shell.display import Display
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.notice import Notice, tell

if TYPE_CHECKING:
    from bandit_engine.arcade.ladder import Rung
    from bandit_gui.arcade.screen import ArcadeScreen
    from bandit_gui.learn.screen import LearnScreen

_ESCAPE = "Leave a look back, the slides or the projector view"


class PlayTabWindow(Protocol):
    """What the tab needs of the main window."""

    settings: Preferences
    play: PlayScreen
    page: QScrollArea
    display: Display

    @property
    def arcade(self) -> "ArcadeScreen": ...
    @property
    def learn(self) -> "LearnScreen": ...
    @property
    def is_presenting(self) -> bool: ...

    def show_screen(self, name: str) -> None: ...


class PlayTab(QObject):
    """Switches the Play tab between the simple view (ArcadeScreen) and the PlayScreen."""

    def __init__(self, window: PlayTabWindow) -> None:
        super().__init__(window.play)
        self._window, self._play = window, window.play
        self.face = "play"  # The screen that the tab leads to.
        self._is_new_game = False
        self.greeting_unseen = False  # The launch went on to Learn.
        self.commands = [
            Command(Group.GAME, "Opponents", ("Ctrl+K",), self.show_ladder),
            Command(Group.VIEW, "Simple view", (), self._toggle, checked=self._is_simple),
            # One command, because Qt runs neither of two that share a key.
            Command(Group.VIEW, _ESCAPE, ("Esc",), self._escape, in_menu=False),
        ]
        self._play.opponents.clicked.connect(self.show_ladder)
        self._play.controller.opened.connect(self._note_new_game)
        self._play.controller.changed.connect(self._place_new_game)

    def build_arcade(self) -> "ArcadeScreen":
        from bandit_gui.arcade.screen import ArcadeScreen

        arcade = ArcadeScreen(self._play, self._window.settings)
        arcade.controls_wanted.connect(self._show_controls)
        arcade.lesson_wanted.connect(self._show_lesson)
        return arcade

    def greet(self) -> None:
        """Choose what a launch with no options shows. Whoever chose all controls keeps them."""
        settings, files = self._window.settings, self._play.files
        kept = kept_games(files.folder, 1)
        if settings.is_new and not kept:
            settings.change(simple=True)
        if not settings.values.simple:
            files.offer_last_game()
            return
        self._window.show_screen("arcade")
        arcade = self._window.arcade
        arcade.show_warm_up()
        if kept:
            arcade.offer_puzzles()
        if arcade.has_played():
            arcade.show_ladder()
        with suppress(InputError):
            saved = read_game(kept[0]) if kept and not is_slow_to_read(kept[0]) else None
            if not saved or not is_arcade_game(saved.game):
                files.offer_last_game()
            elif saved.game.last_round < saved.game.setup.rounds and not saved.game.resigned:
                files.open(kept[0], saved)
            elif arcade.record.awaits(saved.game):
                files.open(kept[0], saved)  # Its end missed the record.

    def come_to_front(self) -> None:
        if self.greeting_unseen:  # After whatever the screen that is leaving has to say.
            QTimer.singleShot(0, self, self._greet_late)

    def _greet_late(self) -> None:
        if self.greeting_unseen:
            self.greeting_unseen = False
            self._play.files.repeat_offer()

    def show_ladder(self) -> None:
        self._window.show_screen("arcade")
        self._window.arcade.show_ladder()

    def take_on(self, rung: "Rung") -> None:
        """Start or continue a match. If that is called off, the ladder shows."""
        self.show_ladder()
        self._window.arcade.take_on(rung)

    def _escape(self) -> None:
        coaches = self._play.coach, self._play.result.coach
        in_arcade = self._is_simple() and self._window.arcade.isVisible()
        if self._window.is_presenting:
            self._window.learn.presentation.end()
        elif in_arcade and self._window.arcade.table.pour.isActive():
            self._window.arcade.table.pour.halt()
        elif in_arcade and self._window.arcade.is_looking_back:
            self._window.arcade.leave_look_back()
        elif any(coach.is_looking_back for coach in coaches):
            self._play.controller.seek_end()
        elif self._window.display.projecting:
            self._window.display.toggle_projector()

    def _is_simple(self) -> bool:
        return self.face == "arcade"

    def _toggle(self) -> None:
        if self._is_simple():
            self._show_controls(remember=True)
        else:
            self._window.settings.change(simple=True)
            self._show_arcade()

    def _show_arcade(self) -> None:
        """Go to the simple view. A game that it cannot show stays open behind the ladder."""
        self.show_ladder()
        controller = self._play.controller
        if controller.is_arcade_game:
            self._window.arcade.show_match()
        elif not controller.snapshot.last_round and controller.can_inspect():
            self._window.arcade.show_warm_up()

    def _show_controls(self, remember: bool) -> None:
        controller = self._play.controller
        back_to_view = controller.remember_view()
        self._window.arcade.table.leave()
        self._window.show_screen("play")
        if remember:
            self._window.settings.change(simple=False)
        elif (rung := controller.rung) and controller.can_inspect():
            text = f"Here {rung.name} goes by its real name: {rung.real_name}."
            tell(self._play, Notice(text, "Back to the result", self._show_arcade, seconds=3600))
        if controller.is_warm_up and not controller.snapshot.last_round:
            controller.start(usual_setup(Mode.PRACTICE))
        else:
            back_to_view()

    def _show_lesson(self, name: str) -> None:
        from bandit_engine.lessons import built_in_lessons

        self._window.learn.open_file(built_in_lessons()[name])
        self._window.show_screen("learn")
        if self._window.arcade.is_looking_back:
            back = partial(self._window.show_screen, "arcade")
            text = "This lesson has the idea that your opponent played by."
            notice = Notice(text, "Back to the match", back, seconds=3600)
            tell(self._play, notice)

    def _note_new_game(self) -> None:
        self._is_new_game, self.greeting_unseen = True, False

    def _place_new_game(self) -> None:
        """A match in progress is played in the arcade, and any other kind of game outside it."""
        if not self._is_new_game:
            return
        self._is_new_game, controller = False, self._play.controller
        if controller.is_arcade_game and (self._is_simple() or not controller.can_inspect()):
            self._window.show_screen("arcade")
            self._window.arcade.show_match()
            self._window.page.ensureVisible(0, 0)
        elif self._is_simple():
            self._window.show_screen("play")
