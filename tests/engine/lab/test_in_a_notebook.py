"""What a notebook shows, read back as a viewer would read it, and the rows for a data frame."""

import csv
import re
import tomllib
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    Axis,
    ChangingMachines,
    Experiment,
    House,
    InputError,
    Machines,
    RecordedMachines,
    Sweep,
    VisitorKind,
    VisitorMachines,
    new_game,
    simulate,
)
from bandit_engine.base.resources import RESOURCES
from bandit_engine.cli.main import main

LIGHT = tomllib.loads((RESOURCES / "themes/light.toml").read_text("utf-8"))


def page_of(shown):
    return ElementTree.fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", shown._repr_html_()))


def words(element):
    return "".join(element.itertext())


def tables_of(shown):
    tables = page_of(shown).iter("table")
    return [[list(map(words, row)) for row in table.iter("tr")] for table in tables]


class Picture:
    """A plot, whose points are turned back into numbers by its own ticks' labels."""

    def __init__(self, shown):
        source = page_of(shown).find(".//img").get("src")
        self.svg = ElementTree.fromstring(b64decode(source.partition(",")[2]))
        self.curves, self.bands = self.parts("curve"), self.parts("band")
        self.legend = {words(g): g[0].get("stroke") for g in self.parts("legend")}

    def parts(self, kind):
        return [part for part in self.svg.iter() if part.get("class") == kind]

    def read(self, shape):
        points = np.array([point.split(",") for point in shape.get("points").split()], float)
        return [self._values(axis, places) for axis, places in zip("xy", points.T, strict=True)]

    def _values(self, axis, places):
        ticks = self.parts(axis)
        labels = [float(tick.text.replace(",", "").replace("−", "-")) for tick in ticks]
        slope, start = np.polyfit([float(tick.get(axis)) for tick in ticks], labels, 1)
        assert (slope > 0) == (axis == "x")  # Up is more.
        return start + slope * places


def run(world, policies, **changes):
    return simulate(world, policies, **{"rounds": 100, "runs": 200, "seed": 1} | changes)


def test_the_plot_has_each_curve_and_band_in_its_place_and_colour():
    shown = run([0.75, 0.25], ["ucb", "even_split"])
    picture = Picture(shown)
    assert list(picture.legend) == ["UCB (α = 3)", "Even split"]
    assert picture.legend["UCB (α = 3)"] == LIGHT["players"][1]
    assert len(set(picture.legend.values())) == 2
    assert [curve.get("stroke") for curve in picture.curves] == list(picture.legend.values())
    assert [band.get("fill") for band in picture.bands] == list(picture.legend.values())
    x, y = picture.read(picture.curves[1])
    assert x[[0, -1]] == pytest.approx([1, 100], abs=0.05)
    assert y == pytest.approx(x / 4, abs=0.27)  # Every other pull costs a half.
    x, y = picture.read(picture.curves[0])
    assert y[-1] == pytest.approx(shown[0].regrets.mean(), abs=0.02)
    x, y = picture.read(picture.bands[0])
    assert y[x > 99.9] == pytest.approx(shown[0].regret_range, abs=0.02)
    assert {"Round", "Mean regret"} <= {part.text for part in picture.svg.iter()}


def test_only_a_real_difference_goes_unmarked():
    [[header, *rows]] = tables_of(run([0.75, 0.25], ["ucb", "ucb", "even_split"]))
    assert [row[0] for row in rows] == ["UCB (α = 3) †", "UCB (α = 3) † ‡", "Even split"]
    assert rows[2][header.index("Mean regret")] == "25.00"


def test_one_run_has_no_band_and_no_verdict():
    shown = run([0.75, 0.25], ["thompson", "even_split"], runs=1)
    assert not Picture(shown).bands and tables_of(shown)[0][2][0] == "Even split ‡"
    assert list(Picture(shown[1]).legend) == ["Even split"]


def test_a_users_words_stay_words_and_a_reversed_goal_is_stated():
    unit = '<i>"$x$ & \\(y\\)'
    world = RecordedMachines([[1, 1], [3, 3]], ["a", "b"], unit=unit, better="lower")
    shown = Experiment(world, ["even_split"], 10, 2, title=unit + "\0").run()
    html = shown._repr_html_().replace("\0", "")
    assert "<i>" not in html and "<span>$</span>x<span>$</span>" in html
    shown = Experiment(world, ["even_split"], 10, 2, title=unit).run()
    assert unit in words(page_of(shown)) and "has the lowest mean" in words(page_of(shown))
    picture = Picture(shown)
    assert f"Mean regret ({unit})" in words(picture.svg)
    assert picture.read(picture.curves[0])[1][-1] == pytest.approx(10, abs=0.02)


def test_naming_the_best_shows_the_wrong_names_first():
    shown = run(Machines([1, 0]).with_goal("name_the_best"), ["even_split"], runs=40)
    assert tables_of(shown)[0][1] == ["Chance of a wrong name", "0.0% (0.0%)"]
    assert "regret is no score" in words(page_of(shown))


def test_a_house_shows_wins_and_visitors_the_blind_floor():
    assert "Mean wins" in tables_of(run(House("mind_reader", 2), ["exp3"], runs=3))[0][0]
    kinds = [VisitorKind("a", 0.5, [1, 0]), VisitorKind("b", 0.5, [0, 1])]
    picture = Picture(run(VisitorMachines(kinds), ["even_split"], runs=3))
    assert list(picture.legend)[-1] == "Best blind play"
    assert picture.read(picture.curves[-1])[1][-1] == pytest.approx(50, abs=0.1)


def test_the_page_is_bounded_and_holds_nothing_that_viewers_strip():
    world = ChangingMachines([0, 1], changes={t: [t % 2, 1 - t % 2] for t in range(2, 12)})
    [result] = simulation = run(world, ["ucb"], rounds=1000, runs=32)
    copies = [replace(result, job=replace(result.job, policy=UCB(a + 1))) for a in range(25)]
    shown = replace(simulation, results=tuple(copies))
    picture = Picture(shown)
    assert len(shown._repr_html_()) < 250_000
    assert (len(picture.curves), len(tables_of(shown)[0]), len(shown.rows())) == (20, 26, 25)
    lowest = max(float(g[-1].get("y")) for g in picture.parts("legend"))
    assert lowest < float(picture.svg.get("height"))
    safe = {"div", "p", "strong", "small", "table", "thead", "tbody", "tr", "th", "td", "img"}
    assert {part.tag for part in page_of(shown).iter()} == safe


def test_a_sweep_shows_and_gives_its_points():
    sweep = Sweep([Axis("rounds", [10, 40])])
    shown = Experiment([0.75, 0.25], ["even_split"], 10, 2, sweep=sweep).run()
    picture = Picture(shown)
    assert np.ravel(picture.read(picture.curves[0])) == pytest.approx([10, 40, 2.5, 10], abs=0.02)
    assert [(row["value"], row["regret"]) for row in shown.rows()] == [(10, 2.5), (40, 10)]
    assert tables_of(shown)[0][2][:3] == ["Even split", "40", "10.000"]
    assert re.search(r"even_split +40 +10.000", repr(shown))


def test_a_game_shows_its_regret_unless_it_is_a_duel():
    game = new_game([1, 0], ["even_split"], seed=1)
    game.seek(40)
    picture = Picture(game)
    assert tables_of(game)[0][1] == ["Even split", "20", "20.00"]
    assert [v[-1] for v in picture.read(picture.curves[0])] == pytest.approx([40, 20], abs=0.05)
    duel = new_game([1, 0], ["ucb"], seed=1, mode="duel")
    duel.pull(0)
    assert "egret" not in duel._repr_html_()


@pytest.mark.parametrize("view", ["table", "regret", "pulls", "histogram", "findings"])
def test_rows_are_those_of_the_csv_file_as_plain_values(view, tmp_path):
    options = "--means 0.9 0.8 0.5 --policy ucb --policy greedy --rounds 9 --runs 30 --seed 1"
    main([*options.split(), "--view", view, "--csv", str(tmp_path / "a.csv")])
    saved = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    rows = run([0.9, 0.8, 0.5], ["ucb", "greedy"], rounds=9, runs=30).rows(view)
    assert [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows] == saved
    kinds = {type(each) for row in rows for each in (*row, *row.values())}
    assert kinds <= {str, int, float, type(None)}


@pytest.mark.parametrize("view", ["sweep", "nonsense", 3])
def test_a_view_that_there_is_not_is_refused(view):
    with pytest.raises(InputError):
        run([1, 0], ["ucb"], runs=1).rows(view)
