"""The file that lists the own policies that were opened last."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile

FORMAT = Format("bandit-arcade-own-policies", 1, "a list of policies", 1_000_000, json.loads)
_MOST_PATHS = 20


class _PathList(msgspec.Struct):
    paths: list[str]  # The latest is last.


class PolicyPaths(SharedFile[_PathList]):
    """The stored paths of the policy files that were opened last, oldest first."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _PathList([]))

    @property
    def paths(self) -> list[Path]:
        return list(map(Path, self._body.paths))

    def put_last(self, path: Path) -> None:
        self._replace(path, [str(path)])

    def remove(self, path: Path) -> None:
        self._replace(path, [])

    def _replace(self, path: Path, last: list[str]) -> None:
        def change(file: _PathList) -> None:
            file.paths = [*(each for each in file.paths if Path(each) != path), *last][
                -_MOST_PATHS:
            ]

        with suppress(InputError):  # The files themselves are safe.
            self._save(change)
