"""The raw contents of the Lab's form, which are stored while a field is invalid."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.bulk import SHORTEST, Bulk, stand_in
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.world.data_keys import COUNTS
from bandit_engine.world.rereading import PAYOUTS_KEY
from bandit_gui.services.own_policies import path_of, waiting_policy


class PolicyEntries(msgspec.Struct, frozen=True):
    """One policy's name and its parameters as typed."""

    name: str
    path: str  # Of an own policy.
    parameters: dict[str, str | bool]

    def policy(self, known: Sequence[Policy]) -> Policy:
        """The policy with default parameters. An own one that is not `known` waits for Run."""
        if not self.path:
            return POLICIES[self.name]()
        path = Path(self.path)
        return next((each for each in known if path_of(each) == path), waiting_policy(path))


class SweepEntries(msgspec.Struct, frozen=True):
    """The sweep's fields as typed."""

    parameter: str
    values: str
    measure: int
    logarithmic: bool


class FormEntries(msgspec.Struct, frozen=True):
    """Every field of the Lab's form as typed, valid or not."""

    policies: list[PolicyEntries]
    key_set: str = msgspec.field(name="recipe")  # Its title.
    payout: str
    keys: dict[str, Any]  # By a key of the world: what its field holds.
    sliders: list[str]  # The text beside each mean's slider.
    numbers: tuple[str, str, str]  # Rounds, runs and seed.
    sweep: SweepEntries

    def check(self) -> None:
        if any(not each.path and each.name not in POLICIES for each in self.policies):
            raise InputError("It has a policy that this Bandit Arcade lacks.")

    @property
    def bulk(self) -> Bulk:
        """A data file's packed payouts by their placeholder, if long enough to store apart."""
        return {stand_in(self._payouts): self._payouts} if len(self._payouts) >= SHORTEST else {}

    def without_bulk(self) -> "FormEntries":
        return self._with_payouts(*self.bulk) if self.bulk else self

    def with_bulk(self, bulk: Bulk) -> "FormEntries":
        return self._with_payouts(bulk[self._payouts]) if self._payouts in bulk else self

    @property
    def _payouts(self) -> str:
        data = self.keys.get(COUNTS.name)
        return str(data.get(PAYOUTS_KEY, "")) if isinstance(data, dict) else ""

    def _with_payouts(self, text: str) -> "FormEntries":
        data = self.keys[COUNTS.name] | {PAYOUTS_KEY: text}
        return msgspec.structs.replace(self, keys=self.keys | {COUNTS.name: data})
