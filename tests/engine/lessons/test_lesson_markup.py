"""What is markup in a lesson's text, and what only looks like it."""

import re

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.markup import parse_passage

LOOKALIKES = [
    *("2*3*4", "a_b_c", "_a_", "<b>x</b>", "<var>x</var>", "<math>x</math>", "&amp;", "&#65;"),
    *("[x](y)", "![x](y)", "<http://x.example>", "[x]: y", "# 1", "1. One", "- a", "> a", "---"),
    *("`a`", "```", "~~a~~", r"\# \_ \\ ", "a | b"),
]


@pytest.mark.parametrize("text", LOOKALIKES)
def test_other_markdown_is_plain_text(text):
    passage = parse_passage(text)
    assert passage.plain == text.strip() and not passage.figures + passage.formulas
    assert re.findall("<.*?>", passage.paragraphs[0]) == ["<p>", "</p>"]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("    a\n\tb  \nc\n \xa0\n      d", "a b c\nd"),
        (r"\$5 \{a\} \*\*", "$5 {a} **"),
        ("so $$a\n\n< b$$ holds", "so\na < b\nholds"),
        ("2$ x $3", "2x3"),
    ],
)
def test_paragraphs_signs_and_formulas(text, plain):
    assert parse_passage(text).plain == plain


def test_bold_needs_no_spaces_round_it():
    assert parse_passage("**a:**b** c **").paragraphs == ("<p><b>a:</b>b<b> c </b></p>",)
    with pytest.raises(InputError, match="no closing"):
        parse_passage("**a\n\nb**")


def test_figures_and_leading_words_stay_text():
    passage = parse_passage("{ gap.1 } $a<b$")
    assert (passage.figures, passage.formulas) == (["gap.1"], ["a<b"])
    assert passage.filled(lambda _: "<1 &lt;").with_bold_prefix("<i>").plain == "<i> <1 &lt; a < b"
    assert parse_passage("$$x$$").with_bold_prefix("Try it.").plain == "Try it. \nx"
