"""Megabytes of payouts or slides are too slow for a TOML library, so a short name stands in."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache

Bulk = Mapping[str, str]  # Long texts, by the names that stand in for them.
NO_BULK: Bulk = {}

STAND_IN = re.compile(r"packed-[0-9a-f]{32}")
SHORTEST = 1000
_PACKED = re.compile(rb"""((?:payouts|packed) *= *["'])([A-Za-z0-9+/=]{%d,})""" % SHORTEST)


@lru_cache(maxsize=8)
def stand_in(text: str) -> str:
    return f"packed-{hashlib.sha256(text.encode()).hexdigest()[:32]}"


def without_bulk(content: bytes) -> tuple[bytes, Bulk]:
    bulk = {}

    def take(found: re.Match[bytes]) -> bytes:
        name = stand_in(text := found[2].decode())
        bulk[name] = text
        return found[1] + name.encode()

    return _PACKED.sub(take, content), bulk


def with_bulk(outline: str, bulk: Bulk) -> str:
    return STAND_IN.sub(lambda found: bulk.get(found[0], found[0]), outline)
