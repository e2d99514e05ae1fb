"""What a macOS bundle lacks as PyInstaller leaves it."""

import plistlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from macholib.mach_o import LC_BUILD_VERSION, LC_VERSION_MIN_MACOSX
from macholib.MachO import MachO
from macholib.util import is_platform_file

from bandit_engine.base.version import __version__
from bandit_engine.data.files import SUFFIXES
from bandit_engine.saved_games import SUFFIX

IDENTIFIER = "app.bandit-arcade"
_GAME, _GAME_NAME = f"{IDENTIFIER}.game", "Bandit Arcade game"


def complete_bundle(bundle: Path, folder: Path) -> None:
    """Copies in the notices from `folder`, and tells the Finder what the app needs and opens."""
    resources, info = bundle / "Contents/Resources", bundle / "Contents/Info.plist"
    shutil.copy(folder / "LICENSE.txt", resources)
    shutil.copytree(folder / "third-party-licences", resources / "third-party-licences")
    game = {
        "UTTypeIdentifier": _GAME,
        "UTTypeDescription": _GAME_NAME,
        "UTTypeConformsTo": ["public.data"],
        "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.removeprefix(".")]},
    }
    others = [".toml", ".pdf", ".zip", *SUFFIXES]
    fields = plistlib.loads(info.read_bytes()) | {
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleName": "Bandit Arcade",
        "CFBundleDisplayName": "Bandit Arcade",
        "CFBundleVersion": __version__,
        "CFBundleShortVersionString": __version__,
        "LSMinimumSystemVersion": macos_needed(bundle),
        "UTExportedTypeDeclarations": [game],
        "CFBundleDocumentTypes": [
            _kind(_GAME_NAME, [SUFFIX], "Owner") | {"LSItemContentTypes": [_GAME]},
            _kind("Lesson, slides, experiment, table or results", others, "Alternate"),
        ],
    }
    info.write_bytes(plistlib.dumps(fields))


def macos_needed(folder: Path) -> str:
    """The newest macOS that any program or library in `folder` says that it needs."""
    # Qt's Python bindings are marked with the macOS that compiled them, far above their wheel's
    # tag. Qt's own libraries, further down, are marked with the one that Qt supports.
    paths = (path for path in folder.rglob("*") if path.is_file() and not _is_binding(path))
    newest = max(each for path in paths if is_platform_file(path) for each in _versions(path))
    return f"{newest >> 16}.{newest >> 8 & 255}.{newest & 255}"


def _is_binding(path: Path) -> bool:
    return path.parent.name in ("PySide6", "shiboken6") and ".abi3." in path.name


def _versions(path: Path) -> Iterator[int]:
    for architecture in MachO(str(path), allow_unknown_load_commands=True).headers:
        for load, command, _ in architecture.commands:
            if load.cmd == LC_BUILD_VERSION:
                yield command.minos
            elif load.cmd == LC_VERSION_MIN_MACOSX:
                yield command.version


def _kind(name: str, suffixes: list[str], rank: str) -> dict[str, object]:
    return {
        "CFBundleTypeName": name,
        "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in suffixes],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": rank,
    }
