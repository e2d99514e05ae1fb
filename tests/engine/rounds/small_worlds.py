"""The smallest worlds with visitors and with an adversary, and a policy that looks at visitors."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.policies import Greedy
from bandit_engine.policies.explanation import explain_highest_score
from bandit_engine.world.adversary import Adversary
from bandit_engine.world.keys import Key, KeySet, whole_number_from
from bandit_engine.world.payouts import as_payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, round_chances
from bandit_engine.world.world import AdaptiveWorld, World


class Described:
    """Two Bernoulli machines, stored as one key that holds the batch."""

    payout, names = as_payout("bernoulli"), ("", "")

    @classmethod
    def read(cls, description, payout):
        return cls(whole_number_from(description[cls.key_sets[0].keys[0].name]))

    def describe(self):
        return {self.key_sets[0].keys[0].name: self.batch}


def key_sets(name):
    return (KeySet(name, (Key(name, name, name, required=True),)),)


@dataclass(frozen=True)
class TwoKinds(Described, World):
    """Six visitors in ten do best at the first machine, and the others at the second."""

    batch: int = 1
    key_sets = key_sets("two_kinds")
    features = ((1.0, 0.0), (0.0, 1.0))

    def segments(self, seed, runs, rounds):
        for first in range(0, rounds, 7):
            span = range(first, min(first + 7, rounds))
            kinds = (round_chances(seed, Purpose.VISITORS, runs, span) >= 0.6).astype(np.intp)
            means = np.array([[0.8, 0.3], [0.2, 0.7]])[kinds].transpose(0, 2, 1)
            yield Segment(len(span), means, visitors=kinds)


class Guesser(Adversary):
    """The machine that it expects pays 0, and the other 1."""

    def payouts(self, t, predict):
        return 1.0 * (np.arange(2)[:, None] != self.guess(t, predict))

    def observe(self, choices):
        pass


class MindReader(Guesser):
    """It expects the machine that has most often followed the player's last pull."""

    def __init__(self, seed, runs):
        self.seed, self.runs, self.columns = seed, runs, np.arange(len(runs))
        self.last, self.followed = np.full(len(runs), 2), np.zeros((3, len(runs), 2))

    def guess(self, t, predict):
        first, second = self.followed[self.last, self.columns].T
        [coin] = round_chances(self.seed, Purpose.ADVERSARY, self.runs, range(t, t + 1))
        return np.where(first == second, coin < 0.5, second > first)

    def observe(self, choices):
        self.followed[self.last, self.columns, choices] += 1
        self.last = choices


class Copycat(Guesser):
    def guess(self, t, predict):
        return predict()


@dataclass(frozen=True)
class MindReading(Described, AdaptiveWorld):
    batch: int = 1
    key_sets = key_sets("mind_reading")

    def adversary(self, seed, runs):
        return MindReader(seed, runs)


@dataclass(frozen=True)
class Copying(Described, AdaptiveWorld):
    batch: int = 1
    key_sets = key_sets("copying")

    def adversary(self, seed, runs):
        return Copycat()


@dataclass(frozen=True)
class OneHotLinUCB(Greedy):
    """LinUCB with α = 1 and ridge 1. On one-hot features, its matrix is a diagonal."""

    name = "one_hot_linucb"

    def start(self, setting, runs=1):
        seen, shape = super().start(setting, runs), (setting.machines, len(setting.features), runs)
        seen.memory.update(a=np.ones(shape), b=np.zeros(shape))
        return seen

    def tries_each_first(self, setting):
        return False

    def scores(self, seen, draws):
        a, b, x = seen.memory["a"], seen.memory["b"], seen.features
        return (x * b / a).sum(axis=1) + np.sqrt((x / a).sum(axis=1))

    def belief(self, seen, decision):
        upper = self.scores(seen, None)[:, 0]
        means = (seen.features * seen.memory["b"] / seen.memory["a"]).sum(axis=1)[:, 0]
        return Belief("Ridge", "", means, interval=(2 * means - upper, upper), is_for_visitor=True)

    def explain(self, move):
        estimates = self.belief(move.seen, None).estimates
        return explain_highest_score(move, "LinUCB", "x", "score", estimates, "estimate")

    def learn(self, seen, choices, rewards, draws):
        seen.record(choices, rewards)
        pulled = np.arange(seen.setting.machines)[:, None, None] == choices
        seen.memory["a"] += pulled * seen.features
        seen.memory["b"] += pulled * seen.features * rewards
