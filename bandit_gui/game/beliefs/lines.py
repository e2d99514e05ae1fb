"""What the belief chart adds where one feature varies: each machine's line, band and pulls."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import figure
from bandit_engine.knowledge.feature_axis import MOST_MACHINES, FeatureAxis
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.play.snapshots import Snapshot, Truth

_MOST_DOTS = 200  # Each machine has an equal share of them, for its latest pulls.
_MOST_TRUE_MEANS = 40
_POINTS = 25
_MARGIN = 0.06  # Beyond the first and the last kind, as a share of the distance between them.
_CURVE_REACH = 2.5  # In standard deviations. Few draws lie further out.


class Band(NamedTuple):
    """Lines and their half-widths, shaped points × machines."""

    centres: Floats
    halves: Floats


class Dots(NamedTuple):
    """One machine's latest pulls. Those that would lie on each other are one dot, with a count."""

    values: Floats
    payouts: Floats
    counts: Ints


@dataclass(frozen=True)
class FittedLines:
    """A snapshot's fit against the one feature. A “value” is a value of that feature."""

    name: str  # Of the feature.
    ends: tuple[float, float]  # The least and the greatest value of any kind.
    today: float
    values: Floats  # The points at which the bands are worked out.
    band: Band
    at_ends: Band
    ghost: Band | None  # Before the last report.
    updated: frozenset[int]  # The machines in that report.
    dots: tuple[Dots, ...]
    dots_each: int | None  # None while every pull has its dot.
    is_batched: bool
    last_pull: tuple[int, float, float] | None  # Its machine, value and payout.
    truth: tuple[Floats, Floats] | None  # Values, and the means there: kinds × machines.

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self | None:
        seen, visit, setting = snapshot.followed, snapshot.visit, snapshot.setting
        fit = seen.belief.fit
        if fit is None or visit is None or setting.machines > MOST_MACHINES:
            return None
        if (axis := FeatureAxis.of(setting)) is None:
            return None
        low, high = float(axis.values.min()), float(axis.values.max())
        margin = _MARGIN * (high - low)
        values = np.linspace(low - margin, high + margin, _POINTS)
        features, reported = axis.features_at(values), int(seen.pulls.sum())
        choices, last = seen.choices[:reported], reported - 1
        ghost, last_pull = None, None
        if reported:
            value = float(axis.values[visit.kinds[last]])
            last_pull = int(choices[last]), value, float(seen.rewards[last])
        if earlier := earlier_fit(snapshot):
            ghost = Band(*earlier.at(features))
        most = _MOST_DOTS // setting.machines // 10 * 10
        latest = (np.flatnonzero(choices == m)[-most:] for m in range(setting.machines))
        return cls(
            setting.feature_names[axis.index] if setting.feature_names else "feature",
            (low, high),
            float(axis.values[visit.about]),
            values,
            Band(*fit.at(features)),
            Band(*fit.at(axis.features_at(np.array([low, high])))),
            ghost,
            updated_machines(snapshot),
            tuple(_dots(axis.values[visit.kinds[at]], seen.rewards[at]) for at in latest),
            most if seen.pulls.max() > most else None,
            setting.batch > 1,
            last_pull,
            _true_means(snapshot, axis, visit.about),
        )

    def heights(self, *, with_curves: bool) -> Floats:
        """What the axis must hold, whoever visits. So it stays still as visitors come and go."""
        centres, halves = self.band
        reach = halves * (_CURVE_REACH if with_curves else 1)
        parts = [centres - reach, centres + reach]
        if self.ghost:
            parts += [
                self.ghost.centres - self.ghost.halves,
                self.ghost.centres + self.ghost.halves,
            ]
        if self.truth:
            parts.append(self.truth[1])
        return np.concatenate([part.ravel() for part in parts])

    @property
    def payouts(self) -> Floats:
        return np.concatenate([dots.payouts for dots in self.dots])

    def legend(self) -> list[tuple[str, str]]:
        """The legend's swatches and words."""
        return [
            ("line", "fitted line"),
            ("upright", f"this visitor's {self.name}"),
            ("speck", f"last {self.dots_each} pulls" if self.dots_each else "pulls"),
            ("ghost", "before the last report" if self.is_batched else "before the last pull"),
        ]

    def describe(self, machine: int) -> str:
        """One machine's line and band, in words."""
        centres, halves = (part[:, machine].tolist() for part in self.at_ends)
        first, last = (
            f"{figure(centre, 2)} at {self.name} {feature_text(value)}"
            for centre, value in zip(centres, self.ends, strict=True)
        )
        words = f"fitted line from {first} to {last}"
        if any(halves):
            widths = " and ".join(figure(2 * half, 2) for half in halves)
            words += f", with a band {widths} wide there"
        return f"{words}; this visitor's {self.name} is {feature_text(self.today)}"


def earlier_fit(snapshot: Snapshot) -> LinearFit | None:
    """The fit before the last report, with a band only if today's has one."""
    fit, earlier = snapshot.followed.belief.fit, snapshot.followed.earlier_fit
    return fit and earlier and replace(earlier, multiplier=fit.multiplier)


def updated_machines(snapshot: Snapshot) -> frozenset[int]:
    """The machines whose fits the last report changed."""
    seen, batch = snapshot.followed, snapshot.setting.batch
    reported = int(seen.pulls.sum())
    return frozenset(seen.choices[max(reported - 1, 0) // batch * batch : reported].tolist())


@lru_cache(maxsize=64)
def feature_text(value: float) -> str:
    return figure(value, 0) if abs(value) >= 100 else f"{value + 0:.3g}".replace("-", "−")


def _dots(values: Floats, payouts: Floats) -> Dots:
    places, counts = np.unique(values + 1j * payouts, return_counts=True)
    return Dots(places.real, places.imag, counts)


def _true_means(snapshot: Snapshot, axis: FeatureAxis, today: int) -> tuple[Floats, Floats] | None:
    """Of many kinds, today's and some that are spread evenly in the order of their values."""
    if not isinstance(truth := snapshot.truth, Truth) or truth.means_by_kind is None:
        return None
    count = len(axis.values)
    spread = np.linspace(0, count - 1, min(count, _MOST_TRUE_MEANS)).round().astype(np.intp)
    kinds = np.union1d(axis.values.argsort()[spread], today)
    return axis.values[kinds], truth.means_by_kind[kinds]
