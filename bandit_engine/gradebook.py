"""A folder of result files as a ranking, and the reason for each file that is left out."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bandit_engine.challenge import Challenge
from bandit_engine.challenge_results import StudentResult, read_result
from bandit_engine.errors import InputError
from bandit_engine.parsing import quoted
from bandit_engine.spreadsheets import Cell
from bandit_engine.wording import counted, reading

MOST_FILES = 5_000


class RankBy(StrEnum):
    WINNINGS = "winnings"
    REGRET = "regret"


@dataclass(frozen=True, order=True)
class SetAside:
    file: str
    reason: str


@dataclass(frozen=True)
class Folder:
    """`results` pairs each with its file, the earliest saved first."""

    results: tuple[tuple[str, StudentResult], ...]
    unreadable: tuple[SetAside, ...]

    def challenges(self) -> list[tuple[Challenge, int]]:
        """Each with its number of files, the commonest first."""
        return Counter(result.challenge for _, result in self.results).most_common()


@dataclass(frozen=True)
class Place:
    rank: int | None  # None for a student who resigned.
    file: str
    result: StudentResult
    note: str


@dataclass(frozen=True)
class Gradebook:
    places: tuple[Place, ...]
    set_aside: tuple[SetAside, ...]

    def rows(self) -> list[tuple[Cell, ...]]:
        header = ("Rank", "Name", "Winnings", "Regret", "Luck", "Rounds", "Note")
        rows: list[tuple[Cell, ...]] = [(*header, "Challenge", "File")]
        for place in self.places:
            result, attempt = place.result, place.result.attempt
            scores = attempt.winnings, attempt.regret, result.luck, result.rounds
            rows.append((place.rank, result.name, *scores, place.note, attempt.code, place.file))
        return rows


def read_folder(folder: Path, progress: Callable[[int], object] = lambda files: None) -> Folder:
    """Folders within it count too, as a course's website often gives each student one."""
    results, unreadable = [], []

    def shown(path: Path) -> str:
        # A name that is not valid text on this system could not be written to the CSV.
        return path.relative_to(folder).as_posix().encode(errors="replace").decode()

    def cannot_list(error: OSError) -> None:
        reason = f"It cannot be opened: {error.strerror}."
        if Path(error.filename) == folder:
            raise InputError(f"{folder.name or folder}: {reason}")
        unreadable.append(SetAside(shown(Path(error.filename)), reason))

    for path in list(_files(folder, cannot_list)):
        progress(1)
        try:
            # Reading a pipe would wait for ever.
            if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a locked folder.
                raise InputError("It is not a file that can be opened.")
            results.append((shown(path), read_result(path)))
        except InputError as error:
            unreadable.append(SetAside(shown(path), str(error).removeprefix(f"{path.name}: ")))
    # Among copies the shortest file name is the original: the others end in "(1)" or "copy".
    results.sort(key=lambda found: (found[1].saved, len(found[0]), found[0]))
    return Folder(tuple(results), tuple(unreadable))


def gradebook(folder: Folder, challenge: Challenge | None, by: RankBy) -> Gradebook:
    """Each student and each game counts once. Of two files, the one saved first stands."""
    set_aside, results = list(folder.unreadable), dict(folder.results)
    kept: dict[str, StudentResult] = {}
    notes: dict[str, list[str]] = {}
    file_of_game: dict[int, str] = {}
    file_of_name: dict[str, str] = {}
    for file, result in folder.results:
        if result.challenge != challenge:
            set_aside.append(SetAside(file, f"It is for another challenge, {result.attempt.code}."))
            continue
        resigned = f"Resigned after {counted(result.rounds, 'round')}"
        notes[file] = [resigned] if result.resigned else []
        # A game that is set aside is known all the same, so a second try cannot be passed on.
        first = file_of_game.setdefault(result.attempt.order_seed, file)
        if first == file:
            first = file_of_name.setdefault(_name_key(result.name), file)
        if first == file:
            kept[file] = result
        else:
            reason, note = _clash(result, results[first], first)
            set_aside.append(SetAside(file, reason))
            if note and note not in notes[first]:
                notes[first].append(note)
    places = (
        Place(rank, file, kept[file], "; ".join(notes[file])) for rank, file in _ranked(kept, by)
    )
    return Gradebook(tuple(places), tuple(sorted(set_aside)))


def _files(folder: Path, cannot_list: Callable[[OSError], None]) -> Iterator[Path]:
    """Hidden files are the system's, not a student's."""
    seen = 0
    for parent, folders, files in os.walk(folder, onerror=cannot_list):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = [name for name in files if not name.startswith(".")]
        seen += len(files)
        if seen > MOST_FILES:
            raise InputError(
                f"{folder.name or folder} holds more than {MOST_FILES:,} files. "
                "Open a folder with only the results in it."
            )
        yield from (Path(parent, name) for name in files)


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _clash(later: StudentResult, first: StudentResult, file: str) -> tuple[str, str]:
    """Why the later file is set aside, and what to note beside the one that stands."""
    if _name_key(later.name) != _name_key(first.name):
        return (
            f"{quoted(later.name)} handed in the same game as {quoted(first.name)} did in {file}. "
            "The files cannot tell who played it.",
            "Same game, two names",
        )
    if later.attempt == first.attempt:
        return f"It is a copy of {file}.", ""
    return (
        f"{quoted(later.name)} also handed in {file}, and the first one saved counts. This one "
        f"won {reading(later.attempt.winnings)}. If they are two students, change one file's name "
        "field.",
        "Name used twice",
    )


def _ranked(results: dict[str, StudentResult], by: RankBy) -> Iterator[tuple[int | None, str]]:
    """Ties share a rank, as in 1, 2, 2, 4.

    A resigned game has none: stopping early would otherwise be a way to a low regret.
    """

    def standing(file: str) -> tuple[int, float]:
        result, attempt = results[file], results[file].attempt
        return -result.rounds, attempt.regret if by is RankBy.REGRET else -attempt.winnings

    ranks: dict[tuple[int, float], int] = {}
    in_order = sorted(results, key=lambda file: (standing(file), _name_key(results[file].name)))
    for position, file in enumerate(in_order, start=1):
        yield None if results[file].resigned else ranks.setdefault(standing(file), position), file
