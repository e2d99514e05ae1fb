"""The undocumented names of libraries that we use. pyproject.toml bounds each library's version."""

import ast
import tomllib
from importlib import resources
from pathlib import Path

import numpy as np
import pytest
from latex2mathml import commands
from latex2mathml.converter import MOVABLE_LIMIT_TEXTS
from latex2mathml.symbols_parser import SYMBOLS
from PIL import ImageFont
from pyqtgraph.functions import arrayToQPolygonF

ROOT = Path(__file__).parents[1]
SOURCES = [*(ROOT / "bandit_engine").rglob("*.py"), *(ROOT / "bandit_gui").rglob("*.py")]


def test_pyqtgraph_makes_a_polygon_from_arrays():
    polygon = arrayToQPolygonF(np.array([0.0, 1.5, 3.0]), np.array([4.0, 5.0, -6.0]))
    assert [point.toTuple() for point in polygon] == [(0, 4), (1.5, 5), (3, -6)]


def test_latex2mathml_lists_its_commands_and_their_unicode_numbers():
    assert (SYMBOLS[r"\alpha"], SYMBOLS[r"\mathbb{E}"]) == ("003B1", "1D53C")
    assert r"\argmax" in MOVABLE_LIMIT_TEXTS and r"\frac" in commands.CONVERSION_MAP
    assert r"\ln" in commands.FUNCTIONS
    assert r"\mathcal" in commands.LOCAL_FONTS and r"\bf" in commands.GLOBAL_FONTS


def test_ziamath_ships_the_font_that_it_sets_formulas_in():
    with (resources.files("ziamath.fonts") / "STIXTwoMath-Regular.ttf").open("rb") as file:
        assert ImageFont.truetype(file).getname()[0] == "STIX Two Math"


@pytest.mark.parametrize("library", ["pyqtgraph", "latex2mathml", "ziamath"])
def test_its_version_has_an_upper_bound(library):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [requirement] = (each for each in project["dependencies"] if each.startswith(library))
    assert "<" in requirement


@pytest.mark.tour
def test_no_name_with_an_underscore_belongs_to_a_library():
    used, ours = set(), {"_getframe", "_asdict", "_replace", "_fields", "_exit"}  # Documented.
    for node in (node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()):
                used.add(name)
            case ast.ImportFrom(module=str(module), names=names):
                used |= {*module.split("."), *(each.name for each in names)}
            case ast.Attribute(attr=name) | ast.Name(id=name, ctx=ast.Store()):
                ours.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                ours.add(name)
    assert {name for name in used - ours if name[0] == "_" and name[-2:] != "__"} == set()
