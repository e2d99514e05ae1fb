"""Following and calling off tasks that are already running in worker processes."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from multiprocessing.shared_memory import SharedMemory
from struct import Struct
from typing import TypeVar

Outcome = TypeVar("Outcome")
OnProgress = Callable[[int], object]

# Each slot has two cells, and each cell one writer: the worker's progress, the parent's order.
_CELL = Struct("q")
_PROGRESS, _CALLED_OFF = 0, 1


class CalledOff(Exception):
    pass


class ProgressBoard:
    """Shared memory with a slot for each task that can run at one time."""

    def __init__(self, slots: int) -> None:
        self._memory = SharedMemory(create=True, size=2 * slots * _CELL.size)

    def tracked(self, slot: int, work: Callable[[], Outcome]) -> Callable[[], Outcome]:
        """`work`, wrapped so that its calls to `report` reach this slot."""
        for cell in (_PROGRESS, _CALLED_OFF):
            _write(self._memory, slot, cell, 0)
        return partial(_run_tracked, self._memory.name, slot, work)

    def progress(self, slot: int) -> int:
        return _read(self._memory, slot, _PROGRESS)

    def call_off(self, slot: int) -> None:
        _write(self._memory, slot, _CALLED_OFF, 1)

    def close(self) -> None:
        self._memory.close()
        self._memory.unlink()


_running: tuple[SharedMemory, int] | None = None


def report(amount: int) -> None:
    """For a tracked task to call as it goes. Raises CalledOff once it is no longer wanted."""
    if _running:
        if _read(*_running, _CALLED_OFF):
            raise CalledOff
        _write(*_running, _PROGRESS, _read(*_running, _PROGRESS) + amount)


def _run_tracked(board: str, slot: int, work: Callable[[], Outcome]) -> Outcome:
    global _running
    _running = _join(board), slot
    return work()


@lru_cache(maxsize=1)
def _join(board: str) -> SharedMemory:
    # Whoever follows these tasks has frames to draw, and comes first. Windows has no nice.
    with suppress(AttributeError, OSError):
        os.nice(max(0, 5 - os.nice(0)))
    return SharedMemory(board)


def _read(memory: SharedMemory, slot: int, cell: int) -> int:
    assert memory.buf is not None
    return int(_CELL.unpack_from(memory.buf, (2 * slot + cell) * _CELL.size)[0])


def _write(memory: SharedMemory, slot: int, cell: int, value: int) -> None:
    assert memory.buf is not None
    _CELL.pack_into(memory.buf, (2 * slot + cell) * _CELL.size, value)
