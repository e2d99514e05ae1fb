"""`--data`, and the options that say how its table is to be read."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import get_args

from bandit_engine.base.errors import InputError
from bandit_engine.data import Reading, read_data
from bandit_engine.data.reading import Layout
from bandit_engine.files.documents import blaming
from bandit_engine.world.keys import BadKey, Description
from bandit_engine.world.machines import BATCH, batch_from
from bandit_engine.world.recorded import REPLAY, RecordedMachines


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("your own data").add_argument
    add("--data", type=Path, metavar="FILE", help="a CSV, TSV or Excel table of payouts or counts")
    add("--machine-column", metavar="NAME", help="the column that names the machines")
    add("--payout-column", metavar="NAME", help="the column of payouts, or of successes")
    add("--trials-column", metavar="NAME", help="in a table of counts, the column of trials")
    add("--skip-column", dest="skip_columns", action="append", metavar="NAME", help="leave it out")
    add("--sheet", metavar="NAME", help="of a workbook")
    for flag, choices, meaning in (
        ("--layout", get_args(Layout), "how the table is laid out"),
        ("--first-row", ("names", "data"), "what the first row holds"),
        ("--totals", ("skip", "keep"), "for a last row that may hold totals"),
        ("--decimal-mark", ("point", "comma"), "of its numbers"),
        ("--better", ("higher", "lower"), "which payouts are the better ones"),
    ):
        add(flag, type=str.lower, choices=choices, help=meaning)


def recorded_from(options: argparse.Namespace, keys: Description) -> RecordedMachines | None:
    """None without --data. `keys` are the other options that describe the world."""
    chosen = {field.name: getattr(options, field.name) for field in fields(Reading)}
    if options.data is None:
        if any(chosen.values()):
            raise InputError("The options that say how to read a table need --data FILE.")
        if REPLAY.name in keys and not getattr(options, "experiment", None):
            raise BadKey(REPLAY.name, "This needs --data FILE.")
        return None
    for name in keys:
        if name not in (BATCH.name, REPLAY.name):
            raise BadKey(name, "This does not go with --data.")
    batch, source = batch_from(keys), options.data.name
    chosen["skip_columns"] = tuple(options.skip_columns or ())
    table = read_data(options.data, Reading(**chosen))
    with blaming(source):
        return RecordedMachines.from_table(
            table, source=source, replay=REPLAY.name in keys, batch=batch
        )
