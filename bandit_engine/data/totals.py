"""Rows that sum up other rows, and so are not data."""

from dataclasses import replace

import numpy as np

from bandit_engine.base.arrays import Bools
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, quoted
from bandit_engine.data.cells import is_text
from bandit_engine.data.columns import Column
from bandit_engine.data.layouts import holds_rates
from bandit_engine.data.reading import AmbiguousData, Answer, Reading
from bandit_engine.data.vocabulary import MACHINE, OUTCOME, SUMMARY, TOTAL, says

_MOST_LABELS = 3_000
_LAST_ROWS = 6


def without_totals(
    columns: list[Column], reading: Reading, left_out: list[str], *, one_machine: bool
) -> list[Column]:
    if reading.totals == "keep":
        return columns
    sure, doubtful = _labelled(columns)
    if not (sure | doubtful)[-1] and len(sure) > 2:
        sure[-1], doubtful[-1] = _sums_up(columns, 1)
        sure[-1] |= reading.totals == "skip" and not (one_machine or (sure | doubtful).any())
        # Sums, and averages under them.
        if len(sure) > 4 and _sums_up(columns, 2)[1] and not all(c.is_binary for c in columns):
            doubtful[-2:] = True
    rows = columns[0].rows
    if reading.totals is None and (doubtful & ~sure).any():
        *earlier, row = rows[doubtful & ~sure].tolist()
        cells = quoted(", ".join(filter(None, columns[0].grid.row(row))))
        skip = Answer("Totals: leave it out", replace(reading, totals="skip"))
        keep = Answer("Data: keep it", replace(reading, totals="keep"))
        question = f"Is {columns[0].grid.where(row).lower()} ({cells}) totals or data?"
        if earlier:
            question += f" The same goes for {counted(len(earlier), 'row')} above it."
        raise AmbiguousData(question, skip, keep)
    totals = sure | doubtful
    if totals.all():
        raise InputError("It has totals, and no rows of data.")
    if not totals.any():
        return columns
    if totals.sum() == 1:
        left_out.append(f"the totals in {columns[0].grid.where(rows[totals][0]).lower()}")
    else:
        left_out.append(f"{counted(int(totals.sum()), 'row')} of totals")
    return [column.only(~totals) for column in columns if column.filled[~totals].any()]


def _labelled(columns: list[Column]) -> tuple[Bools, Bools]:
    """The rows whose label surely means totals, and those whose label may be a machine's name."""
    sure, doubtful = np.zeros((2, len(columns[0].rows)), np.bool_)
    for column in columns:
        last = set(column.codes[-_LAST_ROWS:].tolist())
        few = len(column.texts) <= _MOST_LABELS and not column.is_numeric
        for code in range(len(column.texts)) if few else last | {column.codes[0]}:
            text = column.texts[code]
            if not says(text, f"{TOTAL}|{SUMMARY}") or not is_text(text):
                continue
            rows, total = column.codes == code, says(text, TOTAL)
            if column.is_numeric or (total and column.is_index):
                sure |= rows
            elif rows.sum() > 1:
                doubtful |= rows & total
            elif total or code in last or says(text, ".* total"):
                adds_up, may = _compared(columns, int(rows.argmax()))
                sure |= rows & (adds_up and (total or says(text, "all|overall|total .*")))
                doubtful |= rows & (may or not says(text, "total"))
    return sure, doubtful


def _compared(columns: list[Column], row: int) -> tuple[bool, bool]:
    """Whether a row holds the sums of the others, and whether it may sum them up in some way."""
    sums, above, within = [], [], []
    for column in columns:
        if not column.is_numeric or column.is_index or np.isnan(own := column.rough[row]):
            continue
        others = np.delete(column.rough, row)
        if not len(others := others[~np.isnan(others)]):
            continue
        within.append(others.min() <= own <= others.max())
        adds_up = bool(np.isclose(own, others.sum(), rtol=0 if column.is_whole else 0.002))
        # A rate or an average in a row of totals lies among the others.
        if adds_up or not within[-1] or (column.is_whole and not holds_rates(column)):
            sums.append(adds_up)
            is_subtotal = row > 1 and own == np.nansum(column.rough[:row])
            above.append(adds_up or is_subtotal or own > others.max())
    if not within or (sums and all(sums)):
        return True, True
    at_an_end = row in (0, len(columns[0].rows) - 1)
    return False, bool(above and all(above)) or (at_an_end and (all(within) or above[:1] == [True]))


def _sums_up(columns: list[Column], from_end: int) -> tuple[bool, bool]:
    """Whether a row with no telling label surely sums up those above it, and whether it may."""
    row = len(columns[0].rows) - from_end
    numbered = any(c.says(OUTCOME) for c in columns)
    labels = [
        c for c in columns if not c.is_numeric or c.is_index or (numbered and c.says(MACHINE))
    ]
    if any(c.counts_up or (c.filled[row] and c.codes[row] in c.codes[:row]) for c in labels):
        return False, False
    sums, averages, others, binary, beyond = 0, 0, 0, True, False
    for column in columns:
        if column in labels:
            continue
        above, last = column.rough[:row], column.rough[row]
        above = above[~np.isnan(above)]
        if np.isnan(last) or not len(above):
            continue
        binary &= bool(((above == 0) | (above == 1)).all())
        beyond |= last not in (0, 1)
        # Totals of rounded figures are a little out.
        rounding = 0.002 if (above % 1).any() else 0
        if np.isclose(last, above.sum(), rtol=rounding, atol=1e-9):
            sums += bool(last)
        elif np.ptp(above) and abs(last - above.mean()) <= 0.01 * above.std():
            averages += 1
        else:
            others += 1
    if binary and beyond and row > 3:
        return sums > 0 and not (others or averages or any(c.filled[row] for c in labels)), True
    if any(not c.filled[row] and c.filled[:row].all() for c in labels):
        return False, sums + averages > 0
    return False, sums > others or (averages > 1 and not others)
