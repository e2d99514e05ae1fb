"""Packs a class from a cell or a script, with all that it uses, for the process that plays it."""

import dis
import io
import linecache
import marshal
import os
import pickle
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.own.helpers import is_students
from bandit_engine.policies.own import CapturedClass, OwnPolicy

_STAND_IN_FILE = "__cell__.py"  # A policy's file marks the folder whose data it can read.
_LARGEST = 200_000_000
_WITHOUT_REFERENCES = 2  # The version of marshal in which the same code gives the same bytes.
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_CACHED = type(lru_cache(abs))
_registering = threading.Lock()


def own_policy_of(kind: type) -> OwnPolicy:
    """The class as it is now. What happens later to it, or to the names it uses, is not seen."""
    name, file = kind.__name__, io.BytesIO()
    packer = _Packer(file)
    with _own_modules_by_value(kind):
        try:
            packer.dump(kind)
            # The second part refers to objects in the first, so it adds no copies.
            packer.dump((packer.generators_in_order(), [*packer.functions], [*packer.classes]))
        except Exception as error:
            raise InputError(
                f"{name} uses {packer.culprit()}, which cannot be copied to the process that "
                f"plays it ({error}). Make it inside the class's methods, or do without it."
            ) from None
    if file.tell() > _LARGEST:
        raise InputError(
            f"{name} uses over {_LARGEST // 10**6} MB of variables, and each run needs a copy. "
            "Let it use only the part that it needs."
        )
    texts = _texts(kind, packer.functions)
    captured = CapturedClass(file.getvalue(), texts, _reads_loops_round(packer.functions))
    source, path = b"\n".join(text for _, text in texts), Path.cwd().resolve() / _STAND_IN_FILE
    return OwnPolicy(name, source, path, classes=(name,), captured=captured)


class Unpacker:
    """Makes a captured class anew for each run. This runs in the child process only."""

    def __init__(self, captured: CapturedClass) -> None:
        self._pickled = captured.pickled
        self._functions: list[FunctionType] = []
        self._members: dict[type, set[str]] = {}

    def unpack(self, module: ModuleType) -> type:
        """The class. `module` is given its random generators, to be seeded as a file's are."""
        for function in self._functions:
            function.__globals__.clear()  # Large tables must not wait for the garbage collector.
        # cloudpickle fills a class that it has made before, so what a run has added would stay.
        for each, members in self._members.items():
            for added in vars(each).keys() - members:
                delattr(each, added)
        unpickler = pickle.Unpickler(io.BytesIO(self._pickled))
        kind: type = unpickler.load()
        generators, self._functions, classes = unpickler.load()
        self._members = {each: set(vars(each)) for each in classes}
        vars(module).update({f"generator {i}": each for i, each in enumerate(generators)})
        return kind


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes what it copies. The global random generators are not copied, but referred to."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.functions: list[FunctionType] = []
        self.classes: list[type] = []
        self._generators: list[object] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            # cloudpickle drops the name of the code's file, by which its lines are found.
            return marshal.loads, (marshal.dumps(value, _WITHOUT_REFERENCES),)
        for module in (random, np.random):
            if value is module.random.__self__:
                return getattr, (module.random, "__self__")
            # After `from random import choice`, the name holds a method of that generator.
            name = getattr(value, "__name__", None) if callable(value) else None
            if isinstance(name, str) and vars(module).get(name) is value:
                return getattr, (module, name)
        # cloudpickle would look for the first by its name, and the second may hold a lock.
        if isinstance(value, _CACHED) and value.__module__ in _modules_by_value():
            return _cached, (value.__wrapped__, value.cache_parameters())
        if type(value) is cached_property:
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _GENERATORS):
            self._generators.append(value)
        reduced = super().reducer_override(value)
        if reduced is not NotImplemented:
            if isinstance(value, FunctionType):
                self.functions.append(value)
            elif isinstance(value, type) and value.__module__ != "builtins":
                self.classes.append(value)
        return reduced

    def generators_in_order(self) -> list[object]:
        """Globals as they were defined, then classes' attributes: the order of a file's seeds."""
        modules = {id(each.__globals__): each.__globals__ for each in self.functions}
        holders = [*modules.values(), *map(vars, self.classes)]
        copied = {id(each): each for each in self._generators}
        named = [each for holder in holders for each in holder.values() if id(each) in copied]
        return list(({id(each): each for each in named} | copied).values())

    def culprit(self) -> str:
        """The name of a variable that cannot be pickled."""
        variables = [
            (step.argval, function.__globals__.get(step.argval))
            for function in self.functions
            for step in _steps(function.__code__)
            if step.opname == "LOAD_GLOBAL"
        ]
        variables += [
            (f"{each.__name__}.{name}", value)
            for each in self.classes
            for name, value in vars(each).items()
            if not name.startswith(("__", "_abc_"))
        ]
        for name, value in reversed(variables):
            if not isinstance(value, FunctionType | type):
                try:
                    cloudpickle.dumps(value)
                except Exception:
                    return f"the variable {name}"
        return "something"


def _cached(function: FunctionType, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _modules_by_value() -> set[str]:
    return {"__main__", *cloudpickle.list_registry_pickle_by_value()}


@contextmanager
def _own_modules_by_value(kind: type) -> Iterator[None]:
    """The user's modules are copied as they are in memory, just as cells are."""
    homes = (sys.modules.get(name) for name in ("__main__", kind.__module__))
    files = (getattr(module, "__file__", None) for module in homes)
    folders = [Path.cwd(), *(Path(file).parent for file in files if file)]
    inside = tuple(str(folder).rstrip(os.sep) + os.sep for folder in folders)
    with _registering:
        registered, own = _modules_by_value(), []
        for name, module in list(sys.modules.items()):
            # Asking a lazy module for an attribute would load it.
            about = vars(module) if type(module) is ModuleType else {}
            file = about.get("__file__") or ""
            is_own = file.startswith(inside) and file.endswith(".py") and is_students(file)
            if is_own and about.get("__name__") == name and name not in registered:
                own.append(module)
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)


def _texts(kind: type, functions: list[FunctionType]) -> tuple[tuple[str, bytes], ...]:
    """Each cell or file that the functions come from, with the class's own last."""
    own = {f.__code__.co_filename for f in vars(kind).values() if isinstance(f, FunctionType)}
    files = dict.fromkeys(function.__code__.co_filename for function in reversed(functions))
    return tuple(
        (file, "".join(linecache.getlines(file)).encode(errors="replace"))
        for file in sorted(files, key=own.__contains__)
        if is_students(file) or (file.startswith("<") and not file.startswith("<frozen"))
    )


def _reads_loops_round(functions: list[FunctionType]) -> bool:
    """Whether the code reads a global `t` that it never sets, as a loop in a cell leaves one."""
    uses = {
        step.opname
        for function in functions
        if isinstance(function.__globals__.get("t"), int | np.integer)
        for step in _steps(function.__code__)
        if step.argval == "t"
    }
    return "LOAD_GLOBAL" in uses and "STORE_GLOBAL" not in uses


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _steps(inner)
