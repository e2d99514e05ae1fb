"""The archive's entries, and the fields of its document."""

import json
from typing import Any

import msgspec
import numpy as np

from bandit_engine.files.documents import Format
from bandit_engine.setups import Mode
from bandit_engine.world.schema import with_world_gathered


def _parse(text: str) -> object:
    fields = json.loads(text)
    return with_world_gathered(fields) if isinstance(fields, dict) else fields


FORMAT = Format("bandit-arcade-game", 3, "a saved game", largest=50_000_000, parse=_parse)
LARGEST_FILE = 1_000_000_000
DOCUMENT, PAYOUTS = "game.json", "payouts.txt"
CHOICE, DRAW = np.dtype("u1"), np.dtype("<f8")


class _Table(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class PolicyTable(_Table):
    """A policy as stored: its name, and its parameters or a student's file name."""

    name: str
    parameters: dict[str, bool | float | None] = {}
    file: str = ""


class LogTable(_Table):
    """A player's policy and edits, as stored. It refers only to logs before it in the list."""

    policy: PolicyTable | None
    copy_number: int = msgspec.field(default=0, name="twin_number")
    payouts: tuple[tuple[int, int, float], ...] = ()
    forced: tuple[int, ...] = ()
    earlier: int | None = None
    inherited: int = 0
    before_edit: int | None = msgspec.field(default=None, name="ghost")


class GameTable(_Table):
    """The fields of game.json."""

    mode: Mode
    machines: dict[str, Any]  # In the file, its keys stand among these.
    rounds: int
    seed: int
    run: int
    shuffle: bool
    order_seed: int | None
    title: str
    challenge: str
    person: str
    resigned: bool
    round: int
    followed: int
    logs: tuple[LogTable, ...]
    players: tuple[int, ...]
    moved: tuple[int, ...] = ()
    guess: int | None = None
