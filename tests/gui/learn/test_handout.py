import base64
import io

import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QPainter, QPdfWriter
from PySide6.QtWidgets import QFileDialog

from bandit_gui.widgets.look import look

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


@pytest.mark.parametrize("answers", [False, True])
def test_a_handout_has_each_slide_at_its_fullest_and_no_notes(user, tmp_path, answers):
    if answers:
        user.find("Include the answers").click()
    user.click("Export…")
    user.wait_until(lambda: isinstance(user.dialog, QFileDialog))
    user.pick_file(tmp_path / "handout.pdf")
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


def test_a_stopped_handout_leaves_the_window_as_it_was(user):
    user.click("Export…")
    user.wait_until(lambda: look().theme_name == "light")
    user.dialog.reject()
    assert look().theme_name == "dark" and user.dialog is None
