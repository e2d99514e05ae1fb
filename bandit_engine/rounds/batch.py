"""Many runs of one policy, played side by side."""

from collections.abc import Callable, Sequence

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies.base import Policy
from bandit_engine.rounds.clock import Clock
from bandit_engine.world.dealer import Dealer
from bandit_engine.world.world import World

Pulls = tuple[Ints, Floats | None]  # Each run's choice, and what the policy drew for it.
# Told of each round: its number, the pulls, what they paid and what they cost.
Observer = Callable[[int, Pulls, Floats, Floats], object]


class Batch:
    """Consecutive blocks of runs. Playing them together is faster, and changes no run."""

    def __init__(
        self, world: World, policy: Policy, rounds: int, seed: int, blocks: Sequence[range]
    ) -> None:
        runs = range(blocks[0].start, blocks[-1].stop)
        self._policy = policy
        self._clock: Clock[Pulls, Floats] = Clock(world, rounds)
        self._dice = Dice(seed, policy.name, blocks)
        self.dealer = Dealer(world, seed, runs, rounds)
        self.seen = policy.start(world.setting(rounds), len(runs))

    def play_until(self, last_round: int, observe: Observer) -> None:
        policy, seen, dice, dealer = self._policy, self.seen, self._dice, self.dealer

        def decide() -> Pulls:
            draws = policy.draw(seen, dice)
            return dice.pick(policy.decide(seen, draws).candidates), draws

        def pay(t: int, pulls: Pulls) -> Floats:
            payouts, costs = dealer.pay(t, pulls[0])
            observe(t, pulls, payouts, costs)
            return payouts

        def learn(pulls: Pulls, payouts: Floats) -> None:
            policy.learn(seen, pulls[0], payouts, pulls[1])

        self._clock.play_until(last_round, decide, pay, learn)
