"""A student's policy in a game: its whole log is played ahead, in another process.

An agent's game does not depend on anybody else's, so nothing is lost by that, and the window
never has to wait for the student's code.
"""

from functools import partial

from bandit_engine.own.code import OwnCode
from bandit_engine.own.isolation import isolated
from bandit_engine.own.recording import record
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.processes.tracking import report
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Setup


def record_own(setup: Setup, own: OwnPolicy) -> Recording:
    """Play a student's policy through the whole game. A fault in its file raises InputError."""
    own.check(setup.world.setting(setup.rounds))
    return isolated(own, partial(_record, setup), report)


def _record(setup: Setup, code: OwnCode) -> Recording:
    return record(code, code.load(setup.seed, setup.run), setup.env())
