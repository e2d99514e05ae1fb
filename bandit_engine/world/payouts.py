"""The kinds of payout."""

from enum import StrEnum

from bandit_engine.base import checks


class Payout(StrEnum):
    BERNOULLI = "bernoulli"
    BETA = "beta"
    GAUSSIAN = "gaussian"

    @property
    def bounded(self) -> bool:
        """Whether every reward lies in [0, 1]."""
        return self is not Payout.GAUSSIAN

    @property
    def label(self) -> str:
        return self.capitalize()

    @classmethod
    def named(cls, name: str) -> "Payout":
        return checks.member(cls, name)
