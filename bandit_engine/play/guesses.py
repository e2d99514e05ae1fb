"""What a house has guessed of one player's pulls. Never its guess for a pull yet to be reported."""

from dataclasses import dataclass, field

import numpy as np

from bandit_engine.base.arrays import Ints, read_only
from bandit_engine.play.predictability import Predictability, predictability
from bandit_engine.rounds.players import Player
from bandit_engine.world.adversary import Guesser

_RECENT = 60


@dataclass(frozen=True)
class Guesses:
    """A player's score against the house, over the reported rounds up to the cursor."""

    guesser: Guesser
    rounds: int
    caught: int  # In how many of them the house guessed the pull.
    by_chance: float  # How many random pulls escape, on average.
    recent: tuple[int, ...]  # Its guesses in the last of those rounds.
    pulls: Ints = field(compare=False, repr=False)  # All so far, with those not yet reported.
    ending: Predictability | None = None  # At the end of a game against the mind reader.

    @property
    def escaped(self) -> int:
        return self.rounds - self.caught


def guessed_machines(player: Player, start: int, end: int) -> Ints:
    """The house's guess in each of these played rounds: the machine that it set to pay nothing."""
    assert player.payout_table is not None
    guessed: Ints = player.payout_table[start:end].argmin(axis=1)
    return guessed


def guesses_of(player: Player, played: int, reported: int, *, over: bool) -> Guesses | None:
    """None unless the world guesses. `over` is for the last round, even of a resigned game."""
    env = player.env
    if (guesser := env.world.guesser) is None:
        return None
    choices, escaped = player.choices[:reported], int(player.winnings[reported])
    if player.edits.payouts:
        escaped = int(np.count_nonzero(guessed_machines(player, 0, reported) != choices))
    ending = None
    if over and reported and guesser.memory is not None:
        tested = reported == env.rounds and not player.edits
        ending = predictability(choices, escaped, len(env), guesser.memory, tested=tested)
    recent = tuple(guessed_machines(player, max(reported - _RECENT, 0), reported).tolist())
    by_chance = reported * (len(env) - 1) / len(env)
    pulls = read_only(player.choices[:played])
    return Guesses(guesser, reported, reported - escaped, by_chance, recent, pulls, ending)
