"""A student's policy in a game: its whole log is played ahead, in another process.

An agent's game does not depend on anybody else's, so nothing is lost by that, and the window
never has to wait for the student's code.
"""

from collections.abc import Callable
from functools import partial

from bandit_engine.dealing import Deck
from bandit_engine.isolation import isolated
from bandit_engine.players import Agent, Recording, Table
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.setups import Setup
from bandit_engine.tracking import report


def record_own(setup: Setup, own: OwnPolicy) -> Recording:
    """Its game on these machines. An InputError says what went wrong in its file."""
    return isolated(own, partial(_play, setup), report)


def _play(setup: Setup, make: Callable[[int], Policy], progress: object) -> Recording:
    deck = Deck(setup.machines, setup.seed, setup.run, setup.order)
    table = Table(setup.machines.reordered(setup.order), setup.rounds, deck, setup.seed)
    agent = Agent(table, make(setup.seed), 0)
    agent.play_until(setup.rounds)
    return agent.recording()
