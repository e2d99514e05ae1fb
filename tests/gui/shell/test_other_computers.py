"""Other systems, keyboards and homes, as far as any one computer can imitate them."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from bandit_engine.lessons import find_lesson
from bandit_gui.play.autosave_file import AutosaveFile, kept_games
from bandit_gui.shell.app import prepare
from tests.waiting import HANG_SECONDS

PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
# From X11's evdev key codes, the PC's scan code set 1, and the kVK_ANSI constants of macOS.
CODES = {
    "linux": {"1": 10, "3": 12, "6": 15, "-": 20, "Q": 24, "T": 28, "Z": 52},
    "win32": {"1": 0x02, "3": 0x04, "6": 0x07, "-": 0x0C, "Q": 0x10, "T": 0x14, "Z": 0x2C},
    "darwin": {"1": 0x12, "3": 0x14, "6": 0x16, "-": 0x1B, "Q": 0x0C, "T": 0x11, "Z": 0x06},
}


class NoSecondOffer(QObject):
    """Qt offers a made-up key press as a shortcut once more, without its codes."""

    def eventFilter(self, watched, event):
        event.accept()
        return event.type() == QEvent.Type.ShortcutOverride


@pytest.fixture(params=CODES)
def strike(request, monkeypatch):
    """Presses the key that types `letter`, in the place where a US keyboard has `place`."""
    monkeypatch.setattr("bandit_gui.widgets.key_places._SYSTEM", request.param)

    def press(user, letter, place, modifiers=PLAIN):
        code = CODES[request.param][place]
        native = (0, code, 0) if request.param == "darwin" else (code, 0, 0)
        key = ord(letter.upper()), modifiers, *native, letter
        target, guard = QApplication.focusWidget(), NoSecondOffer()
        QApplication.sendEvent(target, QKeyEvent(QEvent.Type.ShortcutOverride, *key))
        target.installEventFilter(guard)
        QApplication.sendEvent(target, QKeyEvent(QEvent.Type.KeyPress, *key))
        target.removeEventFilter(guard)
        user.return_to_window()

    return press


def test_keys_work_on_french_czech_and_russian_keyboards(launch, strike):
    user = launch("--means 0 0 0 0 0 1")
    controller = user.play.controller
    speed = controller.pace.speed_index
    for letter, place in [("&", "1"), ("-", "6"), ("+", "1"), ("š", "3")]:
        strike(user, letter, place)
    assert list(user.game.person.choices[:4]) == [0, 5, 0, 2] and user.game.round == 4
    strike(user, ")", "-")
    assert controller.pace.speed_index == speed - 1
    revealed = user.play.reveal.isChecked()
    strike(user, "\N{CYRILLIC SMALL LETTER IE}", "T")
    assert user.play.reveal.isChecked() != revealed
    strike(user, "'", "Q", CTRL)  # On a Dvorak keyboard, this is no Ctrl+Q.
    assert user.window.isVisible() and user.dialog is None


def test_a_field_gets_the_letter_and_ctrl_gets_the_digit(launch, strike):
    user = launch()
    field = QLineEdit(user.play)
    field.show()
    field.setFocus()
    strike(user, "š", "3")
    assert field.text() == "š" and user.game.round == 0
    strike(user, "š", "3", CTRL)
    assert user.window.current is user.window.lab


def test_only_a_focused_list_takes_the_wheel(launch):
    def turn(box):
        spot = QPointF(box.rect().center())
        how = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        event = QWheelEvent(spot, box.mapToGlobal(spot), QPoint(), QPoint(0, -120), *how)
        before = box.currentIndex()
        QApplication.sendEvent(box, event)
        return box.currentIndex() != before

    user = launch()
    user.press("Ctrl+3")
    boxes = user.window.findChildren(QComboBox)
    assert boxes and not any(map(turn, boxes))
    assert Qt.FocusPolicy.WheelFocus not in {box.focusPolicy() for box in boxes}
    first = next(box for box in boxes if box.isVisible() and box.currentIndex() == 0)
    first.setFocus()
    assert turn(first)


def test_tab_stops_at_every_control_whatever_the_system_prefers(application):
    hints = application.styleHints()
    hints.setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)
    prepare(application)
    assert hints.tabFocusBehavior() == Qt.TabFocusBehavior.TabFocusAllControls


def test_dialogs_start_in_documents_and_then_in_the_last_folder(launch, tmp_path, monkeypatch):
    documents, course = tmp_path / "Documents", tmp_path / "course"
    for folder in (documents, course):
        folder.mkdir()
    where = "bandit_gui.widgets.files.QStandardPaths.writableLocation"
    monkeypatch.setattr(where, lambda _: str(documents))
    user = launch()
    user.press("1", "Ctrl+S")
    assert user.dialog.directory().path() == documents.as_posix()
    user.pick_file(course / "epsilon 0.1")
    assert (course / "epsilon 0.1.bandit").is_file()
    user.press("Ctrl+O")
    assert user.dialog.directory().path() == course.as_posix()


def test_the_warning_goes_when_saving_works_again(launch, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Access is denied")

    user = launch()
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", refuse)
        user.press("1")
        user.wait_until(lambda: "would not survive a crash" in user.notice)
    user.press("2")
    user.wait_until(lambda: not user.notice)


@pytest.mark.parametrize(
    "lock",
    ["", f"{os.getpid()}\npython\nlibrary-pc\n0123abcd\n4567\n"],
    ids=["empty", "another host"],
)
def test_a_lock_from_nowhere_hides_no_game_but_a_windows_lock_does(tmp_path, lock):
    game = tmp_path / "kept.bandit"
    game.touch()
    game.with_suffix(".lock").write_text(lock, "ascii")
    assert kept_games(tmp_path, 1) == [game]
    slot = AutosaveFile(game)
    assert slot.claim() and kept_games(tmp_path, 1) == []
    slot.release()


def run_script(script, home, *words):
    line = [sys.executable, "-c", dedent(script), *words]
    env = os.environ | {"XDG_DATA_HOME": str(home)}
    return subprocess.run(line, env=env, capture_output=True, text=True, timeout=HANG_SECONDS)


@pytest.mark.parametrize(
    "launched",
    ["sys.stdout = sys.stderr = None", "os.environ['BANDIT_ARCADE_NO_CONSOLE'] = '1'"],
    ids=["windowed", "from a Linux menu"],
)
def test_with_no_console_a_bad_argument_gets_a_box(tmp_path, launched):
    script = f"""
        import os, sys
        from PySide6.QtWidgets import QMessageBox
        from bandit_gui.shell.launch import main

        QMessageBox.exec = lambda box: print(box.text(), file=sys.__stdout__)
        {launched}
        main()
    """
    done = run_script(script, tmp_path, "absent.bandit")
    assert done.returncode == 2 and done.stdout.startswith("absent.bandit")


def test_a_file_from_the_finder_opens(launch, tmp_path):
    user = launch()
    user.press("1", "2", "1", "Ctrl+S")
    user.pick_file(tmp_path / "three.bandit")
    script = """
        import sys
        from pathlib import Path
        from PySide6.QtCore import QStandardPaths
        from PySide6.QtGui import QFileOpenEvent
        from bandit_gui.shell import app, launch

        def open_from_finder(application):
            application.sendEvent(application, QFileOpenEvent(sys.argv[1]))
            [window] = [w for w in application.topLevelWidgets() if isinstance(w, app.MainWindow)]
            print(window.play.controller._game.round)
            return 0

        app.Application.exec = open_from_finder
        QStandardPaths.writableLocation = lambda _: str(Path(sys.argv[1]).with_name("other home"))
        sys.exit(launch.main([]))
    """
    done = run_script(script, tmp_path, str(tmp_path / "three.bandit"))
    assert (done.returncode, done.stdout) == (0, "3\n"), done.stderr


def test_dialogs_start_beside_a_file_that_was_dropped(launch, tmp_path):
    (course := tmp_path / "course").mkdir()
    (course / "week 1.toml").write_bytes(find_lesson("regret").read_bytes())
    user = launch()
    user.window.open_path(course / "week 1.toml")
    user.press("Ctrl+O")
    assert user.dialog.directory().path() == course.as_posix()
