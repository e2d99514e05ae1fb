"""What is markup in a lesson's text, and what only looks like it."""

import re

import pytest

from bandit_engine.lessons.markup import parse_passage
from bandit_engine.lessons.markup_v2 import as_markdown

LOOKALIKES = [
    *("2*3*4", "a_b_c", "_a_", "<b>x</b>", "<var>x</var>", "<math>x</math>", "&amp;", "&#65;"),
    *("[x](y)", "![x](y)", "<http://x.example>", "[x]: y", "# 1", "1. One", "- a", "> a", "---"),
    *("`a`", "```", "~~a~~", r"\# \_ \\ ", "a | b", "μ* and λ*", "a\\", "==="),
]


@pytest.mark.parametrize("text", LOOKALIKES)
def test_other_markdown_is_plain_text_before_version_3(text):
    passage = parse_passage(as_markdown(text))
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
    assert parse_passage(as_markdown(text)).plain == plain


def test_bold_needed_no_spaces_round_it_before_version_3():
    passage = parse_passage(as_markdown("**a:**b** c **"))
    assert passage.paragraphs == ("<p><b>a:</b>b<b> c </b></p>",)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a* _b_ **c** a_b_c", "<p><i>a</i> <i>b</i> <b>c</b> a_b_c</p>"),
        ("`$x$ {t} <b>`", "<p><code>$x$ {t} &lt;b&gt;</code></p>"),
        ("```py\nif $a:\n  {b}$\n```", "<p><code>if $a:<br>  {b}$</code></p>"),
        ("## A $x$\nb", "<p heading=2>A <math>x</math></p><p>b</p>"),
        ("> a\n> - b", "<p quote=1>a</p><p depth=1 quote=1><mark>•</mark>b</p>"),
        ("a  \nb\\\nc\nd", "<p>a<br>b<br>c d</p>"),
        (
            "[a](http://x.example/ä) <http://y.example>",
            "<p>a (http://x.example/ä) http://y.example</p>",
        ),
        ("<img src=x> \\$5 \\{", "<p>&lt;img src=x&gt; $5 {</p>"),
        (
            "*a $$x$$ b*",
            "<p><i>a </i></p><p align=center><math display>x</math></p><p><i> b</i></p>",
        ),
    ],
)
def test_markdown(text, html):
    passage = parse_passage(text)
    assert ("".join(passage.paragraphs), passage.flaws) == (html, ())


@pytest.mark.parametrize(
    ("text", "plain", "flaw"),
    [
        ("See ![the plot](a.png).", "See the plot.", "paste it into the step"),
        ("Half a $formula", "Half a $formula", "is not a whole $formula$"),
        (r"So \Delta_1", r"So \Delta_1", "is not a whole $formula$"),
        ("A|B\n-|-\n1|2|3", "A: 1; B: 2.", "more cells"),
    ],
)
def test_a_flaw_is_noted_and_the_rest_is_shown(text, plain, flaw):
    passage = parse_passage(text)
    assert passage.plain == plain and flaw in passage.flaws[0]


def test_figures_and_leading_words_stay_text():
    passage = parse_passage("{ gap.1 } $a<b$")
    assert (passage.figures, passage.formulas) == (["gap.1"], ["a<b"])
    assert passage.filled(lambda _: "<1 &lt;").with_bold_prefix("<i>").plain == "<i> <1 &lt; a < b"
    assert parse_passage("$$x$$").with_bold_prefix("Try it.").plain == "Try it. \nx"
