"""Visitors as they are typed, and what `bandit-sim` says of them."""

import csv
import json

import pytest

import bandit_engine as be
from bandit_engine.cli.main import main
from bandit_engine.world.keys import BadKey
from bandit_engine.world.schema import read_world
from tests.engine.rounds.small_worlds import two_kinds, with_features

TYPED = "--visitor Early share 3 means 0.8 0.3 --visitor Late share 2 means 0.2 0.7"
SIZE = "--rounds 100 --runs 40 --seed 1"
A = {"name": "A", "means": [0.5, 0.5]}


@pytest.mark.parametrize(
    "text",
    [
        "Of small means share 3 means 0.8 0.3 features 1 -0.5\nmeans 0.2 0.7 features 1 2",
        "Of small means: Means=80% 0,3, Features=1 −0,5; SHARE: 3\r\n\r\nfeature 1, 2 mean 1/5 .7",
    ],
)
def test_kinds_as_people_type_them(text):
    assert read_world({"visitors": text}).visitors == (
        be.VisitorKind("Of small means", 3, (0.8, 0.3), (1, -0.5)),
        be.VisitorKind("Kind 2", 1, (0.2, 0.7), (1, 2)),
    )


@pytest.mark.parametrize(
    ("kinds", "key", "problem"),
    [
        ([], "visitors", "1 to 20,000 kinds"),
        ("A 0.5 0.5", "visitors", "with the word means once"),
        ([A, 3], "visitors[1]", "must be a table"),
        ([A | {"mean": 1}], "visitors[0]", "no field “mean”"),
        ([A | {"share": 0}], "visitors[0].share", "“A”, share: A share must be a number above 0"),
        ([A, {"means": [0.5, 2]}], "visitors[1].means", "from 0 to 1"),
        ([A, {"means": [0.5]}], "visitors[1].means", "has 1 mean, and “A” has 2"),
        ([A, A | {"features": [1]}], "visitors[1].features", "has 1 feature, and “A” has 0"),
        ([A | {"features": [float("nan")]}], "visitors[0].features", "within ±1,000,000"),
        ([A, A | {"name": " a"}], "visitors[1].name", "Two kinds are called"),
        ([A] * 201, "visitors", "1 to 200 features"),
        ([A | {"features": [1.0] * 199}] * 2500, "visitors", "at most 500,000 means and features"),
    ],
)
def test_an_error_points_at_its_key(kinds, key, problem):
    with pytest.raises(BadKey, match=problem) as caught:
        read_world({"visitors": kinds})
    assert caught.value.key == key


def test_the_report_says_what_blind_play_costs(capsys, tmp_path):
    # Keeping to machine 1 is the best blind play, and costs four visitors in ten 0.5 each.
    main(f"{TYPED} {SIZE}".split())
    text = " ".join(capsys.readouterr().out.split())
    assert "expects a regret of at least 20.00" in text and "Machine 1 0.56 60.0%" in text
    assert "No winner, bias or test" in text
    path = tmp_path / "pulls.csv"
    main([*f"{TYPED} {SIZE} --json --view pulls --csv".split(), str(path)])
    report = json.loads(capsys.readouterr().out)
    sighted, blind = report["results"]
    assert sighted["regret"] < report["blind_regret"] == pytest.approx(20)
    assert blind["regret"] > 20 and blind["bound"] is None and "picked_best" not in blind
    row = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))[1]
    for machine in (report["machines"][1], row):
        figures = [float(machine[key]) for key in ("mean_over_visitors", "best_for")]
        assert not machine["mean"] and figures == pytest.approx([0.46, 0.4])


def test_a_sweep_of_what_visitors_leave_undefined_says_why():
    with pytest.raises(be.InputError, match="depend on the visitor"):
        be.Experiment(two_kinds(), ["linucb"], sweep=be.Sweep([be.Axis("alpha", [1, 2])], "bias"))


def test_an_experiment_that_would_not_open_again_is_not_written(monkeypatch):
    monkeypatch.setitem(vars(be.lab.experiment_files.FORMAT), "largest", 500)
    with pytest.raises(be.InputError, match="would not open again"):
        be.experiment_text(be.Experiment(with_features([()] * 20), ["linucb"]))
