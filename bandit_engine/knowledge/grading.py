"""Splits a game's wins into what perfect play expects, what the choices gave away, and luck."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.knowledge.perfect_play import value_table

ROUNDING = 1e-12  # Action values this close are tied, as a policy's scores are.


@dataclass(frozen=True, eq=False)
class Grade:
    """A game's pulls, judged by perfect play. Each array has a row for each pull.

    In a whole game, the wins are `expected` − `given_away.sum()` + `luck.sum()`.
    """

    expected: float  # The wins that perfect play expects before the first pull.
    given_away: Floats  # How many fewer the pull could expect than the best one. Never negative.
    luck: Floats  # What its payout added to the expected wins. On average 0, whoever plays.
    action_values: Floats  # For each machine, the wins expected from this round on if it is pulled.

    @property
    def expected_wins(self) -> Floats:
        """Entry n is the final wins to expect after n pulls, with perfect play from there."""
        return np.append(self.expected, self.luck - self.given_away).cumsum()


def grade(choices: Iterable[int], rewards: Iterable[float], *, machines: int, rounds: int) -> Grade:
    """Judge each pull by what the player had seen, if every mean is equally likely from 0 to 1.

    Args:
        choices: The machine of each pull, from 0. There may be fewer than `rounds`.
        rewards: What each pull paid: 0 or 1.
        machines: The number of machines.
        rounds: The length of the game. The most is 100 for two machines, 40 for three, 30 for four
            and 25 for five.

    >>> stubborn = grade([0, 0], [0, 1], machines=2, rounds=2)
    >>> round(stubborn.expected, 3)  # 1/2, and then 2/3 after a win or 1/2 after a loss.
    1.083
    >>> stubborn.given_away.round(3).tolist()  # It stayed on 1/3, and left 1/2 untried.
    [0.0, 0.167]
    """
    for name, count in (("machines", machines), ("rounds", rounds)):
        if not checks.is_whole(count) or abs(count) > 10**18:
            raise checks.refusal(name, "a whole number", count)
    table = value_table(int(machines), int(rounds))
    pulled, won = _checked(choices, rewards, table.machines, table.rounds)
    pulls, wins = records_before(pulled, won, table.machines)
    values = table.values(pulls, wins)
    action_values = table.action_values(pulls[:, :-1], wins[:, :-1]).T
    chosen = action_values[np.arange(len(pulled)), pulled]
    given_away = values[:-1] - chosen
    given_away[given_away <= ROUNDING] = 0
    return Grade(float(values[0]), given_away, won + values[1:] - chosen, action_values)


def records_before(choices: Ints, won: Ints, machines: int) -> tuple[Ints, Ints]:
    """Each machine's pulls and wins before each pull and after the last: machines × (pulls + 1)."""
    is_pulled = np.arange(machines)[:, None] == np.append(-1, choices)
    return is_pulled.cumsum(axis=1), (is_pulled * np.append(0, won)).cumsum(axis=1)


def _as_whole(choice: int) -> int:
    """A column read from a file holds floats, such as 1.0."""
    is_whole = isinstance(choice, float | np.floating) and float(choice).is_integer()
    return int(choice) if is_whole else choice


def _checked(
    choices: Iterable[int], rewards: Iterable[float], machines: int, rounds: int
) -> tuple[Ints, Ints]:
    choices, rewards = checks.items(choices, "choices"), checks.items(rewards, "rewards")
    if len(choices) != len(rewards):
        raise InputError(
            f"Each choice needs one reward, but there are {counted(len(choices), 'choice')} and "
            f"{counted(len(rewards), 'reward')}."
        )
    if len(choices) > rounds:
        raise InputError(f"A game of {counted(rounds, 'round')} has no {len(choices):,} pulls.")
    pulled = [limits.index(_as_whole(choice), machines, "machines") for choice in choices]
    for reward in rewards:
        if not isinstance(reward, bool | np.bool_) and checks.real(reward, "A reward") not in (
            0,
            1,
        ):
            raise checks.refusal("A reward", "0 or 1", reward)
    return np.array(pulled, np.intp), np.array([int(reward) for reward in rewards], np.intp)
