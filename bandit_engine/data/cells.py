"""What one cell holds, as people and spreadsheets write it."""

import math
import re
import unicodedata
from typing import NamedTuple

NO_NAME = {"", "nan", "null", "n/a", "#n/a", "<na>"}
BLANK = {"", "-", "--", "—", "none"}  # These may mean “not known”, or “nothing”.
_UNKNOWN = NO_NAME | {"na", "n.a.", "-", "--", "—", "?", "."}
_MISSING = _UNKNOWN | BLANK | {"missing"}
# A spreadsheet's errors, in any language: #DIV/0!, #NOM?, #NV and Err:502.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d][\w/ .]*[!?]|#(\w/\w|nv|nb|n\.v\.|getting_data|saknas|yok|hiányzik)"
    r"|(err|error|fehler|erreur|errore|erro|fout): ?5\d\d"
)
_PAIRS = (
    "true/false yes/no y/n t/f wahr/falsch ja/nein vrai/faux oui/non verdadero/falso sí/no "
    "success/failure win/loss won/lost pass/fail survived/died"
)
TRUTHS = {word: 1.0 - i for pair in _PAIRS.split() for i, word in enumerate(pair.split("/"))}

_CURRENCY = r"(?:us|r|a|c)?\$|[€£¥₹₩₽₺]|usd|eur|gbp|chf|kr|zł"
_NUMBER = re.compile(
    rf"([+-]?)({_CURRENCY})? ?([+-]?)([.,]?\d(?:[\d.,' ]*[\d.,])??)(e[+-]?\d{{1,3}})? ?"
    rf"(%|{_CURRENCY})?"
)
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?")
_WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?")
_LONGEST_NUMBER = 64
# Most cells. Three decimals are left out, since that point may group thousands.
_BARE_NUMBER = re.compile(r"-?\d{1,20}(\.\d\d?|\.\d{4,20})?", re.ASCII)


class Number(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma. NaN where one is impossible."""

    with_point: float
    with_comma: float
    symbol: str = ""


def plain(text: str) -> str:
    """The text in lower case, stripped, and with typographic characters made plain."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("−", "-").replace("–", "-").replace("’", "'")
    return text.strip().lower()


def number(text: str) -> Number | None:
    """Read `1,234.5`, `1 234,5 €`, `($3)`, `30%` or `yes`."""
    if bare := _BARE_NUMBER.fullmatch(text):
        return Number(float(text), math.nan if bare[1] else float(text))
    text = plain(text)
    if text in TRUTHS:
        return Number(TRUTHS[text], TRUTHS[text])
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = "-" + text[1:-1]
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    if not match or (match[1] and match[3]):
        return None
    sign, currency, late_sign, digits, exponent, symbol = match.groups("")
    power = int(exponent[1:] or 0) - (2 if symbol == "%" else 0)
    point, comma = (
        float(f"{sign}{late_sign}{''.join(filter(str.isdigit, form[1]))}.{form[2] or ''}e{power}")
        if form
        else math.nan
        for form in (_WITH_POINT.fullmatch(digits), _WITH_COMMA.fullmatch(digits))
    )
    if exponent:  # Before an exponent, a point or comma never groups thousands.
        point, comma = (
            (math.nan if "," in digits else point),
            (math.nan if "." in digits else comma),
        )
    if math.isfinite(point) or math.isfinite(comma):
        return Number(point, comma, currency or symbol)
    return None


def is_unknown(cell: str) -> bool:
    """Whether the cell holds no value, even in a column of words, where “none” is a value."""
    return (text := plain(cell)) in _UNKNOWN or _ERROR.fullmatch(text) is not None


def is_missing(cell: str) -> bool:
    """Whether the cell holds no value, in a column of numbers."""
    return plain(cell) in _MISSING or is_unknown(cell)


def is_text(cell: str) -> bool:
    return number(cell) is None and not is_missing(cell)
