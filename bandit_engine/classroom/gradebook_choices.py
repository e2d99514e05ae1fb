"""Which games a teacher has chosen to count or to leave out.

They are kept apart from the results, where a student could hand in such a file too.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from bandit_engine.files.documents import Format, read_document
from bandit_engine.files.saving import write_atomically

FORMAT = Format("bandit-arcade-choices", 1, "a list of choices", 4_000_000, json.loads)


class _Body(msgspec.Struct):
    counts: dict[str, bool]  # By `Place.key`.


def read_choices(path: Path) -> dict[str, bool]:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a locked folder.
        return {}
    return read_document(path, FORMAT, _Body).counts


def store_choices(path: Path, choices: dict[str, bool]) -> None:
    """On top of what the file holds now. One that cannot be read is left as it is."""
    fields = FORMAT.header | {"counts": read_choices(path) | choices}
    with suppress(OSError):  # The write then fails, and says why.
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(fields, indent=2).encode())
