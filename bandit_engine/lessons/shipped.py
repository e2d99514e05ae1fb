"""The lessons and lectures that come with the app."""

from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.resources import RESOURCES
from bandit_engine.base.wording import listed, quoted

_COURSE = (
    *("explore", "regret", "greedy", "confidence", "ucb", "proof", "thompson", "compare"),
    *("change", "late", "testing", "perfect"),
    *("visitors", "features", "house", "naming"),
)
_LECTURES = ("first-class", "second-class", "third-class")


def built_in_lessons() -> dict[str, Path]:
    """The paths of the built-in lessons by name, in the order of the course."""
    return _paths(_COURSE)


def built_in_lectures() -> dict[str, Path]:
    return _paths(_LECTURES)


def shipped_name(path: Path) -> str | None:
    shipped = _paths(_COURSE + _LECTURES)
    return {file.resolve(): name for name, file in shipped.items()}.get(path.resolve())


def find_lesson(name_or_path: str) -> Path:
    if known := _paths(_COURSE + _LECTURES).get(name_or_path.strip().lower()):
        return known
    path = Path(name_or_path)
    if not path.suffix and len(path.parts) < 2:
        raise InputError(
            f"There is no lesson {quoted(name_or_path)}. "
            f"Use {listed(_COURSE + _LECTURES, 'or')}, or the path of a lesson file."
        )
    return path


def _paths(names: tuple[str, ...]) -> dict[str, Path]:
    return {name: RESOURCES / "lessons" / f"{name}.toml" for name in names}
