"""Lists, tables and the TeX of a course, as they are read and read aloud."""

import pytest

from bandit_engine.lessons.markup import parse_passage
from bandit_engine.lessons.markup_v2 import as_markdown
from bandit_engine.lessons.tex import plain_formula


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Two\n- a\n  wrapped\n- **b** $x$", "Two\n• a wrapped\n• b x"),
        ("One:\n* a", "One:\n• a"),
        ("1. a\n   - b\n\t\t+ c\n1. d", "1. a\n– b\n• c\n2. d"),
        ("1. a\n  - b\n1. c\n\nOr:\n1. d", "1. a\n• b\n2. c\nOr:\n1. d"),
        ("\n    Two:\n    - a\n    - b\n    ", "Two:\n• a\n• b"),
        ("- a\n- b\n\n* * *\n\nend", "• a\n• b\n* * *\nend"),
        ("Note\n\n- a", "Note\n• a"),
        ("  - a\n      - b\n\n      c\n  - d", "• a\n– b\nc\n• d"),
        ("3) a\n\n7) b\n\nend", "3) a\n7) b\nend"),
        ("- a $$x\n- y$$ b\n- c", "• a\nx − y\nb\n• c"),
        ("| | $|x|$ |\n|-|-|\n| a | $|y|$ |\n| b | 2 |", "a; |x|: |y|.\nb; |x|: 2."),
        ("A|B\n-|-\n1|the size \\|x\\| of it", "A: 1; B: the size |x| of it."),
        (r"so \(a\) and \[b\] \begin{align} c &= d \end{align}", "so a and\nb\nc = d"),
    ],
)
def test_lists_and_tables_are_read_aloud(text, plain):
    assert parse_passage(text).plain == parse_passage(as_markdown(text)).plain == plain


@pytest.mark.parametrize(
    "text",
    [
        "The gap is 0.6\n- 0.4, and so |x| is 2*3*4.",
        "It is in round\n3. So we stop in round\n4. Then look.",
        "Take the mean\n- which is hidden\nfrom you.",
        "Begin in round\n1. Then stop.",
        "A|B\n-|-\n1|the size |x| of it",
        "The change is:\n- 0.4 a round.",
        "- 0.5",
        "**a:\n- b\n- c**",
        "- - - - - -",
        "|x| and |y|\n|z|",
    ],
)
def test_wrapped_prose_keeps_every_sign_before_version_3(text):
    assert parse_passage(as_markdown(text)).plain == " ".join(text.split()).replace("**", "")


def test_figures_and_formulas_are_found_in_lists_and_tables():
    passage = parse_passage("- {t}\n- $a$\n\n|{won}|\n|-|\n|$b$ <i>|")
    assert (passage.figures, passage.formulas) == (["t", "won"], ["a", "b"])
    assert passage.filled(lambda _: "|").plain == "• |\n• a\n|: b <i>."


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\arg\max_a \bar X_a", "arg max_a X-bar_a"),
        (r"\frac12 \binom52", "1/2 (5 choose 2)"),
        (r"95% \mathbb{E}[x']", "95%E[x\u2032]"),
        (r"\text{if $x$ is 2nd}", "if x is 2nd"),
    ],
)
def test_tex_is_read_aloud(tex, plain):
    assert plain_formula(tex) == plain


@pytest.mark.parametrize(
    ("tex", "complaint"),
    [
        (r"\E[X]", r"no command “\E”"),
        (r"\mathfoo{x}", "no command"),
        (r"\def\a{\a\a}\a", "no command"),
        (r"\color{red} x", "no command"),
        (r"\begin{tikzcd} a \end{tikzcd}", "tikzcd"),
        (r"\begin{cases} a", r"\end{cases} is missing"),
        (r"\frac{a}", "lacks something"),
        (r"{\frac{a}}", "out of place"),
        (r"\text{\mu}", "out of place"),
        ("x^2^3", "doubled"),
        (r"\left( x", "missing"),
        ("{x", "} is missing"),
        (r"\href{x}{y}", "no command"),
        ("x" * 601, "at most 600 characters"),
        ("a & b", r"write \&"),
        (r"a \\ b", "aligned"),
        ("x 🎰", "no “🎰”"),
        (r"\sqrt{1+" * 12 + "x" + "}" * 12, "too deeply"),
    ],
)
def test_what_would_be_drawn_wrong_shows_as_typed_and_is_flagged(tex, complaint):
    passage = parse_passage(f"${tex}$ and $y$")
    assert (passage.plain, passage.formulas) == (f"${tex}$ and y", ["y"])
    assert complaint in passage.flaws[0]
