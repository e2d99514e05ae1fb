"""What a player has seen: pulls, averages and confidence radii, for a batch of runs."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Floats, Ints, cells_of, largest, operand, smallest
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
    PayoutModel,
)
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.words import ARCADE, HIGHER, LOWER, Direction, Words

_ONE_PULL = operand(1)

Features = Sequence[tuple[float, ...]]  # Hashable: a tuple, or `FeatureRows`.
ONE_KIND_OF_VISITOR: Features = ((1.0,),)  # So a contextual policy plays any world.


@cache
def _inverse_roots(bits: int) -> Floats:
    """1 / √n for every n of so many bits. Looking it up is quicker than working it out."""
    return np.append(np.nan, 1 / np.sqrt(np.arange(1, 2**bits)))


@dataclass(frozen=True)
class Setting:
    """What every player is told before the first round."""

    machines: int
    rounds: int
    payout_model: PayoutModel = field(default_factory=BinaryPayouts)
    batch: int = 1  # Payouts are reported after every so many rounds.
    units: Units = field(default_factory=Units)  # For wording only: payouts arrive scaled.
    names: tuple[str, ...] = ()
    words: Words = ARCADE
    features: Features = ONE_KIND_OF_VISITOR  # A row for each kind of visitor.
    kind_names: tuple[str, ...] = ()  # Empty if no visitors come.
    feature_names: tuple[str, ...] = ()  # Empty unless the features are from a table.
    copies_player: bool = False  # Whether the world runs a copy of the player's policy.
    is_rigged_by_hand: bool = False  # Whether each round waits for a person to set its payouts.

    @property
    def payout(self) -> str:
        """The name of the payouts' kind."""
        return self.payout_model.name

    # Cached, since policies read these in every round.

    @cached_property
    def sigma(self) -> float:
        return self.payout_model.sigma

    @cached_property
    def bounded(self) -> bool:
        """Whether every payout is from 0 to 1."""
        return self.payout_model.bounded

    @cached_property
    def binary(self) -> bool:
        """Whether every payout is 0 or 1."""
        return self.payout_model.binary

    def reported_after(self, t: int) -> int:
        """How many pulls have been reported once round t is over. At the end, all have."""
        return t if t == self.rounds else t - t % self.batch

    @cached_property
    def feature_table(self) -> Floats:
        """Shaped features × kinds."""
        return np.ascontiguousarray(np.asarray(self.features).T)

    @cached_property
    def kinds_are_one_hot(self) -> bool:
        size, kinds = self.feature_table.shape
        return size == kinds and np.array_equal(self.feature_table, np.eye(size))

    @property
    def direction(self) -> Direction:
        """The words for “best”, “better” and so on. To a policy, higher is always better."""
        return self.units.either(HIGHER, LOWER)


class Evidence:
    """The pulls and payouts that a player has seen, in each run of a batch.

    Arrays are shaped machines × runs. `t` is 1 + the payouts that have been reported.

    An untried machine's average is NaN, never 0, and so is its radius.
    `visitor` is each run's kind of visitor, in the round that is being decided or learned.
    `memory` holds whatever else a policy keeps from round to round.
    """

    def __init__(self, setting: Setting, runs: int = 1) -> None:
        shape = (setting.machines, runs)
        self.setting = setting
        self.t = 1
        self.pulls: Ints = np.zeros(shape, np.intp)
        self.totals: Floats = np.zeros(shape)
        self.averages: Floats = np.full(shape, np.nan)
        self.inverse_root_pulls: Floats = np.full(shape, np.nan)
        self.any_untried = True
        self.unreported: Ints | None = None  # Pulls whose payouts are still to come, if any.
        self.visitor: Ints = np.zeros(runs, np.intp)
        self.memory: dict[str, Floats] = {}
        # A long log of pulls. Only its last page is ever written to, so copies share the others.
        self.pages: list[NDArray[np.void]] = []
        self._columns = np.arange(runs)
        self._trusted: tuple[object, object, Ints] = None, None, self._columns

    @classmethod
    def of_pulls(cls, setting: Setting, choices: Ints, rewards: Floats) -> Self:
        """One run's evidence, to the last bit as if each pull had been recorded in turn."""
        seen = cls(setting)
        seen.t += len(choices)
        seen.pulls[:, 0] = np.bincount(choices, minlength=setting.machines)
        seen.totals[:, 0] = np.bincount(choices, rewards, setting.machines)
        np.divide(seen.totals, seen.pulls, out=seen.averages, where=seen.pulls > 0)
        seen.inverse_root_pulls = _inverse_roots(seen.t.bit_length())[seen.pulls]
        seen.any_untried = not seen.pulls.all()
        return seen

    def meet(self, visitor: Ints) -> None:
        self.visitor = visitor

    @property
    def features(self) -> Floats:
        """The features of each run's visitor, shaped features × runs."""
        return self.setting.feature_table.take(self.visitor, axis=1)

    def of_visitor(self, name: str) -> Floats:
        """Each run's own visitor's part of a `memory` that is shaped kinds × machines × runs."""
        return self.memory[name][self.visitor, :, self._columns].T

    def cells(self, choices: Ints) -> Ints:
        """Where each run's chosen machine lies in a flattened machines × runs array."""
        return cells_of(choices, len(self._columns))

    def trust(self, choices: Ints, rewards: Floats, cells: Ints) -> None:
        """Let `record` skip its check for these very arrays, which come straight from a world."""
        self._trusted = choices, rewards, cells

    def record(self, choices: Ints, rewards: Floats) -> Ints:
        """Count one pull in each run, and return its cells."""
        chosen, paid, cells = self._trusted
        if choices is not chosen or rewards is not paid:
            self._refuse_impossible(rewards)
            cells = self.cells(choices)
        all_pulls, all_totals = self.pulls.ravel(), self.totals.ravel()
        all_pulls[cells] = pulls = all_pulls[cells] + _ONE_PULL
        all_totals[cells] = totals = all_totals[cells] + rewards
        self.averages.ravel()[cells] = totals / pulls
        self.inverse_root_pulls.ravel()[cells] = _inverse_roots(self.t.bit_length())[pulls]
        self.any_untried = self.any_untried and not self.pulls.all()
        self.t += 1
        self.unreported = None  # A report brings all that were waiting.
        return cells

    def note_unreported(self, choices: Ints) -> None:
        if self.unreported is None:
            self.unreported = np.zeros_like(self.pulls)
        self.unreported.ravel()[self.cells(choices)] += 1

    @property
    def all_pulls(self) -> Ints:
        """Each machine's pulls, reported or not."""
        return self.pulls if self.unreported is None else self.pulls + self.unreported

    def radii(self, alpha: float) -> Floats:
        """√(2σ²α ln t / T_i), which on payouts in [0, 1] is √(α ln t / (2 T_i))."""
        width = self.setting.sigma * math.sqrt(2 * alpha * math.log(self.t))
        return self.inverse_root_pulls * width

    def copy(self) -> "Evidence":
        twin = copy.copy(self)
        twin.pulls, twin.totals = self.pulls.copy(), self.totals.copy()
        twin.averages = self.averages.copy()
        twin.inverse_root_pulls = self.inverse_root_pulls.copy()
        twin.unreported = None if self.unreported is None else self.unreported.copy()
        twin.memory = {name: array.copy() for name, array in self.memory.items()}
        twin.pages = self.pages[:-1] + [page.copy() for page in self.pages[-1:]]
        return twin

    def _refuse_impossible(self, rewards: Floats) -> None:
        # NaN fails both comparisons.
        if self.setting.bounded:
            if not 0 <= smallest(rewards) <= largest(rewards) <= 1:
                raise InputError(f"A {self.setting.payout_model.title} reward must be from 0 to 1.")
        elif not largest(np.abs(rewards)) < math.inf:
            raise InputError("A reward must be a finite number.")
