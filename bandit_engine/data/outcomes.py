"""What the cells of payouts are worth: numbers, words that win or do not, and blanks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.data.cells import BLANK, TRUTHS, is_missing, is_unknown, number, plain
from bandit_engine.data.columns import MOST_OUTCOMES, Column, read_numbers
from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Reading
from bandit_engine.data.vocabulary import key, tidy


@dataclass(frozen=True)
class OutcomeValue:
    """One of the values that a column of payouts holds. `pays` is None if it is left out."""

    text: str
    pays: float | None


@dataclass(frozen=True)
class PayoutColumns:
    """The payouts that were read. `numbers` is columns × rows, with NaN for what is left out."""

    numbers: Floats
    outcomes: tuple[OutcomeValue, ...]  # Empty if there are many.


def read_payouts(
    columns: Sequence[Column], reading: Reading, left_out: list[str], *, ragged: bool = False
) -> PayoutColumns:
    """Read the columns as payouts. If `ragged`, the cells below a short column are not blanks."""
    dropped = [column.matching(reading.leave_out) for column in columns]
    in_words = not all(column.is_numeric for column in columns)
    if reading.wins:
        numbers = _wins(columns, reading, dropped, in_words)
    elif in_words:
        under = f" under {quoted(columns[0].name)}" if len(columns) == 1 else ""
        _ask_for_wins(columns, reading, dropped, f"Which outcome{under} is a win?")
    else:
        _check_strays(columns, reading, dropped)
        numbers = np.array(read_numbers(columns, reading, dropped=dropped))
    gone = np.array([each[column.codes] for each, column in zip(dropped, columns, strict=True)])
    numbers[gone] = np.nan
    things = "cell" if len(columns) > 1 else "row"
    if gone.any():
        texts = [v for v in reading.leave_out if any(c.matching([v]).any() for c in columns)]
        left_out.append(f"{counted(int(gone.sum()), things)} with {_either(texts)}")
    missing = np.isnan(numbers) & ~gone
    if missing.any():
        _settle_blanks(columns, reading, numbers, missing, ragged)
        missing &= np.isnan(numbers) & _within_column(columns, ragged)
    if missing.any():
        left_out.append(f"{counted(int(missing.sum()), things)} with no payout")
    return PayoutColumns(numbers, _outcomes(columns, numbers, gone))


def _wins(
    columns: Sequence[Column], reading: Reading, dropped: list[Bools], in_words: bool
) -> Floats:
    for win in reading.wins:
        if not any(column.matching([win]).any() for column in columns):
            values = _values(columns, dropped)
            raise InputError(f"No payout is {quoted(win)}. There is {_either(values)}.")
        if key(win) in map(key, reading.leave_out):
            raise InputError(f"{quoted(win)} cannot both be a win and be left out.")
    # Among words, “none” is an outcome like any other.
    lacks = is_unknown if in_words else is_missing
    return np.array(
        [
            np.where(c.matching(reading.wins), 1, np.where([*map(lacks, c.texts)], np.nan, 0))[
                c.codes
            ]
            for c in columns
        ]
    )


def _ask_for_wins(
    columns: Sequence[Column], reading: Reading, dropped: list[Bools], question: str, *first: Answer
) -> NoReturn:
    values = _values(columns, dropped)
    if not 1 < len(values) <= MOST_OUTCOMES:
        column = next((c for c in columns if c.parsed.wrong), columns[0])
        example = column.cell(column.parsed.wrong[0] if column.parsed.wrong else 0)
        raise InputError(f"{example}, which is neither a number nor one of a few outcomes.")
    answers = [Answer(f"A win is {quoted(v)}", replace(reading, wins=(v,))) for v in values]
    if len(values) > 2 and not first:
        question += " More wins can be added, and other outcomes left out."
    raise AmbiguousData(question, *first, *answers)


def _check_strays(columns: Sequence[Column], reading: Reading, dropped: list[Bools]) -> None:
    """Ask about, or refuse, stray words among numbers or among yes and no."""
    strays = [
        (column, code)
        for column, gone in zip(columns, dropped, strict=True)
        for code in column.parsed.wrong
        if not gone[code]
    ]
    if not strays:
        return
    cell = strays[0][0].cell(strays[0][1])
    texts = list(dict.fromkeys(column.texts[code] for column, code in strays))
    if len(texts) > MOST_OUTCOMES:
        raise InputError(f"{cell}, which is not a number.")
    without = replace(reading, leave_out=(*reading.leave_out, *texts))
    leave = Answer(f"Leave out {_either(texts, 'and')}", without)
    if all(c.is_binary for c in columns) and len(_values(columns, dropped)) <= MOST_OUTCOMES:
        _ask_for_wins(columns, reading, dropped, f"{cell}. How should it count?", leave)
    raise DataProblem(f"{cell}, which is not a number.", leave)


def _settle_blanks(
    columns: Sequence[Column], reading: Reading, numbers: Floats, missing: Bools, ragged: bool
) -> None:
    blanks = missing & np.array([c.holding(BLANK)[c.codes] for c in columns])
    if reading.blanks == "zero":
        numbers[blanks] = 0
    # Where only the wins were written down, the last blanks are losses too.
    elif not (numbers[~np.isnan(numbers)] == 1).all():
        blanks &= _within_column(columns, ragged)
    if reading.blanks is None and blanks.any():
        row, place = np.argwhere(blanks.T)[0]
        column, others = columns[place], int(blanks.sum()) - 1
        more = f", like {counted(others, 'more cell')}" if others else ""
        raise AmbiguousData(
            f"{column.cell_in(row)}{more}. What does that mean?",
            Answer("It paid nothing: count it as 0", replace(reading, blanks="zero")),
            Answer("It is not known: leave it out", replace(reading, blanks="skip")),
        )


def _within_column(columns: Sequence[Column], ragged: bool) -> Bools:
    """Which cells are within their column. If `ragged`, a column ends at its last filled cell."""
    filled = np.array([column.filled | (not ragged) for column in columns])
    return np.logical_or.accumulate(filled[:, ::-1], axis=1)[:, ::-1]


def _values(columns: Sequence[Column], dropped: list[Bools]) -> list[str]:
    """The distinct values that are not left out, as first spelt. Of very many, only the first."""
    values: dict[str, str] = {}
    for column, gone in zip(columns, dropped, strict=True):
        for code, text in enumerate(column.texts[: 10 * MOST_OUTCOMES]):
            if not (gone[code] or (is_missing if column.is_numeric else is_unknown)(text)):
                values.setdefault(key(text), tidy(text))
    return list(values.values())


def _outcomes(columns: Sequence[Column], numbers: Floats, gone: Bools) -> tuple[OutcomeValue, ...]:
    if any(len(column.texts) > MOST_OUTCOMES for column in columns):
        return ()
    found: dict[str, OutcomeValue] = {}
    for column, paid, dropped in zip(columns, numbers, gone, strict=True):
        for code, text in enumerate(column.texts):
            row = np.argmax(column.codes == code)
            if text and (dropped[row] or not np.isnan(paid[row])):
                pays = None if dropped[row] else float(paid[row])
                found.setdefault(key(text), OutcomeValue(tidy(text), pays))
    return tuple(found.values()) if len(found) <= MOST_OUTCOMES else ()


def about_wins(outcomes: Sequence[OutcomeValue], reading: Reading) -> str:
    """A sentence on which words count as a win, or nothing if the payouts are numbers."""
    in_words = any(plain(each.text) in TRUTHS or not number(each.text) for each in outcomes)
    wins = [each.text for each in outcomes if each.pays == 1] or list(reading.wins)
    losses = [each.text for each in outcomes if each.pays == 0]
    if not wins or not (reading.wins or (in_words and {e.pays for e in outcomes} <= {0, 1, None})):
        return ""
    rest = f", and {_either(losses)} as 0" if losses else ""
    return f"{_either(wins)} counts as 1{rest}."


def _either(texts: Sequence[str], joint: str = "or") -> str:
    shown = [quoted(text) for text in texts[:8]]
    return listed([*shown, "others"] if len(texts) > 8 else shown or ["nothing"], joint)
