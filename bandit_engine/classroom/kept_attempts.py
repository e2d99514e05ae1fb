"""Ended challenges, kept as result files that have no student's name yet.

Each has a file of its own that is named after its content, so two windows never clash.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.student_results import (
    Attempt,
    StudentResult,
    read_result,
    result_bytes,
)
from bandit_engine.files.keeping import keep_bytes

_NO_NAME = "No name yet"


class KeptAttempts:
    """The folder of challenges that were played to an end on this computer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[Attempt, StudentResult] = {}  # These outlast a disk that fails.

    def keep(self, attempt: Attempt, ended: datetime) -> None:
        """Store the attempt. If that raises an InputError, this object still lists it."""
        result = StudentResult(_NO_NAME, ended, Challenge.from_code(attempt.code), attempt)
        self._seen.setdefault(attempt, result)
        path = self._folder / f"{attempt.fingerprint}.json"
        with suppress(InputError):
            read_result(path)
            return
        keep_bytes(path, result_bytes(attempt, _NO_NAME, ended))

    def latest_first(self) -> list[StudentResult]:
        for path in self._folder.glob("*.json"):
            with suppress(InputError):
                result = read_result(path)
                self._seen[result.attempt] = result
        return sorted(self._seen.values(), key=lambda result: result.saved, reverse=True)
