"""Policies that spend a fixed budget on naming the best machine, and drop rivals in phases."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, average_tex
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import TIE, Decision
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, loop
from bandit_engine.policies.winner import Winner, best_average

_TIE_DECIMALS = round(-math.log10(TIE))


class Cut(NamedTuple):
    """A phase's end. By then each of its `machines` has `pulls` that count, and `kept` stay."""

    last_round: int
    machines: int
    pulls: int
    kept: int


@dataclass(frozen=True)
class Knockout(Policy, ABC):
    """Pulls the remaining machines in turn, and drops the worst at rounds that it plans ahead.

    Each pull draws a lot, and a tie is broken by each machine's latest one.
    """

    topic = "To name the best"
    can_take_over = False  # Another player's history is not made of its phases.
    cannot_wait = "it needs each phase's payouts before the next phase"
    pulls_tex: ClassVar[str]

    @abstractmethod
    def least_rounds(self, setting: Setting) -> int: ...

    @abstractmethod
    def cuts(self, setting: Setting) -> tuple[Cut, ...]: ...

    @abstractmethod
    def _plan(self, move: Move, cut: Cut) -> str:
        """What a phase does, as words that follow “phase 2 of 3”."""

    def _counts(self, seen: Evidence) -> Floats | Ints:
        return seen.pulls

    def _averages(self, seen: Evidence) -> Floats:
        return seen.averages

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if setting.rounds < (least := self.least_rounds(setting)):
            raise InputError(
                f"{self.title} needs at least {least:,} rounds for {setting.machines:,} machines, "
                f"not {setting.rounds:,}."
            )

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        # The round after which a machine was dropped, and 0 while it is still in.
        seen.memory["dropped_after"] = np.zeros(seen.pulls.shape)
        seen.memory["lots"] = np.zeros(seen.pulls.shape)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return False

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return np.where(_remaining(seen), -1.0 * self._counts(seen), -np.inf)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        assert draws is not None
        t, cuts = seen.t, self.cuts(seen.setting)
        cells = seen.record(choices, rewards)
        seen.memory["lots"].ravel()[cells] = draws[-1]
        self._count(seen, cells, rewards)
        # Phases with no new pulls end in the same round.
        ended = _phase_in(cuts, t + 1)
        if ended and cuts[ended - 1].last_round == t:
            self._keep_best(seen, cuts[ended - 1].kept, t)

    def _count(self, seen: Evidence, cells: Ints, rewards: Floats) -> None: ...

    def _keep_best(self, seen: Evidence, kept: int, t: int) -> None:
        remaining = _remaining(seen)
        averages = np.nan_to_num(self._averages(seen), nan=-np.inf).round(_TIE_DECIMALS)
        worst_first = np.lexsort((seen.memory["lots"], averages, remaining), axis=0)
        out = worst_first.argsort(axis=0) < seen.setting.machines - kept
        seen.memory["dropped_after"][out & remaining] = t

    def winner(self, seen: Evidence) -> Winner:
        """The survivor. It is never sure: the budget ends the search, not the evidence."""
        remaining = _remaining(seen)
        best = best_average(np.where(remaining, seen.averages, np.nan), TIE)
        return Winner(best.candidates & remaining, best.sure)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return Belief(
            name=f"Averages, {self._progress(seen)}",
            formula=average_tex(seen.setting),
            estimates=self._averages(seen)[:, 0],
            dropped=~_remaining(seen)[:, 0],
        )

    def _progress(self, seen: Evidence) -> str:
        cuts = self.cuts(seen.setting)
        if (phase := _phase_in(cuts, seen.t)) == len(cuts):
            return "with one left"
        return f"until the cut after {seen.setting.words.round} {cuts[phase].last_round:,}"

    def explain(self, move: Move) -> Explanation:
        cuts, voice = self.cuts(move.seen.setting), move.voice
        if (phase := _phase_in(cuts, move.seen.t)) == len(cuts):
            return Explanation(
                r"\text{machines left} = «1»",
                f"{self.title} has dropped every other {voice.machine}, so it names {move.name} "
                "as the best, and exploits it with what is left of its budget.",
                Motive.EXPLOITS,
            )
        opening = "Phase"
        if phase and cuts[phase - 1].last_round == move.seen.t - 1:
            out = np.flatnonzero(move.seen.memory["dropped_after"] == move.seen.t - 1)
            one = voice.name(int(out[0]), opens=True)
            news = f"{one} is" if len(out) == 1 else f"{len(out)} {voice.machine}s are"
            opening = f"{news} out, and phase"
        plan = f"{opening} {phase + 1} of {len(cuts)} {self._plan(move, cuts[phase])}"
        return Explanation(
            f"{self.pulls_tex} = «{cuts[phase].pulls}»",
            f"{plan}, so {self.title} explores {move.name}.",
            Motive.EXPLORES,
        )


@dataclass(frozen=True)
class SuccessiveRejects(Knockout):
    """Names the best of K machines in n rounds, by dropping the worst in each of K − 1 phases.

    Phase k brings each remaining machine to ⌈(n − K) / (L (K + 1 − k))⌉ pulls, where
    L = ½ + Σ 1/i over i = 2 … K (Audibert, Bubeck and Munos 2010).

    >>> from bandit_engine import Machines, simulate
    >>> world = Machines([9, 5, 1], "gaussian", sigma=0.1)
    >>> [result] = simulate(world, [SuccessiveRejects()], rounds=35, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [15, 12, 8]
    """

    name = "successive_rejects"
    title = "Successive rejects"
    summary = "Aims to name the best machine: drops the worst one after each phase."
    pulls_tex = r"n_k = \left\lceil \frac{n - K}{\ell \, (K + 1 - k)} \right\rceil"

    def least_rounds(self, setting: Setting) -> int:
        return setting.machines + 1

    def cuts(self, setting: Setting) -> tuple[Cut, ...]:
        return _rejections(setting.machines, setting.rounds)

    def _plan(self, move: Move, cut: Cut) -> str:
        voice = move.voice
        return (
            f"brings each of {cut.machines} {voice.machine}s to {voice.pulls(cut.pulls)} "
            "before the worst average goes"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        spare, count = setting.rounds - setting.machines, setting.machines
        target = f"⌈{spare:,} / ({float(_log_bar(count)):.3g} · ({count + 1} − k))⌉"
        return loop(
            setting,
            score=["list the remaining machines with the fewest pulls"],
            choose=["choose one of them at random"],
            update=[
                UPDATE_AVERAGE,
                f"phase k ends when each has {target} pulls",
                "then drop the worst average (ties at random)",
            ],
        )


@dataclass(frozen=True)
class SequentialHalving(Knockout):
    """Names the best of K machines in n rounds, by dropping half in each of L = ⌈log₂ K⌉ phases.

    A phase pulls each of its m machines ⌊n / (mL)⌋ times, and keeps the best ⌈m/2⌉ by those pulls
    alone (Karnin, Koren and Somekh 2013).

    >>> from bandit_engine import Machines, simulate
    >>> world = Machines([9, 7, 3, 1], "gaussian", sigma=0.1)
    >>> [result] = simulate(world, [SequentialHalving()], rounds=40, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [15, 15, 5, 5]
    """

    name = "sequential_halving"
    title = "Sequential halving"
    summary = "Aims to name the best machine: drops the worse half after each phase."
    pulls_tex = r"n_k = \left\lfloor \frac{n}{m \, \lceil \log_2 K \rceil} \right\rfloor"

    def least_rounds(self, setting: Setting) -> int:
        return setting.machines * (setting.machines - 1).bit_length()

    def cuts(self, setting: Setting) -> tuple[Cut, ...]:
        return _halvings(setting.machines, setting.rounds)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = super().start(setting, runs)
        seen.memory.update(counts=np.zeros(seen.pulls.shape), totals=np.zeros(seen.pulls.shape))
        return seen

    def _counts(self, seen: Evidence) -> Floats:
        return seen.memory["counts"]

    def _averages(self, seen: Evidence) -> Floats:
        counts = self._counts(seen)
        return seen.memory["totals"] / np.where(counts > 0, counts, np.nan)

    def _count(self, seen: Evidence, cells: Ints, rewards: Floats) -> None:
        counts, totals = self._counts(seen), seen.memory["totals"]
        cuts, played = self.cuts(seen.setting), seen.t - 1
        # A cut is shown with what decided it: leftover rounds do not count, and the slate is wiped
        # only at the next phase's first pull.
        if played > cuts[-1].last_round:
            return
        if any(cut.last_round == played - 1 for cut in cuts):
            remaining = _remaining(seen)
            counts[remaining] = totals[remaining] = 0
        counts.ravel()[cells] += 1
        totals.ravel()[cells] += rewards

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        total = rf"\text{{{seen.setting.words.total}}}"
        return replace(
            super().belief(seen, decision),
            name=f"Averages of one phase, {self._progress(seen)}",
            formula=rf"{AVERAGE_TEX} = \frac{{{total}_{{i,k}}}}{{T_{{i,k}}}}",
            estimate_name="phase average",
            remembered=self._counts(seen)[:, 0].copy(),
            all_time=seen.averages[:, 0],
        )

    def _plan(self, move: Move, cut: Cut) -> str:
        voice = move.voice
        stay = "the best one stays" if cut.kept == 1 else f"the best {cut.kept} stay"
        return (
            f"gives {voice.pulls(cut.pulls, 'fresh')} to each of {cut.machines} {voice.machine}s "
            f"before {stay}"
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        each = f"⌊{setting.rounds:,} / ({len(self.cuts(setting))} m)⌋"
        return loop(
            setting,
            score=["list the m remaining machines; count this phase's pulls"],
            choose=["choose one with the fewest, at random"],
            update=[
                "update that machine's average in this phase with x",
                f"a phase ends when each has {each} pulls in it",
                "then keep the best ⌈m/2⌉ averages (ties at random)",
            ],
        )


def _remaining(seen: Evidence) -> Bools:
    remaining: Bools = seen.memory["dropped_after"] == 0
    return remaining


def _phase_in(cuts: tuple[Cut, ...], t: int) -> int:
    """Round t's phase, from 0. After the last cut, their number."""
    return bisect_left(cuts, t, key=attrgetter("last_round"))


def _log_bar(machines: int) -> Fraction:
    """½ + ½ + ⅓ + … + 1/K, exactly: a rounded one would tip some ceilings over."""
    return Fraction(1, 2) + sum(Fraction(1, i) for i in range(2, machines + 1))


@lru_cache(maxsize=64)
def _rejections(machines: int, rounds: int) -> tuple[Cut, ...]:
    cuts, played, before = [], 0, 0
    budget = (rounds - machines) / _log_bar(machines)
    for left in range(machines, 1, -1):
        pulls = math.ceil(budget / left)
        played, before = played + left * (pulls - before), pulls
        cuts.append(Cut(played, left, pulls, left - 1))
    return tuple(cuts)


@lru_cache(maxsize=64)
def _halvings(machines: int, rounds: int) -> tuple[Cut, ...]:
    cuts, played, phases = [], 0, (machines - 1).bit_length()
    while machines > 1:
        pulls, kept = rounds // (machines * phases), math.ceil(machines / 2)
        played += machines * pulls
        cuts.append(Cut(played, machines, pulls, kept))
        machines = kept
    return tuple(cuts)
