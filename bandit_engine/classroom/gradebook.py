"""A folder of result files as a ranking, and the reason for each file that is left out."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.student_results import StudentResult, claimed_name, read_result
from bandit_engine.files.spreadsheets import Cell

MOST_FILES = 5_000
COLUMNS = (
    "Rank",
    "Name",
    "Winnings",
    "Regret",
    "Luck",
    "Rounds",
    "Note",
    "Challenge",
    "File",
    "Counts",
)
_SYSTEM_FILES = ("desktop.ini", "thumbs.db")


class RankBy(StrEnum):
    WINNINGS = "winnings"
    REGRET = "regret"


@dataclass(frozen=True, order=True)
class SetAside:
    file: str
    reason: str
    name: str = ""  # Where the file tells.
    code: str = ""

    def row(self) -> tuple[Cell, ...]:
        note = f"Set aside: {self.reason}"
        return None, self.name, None, None, None, None, note, self.code, self.file, "No"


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
    rank: int | None  # None for a game that was resigned or does not count.
    file: str
    result: StudentResult
    note: str
    counts: bool
    in_question: bool  # It shares its name or its game with another, or the teacher has ruled.

    @property
    def key(self) -> str:
        return _key(self.result)

    def row(self) -> tuple[Cell, ...]:
        result, attempt = self.result, self.result.attempt
        scores = attempt.winnings, attempt.regret, result.luck, result.rounds
        counts = "Yes" if self.counts else "No"
        return self.rank, result.name, *scores, self.note, attempt.code, self.file, counts


@dataclass(frozen=True)
class Gradebook:
    places: tuple[Place, ...]
    set_aside: tuple[SetAside, ...]

    def rows(self) -> list[tuple[Cell, ...]]:
        """A row for every file, so that nobody who handed one in looks absent."""
        places = (place.row() for place in self.places)
        return [COLUMNS, *places, *(each.row() for each in self.set_aside)]


def headcount(places: tuple[Place, ...]) -> str:
    """Where a name is there twice, the number of students is not known."""
    names = {_name_key(place.result.name) for place in places}
    return counted(len(places), "student" if len(names) == len(places) else "game")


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
        # Reading a pipe would wait for ever.
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a locked folder.
            unreadable.append(SetAside(shown(path), "It is not a file that can be opened."))
            continue
        try:
            results.append((shown(path), read_result(path)))
        except InputError as error:
            reason = str(error).removeprefix(f"{path.name}: ")
            unreadable.append(SetAside(shown(path), reason, claimed_name(path)))
    # Among copies the shortest file name is the original: the others end in "(1)" or "copy".
    results.sort(key=lambda found: (found[1].saved, len(found[0]), found[0]))
    return Folder(tuple(results), tuple(unreadable))


def gradebook(
    folder: Folder,
    challenge: Challenge | None,
    by: RankBy,
    choices: Mapping[str, bool] | None = None,
) -> Gradebook:
    """Every distinct game has a place. `choices` says, by `Place.key`, whether one counts."""
    set_aside, games = list(folder.unreadable), {}
    originals: dict[str, str] = {}
    for file, result in folder.results:
        if result.challenge != challenge:
            reason = f"It is for another challenge, {result.attempt.code}."
        elif (original := originals.setdefault(_key(result), file)) != file:
            reason = f"It is a copy of {original}."
        else:
            games[file] = result
            continue
        set_aside.append(SetAside(file, reason, result.name, result.attempt.code))
    places = _ranked(list(_judged(games, choices or {})), by)
    return Gradebook(tuple(places), tuple(sorted(set_aside)))


def _files(folder: Path, cannot_list: Callable[[OSError], None]) -> Iterator[Path]:
    """Hidden files are the system's, not a student's."""
    seen = 0
    for parent, folders, files in os.walk(folder, onerror=cannot_list):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = [name for name in files if name[0] != "." and name.lower() not in _SYSTEM_FILES]
        seen += len(files)
        if seen > MOST_FILES:
            raise InputError(
                f"{folder.name or folder} holds more than {MOST_FILES:,} files. "
                "Open a folder with only the results in it."
            )
        yield from (Path(parent, name) for name in files)


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _key(result: StudentResult) -> str:
    """The same whatever the file is called, and wherever it is."""
    return f"{result.attempt.fingerprint} {_name_key(result.name)}"


def _judged(games: dict[str, StudentResult], choices: Mapping[str, bool]) -> Iterator[Place]:
    """Unranked. Two games under one name may be two students', so by default both count.

    A resignation gives way to a finished game of its name. Of one game's files, the first stands.
    """
    names = {file: _name_key(result.name) for file, result in games.items()}
    uses = Counter(names.values())
    finishers = {names[file] for file, result in games.items() if not result.resigned}
    names_of_game: dict[int, list[str]] = defaultdict(list)
    for file, result in games.items():
        names_of_game[result.attempt.order_seed].append(names[file])
    standing: dict[int, str] = {}
    for file, result in games.items():
        name, game, key = names[file], result.attempt.order_seed, _key(result)
        gives_way = result.resigned and name in finishers
        usually = not gives_way and standing.setdefault(game, file) == file
        questions = []
        if uses[name] > 1:
            questions.append(f"name used {_times(uses[name])}")
        if len(claims := names_of_game[game]) > 1:
            how = "under another name" if len(set(claims)) > 1 else "with other pulls"
            questions.append(f"same game {how}")
        if key in choices:
            questions.append("teacher's choice")
        resigned = [f"resigned after {counted(result.rounds, 'round')}"] if result.resigned else []
        note = "; ".join(resigned + questions).capitalize()
        yield Place(None, file, result, note, choices.get(key, usually), bool(questions))


def _times(count: int) -> str:
    return "twice" if count == 2 else counted(count, "time")


def _ranked(places: list[Place], by: RankBy) -> Iterator[Place]:
    """Ties share a rank, as in 1, 2, 2, 4.

    A resigned game has none: stopping early would otherwise be a way to a low regret.
    """

    def standing(place: Place) -> tuple[bool, int, float]:
        attempt = place.result.attempt
        score = attempt.regret if by is RankBy.REGRET else -attempt.winnings
        return not place.counts, -place.result.rounds, score

    ranks: dict[tuple[bool, int, float], int] = {}
    in_order = sorted(places, key=lambda place: (standing(place), _name_key(place.result.name)))
    for position, place in enumerate(in_order, start=1):
        has_rank = place.counts and not place.result.resigned
        yield (
            replace(place, rank=ranks.setdefault(standing(place), position)) if has_rank else place
        )
