"""The app's log: a file of bounded size, for whatever goes wrong. Only `bandit-arcade` has one."""

import faulthandler
import logging
import re
import shutil
import sys
import threading
import traceback
from collections import Counter
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

LARGEST_FILE = 500_000  # In bytes. There is the log, and one file of older entries.
_LONGEST_ENTRY = 20_000  # In characters.
_MOST_KINDS = 1000  # Of entries whose repeats are counted.
_QT_LEVELS = {
    QtMsgType.QtWarningMsg: logging.WARNING,
    QtMsgType.QtCriticalMsg: logging.ERROR,
    QtMsgType.QtFatalMsg: logging.CRITICAL,
}

log = logging.getLogger("bandit_gui")


def log_path(home: Path) -> Path:
    return home / "logs" / "log.txt"


def start_log(home: Path) -> None:
    """From now on, log all warnings, uncaught errors and crashes of this process."""
    logging.raiseExceptions = False  # An entry that cannot be written is dropped.
    logging.root.addHandler(LogFile(log_path(home)))
    if sys.stderr:  # A windowed build has none.
        console = logging.StreamHandler()
        console.addFilter(lambda entry: entry.name == "qt" or entry.levelno >= logging.WARNING)
        logging.root.addHandler(console)
    for logger in (log, logging.getLogger("qt")):
        logger.setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = log_uncaught
    threading.excepthook = _log_thread_error
    sys.unraisablehook = _log_ignored_error
    qInstallMessageHandler(_log_qt_message)
    with suppress(OSError):
        log_path(home).parent.mkdir(parents=True, exist_ok=True)
        # Windows also reports faults that are then handled, when other threads are unsafe to read.
        faulthandler.enable(log_path(home).open("ab"), all_threads=False)


def stop_logging_qt() -> None:
    """Qt may still warn while Python exits, and must not call into it then."""
    qInstallMessageHandler(None)


def log_uncaught(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    log.error("Uncaught error", exc_info=(kind, error, trace))


def origin(error: BaseException) -> tuple[object, ...]:
    """What an error shares with its repeats, whose messages may differ."""
    calls = traceback.walk_tb(error.__traceback__)
    in_worker = re.findall(r", line \d+, in ", repr(error.__cause__))  # Its calls come as text.
    return type(error), *((frame.f_code, line) for frame, line in calls), *in_worker


class LogFile(RotatingFileHandler):
    """A rotating file that several windows can write to, and that thins out repeats."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "a", LARGEST_FILE, 1, "utf-8", delay=True, errors="backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(message)s"))
        self._counts: Counter[object] = Counter()
        self._repeats = 1  # Of the entry that is being written.

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(Exception):
            self._repeats = self._count(record)
            if str(self._repeats).rstrip("0") == "1":  # The 1st, 10th, 100th and so on.
                Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
                super().emit(record)
        # Each entry opens the file anew, since another window may have emptied it meanwhile.
        with suppress(OSError):
            self.close()

    def format(self, record: logging.LogRecord) -> str:
        text, half = super().format(record), _LONGEST_ENTRY // 2
        if len(text) > _LONGEST_ENTRY:
            text = f"{text[:half]}\n…\n{text[-half:]}"
        return text if self._repeats == 1 else f"{text}\n({self._repeats:,} times so far)"

    def rotate(self, source: str, dest: str) -> None:
        # Windows cannot rename an open file, and each window holds this one for a crash's trace.
        with suppress(OSError):  # On a full disk, the older entries are lost.
            shutil.copyfile(source, dest)
        Path(source).write_bytes(b"")

    def rotation_filename(self, default_name: str) -> str:
        return str(Path(default_name).with_name("older log.txt"))

    def _count(self, record: logging.LogRecord) -> int:
        error = record.exc_info and record.exc_info[1]
        if error and error.__traceback__:
            kind: object = origin(error)
        else:
            kind = re.sub(r"0x\w+|\d+", "", f"{record.getMessage()} {error!r}"[:200])
        if len(self._counts) > _MOST_KINDS:
            self._counts.clear()
        self._counts[kind] += 1
        return self._counts[kind]


def _log_thread_error(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        name = failure.thread and failure.thread.name
        log.error("Uncaught error in the thread %s", name, exc_info=failure.exc_value)


def _log_ignored_error(failure: "sys.UnraisableHookArgs") -> None:
    log.error("Error that Python ignored", exc_info=failure.exc_value)


def _log_qt_message(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    logging.getLogger("qt").log(_QT_LEVELS.get(kind, logging.INFO), "Qt: %s", message)
