"""Entries that spare a long game its replay. A game is the same without them, only slower."""

import hashlib
import io
import json
import zipfile

import msgspec
import numpy as np

from bandit_engine.base.arrays import Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.play.archive.tables import CHOICE, DRAW
from bandit_engine.policies import Policy
from bandit_engine.rounds.players import chunk_length
from bandit_engine.rounds.shortcuts import AgentState, Shortcut
from bandit_engine.world.environment import Environment

SEAL = "seal"
# Raise it when a policy's memory or random numbers come to mean something else.
_EDITION = 1


class _AgentState(msgspec.Struct, array_like=True):
    memory: dict[str, bytes]
    pages: list[int]
    dice: str  # JSON, since a generator's numbers have 128 bits.


class _Shortcut(msgspec.Struct):
    states: list[_AgentState] = msgspec.field(name="waypoints")
    pages: list[bytes]  # States share most of theirs.
    rounds: int = 0  # Of the log's choices.
    choices: bytes = b""  # Version 2 has them here.


def seal_of(archive: zipfile.ZipFile) -> bytes:
    """A hash of the entries and NumPy's version. Shortcuts are valid only while it matches."""
    entries = [(each.filename, each.CRC) for each in archive.infolist() if each.filename != SEAL]
    facts = json.dumps([_EDITION, np.__version__, sorted(entries)])
    return hashlib.sha256(facts.encode()).hexdigest().encode()


def shortcut_bytes(shortcut: Shortcut) -> bytes:
    places: dict[int, int] = {}
    table = _Shortcut([], [], len(shortcut.choices))
    for state in shortcut.states:
        for page in state.pages:
            if places.setdefault(id(page), len(places)) == len(table.pages):
                np.save(content := io.BytesIO(), page)
                table.pages.append(content.getvalue())
        memory = {name: array.astype(DRAW).tobytes() for name, array in state.memory.items()}
        pages = [places[id(page)] for page in state.pages]
        table.states.append(_AgentState(memory, pages, json.dumps(state.dice)))
    return msgspec.msgpack.encode(table)


def read_shortcut(
    content: bytes, env: Environment, policy: Policy, logged: Ints
) -> Shortcut | None:
    """Decode a shortcut. None if it is damaged, or does not match the game."""
    like, dice = policy.start(env.setting).memory, Dice(0, policy.name, [range(1)])
    try:
        table = msgspec.msgpack.decode(content, type=_Shortcut)
        pages = [np.lib.format.read_array(io.BytesIO(page)) for page in table.pages]
        states = []
        for each in table.states:
            dice.restore(json.loads(each.dice))
            memory = {
                name: np.frombuffer(each.memory[name], DRAW).reshape(array.shape)
                for name, array in like.items()
            }
            states.append(AgentState(memory, [pages[n] for n in each.pages], dice.state()))
    except (msgspec.DecodeError, ValueError, TypeError, LookupError):
        return None
    choices = logged[: table.rounds]
    if table.choices:
        choices = np.frombuffer(table.choices, CHOICE).astype(np.intp)
    fits = len(states) == len(choices) // chunk_length(env, policy) and len(choices) <= env.rounds
    return Shortcut(choices, tuple(states)) if fits and (choices < len(env)).all() else None
