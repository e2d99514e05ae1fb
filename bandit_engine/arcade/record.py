"""The sets played on the ladder, kept in a file that several windows may share."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import msgspec

from bandit_engine.arcade.ladder import Rung, match, rung_of
from bandit_engine.arcade.sets import MatchOutcome, MatchSet, SetState, outcome
from bandit_engine.base import limits
from bandit_engine.base.wording import rounded
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile
from bandit_engine.play.game import Game
from bandit_engine.play.game_record import GameRecord

FORMAT = Format(
    "bandit-arcade-ladder", version=2, noun="a ladder record", largest=20_000_000, parse=json.loads
)


class _EarlierMatch(msgspec.Struct, frozen=True):
    """A match of version 1, in which one win beat an opponent."""

    lead: float
    by_choices: float  # The opponent's regret less the person's. Against the Robot, −given away.
    resigned: bool = False


class _Unfinished(msgspec.Struct, frozen=True):
    """The match that a set waits for. With its pulls on record, none can be taken back."""

    seed: int
    pulls: tuple[int, ...]

    def goes_on_from(self, other: "_Unfinished") -> bool:
        return other == _Unfinished(self.seed, self.pulls[: len(other.pulls)])


class _File(msgspec.Struct):
    """Each field is by the rung's id. Version 1 has only `matches`, which are by seed."""

    earlier: dict[str, dict[str, _EarlierMatch]] = msgspec.field(name="matches")
    sets: dict[str, list[list[MatchOutcome]]] = {}
    unfinished: dict[str, _Unfinished] = {}


@dataclass(frozen=True)
class WinsAndLosses:
    """Totals of matches. A resignation is not a win, a loss or a tie."""

    wins: int
    losses: int
    ties: int
    resigned: int
    lead: float  # Over the finished matches.

    @classmethod
    def of(cls, matches: Iterable[MatchOutcome | _EarlierMatch]) -> "WinsAndLosses":
        played = list(matches)
        leads = [each.lead for each in played if not each.resigned]
        wins, losses = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        return cls(wins, losses, leads.count(0), len(played) - len(leads), sum(leads))

    @property
    def played(self) -> int:
        return self.finished + self.resigned

    @property
    def finished(self) -> int:
        return self.wins + self.losses + self.ties


@dataclass(frozen=True)
class EarlierRecord:
    """What the earlier rules showed of the matches against one opponent."""

    tally: WinsAndLosses
    met_the_goal: bool
    better_machines: int  # The matches in which the person's pulls had the higher true means.
    luckier: int
    best_streak: int  # Against the Robot: matches in a row that gave away half a win at most.


class LadderRecord(SharedFile[_File]):
    """Each opponent's sets, and the match in progress against it.

    A match counts only if it was followed from its first pull, on a seed that is new. So one from
    a file or an earlier copy never does, and one that was walked away from is still there.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _File({}))

    def sets(self, rung: Rung) -> list[MatchSet]:
        return [MatchSet(rung, tuple(each)) for each in self._body.sets.get(rung.id, [])]

    def open_set(self, rung: Rung) -> MatchSet:
        """The set that the next match to end will join."""
        last = self.sets(rung)[-1:]
        return last[0] if last and last[0].state is SetState.OPEN else MatchSet(rung)

    def set_ending_with(self, rung: Rung, ended: MatchOutcome) -> MatchSet | None:
        """The set as it stood after that match. None if the match does not count."""
        for each in self._body.sets.get(rung.id, []):
            for count, kept in enumerate(each, start=1):
                if kept == ended or (kept.resigned and ended.resigned and kept.seed == ended.seed):
                    return MatchSet(rung, tuple(each[:count]))
        return None

    def is_beaten(self, rung: Rung) -> bool:
        return any(each.state is SetState.WON for each in self.sets(rung))

    def tally(self, rung: Rung) -> WinsAndLosses:
        return WinsAndLosses.of(_matches(self._body, rung))

    def under_earlier_rules(self, rung: Rung) -> EarlierRecord | None:
        if not (played := self._body.earlier.get(rung.id, {}).values()):
            return None
        ended, tally = [each for each in played if not each.resigned], WinsAndLosses.of(played)
        kept_up = (not each.resigned and rounded(each.by_choices, 1) >= -0.5 for each in played)
        streak = max(accumulate(kept_up, lambda run, kept: run + 1 if kept else 0, initial=0))
        return EarlierRecord(
            tally,
            met_the_goal=streak >= 3 if rung.is_perfect else tally.wins > 0,
            better_machines=sum(each.by_choices > 0 for each in ended),
            luckier=sum(round(each.lead - each.by_choices, 9) > 0 for each in ended),
            best_streak=streak,
        )

    @property
    def is_empty(self) -> bool:
        body = self._body
        return not (body.sets or body.unfinished or any(body.earlier.values()))

    def unfinished(self, rung: Rung) -> GameRecord | None:
        """The match that was begun and left, which comes before any other against that rung."""
        left = _unfinished(self._body, rung)
        return GameRecord(match(rung, left.seed), pulls=left.pulls) if left else None

    def awaits(self, game: Game) -> bool:
        """Whether the game is a match that counts, and whose end is not on the record yet."""
        rung = rung_of(game.setup)
        return rung is not None and not game.edited and _counts(self._body, rung, _so_far(game))

    def missed_pulls(self, game: Game) -> tuple[int, ...]:
        """If the game is an earlier copy of an unfinished match, the pulls that it lacks."""
        self.refresh()
        left = _unfinished(self._body, rung) if (rung := rung_of(game.setup)) else None
        is_behind = left and game.hidden and left.goes_on_from(_so_far(game))
        return left.pulls[game.last_round :] if left and is_behind else ()

    def note(self, game: Game) -> bool:
        """Bring the record up to date with the game, and return whether that changed it.

        It is safe to call with any game, and more than once. Call it after a match's first pull.
        """
        if (rung := rung_of(game.setup)) is None or not game.last_round:
            return False
        self.refresh()
        so_far, left = _so_far(game), _unfinished(self._body, rung)
        if game.hidden and left and left.goes_on_from(so_far):
            return False
        if game.edited or not (self.awaits(game) or (left and left.seed == so_far.seed)):
            return False
        self._save(partial(_add, rung=rung, so_far=so_far, ended=outcome(game)))
        return True

    def reset(self) -> None:
        def clear(file: _File) -> None:
            file.earlier, file.sets, file.unfinished = {}, {}, {}

        self._save(clear)


def _so_far(game: Game) -> _Unfinished:
    return _Unfinished(game.setup.seed, tuple(game.players[0].choices[: game.last_round].tolist()))


def _matches(file: _File, rung: Rung) -> list[MatchOutcome]:
    return [each for matches in file.sets.get(rung.id, []) for each in matches]


def _unfinished(file: _File, rung: Rung) -> _Unfinished | None:
    """None too if the file holds a match that cannot be played on."""
    left = file.unfinished.get(rung.id)
    if left is None or not limits.SEED.least <= left.seed <= limits.SEED.most:
        return None
    fits = len(left.pulls) < rung.rounds and set(left.pulls) <= set(range(rung.machines))
    return left if fits else None


def _counts(file: _File, rung: Rung, so_far: _Unfinished) -> bool:
    if left := _unfinished(file, rung):
        return so_far.goes_on_from(left)
    return len(so_far.pulls) <= 1 and all(so_far.seed != m.seed for m in _matches(file, rung))


def _add(file: _File, rung: Rung, so_far: _Unfinished, ended: MatchOutcome | None) -> None:
    if not _counts(file, rung, so_far):
        left = _unfinished(file, rung)
        if not left or left.seed != so_far.seed or (not ended and left.goes_on_from(so_far)):
            return  # Another window was quicker.
        # A copy was resigned or played another way, which showed what the match still hid.
        ended = MatchOutcome(left.seed, (0, 0), (0, 0), resigned=True)
    file.unfinished[rung.id] = so_far
    if ended:
        del file.unfinished[rung.id]
        sets = file.sets.setdefault(rung.id, [])
        if not sets or MatchSet(rung, tuple(sets[-1])).state is not SetState.OPEN:
            sets.append([])
        sets[-1].append(ended)
