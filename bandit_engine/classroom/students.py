"""Checking, comparing and sorting students' names and numbers."""

import re
import unicodedata
from functools import lru_cache
from itertools import permutations

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted

LONGEST_NAME, LONGEST_NUMBER = 80, 40
# Persian and the Indic scripts are spelled with these two. Other invisible marks only mislead.
_JOINERS = "\u200c\u200d"
# Unicode does not split these into a letter and an accent, but people type them so.
_PLAIN_LETTERS = str.maketrans("øłđðħ\u0131", "olddhi") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)
_MOST_WORDS_REORDERED = 4
_REMEMBERED = 16_384  # Names, since a class compares each with many.
_NO_NUMBER = re.compile(r"0*|x+|n[ao]|none|nil|null|unknown|idk|tb[acd]")


def student_name(text: str) -> str:
    name = visible_text(text)
    if not name.strip(f" {_JOINERS}"):
        raise InputError("A result needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters.")
    return name


def student_number(text: str) -> str:
    """A checked student number, or empty. It is text, since it may have letters and leading 0s."""
    number = visible_text(unicodedata.normalize("NFKC", text))
    if len(number) > LONGEST_NUMBER:
        raise InputError(f"A student number has at most {LONGEST_NUMBER} characters.")
    return number


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@lru_cache(maxsize=_REMEMBERED)
def name_order(name: str) -> str:
    """A sort key that ignores case and accents, and so puts É among the Es."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=_REMEMBERED)
def name_words(name: str) -> frozenset[str]:
    """The set of a name's words, which is the same for “Ann Lee” and “LEE, Ann”."""
    return frozenset(re.split(r"[\s,]+", name_key(name))) - {""}


def is_spelling_of(typed: str, known: str) -> bool:
    """Whether one name has all the words of the other, or they are equal when run together."""
    (words, joined), (known_words, known_joined) = _spellings(typed), _spellings(known)
    is_within = words <= known_words or known_words <= words
    return bool(words and known_words) and (is_within or not joined.isdisjoint(known_joined))


def is_same_name(one: str, other: str) -> bool:
    """Whether the names are equal apart from case, accents, spaces and the order of words."""
    return not joined_spellings(one).isdisjoint(joined_spellings(other))


def joined_spellings(name: str) -> frozenset[str]:
    """Keys of which two spellings of one name share at least one."""
    return _spellings(name)[1] - {""}


@lru_cache(maxsize=_REMEMBERED)
def _spellings(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its words without accents, and those run together in any order, as Canvas has them."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’]", "", name_order(name)))
    in_any_order = len(words) <= _MOST_WORDS_REORDERED
    turns = (words[first:] + words[:first] for first in range(len(words)))
    return frozenset(words), frozenset(map("".join, permutations(words) if in_any_order else turns))


@lru_cache(maxsize=_REMEMBERED)
def number_key(number: str) -> str:
    """A key for comparing student numbers. Empty for a placeholder such as “none” or 000."""
    key = "".join(filter(str.isalnum, name_key(number)))
    return "" if _NO_NUMBER.fullmatch(key) else key


def identities(students: list[tuple[str, str]]) -> list[str]:
    """For each name and number, a key that is the same for one student's hand-ins.

    The number decides. A name alone is taken for the one number that goes with it elsewhere.
    """
    typed = [(name_words(name), number_key(number)) for name, number in students]
    # Under one name, s0123 and 123 are one number.
    spellings: dict[frozenset[str], dict[str, str]] = {words: {} for words, _ in typed}
    usual: dict[str, str] = {}
    for words, number in sorted(typed, key=lambda student: student[1]):
        if number:
            digits = re.sub(r"\D", "", number).lstrip("0") or number
            usual[number] = spellings[words].setdefault(digits, usual.get(number, number))
    known = {words: min(found.values()) for words, found in spellings.items() if len(found) == 1}
    found = ((words, usual.get(number) or known.get(words)) for words, number in typed)
    return [f"number {n}" if n else f"name {' '.join(sorted(words))}" for words, n in found]


def visible_text(text: str) -> str:
    """The text on one line, without invisible marks, which could reverse the words around it."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    visible = "".join(
        letter
        for letter in unicodedata.normalize("NFC", text)
        if letter.isspace()
        or letter in _JOINERS
        or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )
    return " ".join(visible.split())


def times(count: int) -> str:
    return "twice" if count == 2 else counted(count, "time")
