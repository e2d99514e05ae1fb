"""Megabytes of payouts or slides are too slow for a TOML library, so a short name stands in."""

import base64
import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from string import ascii_letters, digits

Bulk = Mapping[str, str]  # Long texts, by the names that stand in for them.
NO_BULK: Bulk = {}

STAND_IN = re.compile(r"packed-[0-9a-f]{32}")
SHORTEST = 1000
MANY_BYTES = 3_000_000  # They take a noticeable time to copy.
_PIECE = 12 * 2**17  # Whole groups of 3 bytes, and of 4 signs. It is longer than any outline.
_BASE64 = f"{ascii_letters}{digits}+/=".encode()
_PACKED = re.compile(rb"""(?:payouts|packed) *= *(["'])(?=[%s]{%d})""" % (_BASE64, SHORTEST))


@lru_cache(maxsize=8)
def stand_in(text: str) -> str:
    return f"packed-{hashlib.sha256(text.encode()).hexdigest()[:32]}"


def without_bulk(content: bytes) -> tuple[bytes, Bulk]:
    bulk, parts, end = {}, [], 0
    while found := _PACKED.search(content, end):
        parts.append(content[end : found.end()])
        text = _base64_from(content, found.end(), found[1])
        bulk[name := stand_in(text)] = text
        parts.append(name.encode())
        end = found.end() + len(text)
    return b"".join([*parts, content[end:]]), bulk


def outline_of(content: bytes) -> bytes:
    """The content with its long texts left empty, which is quicker than naming them."""
    parts, end = [], 0
    while (found := _PACKED.search(content, end)) and (
        closing := content.find(found[1], found.end())
    ) >= 0:
        parts.append(content[end : found.end()])
        end = closing
    return b"".join([*parts, content[end:]])


def to_base64(content: bytes) -> str:
    """A piece at a time, since no other thread runs during each."""
    pieces = (content[at : at + _PIECE] for at in range(0, len(content), _PIECE))
    return b"".join(map(base64.b64encode, pieces)).decode()


def from_base64(text: str) -> bytes:
    """Likewise. Only a text of one piece may have line breaks or spaces."""
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    return b"".join(map(base64.b64decode, pieces))


def with_content(bulk: Bulk, content: bytes) -> tuple[str, Bulk]:
    """What an outline has in the place of `content`, and the bulk that goes with that."""
    text = to_base64(content)
    if len(text) < SHORTEST:
        return text, bulk
    name = stand_in(text)
    return name, {**bulk, name: text}


def _base64_from(content: bytes, start: int, quote: bytes) -> str:
    """The run of Base64 signs at `start`. A pattern would take several times as long."""
    end = content.find(quote, start)
    text = content[start : end if end >= 0 else None]
    if others := text.translate(None, _BASE64):
        text = text[: text.index(others[:1])]
    return text.decode()


def with_bulk(outline: str, bulk: Bulk) -> str:
    return STAND_IN.sub(lambda found: bulk.get(found[0], found[0]), outline)


def encoded_with_bulk(outline: str, bulk: Bulk) -> bytes:
    """As `with_bulk`, in UTF-8. Other threads run while bytes are joined, but not text."""
    parts = (bulk.get(part, part) for part in re.split(f"({STAND_IN.pattern})", outline))
    return b"".join([_encoded(part) if len(part) > MANY_BYTES else part.encode() for part in parts])


@lru_cache(maxsize=4)
def _encoded(text: str) -> bytes:
    return text.encode()
