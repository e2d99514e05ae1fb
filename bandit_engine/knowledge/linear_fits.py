"""A linear policy's fitted lines, ready to be drawn."""

from dataclasses import dataclass, field

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.units import Units


@dataclass(frozen=True)
class LinearFit:
    """Each machine's ridge regression of its payouts on the visitors' features.

    θ̂ and A are on the policy's scale, where higher is better. `at` answers in `units`.
    """

    thetas: Floats  # Machines × features.
    roots: Floats  # Machines × features × features: each is an S with A⁻¹ = S Sᵀ.
    ridge: float
    multiplier: float | None  # Of √(xᵀA⁻¹x) in the band: α or v. None if there is no band.
    units: Units = field(default_factory=Units)

    @property
    def inverses(self) -> Floats:
        """Each machine's A⁻¹."""
        return self.roots @ self.roots.transpose(0, 2, 1)

    def at(self, features: Floats) -> tuple[Floats, Floats]:
        """The centres and half-widths at each row of `features`, shaped rows × machines.

        One visitor's features give one entry a machine. With no band, the half-widths are 0.
        """
        spreads = np.linalg.norm(np.tensordot(features, self.roots, (-1, 1)), axis=-1)
        centres = self.units.real(features @ self.thetas.T)
        return centres, (self.multiplier or 0) * self.units.span * spreads
