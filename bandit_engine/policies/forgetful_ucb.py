"""UCB with a short memory, in the two forms of Garivier and Moulines (2011)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import (
    Belief,
    interval_tex,
)
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision, untried_first
from bandit_engine.policies.explanation import (
    Explanation,
    Motive,
    Move,
    about,
    explain_first_pull,
    explain_highest_score,
)
from bandit_engine.policies.parameters import DISCOUNT, Parameter, ParameterKind, Slider, declare
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop

_ALPHA = Parameter(
    "α",
    "The width of the intervals: a larger α explores more",
    default=1.0,
    most=1000,
    excludes_least=True,
    slider=Slider(0.05, 10, logarithmic=True),
)
_MEAN_TEX = r"\bar{x}_i"
# A count below this is shown as none, since its interval is hundreds of times the payouts' range.
_FADED = 1e-5
_PAGE = 256  # In rounds.
_LONG_WINDOW = 10_000  # A longer one keeps its payouts to 7 digits, which halves its memory.


@dataclass(frozen=True)
class ForgetfulUCB(Policy, ABC):
    """UCB on the pulls that it remembers: N_i of each machine, and n in all."""

    can_get_stuck = False
    estimate_name: ClassVar[str]

    @abstractmethod
    def confidence_terms(self, seen: Evidence) -> tuple[Floats, Floats, Floats]:
        """Each machine's count, average and radius. With no count, the other two are NaN."""

    @abstractmethod
    def total_count(self, seen: Evidence) -> float:
        """n: the pulls that it remembers, of all machines together."""

    def confidence_alpha(self) -> float:
        alpha: float = vars(self)["alpha"]
        return alpha

    def first_remembered(self, seen: Evidence) -> int | None:
        """The earliest round that still counts, if it has a window."""
        return None

    def width(self, seen: Evidence) -> float:
        """The radius after one pull."""
        alpha = self.confidence_alpha()
        return seen.setting.sigma * math.sqrt(2 * alpha * math.log1p(self.total_count(seen)))

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        _, averages, radii = self.confidence_terms(seen)
        return averages + radii

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        scores = self.scores(seen, draws)
        return untried_first(scores, np.isnan(scores), draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        counts, averages, radii = (figures[:, 0] for figures in self.confidence_terms(seen))
        kept = counts >= _FADED
        averages = np.where(kept, averages, np.nan)
        return Belief(
            name=f"Interval from what it remembers, α = {exact(self.confidence_alpha())}",
            formula=interval_tex(_radius_tex(seen.setting), _MEAN_TEX),
            estimates=averages,
            estimate_name=self.estimate_name,
            interval=(averages - radii, averages + radii),
            scores=averages + radii,
            score_name=seen.setting.direction.hopeful_bound,
            remembered=counts * kept,
            all_time=seen.averages[:, 0],
            first_remembered=self.first_remembered(seen),
        )

    def explain(self, move: Move) -> Explanation:
        setting, who, plus = move.seen.setting, self.title, move.direction.plus
        rule = f"{_MEAN_TEX} {plus} {_radius_tex(setting)}"
        if not move.pulls:
            return explain_first_pull(move, who, rule)
        counts, averages, _ = (figures[:, 0] for figures in self.confidence_terms(move.seen))
        count = float(counts[move.choice])
        if count < _FADED:
            how, sign = ("", "=") if move.decision.first_pull else ("all but ", r"\approx")
            return move.explained(
                rf"{rule} \quad \text{{forgotten:}} \;\; N_i {sign} 0",
                f"{who} has {how}forgotten {move.name}, so it explores it again.",
                Motive.EXPLORES,
            )
        top = rf"«{exact(self.confidence_alpha())}» \ln {_count(1 + self.total_count(move.seen))}"
        radius = setting.payout_model.worked_radius_tex(top, _count(count))
        average, result = live(move.as_paid(averages[move.choice])), about(move.as_paid(move.score))
        formula = f"{_MEAN_TEX} {plus} c_i = {average} {plus} {radius} {result}"
        formula += move.in_units(move.score)
        return explain_highest_score(
            move,
            who,
            formula,
            move.direction.hopeful_bound,
            averages,
            self.estimate_name,
            counts_pulls=False,
        )

    def _code(self, setting: Setting, choose: list[str], update: list[str]) -> tuple[CodeLine, ...]:
        radius = setting.payout_model.radius_code(
            f"{exact(self.confidence_alpha())} · ln(1 + Σ pulls)"
        )
        bound = f"bound = average {setting.direction.plus} {radius}"
        return loop(setting, score=[bound], choose=choose, update=update)


@dataclass(frozen=True)
class SlidingUCB(ForgetfulUCB):
    """UCB on the latest `window` rounds only (Garivier and Moulines 2011).

    A larger `alpha` explores more. A machine with no pull in the window is tried again.

    >>> print(SlidingUCB(window=50))
    sliding_ucb:window=50
    """

    name = "sliding_ucb"
    title = "Sliding UCB"
    summary = "UCB on the latest rounds only, so that it notices a change."
    estimate_name = "recent average"

    window: int = declare(
        Parameter(
            "window",
            "How many of the latest rounds it remembers",
            default=200,
            least=1,
            most=1_000_000,
            always_in_label=True,
            kind=ParameterKind.WHOLE,
            slider=Slider(10, 5000, logarithmic=True),
        )
    )
    alpha: float = declare(_ALPHA)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        seen.memory.update(counts=np.zeros(seen.pulls.shape), totals=np.zeros(seen.pulls.shape))
        return seen

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        index, cells = seen.t - 1, seen.record(choices, rewards)
        counts, totals = seen.memory["counts"].ravel(), seen.memory["totals"].ravel()
        if index + self.window < seen.setting.rounds:  # Later pulls never leave the window.
            if index % _PAGE == 0:
                seen.pages.append(np.zeros((_PAGE, len(choices)), self._entry(seen.setting)))
            line = seen.pages[-1][index % _PAGE]
            line["machine"], line["payout"] = choices, rewards
            rewards = line["payout"]  # Exactly what will be taken away.
        counts[cells] += 1
        totals[cells] += rewards
        if (leaving := index - self.window) >= 0:
            line = seen.pages[0][leaving % _PAGE]
            cells = seen.cells(line["machine"].astype(np.intp))
            counts[cells] = left = counts[cells] - 1
            totals[cells] = (totals[cells] - line["payout"]) * (left > 0)
            if (leaving + 1) % _PAGE == 0:
                del seen.pages[0]

    def confidence_terms(self, seen: Evidence) -> tuple[Floats, Floats, Floats]:
        counts = seen.memory["counts"]
        divisors = np.where(counts > 0, counts, np.nan)
        return counts, seen.memory["totals"] / divisors, self.width(seen) / np.sqrt(divisors)

    def total_count(self, seen: Evidence) -> float:
        return min(seen.t - 1, self.window)

    def first_remembered(self, seen: Evidence) -> int:
        return max(1, seen.t - self.window)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        absent = "if it remembers no pull of some machines, choose one of those"
        forget = f"forget the pull of {self.window:,} rounds before"
        return self._code(
            setting, [absent, choose_best(setting, "bound")[1]], ["remember x", forget]
        )

    def _entry(self, setting: Setting) -> np.dtype[np.void]:
        payout = "u1" if setting.binary else "f4" if self.window > _LONG_WINDOW else "f8"
        return np.dtype([("machine", np.min_scalar_type(setting.machines)), ("payout", payout)])


@dataclass(frozen=True)
class DiscountedUCB(ForgetfulUCB):
    """UCB on counts and totals that are multiplied by `gamma` every round.

    A smaller `gamma` forgets sooner, and a larger `alpha` explores more (Garivier and Moulines
    2011). Counts are stored as logarithms, since an idle machine's would underflow.

    >>> print(DiscountedUCB(gamma=0.9))
    discounted_ucb:gamma=0.9
    """

    name = "discounted_ucb"
    title = "Discounted UCB"
    summary = "UCB in which old payouts fade, so that it notices a change."
    estimate_name = "faded average"

    gamma: float = declare(DISCOUNT)
    alpha: float = declare(_ALPHA)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        seen.memory["log_counts"] = np.full(seen.pulls.shape, -np.inf)
        seen.memory["averages"] = np.zeros(seen.pulls.shape)
        return seen

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        log_counts, averages = seen.memory["log_counts"].ravel(), seen.memory["averages"].ravel()
        log_counts += math.log(self.gamma)
        counts = np.exp(log_counts[cells]) + 1
        log_counts[cells] = np.log(counts)
        averages[cells] += (rewards - averages[cells]) / counts

    def confidence_terms(self, seen: Evidence) -> tuple[Floats, Floats, Floats]:
        log_counts, averages = seen.memory["log_counts"], seen.memory["averages"]
        # Radii that would overflow keep their order, so the longest idle machine still wins.
        capped = np.maximum(log_counts, -600)
        counts = np.exp(capped)
        if seen.any_untried:
            averages = np.where(seen.pulls > 0, averages, np.nan)
            log_counts = np.where(seen.pulls > 0, log_counts, np.nan)
        return counts, averages, self.width(seen) * (1 + (capped - log_counts)) / np.sqrt(counts)

    def total_count(self, seen: Evidence) -> float:
        if self.gamma == 1:
            return seen.t - 1
        return -math.expm1((seen.t - 1) * math.log(self.gamma)) / (1 - self.gamma)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        fade = f"multiply every machine's pulls and total by {exact(self.gamma)}"
        add = "add 1 to that machine's pulls, and x to its total"
        return self._code(setting, choose_best(setting, "bound"), [fade, add])


def _radius_tex(setting: Setting) -> str:
    return setting.payout_model.radius_tex(r"\alpha \ln(1 + n)", "N_i")


def _count(count: float) -> str:
    return live(count, 0 if float(count).is_integer() else 2 if count >= 1 else 6)
