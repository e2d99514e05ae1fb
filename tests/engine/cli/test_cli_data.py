"""What both commands say of a table that they read."""

import json

import pytest

from bandit_engine.cli.main import main
from bandit_gui.shell.launch import read_request

QUICK = ["--policy", "ucb", "--rounds", "4", "--runs", "2", "--seed", "1"]
TRIAL = (
    "arm,site,outcome,n\na,x,stroke,1\na,x,well,2\na,y,lost,4\na,y,worse,1\n"
    "b,x,stroke,3\nb,x,well,1\nb,y,,5"
)
HOW = "--win stroke --win worse --leave-out lost --count-column n --blanks skip --better lower"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "trial.csv").write_text(TRIAL)
    return ["--data", str(tmp_path / "trial.csv"), *HOW.split()]


def test_the_json_says_what_was_read(capsys, data):
    main([*QUICK, *data, "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [each["mean"] for each in report["machines"]] == [0.5, 0.75]
    read = report["data"]
    assert (read["used_columns"], read["unused_columns"]) == (["arm", "outcome", "n"], ["site"])
    assert read["left_out"] == ["1 row with “lost”", "1 row with no payout"]
    assert (read["better"], read["counts"]) == ("lower", [4, 4])


def test_both_commands_say_what_was_read(capsys, data):
    main([*QUICK, *data])
    for text in (capsys.readouterr().out, read_request(data).account):
        for words in ("Not used: “site”", "with “lost”", "Lower is better", "taken as the truth"):
            assert words in text


def test_a_tournament_says_what_was_read(capsys, data, tmp_path):
    (entries := tmp_path / "class").mkdir()
    (entries / "first.py").write_text(
        "class First:\n    def __init__(self, n_arms): pass\n"
        "    def select_arm(self): return 0\n    def update(self, arm, reward): pass\n"
    )
    main([*QUICK, *data, "--tournament", str(entries), "--workers", "1", "--json"])
    assert json.loads(capsys.readouterr().out)["data"]["unused_columns"] == ["site"]


@pytest.mark.parametrize("between", [[], ["--data"]])
def test_several_files_are_a_machine_each(capsys, tmp_path, between):
    (old := tmp_path / "old.csv").write_text("kg\n1\n2")
    (new := tmp_path / "new.csv").write_text("kg\n4")
    main([*QUICK, "--json", "--data", str(old), *between, str(new)])
    machines = json.loads(capsys.readouterr().out)["machines"]
    assert [(each["name"], each["mean"]) for each in machines] == [("old", 1.5), ("new", 4)]
