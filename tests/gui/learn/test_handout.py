import base64
import io
import re

import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QPainter, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from bandit_engine.lessons import read_lesson
from bandit_gui.learn.editor.preview import SlidePreview
from bandit_gui.learn.presenter.handout import handout_steps
from bandit_gui.learn.slides.offstage import OffstageSlide
from bandit_gui.widgets.look import look
from tests.slide_decks import deck

LECTURE = """
format = "bandit-arcade-lesson"
version = 3
title = "Coins"

[[scenes]]
name = "slides"
kind = "pdf"
packed = "%s"

[[scenes]]
name = "runs"
kind = "experiment"
means = [0.0, 1.0]
rounds = 20
runs = 40
policies = ["even_split"]

[[scenes]]
name = "red"
kind = "picture"
packed = "%s"

[[steps]]
title = "Own second"
scene = "slides"
page = 2

[[steps]]
title = "Asking"
text = "Earlier line.\\n\\nLater line."
notes = "Private remark."
beats = [{lines = 1}, {lines = 2}]
question = {text = "How many arms?", answer = 2, right = "Hidden reason.", wrong = "No."}

[[steps]]
title = "Own first"
scene = "slides"
page = 1

[[steps]]
title = "Running"
scene = "runs"
text = "Regret comes to {regret.1} here."

[[steps]]
title = "Red"
scene = "red"
"""
COMMENT = "Private comment."


def own_slides():
    """Two pages, of which one has a comment, as Beamer leaves its notes."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    with QPainter(writer) as painter:
        painter.drawText(500, 500, "Apples")
        writer.newPage()
        painter.drawText(500, 500, "Pears")
    raw, saved = pypdfium2.raw, io.BytesIO()
    with pypdfium2.PdfDocument(bytes(buffer.data().data())) as document:
        page = document[0]
        comment = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_TEXT)
        letters = (raw.FPDF_WCHAR * 40)(*map(ord, COMMENT))
        assert raw.FPDFAnnot_SetStringValue(comment, b"Contents", letters)
        raw.FPDFPage_CloseAnnot(comment)
        document.save(saved)
    assert COMMENT.encode() in saved.getvalue()
    return saved.getvalue()


@pytest.fixture
def user(launch, tmp_path):
    user = launch()
    Image.new("RGB", (40, 30), "red").save(picture := io.BytesIO(), "PNG")
    packed = (base64.b64encode(each).decode() for each in (own_slides(), picture.getvalue()))
    (tmp_path / "coins.toml").write_text(LECTURE % tuple(packed))
    user.window.learn.lecturing.edit(tmp_path / "coins.toml")
    user.return_to_window()
    user.click("Handout…")
    return user


def export(user, path):
    user.click("Export…")
    assert isinstance(user.dialog, QFileDialog)
    user.type(user.dialog.findChild(QLineEdit, "fileNameEdit"), str(path))
    user.dialog.accept()


def printed(tmp_path, steps):
    """The words on each page of a handout, without spaces."""
    (path := tmp_path / "printed.toml").write_text(LECTURE.split("[[")[0] + steps, "utf-8")
    making = handout_steps(read_lesson(path), answers=False)
    with pytest.raises(StopIteration) as end:
        while True:
            next(making)
            QApplication.processEvents()
    with pypdfium2.PdfDocument(end.value.value) as document:
        return ["".join(page.get_textpage().get_text_range().split()) for page in document]


@pytest.mark.parametrize("answers", [False, True])
def test_a_handout_has_each_slide_at_its_fullest_and_no_notes(user, tmp_path, answers):
    if answers:
        user.find("Include the answers").click()
    export(user, tmp_path / "handout.pdf")
    user.wait_until(lambda: user.notice == "Saved handout.pdf.")
    content = (tmp_path / "handout.pdf").read_bytes()
    with pypdfium2.PdfDocument(content) as document:
        pages = ["".join(page.get_textpage().get_text_range().split()) for page in document]
        paper = document[1].render(scale=0.1).to_numpy()[-2, 2, :3]
        middle = document[4].render(scale=0.1, rev_byteorder=True).to_numpy()[25, 40, :3]
    pears, asking, apples, running, _ = pages
    assert middle.tolist() == pytest.approx([255, 0, 0], abs=5)
    assert (pears, apples) == ("Pears", "Apples") and COMMENT.encode() not in content
    assert "Earlierline.Laterline." in asking and "Howmanyarms?" in asking
    assert "Private" not in asking
    assert ("Hiddenreason." in asking) == answers
    assert "Regretcomesto10" in running  # Half of 20 pulls, at a gap of 1.
    assert paper.tolist() == [255] * 3 and look().theme_name == "dark"


def offstage_slides():
    slides = (each for each in QApplication.topLevelWidgets() if isinstance(each, OffstageSlide))
    return [each for each in slides if not isinstance(each.parent(), SlidePreview)]


def test_a_stopped_handout_leaves_the_window_as_it_was(user, tmp_path):
    export(user, tmp_path / "handout.pdf")
    user.wait_until(lambda: any(each.stage for each in offstage_slides()))
    assert look().theme_name == "dark"
    user.dialog.reject()
    assert user.dialog is None and not any(each.stage for each in offstage_slides())
    assert user.notice == "Stopped. The handout was not saved."
    assert not (tmp_path / "handout.pdf").exists()


def test_a_stray_key_does_not_stop_a_handout(user, tmp_path):
    export(user, tmp_path / "handout.pdf")
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
        QTest.keyClick(user.dialog.focusWidget(), key)
        assert user.dialog, key
    user.wait_until(lambda: user.dialog is None)
    assert user.notice == "Saved handout.pdf." and (tmp_path / "handout.pdf").exists()


def test_an_overlay_is_left_out_only_if_the_next_page_printed_has_all_of_it(application, tmp_path):
    pages = "Frame|one", "Frame|one|two", "Frame|one|two|three", "Frame|one|two|other"
    packed = base64.b64encode(deck(*pages, labels="1111")).decode()
    scene = f'[[scenes]]\nname = "s"\nkind = "pdf"\npacked = "{packed}"\n'

    def kept(*numbers):
        steps = (f'[[steps]]\ntitle = "{n}"\nscene = "s"\npage = {n}\n' for n in numbers)
        words = printed(tmp_path, scene + "".join(steps))
        return [each.removeprefix("BanditsFrame").removesuffix("1of4") for each in words]

    assert kept(1, 2, 3, 4) == ["onetwothree", "onetwoother"]
    assert kept(1, 2) == ["onetwo"]
    assert kept(2, 1) == ["onetwo", "one"]


@pytest.mark.parametrize("phase", ["score", "pay", "update"])
def test_inside_a_round_is_printed_in_the_round_that_was_taught(application, tmp_path, phase):
    scene = 'name = "s"\nkind = "game"\nmeans = [0.3, 0.7]\npolicies = ["ucb"]\nrounds = 50'
    step = f'title = "A"\nscene = "s"\nshow = ["inside"]\nround = 12\nphase = "{phase}"'
    [page] = printed(tmp_path, f"[[scenes]]\n{scene}\n[[steps]]\n{step}")
    assert re.search(r"Insideround13\W?update", page)  # The colon may be read as a space.
