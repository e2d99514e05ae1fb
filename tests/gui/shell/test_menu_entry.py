"""The Linux menu entry, as the desktop's own programs read it."""

import os
import shutil
import subprocess
import sys

import pytest

from bandit_engine.lessons import find_lesson
from bandit_gui.shell.launch import main
from tests.waiting import HANG_SECONDS

TOOLS = ("gio", "desktop-file-validate", "update-mime-database")
if sys.platform != "linux" or not (os.environ.get("CI") or all(map(shutil.which, TOOLS))):
    pytest.skip(f"needs Linux, with {', '.join(TOOLS)}", allow_module_level=True)


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "Zoë's 100% home").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return folder


def ask(option):
    with pytest.raises(SystemExit) as stop:
        main([option])
    return stop.value.code


def output(*line):
    done = subprocess.run(line, capture_output=True, text=True, timeout=HANG_SECONDS)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def type_of(path):
    return output("gio", "info", "-a", "standard::content-type", path).split()[-1]


@pytest.mark.parametrize("frozen", [False, True])
def test_a_game_opens_in_the_app_wherever_that_is(home, monkeypatch, frozen):
    program = home / 'a "b" %f $HOME `c` \\ d=é 日本/app'
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$BANDIT_ARCADE_NO_CONSOLE" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    assert ask("--add-to-menu") == 0
    entry = home / ".local/share/applications/bandit-arcade.desktop"
    assert output("desktop-file-validate", entry) == ""
    (game := home / 'my "50%" game.bandit').write_bytes(b"PK\3\4")
    module = [] if frozen else ["-P", "-m", "bandit_gui"]
    assert output("gio", "open", game).splitlines() == ["1", *module, str(game)]


def test_only_the_apps_own_toml_files_become_its_and_all_is_undone(home, capsys):
    lesson, other = home / "week 1.toml", home / "Cargo.toml"
    shutil.copy(find_lesson("regret"), lesson)
    other.write_text('name = "bandit-arcade"\n')
    assert ask("--add-to-menu") == 0
    assert type_of(lesson) == "application/x-bandit-arcade-lesson"
    assert type_of(other) == "application/toml"
    assert "bandit-arcade.desktop" in output("gio", "mime", type_of(lesson))
    assert "bandit-arcade" not in output("gio", "mime", type_of(other))

    assert ask("--remove-from-menu") == 0 and "is out of" in capsys.readouterr().out
    for path in (path for path in (home / ".local").rglob("*") if path.is_file()):
        assert "bandit" not in path.name and b"bandit" not in path.read_bytes()


def test_nothing_is_written_when_it_cannot_work_or_has_nothing_to_do(home, monkeypatch, capsys):
    assert ask("--remove-from-menu") == 0 and "was not in" in capsys.readouterr().out
    monkeypatch.setenv("PATH", "")
    assert ask("--add-to-menu") == 2 and "shared-mime-info" in capsys.readouterr().err
    assert not any(home.iterdir())


def test_a_folder_that_cannot_be_written_is_named(home, capsys):
    (home / ".local").touch()
    assert ask("--add-to-menu") == 2 and str(home / ".local") in capsys.readouterr().err
