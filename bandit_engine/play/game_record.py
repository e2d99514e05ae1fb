"""A game as plain data, for code that asks for a game but must not hold one."""

from dataclasses import dataclass

from bandit_engine.play.game import Game
from bandit_engine.play.own_agents import record_own
from bandit_engine.policies.own import is_own
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Setup


@dataclass(frozen=True)
class GameRecord:
    """A setup, and whatever has been played on it."""

    setup: Setup
    recordings: tuple[Recording | None, ...] = ()  # The agents' logs, in the setup's order.
    pulls: tuple[int, ...] = ()  # The person's.
    resigned: bool = False  # After those pulls, if rounds were left.


def with_own_policies_played(setup: Setup) -> GameRecord:
    """A new game's record, with students' policies played ahead. A fault raises InputError."""
    logs = (record_own(setup, p) if is_own(p) else None for p in setup.agents)
    return GameRecord(setup, tuple(logs))


def game_from(record: GameRecord) -> Game:
    """The game that the record describes, with its cursor after the person's last pull."""
    game = Game(record.setup, record.recordings)
    for machine in record.pulls:
        game.pull(machine)
    if record.resigned:
        game.resign()
    return game
