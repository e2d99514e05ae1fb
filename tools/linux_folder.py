"""What a Linux folder lacks as PyInstaller leaves it."""

import re
import subprocess
from pathlib import Path

from bandit_engine.base.version import NAME_AND_VERSION

README = """\
{name}, for Linux with glibc {glibc} or later. `ldd --version` shows yours.

./BanditArcade                      starts it
./BanditArcade --add-to-menu        adds it to your applications menu, with its file types
./BanditArcade --remove-from-menu   takes it out again
"""


def complete_folder(folder: Path) -> None:
    # A Python built from source is mostly debugging symbols.
    for library in [*folder.glob("*/libpython*.so*"), *folder.glob("*/python3*/lib-dynload/*")]:
        if b".debug_info" in library.read_bytes():
            subprocess.run(["strip", "--strip-debug", library], check=True)
    text = README.format(name=NAME_AND_VERSION, glibc=glibc_needed(folder))
    (folder / "README.txt").write_text(text, "utf-8")


def glibc_needed(folder: Path) -> str:
    """The newest glibc that any program or library in `folder` asks for."""
    binaries = [path for path in folder.rglob("*") if path.is_file() and _is_elf(path)]
    headers = subprocess.check_output(["objdump", "--private-headers", *binaries])
    return f"2.{max(map(int, re.findall(rb'GLIBC_2[.]([0-9]+)', headers)))}"


def _is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
