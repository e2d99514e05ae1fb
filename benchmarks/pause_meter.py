"""Measures for how long the window's thread stays away from its event loop. It needs Linux."""

import gc
import signal
import time
import traceback
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

_SAMPLE_SECONDS = 0.004


def own_clock():
    """The clock, less the time for which this thread was ready to run and had no core."""
    return (
        time.perf_counter() - int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    )


def run_for(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


@dataclass(frozen=True)
class Pause:
    cpu: float
    seconds: float  # With its waits for the disk, for workers and for other threads.
    calls: Counter  # The CPU time under each line of the app, if it was sampled.


class PauseMeter:
    """Notes the gaps between the ticks of a quick timer."""

    def __init__(self, sampling=False):
        self._pauses, self._calls = [], Counter()
        self._last = time.thread_time(), own_clock()
        self._sampled = time.thread_time()
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self._timer.start()
        self._collecting = 0.0
        gc.callbacks.append(self._note_collection)
        if sampling:
            signal.signal(signal.SIGPROF, self._sample)
            signal.setitimer(signal.ITIMER_PROF, _SAMPLE_SECONDS, _SAMPLE_SECONDS)

    def tick(self):
        now = time.thread_time(), own_clock()
        self._pauses.append(Pause(now[0] - self._last[0], now[1] - self._last[1], self._calls))
        self._last, self._calls = now, Counter()

    def take(self):
        """The pauses since the last time."""
        self.tick()
        pauses, self._pauses = self._pauses, []
        return pauses

    def stop(self):
        self._timer.stop()
        signal.setitimer(signal.ITIMER_PROF, 0)

    def _note_collection(self, phase, _details):
        if phase == "stop":
            self._calls["(collecting garbage)"] += time.thread_time() - self._collecting
        self._collecting = time.thread_time()

    def _sample(self, _signal, frame):
        before, self._sampled = self._sampled, time.thread_time()
        places = [
            f"{each.f_code.co_filename.rpartition('/bandit_')[2]}:{line} {each.f_code.co_name}"
            for each, line in traceback.walk_stack(frame)
            if "/bandit_" in each.f_code.co_filename
        ]
        for place in dict.fromkeys(reversed(places or ["Qt"])):
            self._calls[place] += self._sampled - before
