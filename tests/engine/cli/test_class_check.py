"""`bandit-sim --check RULE --tournament FOLDER`."""

import csv
import json

import pytest

from bandit_engine.checking import judging
from bandit_engine.checking.verdicts import Check
from bandit_engine.classroom import homework as marks
from bandit_engine.classroom.class_checks import CheckedStudent, ClassCheck
from bandit_engine.classroom.entries import Entrant
from bandit_engine.classroom.results_folder import ResultsFolder
from bandit_engine.cli.main import main
from bandit_engine.policies import UCB
from bandit_engine.policies.own import OwnPolicy
from benchmarks.homework import homework
from tests.engine.classroom.test_tournament_entries import write

SOURCES = {str(each): each.source for each in reversed(list(homework()))}
RIGHT, ROOTLESS = SOURCES["ucb1: t"], SOURCES["ucb1: no root"]
THOMPSON = SOURCES["thompson: lists"]


def checked(folder, capsys, *more):
    assert main(["--check", "ucb1", "--tournament", str(folder), *map(str, more)]) == 0
    return capsys.readouterr().out


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_each_student_has_one_verdict_on_their_likeliest_attempt(tmp_path, capsys):
    unnamed = THOMPSON.replace("class Thompson", "class A") + ROOTLESS.replace("UCB1", "B")
    files = {
        "=ann/hw.py": THOMPSON + RIGHT.replace("UCB1", "Mine"),
        "bob/hw.py": unnamed,
        "cy/hw.py": THOMPSON + RIGHT.replace("math.log", "math.ln"),
        "di/report.pdf": "%PDF",
        "ed/hw.py": ROOTLESS,
    }
    write(tmp_path / "class", files)
    out = checked(tmp_path / "class", capsys, "--json", "--csv", tmp_path / "t.csv")
    report = json.loads(out)
    keys = "student", "policy", "class", "agrees", "round"
    assert [tuple(map(each.get, keys)) for each in report["checks"]] == [
        ("=ann", "=ann/hw.py", "Mine", True, None),
        ("bob", "bob/hw.py", "B", False, 4),
        ("cy", "cy/hw.py", "UCB1", False, 4),
        ("di", "di/report.pdf", "", False, None),
        ("ed", "ed/hw.py", "UCB1", False, 4),
    ]
    ann, bob, cy, di, _ = report["checks"]
    assert ann["hint"] is None and bob["hint"].startswith("No square root")
    assert "AttributeError" in cy["hint"] and "Only a .py file" in di["hint"]
    assert di.keys() == ann.keys() and report["slips"] == {"No square root": 2}
    rows = rows_of(tmp_path / "t.csv")
    assert [row["Verdict"][:3] for row in rows] == ["Agr", "Dif", "Not", "Not", "Dif"]
    assert rows[0]["Name"] == "'=ann"


def test_an_endless_loop_fails_only_its_own_student(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(judging, "_PATIENCE", 1)
    write(tmp_path, {"ann/p.py": RIGHT.replace("return arm", "while True: pass"), "bob/a.pdf": ""})
    lines = checked(tmp_path, capsys, "--workers", 1).splitlines()
    assert lines[0] == "0 of 2 students agree with UCB1 (α = 4). 2 could not be checked."
    assert any(line.startswith("  ann: ") and "endless loop" in line for line in lines)


def test_with_machines_the_tournament_is_held_too(tmp_path, capsys):
    write(tmp_path / "class", {"ann/p.py": ROOTLESS, "bob/p.py": RIGHT})
    rules = ["--means", 1, 0, "--rounds", 10, "--runs", 2, "--policy", "greedy"]
    out = checked(tmp_path / "class", capsys, *rules, "--json", "--csv", tmp_path / "t.csv")
    report = json.loads(out)
    assert [each["agrees"] for each in report["checks"]] == [False, True]
    assert len(report["results"]) == 3
    verdicts = {row["Name"]: row["Check: UCB1 (α = 4)"] for row in rows_of(tmp_path / "t.csv")}
    assert verdicts == {"ann": "Differs", "bob": "Agrees", "Greedy": ""}


def test_a_tournaments_options_are_not_dropped_in_silence(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        checked(tmp_path, capsys, "--runs", 5)
    assert "needs machines" in capsys.readouterr().err


def test_a_class_that_asks_for_epsilon_gets_the_rules(tmp_path, capsys):
    write(
        tmp_path, {"ann/p.py": SOURCES["epsilon_greedy: from 0"].replace("epsilon=0.1", "epsilon")}
    )
    main(["--check", "epsilon_greedy:epsilon=0.3", "--tournament", str(tmp_path), "--json"])
    assert json.loads(capsys.readouterr().out)["checks"][0]["agrees"]


def test_a_hint_offers_no_setting_since_an_entry_can_be_given_none(tmp_path, capsys):
    start = "class A:\n    def __init__(self, n_arms{}): self.c = {}\n"
    chooser = "    def {}(self): return 0\n"
    update = "    def update(self, arm, reward): pass\n"
    files = {
        "ann/hw.py": start.format(", gamma", "gamma") + chooser.format("select_arm") + update,
        "bob/hw.py": start.format("", 1)
        + chooser.format("choose")
        + chooser.format("act")
        + update,
    }
    write(tmp_path / "class", files)
    ann, bob = json.loads(checked(tmp_path / "class", capsys, "--json"))["checks"]
    assert ann["hint"].endswith("A needs a value for gamma. Give a default in the file.")
    assert bob["hint"].endswith("It could be choose or act, and the file does not show which.")


def test_only_a_policy_that_agrees_earns_the_mark():
    def student(name, agrees):
        return CheckedStudent(Entrant(name), Check(OwnPolicy("p.py"), UCB(), agrees))

    students = student("ann", True), student("bob", False), CheckedStudent(Entrant("cy"))
    book = marks.homework(ResultsFolder(), checked=("UCB", ClassCheck(UCB(), students)))
    assert [row.marks for row in book.hand_ins] == [{"UCB": 100}, {}, {}]
