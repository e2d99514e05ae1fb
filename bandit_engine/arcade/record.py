"""How each match on the ladder ended, kept in a file that several windows may share."""

import json
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import msgspec

from bandit_engine.arcade.ladder import Rung, expected_wins_lost, rung_of
from bandit_engine.base.wording import rounded
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile
from bandit_engine.play.game import Game

FORMAT = Format(
    "bandit-arcade-ladder", version=1, noun="a ladder record", largest=20_000_000, parse=json.loads
)

# Perfect play cannot be beaten on average. The goal is to lose at most this many expected wins to
# it, in this many matches in a row.
CLOSE_ENOUGH, STREAK_NEEDED = 0.5, 3


class MatchOutcome(msgspec.Struct, frozen=True):
    """The person's lead in winnings, and the part of it that is due to choices."""

    lead: float
    by_choices: float
    resigned: bool = False

    @property
    def by_luck(self) -> float:
        return round(self.lead - self.by_choices, 9)

    @property
    def kept_up(self) -> bool:
        return not self.resigned and rounded(self.by_choices, 1) >= -CLOSE_ENOUGH


@dataclass(frozen=True)
class WinsAndLosses:
    """The person's totals against one opponent. A resignation is not a win, a loss or a tie."""

    wins: int
    losses: int
    ties: int
    resigned: int
    chose_better: int
    luckier: int
    lead: float  # Over the finished matches.
    streak: int  # How many of the latest matches in a row were `kept_up`.
    best_streak: int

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
            return self.best_streak >= STREAK_NEEDED
        return self.wins > 0


class _File(msgspec.Struct):
    matches: dict[str, dict[str, MatchOutcome]]  # By rung, and then by seed, in the order of play.


def outcome(game: Game) -> MatchOutcome | None:
    """The match's outcome. None unless the game is a ladder match that has ended, unedited."""
    if game.hidden or game.edited or (rung := rung_of(game.setup)) is None:
        return None
    (person, opponent), end = game.players, game.last_round
    lead = float(person.winnings[end] - opponent.winnings[end])
    by_choices = opponent.regret[end] - person.regret[end]
    if rung.is_perfect:
        pulls = person.choices[:end, None], person.rewards[:end, None]
        [by_choices] = -expected_wins_lost(game.env.setting, *pulls)
    return MatchOutcome(lead, round(float(by_choices), 9), game.resigned)


class LadderRecord(SharedFile[_File]):
    """The stored outcome of each match on the ladder."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _File({}))

    def tally(self, rung: Rung) -> WinsAndLosses:
        played = self._body.matches.get(rung.id, {}).values()
        ended = [each for each in played if not each.resigned]
        streaks = [*accumulate(played, lambda n, each: n + 1 if each.kept_up else 0, initial=0)]
        return WinsAndLosses(
            wins=sum(each.lead > 0 for each in ended),
            losses=sum(each.lead < 0 for each in ended),
            ties=sum(each.lead == 0 for each in ended),
            resigned=len(played) - len(ended),
            chose_better=sum(each.by_choices > 0 for each in ended),
            luckier=sum(each.by_luck > 0 for each in ended),
            lead=sum(each.lead for each in ended),
            streak=streaks[-1],
            best_streak=max(streaks),
        )

    def lacks(self, game: Game) -> bool:
        """Whether it is a match that has ended and counts, but is not on the record."""
        if (rung := rung_of(game.setup)) is None or game.hidden or game.edited:
            return False
        self.refresh()
        return str(game.setup.seed) not in self._body.matches.get(rung.id, {})

    def note(self, game: Game) -> bool:
        """Record the game if it is a new match that counts, and return whether it was recorded.

        It is safe to call with any game, and more than once.
        """
        rung, ended, seed = rung_of(game.setup), outcome(game), str(game.setup.seed)
        if rung is None or ended is None or not self.lacks(game):
            return False
        self._save(lambda file: file.matches.setdefault(rung.id, {}).setdefault(seed, ended))
        return True

    def reset(self) -> None:
        self._save(lambda file: file.matches.clear())
