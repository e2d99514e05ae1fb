"""Who handed something in."""

import unicodedata

from bandit_engine.base.errors import InputError

LONGEST_NAME, LONGEST_NUMBER = 80, 40
# Persian and the Indic scripts are spelled with these two. Other invisible marks only mislead.
_JOINERS = "\u200c\u200d"


def student_name(text: str) -> str:
    name = _visible(text)
    if not name.strip(f" {_JOINERS}"):
        raise InputError("A result needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters.")
    return name


def student_number(text: str) -> str:
    """Text, since it may hold letters and leading zeros. It is empty in a class that has none."""
    number = _visible(unicodedata.normalize("NFKC", text))
    if len(number) > LONGEST_NUMBER:
        raise InputError(f"A student number has at most {LONGEST_NUMBER} characters.")
    return number


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def identities(students: list[tuple[str, str]]) -> list[str]:
    """For each name and number, a key that is the same for one student's hand-ins.

    The number decides. A name alone is taken for the one number that goes with it elsewhere.
    """
    typed = [(name_key(name), "".join(filter(str.isalnum, name_key(n)))) for name, n in students]
    numbers: dict[str, set[str]] = {name: set() for name, _ in typed}
    for name, number in typed:
        numbers[name] |= {number} - {""}
    known = {name: min(found) for name, found in numbers.items() if len(found) == 1}
    found = ((name, number or known.get(name)) for name, number in typed)
    return [f"number {number}" if number else f"name {name}" for name, number in found]


def _visible(text: str) -> str:
    """On one line, and with none of the marks that would turn the words around it backwards."""
    visible = "".join(
        letter
        for letter in unicodedata.normalize("NFC", text)
        if letter.isspace()
        or letter in _JOINERS
        or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )
    return " ".join(visible.split())
