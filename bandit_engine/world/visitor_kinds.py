"""Kinds of visitor as people give them: in Python, as a file's tables, or as typed text."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.base.wording import counted, exact, listed, quoted
from bandit_engine.world.keys import BadKey, Key, list_from, number_from
from bandit_engine.world.machines import checked_means, checked_names
from bandit_engine.world.payouts import Payout

VISITORS = Key(
    "visitors",
    "Kinds of visitor",
    "A kind's name, then the word means and its mean at each machine. Add share N if some kinds "
    "come more often, and features X ... for the linear policies. Give it for each kind",
    # Each machine's mean is a straight line in the second feature, and each is best for someone.
    "Child share 1 means 0.9 0.6 0.1 features 1 0\n"
    "Teen share 1 means 0.7 0.6 0.3 features 1 0.25\n"
    "Adult share 1 means 0.5 0.6 0.5 features 1 0.5\n"
    "Senior share 1 means 0.3 0.6 0.7 features 1 0.75\n"
    "Elder share 1 means 0.1 0.6 0.9 features 1 1",
    required=True,
    is_repeated=True,
    flag="visitor",
    metavar=("NAME means MEAN", "MEAN"),
)
FIELDS = "name", "share", "means", "features"
# A field's word counts only before a number, so a kind may be called “Of small means”.
_FIELD_WORD = re.compile(
    r"(?<![^\s,;:])(share|mean|feature)s?[\s:=]+(?=[\[(]?[−+-]?[.,]?\d)", re.IGNORECASE
)


@dataclass(frozen=True)
class VisitorKind:
    """One kind of visitor.

    Args:
        name: What the kind is called.
        share: How often it comes, relative to the other kinds.
        means: Each machine's true mean for it.
        features: What a linear policy sees of it. With none, the kinds are one-hot.

    >>> VisitorKind("Morning", 0.6, [0.8, 0.3]).means
    [0.8, 0.3]
    """

    name: str
    share: float
    means: Iterable[float]
    features: Iterable[float] = ()


def checked_kinds(given: Iterable[VisitorKind], payout: Payout) -> tuple[VisitorKind, ...]:
    """The kinds, with names and with tuples of numbers. A BadKey points at the field at fault."""
    raw = checks.items(given, "The visitors")
    limits.TYPED_KINDS.check(len(raw))
    first = _checked_kind(raw[0], 0, payout)
    sizes = _sizes(first)
    _check_size(len(raw), sizes["means"], sizes["features"])
    kinds, names = [first], {first.name.casefold()}
    for index, each in enumerate(raw[1:], 1):
        kinds.append(kind := _checked_kind(each, index, payout))
        for field, count in _sizes(kind).items():
            if count != sizes[field]:
                raise BadKey(
                    _key(index, field),
                    f"{quoted(kind.name)} has {counted(count, field[:-1])}, and "
                    f"{quoted(first.name)} has {sizes[field]}. Every kind needs the same number.",
                )
        if kind.name.casefold() in names:
            raise BadKey(_key(index, "name"), f"Two kinds are called {quoted(kind.name)}.")
        names.add(kind.name.casefold())
    return tuple(kinds)


def kinds_from(value: object, payout: Payout) -> list[VisitorKind]:
    """Parse kinds, from a list of tables or from text with a line for each."""
    tables = tables_in(value) if isinstance(value, str) else list_from(value)
    limits.TYPED_KINDS.check(len(tables))
    return [_kind_from(table, index, payout) for index, table in enumerate(tables)]


def tables_in(text: str) -> list[dict[str, str]]:
    """The fields, still as text, of lines such as `Child share 2 means 0.9 0.1 features 1 0`."""
    tables = []
    for line in filter(str.strip, text.splitlines()):
        name, *parts = (part.strip(" \t,;:") for part in _FIELD_WORD.split(line))
        fields = [next(f for f in FIELDS if f.startswith(word.lower())) for word in parts[::2]]
        if "means" not in fields or len(set(fields)) < len(fields):
            raise InputError(
                f"Write {quoted(line.strip())} with the word means once, and share and features "
                "at most once, as in Child share 2 means 0.9 0.1 features 1 0."
            )
        tables.append({"name": name, **dict(zip(fields, parts[1::2], strict=True))})
    return tables


def table_of(kind: VisitorKind) -> dict[str, object]:
    table: dict[str, object] = {"name": kind.name, "share": kind.share, "means": list(kind.means)}
    return table | ({"features": list(kind.features)} if kind.features else {})


def _check_size(kinds: int, machines: int, features: int) -> None:
    limits.VISITOR_FEATURES.check(features or kinds)
    if (numbers := kinds * (machines + features)) > limits.MOST_TYPED_NUMBERS:
        raise InputError(
            f"The kinds have at most {limits.MOST_TYPED_NUMBERS:,} means and features in all, "
            f"not {numbers:,}."
        )


def _sizes(kind: VisitorKind) -> dict[str, int]:
    return {"means": len(tuple(kind.means)), "features": len(tuple(kind.features))}


def _checked_kind(kind: VisitorKind, index: int, payout: Payout) -> VisitorKind:
    checks.instance(kind, VisitorKind, "A kind of visitor")
    with _reading(index, "name", ""):
        name = checked_names([kind.name], 1)[0] or f"Kind {index + 1}"
    with _reading(index, "share", name):
        if not 0 < (share := checks.real(kind.share, "A share")) < math.inf:
            raise InputError(f"A share must be a number above 0, not {exact(share)}.")
    with _reading(index, "means", name):
        means = checked_means(kind.means, payout)
    with _reading(index, "features", name):
        given = checks.items(kind.features, "The features")
        features = tuple(checks.real(x, "A feature") for x in given)
        if not all(abs(x) <= limits.LARGEST_FEATURE for x in features):
            raise InputError(f"A feature must be within ±{limits.LARGEST_FEATURE:,.0f}.")
    return VisitorKind(name, share, means, features)


def _kind_from(table: Any, index: int, payout: Payout) -> VisitorKind:
    if not isinstance(table, Mapping):
        raise BadKey(_key(index), f"This must be a table of {listed(FIELDS)}.")
    if unknown := [field for field in table if field not in FIELDS]:
        problem = f"There is no field {quoted(str(unknown[0]))}. A kind has {listed(FIELDS)}."
        raise BadKey(_key(index), problem)
    name, share = table.get("name", ""), table.get("share", "")
    with _reading(index, "share", name):
        share = number_from(share, math.inf) if str(share).strip() else 1
    with _reading(index, "means", name):
        means = _numbers_from(table.get("means", ()), payout.largest_mean)
    with _reading(index, "features", name):
        features = _numbers_from(table.get("features", ()), limits.LARGEST_FEATURE)
    return VisitorKind(name, share, means, features)


def _numbers_from(value: object, largest: float) -> list[float]:
    if isinstance(value, str):
        return parse_numbers(value, largest)
    # A file may have half a million, and parsing a float's text again would take seconds.
    return [x if isinstance(x, float) else number_from(x, largest) for x in list_from(value)]


def _key(index: int, field: str = "") -> str:
    return f"{VISITORS.name}[{index}]" + (field and f".{field}")


@contextmanager
def _reading(index: int, field: str, name: object) -> Iterator[None]:
    """Name the kind in an error, since a command line has no place to point at."""
    try:
        yield
    except InputError as error:
        who = quoted(str(name)) if name else f"Kind {index + 1}"
        raise BadKey(_key(index, field), f"{who}, {field}: {error}") from None
