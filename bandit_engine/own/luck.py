"""Makes whatever a student's code draws at random a function of the seed and the run."""

import hashlib
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from bandit_engine.own.helpers import is_students

Generator = random.Random | np.random.RandomState | np.random.BitGenerator


class Luck:
    """For the child process only: it replaces the system's entropy for good."""

    def __init__(self) -> None:
        self._key, self._for_libraries = b"", random.Random(0)
        seed_as_usual = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed_as_usual(generator, self._entropy(16) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        # NumPy asks `secrets` for the seeds that it is not given, and `secrets` asks _urandom.
        vars(random).update(seed=vars(random)["_inst"].seed, _urandom=self._entropy)

    def seed(self, key: str, holders: Iterable[object] = ()) -> None:
        """Start the global generators anew, and those that are attributes of `holders`."""
        self._key = key.encode()
        random.seed(int.from_bytes(self._next(16)))
        np.random.seed(int.from_bytes(self._next(4)))  # noqa: NPY002
        for generator in _generators(holders):
            if isinstance(generator, np.random.BitGenerator):
                generator.state = type(generator)().state
            else:
                generator.seed()

    @contextmanager
    def rewinding(self, holders: Iterable[object]) -> Iterator[None]:
        """What is drawn inside, globally or from the holders' generators, will be drawn again."""
        generators: list[Any] = [vars(random)["_inst"], vars(np.random.mtrand)["_rand"]]
        generators += _generators(holders)
        key, states = self._key, [generator.__getstate__() for generator in generators]
        try:
            yield
        finally:
            self._key = key
            for generator, state in zip(generators, states, strict=True):
                generator.__setstate__(state)

    def _next(self, size: int) -> bytes:
        digest = hashlib.shake_128(self._key).digest(16 + size)
        self._key = digest[:16]
        return digest[16:]

    def _entropy(self, size: int) -> bytes:
        # A library is imported in a process's first run only, so it must not use that run's luck.
        frame: FrameType | None = sys._getframe()
        while frame:
            code = frame.f_code
            importing = code.co_name == "<module>" and frame.f_globals.get("__spec__")
            if importing and not is_students(code.co_filename):
                return self._for_libraries.randbytes(size)
            frame = frame.f_back
        return self._next(size)


def _generators(holders: Iterable[object]) -> Iterator[Generator]:
    for holder in holders:
        for value in list(getattr(holder, "__dict__", {}).values()):
            if isinstance(value, np.random.Generator):
                yield value.bit_generator
            elif type(value) in (random.Random, np.random.RandomState):
                yield value
