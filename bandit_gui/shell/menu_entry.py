"""The app's menu entry, icon and file types on a Linux desktop, for one user who asks."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.resources import RESOURCES
from bandit_gui.shell.preflight import NO_CONSOLE

NAME = "bandit-arcade"
_ENTRY = f"applications/{NAME}.desktop"
_COPIES = {
    f"icons/hicolor/scalable/apps/{NAME}.svg": "icons/app.svg",
    f"mime/packages/{NAME}.xml": "linux/file-types.xml",
}
# The programs that index those files: each one's folder, and the package that has it.
_INDEXERS = {
    "update-mime-database": ("mime", "shared-mime-info"),
    "update-desktop-database": ("applications", "desktop-file-utils"),
}


def add() -> str:
    """Writes the files, and returns what to tell the user."""
    for program, (_, package) in _INDEXERS.items():
        if not shutil.which(program):
            raise InputError(f"This needs {program}. Install the package {package}.")
    files = {name: (RESOURCES / source).read_bytes() for name, source in _COPIES.items()}
    files[_ENTRY] = _entry()
    with _changing_data_home() as home:
        for name, content in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(content)
    return "Bandit Arcade is in your applications menu. If you move it, add it again."


def remove() -> str:
    """Deletes the files, and returns what to tell the user."""
    paths = [_data_home() / name for name in (_ENTRY, *_COPIES)]
    if not any(path.exists() for path in paths):
        return "Bandit Arcade was not in your applications menu."
    with _changing_data_home():
        for path in paths:
            path.unlink(missing_ok=True)
    return "Bandit Arcade is out of your applications menu. Your games and progress are kept."


def _entry() -> bytes:
    # -P keeps a student's own random.py, in the folder that it starts in, from hiding Python's.
    arguments = [] if getattr(sys, "frozen", False) else ["-P", "-m", "bandit_gui"]
    # nice changes nothing. It keeps env from taking a path with a = for a variable, and GNOME
    # would ignore an entry whose first word had a %.
    words = ["env", f"{NO_CONSOLE}=1", "nice", "-n0", sys.executable, *arguments]
    template = (RESOURCES / "linux/entry.desktop").read_text("utf-8")
    command = _escaped(" ".join(map(_quoted, words))).replace("%", "%%")
    try:
        return template.format(command=command, program=_escaped(sys.executable)).encode()
    except UnicodeEncodeError:
        raise InputError("A menu needs a path in UTF-8. Rename the app's folder.") from None


def _quoted(word: str) -> str:
    """Only where it must be, since xdg-open knows no quotes."""
    if re.fullmatch(r"[\w/.=+-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"'


def _escaped(value: str) -> str:
    return value.translate(str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}))


def _data_home() -> Path:
    named = Path(os.environ.get("XDG_DATA_HOME", ""))
    return named if named.is_absolute() else Path.home() / ".local/share"


@contextmanager
def _changing_data_home() -> Iterator[Path]:
    home, environment = _data_home(), dict(os.environ)
    if getattr(sys, "frozen", False):  # The system's programs must load the system's libraries.
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield home
        for icons in home.glob("icons/hicolor"):
            icons.touch()  # A cache of icons counts only while it is newer than its folder.
        for program, (folder, _) in _INDEXERS.items():
            line = [program, str(home / folder)]
            subprocess.run(line, env=environment, check=True, capture_output=True, text=True)
    except OSError as error:
        raise InputError(f"The menu could not be changed. {error}") from None
    except subprocess.CalledProcessError as error:
        raise InputError(f"The menu could not be changed. {error.stderr.strip()}") from None
