"""A policy's parameters, declared once for the forms, the command line and files."""

import dataclasses
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number, parse_whole_number
from bandit_engine.base.wording import exact, quoted

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class ParameterKind(StrEnum):
    """Whether a parameter is a float, an int or a bool."""

    NUMBER = "number"
    WHOLE = "whole"
    SWITCH = "switch"


@dataclass(frozen=True)
class Slider:
    """The part of a parameter's range that is worth dragging through."""

    low: float
    high: float
    logarithmic: bool = False


@dataclass(frozen=True)
class Parameter:
    """A float, int or bool from `least` to `most`. One whose default is None may be left out."""

    symbol: str
    meaning: str
    default: float | None
    least: float = 0
    most: float = 1
    excludes_least: bool = False
    always_in_label: bool = False
    kind: ParameterKind = ParameterKind.NUMBER
    slider: Slider | None = None  # None for a switch.
    left_out: str = "off"  # What an empty field shows.
    posterior: str = ""  # If it sets a prior: the name of the posteriors that use it.

    @property
    def optional(self) -> bool:
        return self.default is None

    @property
    def range_text(self) -> str:
        if self.kind is ParameterKind.SWITCH:
            return "true or false"
        least, most = exact(self.least), exact(self.most)
        if self.excludes_least:
            return f"above {least} and at most {most}"
        whole = "a whole number " if self.kind is ParameterKind.WHOLE else ""
        return f"{whole}from {least} to {most}"

    def check(self, value: object, name: str) -> float | None:
        if value is None and self.optional:
            return None
        called = name if name == self.symbol else f"{name} ({self.symbol})"
        if self.kind is ParameterKind.SWITCH:
            if not isinstance(value, bool):
                raise InputError(f"{called} must be {self.range_text}, not {value!r}.")
            return value
        if not isinstance(value, Real) or isinstance(value, bool):
            raise InputError(f"{called} must be a number, not {value!r}.")
        try:
            number = float(value)
        except OverflowError:
            raise InputError(f"{called} must be {self.range_text}.") from None
        if (
            not self.least <= number <= self.most
            or (self.excludes_least and number == self.least)
            or (self.kind is ParameterKind.WHOLE and not number.is_integer())
        ):
            raise InputError(f"{called} must be {self.range_text}, not {exact(number)}.")
        return int(number) if self.kind is ParameterKind.WHOLE else number

    def parse(self, text: str, name: str) -> float | None:
        if not text.strip() and self.optional:
            return None
        try:
            value = self._read(text)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return self.check(value, name)

    def text(self, value: float | None) -> str:
        """What `parse` reads back as exactly this value."""
        if value is None:
            return ""
        if self.kind is ParameterKind.SWITCH:
            return "true" if value else "false"
        return repr(float(value) + 0.0).removesuffix(".0")

    def shown(self, value: float) -> str:
        """The value as it stands in a label."""
        return self.text(value) if self.kind is ParameterKind.SWITCH else exact(value)

    def _read(self, text: str) -> float:
        match self.kind:
            case ParameterKind.NUMBER:
                return parse_number(text, self.most)
            case ParameterKind.WHOLE:
                return parse_whole_number(text)
            case ParameterKind.SWITCH:
                word = text.strip().lower()
                if word not in _YES + _NO:
                    raise InputError(f"{quoted(text)} is neither true nor false.")
                return word in _YES


DISCOUNT = Parameter(
    "γ",
    "What is kept of the past each round: a smaller γ forgets sooner",
    default=0.995,
    excludes_least=True,
    always_in_label=True,
    slider=Slider(0.9, 1),
)


def declare(parameter: Parameter) -> Any:
    """The dataclass field for a parameter."""
    return dataclasses.field(default=parameter.default, metadata={"parameter": parameter})
