"""Reading the app's files: each names its format and version, and is checked against a Struct."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number, parse_whole_number
from bandit_engine.base.wording import listed, quoted

Body = TypeVar("Body", bound=msgspec.Struct)
Named = TypeVar("Named", bound=StrEnum)

# A field of this type takes a number written as text too. Read it with `number` or `whole_number`.
Number = int | float | str

_TYPE_NAMES = {
    "int | float | str": "a number",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "array | str": "a list",
    "object": "a table",
}


class StrictTable(msgspec.Struct, forbid_unknown_fields=True):
    """A table that a person writes, in which an unknown field is a slip."""


@dataclass(frozen=True)
class Format:
    """One kind of file that the app reads and writes."""

    name: str  # The value of the file's `format` field.
    version: int  # The newest that this program reads, and the one that it writes.
    noun: str  # With its article: "an experiment".
    largest: int  # In bytes.
    parse: Callable[[str], Any] = tomllib.loads

    @property
    def header(self) -> dict[str, object]:
        return {"format": self.name, "version": self.version}


def read_document(path: Path, kind: Format, body: type[Body]) -> Body:
    """Read and check a file. `body` declares the fields other than `format` and `version`."""
    with blaming(path.name or str(path)):
        return decode_document(read_bounded(path, kind.largest), kind, body)


def read_bounded(path: Path, largest: int) -> bytes:
    """The file's bytes, up to `largest` + 1, which is enough to show that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(largest + 1)
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from None


def decode_document(content: bytes, kind: Format, body: type[Body]) -> Body:
    if len(content) > kind.largest:
        raise InputError(f"It is too large for {kind.noun}: the limit is {kind.largest:,} bytes.")
    try:
        fields = kind.parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"It is not UTF-8 text. If it is {kind.noun}, save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"It cannot be read as {kind.noun}: {str(error)[:150]}.") from None
    _remove_header(fields, kind)
    try:
        return msgspec.convert(fields, body)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(str(error))) from None


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Puts the name of a file or a field in front of an InputError's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def number(value: Number, field: str, largest: float) -> float:
    """Parse a field's number. `largest` tells whether 1,500 can be meant as fifteen hundred."""
    with blaming(field):
        return parse_number(str(value), largest)


def whole_number(value: Number, field: str) -> int:
    with blaming(field):
        if isinstance(value, float) and not value.is_integer():
            raise InputError(f"{value} is not a whole number.")
        return parse_whole_number(str(value))


def one_of(options: Iterable[Named], text: str, field: str) -> Named:
    known = {option.value: option for option in options}
    if (name := text.strip().lower()) not in known:
        raise InputError(f"{field}: {quoted(text)} is not {listed(known, 'or')}.")
    return known[name]


def _remove_header(fields: object, kind: Format) -> None:
    if not isinstance(fields, dict) or str(fields.pop("format", "")).strip().lower() != kind.name:
        raise InputError(f"It is not {kind.noun}: its format field must be “{kind.name}”.")
    if "version" not in fields:
        raise InputError("version: This field is missing.")
    version = whole_number(fields.pop("version"), "version")
    if version > kind.version:
        raise InputError(
            f"version: A newer Bandit Arcade made this file. This one reads version {kind.version}."
        )
    if version < 1:
        raise InputError("version: Versions start at 1.")


def _in_plain_words(message: str) -> str:
    """Reword msgspec's "Expected `str`, got `int` - at `$.machines.payout`" for a user."""
    problem, _, place = message.partition(" - at `$")
    place = place.strip(".`")
    if found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        place, problem = f"{place}.{found[1]}".lstrip("."), "This field is missing"
    elif found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        problem = f"There is no field {quoted(found[1])}"
    elif found := re.fullmatch(r"Expected `(.*?)(?: \| null)?`, got `.*`", problem):
        problem = f"This must be {_TYPE_NAMES.get(found[1], found[1])}"
    return f"{place}: {problem[:150]}." if place else f"{problem[:150]}."
