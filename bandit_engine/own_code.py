"""Loading a student's file and checking what it returns. This runs in the child process only."""

import sys
import types
from collections.abc import Callable

import numpy as np

from bandit_engine.arrays import Floats, Ints
from bandit_engine.dice import Dice
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.statistics import Evidence, Setting

_MODULE = "own_policy"


class Mistake(Exception):
    """Something wrong that the student's code did not raise itself."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def load(own: OwnPolicy) -> Policy:
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    exec(compile(own.source, own.file_name, "exec"), vars(module))
    kinds = [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Policy) and kind.__module__ == _MODULE
    ]
    if not kinds:
        raise Mistake("it defines no subclass of bandit_engine.Policy")
    kind = kinds[-1]
    if "scores" in kind.__abstractmethods__:
        raise Mistake(f"{kind.__name__} has no method scores(self, seen, draws)")
    # The app words its own explanations, so a student need not write any.
    kind.__abstractmethods__ = frozenset()
    return kind()


class Checked(OwnPolicy):
    """Plays the student's policy, and turns each decision into the record that OwnPolicy replays.

    The student's code has evidence of its own, so a slip in it cannot falsify the regret.
    """

    replay_only = False

    def __init__(self, own: OwnPolicy, beat: Callable[[int], object]) -> None:
        super().__init__(own.file_name)
        self._beat = beat
        self._policy = load(own)
        self._unchecked_scores = self._policy.scores
        vars(self._policy)["scores"] = self._checked_scores

    def __setattr__(self, name: str, value: object) -> None:
        vars(self)[name] = value

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        self._policy.check(setting)
        self._seen = self._policy.start(setting, runs)
        return Evidence(setting, runs)

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        self._beat(seen.t)
        self._draws = self._policy.draw(self._seen, dice)
        decision = self._policy.decide(self._seen, self._draws)
        if (
            np.shape(decision.candidates) != seen.pulls.shape
            or not decision.candidates.any(axis=0).all()
        ):
            raise Mistake("decide must leave at least one candidate machine in each run")
        return np.vstack([decision.scores, decision.candidates])

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        seen.record(choices, rewards)
        self._policy.learn(self._seen, choices.copy(), rewards.copy(), self._draws)
        if self._seen.t != seen.t:
            raise Mistake(
                "learn must call seen.record(choices, rewards) once", self._line_of("learn")
            )

    def _checked_scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        returned, line = self._unchecked_scores(seen, draws), self._line_of("scores")
        shape = (seen.setting.machines, seen.totals.shape[1])
        try:
            scores = np.asarray(returned, np.float64)
        except (TypeError, ValueError):
            raise Mistake("scores must return numbers", line) from None
        if scores.shape != shape:
            got = "nothing" if returned is None else f"the shape {scores.shape}"
            raise Mistake(
                f"scores must return machines × runs, here {shape}, but returned {got}", line
            )
        first_pulls = seen.any_untried and self._policy.tries_each_first(seen.setting)
        if not first_pulls and np.isnan(scores).any():
            machine = int(np.isnan(scores).any(axis=1).argmax()) + 1
            raise Mistake(f"scores returned NaN for machine {machine}", line)
        return scores

    def _line_of(self, method: str) -> int | None:
        code = getattr(getattr(type(self._policy), method), "__code__", None)
        return code.co_firstlineno if code and code.co_filename == self.file_name else None
