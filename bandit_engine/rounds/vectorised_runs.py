"""Many runs of one policy, played side by side."""

from collections.abc import Callable, Sequence

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies.base import Policy
from bandit_engine.rounds.clock import Clock
from bandit_engine.world.vectorised_environment import VectorisedEnvironment
from bandit_engine.world.world import World

Pulls = tuple[Ints, Floats | None]  # Each run's choice, and what the policy drew for it.
# Told of each round: its number, the pulls, what they paid and what they cost.
Observer = Callable[[int, Pulls, Floats, Floats], object]

# With room for several rows of a full batch, NumPy copies a broadcast row, which takes longer.
_BUFFER = 1024


class VectorisedRuns:
    """Consecutive blocks of runs. Playing them together is faster, and changes no run."""

    def __init__(
        self, world: World, policy: Policy, rounds: int, seed: int, blocks: Sequence[range]
    ) -> None:
        runs = range(blocks[0].start, blocks[-1].stop)
        self._policy = policy
        self._clock: Clock[Ints, tuple[Floats, Floats | None]] = Clock(world, rounds)
        self._dice = Dice(seed, policy.name, blocks)
        self.environment = VectorisedEnvironment(world, seed, runs, rounds)
        self.seen = policy.start(world.setting(rounds), len(runs))

    def play_until(self, last_round: int, observe: Observer) -> None:
        policy, seen, dice, environment = self._policy, self.seen, self._dice, self.environment

        is_late, units = seen.setting.batch > 1, seen.setting.units
        draws: Floats | None = None

        def decide() -> Ints:
            nonlocal draws
            draws = policy.draw(seen, dice)
            return dice.pick(policy.decide(seen, draws).candidates)

        def pay(t: int, choices: Ints) -> tuple[Floats, Floats | None]:
            cells = seen.cells(choices)
            payouts, costs = environment.pay(t, choices, cells)
            seen.expect(choices, payouts, cells)
            observe(t, (choices, draws), payouts, costs)
            if not is_late:
                return payouts, draws
            seen.note_unreported(choices)
            # Learning reads only the last row, and a long batch has no room for the others.
            return payouts, None if draws is None else draws[-1:].copy()

        def learn(choices: Ints, paid: tuple[Floats, Floats | None]) -> None:
            policy.learn(seen, choices, units.for_policy(paid[0]), paid[1])

        with np.errstate():  # It puts the buffer's size back.
            np.setbufsize(_BUFFER)
            self._clock.play_until(last_round, decide, pay, learn)

    def totals(self) -> Floats:
        """What each machine has paid in each run, in real units, as far as it was reported."""
        return self.seen.setting.units.real_totals(self.seen.totals, self.seen.pulls)
