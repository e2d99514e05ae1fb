"""Builds dist/BanditArcade-VERSION-setup.exe, the Windows installer.

On Windows it needs NSIS. On Debian 12 it installs NSIS, and builds the app under Wine.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from bandit_engine.base.version import __version__

ROOT = Path(__file__).resolve().parents[1]
TOOLS, WORK = ROOT / "tools", ROOT / "build/win32"
SETUP = ROOT / f"dist/BanditArcade-{__version__}-setup.exe"


def makensis() -> str | None:
    """NSIS's compiler. Its installer for Windows leaves it off the PATH."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    return shutil.which("makensis") or shutil.which("makensis.exe", path=usual)


def pack(folder: Path, icon: Path, version: str, setup: Path) -> None:
    """Makes `setup`, which installs all that is in `folder`."""
    setup.parent.mkdir(exist_ok=True)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    with tempfile.TemporaryDirectory() as parts:
        Path(parts, "contents.nsh").write_text(_contents(folder), "utf-8-sig")
        _draw_pictures(icon, Path(parts))
        values = {"VERSION": version, "KILOBYTES": size // 1024, "PARTS": parts, "SETUP": setup}
        line = [makensis() or "makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8"]
        line += [f"-D{name}={value}" for name, value in values.items()]
        if sys.platform == "linux":  # Wine may be there without its 32-bit half.
            line.append("-XTarget amd64-unicode")
        utf8 = os.environ | {"LC_ALL": "C.UTF-8"}
        subprocess.run([*line, str(TOOLS / "installer.nsi")], env=utf8, check=True)


def _draw_pictures(icon: Path, folder: Path) -> None:
    with Image.open(icon) as picture:
        picture.save(folder / "icon.ico")
        side = Image.new("RGB", (328, 628), "#1B2030")  # Twice the size of the last page's strip.
        side.paste(picture, ((side.width - picture.width) // 2, 120), picture)
        side.save(folder / "side.bmp")


def _contents(folder: Path) -> str:
    """Macros that name each file, so that the uninstaller can delete those and no others."""

    def installed(path: Path) -> str:
        return '"$INSTDIR\\' + "\\".join(path.relative_to(folder).parts).replace("$", "$$") + '"'

    paths = sorted(folder.rglob("*"), reverse=True)  # A folder comes after what it holds.
    macros = {
        "InstallFiles": [f'File /r "{folder / "*"}"'],
        "DeleteFiles": [
            f"RMDir {installed(path)}" if path.is_dir() else f"Delete {installed(path)}"
            for path in paths
        ],
        "RefuseToOverwrite": [
            f"!insertmacro RefuseIfThere {installed(path)}" for path in sorted(folder.iterdir())
        ],
    }
    return "".join("\n".join([f"!macro {name}", *macros[name], "!macroend\n"]) for name in macros)


def build() -> None:
    python = [sys.executable]
    if sys.platform == "linux":
        import windows

        windows.install_packages("nsis")
        python.append(windows.__file__)
    elif sys.platform != "win32" or not makensis():
        sys.exit("This needs Debian, or Windows with NSIS: winget install NSIS.NSIS")
    subprocess.run([*python, "tools/standalone.py", "build/win32/dist"], cwd=ROOT, check=True)
    pack(WORK / "dist/BanditArcade", WORK / "icon.png", __version__, SETUP)


if __name__ == "__main__":
    build()
    print(f"Built {SETUP}")
