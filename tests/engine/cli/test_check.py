"""`bandit-sim --check`."""

import json
from pathlib import Path

import pytest

from bandit_engine.cli.main import main
from benchmarks.homework import homework


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = {}
    for each in homework():
        sources.setdefault(str(each), each.source)
    Path("right.py").write_text(sources["ucb1: t"], "utf-8")
    Path("rootless.py").write_text(sources["ucb1: no root"], "utf-8")
    Path("broken.py").write_text("class UCB(:", "utf-8")


def test_the_json_has_each_file_in_order(capsys):
    names = ["rootless.py", "broken.py", "right.py"]
    assert main(["--check", "UCB1", "--json", *(f"--policy={name}" for name in names)]) == 0
    rootless, broken, right = checks = json.loads(capsys.readouterr().out)["checks"]
    assert [(each["policy"], each["agrees"]) for each in checks] == list(
        zip(names, [False, False, True], strict=True)
    )
    assert rootless["round"] == 4 and rootless["hint"].startswith("No square root")
    assert broken["round"] is None and "SyntaxError" in broken["hint"]
    assert right["round"] is right["hint"] is None


def test_the_text_has_the_hint_and_both_policies_numbers(capsys):
    main(["--check", "ucb1", "--policy", "rootless.py", "--means", "0.5", "0.6"])
    out, err = capsys.readouterr()
    rows = [line.split() for line in out.splitlines()]
    assert "Hint: No square root" in out and "picks its own games" in err
    # 1 of 2 and 0 of 1: 0.5 + √(ln 4) and √(2 ln 4), against 0.5 + ln 3 and 2 ln 3.
    assert ["Rule:", "bound", "1.677", "1.665"] in rows
    assert ["Yours:", "bounds", "1.599", "2.197"] in rows


@pytest.mark.parametrize("given", [[], ["--policy", "ucb"]])
def test_it_asks_for_files(capsys, given):
    with pytest.raises(SystemExit, match="2"):
        main(["--check", "ucb1", *given])
    assert "my_ucb.py" in capsys.readouterr().err
