"""Machines whose means are drawn afresh for each run."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, field, fields
from typing import Self

import scipy

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.world.calls import Call
from bandit_engine.world.goals import WIN_THE_MOST
from bandit_engine.world.keys import (
    Description,
    Key,
    KeySet,
    number_from,
    reading_key,
    whole_number_from,
)
from bandit_engine.world.machines import BATCH, Machines, batch_described, batch_from
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, machine_streams, to_uniform
from bandit_engine.world.world import World

_COUNT = Key("redraw.count", "Machines", "How many means each run draws", "3", required=True)
_DISTRIBUTION = "redraw.distribution"


@dataclass(frozen=True)
class Uniform:
    """A prior for `RedrawnMachines`: each mean is uniform from `low` to `high`.

    >>> machines = RedrawnMachines(3, Uniform(0.4, 0.6))
    >>> all(0.4 <= mean <= 0.6 for mean in machines.of_run(seed=1, run=0).means)
    True
    """

    name = "uniform"
    keys = (
        Key("redraw.low", "From", "The least uniform mean", "0"),
        Key("redraw.high", "To", "The greatest uniform mean", "1"),
    )

    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        vars(self).update(low=checks.real(self.low, "low"), high=checks.real(self.high, "high"))
        if not self.low < self.high:
            raise InputError(f"low ({exact(self.low)}) must be below high ({exact(self.high)}).")

    def check(self, payout: Payout) -> None:
        payout.check_mean(self.low)
        payout.check_mean(self.high)

    def quantile(self, chances: Floats) -> Floats:
        return (self.low + (self.high - self.low) * chances).clip(self.low, self.high)


@dataclass(frozen=True)
class Normal:
    """A prior for `RedrawnMachines` with Gaussian payouts: each mean is N(`mean`, `sd`²).

    >>> RedrawnMachines(10, Normal(0, 2), "gaussian").prior
    Normal(mean=0.0, sd=2.0)
    """

    name = "normal"
    keys = (
        Key("redraw.mean", "Mean", "The centre of normal means", "0"),
        Key("redraw.sd", "SD", "The standard deviation of normal means", "1"),
    )

    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        vars(self).update(mean=checks.real(self.mean, "mean"), sd=checks.real(self.sd, "sd"))
        # These keep every mean that can be drawn within the limit on Gaussian means.
        if not abs(self.mean) <= 100:
            raise InputError(f"mean must be from −100 to 100, not {exact(self.mean)}.")
        if not 0 < self.sd <= 100:
            raise InputError(f"sd must be above 0 and at most 100, not {exact(self.sd)}.")

    def check(self, payout: Payout) -> None:
        if payout.bounded:
            raise InputError(
                f"Normal means can fall outside 0 to 1, so they need Gaussian payouts, "
                f"not {payout.title}."
            )

    def quantile(self, chances: Floats) -> Floats:
        return self.mean + self.sd * scipy.special.ndtri(chances)


_PRIORS: dict[str, type[Uniform | Normal]] = {Uniform.name: Uniform, Normal.name: Normal}
_ANY_CHANCE = Uniform()


@dataclass(frozen=True, init=False)
class RedrawnMachines(World):
    """Machines whose true means are drawn anew in each run. Every policy meets the same draws.

    Args:
        count: The number of machines.
        prior: The distribution of each mean: `Uniform(low, high)` or `Normal(mean, sd)`.
        payout, batch, shape: As for `Machines`.

    >>> len(RedrawnMachines(10, Normal(0, 1), "gaussian"))
    10
    """

    key_sets = tuple(
        KeySet(f"Redrawn: {name}", (_COUNT, *prior.keys, BATCH), {_DISTRIBUTION: name})
        for name, prior in _PRIORS.items()
    )
    counts_by_rank = True

    prior: Uniform | Normal
    payout: Payout
    names: tuple[str, ...]
    batch: int
    goal: str = field(default=WIN_THE_MOST, repr=False)

    def __init__(
        self,
        count: int,
        prior: Uniform | Normal = _ANY_CHANCE,
        payout: Payout | str = "bernoulli",
        *,
        batch: int = 1,
        **shape: float,
    ) -> None:
        kind, count = as_payout(payout, **shape), limits.SIMULATION_MACHINES.check(count)
        if not isinstance(prior, Uniform | Normal):
            raise checks.refusal("prior", "Uniform(low, high) or Normal(mean, sd)", prior)
        prior.check(kind)
        vars(self).update(
            prior=prior, payout=kind, names=("",) * count, batch=limits.BATCH.check(batch)
        )

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        count = limits.SIMULATION_MACHINES.check(whole_number_from(description[_COUNT.name]))
        prior, given = _PRIORS[str(description[_DISTRIBUTION])], {}
        for key, each in zip(prior.keys, fields(prior), strict=True):
            if key.name in description:
                with reading_key(key.name):
                    given[each.name] = number_from(description[key.name], payout.largest_mean)
        with reading_key("redraw"):
            return cls(count, prior(**given), payout, batch=batch_from(description))

    def describe(self) -> dict[str, object]:
        prior = {f"redraw.{name}": value for name, value in asdict(self.prior).items()}
        own = {_COUNT.name: len(self), _DISTRIBUTION: self.prior.name}
        return self.payout.describe() | own | prior | batch_described(self) | self.goal_described()

    def as_call(self) -> Call:
        prior = Call(type(self.prior).__name__, *astuple(self.prior))
        named = self.payout.describe() | batch_described(self)
        return Call("RedrawnMachines", len(self), prior, **named)

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        yield Segment(rounds, self._means(seed, runs)[None])

    def of_run(self, seed: int, run: int) -> Machines:
        means = self._means(seed, range(run, run + 1))[:, 0].tolist()
        return Machines(means, self.payout, batch=self.batch).with_goal(self.goal)

    @property
    def lost_assumption(self) -> str:
        return "the gaps differ from run to run"

    @property
    def has_uniform_prior(self) -> bool:
        return self.payout.bounded and self.prior == _ANY_CHANCE and self.batch == 1

    def _means(self, seed: int, runs: range) -> Floats:
        words = machine_streams(seed, Purpose.REDRAWN_MEANS, len(self), runs)
        return self.prior.quantile(to_uniform(words))
