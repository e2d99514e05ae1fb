"""Keeps the slide on the projector and the presenter's view on the laptop, as screens change."""

import time
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from bandit_gui.learn.presenter.screens import ScreenPair, fill_screen, put_window, screen_pairs
from bandit_gui.learn.presenter.view import PresenterView
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.services.background import Background
from bandit_gui.widgets.commands import Command, Group, bind_keys

_SETTLING_MS = 150  # Plugging in a screen sends a burst of changes.
_WINDOW_CHANGES = QEvent.Type.WindowStateChange, QEvent.Type.Hide, QEvent.Type.Show


@dataclass(frozen=True)
class _Home:
    """Where the main window was before it went to the projector."""

    screen: str
    box: QRect
    maximised: bool


class SecondScreen(QObject):
    """Has a `view` for as long as a lecture fills one screen and there is another."""

    def __init__(self, presentation: Presentation, background: Background) -> None:
        super().__init__(presentation)
        self.view: PresenterView | None = None
        self._presentation, self._background = presentation, background
        self._chosen: tuple[str, str] | None = None  # By a swap.
        self._home: _Home | None = None
        self._placed: object = None  # The names of the screens that the windows were last put on.
        self._began = time.monotonic()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._arrange)
        self.command = Command(Group.LESSON, "Swap the screens", ("X",), self._swap, in_menu=False)
        bind_keys(presentation, [self.command])
        presentation.actions()[-1].setAutoRepeat(False)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._watch)
        application.screenRemoved.connect(self._note_screens)
        for screen in application.screens():
            screen.geometryChanged.connect(self._note_screens)
        presentation.ended.connect(self._end)

    @property
    def busy(self) -> bool:
        return self._settling.isActive()

    def begin(self) -> None:
        """Fill the projector with the window, or the one screen that there is."""
        self._window.installEventFilter(self)
        if pair := self._pair():
            self._use(pair)
        else:
            self._window.showFullScreen()

    def restart_clock(self) -> None:
        self._began = time.monotonic()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _WINDOW_CHANGES and (self._home or len(QGuiApplication.screens()) > 1):
            self._settling.start()
        return False

    @property
    def _window(self) -> QWidget:
        return self._presentation.window()

    def _pair(self) -> ScreenPair | None:
        pairs = screen_pairs()
        return min(pairs, key=lambda pair: pair.names != self._chosen, default=None)

    def _swap(self) -> None:
        """With more than two screens, go through every way to use them."""
        if self.view and (pair := self._pair()):
            ways = [each.names for each in screen_pairs()]
            self._chosen = ways[(ways.index(pair.names) + 1) % len(ways)]
            self._arrange()

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._note_screens)
        self._note_screens()

    def _note_screens(self) -> None:
        if self.view:  # At once, since the class may now be looking at its screen.
            self.view.hide()
        self._placed = None
        self._settling.start()

    def _end(self) -> None:
        self._drop_view()
        if self._home:
            self._settling.start()

    def _arrange(self) -> None:
        window = self._window
        presenting = self._presentation.active and window.isFullScreen() and window.isVisible()
        if presenting and (pair := self._pair()):
            self._use(pair)
            return
        self._drop_view()
        if self._home and window.isVisible() and QGuiApplication.screens():
            self._go_home(self._home)

    def _use(self, pair: ScreenPair) -> None:
        if self._placed == pair.names and self.view:
            return
        window = self._window
        if not self._home:
            self._home = _Home(
                window.screen().name(), window.normalGeometry(), window.isMaximized()
            )
        if self.view:
            self.view.hide()
        else:
            self.view = PresenterView(self._presentation, self._background, self._seconds)
            self.view.restart_requested.connect(self.restart_clock)
            self.destroyed.connect(self.view.deleteLater)  # A parent would hold it to its screen.
        self._placed = pair.names
        fill_screen(window, pair.projector)
        fill_screen(self.view, pair.laptop)
        window.activateWindow()

    def _go_home(self, home: _Home) -> None:
        window, screens = self._window, QGuiApplication.screens()
        screen = min(screens, key=lambda each: each.name() != home.screen)  # Or else the primary.
        if not window.isFullScreen():
            room, box = screen.availableGeometry(), QRect(home.box)
            if not room.contains(box.center()):
                box.setSize(box.size().boundedTo(room.size()))
                box.moveCenter(room.center())
            states, self._home, self._placed = Qt.WindowState, None, None
            state = states.WindowMaximized if home.maximised else states.WindowNoState
            put_window(window, screen, box, state)
        elif self._placed != screen.name():
            self._placed = screen.name()
            fill_screen(window, screen)
        else:
            return
        window.activateWindow()

    def _drop_view(self) -> None:
        if view := self.view:
            self.view = None
            view.discard()

    def _seconds(self) -> float:
        return time.monotonic() - self._began
