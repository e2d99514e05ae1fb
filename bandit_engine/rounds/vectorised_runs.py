"""Many runs of one policy, played at once on arrays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies.base import Policy
from bandit_engine.rounds.clock import Clock, Visits
from bandit_engine.rounds.predicting import predicted_choices
from bandit_engine.world.vectorised_environment import VectorisedEnvironment
from bandit_engine.world.world import World

# With room for several rows of 1,000 runs, NumPy copies a broadcast row, which takes longer.
_BUFFER = 1024
_CELLS_AT_A_TIME = 16_000  # Rounds × runs. Scoring rounds together saves most calls into NumPy.


@dataclass(frozen=True)
class PlayedRounds:
    """Consecutive rounds of many runs. Arrays are shaped rounds × runs."""

    choices: Ints
    payouts: Floats
    regrets: Floats  # The totals after each round.
    pulled_best: Bools


class VectorisedRuns:
    """Plays consecutive blocks of runs together, which is faster and changes no run.

    `on_draws` is called with the policy's random numbers in each round.
    """

    def __init__(
        self,
        world: World,
        policy: Policy,
        rounds: int,
        seed: int,
        blocks: Sequence[range],
        on_draws: Callable[[Floats], object] | None = None,
    ) -> None:
        runs, setting = range(blocks[0].start, blocks[-1].stop), world.setting(rounds)
        self._policy, self._seed, self._runs, self._on_draws = policy, seed, runs, on_draws
        self._clock: Clock[Ints, tuple[Floats, Floats | None]] = Clock(setting)
        self._dice = Dice(seed, policy.name, blocks)
        self._rounds_at_a_time = 1 + _CELLS_AT_A_TIME // len(runs)
        self.env = VectorisedEnvironment(world, seed, runs, rounds)
        self.seen = policy.start(setting, len(runs))

    def play_until(self, last_round: int) -> Iterator[PlayedRounds]:
        """Play up to `last_round` lazily, yielding several rounds at a time."""
        while (played := self._clock.played) < last_round:
            end = min(last_round, played + self._rounds_at_a_time, self.env.enter_segment())
            choices, payouts = self._play(end)
            yield PlayedRounds(choices, payouts, *self.env.score(choices, payouts))

    def totals(self) -> Floats:
        """What each machine has paid in each run, in real units, as far as it was reported."""
        return self.seen.setting.units.real_totals(self.seen.totals, self.seen.pulls)

    def _play(self, last_round: int) -> tuple[Ints, Floats]:
        policy, seen, dice, env = self._policy, self.seen, self._dice, self.env
        is_late, units, on_draws = seen.setting.batch > 1, seen.setting.units, self._on_draws
        is_plain = units.plain
        draws: Floats | None = None
        cells: Ints = np.empty(0, np.intp)
        all_choices: list[Ints] = []
        all_payouts: list[Floats] = []

        def decide() -> Ints:
            nonlocal draws, cells
            draws = policy.draw(seen, dice)
            if on_draws and draws is not None:
                on_draws(draws)
            choices, cells = dice.pick_with_cells(policy.decide(seen, draws).candidates)
            return choices

        def predict() -> Ints:
            return predicted_choices(policy, seen, self._seed, self._runs, self._clock.played + 1)

        def pay(t: int, choices: Ints) -> tuple[Floats, Floats | None]:
            payouts = env.pay(t, choices, cells, predict)
            seen.trust(choices, payouts, cells)
            all_choices.append(choices)
            all_payouts.append(payouts)
            if not is_late:
                return payouts, draws
            seen.note_unreported(choices)
            # Learning reads only the last row, and a long batch has no room for the others.
            return payouts, None if draws is None else draws[-1:].copy()

        def learn(choices: Ints, paid: tuple[Floats, Floats | None]) -> None:
            policy.learn(seen, choices, paid[0] if is_plain else units.for_policy(paid[0]), paid[1])

        visits = Visits(env.visitors, seen.meet) if env.has_visitors else None
        with np.errstate():  # It puts the buffer's size back.
            np.setbufsize(_BUFFER)
            self._clock.play_until(last_round, decide, pay, learn, visits)
        shape = len(all_choices), -1
        payouts = np.concatenate(all_payouts, dtype=np.float64)
        return np.concatenate(all_choices).reshape(shape), payouts.reshape(shape)
