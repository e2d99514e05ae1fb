"""The student's other modules, which the policy's file imports."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from bandit_engine.own.outlines import parsed

LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "bandit_engine"}
_ENGINE = Path(__file__).parents[1]
_NOT_A_STUDENTS = (_ENGINE, _ENGINE.with_name("bandit_gui"), Path(ast.__file__).parent)
_cells: set[str] = set()


def count_as_students(files: Iterable[str]) -> None:
    """For cells, which may have names such as <ipython-input-3>. In the child process only."""
    _cells.update(files)
    is_students.cache_clear()


@cache
def is_apps(file: str) -> bool:
    """Whether the file is part of the engine."""
    # The standalone app's files have relative names.
    return Path(file).is_relative_to(_ENGINE) or Path(file).is_relative_to(_ENGINE.name)


@cache
def is_students(file: str) -> bool:
    """Whether this is no part of Python, of an installed package or of the app."""
    if file in _cells:
        return True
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
                        text = file.read_bytes()
                        hides_library = stem.parent == path.parent and stem.name in LIBRARIES
                        if not hides_library or _is_meant(stem.name, text, found[importer]):
                            found[file] = text
                            unread.append(file)
    del found[path]
    return found


def _imported(importer: Path, source: bytes, folder: Path) -> Iterator[Path]:
    for node in ast.walk(_tree(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            start = importer if (level := getattr(node, "level", 0)) else folder
            for _ in range(level):
                start = start.parent
            for alias in node.names:
                parts = f"{package}.{alias.name}".strip(".").split(".")
                yield from (start.joinpath(*parts[: end + 1]) for end in range(len(parts)))


def names_taken(importer: bytes, module: str) -> set[str]:
    """What a source takes from a module: `mean`, for `statistics.mean` or an import of it."""
    nodes = list(ast.walk(_tree(importer)))
    aliases = {n.asname or module for n in nodes if isinstance(n, ast.alias) and n.name == module}
    taken = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == module:
            taken |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in aliases:
            taken.add(node.attr)
    return taken


def _is_meant(module: str, source: bytes, importer: bytes) -> bool:
    """Whether `import random` means this random.py: it must have a name that is taken from it."""
    offered = {"*"}
    for line in _tree(source).body:
        if isinstance(line, ast.FunctionDef | ast.ClassDef):
            offered.add(line.name)
        elif isinstance(line, ast.Assign | ast.AnnAssign):
            names = (node for node in ast.walk(line) if isinstance(node, ast.Name))
            offered |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return bool(names_taken(importer, module) & offered)


def _tree(source: bytes) -> ast.Module:
    """The syntax tree. A broken file's is empty, and gets its message when it is played."""
    return parsed(source) or ast.Module([], [])
