"""What a worker finds in a data file, for a window to show."""

from dataclasses import dataclass, replace
from pathlib import Path

from bandit_engine.data import AmbiguousData, DataTable, Reading, read_data
from bandit_engine.files.documents import blaming
from bandit_engine.world.keys import Description
from bandit_engine.world.recorded import RecordedMachines


@dataclass(frozen=True)
class Preview:
    table: DataTable  # Without its payouts, which are packed in `description`.
    description: Description


def preview(path: Path, reading: Reading) -> Preview | AmbiguousData:
    try:
        table = read_data(path, reading)
    except AmbiguousData as doubt:
        return doubt
    with blaming(path.name):
        world = RecordedMachines.from_table(table, source=path.name)
    return Preview(replace(table, payouts=None), world.describe())
