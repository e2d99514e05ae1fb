"""A student's file, loaded afresh for every run. This runs in the child process only."""

import gc
import logging
import sys
from collections.abc import Sized
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.adapting import make_plain, own_object
from bandit_engine.own.capturing import Unpacker
from bandit_engine.own.classes import check_is_policy, is_plain, is_subclass, name_of_policy
from bandit_engine.own.dialect_trials import dialect_of
from bandit_engine.own.dialects import Dialect
from bandit_engine.own.helpers import count_as_students
from bandit_engine.own.importing import Importer
from bandit_engine.own.interface import Interface
from bandit_engine.own.methods import Outliner
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.overlay import FileOverlay
from bandit_engine.own.seeding import Seeder
from bandit_engine.policies.own import OwnPolicy

_MODULE = "own_policy"


class PlayProgress:
    """How far the work has come. Another thread reads it, so a round need report nothing."""

    def __init__(self) -> None:
        # The stages begun, the pulls before this stage, its log, and the pulls in each entry.
        self._stage: tuple[int, int, Sized | None, int] = (0, 0, None, 0)

    def begin(self, log: Sized | None = None, runs: int = 1) -> None:
        """A new stage. `log` grows by one as each of its rounds ends."""
        self._stage = (self._stage[0] + 1, self.read()[2], log, runs)

    def read(self) -> tuple[int, int, int]:
        """The stage, the round being played (or 0), and all the pulls made."""
        stage, before, log, runs = self._stage
        return (
            (stage, 0, before) if log is None else (stage, len(log) + 1, before + len(log) * runs)
        )


class OwnCode:
    """Loads a student's file for each run, with its own imports, files and random seeds."""

    def __init__(self, own: OwnPolicy, position: PlayProgress, scratch: Path) -> None:
        assert own.path is not None
        self.position, self._own = position, own
        # Its modules come from the scratch folder, even if the app was started in the real one.
        # A tournament may have been started in the class's folder, among classmates' modules.
        hidden = {own.path.parent, Path.cwd().resolve() if own.folder else None}
        others = (entry for entry in sys.path if Path(entry).resolve() not in hidden)
        self._search_path = [str(Path(e).absolute()) if Path(e).exists() else e for e in others]
        self._overlay = FileOverlay(own, scratch)
        self._importer = Importer(own, self._overlay)
        self._seeder = Seeder()
        self._printer = sys.stderr
        self._class_name, self._demo_rounds = "", set[str]()
        self._interface: Interface | None = None
        self.dialect = Dialect()
        cells = dict(own.captured.texts if own.captured else ())
        count_as_students(cells)
        self._unpacker = own.captured and Unpacker(own.captured)
        self._outline = Outliner(cells.get if cells else self._overlay.source_as_picked)
        self._has_finalizer = any(
            b"__del__" in s for s in (own.source, *dict(own.helpers).values())
        )

    def load(self, seed: int, run: int) -> type:
        """The policy's class, as if nothing had been played before in this process."""
        kind = self._load(seed, run)
        if self._interface is None and is_plain(kind):
            interface = self._read_interface(kind)
            if interface.takes_features:
                self.dialect = dialect_of(lambda: self._load(0, 0), interface, self._own)
                kind = self._load(seed, run)
            self._interface = interface
        return kind

    def _load(self, seed: int, run: int) -> type:
        self.position.begin()
        self._forget()
        self._overlay.reset()
        file = self._overlay.file
        sys.path[:], sys.argv = [self._overlay.folder, *self._search_path], [file]
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = file
        self._seeder.begin_run(f"{seed} {run}")
        self._seeder.seed("load")
        if self._unpacker:
            self._unpack(self._unpacker, module)
        else:
            self._demo_rounds = self._importer.run(module).demo_rounds
        # A seed at the top of a file is meant to make a study repeatable, not its runs alike.
        self._seeder.seed("play", self._namespaces())
        self.position.begin()
        self._class_name = self._class_name or name_of_policy(
            self._own, module, self._importer.names, self._outline
        )
        kind: type = vars(module)[self._class_name]
        if self._own.values and not is_plain(kind):
            where = "class" if self._unpacker else "file"
            raise CodeMistake(f"a subclass of Policy takes no values. Set them in the {where}")
        if is_subclass(kind):
            # The app words its own explanations, so a student need not write any.
            kind.__abstractmethods__ = frozenset()
        return kind

    def _unpack(self, unpacker: Unpacker, module: ModuleType) -> None:
        kind = vars(module)["captured"] = unpacker.unpack(module)
        if not self._class_name:
            check_is_policy(kind, self._outline)
            self._class_name = "captured"

    def make(self, plain_class: type, setting: Setting) -> Any:
        assert self._interface is not None
        return make_plain(plain_class, self._interface, setting, self.dialect)

    @property
    def is_blind(self) -> bool:
        """Whether it is a plain class that takes no features."""
        return self._interface is not None and not self._interface.takes_features

    @property
    def dialect_notes(self) -> list[str]:
        return self.dialect.notes if self._interface and self._interface.takes_features else []

    @property
    def first_round(self) -> int | None:
        """The t that the class has been given in the first round, if it takes one."""
        interface = self._interface
        return interface.first_round if interface and interface.is_told_round else None

    def rewinding_generators(self, player: object) -> AbstractContextManager[None]:
        return self._seeder.rewinding([own_object(player), *self._namespaces()])

    def _read_interface(self, kind: type) -> Interface:
        own = self._own
        interface = Interface(self._outline(kind), dict(own.values), dict(own.offered), own.source)
        interface.check(self._own, self._demo_rounds)
        return interface

    def _namespaces(self) -> list[object]:
        """The student's modules and classes."""
        names = [_MODULE, *self._importer.names]
        modules = [sys.modules[name] for name in names if name in sys.modules]
        values = (value for module in modules for value in vars(module).values())
        return [*modules, *(v for v in values if isinstance(v, type) and v.__module__ in names)]

    def _forget(self) -> None:
        _close_logs()
        if self._has_finalizer:
            gc.collect()  # What a __del__ saves belongs to the run that is over.
        for name in (_MODULE, *self._importer.names):
            if module := sys.modules.pop(name, None):
                vars(module).clear()  # Large tables must not wait for the garbage collector.
        self._importer.names.clear()
        self._restore_printing()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def _restore_printing(self) -> None:
        """A stream that the code has put in place of ours may close ours as it goes."""
        sys.stdout = sys.stderr = self._printer
        with suppress(ValueError):  # Its buffer has been detached.
            if not self._printer.closed:
                return
        self._printer = open(  # noqa: SIM115
            2, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False
        )
        sys.stdout = sys.stderr = self._printer


def _close_logs() -> None:
    """A handler that each run adds would otherwise write each line once for every earlier run."""
    for logger in (logging.root, *logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger):
            for handler in [h for h in logger.handlers if isinstance(h, logging.StreamHandler)]:
                logger.removeHandler(handler)
                handler.close()
