"""Builds dist/BanditArcade, a folder that runs with no Python, for the system that runs this."""

import os
import pkgutil
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
import scipy.special
from mac_bundle import complete_bundle
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME = "BanditArcade"
WORK, FOLDER = ROOT / "build" / sys.platform, ROOT / "dist" / NAME
LIBRARIES = FOLDER / "_internal"
FOR_OWN_POLICIES = (
    *("math", "random", "statistics", "fractions", "decimal", "collections", "heapq", "bisect"),
    *("dataclasses", "enum", "typing", "itertools", "functools", "operator", "copy"),
)
# An import statement names each of these, and the app never needs it.
UNUSED_MODULES = (
    *("tkinter", "readline", "ssl", "_ssl"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingtk"),
)
UNUSED_ON_WINDOWS = (
    "PySide6/opengl32sw.dll",  # Nothing is drawn with OpenGL.
    # Windows 10 has its own. A copy from the building computer is ignored, or hides the right one.
    *("api-ms-win-*.dll", "ucrtbase.dll", "icu*.dll", "mscms.dll", "bcryptprimitives.dll"),
)
QT_NOTICE = """\
Qt and Qt for Python (PySide6, Shiboken6) are copyright The Qt Company Ltd. and others. They are
used unchanged under the GNU Lesser General Public License, version 3: see LGPL-3.0.txt and
GPL-3.0.txt. Their libraries are separate files in _internal (on macOS, in Contents/Frameworks),
which you may replace with your own builds. Their source is at https://code.qt.io.
"""


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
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
            # About reads each library's version from its metadata.
            *(f"--copy-metadata={name}" for name in needed_by(PROJECT["dependencies"])),
            *("--additional-hooks-dir", str(ROOT / "tools/hooks")),
            *(f"--exclude-module={name}" for name in (*UNUSED_MODULES, *bystanders())),
            *(f"--exclude-module={name}" for name in rest_of_scipy()),
        ]
    )
    for pattern in UNUSED_ON_WINDOWS:
        for library in LIBRARIES.glob(pattern):
            library.unlink()
    strip_python()
    shutil.copy(icon, FOLDER / "icon.png")  # A Linux program holds no icon of its own.
    shutil.copy(ROOT / "LICENSE", FOLDER / "LICENSE.txt")
    write_notices(FOLDER / "third-party-licences")
    if sys.platform == "darwin":
        bundle = FOLDER.with_suffix(".app")
        complete_bundle(bundle, FOLDER)
        # The changes broke PyInstaller's ad hoc signature, which Apple silicon insists on.
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", bundle], check=True)


def bystanders() -> list[str]:
    """Installed modules that the app does not depend on. They would ship with no notice."""
    wanted = needed_by(PROJECT["dependencies"]) | {PROJECT["name"]}
    owners = metadata.packages_distributions()
    return sorted(
        name for name in owners if wanted.isdisjoint(map(canonicalize_name, owners[name]))
    )


def rest_of_scipy() -> list[str]:
    """The app calls only scipy.special. Which other parts that loads depends on the version."""
    parts = (part.name for part in pkgutil.iter_modules(scipy.__path__, "scipy.") if part.ispkg)
    return [name for name in parts if name not in sys.modules]


def strip_python() -> None:
    """A Python built from source on Linux is mostly debugging symbols."""
    for library in [*LIBRARIES.glob("libpython*.so*"), *LIBRARIES.glob("python3*/lib-dynload/*")]:
        if sys.platform == "linux" and b".debug_info" in library.read_bytes():
            subprocess.run(["strip", "--strip-debug", library], check=True)


def write_notices(folder: Path) -> None:
    shutil.copytree(ROOT / "tools/licences", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "resources/fonts/OFL.txt", folder / "Inter.txt")
    # Python keeps its licence beside the standard library, or on Windows one folder up.
    library = Path(sysconfig.get_path("stdlib"))
    for text in [*library.glob("LICENSE.txt"), *library.parent.glob("LICENSE*.txt")]:
        shutil.copy(text, folder / "Python.txt")
    lines = ["Bandit Arcade includes Python, three fonts, and these packages:", ""]
    for name in sorted(needed_by(PROJECT["dependencies"]) | {"pyinstaller"}):
        package = metadata.distribution(name)
        fields = package.metadata.json
        terms = fields.get("license_expression") or fields.get("license") or ""
        terms = terms if 0 < len(terms) < 99 else "see its folder"
        lines.append(f"  {package.name} {package.version}: {terms}")
        for file in package.files or ():
            # PDFium's are named after its parts, such as zlib.txt.
            if file.name.upper().startswith(("LICEN", "COPYING")) or (
                file.parts[0].endswith(".dist-info") and file.parts[1] == "licenses"
            ):
                target = folder / package.name / "-".join(file.parts[1:])
                target.parent.mkdir(exist_ok=True)
                target.write_bytes(file.read_binary())
    lines += ["", QT_NOTICE]
    loose = (path for kind in ("lib*.so*", "*.dll", "*.dylib") for path in LIBRARIES.glob(kind))
    if system := sorted(path.name for path in loose if not path.is_symlink()):
        lines += [
            "These libraries come from the system that built it, under their own licences:",
            "",
        ]
        lines += [f"  {name}" for name in system]
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def needed_by(dependencies: list[str]) -> set[str]:
    requirements = map(Requirement, dependencies)
    used = (each for each in requirements if not each.marker or each.marker.evaluate({"extra": ""}))
    direct: set[str] = {canonicalize_name(each.name) for each in used}
    return direct.union(*(needed_by(metadata.requires(name) or []) for name in direct))


if __name__ == "__main__":
    build()
    print(f"Built {FOLDER}")
