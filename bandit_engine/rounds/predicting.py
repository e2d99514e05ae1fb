"""What a copy of a policy would choose, for an adversary that knows the player's rule."""

from collections.abc import Sequence

from bandit_engine.base.arrays import Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.world.adversary import cannot_predict


def predicted_choices(
    policy: Policy | None, seen: Evidence, seed: int, blocks: Sequence[range], t: int
) -> Ints:
    """On the same evidence, with other dice. They depend on the round alone, so need no saving."""
    if policy is None or policy.name not in POLICIES:
        return cannot_predict()
    dice = Dice(seed, f"a copy of {policy.name}", blocks, t)
    return dice.pick(policy.decide(seen, policy.draw(seen, dice)).candidates)
