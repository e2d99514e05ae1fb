"""A newcomer's game, and its ending in words that need no teacher."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.arcade.game_review import review_game
from bandit_engine.arcade.review_words import account
from bandit_engine.arcade.sets import was_never_tested
from bandit_engine.base import limits
from bandit_engine.base.wording import counted, rounded
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_engine.world.streams import Purpose, splitmix, stream

COINS = 20
GOAL = "One machine wins more often than the others. Win as often as you can with 20 coins."
# Each machine takes one of its chances. They lie well apart.
_CHANCES = ((0.7, 0.8), (0.4, 0.5), (0.1, 0.2))


@dataclass(frozen=True)
class Ending:
    """The summary of a first game."""

    chances: tuple[float, ...]
    headline: str
    sentences: tuple[str, str, str]  # The true chances, the choices, and luck.


def first_game(seed: int) -> Setup:
    picks = splitmix(stream(limits.SEED.check(seed), Purpose.MEANS), np.arange(len(_CHANCES)))
    means = [pair[pick % 2] for pair, pick in zip(_CHANCES, picks.tolist(), strict=True)]
    return Setup(Mode.PRACTICE, Machines(means), (), COINS, seed, shuffle=True)


def ending(game: Game) -> Ending:
    """The summary of a `first_game`, as far as it has been played."""
    person, coins, chances = game.players[0], game.last_round, game.env.means_at(0)
    best, pulled, wins = int(chances.argmax()), person.choices[:coins], int(person.winnings[coins])
    review = review_game(game)
    tried_one = np.unique(pulled).size == 1
    truth = f"Machine {best + 1} was the best: it wins {chances[best]:.0%} of the time."
    if tried_one and pulled[0] == best:
        truth += " You tried no other, so finding it was luck."
    # The review's own figures, so that luck means one thing.
    told, whose = account(review), "Your"
    if was_never_tested(pulled, rounded(float(review.grade.given_away.sum()), 1)):
        whose = "Your first machine kept paying, so your"
    choices = (
        f"On unknown machines, perfect play expects {told.start}. {whose} choices {told.choices}."
    )
    fortune = f"{told.luck.capitalize()}. {told.ending}"
    headline = f"{counted(wins, 'win')} from {counted(coins, 'coin')}"
    return Ending(tuple(chances.tolist()), headline, (truth, choices, fortune))
