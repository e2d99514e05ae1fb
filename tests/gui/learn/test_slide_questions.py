"""A question on a slide: its answer, and its place by a PDF's page."""

import base64

import pytest

from tests.gui.learn.test_live_slides import SIZES, WATCHED, own, project
from tests.gui.learn.test_slides import pixels
from tests.slide_decks import deck

ASK = '[steps.question]\ntext = "Which?"\nwrong = "No."\n'
CHOICES = 'choices = [{ text = "This" }, { text = "That" }]\n'


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("answer = 2", "Answer: 2"),
        ('answer = 2\nright = "That is it."', "Answer: 2"),
        ('answer = 2\nright = "Yes, by symmetry."', "Answer: 2\nYes, by symmetry."),
        (f'{CHOICES}answer = 2\nright = "Correct!"', "This\nThat (the answer)"),
        (f'{CHOICES}answer = 1\nright = "Since."', "This (the answer)\nThat\nSince."),
        (f'{CHOICES}answer = "{{t}}"', "This (the answer)\nThat"),
    ],
)
def test_an_answer_is_said_once_and_praises_nobody(slide, tmp_path, fields, words):
    slide.open(own(tmp_path, WATCHED, ASK + fields), 0, -1)
    assert slide.words.text() == f"Question. Which?\n{words}"


def test_a_right_choice_on_an_earlier_page_comes_back_with_the_answer(slide, tmp_path):
    choices = ", ".join(f'{{ text = "{n} {"word " * 20}" }}' for n in range(6))
    slide.open(own(tmp_path, WATCHED, f"{ASK}answer = 1\nchoices = [{choices}]"), 0, -1)
    assert len(slide.design.pages) > 1 and f"0 {'word ' * 20}(the answer)" in slide.words.text()


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("box", [(320, 180), (320, 240)])
def test_a_page_keeps_its_own_title_most_of_its_size_and_an_edge(slide, tmp_path, size, box):
    scene = f'kind = "pdf"\npacked = "{base64.b64encode(deck("Title|a", box=box)).decode()}"'
    project(slide, size)
    slide.open(own(tmp_path, scene, f"page = 1\n{ASK}{CHOICES}answer = 1"), 0, -1)
    page, words = slide.stage.geometry(), slide.words.geometry()
    assert slide.title.geometry().isEmpty() and slide.words.shrinkage == 1
    assert slide.rect().contains(page | words) and not page.intersects(words)
    alone = min(size[0], size[1] * box[0] / box[1])
    assert page.width() > 0.72 * alone
    row = pixels(slide.stage)[page.height() * 3 // 4]
    assert row[:3].min() < 200 and row[-3:].min() < 200 and row[5].min() == 255
