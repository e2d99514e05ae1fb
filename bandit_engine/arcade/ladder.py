"""The opponents, easiest first, and the matches against them. See docs/arcade.md for the method."""

from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import Policy, as_policy
from bandit_engine.policies.bayes_optimal import BayesOptimal
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_engine.world.streams import Purpose, splitmix, stream, to_uniform

_ROUNDS = 50
_MACHINES = 5
# The best mean, and how far below it each other lies: near enough that it has to be looked for.
_BEST, _GAP = (0.65, 0.85), (0.25, 0.5)


@dataclass(frozen=True)
class Rung:
    """One opponent on the ladder."""

    id: str  # The stored record uses it, so it never changes.
    name: str
    character: str
    real_name: str
    policy: Policy
    is_perfect: bool = False  # Bayes-optimal, but only on two machines with uniformly drawn means.


RUNGS = (
    Rung(
        "random",
        "Dizzy Dice",
        "Pulls any lever at all, and never looks at what it pays.",
        "Uniform random play (ε-greedy with ε = 1)",
        as_policy("epsilon_greedy:epsilon=1,initial=0"),
    ),
    Rung(
        "explore_then_commit",
        "Stubborn Mule",
        "Tries every machine seven times, picks one, and never changes its mind.",
        "Explore-then-commit",
        as_policy("explore_then_commit:m=7"),
    ),
    Rung(
        "ucb",
        "Hopeful Pup",
        "Thinks the best of any machine that it has hardly tried.",
        "UCB",
        as_policy("ucb:alpha=3"),
    ),
    Rung(
        "epsilon_greedy",
        "Fickle Cat",
        "Has a favourite, but often wanders off on a whim.",
        "ε-greedy",
        as_policy("epsilon_greedy:epsilon=0.4"),
    ),
    Rung(
        "thompson",
        "Lucky Fox",
        "Follows its hunches, and its hunches get better with every pull.",
        "Thompson sampling",
        as_policy("thompson"),
    ),
    Rung(
        "bayes_ucb",
        "Wise Owl",
        "Gives each machine a fair hearing, and not much more.",
        "Bayes-UCB",
        as_policy("bayes_ucb"),
    ),
    Rung(
        "bayes_optimal",
        "Clockwork Robot",
        "Has planned for everything. Nobody beats it on average: can you keep up?",
        "Bayes-optimal play",
        as_policy("bayes_optimal"),
        is_perfect=True,
    ),
)


def match(rung: Rung, seed: int) -> Setup:
    """A duel against the rung. The seed draws the means too, so a rematch needs only a new seed."""
    seed = limits.SEED.check(seed)
    chances = to_uniform(splitmix(stream(seed, Purpose.MEANS), np.arange(_MACHINES)))
    if rung.is_perfect:
        means = chances[:2]
    else:
        best = np.interp(chances[0], (0, 1), _BEST)
        means = np.append(best, best - np.interp(chances[1:], (0, 1), _GAP)).round(2)
    title = f"Against {rung.name}"
    return Setup(Mode.DUEL, Machines(means), (rung.policy,), _ROUNDS, seed, title=title)


def rung_of(setup: Setup) -> Rung | None:
    """The setup's opponent, if it is exactly a match that `match` makes. Otherwise None."""
    for rung in RUNGS:
        if setup.agents == (rung.policy,):
            return rung if replace(match(rung, setup.seed), title=setup.title) == setup else None
    return None


def expected_wins_lost(setting: Setting, choices: Ints, rewards: Floats) -> Floats:
    """The expected wins that a match's choices lost against perfect play, given what was seen.

    On average this is the deficit against perfect play, with little of its luck. The arguments are
    shaped rounds × matches, and the result has one sum for each match.
    """
    each = np.arange(choices.shape[1])
    seen, total = Evidence(setting, len(each)), np.zeros(len(each))
    for choice, reward in zip(choices, rewards, strict=True):
        values = BayesOptimal().scores(seen, None)
        total += values.max(axis=0) - values[choice, each]
        seen.record(choice, reward)
    return total
