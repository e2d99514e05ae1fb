"""What follows a policy's file name, as in `mine.py:class=Greedy,epsilon=0.1`."""

import ast
import math
import re
from contextlib import suppress

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import quoted
from bandit_engine.policies import settings_in

_WORDS = {"true": True, "false": False, "none": None}


def parse_values(text: str) -> dict[str, object]:
    values: dict[str, object] = {}
    for setting in settings_in(text):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not key.isidentifier():
            raise InputError(
                f"Write {quoted(setting)} as key=value, as in FILE.py:class=NAME,epsilon=0.1."
            )
        key = "class" if key.lower() == "class" else key
        if key in values:
            raise InputError(f"{key} is given twice.")
        values[key] = value if key == "class" else parse_value(value, key)
    return values


def parse_value(text: str, key: str) -> object:
    """A number, a word, True, False, None, or a list or a string as Python writes it."""
    text = text.strip()
    if not text:
        raise InputError(f"{key} needs a value.")
    if text.lower() == "inf":
        return math.inf
    if text.isidentifier():
        return _WORDS.get(text.lower(), text)
    if text[0] in "[('\"":
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(text)
    try:
        number = parse_number(text)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    return int(number) if re.fullmatch(r"[-+−]?\d+", text) else number
