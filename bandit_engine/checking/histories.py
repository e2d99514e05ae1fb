"""What a student's policy had seen before each of its choices."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.checking.games import CheckGame
from bandit_engine.policies import Policy

Played = tuple[CheckGame, Ints, Floats]  # With its choices and payouts.


class PullHistory:
    """Games of one size, end to end. An array has a row a machine, and a column a choice."""

    def __init__(self, played: Sequence[Played]) -> None:
        self.games = [game for game, _, _ in played]
        self.machines, self.rounds = len(self.games[0].means), self.games[0].rounds
        self.choices: Ints = np.concatenate([choices for _, choices, _ in played])
        self.payouts: Floats = np.concatenate([payouts for _, _, payouts in played])
        self.t: Ints = np.tile(np.arange(1, self.rounds + 1), len(played))
        self.time: Floats = self.t.astype(np.float64)
        self.numbers: Ints = np.arange(self.machines)[:, None]
        self.chosen: Bools = self.numbers == self.choices
        self.pulls = self.sum_before(self.chosen)
        self.wins = self.sum_before(self.chosen * self.payouts)
        self.untried: Bools = self.pulls == 0
        self.all_tried: Bools = ~self.untried.any(axis=0)

    def __len__(self) -> int:
        return len(self.choices)

    @cached_property
    def averages(self) -> Floats:
        """NaN for an untried machine."""
        averages: Floats = self.wins / np.where(self.untried, np.nan, self.pulls)
        return averages

    @cached_property
    def visitors(self) -> Ints:
        """The kind of visitor at each choice. Games of one size have the same features."""
        if not self.games[0].visitors:
            return np.zeros(len(self), np.intp)
        return np.concatenate([np.asarray(game.environment().visitors) for game in self.games])

    @cached_property
    def features(self) -> Floats:
        """Shaped choices × features."""
        return self.games[0].environment().setting.feature_table.T[self.visitors]

    @property
    def tries_each_first(self) -> bool:
        """Whether every game begins with one pull of each machine."""
        return bool(self.all_tried[self.t > self.machines].all())

    def of_first_games(self, count: int) -> "PullHistory":
        by_game = (each.reshape(-1, self.rounds) for each in (self.choices, self.payouts))
        return PullHistory(list(zip(self.games[:count], *by_game, strict=False)))

    def of_choice(self, values: Floats | Bools) -> Floats:
        """The chosen machine's value in each column."""
        return np.asarray(values[self.choices, np.arange(len(self))], np.float64)

    def sum_before(self, values: Floats | Bools) -> Floats:
        """Each column's sum over the earlier rounds of its game."""
        by_game = values.reshape(len(values), -1, self.rounds).astype(np.float64)
        sums: Floats = (by_game.cumsum(axis=2) - by_game).reshape(values.shape)
        return sums

    def a_round_ago(self, values: Bools) -> Bools:
        earlier: Bools = np.roll(values, 1, axis=-1) & (self.t > 1)
        return earlier

    def as_in_round(self, values: Floats, t: int) -> Floats:
        """Each column holds what its game had in round t."""
        return np.repeat(values[:, min(t, self.rounds) - 1 :: self.rounds], self.rounds, axis=1)

    def estimates(self, step: Callable[[Floats, Floats, Floats, int], Floats]) -> Floats:
        """Estimates that start at 0, and become `step(old, payout, pulls, t)` after a pull."""
        count = len(self.games)
        games, now = np.arange(count), np.zeros((self.machines, count))
        found, pulls = np.empty(self.pulls.shape), self.of_choice(self.pulls) + 1
        for index in range(self.rounds):
            columns = slice(index, None, self.rounds)
            found[:, columns], cells = now, (self.choices[columns], games)
            now[cells] = step(now[cells], self.payouts[columns], pulls[columns], index + 1)
        return found

    def scores_of(self, rule: Policy, t_behind: int = 0) -> Floats:
        """The built-in policy's own scores, had it made these pulls. Its t may lag."""
        seen = rule.start(self.games[0].environment().setting, len(self.games))
        found = np.empty(self.pulls.shape)
        for index in range(self.rounds):
            columns = slice(index, None, self.rounds)
            seen.meet(self.visitors[columns])
            seen.t = max(1, index + 1 - t_behind)
            with np.errstate(all="ignore"):  # ln 1 = 0, in a round that goes to a first pull.
                found[:, columns] = rule.scores(seen, None)
            seen.t = index + 1
            rule.learn(seen, self.choices[columns], self.payouts[columns], None)
        return found


def histories_of(played: Iterable[Played]) -> list[PullHistory]:
    sizes = defaultdict(list)
    for each in played:
        game = each[0]
        features = tuple(tuple(kind.features or ()) for kind in game.visitors)
        sizes[len(game.means), game.rounds, features].append(each)
    return list(map(PullHistory, sizes.values()))
