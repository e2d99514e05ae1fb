"""Uses the real window as a person does: by keys, clicks and what is written on it."""

from contextlib import contextmanager, nullcontext

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from bandit_gui.game.playback import Playback
from bandit_gui.game.spin import Spin
from tests.waiting import HANG_SECONDS

LEFT_BUTTON = Qt.MouseButton.LeftButton
LONG_JUMP = 10_000  # Rounds. A longer one is left running, for a test to watch or stop.
_MOST_PASSES = 30
_PAUSES = range(150, 401)  # In ms. Shorter timers pace the painting, and longer ones hide things.


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.play = window.play
        # A notice would fade before a slow computer had read it.
        for timer in window.notices.findChildren(QTimer):
            timer.blockSignals(True)

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def front(self):
        return self.dialog or self.window

    @property
    def game(self):
        """Play's game, with all that the window keeps from its views."""
        return self.play.controller._game

    @property
    def machines(self):
        return self.play.machines_panel.rows.machines

    @property
    def round_text(self):
        return self.play.play_controls.round_label.text()

    @property
    def notice(self):
        notices = self.window.notices
        return notices.message.text() if notices.isVisible() else ""

    def scores(self):
        return {row.entry.name: row.entry.cells for row in self.play.scoreboard.ledger.rows}

    def return_to_window(self):
        """With no window manager, nothing else hands the focus back after a dialog."""
        with self.workers_held():  # They start once a test waits. Most never need them.
            QApplication.processEvents()
            for spin in self.window.findChildren(Spin):
                spin.settle()
            self._let_short_jumps_end()
            self._let_the_window_fit()
        front = self.front
        if (
            front.isVisible()
            and not front.isActiveWindow()
            and not QApplication.activePopupWidget()
        ):
            front.activateWindow()
            assert QTest.qWaitForWindowActive(front, HANG_SECONDS * 1000)

    def _let_short_jumps_end(self):
        """How many rounds fit in one frame depends on the computer."""
        playbacks = self.window.findChildren(Playback)
        with painted_afterwards(self.window):
            self._wait(
                lambda: not any(p.jump_left and p.jump_length <= LONG_JUMP for p in playbacks)
            )

    def _let_the_window_fit(self):
        """The projector view shrinks to fit a moment after its contents change."""
        if (display := self.window.display).projecting:
            refit = display.findChild(QTimer)
            if refit.isActive():
                refit.start(0)  # With no window manager, the new size has come already.
            self._wait(lambda: not (display.projecting and refit.isActive()))

    @contextmanager
    def workers_held(self):
        """Meanwhile no work starts and no result arrives, however fast the workers are."""
        timer = self.window.background.findChild(QTimer)
        were_held = timer.blockSignals(True)
        yield
        timer.blockSignals(were_held)

    def press(self, *keys):
        """As under quick fingers, the window is painted only after the last of the keys."""
        with painted_afterwards(self.window) if len(keys) > 1 else nullcontext():
            for key in keys:
                combination = QKeySequence(key)[0]
                target = QApplication.focusWidget() or self.front
                QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
                self.return_to_window()

    def find(self, name, kind=QAbstractButton):
        found = [
            widget
            for widget in self.front.findChildren(kind)
            if widget.isVisible()
            and widget.window() is self.front
            and name in (widget.accessibleName(), getattr(widget, "text", str)())
        ]
        assert found, f"No visible {name!r}"
        return found[0]

    def click(self, target):
        QTest.mouseClick(self.find(target) if isinstance(target, str) else target, LEFT_BUTTON)
        self.return_to_window()

    def click_item(self, view, row, column=0):
        index = view.model().index(row, column)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT_BUTTON, pos=view.visualRect(index).center())
        self.return_to_window()

    def choose(self, *titles):
        """Pick from the open menu, through submenus."""
        menu = QApplication.activePopupWidget()
        way = _way_to(menu, titles[-1])
        assert way, f"No {titles[-1]!r} in the menu"
        for action in way:
            assert action.isEnabled()
            menu.setActiveAction(action)
            menu = action.menu() or QTest.keyClick(menu, Qt.Key.Key_Return)
        self.return_to_window()

    def command(self, title):
        self.press("F10")
        self.choose(title)

    def type(self, field, text):
        edit = self.find(field, QLineEdit) if isinstance(field, str) else field
        edit.setFocus()
        edit.selectAll()
        QTest.keyClick(edit, Qt.Key.Key_Delete)
        edit.insert(text)

    def pick_file(self, path):
        """Type a path into the open file dialog."""
        self.type(self.dialog.findChild(QLineEdit, "fileNameEdit"), str(path))
        self.dialog.accept()
        self.return_to_window()

    def wait_until(self, condition):
        """Meanwhile the app's pauses after typing or saving end early, each of them once."""
        ended = set()

        def is_met():
            if not (met := condition()):
                self._end_a_pause(ended)
            return met

        self._wait(is_met)

    def _end_a_pause(self, ended):
        timers = set(self.window.findChildren(QTimer)) - ended
        pauses = [
            t for t in timers if t.isActive() and t.isSingleShot() and t.interval() in _PAUSES
        ]
        if pause := min(pauses, key=QTimer.remainingTime, default=None):
            ended.add(pause)
            pause.stop()
            pause.timeout.emit()

    def _wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=HANG_SECONDS * 1000)
        lay_out()

    def all_words(self, root=None):
        """Everything that could be read off the window, by eye or by a screen reader."""
        root = root or self.window
        words = [root.windowTitle()]
        for widget in root.findChildren(QWidget):
            if widget.isVisible():
                words += [widget.accessibleName(), widget.accessibleDescription(), widget.toolTip()]
                if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
                    words.append(widget.text())
        return "\n".join(filter(None, words))


class _PaintHolder(QObject):
    is_due = False

    def eventFilter(self, watched, event):
        asks = event.type() == QEvent.Type.UpdateRequest
        self.is_due |= asks
        return asks


@contextmanager
def painted_afterwards(window):
    """Qt adds up what changes meanwhile, and paints only that."""
    window.installEventFilter(holder := _PaintHolder())
    try:
        yield
    finally:
        window.removeEventFilter(holder)
        if holder.is_due:
            QApplication.sendEvent(window, QEvent(QEvent.Type.UpdateRequest))


class LayoutCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.LayoutRequest
        return False


def lay_out():
    """Until every widget has its place. A row that wraps asks for another pass."""
    application = QApplication.instance()
    for _ in range(_MOST_PASSES):
        application.installEventFilter(counter := LayoutCounter())
        application.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        application.removeEventFilter(counter)
        if not counter.count:
            return
    raise AssertionError("The layout does not come to rest.")


def _way_to(menu, title):
    for action in menu.actions():
        if action.menu() and (rest := _way_to(action.menu(), title)):
            return [action, *rest]
        if not action.menu() and action.text().split("\t")[0] == title:
            return [action]
    return []
