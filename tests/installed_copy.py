"""Bandit Arcade as a Windows installer leaves it under Wine."""

import os
import subprocess
import tempfile
from configparser import ConfigParser
from contextlib import contextmanager
from pathlib import Path

from tests.waiting import HANG_SECONDS
from tools import windows

DRIVE = windows.PREFIX / "drive_c"
USER = r"HKEY_CURRENT_USER\Software"
ENTRY = rf"{USER}\Microsoft\Windows\CurrentVersion\Uninstall\BanditArcade"
UNINSTALLER = "Uninstall Bandit Arcade.exe"


def run(*command):
    return windows.wine(*command, DISPLAY="")


def wait_for_wine():
    environment = os.environ | {"WINEPREFIX": str(windows.PREFIX)}
    subprocess.run(["wineserver", "--wait"], env=environment, timeout=HANG_SECONDS)


def app_data():
    (folder,) = DRIVE.glob("users/*/AppData/Roaming")
    return folder.parent


def start_entry():
    return app_data() / "Roaming/Microsoft/Windows/Start Menu/Programs/Bandit Arcade.lnk"


def unquoted(option, folder):
    """NSIS wants these options with no quotes, which Wine would put around a space."""
    return f"{option}={windows.windows_path(folder)}".split(" ")


def install(setup, folder=None):
    return run(setup, "/S", *(unquoted("/D", folder) if folder else []))


def uninstall():
    """Runs the entry's own command. That starts a copy of itself, so all of Wine is waited for."""
    _, program, option = registry(ENTRY)[ENTRY]["QuietUninstallString"].split('"')
    assert run(program, option.strip()) == 0
    wait_for_wine()


def registry(key):
    """The values of `key` and of each key under it. The default value is called @."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "keys.reg")
        if run("reg", "export", key, windows.windows_path(file)):
            return {}
        _, text = file.read_text("utf-16").split("\n", 1)
    keys = ConfigParser(interpolation=None, delimiters="=", strict=False)
    keys.optionxform = lambda name: name.strip('"')
    keys.read_string(text)
    return {name: {k: _plain(v) for k, v in keys[name].items()} for name in keys.sections()}


def _plain(value):
    return value[1:-1].replace('\\"', '"').replace("\\\\", "\\") if value[0] == '"' else value


@contextmanager
def file_types_merged():
    """Windows lays a user's file types over the computer's. Wine 8 reads only the computer's."""
    names = (".bandit", "BanditArcade.Game", "BanditArcade.Lesson")
    copies = {rf"{USER}\Classes\{name}": rf"HKLM\Software\Classes\{name}" for name in names}
    for source, target in copies.items():
        assert run("reg", "copy", source, target, "/s", "/f") == 0
    wait_for_wine()  # It would keep to having no display.
    try:
        yield
    finally:
        for target in copies.values():
            run("reg", "delete", target, "/f")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in paths}
