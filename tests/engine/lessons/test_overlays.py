"""Telling an overlay that the next page holds from one with something of its own."""

import pytest

from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons.overlays import is_within_next
from tests.slide_decks import deck


@pytest.mark.parametrize(
    ("first", "second", "labels", "within"),
    [
        ("A|one|~two", "A|one|two", "11", True),
        ("A|one", "A|one", "11", True),
        ("A|one", "A|one|two", "12", False),
        ("A|one", "A|one|two", "", False),
        ("A|one|two", "A|one", "11", False),
        ("A|x = 1.5", "A|x = 15|more", "11", False),
        ("A|one.", "A|one|two", "11", False),
        ("A|F", "A|E", "11", False),
    ],
)
def test_a_page_is_within_the_next_only_if_nothing_of_it_is_lost(first, second, labels, within):
    pdf = Pdf(deck(first, second, labels=labels))
    assert (is_within_next(pdf, 0), is_within_next(pdf, 1)) == (within, False)
