"""Random keys, clicks, pointer moves and resizes, with the checks that must survive them."""

import random
from collections import deque
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, QTimer, QTimerEvent
from PySide6.QtGui import QHelpEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QWidget,
)
from shiboken6 import isValid

from bandit_engine.base.wording import figure
from bandit_gui.play.arcade_games import is_arcade_game

COMMON_KEYS = [*"1234567890", *["Right", "Left", "Space", "Tab", "Return", "PgDown"] * 3]
KEYS = COMMON_KEYS * 2 + [
    *"+-TFIPBWARNHVY",
    *["Home", "End", "Up", "Down", "PgUp", "Shift+Tab", "Esc", "F1", "F10", "Backspace"],
    *["Shift+Up", "Shift+Down"],
    *[f"Ctrl+{key}" for key in "NZYGSORJEK."],
]
SCREEN_KEYS = ["Ctrl+1", "Ctrl+1", "Ctrl+1", "Ctrl+2", "Ctrl+2", "Ctrl+3", "Ctrl+4"]
LOOK_KEYS = ["F11", "Ctrl++", "Ctrl+-", "Ctrl+0"]
TEXTS = ["", "0", "1", "2", "7", "0,3", "30%", "-1", "1e9", "nan", "50", "1000", "<b>x</b>", "老"]
TEXTS += ["0 1", "0.5 0.5 0.5", "0.2;0.9", "1 1", "a, b", "0.1 " * 50]
SIZES = [(1280, 720), (1280, 720), (1920, 1080), (1024, 600), (400, 300), (1500, 730)]
SIZES += [(683, 700)]
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Monkey:
    def __init__(self, window, seed, folder):
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.trail = deque(maxlen=25)
        self.again = None  # A key may be held, a wheel keeps turning, a pointer travels on.
        self.pointer = QPoint()
        window._close_for_good = lambda: None  # It may ask to quit, but has to stay.

    def run(self, events, problems=list):
        """`problems` gives the exceptions and Qt warnings so far."""
        weights = {
            self.key: 40,
            self.move_pointer: 25,
            self.click_button: 30,
            self.turn_wheel: 6,
            self.click_anywhere: 8,
            self.type: 8,
            self.drag: 4,
            self.wait: 4,
            self.click_otherwise: 2,
            self.change_screen: 1.5,
            self.resize: 0.7,
            self.change_look: 0.2,
        }
        for number in range(events):
            dialog = QApplication.activeModalWidget()
            if popup := QApplication.activePopupWidget():
                self.use_popup(popup)
            elif isinstance(dialog, QFileDialog):
                self.use_file_dialog(dialog)
            elif self.again and self.random.random() < 0.85:
                self.again()
            elif dialog and self.random.random() < 0.2:
                self.press(self.random.choice(["Return", "Return", "Esc"]))
            else:
                self.again = None
                self.random.choices(list(weights), list(weights.values()))[0]()
            # Quick input queues up, so several events may come before the window is laid out.
            turn_is_due = self.random.random() < (0.08 if self.again else 0.3)
            if turn_is_due or not self.front.isActiveWindow():
                self.settle()
            story = f"event {number}, after {list(self.trail)}"
            assert not problems(), story
            try:
                check_arcade(self.window)
                # Turning reels hold the screen back. Half are left for the next event to meet.
                if number % 2 or not any(
                    m.spinning for m in self.window.play.machines_panel.rows.machines
                ):
                    self.window.play.controller.settle()
                    check_play(self.window.play)
                check_lab(vars(self.window).get("lab"))
            except AssertionError as error:
                raise AssertionError(story) from error

    @property
    def front(self):
        return self.dialog or self.window

    @property
    def dialog(self):
        """The modal one, or else one that stays open beside the window."""
        beside = (w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog))
        return QApplication.activeModalWidget() or next(filter(QWidget.isVisible, beside), None)

    def settle(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not QApplication.activePopupWidget() and not self.front.isActiveWindow():
            self.front.activateWindow()
            QApplication.processEvents()

    def leftovers(self):
        """Once all is closed, no dialog or menu may be left, even hidden."""
        self.settle()
        while open_one := QApplication.activePopupWidget() or self.dialog:
            open_one.close()
            self.settle()
        strays = [w for w in QApplication.topLevelWidgets() if w.parent() is None]
        strays = [w for w in strays if w is not self.window and not w.inherits("QTipLabel")]
        # Qt keeps one bare widget for each graphics scene, and deletes it with the scene.
        bare = [w for w in strays if type(w) is QWidget and not w.children()]
        for widget in bare[: len(self.window.findChildren(QGraphicsView))]:
            strays.remove(widget)
        return strays + self.window.findChildren(QDialog) + self.window.findChildren(QMenu)

    def pick(self, kind):
        front = self.front
        widgets = list(filter(QWidget.isVisible, front.findChildren(kind)))
        self.random.shuffle(widgets)
        widget = next((w for w in widgets if w.window() is front), None)
        if widget is not None:
            name = widget.accessibleName() or widget.property("text") or ""
            self.trail.append(f"{type(widget).__name__} {name}"[:40])
        return widget

    def point_in(self, widget):
        return QPoint(
            self.random.randint(0, widget.width()), self.random.randint(0, widget.height())
        )

    def press(self, key, target=None):
        self.trail.append(key)
        combination = QKeySequence(key)[0]
        target = target or self.front.focusWidget() or self.front
        QTest.keyPress(target, combination.key(), combination.keyboardModifiers())
        # The press may have closed or disabled its target, and a real release would go elsewhere.
        target = target if isValid(target) and target.isEnabled() else self.front
        QTest.keyRelease(target, combination.key(), combination.keyboardModifiers())

    def key(self):
        self.press(key := self.random.choice(KEYS))
        if key in COMMON_KEYS and self.random.random() < 0.5:
            self.again = partial(self.press, key)

    def change_screen(self):
        self.press(self.random.choice(SCREEN_KEYS))

    def change_look(self):
        self.press(self.random.choice(LOOK_KEYS))

    def click_button(self):
        if button := self.pick(QAbstractButton):
            QTest.mouseClick(button, LEFT)

    def click_anywhere(self):
        if widget := self.pick(QWidget):
            QTest.mouseClick(widget, LEFT, pos=self.point_in(widget))

    def click_otherwise(self):
        if widget := self.pick(QWidget):
            if self.random.random() < 0.5:
                QTest.mouseDClick(widget, LEFT, pos=self.point_in(widget))
            else:
                QTest.mouseClick(widget, Qt.MouseButton.RightButton, pos=self.point_in(widget))

    def somewhere(self):
        """The front window as the system knows it, a point of it, and the widget there."""
        handle = self.front.windowHandle()
        if self.again:  # A gesture goes on from where it was.
            self.pointer += QPoint(self.random.randint(-40, 40), self.random.randint(-40, 40))
        if not self.again or not QRect(QPoint(), handle.size()).contains(self.pointer):
            self.pointer = QPoint(*(self.random.randrange(n) for n in handle.size().toTuple()))
        return handle, self.pointer, self.front.childAt(self.pointer) or self.front

    def move_pointer(self):
        """Sometimes it rests, which asks for a tooltip."""
        handle, point, widget = self.somewhere()
        self.trail.append(f"pointer over {type(widget).__name__}")
        self.again = self.move_pointer
        at = QPointF(point), QPointF(handle.mapToGlobal(point))
        QApplication.sendEvent(handle, QMouseEvent(QEvent.Type.MouseMove, *at, NONE, NONE, PLAIN))
        if self.random.random() < 0.2 and isValid(widget):
            on_screen = widget.window().mapToGlobal(point)
            rest = QHelpEvent(QEvent.Type.ToolTip, widget.mapFromGlobal(on_screen), on_screen)
            QApplication.sendEvent(widget, rest)

    def turn_wheel(self):
        handle, point, widget = self.somewhere()
        self.trail.append(f"wheel over {type(widget).__name__}")
        turn = QPoint(0, self.random.choice([-360, -120, -15, 15, 120, 360]))
        self.again = self.turn_wheel
        at, phase = (QPointF(point), handle.mapToGlobal(point)), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(handle, QWheelEvent(*at, QPoint(), turn, NONE, PLAIN, phase, False))

    def drag(self):
        if widget := self.pick(QWidget):
            QTest.mousePress(widget, LEFT, pos=self.point_in(widget))
            QTest.mouseMove(widget, self.point_in(widget) * 1.3)
            QTest.mouseRelease(widget, LEFT, pos=self.point_in(widget))

    def type(self):
        if (edit := self.pick(QLineEdit)) and edit.isEnabled() and not edit.isReadOnly():
            self.trail.append(text := self.random.choice(TEXTS))
            edit.selectAll()
            edit.insert(text)

    def wait(self):
        """Every running timer comes due."""
        for timer in self.window.findChildren(QTimer):
            if isValid(timer) and timer.isActive():
                QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))

    def resize(self):
        self.trail.append(size := self.random.choice(SIZES))
        self.window.resize(*size)

    def use_popup(self, popup):
        actions = [a for a in popup.actions() if a.isEnabled() and not a.isSeparator()]
        if actions and self.random.random() < 0.9:
            action = self.random.choice(actions)
            self.trail.append(action.text())
            popup.setActiveAction(action)
            if action.menu():
                return
        self.press(
            self.random.choice(["Return"] * 4 + ["Esc"] + ["Down"] * 4 * (not actions)), popup
        )

    def use_file_dialog(self, dialog):
        """Only ever inside the test's own folder."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            paths = [
                self.folder
                / f"saved-{self.random.randrange(3)}.{dialog.defaultSuffix().lstrip('.')}"
            ]
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            paths = [self.folder]
        else:
            paths = sorted(self.folder.glob("saved-*"))
            fitting = [path for path in paths if path.suffix in dialog.nameFilters()[0]]
            paths += fitting * 10
        if paths and self.random.random() < 0.8:
            self.trail.append(f"{dialog.windowTitle()}: {(path := self.random.choice(paths)).name}")
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        else:
            dialog.reject()


def check_play(play):
    """The screen against the engine's logs, worked out afresh."""
    game = play.controller._game
    cursor = game.round
    means = game.env.means_through(np.arange(cursor))
    written = play.play_controls.round_label.text()
    words = game.env.setting.words
    noun = words.round.capitalize()
    assert written == f"{noun} {cursor:,} of {game.setup.rounds:,}", (written, cursor)
    players = game.agents if game.env.world.is_rigged_by_hand else game.players
    followed = players[play.controller.snapshot.followed.player]
    end = game.last_round if game.resigned else game.setup.rounds
    told = cursor if cursor == end else cursor - cursor % game.env.world.batch
    counted = followed.choices[:told]
    visit = play.controller.snapshot.visit
    if visit and not visit.is_ignored:
        came = game.env.visitors[:told]
        counted = counted[visit.alike[came] if visit.is_pooled else came == visit.about]
    pulls = np.bincount(counted, minlength=len(game.env)).tolist()
    assert [machine.state.pulls for machine in play.machines_panel.rows.machines] == pulls
    for row, player in zip(play.scoreboard.ledger.rows, players, strict=True):
        if game.hidden:
            assert len(row.entry.cells) == 2 and followed is game.person
        elif game.env.world.names_the_best:  # Its pulls are free, so no regret is shown.
            if play.controller.snapshot.naming.is_over:
                named, _, result = row.entry.cells
                merits = game.env.setting.units.merit(game.env.means_at(0))
                assert result == ("right" if merits[int(named) - 1] == merits.max() else "wrong")
                assert player is not game.person or int(named) == game.guess + 1
        else:
            regret = (means.max(axis=1) - means[np.arange(cursor), player.choices[:cursor]]).sum()
            if game.env.world.regret_in_hindsight:
                world = game.env.world
                offered = player.payout_table[:told] if world.is_adaptive else world._rows(told)
                rows, paid = offered.copy(), player.rewards[:told]
                rows[np.arange(told), player.choices[:told]] = paid  # What if may have edited them.
                regret = rows.sum(axis=0).max() - paid.sum()
            shown = row.entry.cells[1]
            decimals = max(1, len(shown.partition(".")[2]))  # Small amounts are given more.
            if game.env.world.regret_in_hindsight and game.env.setting.binary:
                decimals = 0  # It is a difference of two counts.
            assert shown in (figure(regret + slack, decimals) for slack in (-1e-6, 1e-6)), regret
    if rigging := play.controller.snapshot.rigging:
        assert rigging.caught == (game.person.choices == followed.choices)[:cursor].sum()
    if guesses := play.controller.snapshot.guesses:
        tool = play.controller.tool
        if getattr(tool, "phase", None) == "pay":  # Inside shows the coming round's guess.
            t = cursor + 1
            told = t if t == game.setup.rounds else t - t % game.env.world.batch
        caught = followed.payout_table[np.arange(told), followed.choices[:told]] == 0
        assert (guesses.rounds, guesses.caught) == (told, caught.sum())
    assert play.machines_panel.house.isHidden() == (game.env.world.guesser is None)
    if game.hidden:
        assert play.about.text() == f"Hidden {words.machine}s" and not play.result.isVisible()
        assert "true mean" not in play.machines_panel.rows.machines[0].accessibleDescription()


def check_arcade(window):
    """Its table shows the open game, and no true chance before the end."""
    arcade = vars(window).get("arcade")
    if arcade and arcade.table.isVisible():
        table, snapshot = arcade.table, window.play.controller.snapshot
        assert is_arcade_game(window.play.controller._game)
        assert [m.state.pulls for m in table.bank.machines] == snapshot.followed.pulls.tolist()
        over = snapshot.resigned or snapshot.last_round == snapshot.rounds
        assert over == table.ending.isVisible()
        assert over or not any(trail.accessibleName() for trail in table.bank.trails)


def check_lab(lab):
    if lab:
        for shown in lab.plot.results_so_far().current:
            assert shown.result.job == lab.plot.experiment.jobs[shown.number - 1]
