"""Reading a description again and again, as a form does, with its payouts unpacked only once."""

import json
from copy import copy
from functools import lru_cache

from bandit_engine.world.data_keys import PACKED
from bandit_engine.world.keys import Description
from bandit_engine.world.machines import BATCH, batch_from
from bandit_engine.world.schema import read_world
from bandit_engine.world.world import World

PAYOUTS_KEY = PACKED.name


def reread_world(description: Description) -> World:
    """Like `read_world` for a flat description, but it caches the unpacked payouts."""
    rest = dict(description)
    if not isinstance(packed := rest.pop(PAYOUTS_KEY, None), str):
        return read_world(description)
    rest.pop(BATCH.name, None)
    unpacked = _unpacked(packed, json.dumps(rest, sort_keys=True, default=str))
    world = copy(unpacked)
    vars(world).update(vars(unpacked), batch=batch_from(description))
    return world


@lru_cache(maxsize=4)
def _unpacked(packed: str, rest: str) -> World:
    return read_world(json.loads(rest) | {PAYOUTS_KEY: packed})
