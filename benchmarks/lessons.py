"""The longest time for which the window stops answering, over every step of every lesson.

python benchmarks/lessons.py
"""

import itertools
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from bandit_engine.lessons import built_in_lessons
from bandit_engine.play.game_record import GameRecord
from bandit_engine.setups import Mode
from bandit_gui.learn.experiment_stage import ExperimentStage
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.play.next_setup import usual_setup
from bandit_gui.shell.app import prepare
from bandit_gui.shell.main_window import MainWindow

_SECONDS_A_STEP = 0.6


def longest_pause(action: Callable[[], object], busy: Callable[[], bool]) -> float:
    """In milliseconds, between the ticks of a 1 ms timer, until the work is over."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if ticks[-1] - ticks[0] > _SECONDS_A_STEP and not busy():
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    timer.stop()
    return 1000 * max(after - before for before, after in itertools.pairwise(ticks))


def main(home: Path) -> None:
    application = QApplication([])
    prepare(application)
    window = MainWindow(GameRecord(usual_setup(Mode.WATCH)), home)
    window.resize(1280, 720)
    window.show()
    longest_pause(lambda: None, lambda: False)
    opening = longest_pause(partial(window.show_screen, "learn"), lambda: False)
    print(f"{'Learn screen':<14}{opening:4.0f} ms")
    view = window.learn.view

    def busy() -> bool:
        computing = isinstance(view.stage, ExperimentStage) and not view.stage.plot.runner.done
        return view.formula_queue.busy or computing

    def play() -> None:
        if isinstance(view.stage, GameStage) and not view.stage.controller.snapshot.mode.has_person:
            view.stage.controller.toggle_play()

    for name, path in built_in_lessons().items():
        pauses = [longest_pause(partial(window.learn.open_file, path), busy)]
        playing = [longest_pause(play, busy)]
        for _ in view.lesson.steps[1:]:
            pauses.append(longest_pause(view.go_on, busy))
            playing.append(longest_pause(play, busy))
        steps = " ".join(f"{pause:4.0f}" for pause in pauses)
        print(f"{name:<14}{steps} ms; once open, {max(playing):.0f} ms")
    window.shut_down()
    application.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
