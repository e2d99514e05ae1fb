"""The table in docs/arcade.md: modelled players on the ladder.

python benchmarks/ladder.py [MATCHES]
"""

import sys

import numpy as np

from bandit_engine.arcade.ladder import RUNGS, expected_wins_lost, match
from bandit_engine.arcade.record import STREAK_NEEDED, MatchOutcome
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import Policy, as_policy
from bandit_engine.world.machines import Machines
from bandit_engine.world.payouts import as_payout

MODELS = ("careful", "flitting", "clinging")


def deal(means: Floats, rounds: int, payout: str = "bernoulli", seed: int = 1) -> Floats:
    """What each machine's n-th pull pays, shaped pulls × machines × matches."""
    chances = np.random.default_rng(seed).random((rounds, *means.shape))
    if payout == "bernoulli":
        return (chances < means) * 1.0
    return as_payout(payout).quantile(means, chances)


def setting_of(dealt: Floats, payout: str = "bernoulli") -> Setting:
    return Machines([0.5] * dealt.shape[1], payout).setting(len(dealt))


def play(player: Policy | str, dealt: Floats, payout: str = "bernoulli") -> tuple[Ints, Floats]:
    """A policy's or a model's choices and payouts, shaped rounds × matches."""
    rounds, machines, count = dealt.shape
    setting, each, rng = setting_of(dealt, payout), np.arange(count), np.random.default_rng(2)
    policy = None if player in MODELS else as_policy(player)
    seen = policy.start(setting, count) if policy else Evidence(setting, count)
    dice, choices, payouts = Dice(3, str(player), [range(count)]), [], []
    choice, paid = rng.integers(machines, size=count), np.ones(count)
    for index in range(rounds):
        if policy:
            draws = policy.draw(seen, dice)
            choice = dice.pick(policy.decide(seen, draws).candidates)
        elif player == "careful":
            guess = (seen.totals + 1) / (seen.pulls + 2)
            hope = np.sqrt(guess * (1 - guess) / (seen.pulls + 3) * (1 - index / rounds))
            choice = (guess + 1.5 * hope + rng.normal(0, 0.02, guess.shape)).argmax(axis=0)
        else:
            stays = (paid if player == "flitting" else seen.totals[choice, each]) > 0
            choice = (choice + ~stays * rng.integers(1, machines, size=count)) % machines
        paid = dealt[seen.pulls[choice, each], choice, each]
        if policy:
            policy.learn(seen, choice, paid, draws)
        else:
            seen.record(choice, paid)
        choices.append(choice)
        payouts.append(paid)
    return np.array(choices), np.array(payouts)


def ladder_deal(rung_number: int, count: int) -> Floats:
    environments = [match(RUNGS[rung_number], seed).env() for seed in range(count)]
    return deal(np.array([env.means_at(0) for env in environments]).T, environments[0].rounds)


def leads(count: int) -> list[dict[str, Floats]]:
    """For each rung, each model's lead over the opponent in each match."""
    deals, found = {False: ladder_deal(0, count), True: ladder_deal(-1, count)}, []
    for rung in RUNGS:
        dealt = deals[rung.is_perfect]
        theirs = play(rung.policy, dealt)[1].sum(axis=0)
        found.append({model: play(model, dealt)[1].sum(axis=0) - theirs for model in MODELS})
    return found


def kept_up(player: str, count: int) -> tuple[float, float]:
    """Against perfect play: the share of matches, and of first attempts at the goal."""
    dealt = ladder_deal(-1, count - count % STREAK_NEEDED)
    costs = expected_wins_lost(setting_of(dealt), *play(player, dealt))
    kept = np.array([MatchOutcome(0, -cost).kept_up for cost in costs])
    return kept.mean(), kept.reshape(-1, STREAK_NEEDED).all(axis=1).mean()


def main(count: int) -> None:
    print("Won / lost, and the average lead:", *MODELS)
    for rung, row in zip(RUNGS, leads(count), strict=True):
        cells = (
            f"{(x > 0).mean():.0%} / {(x < 0).mean():.0%}, {x.mean():+.1f}" for x in row.values()
        )
        print(f"| {rung.name} | {rung.real_name} |", " | ".join(cells), "|")
    for player in (*MODELS, "bayes_ucb"):
        once, thrice = kept_up(player, count)
        print(f"{player} kept up in {once:.0%} of matches, and in {thrice:.0%} of first tries")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
