"""A person's choices of how to read a table, and the questions that ask for them."""

from dataclasses import dataclass, fields
from typing import Literal

from bandit_engine.base.errors import InputError

# A column for each machine, a row for each machine, a row for each pull, or a table of counts.
Layout = Literal["columns", "rows", "pulls", "counts"]
Better = Literal["higher", "lower"]


@dataclass(frozen=True)
class Reading:
    """What is left as None is worked out from the table, or asked. Names match in any case."""

    machine_column: str | None = None
    payout_column: str | None = None
    trials_column: str | None = None
    layout: Layout | None = None
    skip_columns: tuple[str, ...] = ()
    sheet: str | None = None
    first_row: Literal["names", "data"] | None = None
    totals: Literal["skip", "keep"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    better: Better | None = None

    def options(self, beyond: "Reading") -> str:
        """The command's options for the choices that differ from those in `beyond`."""
        pairs = [("skip_column", c) for c in self.skip_columns if c not in beyond.skip_columns]
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, str) and value != getattr(beyond, field.name):
                pairs.append((field.name, value))
        return " ".join(f"--{name.replace('_', '-')} {_typed(value)}" for name, value in pairs)


@dataclass(frozen=True)
class Answer:
    """To give this answer, read the file again with `reading`, which keeps earlier choices."""

    label: str
    reading: Reading


class AmbiguousData(InputError):
    """A window shows `question` and `answers`. As text, it names the file and the options."""

    # `read_data` fills these in.
    asked, file_name = Reading(), ""
    columns: tuple[str, ...] = ()

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question, *answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        lines = (f"  {a.reading.options(self.asked)}  ({a.label})" for a in self.answers)
        return "\n".join([f"{self.file_name}: {self.question}", *lines])


def _typed(value: str) -> str:
    # Double quotes work in the shells of Windows too.
    return value if value.replace("_", "").isalnum() else '"' + value.replace('"', '\\"') + '"'
