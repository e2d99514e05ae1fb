"""The window: a header over the screens."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QMainWindow

from bandit_engine.game import Game
from bandit_gui.background import Background
from bandit_gui.commands import Command, bind_keys, fill_menu, popup_menu, show_below
from bandit_gui.look import apply_look, look, themes
from bandit_gui.play.screen import PlayScreen
from bandit_gui.widgets.controls import boxed, column, label, row, scrolling
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.notice import NoticeBar

_USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self.setWindowTitle("Bandit Arcade")
        self.background = Background(self)
        self._may_close = False
        self.menu_button = IconButton("menu", "Menu", self._show_menu)
        self.play = PlayScreen(game, self.background)
        header = QFrame()
        header.setObjectName("header")
        brand = label("Bandit Arcade", "brand")
        header.setLayout(
            row(brand, self.play.toolbar, self.menu_button, spacing=16, margins=(18, 6, 10, 6))
        )
        self.setCentralWidget(scrolling(boxed(column(header, self.play, spacing=0))))
        self.notices = NoticeBar(self)
        self.play.noticed.connect(self.notices.tell)
        self.commands = self._own_commands()
        bind_keys(self, self.commands)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))
        self.play.floor.rows.machines[0].setFocus()

    def pause(self) -> None:
        self.play.pause()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.play.before_closing(self._close_for_good)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.pause()
            self.background.shut_down()

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()

    def _own_commands(self) -> list[Command]:
        return [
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
        commands = [c for c in (*self.play.commands, *self.commands) if c.in_menu]
        for group in dict.fromkeys(command.group for command in commands):
            fill_menu(menu, [command for command in commands if command.group == group])
            menu.addSeparator()
        show_below(menu, self.menu_button)
