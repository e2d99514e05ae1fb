"""Makes whatever a student's code draws at random a function of the seed and the run."""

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
        self._stream, self._for_libraries = random.Random(0), random.Random(0)
        seed_as_usual = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed_as_usual(generator, self._entropy(16) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        # NumPy asks `secrets` for the seeds that it is not given, and `secrets` asks _urandom.
        vars(random).update(seed=vars(random)["_inst"].seed, _urandom=self._entropy)

    def seed(self, key: str, holders: Iterable[object] = ()) -> None:
        """Start the global generators anew, and those that are attributes of `holders`."""
        self._stream.seed(key)
        random.seed(self._stream.getrandbits(128))
        np.random.seed(self._stream.getrandbits(32))  # noqa: NPY002
        for generator in _generators(holders):
            if isinstance(generator, np.random.BitGenerator):
                generator.state = type(generator)().state
            else:
                generator.seed()

    def generators(self, holders: Iterable[object]) -> list[Generator]:
        return [
            self._stream,
            vars(random)["_inst"],
            np.random.get_bit_generator(),
            *_generators(holders),
        ]

    def _entropy(self, size: int) -> bytes:
        # A library is imported in a process's first run only, so it must not use that run's luck.
        frame: FrameType | None = sys._getframe()
        while frame:
            code = frame.f_code
            importing = code.co_name == "<module>" and frame.f_globals.get("__spec__")
            if importing and not is_students(code.co_filename):
                return self._for_libraries.randbytes(size)
            frame = frame.f_back
        return self._stream.randbytes(size)


@contextmanager
def rewinding(generators: list[Generator]) -> Iterator[None]:
    """What is drawn inside will be drawn again afterwards."""
    states = [generator.__getstate__() for generator in generators]
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.__setstate__(state)  # type: ignore[union-attr,arg-type]


def _generators(holders: Iterable[object]) -> Iterator[Generator]:
    for holder in holders:
        for value in list(getattr(holder, "__dict__", {}).values()):
            if isinstance(value, np.random.Generator):
                yield value.bit_generator
            elif type(value) in (random.Random, np.random.RandomState):
                yield value
