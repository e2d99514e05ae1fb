"""Makes whatever a student's code draws at random a function of the seed and the run."""

import hashlib
import random
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FrameType
from typing import Any

import numpy as np

from bandit_engine.own.helpers import is_apps, is_students

Generator = random.Random | np.random.RandomState | np.random.BitGenerator


_SEEDED_CLASSES = (
    "RandomState",
    "SeedSequence",
    "MT19937",
    "PCG64",
    "PCG64DXSM",
    "Philox",
    "SFC64",
)
_NUMBERS = (int, np.integer, list, tuple, np.ndarray)
_seed_numpy, _RandomState = np.random.seed, np.random.RandomState


class _TransparentSubclass(type):
    """A subclass that `isinstance` takes for its base."""

    def __instancecheck__(cls, instance: object) -> bool:
        base = cls.__mro__[1]
        if cls.__module__ == "numpy.random":
            return isinstance(instance, base)
        return super().__instancecheck__(instance)


class Seeder:
    """Seeds every random generator that a student's code uses, from the seed and the run.

    It is for the child process only, since it replaces the system's entropy for good.

    A seed that the code fixes would make all runs alike, so it is mixed with the run's.
    """

    def __init__(self) -> None:
        self._run, self._key, self._for_libraries = "", b"", random.Random(0)
        seed_as_usual = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                a = self._entropy(16)
            elif isinstance(a, int | float | str | bytes) and _student_is_calling():
                a = str(self._mixed(a))
            seed_as_usual(generator, a, version)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        # NumPy asks `secrets` for the seeds that it is not given, and `secrets` asks _urandom.
        vars(random).update(seed=vars(random)["_inst"].seed, _urandom=self._entropy)
        for name in ("seed", "default_rng"):
            setattr(np.random, name, self._mixing(getattr(np.random, name), 0))
        for name in _SEEDED_CLASSES:
            setattr(np.random, name, self._mixing_class(getattr(np.random, name)))

    def begin_run(self, run: str) -> None:
        """Start a run. The text `run` tells it from every other run of every seed."""
        self._run = run

    def seed(self, stage: str, holders: Iterable[object] = ()) -> None:
        """Start the global generators anew, and those that are attributes of `holders`."""
        self._key = f"{stage} {self._run}".encode()
        random.seed(int.from_bytes(self._next(16)))
        _seed_numpy(int.from_bytes(self._next(4)))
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

    def _mixed(self, seed: object) -> list[int]:
        """The code's seed mixed with the run's. Within a run, one seed gives the same numbers."""
        digest = hashlib.sha256(f"{self._run} {seed!r}".encode()).digest()
        return list(struct.unpack("<8I", digest))

    def _mixing(self, seeded: Callable[..., object], place: int) -> Callable[..., object]:
        """One of NumPy's functions, whose argument at `place` is a seed."""

        @wraps(seeded)
        def with_mixed_seed(*given: Any, **named: Any) -> object:
            name = "entropy" if "entropy" in named else "seed"
            seed: Any = given[place] if len(given) > place else named.get(name)
            # A child of a SeedSequence is given its parent's seed, which is mixed already.
            is_fixed = isinstance(seed, _NUMBERS) and "spawn_key" not in named
            if is_fixed and _student_is_calling():
                mixed = self._mixed(np.ravel(seed).tolist())
                named.pop(name, None)
                given = (*given[:place], mixed, *given[place + 1 :])
            return seeded(*given, **named)

        return with_mixed_seed

    def _mixing_class(self, kind: type) -> type:
        """A subclass that mixes its seed, since NumPy's own classes cannot be changed."""
        methods = ("__init__", "seed") if kind.__name__ == "RandomState" else ("__init__",)
        members = {name: self._mixing(getattr(kind, name), 1) for name in methods}
        return _TransparentSubclass(
            kind.__name__, (kind,), {**members, "__module__": "numpy.random"}
        )

    def _next(self, size: int) -> bytes:
        digest = hashlib.shake_128(self._key).digest(16 + size)
        self._key = digest[:16]
        return digest[16:]

    def _entropy(self, size: int) -> bytes:
        # A library is imported in a process's first run only, so it must not use that run's stream.
        frame: FrameType | None = sys._getframe()
        while frame:
            code = frame.f_code
            importing = code.co_name == "<module>" and frame.f_globals.get("__spec__")
            if importing and not is_students(code.co_filename):
                return self._for_libraries.randbytes(size)
            frame = frame.f_back
        return self._next(size)


def _student_is_calling() -> bool:
    """Whether the student's code made this call, and not the app or a library's import."""
    frame: FrameType | None = sys._getframe(2)
    while frame:
        code = frame.f_code
        if is_students(code.co_filename):
            return True
        if code.co_name == "<module>" or is_apps(code.co_filename):
            return False
        frame = frame.f_back
    return False


def _generators(holders: Iterable[object]) -> Iterator[Generator]:
    for holder in holders:
        for value in list(getattr(holder, "__dict__", {}).values()):
            if isinstance(value, np.random.Generator):
                yield value.bit_generator
            elif type(value) in (random.Random, np.random.RandomState, _RandomState):
                yield value
