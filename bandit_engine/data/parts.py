"""A file or a sheet for each machine, stacked into one table whose first column names them."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.data.columns import Column, column_names
from bandit_engine.data.grid import CellGrid, check_size, new_codes
from bandit_engine.data.vocabulary import key

FILE, SHEET = "File", "Sheet"


def stacked(parts: Mapping[str, list[Column]], kind: str, left_out: list[str]) -> list[Column]:
    """Stack the files or sheets into one table.

    Columns are matched by name. If the names differ and each part has only one column of data, that
    column is its payouts.
    """
    named = {name: {key(c.name): c for c in columns} for name, columns in parts.items()}
    lone = {name: [c for c in columns if not c.is_index] for name, columns in parts.items()}
    if len(set(map(frozenset, named.values()))) > 1 and {*map(len, lone.values())} == {1}:
        named = {name: {"": column} for name, (column,) in lone.items()}
    usual = Counter(map(frozenset, named.values())).most_common(1)[0][0]
    odd = [name for name, columns in named.items() if usual.isdisjoint(columns)]
    if odd and kind == SHEET and len(named) - len(odd) > 1:
        left_out += [f"the sheet {quoted(name)}, which has other columns" for name in odd]
        named = {name: columns for name, columns in named.items() if name not in odd}
    first, *others = named.values()
    shared = [name for name in first if all(name in other for other in others)]
    if not shared:
        having = [
            f"{quoted(name)} has {column_names(columns, 5)}" for name, columns in parts.items()
        ]
        raise InputError(f"Give every {kind.lower()} the same columns. {'. '.join(having[:4])}.")
    rest = {c.name for each in named.values() for name, c in each.items() if name not in shared}
    if rest:
        lacked = listed(map(quoted, sorted(rest)))
        left_out.append(f"columns that not every {kind.lower()} has ({lacked})")
    return _joined({name: [each[k] for k in shared] for name, each in named.items()}, kind)


def _joined(parts: dict[str, list[Column]], kind: str) -> list[Column]:
    tables = list(parts.values())
    origins = np.concat([columns[0].rows for columns in tables])
    check_size(len(origins), len(tables[0]))
    codes, blocks = new_codes(), []
    for name, columns in parts.items():
        cells = [np.array([codes[t] for t in c.texts], np.int32)[c.codes] for c in columns]
        blocks.append(np.column_stack([np.full_like(cells[0], codes[name]), *cells]))
    separators = {columns[0].grid.separator for columns in tables}
    # If the files' separators differ, none of them shows which the decimal mark is.
    separator = separators.pop() if len(separators) == 1 else ";"
    encoding = max(columns[0].grid.encoding for columns in tables)
    widths = np.full(len(origins), len(tables[0]) + 1)
    grid = CellGrid(
        list(codes), np.concat(blocks), widths, separator, "", encoding, origins=origins
    )
    rows = np.arange(len(origins))
    joined = [Column(grid, 0, rows, kind, kind)]
    for place, alike in enumerate(zip(*tables, strict=True), 1):
        headings = {key(column.name): column.name for column in alike if column.named}
        heading = " / ".join(headings.values())
        name = heading or (alike[0].name if len(tables[0]) > 1 else "Payout")
        column = Column(grid, place, rows, name + " (2)" * (key(name) == key(kind)), heading)
        column.is_index = all(each.is_index for each in alike)  # Row numbers restart in each.
        joined.append(column)
    return joined
