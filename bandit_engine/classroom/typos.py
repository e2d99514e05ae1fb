"""Whether two texts differ only as a typo and its correction do, and how alike they are."""

import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache

# A sign is part of what a text says. Other punctuation is not.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[+−<>≤≥=×/^%]|-(?=[\d ])")
# These tell one lesson or choice from the next: 2, B, IV, 二, <.
_LABEL = re.compile(r"\d.*|.|[ivx]+")
_ARTICLES = {"a", "an", "the"}
# A command in a formula, or a word with a capital that does not begin a sentence.
_NAME = re.compile(r"(?<=\\)[a-zA-Z]+|(?<=[^.?!:] )[A-Z][a-z]+|\b[A-Z]{2,}")
_NUMBERING = re.compile(r"^(q[a-z]* ?)?\(?(\d+|[a-z])[.):] ", re.IGNORECASE)


def differ_by_typos(one: str, other: str, slips: int = 1) -> bool:
    """Whether only case, spacing, punctuation, articles or `slips` letters in a word differ."""
    ours, theirs = _words(one), _words(other)
    if not ours or not theirs:
        return one == other
    if _numerals(ours) != _numerals(theirs):
        return False
    for change, *ends in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        old, new = ours[ends[0] : ends[1]], theirs[ends[2] : ends[3]]
        # At the end, an A is a label.
        articles = {*old, *new} <= _ARTICLES and ends[1] < len(ours)
        if change == "equal" or articles or "".join(old) == "".join(new):
            continue
        pairs = (
            zip(old, new, strict=True) if len(old) == len(new) else [("".join(old), "".join(new))]
        )
        if not all(_is_misspelt(*pair, slips) for pair in pairs):
            return False
    return True


def differ_by_a_label(one: str, other: str) -> bool:
    """Whether a number, a letter or a sign has been replaced by another."""
    return all(any(map(_LABEL.fullmatch, words)) for words in _exchanged(one, other))


def differ_in_subject(one: str, other: str) -> bool:
    """Whether a label, a name or a part of a formula was replaced, however alike the rest is."""
    one, other = _NUMBERING.sub("", one), _NUMBERING.sub("", other)
    gone, new = _exchanged(one, other)
    names = {name.casefold() for text in (one, other) for name in _NAME.findall(text)}
    return differ_by_a_label(one, other) or bool(gone and new and names & (gone | new))


def likeness(one: str, other: str) -> float:
    """The share of their trigrams that the texts have in common, from 0 to 1."""
    ours, theirs = _trigrams(one), _trigrams(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


@lru_cache(4096)
def _words(text: str) -> tuple[str, ...]:
    """The text's words, numbers and signs. A word that is typed twice in a row counts once."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    before = zip(["", *words], words, strict=False)
    return tuple(w for last, w in before if w != last or not w.isalpha())


@lru_cache(4096)
def _trigrams(text: str) -> frozenset[str]:
    line = f" {' '.join(_words(text))} "
    return frozenset(line[at : at + 3] for at in range(len(line) - 2))


def _exchanged(one: str, other: str) -> tuple[set[str], set[str]]:
    """The words that only each of them has, less the articles and the misspellings."""
    ours, theirs = (Counter(w.replace(",", ".") for w in _words(text)) for text in (one, other))
    gone, new = set(ours - theirs) - _ARTICLES, set(theirs - ours) - _ARTICLES
    misspelt = {word for a in gone for b in new if _is_misspelt(a, b, 1) for word in (a, b)}
    return gone - misspelt, new - misspelt


def _numerals(words: tuple[str, ...]) -> list[str]:
    return [letter for word in words for letter in word if letter.isnumeric()]


def _is_misspelt(one: str, other: str, slips: int) -> bool:
    if not one or not other or (_LABEL.fullmatch(one) and _LABEL.fullmatch(other)):
        return False
    single = [re.sub(r"(.)\1", r"\1", word) for word in (one, other)]
    allowed = min(slips, max(len(one) // 3, 1))
    return _within(one, other, allowed) or _within(single[0], single[1], allowed)


def _within(one: str, other: str, slips: int) -> bool:
    """Whether `slips` edits turn one into the other. One adds, drops, changes or swaps letters."""
    if one == other or not slips:
        return one == other
    pairs = enumerate(zip(one, other, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_within(*rest, slips - 1) for rest in rests)
