"""The evidence late in a long log, without going through its rounds one by one.

It is the same to the last bit, since every sum is taken in the order of the rounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import DiceState
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import Policy
from bandit_engine.policies.bayesian import BayesianPolicy
from bandit_engine.policies.epsilon_greedy import EpsilonGreedy
from bandit_engine.policies.ucb_tuned import UCBTuned


@dataclass(frozen=True)
class AgentState:
    """All of an agent's state after some round that its pulls do not add up to."""

    memory: dict[str, Floats]
    pages: list[NDArray[np.void]]
    dice: DiceState

    def evidence(self, setting: Setting, choices: Ints, rewards: Floats) -> Evidence:
        seen = summed_evidence(None, setting, choices, rewards, None)
        seen.memory, seen.pages = self.memory, self.pages
        return seen


def only_sums(policy: Policy) -> bool:
    """Whether all that it keeps of a machine follows from sums over that machine's pulls."""
    if isinstance(policy, EpsilonGreedy):
        return policy.step is None
    return type(policy).learn in (Policy.learn, BayesianPolicy.learn, UCBTuned.learn)


def summed_evidence(
    policy: Policy | None, setting: Setting, choices: Ints, rewards: Floats, draws: Floats | None
) -> Evidence:
    """For a person, or a policy that keeps `only_sums`. `rewards` are as it learns them."""
    seen = policy.start(setting) if policy else Evidence(setting)
    latest = np.full(setting.machines, -1)
    np.maximum.at(latest, choices, np.arange(len(choices)))
    latest = latest[latest >= 0]
    earlier = np.delete(np.arange(len(choices)), latest)
    machines, paid = choices[earlier], rewards[earlier]

    def successes() -> Floats:
        return paid if setting.binary or draws is None else 1.0 * (draws[earlier, -1, 0] < paid)

    terms: dict[str, Callable[[], Floats]] = {
        "a": successes,
        "b": lambda: 1.0 - successes(),
        "squares": lambda: paid**2,
    }
    for name in terms.keys() & seen.memory.keys():
        np.add.at(seen.memory[name].ravel(), machines, terms[name]())
    np.add.at(seen.totals.ravel(), machines, paid)
    seen.pulls[:, 0] = np.bincount(machines, minlength=setting.machines)
    seen.t += len(earlier)
    # Each machine's last pull is learned as usual, which works out all that follows from the sums.
    for index in latest.tolist():
        pull = choices[[index]], rewards[[index]]
        if policy:
            policy.learn(seen, *pull, None if draws is None else draws[index])
        else:
            seen.record(*pull)
    return seen
