"""A student's subclass of `Policy`, with a check on what it returns."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.own.classes import is_plain
from bandit_engine.own.code import PlayProgress
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.policies import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.own import OwnPolicy

Answer = TypeVar("Answer")


def plays_many_runs(kind: type) -> bool:
    return bool(getattr(kind, "many_runs_at_once", False)) and not is_plain(kind)


def unnamed(setting: Setting) -> Setting:
    """The setting with numbers for names, since names would give a shuffled machine away."""
    return replace(setting, names=tuple(str(arm + 1) for arm in range(setting.machines)))


class Checked:
    """A student's `Policy` subclass, with checks on what it returns.

    It has evidence of its own, so a slip in its code cannot falsify the regret.
    """

    def __init__(self, kind: type[Policy], setting: Setting, runs: int) -> None:
        if kind.scores is Policy.scores:
            raise CodeMistake(f"{kind.__name__} has no method scores(self, seen, draws)")
        self._kind, self._policy, self._shape = kind, kind(), (setting.machines, runs)
        self._unchecked_scores = self._policy.scores
        vars(self._policy)["scores"] = self._checked_scores
        self._policy.check(setting)
        self._seen = self._policy.start(setting, runs)
        self._draws: Floats | None = None
        self._unreported_draws: deque[Floats | None] = deque()

    def meet(self, visitor: Ints) -> None:
        self._seen.meet(visitor.copy())

    def decide(self, dice: Dice) -> Decision:
        policy, seen = self._policy, self._seen
        if self._kind.draw is not Policy.draw:
            self._draws = _on_copies(policy.draw, seen, dice)
        self._unreported_draws.append(self._draws)
        if self._kind.decide is Policy.decide:
            return policy.decide(seen, self._draws)
        decision = _on_copies(policy.decide, seen, self._draws)
        candidates = decision.candidates
        if np.shape(candidates) != self._shape or not candidates.any(axis=0).all():
            problem = "decide must leave at least one candidate machine in each run"
            raise CodeMistake(problem, self._kind.decide)
        return decision

    def learn(self, choices: Ints, rewards: Floats) -> None:
        t = self._seen.t
        self._policy.learn(self._seen, choices, rewards, self._unreported_draws.popleft())
        if self._seen.t != t + 1:
            raise CodeMistake(
                "learn must call seen.record(choices, rewards) once", self._kind.learn
            )

    def _checked_scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        returned, culprit = _on_copies(self._unchecked_scores, seen, draws), self._kind.scores
        try:
            scores = np.asarray(returned, np.float64)
        except (TypeError, ValueError):
            raise CodeMistake("scores must return numbers", culprit) from None
        if self._shape[1] == 1 and scores.shape == self._shape[:1]:
            scores = scores[:, None]
        if scores.shape != self._shape:
            got = "nothing" if returned is None else f"the shape {scores.shape}"
            problem = f"scores must return machines × runs, here {self._shape}, but returned {got}"
            raise CodeMistake(problem, culprit)
        first_pulls = seen.any_untried and self._policy.tries_each_first(seen.setting)
        if not first_pulls and np.count_nonzero(np.isnan(scores)):
            machine = int(np.isnan(scores).any(axis=1).argmax()) + 1
            raise CodeMistake(f"scores returned NaN for machine {machine}", culprit)
        return scores


def _on_copies(method: Callable[[Evidence, Any], Answer], seen: Evidence, other: object) -> Answer:
    """Call `method` on copies of the arrays, so `s = seen.averages; s += bonus` does no harm."""
    kept = seen.pulls, seen.totals, seen.averages, seen.inverse_root_pulls
    seen.pulls, seen.totals = seen.pulls.copy(), seen.totals.copy()
    seen.averages, seen.inverse_root_pulls = seen.averages.copy(), seen.inverse_root_pulls.copy()
    answer = method(seen, other)
    seen.pulls, seen.totals, seen.averages, seen.inverse_root_pulls = kept
    return answer


class OneRun:
    """Gives a `Policy` subclass the `select_arm` and `update` of a plain class, for one run."""

    def __init__(self, kind: type[Policy], setting: Setting, seed: int, run: int) -> None:
        self._checked = Checked(kind, setting, 1)
        self._dice = Dice(seed, OwnPolicy.name, [range(run, run + 1)])
        self.meet = self._checked.meet

    def select_arm(self) -> int:
        self.decision = self._checked.decide(self._dice)
        arms = self.decision.candidates.nonzero()[0]
        return int(arms[int(self._dice.uniform()[0] * len(arms))])

    def update(self, arm: int, reward: float) -> None:
        self._checked.learn(np.array([arm]), np.array([reward], np.float64))


class ManyRuns(OwnPolicy):
    """The subclass in a `VectorisedRuns`. Each decision becomes the record that OwnPolicy replays.

    `orders` has the machine behind each of the subclass's rows in each run, if they are shuffled.
    """

    is_own = False

    def __init__(
        self, kind: type[Policy], position: PlayProgress, orders: Ints | None = None
    ) -> None:
        super().__init__(kind.__name__)
        self._kind, self._position, self._log = kind, position, bytearray()
        self._rows = None if orders is None else orders.argsort(axis=0)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        self._checked = Checked(
            self._kind, setting if self._rows is None else unnamed(setting), runs
        )
        self._position.begin(self._log, runs)
        return Evidence(setting, runs)

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        self._checked.meet(seen.visitor)
        decision = self._checked.decide(dice)
        parts = [decision.scores, decision.candidates]
        if self._rows is not None:
            parts = [np.take_along_axis(part, self._rows, 0) for part in parts]
        return np.vstack(parts)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        rows = choices.copy() if self._rows is None else self._rows.take(cells)
        self._checked.meet(seen.visitor)
        self._checked.learn(rows, rewards.copy())
        self._log.append(0)
