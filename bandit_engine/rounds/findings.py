"""What an experimenter would conclude at the end of each run, and how far that is true."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.policies.winner import Winner
from bandit_engine.world.segments import gaps_of
from bandit_engine.world.world import World

_FIVE_PERCENT_Z = 1.959963984540054


@dataclass(frozen=True)
class Findings:
    """The A/B test measures (winner, bias, significance), stored as sums over runs.

    The arrays have an entry for each machine.
    """

    runs: int
    best_picked: float  # A tie for the winner counts as the chance of picking rightly.
    squared_picks: float
    sure: int  # The runs in which the policy was sure of the machine that it named.
    sure_wrong: int  # Those of them in which it was not a best one.
    sure_rounds: float  # The rounds in which they became sure.
    squared_sure_rounds: float
    tried: Ints
    errors: Floats  # Of the final average, in the runs that tried the machine.
    squared_errors: Floats
    rejections: int | None  # None unless the world `is_testable`.
    wrong_rejections: int  # Those in which the worse machine is ahead.

    @classmethod
    def of(
        cls,
        world: World,
        seed: int,
        runs: range,
        rounds: int,
        pulls: Ints,
        totals: Floats,
        winner: Winner,
    ) -> "Findings | None":
        """The findings from arrays shaped machines × runs. None if the best machine may change.

        With redrawn means a machine differs from run to run, so it has no bias and no test.
        """
        if not world.has_one_ranking:
            return None
        tried, averages, named = pulls > 0, totals / np.maximum(pulls, 1), winner.candidates
        rejects = None
        if (means := world.means_over(rounds)) is None:
            [gaps] = next(world.segments(seed, runs, rounds)).gaps
            tried, errors = np.zeros_like(tried), np.zeros_like(averages)
        else:
            gaps = gaps_of(np.array([means]), world.payout.units).T
            errors = np.where(tried, averages - np.array(means)[:, None], 0)
            if is_testable(world):
                rejects = np.abs(z_scores(pulls, totals)) > _FIVE_PERCENT_Z
        picked = (named & (gaps == 0)).sum(axis=0) / named.sum(axis=0)
        after = np.zeros(0) if winner.sure_after is None else 1.0 * winner.sure_after[winner.sure]
        return cls(
            pulls.shape[1],
            float(picked.sum()),
            float((picked**2).sum()),
            int(winner.sure.sum()),
            int((winner.sure & (picked == 0)).sum()),
            float(after.sum()),
            float((after**2).sum()),
            tried.sum(axis=1),
            errors.sum(axis=1),
            (errors**2).sum(axis=1),
            None if rejects is None else int(rejects.sum()),
            0 if rejects is None else int((rejects & (picked == 0)).sum()),
        )

    @property
    def picked_best(self) -> float:
        return self.best_picked / self.runs

    @property
    def significant(self) -> float | None:
        return None if self.rejections is None else self.rejections / self.runs

    @property
    def wrong_way(self) -> float | None:
        return None if self.rejections is None else self.wrong_rejections / self.runs

    @property
    def picked_best_se(self) -> float | None:
        return self._se(self.best_picked, self.squared_picks)

    @property
    def significant_se(self) -> float | None:
        return None if self.rejections is None else self._se(self.rejections, self.rejections)

    @property
    def wrong_way_se(self) -> float | None:
        wrong = self.wrong_rejections
        return None if self.rejections is None else self._se(wrong, wrong)

    @cached_property
    def bias(self) -> Floats:
        """Each machine's mean final average less its true mean. NaN if no run tried it."""
        return self.errors / np.where(self.tried > 0, self.tried, np.nan)

    @cached_property
    def bias_se(self) -> Floats:
        """The standard error of `bias`. NaN for a machine that fewer than two runs tried."""
        tried = np.where(self.tried > 1, self.tried, np.nan)
        squares = np.maximum(self.squared_errors - self.errors**2 / tried, 0)
        errors: Floats = np.sqrt(squares / (tried - 1) / tried)
        return errors

    def _se(self, total: float, squares: float) -> float | None:
        return standard_error(total, squares, self.runs)


def standard_error(total: float, squares: float, runs: int) -> float | None:
    """Of the mean over `runs` runs, from the sums of their values and of the squares."""
    return math.sqrt(max(squares - total**2 / runs, 0) / (runs - 1) / runs) if runs > 1 else None


def merged_findings(first: Findings | None, second: Findings | None) -> Findings | None:
    if first is None or second is None:
        return None
    return Findings(
        first.runs + second.runs,
        first.best_picked + second.best_picked,
        first.squared_picks + second.squared_picks,
        first.sure + second.sure,
        first.sure_wrong + second.sure_wrong,
        first.sure_rounds + second.sure_rounds,
        first.squared_sure_rounds + second.squared_sure_rounds,
        first.tried + second.tried,
        first.errors + second.errors,
        first.squared_errors + second.squared_errors,
        None if first.rejections is None else first.rejections + (second.rejections or 0),
        first.wrong_rejections + second.wrong_rejections,
    )


def is_testable(world: World) -> bool:
    """Whether a z-test of two rates applies: two machines that pay 0 or 1, at random.

    Replayed rows are one sample, however many runs meet them.
    """
    return len(world) == 2 and world.payout.binary and not world.regret_in_hindsight


def z_scores(pulls: Ints, wins: Floats) -> Floats:
    """Each run's z in the pooled test of two rates. 0 with an untried machine or no variance."""
    counts, pooled = np.maximum(pulls, 1), wins.sum(axis=0) / pulls.sum(axis=0)
    variance = pooled * (1 - pooled) * (1 / counts).sum(axis=0)
    first, second = wins / counts
    error = np.sqrt(np.where(pulls.all(axis=0) & (variance > 0), variance, np.inf))
    scores: Floats = (first - second) / error
    return scores
