"""The application around the window."""

import gc
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bandit_engine.base.resources import RESOURCES
from bandit_engine.processes.interrupts import INTERRUPTED
from bandit_gui.shell import menu_entry
from bandit_gui.shell.dead_drafts import clear_dead_drafts
from bandit_gui.shell.desktop import Application
from bandit_gui.shell.error_reporter import ErrorReporter
from bandit_gui.shell.facts import app_and_system, display_facts
from bandit_gui.shell.last_place import return_to
from bandit_gui.shell.log import log, log_uncaught, start_log, stop_logging_qt
from bandit_gui.shell.mac_menu import add_to_application_menu
from bandit_gui.shell.main_window import MainWindow
from bandit_gui.shell.request import LaunchRequest
from bandit_gui.shell.warm_up import WarmUp
from bandit_gui.widgets.files import remember_folder, reporting
from bandit_gui.widgets.key_places import KeyPlaces
from bandit_gui.widgets.look import Look, apply_look, install_fonts
from bandit_gui.widgets.notice import Notice, tell

_NAME = "Bandit Arcade"
_TERMINATED = 128 + signal.SIGTERM


def prepare(application: QApplication) -> None:
    application.setApplicationName(_NAME)
    application.setDesktopFileName(menu_entry.NAME)
    application.setWindowIcon(QIcon(str(RESOURCES / "icons/app.svg")))
    # On macOS, Tab would skip buttons.
    application.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    # While a thread works, each call from Qt into Python waits this long. A paint makes hundreds.
    sys.setswitchinterval(0.0005)
    install_fonts()
    apply_look(Look())
    gc.freeze()  # Searching the libraries for garbage would cost a playing game several frames.


def open_window(request: LaunchRequest, home: Path) -> MainWindow:
    window = MainWindow(request.game, home)
    KeyPlaces(window)
    window.show()
    clear_dead_drafts(window, window.settings)
    if request.path:
        remember_folder(window, request.path)
    if request.lesson:
        window.learn.open_lesson(request.lesson)
        window.show_screen("learn")
    elif request.path and request.experiment:
        window.lab.open_read(request.experiment, request.path.name)
        window.show_screen("lab")
    elif request.path and request.pdf:
        window.learn.lecturing.pdfs.take(request.pdf, request.path.name)
    elif request.path and request.saved:
        reporting(window, partial(window.play.files.open, request.path, request.saved))
    elif request.path:
        reporting(window, partial(window.open_path, request.path))
    elif request.is_plain:
        place = window.settings.values.learn_place
        window.play_tab.greet()
        return_to(window, place)
        window.play_tab.greeting_unseen = any(place)
    else:
        window.play.files.offer_last_game()
    if request.account:
        tell(window, Notice(request.account, stays=True))
    return window


def run(request: LaunchRequest) -> int:
    Application.setApplicationName(_NAME)  # Which names the app's folder.
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
    start_log(home)  # First, since Qt may fail to start.
    log.info("Started %s", app_and_system())
    application = Application()
    log.info(display_facts())
    prepare(application)
    window = open_window(request, home)
    if sys.platform == "darwin":
        add_to_application_menu(window, window.menu_button.about)
    application.file_opened.connect(lambda path: reporting(window, partial(window.open_path, path)))
    sys.excepthook = ErrorReporter(window).report
    application.commitDataRequest.connect(window.end_session)
    signal.signal(signal.SIGINT, lambda *_: application.exit(INTERRUPTED))
    # Many desktops end a session with this signal, which leaves time to keep but not to ask.
    signal.signal(signal.SIGTERM, lambda *_: application.exit(_TERMINATED))
    # Python notices Ctrl+C only while it runs, so wake it now and then.
    heartbeat = QTimer(window, interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    WarmUp(window, home)
    status = application.exec()
    sys.excepthook = log_uncaught  # It is too late for a box.
    window.shut_down()
    log.info("Ended with exit code %d", status)
    stop_logging_qt()
    # Qt tears its own objects down in the right order; Python's exit would not.
    application.shutdown()
    return status
