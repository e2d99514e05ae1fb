"""All that is chosen before a game starts."""

from dataclasses import dataclass
from enum import StrEnum

from bandit_engine import limits
from bandit_engine.dealing import shuffled_order
from bandit_engine.limits import Limit
from bandit_engine.machines import Machines
from bandit_engine.policies import Policy


class Mode(StrEnum):
    PRACTICE = "practice"
    WATCH = "watch"
    DUEL = "duel"

    @property
    def has_person(self) -> bool:
        return self is not Mode.WATCH

    @property
    def rounds_limit(self) -> Limit:
        return limits.DUEL_ROUNDS if self is Mode.DUEL else limits.GAME_ROUNDS

    @property
    def agents_limit(self) -> Limit:
        return {
            Mode.PRACTICE: limits.PRACTICE_AGENTS,
            Mode.WATCH: limits.WATCH_AGENTS,
            Mode.DUEL: limits.DUEL_AGENTS,
        }[self]


@dataclass(frozen=True)
class Setup:
    """With `shuffle`, and always in a duel, the seed decides the order of the machines."""

    mode: Mode
    machines: Machines
    agents: tuple[Policy, ...]
    rounds: int
    seed: int
    shuffle: bool = False
    title: str = ""
    run: int = 0  # Which of a simulation's runs to take the payouts from.

    def __post_init__(self) -> None:
        limits.GAME_MACHINES.check(len(self.machines))
        self.mode.rounds_limit.check(self.rounds)
        self.mode.agents_limit.check(len(self.agents))
        limits.SEED.check(self.seed)
        for policy in self.agents:
            policy.check(self.machines.setting(self.rounds))

    @property
    def order(self) -> tuple[int, ...]:
        """Which of `machines` stands at each position."""
        if self.shuffle or self.mode is Mode.DUEL:
            return shuffled_order(len(self.machines), self.seed)
        return tuple(range(len(self.machines)))
