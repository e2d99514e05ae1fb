"""`--data`, the options that say how its table is to be read, and the account of how it was."""

import argparse
from dataclasses import fields
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.data import DataTable, Reading, read_data
from bandit_engine.data.reading import CHOICES, REPEATED, flag_of
from bandit_engine.files.documents import blaming
from bandit_engine.world.data_keys import REPLAY
from bandit_engine.world.goals import GOAL
from bandit_engine.world.keys import BadKey, Description
from bandit_engine.world.machines import BATCH, batch_from
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.world import World

_MEANINGS = {
    "machine_column": "the column that names the machines",
    "payout_column": "the column of payouts, or of successes",
    "trials_column": "in a table of counts, the column of trials",
    "count_column": "the column that says how many pulls a row stands for",
    "skip_columns": "a column to leave out; repeat it for more",
    "wins": "an outcome that counts as 1, where the others count as 0; repeat it for more",
    "leave_out": "an outcome or a machine to leave out; repeat it for more",
    "better": "which payouts are the better ones",
    "blanks": "whether an empty payout or count is left out, or is 0",
    "sheet": 'of a workbook, or "*" for a machine on each',
    "layout": "how the table is laid out",
    "first_row": "what the first row holds",
    "totals": "for a row that may hold totals",
    "hidden_rows": "for rows that a sheet hides",
    "unnamed_rows": "whether a row with no machine belongs to the one above",
    "decimal_mark": "of its numbers",
    "encoding": "of a text file, such as windows-1250",
    "visitor_columns": "a column that says who the visitor is; repeat it for more",
    "label_column": "in a table with one right machine in each row, the column that names it",
    "code_columns": "a visitor's column whose numbers are categories; repeat it for more",
    "cuts": 'cut a visitor\'s column or the label into bands, as in "age=40 65"',
    "unmet_kinds": "leave out the kinds of visitor that never met some machine",
    "giveaways": "keep a column that gives the label away",
}
_METAVARS = {"wins": "VALUE", "leave_out": "VALUE", "cuts": "NAME=NUMBERS"}


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("your own data").add_argument
    about = "a CSV, TSV or Excel table of payouts or counts, or a file for each machine"
    add("--data", type=Path, nargs="+", action="extend", metavar="FILE", help=about)
    for name, meaning in _MEANINGS.items():
        if name in CHOICES:
            add(flag_of(name), type=str.lower, choices=CHOICES[name], help=meaning)
        else:
            action = "append" if name in REPEATED else "store"
            metavar = _METAVARS.get(name, "NAME")
            add(flag_of(name), dest=name, action=action, metavar=metavar, help=meaning)
    parser.set_defaults(table=None)


def recorded_from(options: argparse.Namespace, keys: Description) -> World | None:
    """The machines that --data gives, or None. `keys` are the other options about the world.

    The table that was read is left in `options.table`.
    """
    chosen = {field.name: getattr(options, field.name) for field in fields(Reading)}
    if options.data is None:
        if given := [name for name, value in chosen.items() if value]:
            raise InputError(f"argument {flag_of(given[0])}: This needs --data FILE.")
        if REPLAY.name in keys and not getattr(options, "experiment", None):
            raise BadKey(REPLAY.name, "This needs --data FILE.")
        return None
    for name in keys:
        if name not in (BATCH.name, REPLAY.name, GOAL.name):
            raise BadKey(name, "This does not go with --data.")
    batch = batch_from(keys)
    table = options.table = read_data(options.data, Reading(**chosen))
    with blaming(table.source):
        return RecordedMachines.from_table(
            table, source=table.source, replay=REPLAY.name in keys, batch=batch
        )


def table_fields(table: DataTable) -> dict[str, object]:
    """How the table was read, for JSON."""
    reading = table.reading
    found: dict[str, object] = {
        "source": table.source,
        "layout": reading.layout,
        "machine_column": reading.machine_column,
        "payout_column": reading.payout_column,
        "trials_column": reading.trials_column,
        "count_column": reading.count_column,
        "wins": reading.wins,
        "used_columns": table.used_columns,
        "unused_columns": table.unused_columns,
        "left_out": table.left_out,
        "better": table.better,
        "counts": table.counts,
        "summary": table.summary,
    }
    if kinds := table.visitors:
        found |= {
            "visitor_columns": [column.name for column in kinds.columns],
            "label_column": reading.label_column,
            "kinds": len(kinds),
            "features": kinds.feature_names,
            "means": table.means,
        }
    return found
