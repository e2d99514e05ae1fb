"""The even split of an A/B test."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.base import Policy
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, loop


@dataclass(frozen=True)
class EvenSplit(Policy):
    """An A/B test: always pulls a machine with the fewest pulls, whatever the payouts.

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [EvenSplit()], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [50, 50]
    """

    name = "even_split"
    title = "Even split"
    summary = "An A/B test: pulls every machine equally often, whatever they pay."
    can_get_stuck = False

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return -seen.all_pulls.astype(np.float64)

    def explain(self, move: Move) -> Explanation:
        tied = len(move.candidates)
        which = f"picked at random from the {tied} with" if tied > 1 else "which has"
        late = "" if move.seen.unreported is None else ", reported or not"
        return Explanation(
            rf"T_i = \min_j T_j = «{int(-move.score):,}»",
            f"{self.title} ignores the averages, so it explores {move.name}, "
            f"{which} the fewest {move.seen.setting.words.pull}s{late}.",
            Motive.EXPLORES,
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=["count each machine's pulls so far"],
            choose=["choose one with the fewest (ties at random)"],
            update=[UPDATE_AVERAGE],
        )
