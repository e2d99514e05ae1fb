"""A challenge's ranking, with a row for each student, and the reason for each file left out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.classroom.authors import Author, Claim, names_of, others_claims, told_apart
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.gradebook_files import STUDENT_NUMBER, with_site_ids
from bandit_engine.classroom.results_folder import ResultsFolder
from bandit_engine.classroom.scores import ChanceRange, RankBy, rankings
from bandit_engine.classroom.student_results import StudentResult
from bandit_engine.classroom.students import name_key, times
from bandit_engine.classroom.works import Work
from bandit_engine.files.spreadsheets import Cell, Rows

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
    STUDENT_NUMBER,
)
# These come after the course site's ID, since scripts may read the others by their place.
GIVEN_AWAY = "Given away"
LAST_COLUMNS = GIVEN_AWAY, "Ranked by", "Margin of chance"
_ANOTHER = "It is for another challenge"


@dataclass(frozen=True, order=True)
class SetAside:
    """A file that does not count, and why."""

    file: str
    reason: str
    name: str = ""  # Of its student.


@dataclass(frozen=True)
class HandedGame:
    """One of a student's games, with the last file that holds it."""

    work: Work
    key: str  # What the teacher's choice is stored under.
    shared_with: str  # The other students who handed it in.
    is_anothers: bool  # Whether the files suggest that another student played it.


@dataclass(frozen=True)
class Place:
    """One student's row in a challenge's ranking."""

    author: Author
    games: tuple[HandedGame, ...] = ()  # The earliest first.
    game: HandedGame | None = None  # The one that is shown.
    counts: bool = False
    game_notes: tuple[str, ...] = ()
    in_question: bool = False  # Which game counts is the teacher's to decide.
    rank: int | None = None  # None for a game that was resigned or does not count.

    @property
    def result(self) -> StudentResult | None:
        return self.game.work.result if self.game else None

    @property
    def given_away(self) -> float | None:
        return self.result.given_away if self.result else None

    @property
    def file(self) -> str:
        works = [self.game.work] if self.game else self.author.works
        return "; ".join(work.file for work in works)

    @property
    def note(self) -> str:
        remarks = (work.remark for work in self.author.works if work.remark)
        sentences = dict.fromkeys([*self.game_notes, *self.author.notes, *remarks])
        return " ".join(sentences).removesuffix(".")

    def row(self) -> tuple[Cell, ...]:
        scores: tuple[Cell, ...] = (None,) * 4
        if result := self.result:
            scores = result.attempt.winnings, result.attempt.regret, result.luck, result.rounds
        whence = result.attempt.code if result else "", self.file
        author, counts = self.author, "Yes" if self.counts else "No"
        return self.rank, author.name, *scores, self.note, *whence, counts, author.number


@dataclass(frozen=True)
class Gradebook:
    """A challenge's ranking, and the files that were left out of it."""

    places: tuple[Place, ...]
    set_aside: tuple[SetAside, ...]
    by: RankBy = RankBy.WINNINGS
    chance: ChanceRange | None = None  # Of that score. None with no challenge.

    def rows(self) -> Rows:
        rows: Rows = [COLUMNS, *(place.row() for place in self.places)]
        rows = with_site_ids(rows, [place.author.site_id for place in self.places])
        how = (self.by.value, self.chance.margin) if self.chance else ("", None)
        last = [LAST_COLUMNS, *((place.given_away, *how) for place in self.places)]
        return [(*row, *cells) for row, cells in zip(rows, last, strict=True)]

    def rank_of(self, score: float) -> int:
        """The rank that one more student would get with this score."""
        results = (place.result for place in self.places if place.rank and place.result)
        return 1 + sum(_cost(result, self.by) < self.by.cost(score) for result in results)


def gradebook(
    folder: ResultsFolder,
    challenge: Challenge | None,
    by: RankBy,
    choices: Mapping[str, bool] | None = None,
) -> Gradebook:
    """Rank the folder's games. `choices` says, by `HandedGame.key`, whether a game counts."""
    if challenge and by not in rankings(challenge):
        raise InputError(f"This challenge cannot be ranked by {by}: {challenge.why_ungraded}.")
    authors, code = told_apart(folder.authors, choices or {}), challenge.code if challenge else ""
    set_aside = [SetAside(work.file, work.reason) for work in folder.strays]
    set_aside += (file for author in authors for file in _set_aside(author, code))
    places = _ranked(unranked_places(authors, code, choices or {}), by)
    chance = folder.chance[challenge][by] if challenge in folder.chance else None
    # A whole class's files for another challenge would bury the few that are faulty.
    set_aside.sort(key=lambda file: (file.reason.startswith(_ANOTHER), file))
    return Gradebook(tuple(places), tuple(set_aside), by, chance)


def unranked_places(authors: list[Author], code: str, choices: Mapping[str, bool]) -> list[Place]:
    """Each author's place in the challenge, as yet with no rank."""
    latest = {author: _latest_files(author, code) for author in authors}
    claims = defaultdict[int, list[Claim]](list)
    for author, works in latest.items():
        for work in works:
            claims[work.result.attempt.order_seed].append((author, work))
    games = {claim: game for each in claims.values() for claim, game in _games(each)}
    return [
        _place(author, [games[author, work.file] for work in works], choices)
        if works
        else _place_without_game(author, code)
        for author, works in latest.items()
    ]


def _latest_files(author: Author, code: str) -> list[Work]:
    works = author.works_on(StudentResult, code)
    latest = {work.record: work for work in works}
    return [work for work in works if latest[work.record] is work]


def _games(claims: list[Claim]) -> Iterator[tuple[tuple[Author, str], HandedGame]]:
    """Each claim to one game as a `HandedGame`, keyed by its author and file.

    If several handed it in, it belongs to the one whose name is in it, and who saved it first.
    """

    def weakness(claim: Claim) -> tuple[bool, datetime]:
        author, work = claim
        saves = (each.saved for each in author.works if each.record == work.record)
        return work.file in author.borrowed, min(saves)

    strongest_first = sorted(claims, key=weakness)
    originals = {work.key: work.file for _, work in reversed(strongest_first)}
    for claim in claims:
        author, work = claim
        others = others_claims(author, strongest_first)
        is_anothers = bool(others) and weakness(others[0]) < weakness(claim)
        # Unchanged copies have one key, which the original keeps.
        key = work.key if originals[work.key] == work.file else f"{work.key} from {author.name}"
        yield (author, work.file), HandedGame(work, key, names_of(others), is_anothers)


def _place(author: Author, games: list[HandedGame], choices: Mapping[str, bool]) -> Place:
    """The author's row, with no rank.

    The latest game counts, unless it is resigned and an earlier one is finished.
    """

    def counts(game: HandedGame) -> bool:
        return choices.get(game.key, not game.is_anothers)

    def claim(game: HandedGame) -> tuple[bool, ...]:
        return counts(game), choices.get(game.key, False), not game.work.result.resigned

    shown = max(reversed(games), key=claim)
    result, is_chosen = shown.work.result, any(game.key in choices for game in games)
    notes = ["Late."] if shown.work.late else []
    if result.resigned:
        notes.append(f"Resigned after {counted(result.rounds, 'round')}.")
    if len(games) > 1:
        notes += _of_several_games(games, shown, counts(shown))
    elif (files := len(author.works_on(StudentResult, result.attempt.code))) > 1:
        notes.append(f"The same game was handed in {times(files)}.")
    for game in games:
        if game.shared_with:
            which = "This game" if game is shown else "Another of the games"
            notes.append(f"{which} was also handed in by {game.shared_with}.")
    notes += ["By the teacher's choice."] if is_chosen else []
    in_question = bool(is_chosen or len(games) > 1 or shown.shared_with or author.notes)
    return Place(author, tuple(games), shown, counts(shown), tuple(notes), in_question)


def _of_several_games(games: list[HandedGame], shown: HandedGame, counts: bool) -> Iterator[str]:
    later = [game.work.result.resigned for game in games[games.index(shown) + 1 :]]
    which = "the latest" if not later else "an earlier one"
    if later and all(later) and not shown.work.result.resigned:
        which = "the latest finished one"
    yield f"{len(games)} different games: {which if counts else 'none'} counts."
    if any(not game.work.result.resigned for game in games if game is not shown):
        yield "A finished game shows the means, which helps in any later one."


def _place_without_game(author: Author, code: str) -> Place:
    lateness = ["Late."] if author.works[-1].late else []
    lack = "No result for this challenge." if code else "No result."
    return Place(author, game_notes=(lack, *lateness))


def _set_aside(author: Author, code: str) -> Iterator[SetAside]:
    latest = {work.record: work for work in author.works_on(StudentResult, code)}
    for work in author.works:
        reason = work.reason
        if isinstance(work.content, StudentResult):
            if work.assignment != code:
                reason = f"{_ANOTHER}, {work.assignment}."
            elif latest[work.record] is not work:
                reason = f"It is the same game as {latest[work.record].file}."
        if reason:
            yield SetAside(work.file, reason, author.name)


def _cost(result: StudentResult, by: RankBy) -> float:
    return by.cost(result.score(by) or 0)


def _ranked(places: list[Place], by: RankBy) -> Iterator[Place]:
    """The places in order, with their ranks. Ties share a rank, as in 1, 2, 2, 4.

    A resigned game has none: stopping early would otherwise be a way to lose little.
    """

    def standing(place: Place) -> tuple[bool, int, float]:
        if not (result := place.result):
            return True, 1, 0
        return not place.counts, -result.rounds, _cost(result, by)

    ranks: dict[tuple[bool, int, float], int] = {}
    in_order = sorted(places, key=lambda place: (standing(place), name_key(place.author.name)))
    for position, place in enumerate(in_order, start=1):
        has_rank = place.counts and place.result and not place.result.resigned
        rank = ranks.setdefault(standing(place), position) if has_rank else None
        yield replace(place, rank=rank)
