"""The regret bounds of a game's players. Every frame asks, so each is worked out once."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from bandit_engine.rounds.players import Player
from bandit_engine.theory import Exp3Bound, UCBBound, exp3_bound, ucb_bound


class PlayerBounds(NamedTuple):
    ucb: UCBBound | None = None
    exp3: Exp3Bound | None = None


_NONE = PlayerBounds()
_known: WeakKeyDictionary[Player, PlayerBounds] = WeakKeyDictionary()


def bounds_of(player: Player) -> PlayerBounds:
    """A theorem is about a policy left to itself, so an edited log has none."""
    if player.policy is None or player.edits:
        return _NONE
    if (bounds := _known.get(player)) is None:
        world, policy = player.env.world, player.policy
        bounds = _known[player] = PlayerBounds(
            ucb_bound(world, policy), exp3_bound(world, policy, player.env.rounds)
        )
    return bounds
