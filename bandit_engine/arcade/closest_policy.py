"""Which rule would most likely have made a player's choices."""

import math

import numpy as np

from bandit_engine.arcade.player_beliefs import PlayerBeliefs
from bandit_engine.base.arrays import Floats

RANDOM = "a player who picks at random"
GREEDY = "Greedy, which always takes the best average so far"
EPSILON_GREEDY = "ε-greedy, which takes the best average but now and then picks at random"
UCB = "UCB, which gives whatever it has tried least the benefit of the doubt"
THOMPSON = "Thompson sampling, which picks each about as often as it might be the best"

_CLEAR = math.log(50)  # How much likelier than every rival the winner must be.
_BEYOND_DOUBT = math.log(1000)


def closest_policy(beliefs: PlayerBeliefs, *, slipped: bool) -> tuple[str, int] | None:
    """The likeliest rule, and the index of the round that best shows it. None if it is unclear."""
    choices, count = beliefs.choices, beliefs.setting.machines

    def fit(chances: Floats, *slips: float) -> Floats:
        """Each round's log-likelihood, if a share of the rounds is random: the best such share."""
        return max((np.log((1 - slip) * chances + slip / count) for slip in slips), key=np.sum)

    def highest(scores: Floats) -> Floats:
        tied = scores >= scores.max(axis=1, keepdims=True) - 1e-12
        return beliefs.of(tied / tied.sum(axis=1, keepdims=True), choices)

    greedy = highest(np.where(beliefs.tried, beliefs.averages, np.inf))
    before = np.roll(choices, 1)
    stays, moves = (choices == before) * 1.0, (choices != before) / (count - 1)
    rules = {
        RANDOM: fit(greedy, 1),
        GREEDY: fit(greedy, 0.002),
        EPSILON_GREEDY: fit(greedy, 0.1, 0.2, 0.4),
        UCB: max((fit(highest(beliefs.upper_bounds(a)), 0.02, 0.2) for a in (1, 3, 4)), key=np.sum),
        THOMPSON: fit(beliefs.of(beliefs.chances_of_best, choices), 0.02),
    }
    if beliefs.setting.payout_model.tosses_coins:  # Thompson sampling then wanders more.
        chances = beliefs.of(beliefs.as_wins(np.zeros(count)).chances_of_best, choices)
        rules[THOMPSON] = max(rules[THOMPSON], fit(chances, 0.02, 0.2, 0.5), key=np.sum)
    # Habits that no rule has. Without them, one of the rules would be named for want of a better.
    habits = [
        fit(stays, 0.05, 0.2, 0.5),
        fit((choices == (before + 1) % count) * 1.0, 0.05, 0.3),
        fit((choices == (before - 1) % count) * 1.0, 0.05, 0.3),
    ]
    if beliefs.setting.binary and beliefs.setting.batch == 1:
        habits.append(fit(np.where(np.roll(beliefs.payouts, 1) > 0, stays, moves), 0.05, 0.3))
    name = max(rules, key=lambda rule: rules[rule].sum())
    best = rules.pop(name)
    evidence = best - max([*rules.values(), *habits], key=np.sum)
    needed = _CLEAR
    if name == RANDOM and not slipped:  # Naming it is a criticism, and no remark backs it up.
        needed = math.inf if beliefs.setting.payout_model.tosses_coins else _BEYOND_DOUBT
    return (name, int(evidence.argmax())) if evidence.sum() >= needed else None
