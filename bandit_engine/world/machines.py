"""The textbook's world: a row of machines whose means never change."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.base.wording import counted, exact, quoted
from bandit_engine.world.calls import Call
from bandit_engine.world.goals import WIN_THE_MOST
from bandit_engine.world.keys import (
    Description,
    Key,
    KeySet,
    list_from,
    number_from,
    reading_key,
    whole_number_from,
)
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.streams import Purpose, splitmix, stream, to_uniform
from bandit_engine.world.world import World

MEANS = Key(
    "means",
    "Means",
    "Each machine's mean, as 0.3, 0,3 or 30%",
    "0.3 0.5 0.7",
    required=True,
    is_list=True,
    metavar="MEAN",
)
NAMES = Key("names", "Names, if you like", "A name for each machine", is_list=True, metavar="NAME")
BATCH = Key(
    "batch", "Rounds between reports", "Payouts are reported only after every N rounds", metavar="N"
)


@dataclass(frozen=True, init=False)
class Machines(World):
    """Machines whose true means never change.

    Args:
        means: Each machine's true mean.
        payout: The payouts' distribution, such as "bernoulli" or "gaussian".
        names: A name for each machine.
        batch: Payouts are reported after every `batch` rounds.
        shape: `sigma=` for Gaussian payouts, or `kappa=` for Beta ones.

    >>> Machines([0.5, -0.25], "gaussian", sigma=1).fixed_gaps.tolist()
    [0.0, 0.75]
    """

    key_sets = (
        KeySet("Fixed means", (MEANS, NAMES)),
        KeySet(
            "Late news",
            (MEANS, replace(BATCH, example="25"), NAMES),
            about="Payouts are reported only now and then, so the pulls between are made blind.",
        ),
    )
    has_plain_means = True

    means: tuple[float, ...]
    payout: Payout
    names: tuple[str, ...]
    batch: int
    goal: str = field(default=WIN_THE_MOST, repr=False)

    def __init__(
        self,
        means: Iterable[float],
        payout: Payout | str = "bernoulli",
        names: Iterable[str] = (),
        *,
        batch: int = 1,
        **shape: float,
    ) -> None:
        kind = as_payout(payout, **shape)
        checked = checked_means(means, kind)
        vars(self).update(means=checked, payout=kind, names=checked_names(names, len(checked)))
        vars(self)["batch"] = limits.BATCH.check(batch)

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        with reading_key(MEANS.name):
            means = means_from(description[MEANS.name], payout)
        with reading_key(NAMES.name):
            names = names_from(description.get(NAMES.name, ()), len(means))
            return cls(means, payout, names, batch=batch_from(description))

    def describe(self) -> dict[str, object]:
        means = {MEANS.name: list(self.means)}
        others = names_described(self) | batch_described(self) | self.goal_described()
        return self.payout.describe() | means | others

    def as_call(self) -> Call:
        named = self.payout.describe() | names_described(self) | batch_described(self)
        return Call("Machines", list(self.means), **named)

    @property
    def fixed_means(self) -> tuple[float, ...]:
        return self.means

    def with_gap(self, gap: float) -> "Machines":
        first = self.means[0]
        widest = first - self.payout.mean_range[0]
        if not 0 <= gap <= widest:
            raise InputError(
                f"The first mean is {exact(first)}, so a gap must be from 0 to {exact(widest)}, "
                f"not {exact(gap)}."
            )
        means = [first] + [first - gap] * (len(self) - 1)
        return Machines(means, self.payout, self.names, batch=self.batch).with_goal(self.goal)


def as_world(machines: World | Iterable[float]) -> World:
    """A world as it is, or Bernoulli machines for a plain list of means."""
    return machines if isinstance(machines, World) else Machines(machines)


def random_machines(count: int, payout: Payout, seed: int) -> Machines:
    """`count` machines with random means, rounded to hundredths."""
    chances = to_uniform(splitmix(stream(seed, Purpose.MEANS), np.arange(count)))
    return Machines(np.round(payout.random_means(chances), 2), payout)


def batch_from(description: Description) -> int:
    with reading_key(BATCH.name):
        return limits.BATCH.check(whole_number_from(description.get(BATCH.name, 1)))


def batch_described(world: World) -> dict[str, object]:
    return {BATCH.name: world.batch} if world.batch > 1 else {}


def names_described(world: World) -> dict[str, object]:
    return {NAMES.name: list(world.names)} if any(world.names) else {}


def means_from(value: object, payout: Payout, key: str = MEANS.name) -> tuple[float, ...]:
    """Parse and check means, from a list or one line of text."""
    if isinstance(value, str):
        return _typed_means(value, payout)
    means = []
    for index, mean in enumerate(list_from(value)):
        with reading_key(f"{key}[{index}]"):
            means.append(number_from(mean, payout.largest_mean))
    return checked_means(means, payout)


@lru_cache(maxsize=4)  # A form reads its thousand means several times for one edit.
def _typed_means(text: str, payout: Payout) -> tuple[float, ...]:
    return checked_means(parse_numbers(text, payout.largest_mean), payout)


def names_from(value: object, machine_count: int) -> list[str]:
    """Parse names from a list or one line of text, where semicolons let a name hold a comma."""
    if isinstance(value, str):
        names = re.split("[;\t\n]" if re.search("[;\t\n]", value) else ",", value)
        while len(names) > machine_count and not names[-1].strip():
            names.pop()
        return names if value.strip() else []
    return list_from(value)


def checked_means(means: Iterable[float], payout: Payout) -> tuple[float, ...]:
    checked = tuple(
        payout.check_mean(checks.real(mean, "A mean")) for mean in checks.items(means, "The means")
    )
    if not checked:
        raise InputError("Give a mean for each machine, such as 0.3 0.5 0.7.")
    return checked


def checked_names(names: Iterable[str], machine_count: int) -> tuple[str, ...]:
    texts = [checks.instance(name, str, "A name") for name in checks.items(names, "names")]
    tidy = tuple(" ".join(name.split()) for name in texts) or ("",) * machine_count
    if len(tidy) != machine_count:
        raise InputError(
            f"Give one name for each machine, or none: this is {counted(len(tidy), 'name')} "
            f"for {counted(machine_count, 'machine')}."
        )
    for name in tidy:
        if len(name) > limits.LONGEST_NAME:
            raise InputError(f"{quoted(name)} is longer than {limits.LONGEST_NAME} characters.")
    return tidy
