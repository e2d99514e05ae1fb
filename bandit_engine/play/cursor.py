"""Where a game stands in its players' logs, and how far it may go."""

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.rounds.players import Player
from bandit_engine.setups import Mode, Setup


class GameCursor:
    """The part of a `Game` that moves through the rounds. A duel hides all but its latest."""

    def __init__(self, setup: Setup, players: tuple[Player, ...]) -> None:
        self.setup, self.players = setup, players
        self.round = 0
        self.resigned = False
        self._furthest_round = 0  # Every agent has played at least this far.

    @property
    def person(self) -> Player | None:
        return self.players[0] if self.setup.mode.has_person else None

    @property
    def last_round(self) -> int:
        """The furthest that the cursor can go without another pull by the person."""
        return self.person.length if self.person else self.setup.rounds

    @property
    def played(self) -> int:
        """The furthest that the cursor has been with these players, up to `last_round`."""
        return min(self._furthest_round, self.last_round)

    @property
    def last_ready_round(self) -> int:
        """The last round that every log already holds. In a reopened game it can pass `played`."""
        logs = [
            *self.players,
            *(player.before_edit for player in self.players if player.before_edit),
        ]
        short = [
            log.last_ready_round - 1 for log in logs if log.last_ready_round < self.setup.rounds
        ]
        return max(self.played, min([self.last_round, *short]))

    @property
    def can_pull(self) -> bool:
        if self.setup.mode is Mode.DUEL:
            return self.hidden and not self.resigned
        return self.person is not None and self.round < self.setup.rounds

    @property
    def hidden(self) -> bool:
        """Whether the truth is hidden, as it is in a duel that has not come to its end.

        A shared challenge stays hidden if it is resigned.
        """
        gave_up = self.resigned and not (self.setup.challenge and self.setup.is_shared)
        over = gave_up or self.last_round == self.setup.rounds
        return self.setup.mode is Mode.DUEL and not over

    def seek(self, round_number: int) -> None:
        """Move the cursor to `round_number`, or as near as it can go. Agents play new rounds.

        >>> from bandit_engine import new_game
        >>> game = new_game([0.3, 0.7], ["ucb"], rounds=50, seed=1)
        >>> game.seek(80)
        >>> game.round
        50
        """
        if not checks.is_whole(round_number):
            raise checks.refusal("A round", "a whole number", round_number)
        if round_number < self.round:
            self._refuse_while_hidden("A duel cannot be rewound until it ends.")
        self._move_to(max(0, min(int(round_number), self.last_round)))

    def resign(self) -> None:
        if self.hidden:
            self.resigned = True

    def _refuse_while_hidden(self, reason: str) -> None:
        if self.hidden:
            raise InputError(reason)

    def _move_to(self, round_number: int) -> None:
        # Agents stay one round ahead, because the screen explains the move that comes next.
        ahead = min(round_number + 1, self.setup.rounds)
        for player in self.players:
            player.play_until(ahead)
            if player.before_edit:
                player.before_edit.play_until(ahead)
        self._furthest_round = max(self._furthest_round, round_number)
        self.round = round_number
