"""A person's moves beside what UCB and Thompson sampling would have done knowing the same."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies import UCB, LinearThompson, LinUCB, Thompson
from bandit_engine.policies.explanation import Move
from bandit_engine.processes.tracking import report
from bandit_engine.teach.coin_chances import chances_over_coins
from bandit_engine.world.environment import Environment


@dataclass(frozen=True)
class Review:
    """For each round, the person's choice, and what UCB and Thompson would have done."""

    choices: Ints
    ucb_choices: tuple[tuple[int, ...], ...]  # All of its tied machines.
    thompson_chances: Floats  # Rounds × machines.
    visitors: tuple[str, ...] = ()  # Each round's. With them, both policies are the linear ones.


def review(env: Environment, choices: Ints, rewards: Floats) -> Review:
    if env.visitors is not None:
        return _review_with_visitors(env, env.visitors, choices, rewards)
    ucb, thompson = UCB(), Thompson()
    setting = env.setting
    # Thompson's evidence holds the pulls and averages too, so it serves both.
    seen, dice = thompson.start(setting), Dice(env.seed, "review", [range(1)])
    # Within a batch nothing new is known, so its first round stands for the others.
    known = np.arange(len(choices)) // setting.batch * setting.batch
    reported = int(known.max(initial=0))
    payouts = np.append(setting.units.for_policy(rewards[:reported]), 0)
    ucb_choices, chances = {}, np.empty((reported + 1, len(env)))
    # The person tossed no rounding coins, so the chances are averaged over all tosses.
    if tosses_coins := setting.payout_model.tosses_coins and len(choices):
        chances = chances_over_coins(len(env), choices[: reported + 1], payouts)
    for index in range(len(choices)):
        draws = thompson.draw(seen, dice)
        if index == known[index]:
            ucb_choices[index] = tuple(Move(seen, ucb.decide(seen, None), 0).candidates)
            if not tosses_coins:
                chances[index] = thompson.pull_chances(seen)
        if index < reported:
            thompson.learn(seen, choices[index : index + 1], payouts[index : index + 1], draws)
        report(1)
    by_round = tuple(ucb_choices[index] for index in known.tolist())
    return Review(choices, by_round, chances[known])


def _review_with_visitors(
    env: Environment, visitors: Ints, choices: Ints, rewards: Floats
) -> Review:
    """The person saw each visitor, so the policies beside them must too."""
    ucb, thompson, setting = LinUCB(), LinearThompson(), env.setting
    # The two have the same ridge, and so the same regressions.
    seen = thompson.start(setting)
    payouts = setting.units.for_policy(rewards)
    ucb_choices, chances = [], np.empty((len(choices), len(env)))
    for index in range(len(choices)):
        for learned in range(seen.t - 1, setting.reported_after(index)):
            at = slice(learned, learned + 1)
            seen.meet(visitors[at])
            thompson.learn(seen, choices[at], payouts[at], None)
        seen.meet(visitors[index : index + 1])
        ucb_choices.append(tuple(Move(seen, ucb.decide(seen, None), 0).candidates))
        chances[index] = thompson.pull_chances(seen)
        report(1)
    names = tuple(setting.kind_names[kind] for kind in visitors[: len(choices)])
    return Review(choices, tuple(ucb_choices), chances, names)
