"""How each match on the ladder ended, kept in a file that several windows may share."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bandit_engine.arcade.ladder import Rung, rung_of
from bandit_engine.base.errors import InputError
from bandit_engine.classroom.set_aside import set_aside
from bandit_engine.files.documents import Format, read_document
from bandit_engine.files.saving import write_atomically
from bandit_engine.play.game import Game

FORMAT = Format(
    "bandit-arcade-ladder", version=1, noun="a ladder record", largest=20_000_000, parse=json.loads
)

# Perfect play cannot be beaten on average. Staying this close, over so many matches, is the goal.
CLOSE_ENOUGH, FAIR_TRIAL = 0.5, 10


class Outcome(msgspec.Struct, frozen=True):
    """The person's lead in winnings, and the part of it that is due to choices."""

    lead: float
    by_choices: float
    resigned: bool = False

    @property
    def by_luck(self) -> float:
        return round(self.lead - self.by_choices, 9)


@dataclass(frozen=True)
class Tally:
    """Against one opponent. A resignation is no win, loss or tie."""

    wins: int
    losses: int
    ties: int
    resigned: int
    chose_better: int
    chose_worse: int
    luckier: int
    unluckier: int
    lead: float  # Over the finished matches, less any deficit resigned to perfect play.

    @property
    def played(self) -> int:
        return self.finished + self.resigned

    @property
    def finished(self) -> int:
        return self.wins + self.losses + self.ties

    @property
    def average_lead(self) -> float:
        return self.lead / max(self.finished, 1)

    def meets_the_goal(self, rung: Rung) -> bool:
        if rung.is_perfect:
            return self.finished >= FAIR_TRIAL and self.average_lead >= -CLOSE_ENOUGH
        return self.wins > 0


Matches = dict[str, dict[str, Outcome]]  # By rung, and then by seed.


class _File(msgspec.Struct):
    matches: Matches


def outcome(game: Game) -> Outcome | None:
    """None unless the game is a match on the ladder that has ended and was not edited."""
    if game.hidden or game.edited or rung_of(game.setup) is None:
        return None
    (person, opponent), end = game.players, game.last_round
    lead = float(person.winnings[end] - opponent.winnings[end])
    return Outcome(lead, round(float(opponent.regret[end] - person.regret[end]), 9), game.resigned)


class Record:
    """Each change is made to the file as it then stands, so two windows lose nothing.

    A change that cannot be saved raises an InputError, but holds while the app runs.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._matches: Matches = {}
        self._unsaved: list[Callable[[Matches], object]] = []
        self._damaged = False
        self.refresh()

    def refresh(self) -> None:
        try:
            self._matches, self._damaged = read_document(self._path, FORMAT, _File).matches, False
        except InputError:
            self._damaged = True
        for change in self._unsaved:
            change(self._matches)

    def tally(self, rung: Rung) -> Tally:
        played = self._matches.get(rung.id, {}).values()
        ended = [each for each in played if not each.resigned]
        # Where the average counts, resigning must not wipe out a bad match.
        owed = sum(min(each.lead, 0) for each in played if each.resigned and rung.is_perfect)
        return Tally(
            wins=sum(each.lead > 0 for each in ended),
            losses=sum(each.lead < 0 for each in ended),
            ties=sum(each.lead == 0 for each in ended),
            resigned=len(played) - len(ended),
            chose_better=sum(each.by_choices > 0 for each in ended),
            chose_worse=sum(each.by_choices < 0 for each in ended),
            luckier=sum(each.by_luck > 0 for each in ended),
            unluckier=sum(each.by_luck < 0 for each in ended),
            lead=sum(each.lead for each in ended) + owed,
        )

    def note(self, game: Game) -> bool:
        """Whether it counted. Any game may be offered, as often as is convenient."""
        rung, ended, seed = rung_of(game.setup), outcome(game), str(game.setup.seed)
        if rung is None or ended is None:
            return False
        self.refresh()
        if seed in self._matches.get(rung.id, {}):
            return False
        self._save(lambda matches: matches.setdefault(rung.id, {}).setdefault(seed, ended))
        return True

    def reset(self) -> None:
        self._save(dict.clear)

    def _save(self, change: Callable[[Matches], object]) -> None:
        self._unsaved.append(change)
        self.refresh()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._damaged and self._path.is_file():
                set_aside(self._path)
        except OSError as error:
            raise InputError(f"{self._path} cannot be saved: {error.strerror}.") from None
        document = FORMAT.header | msgspec.to_builtins(_File(self._matches))
        write_atomically(self._path, json.dumps(document).encode())
        self._unsaved.clear()
