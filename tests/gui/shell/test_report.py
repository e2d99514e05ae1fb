"""The error box's report says what went wrong, and nothing of who it happened to."""

import errno
import json
import subprocess
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from bandit_engine import __version__
from bandit_engine.saved_games import read_game
from bandit_gui.shell.error_box import ErrorBox
from bandit_gui.shell.safe_traceback import safe_summary, safe_traceback
from tests.tours import toured

PLACES = [
    "/home/quilla/week 3/Zorba Xu.py",
    r"C:\Users\Quilla Zorba\OneDrive - Xu College\a list of values\hand-in.py",
    "c:/users/QUILLA~1/ZORBAX~2.PY",
    r"\\zorba\quilla$\x.csv",
    r"\\?\UNC\zorba\quilla",
    "file:///Users/quilla/Zorba%20Xu",
    "/media/quilla/ZORBA",
    "~quilla",
    "Quilla Zorba_4471902_assignsubmission_file_",
    "quilla",
    "4471902",
    "老师/Zorbä\udcff\nQuilla",
]
SECRETS = ["quilla", "zorb", "xu", "college", "4471902", "老", "users", "week", "list of"]
SPELLINGS = [str, repr, ascii, str.upper, json.dumps, PureWindowsPath]
SPELLINGS += [
    lambda text: quote(text, errors="replace"),
    lambda text: text.encode(errors="replace"),
]


def caught(work, *arguments):
    try:
        work(*arguments)
    except BaseException as error:
        return error
    pytest.fail("Nothing was raised")


def throw(error, cause=None):
    raise error from cause


def leaks(text):
    return [secret for secret in SECRETS if secret in text.lower()]


def errors_about(place):
    yield from (KeyError(place), ValueError(f"could not read {place}: no such value"))
    yield from (OSError(errno.EACCES, place, place, None, place), OSError([place], place))
    yield SyntaxError(place, (place, 1, 1, place))
    yield subprocess.CalledProcessError(1, [place])
    yield ExceptionGroup(place, [ImportError(place, path=place)])
    yield caught(throw, TypeError(), RuntimeError(place))
    yield caught(getattr, object, place)
    yield caught(float, f"{place}!")
    yield type(place.encode(errors="replace").decode(), (ValueError,), {})()
    (noted := ValueError()).add_note(place)
    yield noted


@pytest.mark.parametrize("place", toured(PLACES), ids=range(len(PLACES)))
def test_no_spelling_of_a_place_or_a_name_gets_through(place):
    spelt = [ValueError(spell(place)) for spell in SPELLINGS]
    for error in [*spelt, *errors_about(place)]:
        assert leaks(safe_traceback(caught(throw, error))) == []


@pytest.mark.parametrize("module", ["quilla", "__main__", "random", "bandit_gui.shell.app"])
def test_a_students_code_shows_neither_its_file_nor_its_words(tmp_path, module):
    path = tmp_path / "Zorba Xu.py"
    path.write_text("def quilla():\n    raise ValueError('Quilla Zorba')\nquilla()")
    code = compile(path.read_text(), path, "exec")
    text = safe_traceback(caught(exec, code, {"__name__": module}))
    assert leaks(text) == [] and text.endswith("ValueError: …")


def test_the_apps_own_message_keeps_its_words_and_loses_the_files_name(tmp_path):
    (path := tmp_path / "Quilla Zorba.bandit").write_text("no game")
    error = caught(read_game, path)
    text = safe_traceback(error)
    assert "Quilla" in str(error) and leaks(text) == []
    assert "bandit_engine.saved_games, line " in text and "in read_game\n" in text
    assert text.endswith(str(error).partition(": ")[2][-12:])
    assert str(Path(__file__).parents[3]) not in text and str(tmp_path) not in text


@pytest.mark.parametrize(
    "work",
    [
        lambda: 1 / 0,
        lambda: [][0],
        lambda: None + 1,
        lambda: np.zeros(5)[5],
        lambda: np.zeros((2, 3)) + np.zeros(4),
        lambda: int(float("nan")),
    ],
)
def test_a_common_fault_keeps_its_whole_message(work):
    error = caught(work)
    assert safe_summary(error) == f"{type(error).__name__}: {str(error).strip()}"


def test_qts_commonest_fault_keeps_its_message(application):
    delete(widget := QWidget())
    assert "QWidget) already deleted" in safe_summary(caught(widget.show))


def test_a_system_error_gives_its_code(tmp_path):
    assert safe_summary(caught((tmp_path / "absent").read_text)) == "FileNotFoundError: ENOENT"


def test_a_loop_of_causes_an_endless_recursion_and_a_broken_message_stay_short():
    class Broken(ValueError):
        __str__ = None

    def recurse():
        recurse()

    first, second = caught(recurse), Broken()
    first.__cause__, second.__cause__ = second, first
    text = safe_traceback(first)
    assert text.count("\n") < 50 and text.startswith("ValueError: …")
    assert text.endswith("RecursionError: maximum recursion depth exceeded")


def report_in(user, error):
    ErrorBox(user.window, error).open()
    user.return_to_window()
    user.click("Copy the report")
    assert user.find("Copied") and user.dialog.report.isVisible()
    copied = QGuiApplication.clipboard().text()
    assert copied == user.dialog.report.toPlainText()
    return copied


def test_the_box_copies_what_it_shows_with_no_title_of_the_users(launch):
    user = launch("--means 0.2 0.7 --names Quilla Zorba --mode watch --policy ucb --rounds 40")
    user.press("Right", "Right")
    text = report_in(user, KeyError("Quilla"))
    assert leaks(text + user.all_words(user.dialog)) == []
    for fact in (__version__, f"NumPy {np.__version__}", "round 2 of 40", "seed 1;", "agents: UCB"):
        assert fact in text


def test_a_duels_seed_stays_hidden(launch):
    text = report_in(launch("--mode duel"), KeyError())
    assert "Game: duel" in text and "seed" not in text


def test_a_game_in_pieces_still_gets_a_report(launch, monkeypatch):
    monkeypatch.setattr("bandit_gui.shell.error_box.window_facts", lambda _: 1 / 0)
    assert "KeyError" in report_in(launch(), KeyError())
