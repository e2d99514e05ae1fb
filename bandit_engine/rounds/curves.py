"""How runs unfold over time, in memory that grows with neither rounds nor runs."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.rounds.vectorised_runs import PlayedRounds

_MARKS_AT_A_TIME = 16


@lru_cache(maxsize=16)
def time_marks(rounds: int) -> Ints:
    """The rounds at which curves have a point: fewer than 2,000, ending with the last round.

    Steps grow with time up to a thousandth of the game, so they suit linear and log time alike.
    """
    marks, widest = [0], max(1, rounds // 1000)
    while marks[-1] + 2 * (step := min(max(1, marks[-1] // 100), widest)) <= rounds:
        marks.append(marks[-1] + step)
    return read_only(np.array([*marks[1:], rounds]))


@dataclass(frozen=True)
class Moments:
    """The mean over `count` runs, and the sum of squared deviations from it."""

    count: int
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        """The moments over the last axis. Shifting by one run gives equal runs a spread of 0."""
        shifted = values - values[..., :1]
        offset = shifted.mean(axis=-1, keepdims=True)
        shifted -= offset
        shifted *= shifted
        return cls(values.shape[-1], values[..., 0] + offset[..., 0], shifted.sum(axis=-1))

    def merged(self, other: "Moments") -> "Moments":
        count, shift = self.count + other.count, other.mean - self.mean
        between = shift**2 * (self.count * other.count / count)
        mean = self.mean + shift * (other.count / count)
        return Moments(count, mean, self.squares + other.squares + between)

    @property
    def sd(self) -> Floats | None:
        """The standard deviation of one run's value. None for a single run."""
        return np.sqrt(self.squares / (self.count - 1)) if self.count > 1 else None

    @property
    def se(self) -> Floats | None:
        """The standard error of the mean. None for a single run."""
        return None if (sd := self.sd) is None else sd / self.count**0.5


@dataclass(frozen=True)
class Curves:
    """Regret, best-machine share and reward over time, as moments over the runs.

    `regret` is the total up to each of `rounds`. `best` (the share of pulls that went to a best
    machine, from 0 to 1) and `reward` (per round) are averages over all the rounds since the point
    before, so no round is left out.
    """

    rounds: Ints
    regret: Moments
    best: Moments
    reward: Moments

    def merged(self, other: "Curves") -> "Curves":
        return Curves(
            self.rounds,
            self.regret.merged(other.regret),
            self.best.merged(other.best),
            self.reward.merged(other.reward),
        )


class CurveRecorder:
    """Builds `Curves` as runs are played, one for each slice of the runs in `parts`.

    Time marks are summarised several at a time, which saves most calls into NumPy.
    """

    def __init__(self, rounds: int, parts: Sequence[slice]) -> None:
        self._marks, self._parts, runs = time_marks(rounds), parts, parts[-1].stop
        self._due: list[int] = self._marks.tolist()
        self._since_mark = np.zeros((2, runs))  # The pulls of a best machine, and the reward.
        self._held = np.empty((_MARKS_AT_A_TIME, 3, runs))  # Regret, then those two, at each mark.
        self._means, self._squares = np.empty((2, len(parts), len(self._marks), 3))
        self._rounds = self._marked = self._summarised = 0

    def add(self, played: PlayedRounds) -> None:
        """Record the next rounds of every run."""
        before, start = self._rounds, 0
        self._rounds += len(played.payouts)
        # A row for each new round, after one for what has been added up since the last mark.
        rows = np.empty((len(played.payouts) + 1, *self._since_mark.shape))
        rows[0], rows[1:, 0], rows[1:, 1] = self._since_mark, played.pulled_best, played.payouts
        for mark in self._due[self._marked : bisect_right(self._due, self._rounds)]:
            end, totals = mark - before, self._held[self._marked - self._summarised]
            totals[0] = played.regrets[end - 1]
            np.add.reduce(rows[start : end + 1], out=totals[1:])
            rows[end], start = 0, end
            self._marked += 1
            if self._marked - self._summarised == _MARKS_AT_A_TIME:
                self._summarise()
        np.add.reduce(rows[start:], out=self._since_mark)

    def curves(self, part: int) -> Curves:
        """The curves of one part, up to the latest time mark that was reached."""
        self._summarise()
        marks, at = self._marks[: self._marked], self._parts[part]
        runs, windows = at.stop - at.start, np.diff(marks, prepend=0)
        means, squares = self._means[part, : len(marks)].T, self._squares[part, : len(marks)].T
        best, reward = (Moments(runs, means[i] / windows, squares[i] / windows**2) for i in (1, 2))
        return Curves(marks, Moments(runs, means[0].copy(), squares[0].copy()), best, reward)

    def _summarise(self) -> None:
        latest, held = slice(self._summarised, self._marked), self._marked - self._summarised
        for part, columns in enumerate(self._parts):
            moments = Moments.of(self._held[:held, :, columns])
            self._means[part, latest], self._squares[part, latest] = moments.mean, moments.squares
        self._summarised = self._marked
