"""What the policies that keep a posterior share."""

from abc import ABC
from dataclasses import dataclass

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.posterior_models import PosteriorModel
from bandit_engine.policies.base import Policy
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE


def model_for(setting: Setting, who: str = "A Bayesian policy") -> PosteriorModel:
    """The payouts' posterior model. If they have none, an InputError names `who`."""
    if (model := setting.payout_model.posterior) is None:
        kind = setting.payout_model.title
        raise InputError(f"{who} needs a posterior, and the app has none for {kind} machines.")
    return model


@dataclass(frozen=True)
class BayesianPolicy(Policy, ABC):
    """A policy that maintains a posterior, of the kind that suits the payouts."""

    @property
    def prior(self) -> tuple[float, float]:
        return 1.0, 1.0

    def posterior_model(self, setting: Setting) -> PosteriorModel:
        return model_for(setting, self.title)

    def update_line(self, setting: Setting) -> str:
        return self.posterior_model(setting).update_line(setting.units) or UPDATE_AVERAGE

    def check(self, setting: Setting) -> None:
        super().check(setting)
        self.posterior_model(setting)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        self.posterior_model(setting).start(seen, *self.prior)
        return seen

    def tries_each_first(self, setting: Setting) -> bool:
        return self.posterior_model(setting).needs_first_pull

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        self.posterior_model(seen.setting).learn(
            seen, seen.record(choices, rewards), rewards, draws
        )
