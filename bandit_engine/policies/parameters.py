"""A policy's parameters, declared once for the forms, the command line and files."""

import dataclasses
from dataclasses import dataclass
from numbers import Real
from typing import Any

from bandit_engine.errors import InputError
from bandit_engine.parsing import parse_number
from bandit_engine.wording import exact


@dataclass(frozen=True)
class Parameter:
    """A number from `least` to `most`. One whose default is None may be left out."""

    symbol: str
    meaning: str
    default: float | None
    least: float
    most: float
    excludes_least: bool = False
    always_in_label: bool = False

    @property
    def range_text(self) -> str:
        least, most = exact(self.least), exact(self.most)
        if self.excludes_least:
            return f"above {least} and at most {most}"
        return f"from {least} to {most}"

    def check(self, value: object, name: str) -> float | None:
        if value is None and self.default is None:
            return None
        called = name if name == self.symbol else f"{name} ({self.symbol})"
        if not isinstance(value, Real):
            raise InputError(f"{called} must be a number, not {value!r}.")
        number = float(value)
        if not self.least <= number <= self.most or (self.excludes_least and number == self.least):
            raise InputError(f"{called} must be {self.range_text}, not {exact(number)}.")
        return number

    def parse(self, text: str, name: str) -> float | None:
        if not text.strip() and self.default is None:
            return None
        try:
            number = parse_number(text, self.most)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return self.check(number, name)


def declare(parameter: Parameter) -> Any:
    """The dataclass field for a parameter."""
    return dataclasses.field(default=parameter.default, metadata={"parameter": parameter})
