"""The one timer that moves a game on by itself: playing at a speed, or jumping far ahead."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

SPEEDS = (1, 2, 3, 4, 6, 10, 15, 25, 40, 60, 100, 200, 350, 500, 1000, 2000)
_USUAL_SPEED = 4

_FRAME_MS = 16
# The time that agents may take in one frame. Frames come first, so the speed gives way.
_PLAYING_SECONDS = 0.004
_JUMPING_SECONDS = 0.04

# Given a number of rounds and a deadline, moves on by at most that many and says how many.
Advance = Callable[[int, float], int]


@dataclass(frozen=True)
class Pace:
    """What the views are told of the playback."""

    speed_index: int
    reached_speed: float | None
    playing: bool
    jump_length: int
    jump_left: int


class Playback(QObject):
    """Calls `advance` on each frame, to play at a chosen speed or to finish a jump."""

    changed = Signal()
    stopped = Signal()

    def __init__(self, parent: QObject, advance: Advance) -> None:
        super().__init__(parent)
        self._advance = advance
        self.speed_index = SPEEDS.index(_USUAL_SPEED)
        self.playing = False
        self.jump_length = self.jump_left = 0
        self._due = 0.0
        self._recent: deque[tuple[float, int]] = deque()  # (time, rounds so far)
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)

    @property
    def speed(self) -> int:
        return SPEEDS[self.speed_index]

    @property
    def busy(self) -> bool:
        return self.playing or self.jump_left > 0

    def pace(self) -> Pace:
        return Pace(
            self.speed_index, self._reached_speed(), self.playing, self.jump_length, self.jump_left
        )

    def _reached_speed(self) -> float | None:
        """Rounds a second over the last second, if that falls clearly short of `speed`."""
        if not self.playing:
            return None
        (began, before), (ended, after) = self._recent[0], self._recent[-1]
        short = ended - began > 0.4 and after - before + 1 < 0.95 * self.speed * (ended - began)
        return (after - before) / (ended - began) if short else None

    def set_speed_index(self, index: int) -> None:
        self.speed_index = max(0, min(index, len(SPEEDS) - 1))
        self._recent = deque([(time.perf_counter(), 0)])
        self.changed.emit()

    def play(self) -> None:
        self.playing, self.jump_left = True, 0
        self._due = 1.0  # The first round comes at once.
        self._recent = deque([(time.perf_counter(), 0)])
        self._timer.start()
        self.changed.emit()

    def jump(self, rounds: int) -> None:
        """Move on as fast as possible. What fits in one frame is done before this returns."""
        self.playing = False
        self.jump_length = self.jump_left = rounds
        self._timer.start()
        self.tick()

    def stop(self) -> None:
        self._timer.stop()
        if self.busy:
            self.playing, self.jump_left = False, 0
            self.changed.emit()
            self.stopped.emit()

    def tick(self) -> None:
        now = time.perf_counter()
        if self.jump_left:
            moved = self._advance(self.jump_left, now + _JUMPING_SECONDS)
            if moved < self.jump_left:
                self.jump_left -= moved
            else:
                self.stop()
        elif self.playing:
            last_tick, so_far = self._recent[-1]
            # After a stall, carry on at the speed; do not rush to catch up.
            self._due += min(now - last_tick, 0.1) * self.speed
            rounds, self._due = int(self._due), self._due % 1
            moved = self._advance(rounds, now + _PLAYING_SECONDS) if rounds else 0
            self._recent.append((now, so_far + moved))
            while len(self._recent) > 2 and now - self._recent[0][0] > 1:
                self._recent.popleft()
        self.changed.emit()
