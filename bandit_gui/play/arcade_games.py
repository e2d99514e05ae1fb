"""Which games the arcade shows, and what it may tell of a match that has ended."""

from dataclasses import dataclass

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import Rung, rung_of
from bandit_engine.arcade.record import MatchOutcome, outcome
from bandit_engine.play.game import Game


@dataclass(frozen=True)
class MatchResult:
    """An ended match. `wins` and `pulls_of_best` are the person's, then the opponent's."""

    rung: Rung
    outcome: MatchOutcome
    rounds: int  # Those that were played.
    chances: tuple[float, ...]  # The true means.
    best: int
    wins: tuple[int, ...]
    pulls_of_best: tuple[int, ...]


def is_arcade_game(game: Game) -> bool:
    """Whether it is an unedited warm-up or match on the ladder."""
    setup = game.setup
    return not game.edited and (setup == first_game(setup.seed) or rung_of(setup) is not None)


def match_result(game: Game) -> MatchResult | None:
    """None unless the game is an unedited match that has ended."""
    rung, ended = rung_of(game.setup), outcome(game)
    if rung is None or ended is None:
        return None
    rounds, chances = game.last_round, game.env.means_at(0)
    best = int(chances.argmax())
    wins = tuple(round(player.winnings[rounds]) for player in game.players)
    pulls = tuple(int((player.choices[:rounds] == best).sum()) for player in game.players)
    return MatchResult(rung, ended, rounds, tuple(chances.tolist()), best, wins, pulls)
