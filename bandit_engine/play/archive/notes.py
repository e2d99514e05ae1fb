"""An autosave's cursor and latest rounds, put in the ZIP comment so that no log is rewritten.

The comment has room for two notes. A new one overwrites the older, so a crash in mid-write leaves
the other whole. Being in the same file, a note cannot be paired with another game.
"""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from bandit_engine.base.arrays import Ints
from bandit_engine.play.archive.tables import CHOICE

MOST_PULLS = 300
# The sizes of the comment, in bytes. A file that is slow to rewrite is made with the large one.
_SMALL_COMMENT, LARGE_COMMENT = 2048, 64_000
_END_MARK, _END_SIZE = b"PK\x05\x06", 22  # A ZIP's last record. It ends with the comment's length.


class Note(NamedTuple):
    """The cursor, the followed player, and the rounds played since the logs were written."""

    round: int
    followed: int
    pulls: list[int]  # The person's, after those in the log.
    choices: tuple[bytes, ...] = ()  # For each log, an agent's after those in it, compressed.

    def later_choices(self, place: int) -> bytes:
        packed = self.choices[place] if place < len(self.choices) else b""
        return packed and zlib.decompress(packed)


def packed_choices(choices: Ints) -> bytes:
    return zlib.compress(choices.astype(CHOICE).tobytes(), 1) if len(choices) else b""


def read_note(comment: bytes) -> Note | None:
    return _latest(comment)[1]


def write_note(path: Path, note: Note) -> bool:
    """Write `note` into the archive's comment. Returns False if it does not fit."""
    with path.open("r+b") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - _END_SIZE - LARGE_COMMENT))
        tail = file.read()
        if _END_MARK not in tail:
            raise OSError(f"{path} is no longer an archive.")
        offset = tail.rindex(_END_MARK) + _END_SIZE
        comment = tail[offset:]
        number, size = _latest(comment)[0] + 1, _size_of_place(comment)
        text = msgspec.json.encode([number, note])
        if len(content := _checksum(text) + text) > size:
            return False
        file.write(b" " * (2 * size - len(comment)))
        file.seek(start + offset - 2)
        file.write((2 * size).to_bytes(2, "little"))
        file.seek(start + offset + number % 2 * size)
        file.write(content.ljust(len(_places(comment)[number % 2])))
        file.flush()
        os.fsync(file.fileno())
    return True


def _size_of_place(comment: bytes) -> int:
    return max(len(comment), _SMALL_COMMENT) // 2


def _places(comment: bytes) -> tuple[bytes, bytes]:
    size = _size_of_place(comment)
    return comment[:size].rstrip(), comment[size:].rstrip()


def _latest(comment: bytes) -> tuple[int, Note | None]:
    """The newest intact note's serial number, from 1, and that note. (0, None) without one."""
    whole = [place[8:] for place in _places(comment) if place[:8] == _checksum(place[8:])]
    notes = [msgspec.json.decode(text, type=tuple[int, Note]) for text in whole]
    return max(notes) if notes else (0, None)


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
