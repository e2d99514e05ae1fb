"""The file that lists the own policies that were opened last."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile
from bandit_engine.own.values import parse_values

FORMAT = Format("bandit-arcade-own-policies", 1, "a list of policies", 1_000_000, json.loads)
_MOST_PATHS = 20


class _PathList(msgspec.Struct):
    paths: list[str]  # The latest is last.
    settings: dict[str, str] = {}  # By path, as in "class=Greedy,epsilon=0.1".
    rules: dict[str, str] = {}  # By path: what it was last checked against.


class PolicyPaths(SharedFile[_PathList]):
    """The stored paths of the policy files that were opened last, oldest first."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _PathList([]))

    @property
    def paths(self) -> list[Path]:
        return list(map(Path, self._body.paths))

    def answers_for(self, path: Path) -> dict[str, object]:
        with suppress(InputError):  # The form asks again.
            return parse_values(self._body.settings.get(str(path), ""))
        return {}

    def rule_for(self, path: Path) -> str:
        return self._body.rules.get(str(path), "")

    def put_last(self, path: Path, settings: str | None = None, rule: str | None = None) -> None:
        """`settings` and `rule`, if given, replace those that are remembered for it."""
        self._replace(path, [str(path)], settings, rule)

    def remove(self, path: Path) -> None:
        self._replace(path, [], None, None)

    def _replace(self, path: Path, last: list[str], settings: str | None, rule: str | None) -> None:
        def updated(known: dict[str, str], new: str | None, paths: list[str]) -> dict[str, str]:
            known = known if new is None else known | {str(path): new}
            return {each: known[each] for each in paths if known.get(each)}

        def change(file: _PathList) -> None:
            others = [each for each in file.paths if Path(each) != path]
            file.paths = [*others, *last][-_MOST_PATHS:]
            file.settings = updated(file.settings, settings, file.paths)
            file.rules = updated(file.rules, rule, file.paths)

        with suppress(InputError):  # The files themselves are safe.
            self._save(change)
