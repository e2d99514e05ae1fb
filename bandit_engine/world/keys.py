"""How a world is written down. Files, forms and the command line all read these declarations."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number, parse_whole_number

# A world's keys, with their values as a file has them or as a person typed them.
Description = Mapping[str, object]


@dataclass(frozen=True)
class Key:
    """One setting of a world, with how a file, a form and the command line present it."""

    name: str  # In a file, where a dot makes a table. On the command line it is --name.
    title: str  # In a form.
    meaning: str
    example: str = ""  # What a form starts with.
    required: bool = False
    is_list: bool = False
    is_switch: bool = False
    is_repeated: bool = False  # Each use of its option is a first word, then a list.
    flag: str | None = None  # If its option is not --name. Empty if it has none.
    metavar: str | tuple[str, str] = "VALUE"


@dataclass(frozen=True)
class KeySet:
    """One way to describe a world, and one entry in a form's list. The first key defines it."""

    title: str  # The Lab's autosave stores it.
    keys: tuple[Key, ...]
    settled: Mapping[str, str] = field(default_factory=dict)  # Keys that choosing it fills in.
    about: str = ""  # If given, New game lists it, with these words.
    rounds: int = 0  # If given, New game suggests a game of this length.
    watch_only: bool = False  # Whether choosing it in New game chooses Watch too.
    sets_payouts: bool = False  # Whether it leaves no kind of payout to choose.
    needs_person: bool = False  # Whether only New game lists it, since no simulation can play it.

    @property
    def key_names(self) -> list[str]:
        return [*(key.name for key in self.keys), *self.settled]


class BadKey(InputError):
    """An error that carries its key, for a file, a form or the command line to point at."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem


@contextmanager
def reading_key(name: str) -> Iterator[None]:
    """Turn an InputError in the block into a BadKey for the key `name`."""
    try:
        yield
    except BadKey:
        raise
    except InputError as error:
        raise BadKey(name, str(error)) from None


def list_from(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError("This must be a list.")
    return list(value)


def number_from(value: object, largest: float) -> float:
    """Parse a number. `largest` tells whether 1,500 can be meant as fifteen hundred."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise InputError("This must be a number.")
    if type(value) is float and math.isfinite(value):
        return value
    return parse_number(str(value), largest)


def whole_number_from(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise InputError("This must be a whole number.")
    return parse_whole_number(str(value))
