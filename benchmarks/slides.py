"""A lecture from a PDF of 200 pages: opening it, presenting it and turning its pages.

python -m benchmarks.slides [FILE.pdf]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QMarginsF, QRect, QSizeF, Qt, QTimer
from PySide6.QtGui import QFont, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_engine.play.game_record import GameRecord
from bandit_engine.setups import Mode
from bandit_gui.play.next_setup import usual_setup
from bandit_gui.shell.app import prepare
from bandit_gui.shell.main_window import MainWindow

PAGES, TURNS = 200, 20
_WORDS = ("regret", "arm", "bound", "sample", "mean", "explore", "posterior", "gap", "round")


def write_deck(path: Path, photo_side: int, pages: int = PAGES) -> None:
    """Each page has a heading, eight lines and perhaps a photograph of noise."""
    writer, dice = QPdfWriter(str(path)), np.random.default_rng(1)
    writer.setPageSize(QPageSize(QSizeF(960, 540), QPageSize.Unit.Point))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72)
    with QPainter(writer) as painter:
        for page in range(pages):
            if page:
                writer.newPage()
            painter.setFont(QFont(QApplication.font().family(), 36))
            painter.drawText(40, 70, f"Topic {page // 4 + 1}")
            painter.setFont(QFont(QApplication.font().family(), 20))
            for line in range(8):
                painter.drawText(40, 140 + 45 * line, " ".join(dice.choice(_WORDS, 6)))
            if photo_side:
                noise = dice.bytes(4 * photo_side**2)
                photo = QImage(noise, photo_side, photo_side, QImage.Format.Format_RGBX8888)
                painter.drawImage(QRect(600, 140, 320, 320), photo)


def painted(action: Callable[[], object]) -> float:
    """In milliseconds, until the window has been painted."""
    start = time.perf_counter()
    action()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def rest(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def turns(press: Callable[[], object]) -> str:
    times = []
    for _ in range(TURNS):
        rest(150)
        times.append(painted(press))
    return f"{statistics.median(times):.0f} ms, at most {max(times):.0f}"


def measure(path: Path, home: Path) -> None:
    window = MainWindow(GameRecord(usual_setup(Mode.WATCH)), home)
    window.resize(1920, 1080)
    window.show()
    rest(300)

    def open_pdf() -> None:
        window.open_path(path)
        while not window.learn.editor.preview.slide.stage:
            rest(1)

    def press(key: Qt.Key) -> None:
        QTest.keyClick(QApplication.focusWidget() or window, key)

    print(f"{path.name}, {path.stat().st_size / 1e6:.1f} MB")
    print(f"  Opening, until the first page shows: {painted(open_pdf):.0f} ms")
    learn, editor = window.learn, window.learn.editor
    rest(500)
    starting = painted(
        partial(learn.lecturing.present, editor.file.path if editor.save() else path)
    )
    print(f"  Present: {starting:.0f} ms")
    print(f"  A page turn on a slide: {turns(partial(press, Qt.Key.Key_PageDown))}")
    assert learn.presentation.slide.index == TURNS
    learn.presentation.end()
    learn.open_file(editor.file.path)
    while not learn.view.stage:  # A long lesson is read by a thread.
        rest(1)
    window.activateWindow()  # With no window manager, the keys stay with the closed progress box.
    print(f"  A page turn for a student: {turns(partial(press, Qt.Key.Key_PageDown))}")
    assert learn.view.index >= TURNS
    window.shut_down()
    window.close()


def main(folder: Path) -> None:
    application = QApplication([])
    prepare(application)
    paths = [Path(name) for name in sys.argv[1:]]
    for name, photo_side in () if paths else (("text.pdf", 0), ("photos.pdf", 195)):
        write_deck(folder / name, photo_side)
        paths.append(folder / name)
    for number, path in enumerate(paths):
        measure(path, folder / f"home-{number}")
    application.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
