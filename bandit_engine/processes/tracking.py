"""Following and calling off tasks that are already running in worker processes."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from multiprocessing.shared_memory import SharedMemory
from struct import Struct
from typing import TypeVar

Outcome = TypeVar("Outcome")
OnProgress = Callable[[int], object]

# Each slot has the worker's progress, the parent's order, and the size of the news that waits.
# The worker fills the box of news only while that size is 0, and the parent alone makes it 0.
_CELL = Struct("q")
_CELLS = _PROGRESS, _CALLED_OFF, _NEWS_SIZE = 0, 1, 2


class CalledOff(Exception):
    """Raised in a task that the parent has cancelled."""

    pass


class ProgressBoard:
    """Shared memory with a slot for each task that can run at one time."""

    def __init__(self, slots: int, room_for_news: int = 0) -> None:
        """`room_for_news` is the bytes that each slot has for a task's partial results."""
        self._first_box, self._room = len(_CELLS) * slots * _CELL.size, room_for_news
        self._memory = SharedMemory(create=True, size=self._first_box + slots * room_for_news)

    def tracked(self, slot: int, work: Callable[[], Outcome]) -> Callable[[], Outcome]:
        """`work`, wrapped so that its calls to `report` and `offer` reach this slot."""
        for cell in _CELLS:
            _write(self._memory, slot, cell, 0)
        return partial(_run_tracked, self._memory.name, slot, self._box(slot), work)

    def take_news(self, slot: int) -> object:
        """What the task has offered since the last time, or None."""
        if not (size := _read(self._memory, slot, _NEWS_SIZE)):
            return None
        assert self._memory.buf is not None
        news = bytes(self._memory.buf[self._box(slot)][:size])
        _write(self._memory, slot, _NEWS_SIZE, 0)
        return pickle.loads(news)

    def progress(self, slot: int) -> int:
        return _read(self._memory, slot, _PROGRESS)

    def call_off(self, slot: int) -> None:
        _write(self._memory, slot, _CALLED_OFF, 1)

    def close(self) -> None:
        self._memory.close()
        self._memory.unlink()

    def _box(self, slot: int) -> slice:
        start = self._first_box + slot * self._room
        return slice(start, start + self._room)


_running: tuple[SharedMemory, int] | None = None
_box = slice(0)


def report(amount: int) -> None:
    """Add to the running task's progress. Raises CalledOff once the task is cancelled."""
    if _running:
        if _read(*_running, _CALLED_OFF):
            raise CalledOff
        _write(*_running, _PROGRESS, _read(*_running, _PROGRESS) + amount)


def offer(news: Callable[[], object]) -> None:
    """Offer the running task's partial result. `news` is called only if the last one was taken."""
    if _running and not _read(*_running, _NEWS_SIZE):
        memory, packed = _running[0].buf, pickle.dumps(news())
        assert memory is not None
        memory[_box][: len(packed)] = packed
        _write(*_running, _NEWS_SIZE, len(packed))


def _run_tracked(board: str, slot: int, box: slice, work: Callable[[], Outcome]) -> Outcome:
    global _running, _box
    _running, _box = (_join(board), slot), box
    return work()


@lru_cache(maxsize=1)
def _join(board: str) -> SharedMemory:
    # Whoever follows these tasks has frames to draw, and comes first. Windows has no nice.
    with suppress(AttributeError, OSError):
        os.nice(max(0, 5 - os.nice(0)))
    return SharedMemory(board)


def _read(memory: SharedMemory, slot: int, cell: int) -> int:
    assert memory.buf is not None
    return int(_CELL.unpack_from(memory.buf, (len(_CELLS) * slot + cell) * _CELL.size)[0])


def _write(memory: SharedMemory, slot: int, cell: int, value: int) -> None:
    assert memory.buf is not None
    _CELL.pack_into(memory.buf, (len(_CELLS) * slot + cell) * _CELL.size, value)
