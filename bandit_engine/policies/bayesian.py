"""The posterior models that Bayesian policies share. `model_for` chooses one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact, rounded
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.posteriors import BetaPosterior, NormalPosterior, Posterior
from bandit_engine.policies.base import Policy
from bandit_engine.policies.explanation import Move, live
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE


class Model(ABC):
    """How payouts become a posterior. All that changes lives in the `Evidence`."""

    name: ClassVar[str]
    needs_first_pull: ClassVar[bool] = False

    def start(self, seen: Evidence, a: float, b: float) -> None:  # noqa: B027
        """`a` and `b` are the prior's, if the model has one."""

    def learn(  # noqa: B027 - the averages may be all that a model needs.
        self, seen: Evidence, cells: Ints, rewards: Floats, draws: Floats | None
    ) -> None: ...

    def coins(self, dice: Dice) -> Floats | None:
        """What `learn` needs as the last row of a round's draws."""
        return None

    @abstractmethod
    def sample(self, seen: Evidence, dice: Dice) -> Floats:
        """A mean for each machine, then any coins."""

    @abstractmethod
    def posterior(self, seen: Evidence) -> Posterior:
        """In a game of one run."""

    @abstractmethod
    def tex(self, setting: Setting, a: str, b: str) -> str: ...

    @abstractmethod
    def worked_tex(self, move: Move) -> str:
        """The chosen machine's posterior, with its numbers."""

    @abstractmethod
    def code(self, setting: Setting, a: float, b: float) -> str: ...

    @abstractmethod
    def update_line(self, setting: Setting) -> str: ...


class BetaModel(Model):
    """For wins and losses. It is kept in `memory["a"]` and `memory["b"]`."""

    name = "Beta"
    when: ClassVar[str] = "if x = 1"

    def start(self, seen: Evidence, a: float, b: float) -> None:
        seen.memory.update(a=np.full(seen.pulls.shape, a), b=np.full(seen.pulls.shape, b))

    def learn(self, seen: Evidence, cells: Ints, rewards: Floats, draws: Floats | None) -> None:
        seen.memory["a"].ravel()[cells] += rewards
        seen.memory["b"].ravel()[cells] += 1.0 - rewards

    def sample(self, seen: Evidence, dice: Dice) -> Floats:
        thetas, coins = dice.beta(seen.memory["a"], seen.memory["b"]), self.coins(dice)
        return thetas if coins is None else np.vstack([thetas, coins])

    def posterior(self, seen: Evidence) -> BetaPosterior:
        return BetaPosterior(seen.memory["a"][:, 0], seen.memory["b"][:, 0])

    def tex(self, setting: Setting, a: str, b: str) -> str:
        ones, zeros = _ones_first(setting, f"{a} + S_i", f"{b} + F_i")
        return rf"\text{{Beta}}({ones},\, {zeros})"

    def worked_tex(self, move: Move) -> str:
        names = _ones_first(move.seen.setting, "a", "b")
        counts = (move.seen.memory[name][move.choice, 0] for name in names)
        # A faded count has more digits than are worth showing.
        a, b = (exact(n if len(exact(n)) < 10 else rounded(n, 3)) for n in counts)
        return rf"\text{{Beta}}(«{a}»,\, «{b}»)"

    def code(self, setting: Setting, a: float, b: float) -> str:
        ones, zeros = _ones_first(setting, f"{exact(a)} + successes", f"{exact(b)} + failures")
        return f"Beta({ones}, {zeros})"

    def update_line(self, setting: Setting) -> str:
        one, zero = _ones_first(setting, "success", "failure")
        return f"count a {one} {self.when}, and otherwise a {zero}"


def _ones_first(setting: Setting, success: str, failure: str) -> tuple[str, str]:
    """What stands for a payout of 1, then for one of 0. A curve is shown over the payouts."""
    return setting.units.either((success, failure), (failure, success))


class CoinBetaModel(BetaModel):
    """A payout x is a success with chance x (Agrawal and Goyal 2012), not a part of one."""

    when = "with chance x"

    def coins(self, dice: Dice) -> Floats:
        return dice.uniform()[None]

    def learn(self, seen: Evidence, cells: Ints, rewards: Floats, draws: Floats | None) -> None:
        assert draws is not None
        super().learn(seen, cells, (draws[-1] < rewards).astype(np.float64), draws)


class GaussianModel(Model):
    """N(average, σ²/pulls), from a flat prior."""

    name = "Gaussian"
    needs_first_pull = True

    def sample(self, seen: Evidence, dice: Dice) -> Floats:
        noise = dice.standard_normal(seen.setting.machines)
        return seen.averages + seen.setting.sigma * seen.inverse_root_pulls * noise

    def posterior(self, seen: Evidence) -> NormalPosterior:
        spreads = seen.setting.sigma * seen.inverse_root_pulls
        return NormalPosterior(seen.averages[:, 0], spreads[:, 0])

    def tex(self, setting: Setting, a: str, b: str) -> str:
        return r"\text{N}(\hat{\mu}_i,\, \sigma^2 / T_i)"

    def worked_tex(self, move: Move) -> str:
        variance = f"«{exact(move.seen.setting.sigma**2)}» / «{move.pulls}»"
        return rf"\text{{N}}({live(move.seen.averages[move.choice, 0])},\, {variance})"

    def code(self, setting: Setting, a: float, b: float) -> str:
        return f"N(average, {exact(setting.sigma**2)} / pulls)"

    def update_line(self, setting: Setting) -> str:
        return UPDATE_AVERAGE


_BETA, _COIN_BETA, _GAUSSIAN = BetaModel(), CoinBetaModel(), GaussianModel()


def model_for(setting: Setting) -> Model:
    if setting.binary:
        return _BETA
    return _COIN_BETA if setting.bounded else _GAUSSIAN


@dataclass(frozen=True)
class BayesianPolicy(Policy, ABC):
    """It keeps the posterior that suits the payouts."""

    @property
    def prior(self) -> tuple[float, float]:
        return 1.0, 1.0

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        model_for(setting).start(seen, *self.prior)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return model_for(setting).needs_first_pull

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        model_for(seen.setting).learn(seen, seen.record(choices, rewards), rewards, draws)
