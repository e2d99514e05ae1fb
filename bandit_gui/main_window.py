"""The window: a header over the screens."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QMainWindow

from bandit_engine.game import Game
from bandit_gui.background import Background
from bandit_gui.commands import Command, bind_keys, fill_menu, popup_menu, show_below
from bandit_gui.look import apply_look, look, themes
from bandit_gui.play.screen import PlayScreen
from bandit_gui.screen import Screen
from bandit_gui.widgets.controls import Segments, boxed, column, label, row, scrolling
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.notice import NoticeBar
from bandit_gui.widgets.tab_order import TabOrder

if TYPE_CHECKING:
    from bandit_gui.lab.screen import LabScreen

_USUAL_SIZE = QSize(1440, 900)
_SCREENS = {"play": "Ctrl+1", "lab": "Ctrl+3"}


class MainWindow(QMainWindow):
    """Screens other than Play are built when they are first shown, to keep the launch quick."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.setWindowTitle("Bandit Arcade")
        self.background = Background(self)
        self._may_close = False
        self.tabs = Segments([name.capitalize() for name in _SCREENS], "tab")
        self.tabs.chosen.connect(lambda index: self.show_screen(list(_SCREENS)[index]))
        self.menu_button = IconButton("menu", "Menu", self._show_menu)
        self._toolbars = row()
        header = QFrame()
        header.setObjectName("header")
        parts = label("Bandit Arcade", "brand"), self.tabs, self._toolbars, self.menu_button
        header.setLayout(row(*parts, spacing=14, margins=(18, 0, 10, 0)))
        self._page = column(header, spacing=0)
        self.setCentralWidget(scrolling(boxed(self._page)))
        self.notices = NoticeBar(self)
        self.play = PlayScreen(game, self.background)
        self.current: Screen = self.play
        self._adopt(self.play)
        self.commands = self._own_commands()
        bind_keys(self, self.commands)
        TabOrder(self)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))
        self.play.floor.rows.machines[0].setFocus()

    @cached_property
    def lab(self) -> "LabScreen":
        from bandit_gui.lab.screen import LabScreen

        screen = LabScreen(self.background)
        self._adopt(screen)
        return screen

    def show_screen(self, name: str) -> None:
        screen: Screen = getattr(self, name)
        self.tabs.select(list(_SCREENS).index(name))
        if screen is not self.current:
            self.pause()
            self.notices.hide()
            for each, visible in ((self.current, False), (screen, True)):
                each.setVisible(visible)
                each.toolbar.setVisible(visible)
            self.current = screen

    def show_game(self, game: Game) -> None:
        self.show_screen("play")
        self.play.open(game, game.last_round)

    def pause(self) -> None:
        self.current.pause()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.play.before_closing(self._close_for_good)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.pause()
            self.background.shut_down()

    def _adopt(self, screen: Screen) -> None:
        self._page.addWidget(screen, 1)
        self._toolbars.addWidget(screen.toolbar, 1)
        screen.setVisible(screen is self.current)
        screen.toolbar.setVisible(screen is self.current)
        screen.game_requested.connect(self.show_game)

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()

    def _own_commands(self) -> list[Command]:
        return [
            *(
                Command(
                    "Screens",
                    name.capitalize(),
                    (key,),
                    partial(self.show_screen, name),
                    in_menu=False,
                )
                for name, key in _SCREENS.items()
            ),
            *(
                Command(
                    "View",
                    f"{theme.title} theme",
                    (),
                    partial(self._choose_theme, name),
                    checked=partial(lambda name: look().theme_name == name, name),
                )
                for name, theme in themes().items()
            ),
            Command("App", "Quit", ("Ctrl+Q",), self.close),
        ]

    def _choose_theme(self, name: str) -> None:
        apply_look(replace(look(), theme_name=name))

    def _show_menu(self) -> None:
        menu = popup_menu(self)
        commands = [c for c in (*self.current.commands, *self.commands) if c.in_menu]
        for group in dict.fromkeys(command.group for command in commands):
            fill_menu(menu, [command for command in commands if command.group == group])
            menu.addSeparator()
        show_below(menu, self.menu_button)
