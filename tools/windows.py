"""Runs the Windows builds of Python and Qt on this checkout, under Wine on Debian 12.

    python3 tools/windows.py -m pytest tests/engine
    xvfb-run -a python3 tools/windows.py --exe pythonw.exe main.py
    python3 tools/windows.py --exe bandit-sim.exe --help

The first run installs Wine and builds them in build/windows, or in the folder that the variable
BANDIT_WINDOWS names. Checkouts with the same dependencies can share that folder.
"""

import fcntl
import hashlib
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = Path(os.environ.get("BANDIT_WINDOWS", ROOT / "build/windows")).resolve()
PYTHON, PREFIX = FOLDER / "windows-python", FOLDER / "wine-prefix"
SITE = PYTHON / "Lib/site-packages"
PINS = ROOT / ".ci/versions.txt"
# The preloader reserves the addresses that Windows programs need before Linux can put its heap
# there. Without it, about one process in 6,000 fails to start.
DEBIAN_PACKAGES = ("wine", "wine64", "wine64-preloader", "binutils-mingw-w64-x86-64")
# pip reads environment markers as Linux does, so it would leave out the last three.
MORE_WHEELS = ("pip", "hatchling", "editables", "colorama", "pefile", "pywin32-ctypes")
# Microsoft's runtime is used in place of Wine's, so that the arithmetic is that of Windows.
NATIVE = "ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,msvcp140_2,mscms"
# These would wait for a click after a crash, offer downloads, or add to the desktop's menus.
DISABLED = "winedbg.exe,mscoree,mshtml,winemenubuilder.exe"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine(*command: str | Path, **variables: str) -> int:
    """Runs a Windows program through pipes, since Python under Wine accepts no other streams."""
    search = (PYTHON, PYTHON / "Scripts", PYTHON / "Library/bin")
    environment = {
        "WINEDEBUG": "-all",
        **os.environ,
        "WINEPREFIX": str(PREFIX),
        "WINEPATH": ";".join(map(windows_path, search)),
        "WINEDLLOVERRIDES": f"{NATIVE}=n,b;{DISABLED}=d",
        "LC_ALL": "C.UTF-8",
        "PYTHONPATH": windows_path(ROOT),
        # Without bytecode every start is several times slower. Linux must not read it.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": r"C:\bytecode",
        **variables,
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["wine", *command], env=environment, stdin=pipe, stdout=pipe, stderr=pipe
    ) as program:
        assert program.stdin and program.stdout and program.stderr
        program.stdin.close()
        streams = {program.stdout.fileno(): sys.stdout, program.stderr.fileno(): sys.stderr}
        # Wine's services inherit the pipes and outlive the program, so their end may never come.
        while streams:
            ended = program.poll() is not None
            ready = select.select(list(streams), [], [], 0.1)[0]
            if ended and not ready:
                break
            for source in ready:
                if output := os.read(source, 1 << 16):
                    streams[source].buffer.write(output)
                    streams[source].flush()
                else:
                    del streams[source]
    return program.returncode


def call(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)


def install_packages(*packages: str) -> None:
    if subprocess.run(["dpkg", "-s", *packages], capture_output=True).returncode:
        apt = ["sudo", "apt-get"] if os.getuid() else ["apt-get"]
        call(*apt, "update", "-qq")
        call(*apt, "install", "-y", "-qq", "--no-install-recommends", *packages)


def install_python(requirements: list[str]) -> None:
    call(
        *("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge"),
        *("python=3.11", "icu", "ucrt", "vc14_runtime"),
    )
    for unix_folder in ("bin", "lib"):  # Wine ignores case, so lib would hide Lib.
        shutil.rmtree(PYTHON / unix_folder)
    call(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", SITE),
        *("--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"),
        *("--constraint", PINS, *MORE_WHEELS, *requirements),
    )


def link_library(name: str, exports: dict[str, str]) -> None:
    """Makes a DLL whose every export is another DLL's function, or `zero`, which returns 0."""
    with tempfile.TemporaryDirectory() as scratch:
        source, code, table = (Path(scratch, f"{name}.{kind}") for kind in ("s", "o", "def"))
        source.write_text(".globl zero\nzero: mov $0, %eax\nret\n")
        table.write_text("EXPORTS\n" + "".join(f"{new} = {old}\n" for new, old in exports.items()))
        call("x86_64-w64-mingw32-as", source, "-o", code)
        library = PYTHON / f"{name}.dll"
        call("x86_64-w64-mingw32-ld", "--shared", "--entry", "0", code, table, "-o", library)


def supply_what_wine_lacks() -> None:
    """Three libraries of Windows 10 that are missing or unfinished in Wine 8."""
    # Qt converts text with the system's ICU. In conda-forge's, each name ends with the version.
    libraries = PYTHON / "Library/bin"
    (icu,) = libraries.glob("icuuc[0-9]*.dll")
    version = icu.stem.removeprefix("icuuc")
    (libraries / "icuuc.dll").unlink()
    for part in ("icuuc", "icudt"):
        shutil.copy(libraries / f"{part}{version}.dll", PYTHON)
    used = re.findall(r"\bucnv_\w+", (SITE / "PySide6/Qt6Core.dll").read_text("latin-1"), re.A)
    link_library("icuuc", {name: f"{icu.stem}.{name}_{version}" for name in used})
    # Qt asks for the screen's colour profile, and manages without one.
    asked = "OpenColorProfileW GetColorProfileFromHandle WcsCreateIccProfile CloseColorProfile"
    link_library("mscms", dict.fromkeys(asked.split(), "zero"))
    # Wheels written in Rust draw their random bytes here.
    link_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})


def build(requirements: list[str]) -> None:
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first: it fetches Python for Windows from conda-forge.")
    print(f"Building Python for Windows in {FOLDER}", file=sys.stderr)
    install_packages(*DEBIAN_PACKAGES)
    for earlier in (PYTHON, PREFIX):
        shutil.rmtree(earlier, ignore_errors=True)
    install_python(requirements)
    supply_what_wine_lacks()
    install = ("-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation")
    if wine("winecfg", "-v", "win10", DISPLAY="") or wine(
        PYTHON / "python.exe", *install, "--editable", windows_path(ROOT), DISPLAY=""
    ):
        sys.exit("Wine could not run Python for Windows.")
    for pointer in SITE.glob("*bandit_arcade*.pth"):  # PYTHONPATH says which checkout is meant.
        pointer.unlink()
    call("env", f"WINEPREFIX={PREFIX}", "wineserver", "--wait")
    # A standalone folder brings none of these, and looks for them where Windows keeps its own.
    for pattern in ("ucrtbase.dll", "icu*.dll", "mscms.dll", "bcryptprimitives.dll"):
        for library in PYTHON.glob(pattern):
            shutil.copy(library, PREFIX / "drive_c/windows/system32")


def build_if_outdated() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = [*project["dependencies"], *extras["test"], *extras["tools"]]
    inputs = [FOLDER, requirements, project["scripts"], PINS.read_bytes()]
    digest = hashlib.sha256(repr(inputs).encode() + Path(__file__).read_bytes()).hexdigest()
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / "built-from").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)  # A second run waits for the first one's build.
        record.seek(0)
        if record.read() != digest:
            record.truncate(0)
            build(requirements)
            record.write(digest)


def main(arguments: list[str]) -> int:
    if arguments in ([], ["--help"], ["--exe"]):
        print(__doc__)
        return 0
    build_if_outdated()
    return wine(*arguments[1:]) if arguments[0] == "--exe" else wine("python.exe", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
