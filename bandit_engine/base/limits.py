"""The stated limits on games and simulations."""

from dataclasses import dataclass

from bandit_engine.base.checks import is_whole
from bandit_engine.base.errors import InputError


@dataclass(frozen=True)
class Limit:
    """The range of a whole number, and the sentence that states it."""

    least: int
    most: int
    rule: str

    def check(self, value: int) -> int:
        if is_whole(value) and self.least <= value <= self.most:
            return int(value)
        if isinstance(value, float) and value % 1 == 0 and self.least <= value <= self.most:
            raise InputError(f"{self}, not {value}. Write it as a whole number: {int(value)}.")
        # Python will not write out an int of thousands of digits.
        given = f"{max(-(10**30), min(int(value), 10**30)):,}" if is_whole(value) else repr(value)
        raise InputError(f"{self}, not {given}." if len(given) <= 30 else f"{self}.")

    def __str__(self) -> str:
        return self.rule.format(f"{self.least:,} to {self.most:,}")


def index(value: int, count: int, things: str) -> int:
    """One of `count` things, numbered from 0."""
    return Limit(0, count - 1, f"The {things} are numbered {{}}").check(value)


GAME_MACHINES = Limit(2, 50, "A game has {} machines")
GAME_ROUNDS = Limit(1, 100_000, "A game has {} rounds")
DUEL_ROUNDS = Limit(1, 1_000, "A duel has {} rounds")
NAMING_ROUNDS = Limit(1, 1_000, "A person who names the best has {} rounds")
PRACTICE_AGENTS = Limit(0, 6, "Practice has {} agents")
WATCH_AGENTS = Limit(1, 6, "Watch has {} agents")
DUEL_AGENTS = Limit(1, 6, "A duel has {} opponents")
SIMULATION_MACHINES = Limit(2, 1_000, "A simulation has {} machines")
SIMULATION_ROUNDS = Limit(1, 1_000_000, "A simulation has {} rounds")
SIMULATION_RUNS = Limit(1, 1_000_000, "A simulation has {} runs")
EXPERIMENT_POLICIES = Limit(1, 20, "An experiment has {} policies")
VISITOR_KINDS = Limit(1, 100_000, "A world has {} kinds of visitor")
TYPED_KINDS = Limit(1, 20_000, "Give {} kinds of visitor")
VISITOR_FEATURES = Limit(1, 200, "A visitor has {} features (one for each kind, if none are given)")
HOUSE_MACHINES = Limit(2, 50, "A house has {} machines")
RIGGED_MACHINES = Limit(2, 10, "You can rig {} machines")  # One for each number key.
RIGGED_AGENTS = Limit(1, 1, "You are the house against one agent at a time")
BATCH = Limit(1, 10_000, "A batch has {} rounds")  # Its payouts wait in memory.
LESSON_STEPS = Limit(1, 500, "A lesson has {} steps")
SWEEP_VALUES = Limit(2, 50, "A sweep has {} values")
WORKERS = Limit(1, 61, "A simulation has {} workers")
TASKS_IN_FLIGHT = Limit(1, 1_000_000_000, "An executor holds {} tasks")
RUN_NUMBER = Limit(0, SIMULATION_RUNS.most - 1, "Runs are numbered {}")
SEED = Limit(0, 2**64 - 1, "A seed is a whole number from {}")

LONGEST_NAME = 200
MOST_TYPED_NUMBERS = 500_000  # The means and features of all kinds that are not from a table.
MOST_MATRIX_CELLS = 250_000  # A linear policy's machines × features².
MOST_KIND_RECORDS = 500_000  # Kinds × machines, for a policy that learns each kind apart.
MOST_MEMORY = 8_000_000  # The numbers in the copies of one policy's memory: 64 MB.
LARGEST_FEATURE = 1e6
MOST_HOUSE_COUNTS = 20_000  # A mind reader's, in one run: 80 MB in a thousand runs.
