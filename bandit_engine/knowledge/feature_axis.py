"""The one feature that varies, in a world that has just one: a fit can be drawn against it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.evidence import Setting

MOST_MACHINES = 10  # More would leave each too little room in a picture of the fits.


@dataclass(frozen=True)
class FeatureAxis:
    """Which feature varies, its value for each kind of visitor, and the constant ones."""

    index: int
    values: Floats
    constants: Floats  # A visitor's features, with 0 for the one that varies.

    @classmethod
    def of(cls, setting: Setting) -> Self | None:
        """None unless the features are (z), or z and a constant in either order."""
        table = setting.feature_table
        if len(table) > 2 or (varies := np.ptp(table, axis=1) > 0).sum() != 1:
            return None
        index = int(varies.argmax())
        return cls(index, table[index], table[:, 0] * ~varies)

    def features_at(self, values: Floats) -> Floats:
        """The features of visitors with these values, shaped visitors × features."""
        features = np.tile(self.constants, (len(values), 1))
        features[:, self.index] = values
        return features


def has_plane(setting: Setting) -> bool:
    """Whether the machines' θ can be drawn as points of one plane."""
    return len(setting.feature_table) == 2 and setting.machines <= MOST_MACHINES


def true_thetas(setting: Setting, means_by_kind: Floats) -> Floats:
    """Each machine's θ with x·θ equal to its mean for every kind, on a policy's scale.

    It is NaN for a machine whose means are not linear in the features, or fit more than one θ.
    """
    features, means = setting.feature_table.T, setting.units.for_policy(means_by_kind)
    thetas, _, rank, _ = np.linalg.lstsq(features, means, rcond=None)
    is_exact = np.abs(features @ thetas - means).max(axis=0) <= 1e-9 * max(np.abs(means).max(), 1)
    return np.where(is_exact & (rank == len(thetas)), thetas, np.nan).T
