"""A newcomer's game, and its ending in words that need no teacher."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.wording import counted, exact
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_engine.world.streams import Purpose, splitmix, stream

COINS = 20
GOAL = "One machine wins more often than the others. Win as often as you can with 20 coins."
# Each machine takes one of its chances. They lie well apart, and tenths keep the sums exact.
_CHANCES = ((0.7, 0.8), (0.4, 0.5), (0.1, 0.2))


@dataclass(frozen=True)
class Ending:
    """The summary of a first game. The wins are `best_average` − `cost` + `luck`."""

    chances: tuple[float, ...]
    best_average: float
    cost: float
    luck: float
    headline: str
    sentences: tuple[str, str, str]  # The true chances, the choices, and luck.


def first_game(seed: int) -> Setup:
    picks = splitmix(stream(limits.SEED.check(seed), Purpose.MEANS), np.arange(len(_CHANCES)))
    means = [pair[pick % 2] for pair, pick in zip(_CHANCES, picks.tolist(), strict=True)]
    return Setup(Mode.PRACTICE, Machines(means), (), COINS, seed, shuffle=True)


def ending(game: Game) -> Ending:
    """The summary of a `first_game`, as far as it has been played."""
    person, coins, chances = game.players[0], game.last_round, game.env.means_at(0).tolist()
    best = int(np.argmax(chances))
    wins, elsewhere = int(person.winnings[coins]), int((person.choices[:coins] != best).sum())
    best_average, cost = round(coins * chances[best], 1), round(float(person.regret[coins]), 1)
    luck = round(wins - best_average + cost, 1)
    truth = (
        f"Machine {best + 1} was the best: it wins {chances[best]:.0%} of the time. Putting every "
        f"coin in it would bring {_wins(best_average)} on average."
    )
    choices = "You put every coin in it, so your choices cost you nothing."
    if elsewhere:
        choices = (
            f"You put {counted(elsewhere, 'coin')} elsewhere, which costs {_wins(cost)} on average."
        )
    if np.unique(person.choices[:coins]).size > 1:
        choices += " Some of that is the price of finding out."
    fortune = "Luck made no difference this time."
    if luck:
        fortune = (
            f"Good luck added {_wins(luck)}." if luck > 0 else f"Bad luck took {_wins(-luck)}."
        )
    headline = f"{counted(wins, 'win')} from {counted(coins, 'coin')}"
    return Ending(tuple(chances), best_average, cost, luck, headline, (truth, choices, fortune))


def _wins(amount: float) -> str:
    return "1 win" if amount == 1 else f"{exact(amount)} wins"
