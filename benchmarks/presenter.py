"""What the presenter's view costs a page turn and playback, on virtual screens of 1920 by 1080.

python benchmarks/presenter.py 1   # The projector alone.
python benchmarks/presenter.py 2   # With the presenter's view.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.shipped import built_in_lectures
from bandit_engine.play.game_record import GameRecord
from bandit_engine.setups import Mode
from bandit_gui.game.playback import Playback
from bandit_gui.play.next_setup import usual_setup
from bandit_gui.shell.app import prepare
from bandit_gui.shell.main_window import MainWindow

_MS_A_PRESS = 700
_PLAYBACK_SECONDS = 5


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def main(home: Path, count: int) -> None:
    screens = [{"name": str(n), "x": 1920 * n, "width": 1920, "height": 1080} for n in range(count)]
    (home / "screens.json").write_text(json.dumps({"screens": screens}))
    os.chdir(home)  # The platform's options cannot hold a path with a colon.
    application = QApplication(["presenter", "-platform", "offscreen:configfile=screens.json"])
    prepare(application)
    window = MainWindow(GameRecord(usual_setup(Mode.WATCH)), home)
    window.show()
    lesson, slides = read_lesson(built_in_lectures()["first-class"]), window.learn.presentation
    window.learn.start_presenting(lesson)
    presses = []
    while not slides.at_end:
        wait(_MS_A_PRESS)
        began = time.thread_time()
        slides.forward()
        application.processEvents()
        presses.append(1000 * (time.thread_time() - began))
    print(f"{len(presses)} presses: median {statistics.median(presses):.1f} ms of processor time")

    titles = [step.title for step in lesson.steps]
    window.learn.start_presenting(lesson, titles.index("Optimism"))
    wait(1500)
    assert slides.slide.stage is not None
    frames: list[None] = []
    for playback in slides.slide.stage.findChildren(Playback):
        for timer in playback.findChildren(QTimer):
            timer.timeout.connect(lambda: frames.append(None))
    next(each for each in slides.slide.stage.commands if "Space" in each.keys).trigger()
    began = time.thread_time()
    wait(1000 * _PLAYBACK_SECONDS)
    each = 1000 * (time.thread_time() - began) / len(frames)
    print(f"Playback: {len(frames) / _PLAYBACK_SECONDS:.0f} frames a second, {each:.1f} ms each")
    slides.end()
    window.shut_down()
    os.chdir(home.parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]))
