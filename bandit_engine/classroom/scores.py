"""The scores that rank a challenge, and how far chance alone moves them on its deal."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import rounded
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.grading import grade
from bandit_engine.policies import Policy
from bandit_engine.rounds.clock import Clock
from bandit_engine.world.environment import Environment
from bandit_engine.world.regret import regret_of_pulls

DECIMALS = 6  # Of a score. Sums of floats differ far below this, and scores that tie must tie.
GIVEN_AWAY_DECIMALS = 2  # Less than a hundredth of a win should not part two students.
PLAYS = 200
_UCB, _THOMPSON = OPPONENTS[:2]


class RankBy(StrEnum):
    """The score by which a challenge is ranked."""

    WINNINGS = "winnings"
    REGRET = "regret"
    GIVEN_AWAY = "given away"

    def cost(self, score: float) -> float:
        """The score, signed so that the least ranks first."""
        return -score if self is RankBy.WINNINGS else score


@dataclass(frozen=True)
class ChanceRange:
    """The scores, best first, between which players fall who differ only by chance."""

    plays: dict[Policy, list[float]]  # Of UCB and of Thompson sampling.
    one_machine: tuple[float, float]  # Keeping to one machine, whichever it happens to be.

    @property
    def one_rule(self) -> tuple[float, float]:
        """Nine in ten plays of Thompson sampling."""
        scores, tail = self.plays[_THOMPSON], PLAYS // 20
        return scores[tail], scores[-1 - tail]

    @property
    def margin(self) -> float:
        return rounded(abs(self.one_rule[0] - self.one_rule[1]), 2)


def rankings(challenge: Challenge) -> list[RankBy]:
    return [by for by in RankBy if by is not RankBy.GIVEN_AWAY or not challenge.why_ungraded]


def usual_ranking(challenge: Challenge) -> RankBy:
    """Given away, where the means were drawn as perfect play assumes."""
    return (
        RankBy.WINNINGS if challenge.why_ungraded or not challenge.is_drawn else RankBy.GIVEN_AWAY
    )


def given_away(challenge: Challenge, choices: Ints, payouts: Floats) -> float:
    graded = grade(choices, payouts, machines=len(challenge.machines), rounds=challenge.rounds)
    return rounded(round(float(graded.given_away.sum()), DECIMALS), GIVEN_AWAY_DECIMALS)


@lru_cache(maxsize=8)
def chance_ranges(challenge: Challenge) -> dict[RankBy, ChanceRange]:
    """Measured on the very payouts that the class is dealt."""
    count, rounds = len(challenge.machines), challenge.rounds
    env = Environment(challenge.machines, challenge.seed, 0, rounds)
    deal = env.draw(slice(None), np.arange(rounds)).astype(np.float64)
    games = {rule: _plays_of_rule(rule, challenge, deal) for rule in (_UCB, _THOMPSON)}
    kept_to_one = [(np.full(rounds, machine), deal[machine]) for machine in range(count)]

    def score(by: RankBy, choices: Ints, payouts: Floats) -> float:
        if by is RankBy.GIVEN_AWAY:
            return given_away(challenge, choices, payouts)
        pulls = np.bincount(choices, minlength=count)
        total = payouts.sum() if by is RankBy.WINNINGS else regret_of_pulls(env.gaps_at(0), pulls)
        return round(float(total), DECIMALS)

    def best_first(by: RankBy, played: list[tuple[Ints, Floats]]) -> list[float]:
        return sorted((score(by, *game) for game in played), key=by.cost)

    ranges = {}
    for by in rankings(challenge):
        plays = {rule: best_first(by, played) for rule, played in games.items()}
        machine = best_first(by, kept_to_one)
        ranges[by] = ChanceRange(plays, (machine[0], machine[-1]))
    return ranges


def _plays_of_rule(rule: Policy, challenge: Challenge, deal: Floats) -> list[tuple[Ints, Floats]]:
    """Each play's choices and payouts. A simulation would deal each play other payouts."""
    setting, plays = challenge.machines.setting(challenge.rounds), np.arange(PLAYS)
    seen, dice = rule.start(setting, PLAYS), Dice(challenge.seed, rule.name, [range(PLAYS)])
    choices, payouts = list[Ints](), list[Floats]()
    draws: Floats | None = None

    def decide() -> Ints:
        nonlocal draws
        draws = rule.draw(seen, dice)
        return dice.pick(rule.decide(seen, draws).candidates)

    def pay(t: int, choice: Ints) -> Floats:
        choices.append(choice)
        payouts.append(deal[choice, seen.pulls[choice, plays]])
        return payouts[-1]

    clock: Clock[Ints, Floats] = Clock(setting)
    clock.play_until(
        challenge.rounds, decide, pay, lambda choice, paid: rule.learn(seen, choice, paid, draws)
    )
    return list(zip(np.array(choices).T, np.array(payouts).T, strict=True))
