"""The application around the window."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bandit_engine.game import Game
from bandit_engine.resources import RESOURCES
from bandit_engine.setups import Setup
from bandit_gui.errors import ErrorReporter
from bandit_gui.look import Look, apply_look, install_fonts
from bandit_gui.main_window import MainWindow

_INTERRUPTED = 130


def prepare(application: QApplication) -> None:
    application.setApplicationName("Bandit Arcade")
    application.setOrganizationName("Bandit Arcade")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons/app.svg")))
    install_fonts()
    apply_look(Look())


def run(setup: Setup) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = MainWindow(Game(setup))
    sys.excepthook = ErrorReporter(window).report
    signal.signal(signal.SIGINT, lambda *_: application.exit(_INTERRUPTED))
    # Python notices Ctrl+C only while it runs, so wake it now and then.
    heartbeat = QTimer(window, interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.show()
    status = application.exec()
    window.background.shut_down()
    # Qt tears its own objects down in the right order; Python's exit would not.
    application.shutdown()
    return status
