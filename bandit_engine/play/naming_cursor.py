"""The person's one guess at the best machine, which ends their game, perhaps early."""

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.play.cursor import GameCursor
from bandit_engine.rounds.players import Player
from bandit_engine.setups import Setup


class NamingCursor(GameCursor):
    """The part of a `Game` that takes the guess. Until it is made, the truth is hidden."""

    def __init__(self, setup: Setup, players: tuple[Player, ...]) -> None:
        super().__init__(setup, players)
        self.guess: int | None = None  # The machine that the person has named as the best.
        self._runs_past_guess = False  # See `follow`.

    @property
    def last_round(self) -> int:
        return self.setup.rounds if self._runs_past_guess else super().last_round

    @property
    def last_round_of_anyone(self) -> int:
        """`last_round`, whoever is followed."""
        return self.last_round if self.guess is None else self.setup.rounds

    @property
    def can_pull(self) -> bool:
        if self.setup.asks_for_guess:
            return self.guess is None and self.round < self.setup.rounds
        return super().can_pull

    @property
    def hidden(self) -> bool:
        return self.guess is None if self.setup.asks_for_guess else super().hidden

    @property
    def wait_for_guess(self) -> str:
        """What to say of anything that must wait for the person's guess. Empty if none is due."""
        if not (self.setup.asks_for_guess and self.guess is None):
            return ""
        machine = self.players[0].env.setting.words.machine
        return f"Name the best {machine} first. Then the game opens up."

    def follow(self, player: int) -> None:
        """Let the cursor range over the rounds of `player`. At the end, it stays at the end.

        That matters only after an early guess, since agents still get the whole budget.

        >>> from bandit_engine import Machines, new_game
        >>> world = Machines([0, 1]).with_goal("name_the_best")
        >>> game = new_game(world, ["even_split"], rounds=10, mode="duel", seed=1)
        >>> game.name_best(0)
        >>> game.follow(1)
        >>> game.round
        10
        """
        followed = self.players[limits.index(player, len(self.players), "players")]
        runs_past_guess = self.guess is not None and followed is not self.person
        if runs_past_guess != self._runs_past_guess:
            was_at_end, self._runs_past_guess = self.round == self.last_round, runs_past_guess
            self._move_to(self.last_round if was_at_end else min(self.round, self.last_round))

    def name_best(self, machine: int) -> None:
        """Make the person's one guess, which ends the game. Pulls that are left go unused.

        >>> from bandit_engine import Machines, new_game
        >>> game = new_game(Machines([0, 1]).with_goal("name_the_best"), mode="practice", seed=1)
        >>> game.pull(0)
        >>> game.name_best(0 if game.snapshot().followed.totals[0] else 1)
        >>> game.guess in game.snapshot().naming.best
        True
        """
        if not self.setup.asks_for_guess:
            raise InputError("Only a person guesses, and only if the goal is to name the best.")
        if self.guess is not None:
            raise InputError("There is only one guess, and it has been made.")
        self.guess = limits.index(machine, len(self.setup.world), "machines")
        self._move_to(self.last_round)

    def resign(self) -> None:
        """End a duel where it stands, unless it ends with a guess.

        >>> from bandit_engine import new_game
        >>> game = new_game([0.3, 0.7], ["ucb"], mode="duel", seed=1)
        >>> game.resign()
        >>> game.can_pull
        False
        """
        if self.wait_for_guess:
            raise InputError("This game ends with a guess, which may come early.")
        super().resign()

    def _refuse_while_hidden(self, reason: str) -> None:
        super()._refuse_while_hidden(self.wait_for_guess or reason)
