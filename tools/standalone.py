"""Builds dist/BanditArcade, a folder that runs with no Python, for the system that runs this.

An argument names another folder in place of dist.
"""

import os
import pkgutil
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
import scipy.special
from linux_folder import complete_folder
from mac_bundle import complete_bundle
from notices import write_notices
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME = "BanditArcade"
WORK = ROOT / "build" / sys.platform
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


def build(folder: Path) -> None:
    libraries = folder / "_internal"
    WORK.mkdir(parents=True, exist_ok=True)
    icon = WORK / "icon.png"
    QImage(str(ROOT / "resources/icons/app.svg")).save(str(icon))
    PyInstaller.__main__.run(
        [
            str(ROOT / "main.py"),
            *("--name", NAME, "--windowed", "--noconfirm", "--log-level", "WARN"),
            *("--distpath", str(folder.parent), "--workpath", str(WORK), "--specpath", str(WORK)),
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
        for library in libraries.glob(pattern):
            library.unlink()
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    packages = needed_by(PROJECT["dependencies"]) | {"pyinstaller"}
    write_notices(folder / "third-party-licences", packages, libraries)
    if sys.platform == "linux":
        complete_folder(folder)
    if sys.platform == "darwin":
        bundle = folder.with_suffix(".app")
        complete_bundle(bundle, folder)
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


def needed_by(dependencies: list[str]) -> set[str]:
    requirements = map(Requirement, dependencies)
    used = (each for each in requirements if not each.marker or each.marker.evaluate({"extra": ""}))
    direct: set[str] = {canonicalize_name(each.name) for each in used}
    return direct.union(*(needed_by(metadata.requires(name) or []) for name in direct))


if __name__ == "__main__":
    built = Path(sys.argv[1] if sys.argv[1:] else ROOT / "dist", NAME).resolve()
    build(built)
    print(f"Built {built}")
