"""A game whose agents may include students' own."""

from bandit_engine.game import Game
from bandit_engine.own_games import record_own
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.setups import Setup


def start_game(setup: Setup) -> Game:
    """Like `Game(setup)`, but it first plays each own policy from its file."""
    logs = [record_own(setup, p) if isinstance(p, OwnPolicy) else None for p in setup.agents]
    return Game(setup, logs)
