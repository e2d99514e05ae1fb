import gc
import shlex

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bandit_engine.game import Game
from bandit_gui.app import prepare
from bandit_gui.launch import read_setup
from bandit_gui.look import Look, apply_look, look
from bandit_gui.main_window import MainWindow
from tests.gui.user import User


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def launch(application, qtbot):
    """Opens windows as the command line would. Fails if one leaves a widget behind."""
    windows = []

    def open_window(arguments="", size=(1280, 720)):
        window = MainWindow(Game(read_setup(["--seed", "1", *shlex.split(arguments)])))
        windows.append(window)
        window.resize(*size)
        window.show()
        user = User(window, qtbot)
        user.return_to_window()
        return user

    yield open_window
    for window in windows:
        window.background.shut_down()
        window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    if look() != Look():
        apply_look(Look())
    left = [w for w in QApplication.allWidgets() if w.metaObject().className() != "QTipLabel"]
    assert left == []
