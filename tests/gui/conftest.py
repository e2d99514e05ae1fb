import gc
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bandit_gui.shell.app import open_window, prepare
from bandit_gui.shell.launch import read_request
from bandit_gui.widgets.dialogs import keep_on_screen
from bandit_gui.widgets.look import Look, apply_look, look, styled_afterwards
from tests.gui import forking
from tests.gui.user import User
from tests.helpers import words


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture(autouse=True)
def quick_children(request, quickest_context):
    if request.node.get_closest_marker("spawns") or quickest_context.get_start_method() == "spawn":
        yield
    else:
        with patch("bandit_engine.processes.workers._serve", forking.serve):
            yield


@pytest.fixture(autouse=True)
def quick_disk():
    """Every window saves files, and none of them has to outlast a power cut."""
    with patch("os.fsync", lambda descriptor: None):
        yield


@pytest.fixture
def launch(application, qtbot, tmp_path):
    """Opens windows as the command line would. Fails if one leaves a widget behind."""
    windows = []
    # What earlier tests keep for good need not be searched for this one's garbage.
    gc.collect()
    gc.freeze()

    def launch_window(arguments="", size=(1280, 720)):
        """With None for `arguments`, as a double click on its icon would."""
        seed = [] if arguments is None or "--challenge" in arguments else ["--seed", "1"]
        request = read_request([*seed, *words(arguments or "")])
        # The app has one window. Here, each further one would restyle all before it.
        styling = nullcontext if windows else styled_afterwards
        # At its size from the start, or it would be laid out for the small offscreen screen first.
        fit = (lambda window: window.resize(*size)) if size else keep_on_screen
        with (
            patch("bandit_gui.shell.main_window.styled_afterwards", styling),
            patch("bandit_gui.shell.display.keep_on_screen", fit),
        ):
            window = open_window(request, tmp_path / "home")
        windows.append(window)
        if size:
            window.resize(*size)
        user = User(window, qtbot)
        # Its first picture is painted together with the first change, or as the test ends.
        window.setUpdatesEnabled(False)
        user.return_to_window()
        window.setUpdatesEnabled(True)
        application.postEvent(window, QEvent(QEvent.Type.UpdateRequest))
        return user

    yield launch_window
    for window in windows:
        window.shut_down()
        window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if widgets_left():
        gc.collect()
    if look() != Look():
        apply_look(Look())
    assert widgets_left() == []


def widgets_left():
    return [w for w in QApplication.allWidgets() if w.metaObject().className() != "QTipLabel"]
