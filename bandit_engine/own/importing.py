"""Imports a student's modules, apart from the libraries' and the app's. In the child only."""

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader, all_suffixes
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from bandit_engine.own.helpers import LIBRARIES, is_students
from bandit_engine.own.overlay import FileOverlay
from bandit_engine.own.programs import Program, program_of
from bandit_engine.policies.own import OwnPolicy

_ALIAS = "own_policy_"  # Before the name of a student's statistics.py, in sys.modules.
_ENDINGS = ("", *all_suffixes(), f"{os.sep}__init__.py")


class Importer:
    """An import hook that compiles a student's module once, and can forget that it ever ran."""

    def __init__(self, own: OwnPolicy, overlay: FileOverlay) -> None:
        assert own.path is not None
        self._own, self._overlay = own, overlay
        self._programs: dict[tuple[bytes, str], Program] = {}
        self.names: list[str] = []
        folder = own.path.parent
        inside = (path.relative_to(folder) for path, _ in own.helpers if folder in path.parents)
        # The files of the top-level modules that the code's import statements lead to.
        self._beside = {
            file.parts[0].removesuffix(".py"): str(file)
            for file in inside
            if file.parts[1:] in ((), ("__init__.py",))
        }
        self._aliased = self._beside.keys() & LIBRARIES
        self._builtins = (
            vars(builtins) | {"__import__": self._import} if self._aliased else builtins
        )
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def run(self, module: ModuleType) -> Program:
        """Execute what the policy needs of the module, without reading or writing __pycache__."""
        file = str(module.__file__)
        source = self._overlay.source_as_picked(file) or Path(file).read_bytes()
        vars(module)["__builtins__"] = self._builtins
        if not (program := self._programs.get((source, file))):
            program = self._programs[source, file] = program_of(self._own, source, file)
        program.run_top_level(vars(module))
        return program

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = self._find(name, path)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if is_students(spec.origin):
                spec.loader = _Loader(name, spec.origin, self)
                self.names.append(name)
        elif (
            spec
            and not spec.origin
            and any(map(is_students, spec.submodule_search_locations or ()))
        ):
            self.names.append(name)  # A folder with no __init__.py holds on to its modules too.
        return spec

    def _find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        overlay = self._overlay
        if path is None:
            if name not in LIBRARIES and (file := self._beside.get(name.removeprefix(_ALIAS))):
                return spec_from_file_location(name, f"{overlay.folder}{os.sep}{file}")
            if name in LIBRARIES:
                path = [entry for entry in sys.path if not overlay.inside(entry)]
            else:  # A stray tqdm.py beside the file must not break a library.
                path = sorted(sys.path, key=lambda entry: entry == overlay.folder)
        for entry in path:
            if folder := overlay.inside(entry):
                stem = f"{folder}{os.sep}{name.rpartition('.')[2]}"
                if overlay.source_as_picked(f"{stem}.py") and "." in name:
                    return spec_from_file_location(name, f"{stem}.py")
                if sum(overlay.fetch(stem + ending) for ending in _ENDINGS):
                    sys.path_importer_cache.pop(entry, None)  # It has listed the folder before.
        return PathFinder.find_spec(name, path)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        """`__import__` for the student's modules, whose names may hide a library's."""
        top = name.partition(".")[0]
        is_itself = (globals or {}).get("__name__") == _ALIAS + top
        if not level and top in self._aliased and not is_itself:
            name = _ALIAS + name
        return builtins.__import__(name, globals, locals, fromlist, level)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str, importer: Importer) -> None:
        super().__init__(name, file)
        self._importer = importer

    def exec_module(self, module: ModuleType) -> None:
        self._importer.run(module)
