"""What a worker finds in a data file, for a window to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bandit_engine.data import DataProblem, DataTable, Reading, read_data
from bandit_engine.files.documents import blaming
from bandit_engine.world.keys import Description
from bandit_engine.world.recorded import RecordedMachines


@dataclass(frozen=True)
class DataPreview:
    """A data file's summary, and the description of the world that it gives."""

    table: DataTable  # Without its payouts, which are packed in `description`.
    description: Description


def preview(paths: Sequence[Path], reading: Reading) -> DataPreview | DataProblem:
    """Read data files for a preview. A DataProblem is returned, not raised."""
    try:
        table = read_data(paths, reading)
    except DataProblem as problem:
        return problem
    with blaming(table.source):
        world = RecordedMachines.from_table(table, source=table.source)
    kinds = table.visitors and replace(table.visitors, payouts=np.empty(0))
    return DataPreview(replace(table, payouts=None, visitors=kinds), world.describe())
