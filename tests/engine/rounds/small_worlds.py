"""The smallest world with visitors, and a policy that looks at visitors."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.policies import Greedy
from bandit_engine.policies.explanation import explain_highest_score
from bandit_engine.world.keys import Key, KeySet, whole_number_from
from bandit_engine.world.payouts import as_payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, round_chances
from bandit_engine.world.world import World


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
