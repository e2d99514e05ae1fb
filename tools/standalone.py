"""Builds dist/BanditArcade, a folder that runs with no Python, for the system that runs this."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from mac_bundle import complete_bundle
from packaging.requirements import Requirement
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parents[1]
NAME = "BanditArcade"
WORK, FOLDER = ROOT / "build", ROOT / "dist" / NAME
FOR_OWN_POLICIES = (
    *("math", "random", "statistics", "fractions", "decimal", "collections", "heapq", "bisect"),
    *("dataclasses", "enum", "typing", "itertools", "functools", "operator", "copy"),
)
QT_NOTICE = """\
Qt and Qt for Python (PySide6, Shiboken6) are copyright The Qt Company Ltd. and others. They are
used unchanged under the GNU Lesser General Public License, version 3: see LGPL-3.0.txt and
GPL-3.0.txt. Their libraries are separate files in _internal (on macOS, in Contents/Frameworks),
which you may replace with your own builds. Their source is at https://code.qt.io.
"""


def build() -> None:
    WORK.mkdir(exist_ok=True)
    icon = WORK / "icon.png"
    QImage(str(ROOT / "resources/icons/app.svg")).save(str(icon))
    PyInstaller.__main__.run(
        [
            str(ROOT / "main.py"),
            *("--name", NAME, "--windowed", "--noconfirm", "--log-level", "WARN"),
            *("--distpath", str(FOLDER.parent), "--workpath", str(WORK), "--specpath", str(WORK)),
            *("--icon", str(icon), "--paths", str(ROOT)),
            *("--add-data", f"{ROOT / 'resources'}{os.pathsep}bandit_engine/_resources"),
            *("--hidden-import", "scipy.special", "--collect-data", "latex2mathml"),
            # A frozen Python ignores PYTHONHASHSEED, which makes own policies repeatable.
            *("--python-option", "hash_seed=0"),
            # No import statement names what the engine loads lazily, or what a student imports.
            *("--collect-submodules", "bandit_engine"),
            *(f"--hidden-import={name}" for name in FOR_OWN_POLICIES),
            *("--collect-all", "chardet", "--collect-all", "python_calamine"),
            *("--collect-all", "ziamath", "--collect-all", "ziafont"),
            *(f"--exclude-module={name}" for name in ("pytest", "mypy", "tkinter", "setuptools")),
        ]
    )
    shutil.copy(icon, FOLDER / "icon.png")  # A Linux program holds no icon of its own.
    shutil.copy(ROOT / "LICENSE", FOLDER / "LICENSE.txt")
    write_notices(FOLDER / "third-party-licences")
    if sys.platform == "darwin":
        bundle = FOLDER.with_suffix(".app")
        complete_bundle(bundle, FOLDER)
        # The changes broke PyInstaller's ad hoc signature, which Apple silicon insists on.
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", bundle], check=True)


def write_notices(folder: Path) -> None:
    shutil.copytree(ROOT / "tools/licences", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "resources/fonts/OFL.txt", folder / "Inter.txt")
    # Python keeps its licence beside the standard library, or on Windows one folder up.
    library = Path(sysconfig.get_path("stdlib"))
    for text in [*library.glob("LICENSE.txt"), *library.parent.glob("LICENSE.txt")]:
        shutil.copy(text, folder / "Python.txt")
    lines = ["Bandit Arcade includes Python, three fonts, and these packages:", ""]
    for name in sorted(needed_by("bandit-arcade") | {"pyinstaller"}):
        package = metadata.distribution(name)
        fields = package.metadata.json
        terms = fields.get("license_expression") or fields.get("license") or ""
        terms = terms if 0 < len(terms) < 99 else "see its folder"
        lines.append(f"  {package.name} {package.version}: {terms}")
        for file in package.files or ():
            if file.name.upper().startswith(("LICEN", "COPYING")):
                target = folder / package.name / "-".join(file.parts[1:])
                target.parent.mkdir(exist_ok=True)
                target.write_bytes(file.read_binary())
    lines += ["", QT_NOTICE]
    if system := sorted(
        path.name for path in (FOLDER / "_internal").glob("lib*.so*") if not path.is_symlink()
    ):
        lines += [
            "These libraries come from the system that built it, under their own licences:",
            "",
        ]
        lines += [f"  {name}" for name in system]
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def needed_by(name: str) -> set[str]:
    requirements = map(Requirement, metadata.requires(name) or ())
    direct = {
        r.name.lower() for r in requirements if not r.marker or r.marker.evaluate({"extra": ""})
    }
    return direct.union(*map(needed_by, direct))


if __name__ == "__main__":
    build()
    print(f"Built {FOLDER}")
