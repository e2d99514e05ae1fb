"""How a match ended, and the set of matches in which an opponent is beaten by better play."""

from dataclasses import dataclass
from enum import Enum, auto

import msgspec

from bandit_engine.arcade.ladder import Rung, rung_of
from bandit_engine.base.arrays import Ints
from bandit_engine.base.wording import exact, rounded
from bandit_engine.play.game import Game
from bandit_engine.play.grades import LEVEL_GAP, grade_of

SET_LENGTH = 3
ALLOWANCE = 0.2  # The wins that a whole set may give away against perfect play.


class MatchOutcome(msgspec.Struct, frozen=True):
    """An ended match. Each pair has the person's figure and then the opponent's.

    `given_away` is rounded to tenths, as it is shown, so that every sum on the screen is exact.
    """

    seed: int
    wins: tuple[int, int]
    given_away: tuple[float, float]
    resigned: bool = False

    @property
    def lead(self) -> int:
        """The person's lead in wins, which is `by_play` + `by_luck`."""
        return self.wins[0] - self.wins[1]

    @property
    def by_play(self) -> float:
        return _edge(self.given_away)

    @property
    def by_luck(self) -> float:
        """Only a finished match splits this way."""
        return rounded(self.lead - self.by_play, 1)


class SetState(Enum):
    """Where a set stands for the person."""

    OPEN = auto()
    WON = auto()
    LOST = auto()


@dataclass(frozen=True)
class MatchSet:
    """The matches of one set so far. Whoever gives away fewer wins in all takes it."""

    rung: Rung
    matches: tuple[MatchOutcome, ...] = ()

    @property
    def given_away(self) -> tuple[float, float]:
        yours, theirs = (sum(each.given_away[who] for each in self.matches) for who in (0, 1))
        return round(yours, 1), round(theirs, 1)

    @property
    def by_play(self) -> float:
        return _edge(self.given_away)

    @property
    def resigned(self) -> bool:
        return any(each.resigned for each in self.matches)

    @property
    def state(self) -> SetState:
        """A level set goes on. One against perfect play ends as soon as it is out of reach."""
        if self.resigned or (self.rung.is_perfect and self.given_away[0] > ALLOWANCE):
            return SetState.LOST
        if len(self.matches) < SET_LENGTH:
            return SetState.OPEN
        if self.rung.is_perfect or self.by_play > LEVEL_GAP:
            return SetState.WON
        return SetState.LOST if self.by_play < -LEVEL_GAP else SetState.OPEN


def outcome(game: Game) -> MatchOutcome | None:
    """None unless the game is a ladder match that has ended, unedited."""
    if game.hidden or game.edited or rung_of(game.setup) is None:
        return None
    end = game.last_round
    yours, theirs = (round(player.winnings[end]) for player in game.players)
    costs = [rounded(float(grade_of(each, end).given_away.sum()), 1) for each in game.players]
    return MatchOutcome(game.setup.seed, (yours, theirs), (costs[0], costs[1]), game.resigned)


def was_never_tested(choices: Ints, given_away: float) -> bool:
    """Whether the first machine paid so well that there was never a reason to leave it."""
    return bool((choices == choices[:1]).all()) and given_away <= LEVEL_GAP


def wins_in_words(amount: float) -> str:
    """The size of an amount of wins, which need not be whole."""
    return "1 win" if abs(amount) == 1 else f"{exact(abs(amount))} wins"


def _edge(given_away: tuple[float, float]) -> float:
    return round(given_away[1] - given_away[0], 1)
