import re
import shutil
import subprocess

import pypdfium2
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument

from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.kinds.next_pull import kind_like
from bandit_engine.exercises.methods import WORKABLE
from bandit_engine.exercises.pages import PageFormula
from bandit_engine.exercises.sheet import Sheet
from bandit_engine.exercises.table import read_table
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
)
from bandit_engine.policies import as_policy
from bandit_gui.exercises.printing import PageView
from bandit_gui.exercises.sheet_dialog import Printed, sheet_steps


def finished(steps):
    with pytest.raises(StopIteration) as end:
        while True:
            next(steps)
    return end.value.value


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="It needs Poppler to read the PDF.")
def test_a_long_solution_is_printed_whole_with_each_question_on_one_side(application):
    table = read_table("3 1\n8 6\n8 5\n5 2\n6 4", BinaryPayouts())
    asked = tuple(kind_like(Exercise(table, as_policy(name), 100)) for name in WORKABLE)
    steps = sheet_steps(Sheet("Week 3", asked, ("<i>Ada</i>",), 1), "pdf", Printed.SOLUTIONS)
    read = subprocess.run(["pdftotext", "-", "-"], input=finished(steps), capture_output=True)
    sides = read.stdout.decode().split("\f")[:-1]
    assert len(sides) > 2 and all("<i>Ada</i>" in side for side in sides)
    begun = [side.count("the round is t") for side in sides]
    assert sum(begun) == len(asked) and begun == [side.count("The highest") for side in sides]


@pytest.mark.parametrize("tex", ["t = 1", r"\hat\mu_i = S_i / T_i", r"c = \sqrt{\frac{a}{2}}"])
def test_a_formula_is_shown_pixel_for_pixel_so_no_stroke_is_lost(application, tex):
    view = PageView("Page")
    view.show_page([PageFormula(tex)])
    shown = QTextCursor(view.document()).charFormat().toImageFormat()
    drawn = view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(shown.name()))
    assert (shown.width(), shown.height()) == (drawn.width(), drawn.height())


@pytest.mark.parametrize(
    ("printed", "students", "room", "sides"),
    [(Printed.KEY, 30, True, 1), (Printed.SHEET, 1, False, 1), (Printed.SHEET, 1, True, 2)],
)
def test_how_much_paper_five_exercises_take(application, printed, students, room, sides):
    asked = tuple(KINDS.values())
    sheet = Sheet("Week 3", asked, ("Augusta Ada King-Noel",) * students, 1, room)
    steps = sheet_steps(sheet, "pdf", printed)
    assert len(re.findall(rb"/Type /Page\b", finished(steps))) == sides


def test_a_long_key_has_every_student_and_a_header_on_each_side(application):
    asked = (kind_like(Exercise(read_table("20 13\n7 4", BinaryPayouts()), as_policy("greedy"))),)
    steps = sheet_steps(Sheet("Week 3", asked, ("Ada",) * 80, 1), "pdf", Printed.KEY)
    with pypdfium2.PdfDocument(finished(steps)) as document:
        sides = [side.get_textpage().get_text_range() for side in document]
    assert len(sides) == 2 and all("Greedy" in side for side in sides)
    assert re.findall(r"(\d+)\. Ada", "\n".join(sides)) == [str(n) for n in range(1, 81)]
