"""Megabytes of payouts or slides are too slow for a TOML library, so a short name stands in."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache

Bulk = Mapping[str, str]  # Long texts, by the names that stand in for them.
NO_BULK: Bulk = {}

STAND_IN = re.compile(r"packed-[0-9a-f]{32}")
SHORTEST = 1000
_SLOW = 3_000_000  # Characters that take a noticeable time to copy.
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


def encoded_with_bulk(outline: str, bulk: Bulk) -> bytes:
    """As `with_bulk`, in UTF-8. Other threads run while bytes are joined, but not text."""
    parts = (bulk.get(part, part) for part in re.split(f"({STAND_IN.pattern})", outline))
    return b"".join([_encoded(part) if len(part) > _SLOW else part.encode() for part in parts])


@lru_cache(maxsize=4)
def _encoded(text: str) -> bytes:
    return text.encode()
