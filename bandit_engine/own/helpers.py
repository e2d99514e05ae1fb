"""The student's other modules, which the policy's file imports."""

import ast
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

_ENGINE = Path(__file__).parents[1]
_NOT_A_STUDENTS = (_ENGINE, _ENGINE.with_name("bandit_gui"), Path(ast.__file__).parent)


@cache
def is_students(file: str) -> bool:
    """Whether this is no part of Python, of an installed package or of the app."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"}.intersection(path.parts)
    return path.is_absolute() and not (installed or any(map(path.is_relative_to, _NOT_A_STUDENTS)))


def helper_sources(path: Path, source: bytes) -> dict[Path, bytes]:
    """The modules beside the file that its import statements lead to. None of them is run."""
    found, unread = {path: source}, [path]
    while unread:
        importer = unread.pop()
        for stem in _imported(importer, found[importer], path.parent):
            for file in (stem.parent / f"{stem.name}.py", stem / "__init__.py"):
                if file not in found and is_students(str(file)):
                    with suppress(OSError):
                        found[file] = file.read_bytes()
                        unread.append(file)
    del found[path]
    return found


def _imported(importer: Path, source: bytes, folder: Path) -> Iterator[Path]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # It gets its message when it is played.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            start = importer if (level := getattr(node, "level", 0)) else folder
            for _ in range(level):
                start = start.parent
            for alias in node.names:
                parts = f"{package}.{alias.name}".strip(".").split(".")
                yield from (start.joinpath(*parts[: end + 1]) for end in range(len(parts)))


class Helpers:
    """An import hook that compiles a student's module once, and can forget that it ever ran."""

    def __init__(self, folder: Path, sources: Mapping[Path, bytes]) -> None:
        self._folder, self._sources = folder, sources
        self._compiled: dict[str, CodeType] = {}
        self.names: list[str] = []
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # The folder is last on sys.path, so that a stray queue.py in it breaks no library.
        # What the file itself imports from there comes first, as it does for a script.
        here = self._folder / name
        if path is None and {here.with_suffix(".py"), here / "__init__.py"} & self._sources.keys():
            path = [str(self._folder)]
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if is_students(spec.origin):
                spec.loader = _Loader(name, spec.origin, self)
                self.names.append(name)
                return spec
        elif (
            spec
            and not spec.origin
            and any(map(is_students, spec.submodule_search_locations or ()))
        ):
            self.names.append(name)  # A folder with no __init__.py holds on to its modules too.
        return None

    def compiled(self, file: str) -> CodeType:
        if file not in self._compiled:
            source = self._sources.get(Path(file)) or Path(file).read_bytes()
            self._compiled[file] = compile(source, file, "exec", dont_inherit=True)
        return self._compiled[file]


class _Loader(SourceFileLoader):
    """It neither reads nor writes __pycache__."""

    def __init__(self, name: str, file: str, helpers: Helpers) -> None:
        super().__init__(name, file)
        self._helpers = helpers

    def get_code(self, fullname: str) -> CodeType:
        return self._helpers.compiled(self.path)
