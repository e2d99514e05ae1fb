"""A person's choices of how to read a table, and the questions that ask for them."""

import re
import shlex
from dataclasses import dataclass, fields
from typing import Literal

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed

# A column for each machine, a row for each machine, a row for each pull, or a table of counts.
Layout = Literal["columns", "rows", "pulls", "counts"]
Better = Literal["higher", "lower"]

EVERY_SHEET = "*"  # No sheet can have this name.
CHOICES = {
    "layout": ("columns", "rows", "pulls", "counts"),
    "first_row": ("names", "data"),
    "totals": ("skip", "keep"),
    "decimal_mark": ("point", "comma"),
    "better": ("higher", "lower"),
    "blanks": ("skip", "zero"),
    "hidden_rows": ("skip", "keep"),
    "unnamed_rows": ("above", "skip"),
    "unmet_kinds": ("skip",),
    "giveaways": ("keep",),
}
REPEATED = {
    "skip_columns": "--skip-column",
    "wins": "--win",
    "leave_out": "--leave-out",
    "visitor_columns": "--visitor-column",
    "code_columns": "--code-column",
    "cuts": "--cut",
}


@dataclass(frozen=True)
class Reading:
    """The choices of how to read a table.

    A field left as None is worked out from the table, or asked about. Names match in any case.
    """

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
    wins: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    count_column: str | None = None
    blanks: Literal["skip", "zero"] | None = None
    encoding: str | None = None
    hidden_rows: Literal["skip", "keep"] | None = None
    unnamed_rows: Literal["above", "skip"] | None = None
    visitor_columns: tuple[str, ...] = ()
    label_column: str | None = None
    code_columns: tuple[str, ...] = ()
    cuts: tuple[str, ...] = ()  # Such as "age=40 65".
    unmet_kinds: Literal["skip"] | None = None
    giveaways: Literal["keep"] | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in REPEATED:
                texts = checks.items(value or (), name)
                vars(self)[name] = tuple(checks.instance(text, str, name) for text in texts)
            elif value is not None:
                checks.instance(value, str, name)
                if name in CHOICES and value not in CHOICES[name]:
                    raise checks.refusal(name, listed(map(repr, CHOICES[name]), "or"), value)

    def options(self, beyond: "Reading") -> str:
        """The command's options for the choices that differ from those in `beyond`."""
        options = []
        for field in fields(self):
            value, known = getattr(self, field.name), getattr(beyond, field.name)
            if field.name in REPEATED:
                options += [_typed(field.name, each) for each in value if each not in known]
            elif value not in (None, known):
                options.append(_typed(field.name, value))
        return " ".join(options)


@dataclass(frozen=True)
class Answer:
    """One answer to a `DataProblem`.

    To give it, read the file again with `reading`, which keeps the earlier choices.
    """

    label: str
    reading: Reading


class DataProblem(InputError):
    """Why a table cannot be read as it stands, with any choices that would get past that.

    A window shows `question` and `answers`. As text, it names the file and the options.
    """

    # `read_data` fills these in.
    asked, file_name, encoding = Reading(), "", ""
    so_far = asked  # With the columns that were found by then.
    columns: tuple[str, ...] = ()
    first_rows: tuple[tuple[str, ...], ...] = ()

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question, *answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        lines = (f"  {a.reading.options(self.asked)}  ({a.label})" for a in self.answers)
        return "\n".join([f"{self.file_name}: {self.question}", *lines])


class AmbiguousData(DataProblem):
    """The table can be read in several ways, and each has an answer."""


def flag_of(field_name: str) -> str:
    return REPEATED.get(field_name) or "--" + field_name.replace("_", "-")


def _typed(field_name: str, value: str) -> str:
    joint = "=" if value.startswith("-") else " "
    if re.search("[$`!]", value):  # A Unix shell acts on these even in double quotes.
        value = shlex.quote(value)
    elif not value.replace("_", "").isalnum():
        value = '"' + value.replace('"', '\\"') + '"'  # These work in the shells of Windows too.
    return flag_of(field_name) + joint + value
