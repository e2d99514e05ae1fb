"""The licences of all that a standalone folder holds."""

import json
import shutil
import subprocess
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CREDITS = tomllib.loads((ROOT / "resources/credits.toml").read_text("utf-8"))
QT_NOTICE = f"""\
{CREDITS["qt_notice"]}
See LGPL-3.0.txt and GPL-3.0.txt. Their libraries are separate files in _internal (on macOS, in
Contents/Frameworks), and their source is at https://code.qt.io.
Qt-third-party.txt has the notices of other people's code inside Qt.
"""
RUST_NOTICE = """\
python-calamine is built from Rust's standard library and the crates below. Each is used under the
terms in its file in the folder python-calamine, and otherwise under those in Apache-2.0.txt.
"""


def write_notices(folder: Path, packages: set[str], libraries: Path) -> None:
    """Fills `folder` with the notices of `packages`, and of the loose files in `libraries`."""
    shutil.copytree(ROOT / "tools/licences", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "resources/fonts/OFL.txt", folder / "Inter.txt")
    # Python keeps its licence beside the standard library, or on Windows one folder up.
    library = Path(sysconfig.get_path("stdlib"))
    for text in [*library.glob("LICENSE.txt"), *library.parent.glob("LICENSE*.txt")]:
        shutil.copy(text, folder / "Python.txt")
    lines = ["Bandit Arcade includes Python, three fonts, and these packages:", ""]
    lines += [_copy_package_notices(name, folder) for name in sorted(packages)]
    lines += ["", QT_NOTICE, RUST_NOTICE]
    for name, terms, authors in calamine_crates():
        lines.append(f"  {name}: {terms}. {authors}".rstrip())
    loose = (path for kind in ("lib*.so*", "*.dll", "*.dylib") for path in libraries.glob(kind))
    if system := sorted(path.name for path in loose if not path.is_symlink()):
        lines += ["", "These come from the system that built it, under their own licences:", ""]
        lines += [f"  {name}" for name in system]
        if shutil.which("dpkg-query"):
            _copy_debian_notices(system, folder / "system")
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def calamine_crates() -> list[tuple[str, str, str]]:
    """The name, terms and authors of each crate, from the wheel's own bill of materials."""
    (bill,) = (file for file in metadata.files("python-calamine") or () if "sboms" in file.parts)
    return [
        (crate["name"], crate["licenses"][0]["expression"], crate.get("author", ""))
        for crate in json.loads(bill.read_text("utf-8"))["components"]
        if crate["scope"] == "required"
    ]


def _copy_package_notices(name: str, folder: Path) -> str:
    """Returns the package's line in the list."""
    package = metadata.distribution(name)
    for file in package.files or ():
        # PDFium's are named after its parts, such as zlib.txt.
        if file.name.upper().startswith(("LICEN", "COPYING")) or (
            file.parts[0].endswith(".dist-info") and file.parts[1] == "licenses"
        ):
            target = folder / package.name / "-".join(file.parts[1:])
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(file.read_binary())
    fields = package.metadata.json
    terms = fields.get("license_expression") or fields.get("license") or ""
    terms = terms if 0 < len(terms) < 99 else "see its folder"
    return f"  {package.name} {package.version}: {terms}"


def _copy_debian_notices(libraries: list[str], folder: Path) -> None:
    # It fails if any has no package, as with a Python built from source, and still lists the rest.
    search = ["dpkg-query", "--search", *(f"*-linux-gnu/{name}" for name in libraries)]
    owners = subprocess.run(search, capture_output=True, text=True).stdout.splitlines()
    folder.mkdir(exist_ok=True)
    for package in {line.partition(":")[0] for line in owners}:
        for text in Path("/usr/share/doc", package).glob("copyright"):
            shutil.copy(text, folder / f"{package}.txt")
    # Those files refer to these for the text of the usual licences.
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses", dirs_exist_ok=True)
