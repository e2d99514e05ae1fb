"""Small builders that several test files share."""

import io
import pickle
import shlex

import numpy as np

from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.policies.explanation import Move


def evidence(policy, pulls, wins, runs=1, rounds=10_000):
    """What `policy` has seen of Bernoulli machines after so many pulls and wins."""
    seen = policy.start(Setting(len(pulls), rounds), runs)
    dice = Dice(0, policy.name, [range(runs)])
    for machine, (count, won) in enumerate(zip(pulls, wins, strict=True)):
        for pull in range(count):
            rewards = np.full(runs, float(pull < won))
            policy.learn(seen, np.full(runs, machine), rewards, policy.draw(seen, dice))
    return seen


def explain(policy, pulls, wins, choice, draws=None):
    seen = evidence(policy, pulls, wins)
    decision = policy.decide(seen, None if draws is None else np.array(draws)[:, None])
    assert decision.candidates[choice, 0]
    return policy.explain(Move(seen, decision, choice))


def assert_same(actual, expected):
    """NumPy's `assert_equal`, which is slow on thousands of parts, unless every byte agrees."""
    if _bytes_of(actual) != _bytes_of(expected):
        np.testing.assert_equal(actual, expected)


def _bytes_of(value):
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # No memo, so it does not matter which equal parts are one object.
    pickler.dump(value)
    return file.getvalue()


def words(command):
    """Splits a command line at spaces outside quotes. The backslashes of a Windows path stay."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    return list(lexer)
