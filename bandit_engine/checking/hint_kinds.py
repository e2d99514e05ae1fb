"""A hint's identity, so that no code has to tell it from its words."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import Self


class HintKind(Enum):
    SLIP = auto()  # Any that has no kind of its own.
    OFF_BY_ONE = auto()
    ANOTHER_CONSTANT = auto()
    ANOTHER_RULE = auto()
    ADVICE = auto()  # It names no slip.


class Hint(str):
    """A hint's text, with its kind."""

    kind: HintKind

    def __new__(cls, text: str, kind: HintKind = HintKind.SLIP) -> Self:
        hint = super().__new__(cls, text)
        hint.kind = kind
        return hint

    @property
    def opening(self) -> str:
        """Its first words, which head it in a tally."""
        return re.split(r": |[.?](?: |$)", self)[0]

    def reworded(self, text: str) -> "Hint":
        return Hint(text, self.kind)


def as_hint(text: str) -> Hint:
    """Plain text is a slip of no special kind."""
    return text if isinstance(text, Hint) else Hint(text)


def off_by_one(text: str) -> Hint:
    return Hint(f"Off by one: {text}", HintKind.OFF_BY_ONE)


def another_constant(text: str) -> Hint:
    return Hint(f"Another constant: {text}", HintKind.ANOTHER_CONSTANT)


def has_kind(hints: Iterable[str], kind: HintKind) -> bool:
    return any(as_hint(hint).kind is kind for hint in hints)
