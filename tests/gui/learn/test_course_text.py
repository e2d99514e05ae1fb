"""How a course's formulas, lists and tables are drawn."""

import unicodedata
from importlib import resources
from pathlib import Path

import pytest
from ziamath.mathfont import MathFont

from bandit_engine.base.mathml import mathml
from bandit_engine.lessons.tex import DRAWABLE, plain_formula
from bandit_gui.widgets.typesetting import typeset
from tests.gui.learn.test_passage_layout import laid_out

pytestmark = pytest.mark.usefixtures("application")
FORMULAS = Path(__file__).parents[2] / "data/course-formulas.txt"


@pytest.mark.tour
def test_the_formulas_of_a_course_are_drawn():
    for tex in FORMULAS.read_text(encoding="utf-8").splitlines():
        assert "\\" not in plain_formula(tex) and 0 < typeset(tex).size.height() < 800


def test_the_typeface_has_every_sign_that_is_let_through():
    face = MathFont(str(resources.files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"))
    signs = DRAWABLE.findall("".join(map(chr, range(0x1D800))))
    assert [c for c in signs if unicodedata.category(c) != "Cn" and not face.glyphindex(c)] == []


def test_alphabets_have_letters_of_their_own():
    letters = "".join(mathml(r"\mathbb{E} \mathbb 1 \mathbf{1} \epsilon").itertext())
    assert letters == "\U0001d53c\U0001d7d9\U0001d7cf\U0001d716"


def test_a_wide_limit_takes_room_of_its_own():
    limit = r"\max_{1 \le s \le t, s \ne u}"
    assert typeset(f"x {limit} x").size.width() > typeset(limit).size.width() + 80


def corners(layout):
    """Of each line, by the words of its paragraph."""
    document, found = layout.document, {}
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        corner, text = document.documentLayout().blockBoundingRect(block).topLeft(), block.layout()
        lines = map(text.lineAt, range(text.lineCount()))
        found[block.text()[-1:]] = [corner + line.position() for line in lines]
    return found


def test_items_hang_and_nest():
    at = corners(laid_out("- some words that wrap round a\n  - b\n- c", 200))
    assert at["a"][0].x() == at["c"][0].x() < at["a"][1].x() < at["b"][0].x()


def test_a_table_has_rows_and_columns_and_shrinks_to_fit():
    layout = laid_out("|Posterior a|Probability b|Machines|\n|-|-|-|\n|c|d|$x+y$|", 250)
    at = {letter: lines[0] for letter, lines in corners(layout).items() if lines}
    assert at["a"].x() == at["c"].x() < at["b"].x() == at["d"].x()
    assert at["a"].y() < at["c"].y() == at["d"].y()
    assert layout.document.size().width() <= 250
