"""ε-greedy, with the variations of Sutton and Barto, Reinforcement Learning, chapter 2."""

from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.wording import contrast, exact
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, interval_belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision, highest
from bandit_engine.policies.explanation import (
    Explanation,
    Motive,
    Move,
    best_estimate_clause,
    explain_first_pull,
)
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import FIRST_PULLS, UPDATE_AVERAGE, CodeLine, loop

EPSILON = Parameter(
    "ε", "The chance of a random round", 0.1, 0, 1, always_in_label=True, slider=Slider(0, 1)
)


@dataclass(frozen=True)
class EpsilonGreedy(Policy):
    """Pulls any machine at random with chance `epsilon`, and otherwise the best estimate.

    With `decay`, the chance in round t is min(1, decay / t). `initial` is a starting estimate, in
    place of first pulls, and `step` a constant step size, in place of averaging (Sutton and Barto,
    Reinforcement Learning, chapter 2).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [EpsilonGreedy(epsilon=0)], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [99, 1]
    """

    name = "epsilon_greedy"
    title = "ε-greedy"
    summary = "Pulls any machine at random with chance ε, and otherwise the best average."

    epsilon: float = declare(EPSILON)
    decay: float | None = declare(
        Parameter(
            "C",
            "Uses min(1, C/t) in place of ε",
            None,
            0,
            1e6,
            excludes_least=True,
            slider=Slider(1, 1000, logarithmic=True),
        )
    )
    initial: float | None = declare(
        Parameter(
            "initial",
            "A starting estimate, in place of first pulls",
            None,
            -1000,
            1000,
            slider=Slider(0, 5),
        )
    )
    step: float | None = declare(
        Parameter(
            "step",
            "A constant step, in place of averaging",
            None,
            0,
            1,
            excludes_least=True,
            slider=Slider(0.01, 1, logarithmic=True),
        )
    )

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        initial = np.nan if self.initial is None else self.initial
        seen.memory["estimates"] = np.full(seen.pulls.shape, initial)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return self.initial is None

    def chance(self, t: int) -> float:
        """The chance that round t is a random one."""
        return self.epsilon if self.decay is None else min(1.0, self.decay / t)

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.memory["estimates"]

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        assert draws is not None
        decision = super().decide(seen, draws)
        is_random = draws < self.chance(seen.t)
        if seen.any_untried and self.tries_each_first(seen.setting):
            is_random &= seen.pulls.all(axis=0)
        decision.candidates |= is_random
        return decision

    def pull_chances(self, seen: Evidence) -> Floats:
        greedy = super().decide(seen, None)
        return greedy.chances(at_random=0 if greedy.first_pull else self.chance(seen.t))

    def tied_machines(self, decision: Decision) -> Bools:
        if decision.first_pull:
            return decision.candidates
        # In a random round every machine is a candidate, but that is no tie.
        return decision.candidates & highest(decision.scores)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        estimates = seen.memory["estimates"].ravel()
        if self.step is None:
            estimates[cells] = seen.averages.ravel()[cells]
        else:
            old = estimates[cells]
            estimates[cells] = np.where(np.isnan(old), rewards, old + self.step * (rewards - old))

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        estimates = seen.memory["estimates"][:, 0]
        return replace(interval_belief(seen), scores=estimates, score_name=self._estimate_name)

    def explain(self, move: Move) -> Explanation:
        symbol = AVERAGE_TEX if self._estimate_name == "average" else "Q_i"
        if move.decision.first_pull:
            return explain_first_pull(move, self.title, symbol)
        epsilon = r"\varepsilon" if self.decay is None else r"\varepsilon_t"
        toss, is_random = toss_of(move, self.chance(move.seen.t), epsilon)
        if is_random:
            return explain_random_round(move, self.title, toss, self._estimate_name)
        result = live(move.as_paid(move.score)) + move.in_units(move.score)
        formula = rf"{toss}, \quad {move.direction.max_tex}_i {symbol} = {result}"
        reason = f"This is no random round: {best_estimate_clause(move, self._estimate_name)}"
        if move.pulls == 0:
            sentence = f"{reason}, but that is only its starting guess, so {self.title} explores."
            return move.explained(formula, sentence, Motive.EXPLORES)
        return move.explained(formula, f"{reason}, so {self.title} exploits.", Motive.EXPLOITS)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        chance = exact(self.epsilon) if self.decay is None else f"{exact(self.decay)} / t"
        explore = f"if u < {chance}, choose any machine at random"
        start = ""
        if self.initial is not None:
            start = f" (each starts at {exact(setting.units.mirrored(self.initial))})"
        update = UPDATE_AVERAGE
        if self.step is not None:
            first = " (x itself at first)" if self.initial is None else ""
            update = f"its estimate += {exact(self.step)} · (x − estimate){first}"
        elif self.initial is not None:
            update = "its estimate = the average of its payouts"
        return loop(
            setting,
            score=["draw a coin u between 0 and 1"],
            choose=[
                *([FIRST_PULLS, f"otherwise, {explore}"] if self.initial is None else [explore]),
                f"otherwise choose the {setting.direction.best} {self._estimate_name}{start}",
            ],
            update=[update],
        )

    @property
    def _estimate_name(self) -> str:
        return "average" if self.initial is None and self.step is None else "estimate"

    def _is_stated(self, name: str, parameter: Parameter) -> bool:
        unused = name == "epsilon" and self.decay is not None
        return not unused and super()._is_stated(name, parameter)


def toss_of(move: Move, chance: float, epsilon: str = r"\varepsilon") -> tuple[str, bool]:
    """The round's coin against ε as TeX, and whether it made the round a random one."""
    assert move.decision.draws is not None
    coin = float(move.decision.draws[0, 0])
    coin_text, chance_text = contrast(coin, chance, 3)
    sign = "<" if coin < chance else "≥"
    return f"u = «{coin_text}» {sign} {epsilon} = «{chance_text}»", coin < chance


def explain_random_round(move: Move, who: str, toss: str, estimate_name: str) -> Explanation:
    count = len(move.scores)
    lucky = move.pulls > 0 and move.better_than_choice(move.scores) is None
    return move.explained(
        rf"{toss}, \quad P(i) = \frac{{1}}{{K}} = \frac{{1}}{{«{count}»}}",
        f"The coin u fell below ε, so {who} explores: it picked "
        f"{move.name} at random from all {count}"
        + (f", and by chance hit the best {estimate_name}." if lucky else "."),
        Motive.EXPLORES,
    )
