"""The plain meaning of every term and symbol, and how to find them in a text or a formula."""

import html
import math
import re
from functools import cache

import msgspec

from bandit_engine.base.resources import RESOURCES
from bandit_engine.policies import POLICIES
from bandit_gui.widgets.look import look, scaled

# A property of a box whose controls a tip must not cover when the keyboard asks for one.
TIPS_STAY_OFF = "tipsStayOff"


class _Definition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    means: str
    also: tuple[str, ...] = ()
    tex: str = ""


def meanings() -> dict[str, str]:
    return {term: entry.means for term, entry in _entries().items()}


def as_html(term: str) -> str:
    name = re.sub(r"_(\w)", r"<sub>\1</sub>", html.escape(term))
    if "_" in term and (least := look().least_type):
        # Qt sets a subscript at two thirds of the size, rounded down.
        name = f'<span style="font-size: {math.ceil(1.5 * scaled(least))}px">{name}</span>'
    return f"<p><b>{name}</b>: {html.escape(_entries()[term].means)}</p>"


def terms_in(text: str) -> list[str]:
    """The glossary's terms in a text, in order. “Realised regret” is not also “regret”."""
    return list(first_uses(text))


def first_uses(text: str) -> dict[str, tuple[int, int]]:
    """Where each term first starts and ends in a text."""
    (terms, pattern), spans = _spellings(), dict[str, tuple[int, int]]()
    for match in pattern.finditer(text):
        if match.lastindex:
            spans.setdefault(terms[match.lastindex - 1], match.span())
    return spans


def terms_in_formula(tex: str) -> list[str]:
    symbols = {
        match.start(): term
        for term, entry in _entries().items()
        if entry.tex and (match := re.search(entry.tex, tex))
    }
    words = terms_in(" ".join(re.findall(r"\\text\{(.*?)\}", tex)))
    return list(dict.fromkeys([*(symbols[place] for place in sorted(symbols)), *words]))


@cache
def _entries() -> dict[str, _Definition]:
    policies = {kind.title: _Definition(kind.summary) for kind in POLICIES.values()}
    written = (RESOURCES / "glossary.toml").read_bytes()
    return policies | msgspec.toml.decode(written, type=dict[str, _Definition])


@cache
def _spellings() -> tuple[list[str], re.Pattern[str]]:
    """A pattern with a group for each spelling, and the term of each group.

    A group is empty and follows its spelling, since entering hundreds at each letter is slow.
    """
    terms = {word: term for term, entry in _entries().items() for word in (term, *entry.also)}
    spellings = sorted((w for w in terms if len(w) > 1 or not w.isascii()), key=len, reverse=True)
    words = [each for each in spellings if any(letter.isascii() for letter in each)]
    symbols = [each for each in spellings if each not in words]  # They may touch others: 2σ².
    any_word = "|".join(map(_word_pattern, words))
    any_symbol = "|".join(f"{symbol}()" for symbol in symbols)
    pattern = re.compile(rf"(?<!\w)(?:{any_word})s?(?!\w)|{any_symbol}")
    return [terms[each] for each in words + symbols], pattern


def _word_pattern(word: str) -> str:
    flags = "i" if word.isascii() and word.islower() else ""
    return f"(?{flags}:{re.escape(word)})()"
