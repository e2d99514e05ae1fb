"""What a standalone build says of its needs and of other people's code."""

import plistlib
import shutil
import struct
import subprocess
import sys

import pytest

from bandit_engine import __version__
from tools.linux_folder import glibc_needed
from tools.mac_bundle import complete_bundle, macos_needed
from tools.notices import calamine_crates, write_notices


def mac_library(path, major, minor, older_form=False):
    """A 64-bit library with one load command, laid out as in Apple's mach-o/loader.h."""
    version, sdk = major << 16 | minor << 8, 99 << 16
    words = (0x24, 16, version, sdk) if older_form else (0x32, 24, 1, version, sdk, 0)
    header = (0xFEEDFACF, 0x0100000C, 0, 6, 1, 4 * len(words), 0, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack(f"<{8 + len(words)}I", *header, *words))


def test_a_mac_bundle_gets_the_notices_and_says_what_it_needs_and_opens(tmp_path):
    contents, notices = tmp_path / "A.app/Contents", tmp_path / "A/third-party-licences"
    for folder in (contents / "Resources", notices):
        folder.mkdir(parents=True)
    (notices / "README.txt").touch()
    notices.with_name("LICENSE.txt").touch()
    (contents / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "A"}))
    mac_library(contents / "MacOS/A", 11, 0)
    mac_library(contents / "Frameworks/PySide6/Qt/lib/QtCore.framework/QtCore", 14, 4)
    mac_library(contents / "Frameworks/PySide6/QtCore.abi3.so", 26, 0)
    complete_bundle(contents.parent, notices.parent)
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert (info["CFBundleExecutable"], info["CFBundleShortVersionString"]) == ("A", __version__)
    assert info["LSMinimumSystemVersion"] == "14.4.0"
    (game,) = info["UTExportedTypeDeclarations"]
    (owned,) = (kind for kind in info["CFBundleDocumentTypes"] if kind["LSHandlerRank"] == "Owner")
    assert owned["CFBundleTypeExtensions"] == ["bandit"]
    assert owned["LSItemContentTypes"] == [game["UTTypeIdentifier"]]
    assert {path.name for path in contents.rglob("*.txt")} == {"LICENSE.txt", "README.txt"}


def test_macos_versions_compare_as_numbers_in_either_form(tmp_path):
    mac_library(tmp_path / "a.so", 10, 9)
    mac_library(tmp_path / "b.abi3.so", 10, 13, older_form=True)
    assert macos_needed(tmp_path) == "10.13.0"


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcc"), reason="needs Linux's gcc")
def test_the_newest_glibc_that_a_library_asks_for_is_found(tmp_path):
    # By their manual pages, these came in glibc 2.9 and 2.25.
    for call in ("pipe2", "getrandom"):
        (tmp_path / "f.c").write_text(f"int {call}(); int f() {{ return {call}(); }}")
        subprocess.run(["gcc", "-shared", "-fPIC", "f.c", "-o", call], cwd=tmp_path, check=True)
    assert glibc_needed(tmp_path) == "2.25"


def test_the_code_inside_qt_and_calamine_has_its_notices(tmp_path):
    write_notices(tmp_path, {"python-calamine"}, tmp_path)
    qt, listed = ((tmp_path / f"{n}.txt").read_text("utf-8") for n in ("Qt-third-party", "README"))
    assert all(part in qt for part in ("(ICU)", "PCRE2", "HarfBuzz", "FreeType", "XSVG"))
    assert "quick-xml: MIT" in listed
    for name, terms, _ in calamine_crates():
        apache_is_enough = "Apache-2.0" in terms and "AND" not in terms
        assert apache_is_enough or (tmp_path / f"python-calamine/{name}.txt").exists(), name
