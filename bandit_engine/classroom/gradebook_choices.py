"""Which games a teacher has chosen to count or to leave out, and whose a hand-in is.

They are kept apart from the results, where a student could hand in such a file too.
"""

import json
from pathlib import Path

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile

FORMAT = Format("bandit-arcade-choices", 1, "a list of choices", 4_000_000, json.loads)


class _Body(msgspec.Struct):
    counts: dict[str, bool]  # By `HandedGame.key`.
    students: dict[str, str] = {}  # An `Enrolled.id`, by `StudentMatch.key`.


class GradebookChoices(SharedFile[_Body]):
    """The stored file of the teacher's choices."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _Body({}))

    def counts(self) -> dict[str, bool]:
        """Whether each game counts. It is read afresh, since another window may have added some."""
        self.refresh()
        return self._body.counts

    def choose(self, counts: dict[str, bool]) -> None:
        self._save(lambda body: body.counts.update(counts))

    def students(self) -> dict[str, str]:
        self.refresh()
        return self._body.students

    def name_student(self, key: str, id: str) -> None:
        self._save(lambda body: body.students.update({key: id}))

    def _make_way(self) -> None:
        """A file that cannot be read is left as it is, since marks depend on it."""
        raise InputError(f"{self._path}: {self.damage}")
