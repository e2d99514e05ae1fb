"""A long game that is left is written on a thread, and is never lost for that."""

from concurrent.futures import Future
from functools import partial

import pytest
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QApplication

from bandit_engine.saved_games import read_game
from bandit_engine.setups import Mode, Setup
from bandit_gui.play import autosave
from tests.gui.failing_disk import spoil

KEPT = "The game that you played is kept under Recent games."


class SlowDisk(list):
    """Stands in for the writer's thread. Nothing is written until someone waits, or `catch_up`."""

    def submit(self, task):
        future = Future()
        future.result = partial(self._waited_for, future)
        self.append((future, task))
        return future

    def catch_up(self):
        while self:
            future, task = self.pop(0)
            try:
                future.set_result(task())
            except Exception as error:
                future.set_exception(error)

    def _waited_for(self, future):
        self.catch_up()
        return Future.result(future)


@pytest.fixture
def disk(monkeypatch):
    monkeypatch.setattr(autosave, "_WRITER", disk := SlowDisk())
    return disk


@pytest.fixture
def user(disk, launch):
    """Has left a game of three pulls, while its first two were being written."""
    user = launch("--means 0.3 0.5 0.7 --rounds 6000")
    with QSignalBlocker(user.play.files._timer):  # No autosave comes but this one.
        user.press("1", "2")
        user.play.files.keep(wait=False)
        user.press("3")
        user.play.start(Setup(Mode.PRACTICE, [0.4, 0.6], (), 20, 1))
    assert user.round_text == "Round 0 of 20" and user.notice == ""
    assert len(disk) == 1 and kept(user) == []
    return user


def kept(user):
    paths = user.play.files.folder.glob("*.bandit")
    return sorted(read_game(path).game.person.recording().choices.tolist() for path in paths)


def until_told(user, disk):
    user.wait_until(lambda: disk.catch_up() or user.notice)
    return user.notice


def test_it_is_said_to_be_kept_once_it_is(user, disk):
    assert until_told(user, disk) == KEPT and kept(user) == [[0, 1, 2]]
    user.click("Bring it back")
    assert user.round_text == "Round 3 of 6,000"


def test_quitting_at_once_keeps_both_games(user):
    user.press("2")
    assert user.window.close() and kept(user) == [[0, 1, 2], [1]]


def test_leaving_the_next_game_at_once_keeps_both(user):
    user.press("2")
    user.play.start(Setup(Mode.PRACTICE, [0.4, 0.6], (), 30, 1))
    assert kept(user) == [[0, 1, 2], [1]]


def test_recent_games_has_it_at_once(user):
    user.press("Ctrl+Shift+O")
    menu = QApplication.activePopupWidget()
    assert any("round 3 of 6,000" in action.text() for action in menu.actions())
    menu.close()


def test_a_full_disk_is_told_and_tried_again(user, disk, monkeypatch):
    with monkeypatch.context() as patch:
        spoil(patch, user.window.settings.home)
        assert until_told(user, disk) == "The game that you played could not be kept on the disk."
    assert user.play.files.keep() and kept(user) == [[0, 1, 2]]
