"""A student's policy in a game: its whole log is played ahead, in another process.

An agent's game does not depend on anybody else's, so nothing is lost by that, and the window
never has to wait for the student's code.
"""

from functools import partial

import numpy as np

from bandit_engine.own.code import OwnCode
from bandit_engine.own.isolation import isolated
from bandit_engine.own.playing import Run
from bandit_engine.own.recording import record
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.processes.tracking import report
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Setup
from bandit_engine.world.dealing import Dealer


def record_own(setup: Setup, own: OwnPolicy) -> Recording:
    """Its game on these machines. An InputError says what went wrong in its file."""
    return isolated(own, partial(_record, setup), report)


def _record(setup: Setup, code: OwnCode) -> Recording:
    dealer = Dealer(setup.machines, setup.seed, range(setup.run, setup.run + 1))
    setting = setup.machines.setting(setup.rounds)
    run = Run(setting, setup.seed, setup.run, dealer, np.array(setup.order))
    return record(code, code.load(setup.seed, setup.run), run)
