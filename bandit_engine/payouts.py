"""The kinds of payout."""

from enum import StrEnum

from bandit_engine.errors import InputError
from bandit_engine.parsing import quoted
from bandit_engine.wording import listed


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
        try:
            return cls(name.strip().lower())
        except ValueError:
            raise InputError(f"Unknown payout {quoted(name)}. Use {listed(cls, 'or')}.") from None
