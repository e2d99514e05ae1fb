import os
import sys
from pathlib import Path

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import write_atomically


@pytest.fixture
def old(tmp_path):
    (tmp_path / "game").write_bytes(b"old")
    return tmp_path / "game"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode(old, mode):
    old.chmod(mode)
    write_atomically(old, b"new")
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", mode)


@pytest.fixture
def scanner(old, monkeypatch):
    """Holds the file open. Only Windows minds, so elsewhere its refusal is imitated."""

    def replace(draft, target):
        if not held.closed:
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)  # noqa: PTH105 - Path.replace is this function.

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace)
    with old.open("rb") as held:
        yield held


def test_a_save_outlasts_a_scanner(old, scanner, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: scanner.close())
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new" and list(old.parent.iterdir()) == [old]


def test_a_file_that_stays_held_is_refused_soon_and_left_whole(old, scanner, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    with pytest.raises(InputError, match=r"cannot be saved: Access .*denied"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]
    assert 0 < sum(pauses) < 1
