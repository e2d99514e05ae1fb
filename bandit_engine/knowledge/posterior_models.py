"""How payouts become a posterior. Each `PayoutModel` names the one that suits it, if any does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np
import scipy

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact, rounded
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.figures import live
from bandit_engine.knowledge.posteriors import BetaPosterior, NormalPosterior, Posterior
from bandit_engine.knowledge.units import Units


class Statistics(Protocol):
    """The part of `Evidence` that a posterior is made from."""

    pulls: Ints
    totals: Floats
    averages: Floats
    inverse_root_pulls: Floats
    memory: dict[str, Floats]


@dataclass(frozen=True)
class PosteriorModel(ABC):
    """How to update, sample and write one family of posteriors.

    All that changes lives in the evidence. `a` and `b` are the prior's, if it takes one.
    """

    name: ClassVar[str]
    needs_first_pull: ClassVar[bool] = False
    tosses_coins: ClassVar[bool] = False  # Whether chance rounds each payout to a win or a loss.

    def start(self, seen: Statistics, a: float, b: float) -> None: ...  # noqa: B027

    def learn(  # noqa: B027 - the averages may be all that a model needs.
        self, seen: Statistics, cells: Ints, rewards: Floats, draws: Floats | None
    ) -> None: ...

    def coins(self, dice: Dice) -> Floats | None:
        """What `learn` needs as the last row of a round's draws."""
        return None

    @abstractmethod
    def sample(self, seen: Statistics, dice: Dice) -> Floats:
        """A mean for each machine, then any coins."""

    @abstractmethod
    def quantiles(self, seen: Statistics, level: float) -> Floats:
        """The `level` quantile of each machine's posterior in each run."""

    @abstractmethod
    def posterior(self, seen: Statistics) -> Posterior:
        """Each machine's posterior, in a game of one run."""

    @abstractmethod
    def tex(self, units: Units, a: str, b: str) -> str: ...

    @abstractmethod
    def worked_tex(self, seen: Statistics, machine: int, units: Units) -> str:
        """One machine's posterior, with its numbers."""

    @abstractmethod
    def code(self, units: Units, a: float, b: float) -> str: ...

    def update_line(self, units: Units) -> str:
        """The update as a line of pseudocode. Empty if it needs only the averages."""
        return ""


class BetaModel(PosteriorModel):
    """A Beta posterior for wins and losses, stored in `memory["a"]` and `memory["b"]`."""

    name = "Beta"
    when: ClassVar[str] = "if x = 1"

    def start(self, seen: Statistics, a: float, b: float) -> None:
        seen.memory.update(a=np.full(seen.pulls.shape, a), b=np.full(seen.pulls.shape, b))

    def learn(self, seen: Statistics, cells: Ints, rewards: Floats, draws: Floats | None) -> None:
        seen.memory["a"].ravel()[cells] += rewards
        seen.memory["b"].ravel()[cells] += 1.0 - rewards

    def sample(self, seen: Statistics, dice: Dice) -> Floats:
        thetas, coins = dice.beta(seen.memory["a"], seen.memory["b"]), self.coins(dice)
        return thetas if coins is None else np.vstack([thetas, coins])

    def quantiles(self, seen: Statistics, level: float) -> Floats:
        return BetaPosterior(seen.memory["a"], seen.memory["b"]).quantile(level)

    def posterior(self, seen: Statistics) -> BetaPosterior:
        return BetaPosterior(seen.memory["a"][:, 0], seen.memory["b"][:, 0])

    def tex(self, units: Units, a: str, b: str) -> str:
        ones, zeros = _ones_first(units, f"{a} + S_i", f"{b} + F_i")
        return rf"\text{{Beta}}({ones},\, {zeros})"

    def worked_tex(self, seen: Statistics, machine: int, units: Units) -> str:
        counts = (seen.memory[name][machine, 0] for name in _ones_first(units, "a", "b"))
        # A faded count has more digits than are worth showing.
        a, b = (exact(n if len(exact(n)) < 10 else rounded(n, 3)) for n in counts)
        return rf"\text{{Beta}}(«{a}»,\, «{b}»)"

    def code(self, units: Units, a: float, b: float) -> str:
        ones, zeros = _ones_first(units, f"{exact(a)} + successes", f"{exact(b)} + failures")
        return f"Beta({ones}, {zeros})"

    def update_line(self, units: Units) -> str:
        one, zero = _ones_first(units, "success", "failure")
        return f"count a {one} {self.when}, and otherwise a {zero}"


def _ones_first(units: Units, success: str, failure: str) -> tuple[str, str]:
    """What stands for a payout of 1, then for one of 0. A curve is shown over the payouts."""
    return units.either((success, failure), (failure, success))


class CoinBetaModel(BetaModel):
    """A payout x is a success with chance x (Agrawal and Goyal 2012), not a part of one."""

    when = "with chance x"
    tosses_coins = True

    def coins(self, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def learn(self, seen: Statistics, cells: Ints, rewards: Floats, draws: Floats | None) -> None:
        assert draws is not None
        super().learn(seen, cells, (draws[-1] < rewards).astype(np.float64), draws)


@dataclass(frozen=True)
class GaussianModel(PosteriorModel):
    """N(average, σ²/pulls), from a flat prior."""

    name = "Gaussian"
    needs_first_pull = True

    sigma: float

    def sample(self, seen: Statistics, dice: Dice) -> Floats:
        noise = dice.standard_normal(len(seen.pulls))
        return seen.averages + self.sigma * seen.inverse_root_pulls * noise

    def quantiles(self, seen: Statistics, level: float) -> Floats:
        width = self.sigma * float(scipy.special.ndtri(level))
        return seen.averages + width * seen.inverse_root_pulls

    def posterior(self, seen: Statistics) -> NormalPosterior:
        return NormalPosterior(seen.averages[:, 0], self.sigma * seen.inverse_root_pulls[:, 0])

    def tex(self, units: Units, a: str, b: str) -> str:
        return r"\text{N}(\hat{\mu}_i,\, \sigma^2 / T_i)"

    def worked_tex(self, seen: Statistics, machine: int, units: Units) -> str:
        variance = f"«{exact(self.sigma**2)}» / «{seen.pulls[machine, 0]}»"
        return rf"\text{{N}}({live(seen.averages[machine, 0])},\, {variance})"

    def code(self, units: Units, a: float, b: float) -> str:
        return f"N(average, {exact(self.sigma**2)} / pulls)"


@dataclass(frozen=True)
class GaussianPriorModel(GaussianModel):
    """The posterior from a prior N(m, s²), which is worth n₀ = σ²/s² pulls that averaged m."""

    needs_first_pull = False

    mean: float
    sd: float

    @property
    def prior_pulls(self) -> float:
        return (self.sigma / self.sd) ** 2

    def sample(self, seen: Statistics, dice: Dice) -> Floats:
        means, sds = self._moments(seen)
        return means + sds * dice.standard_normal(len(seen.pulls))

    def quantiles(self, seen: Statistics, level: float) -> Floats:
        means, sds = self._moments(seen)
        return means + sds * float(scipy.special.ndtri(level))

    def posterior(self, seen: Statistics) -> NormalPosterior:
        means, sds = self._moments(seen)
        return NormalPosterior(means[:, 0], sds[:, 0])

    def tex(self, units: Units, a: str, b: str) -> str:
        return r"\text{N}(\frac{n_0 m + S_i}{n_0 + T_i},\, \frac{\sigma^2}{n_0 + T_i})"

    def worked_tex(self, seen: Statistics, machine: int, units: Units) -> str:
        mean, sd = (moment[machine, 0] for moment in self._moments(seen))
        return rf"\text{{N}}({live(mean)},\, {live(sd)}^2)"

    def update_line(self, units: Units) -> str:
        return f"add x to its average (prior: {self.prior_pulls:.3g} pulls at {self.mean:.3g})"

    def _moments(self, seen: Statistics) -> tuple[Floats, Floats]:
        counts = self.prior_pulls + seen.pulls
        return (self.prior_pulls * self.mean + seen.totals) / counts, self.sigma / np.sqrt(counts)
