"""A PDF's pages and pictures in a lecture."""

import base64
import io
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bandit_engine.base.errors import InputError
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.pictures import StoredPicture
from bandit_engine.lessons import own_lessons, read_lesson
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.page_matching import match_pages
from bandit_engine.lessons.pdf_lectures import lecture_from, with_pdf
from tests.slide_decks import deck, encoded, flag, scans

DATA = Path(__file__).parents[2] / "data"
A, B = "Regret|the price of not knowing", "Greedy|it may stick with a loser for ever"
C, D = "Optimism|pull the largest upper bound", "Thompson|sample from each posterior"


def lecture(*pages):
    return lecture_from(Pdf(deck(*pages)), "week.pdf")


def revised(draft, *pages):
    return with_pdf(draft, Pdf(deck(*pages)), "week.pdf")


def test_pages_become_steps_with_their_own_titles(tmp_path):
    draft = lecture("Regret|one|~two", "Regret|one|two", "word " * 30)
    (path := tmp_path / "a.toml").write_bytes(draft.encode())
    steps = read_lesson(path).steps
    assert [step.title for step in steps[:2]] == ["Regret", "Regret (2)"]
    assert steps[2].title.endswith("word…") and len(steps[2].title) <= 60
    assert [step.page for step in steps] == [0, 1, 2]
    assert steps[0].scene.pdf.text(0).words == "Bandits\nRegret\none\n1 of 3"
    assert path.read_text("utf-8").count("packed") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "It is empty"),
        (b"<html>", "It is not a PDF"),
        (deck(A, B)[:700], "It is damaged"),
        (b"%PDF-1.4 nonsense %%EOF", "It is damaged"),
        ((DATA / "locked.pdf").read_bytes(), "It is locked"),
        (deck(), "It has no pages"),
        (deck(*"x" * 401), "It has 401 pages, and the limit is 400"),
    ],
    ids=range(7),
)
def test_a_bad_pdf_is_refused_by_name_alone_or_in_a_lesson(tmp_path, content, message):
    (path := tmp_path / "week.pdf").write_bytes(content)
    with pytest.raises(InputError, match=f"^week.pdf: {message}"):
        Pdf.read(path)
    text = lecture(A).encode().replace(base64.b64encode(deck(A)), base64.b64encode(content))
    (path := tmp_path / "a.toml").write_bytes(text)
    with pytest.raises(InputError, match=f"^a.toml: .*week.pdf.*: {message}"):
        read_lesson(path)


def test_a_pdf_that_only_forbids_changes_opens():
    assert Pdf.read(DATA / "owner-password.pdf").text(0).heading == "Regret"


@pytest.mark.parametrize(
    ("box", "extra", "size"),
    [
        ((320, 180), "", (640, 360)),
        ((320, 160), "/Rotate 90", (240, 480)),
        ((900_000, 450_000), "", (640, 320)),
    ],
)
def test_a_page_of_any_shape_is_drawn_to_fit(box, extra, size):
    drawn = Pdf(deck(A, box=box, extra=extra)).draw(0, 640, 480)
    assert (drawn.width, drawn.height) == size and len(drawn.content) == 4 * size[0] * size[1]


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        (deck(A, B, C), deck(D, A, B, C), {0: 1, 1: 2, 2: 3}),
        (deck(A, B, C), deck(C, A), {0: 1, 2: 0}),
        (deck(A, B, C), deck(A, "All|new", C), {0: 0, 1: 1, 2: 2}),
        (deck(A, B, C), deck(A, D, "Greedy|it can stay with a bad one", C), {0: 0, 1: 2, 2: 3}),
        (deck("Plan", A, "Plan", B), deck(A, "Plan", B), {1: 0, 2: 1, 3: 2}),
        (scans("red", "blue", "black"), scans("green", "black", "red"), {0: 2, 2: 1}),
    ],
    ids=["inserted", "reordered", "rewritten", "reworded", "repeated", "wordless"],
)
def test_pages_are_found_again(old, new, pairs):
    assert match_pages(Pdf(old), Pdf(new)) == pairs


def test_what_the_lecturer_wrote_keeps_its_place():
    draft = lecture(A, B, C, D).with_field(1, "notes", "Ask them").with_field(2, "title", "Mine")
    draft = draft.with_step(Capture("Live 2"), "", 3).with_step(Capture("Live 1"), "", 1)
    revision = revised(draft, C, "New|page", A)
    assert revision.draft.titles == ["Mine", "Live 2", "New", "Regret", "Live 1", "Greedy"]
    assert [step.fields.get("page") for step in revision.draft.steps] == [1, None, 2, 3, None, None]
    assert revision.draft.step(revision.index).notes == "Ask them"
    assert "1 page added and 2 pages removed" in revision.account and "“Greedy”" in revision.account


def test_the_lecturers_order_and_cuts_stand():
    draft = lecture(A, B, C).without_step(1).with_step_moved(1, 0)
    assert revised(draft, A, B, C, D).draft.titles == ["Optimism", "Thompson", "Regret"]


def test_a_new_overlay_comes_before_the_live_step():
    draft = lecture(A, B).with_step(Capture("Live"), "", 1)
    titles = revised(draft, A, A + "|and more", B).draft.titles
    assert titles == ["Regret", "Regret (2)", "Live", "Greedy"]


def test_a_photo_is_stored_upright_and_small():
    exif = Image.Exif()
    exif[0x0112] = 6  # The camera was turned.
    stored = StoredPicture.of(encoded(flag("red", (3000, 1500)), "JPEG", exif=exif))
    image = Image.open(io.BytesIO(stored.content))
    assert image.size == (1280, 2560) and not image.getexif()
    assert image.getpixel((1200, 100)) == pytest.approx((255, 0, 0), abs=5)


def test_a_clear_picture_is_put_on_white():
    stored = StoredPicture.of(encoded(Image.new("RGBA", (4, 2)), "PNG"))
    assert stored.draw(2, 2).content[:3] == b"\xff\xff\xff"


def test_a_bad_picture_is_refused():
    with pytest.raises(InputError, match="damaged"):
        StoredPicture.of(encoded(flag("red"), "PNG")[:100])
    with pytest.raises(InputError, match="64 million pixels"):
        StoredPicture.of(encoded(Image.new("1", (8001, 8000)), "PNG"))


def test_a_large_lecture_is_saved_behind_the_typing(tmp_path, monkeypatch):
    noise = np.random.default_rng(1).bytes(400_000).hex().encode()
    pdf, own = Pdf(deck(A) + b"%" + noise + b"\n" + deck(A)[-30:]), OwnLessons(tmp_path)
    file = LessonFile(own.add(lecture_from(pdf, "a.pdf"), "a"), own)
    write, may_write = own_lessons.write_atomically, threading.Event()
    monkeypatch.setattr(
        own_lessons, "write_atomically", lambda *a: may_write.wait(60) and write(*a)
    )
    first = file.draft
    file.change(first.with_title("Typed"))
    assert file.save(wait=False) == "" and file.unsaved
    file.change(first)
    may_write.set()
    assert file.save() == "" and not file.unsaved
    assert read_lesson(file.path).title == "Regret"


def test_a_lesson_of_version_3():
    page, picture = read_lesson(DATA / "formats/lesson-v3.toml").steps[1:]
    assert (page.scene.pdf.text(page.page).heading, page.notes) == ("Greedy", "Ask first.")
    assert picture.scene.description == "A red quarter"
    assert picture.scene.picture.draw(16, 9).content[:3] == b"\xff\0\0"
