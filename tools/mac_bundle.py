"""What a macOS bundle lacks as PyInstaller leaves it."""

import plistlib
import shutil
from pathlib import Path

from bandit_engine.data.files import SUFFIXES
from bandit_engine.saved_games import SUFFIX


def complete_bundle(bundle: Path, folder: Path) -> None:
    """Copies in the notices from `folder`, and tells the Finder which files the app opens."""
    resources, info = bundle / "Contents/Resources", bundle / "Contents/Info.plist"
    shutil.copy(folder / "LICENSE.txt", resources)
    shutil.copytree(folder / "third-party-licences", resources / "third-party-licences")
    kinds = [
        _kind("Bandit Arcade game", [SUFFIX], "Owner"),
        _kind("Lesson, experiment, table or results", [".toml", ".zip", *SUFFIXES], "Alternate"),
    ]
    fields = plistlib.loads(info.read_bytes())
    fields |= {"CFBundleDocumentTypes": kinds, "LSMinimumSystemVersion": "13.0"}
    info.write_bytes(plistlib.dumps(fields))


def _kind(name: str, suffixes: list[str], rank: str) -> dict[str, object]:
    return {
        "CFBundleTypeName": name,
        "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in suffixes],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": rank,
    }
