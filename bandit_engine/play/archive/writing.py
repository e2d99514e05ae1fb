"""Packs a game."""

import io
import json
import zipfile
from collections.abc import Callable
from functools import partial

import msgspec
import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.play.archive.shortcuts import SEAL, seal_of, shortcut_bytes
from bandit_engine.play.archive.tables import (
    CHOICE,
    DOCUMENT,
    DRAW,
    FORMAT,
    LARGEST_FILE,
    PAYOUTS,
    GameTable,
    LogTable,
    PolicyTable,
)
from bandit_engine.play.game import Game
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds.agents import Agent, Shortcut
from bandit_engine.rounds.players import Player, Recording
from bandit_engine.world.schema import world_table
from bandit_engine.world.world import World


def packer(
    game: Game, cursor: int, followed: int, *, portable: bool, shortcuts: bool
) -> Callable[[], bytes]:
    setup = game.setup
    places: dict[Player, int] = {}
    logs: list[LogTable] = []

    def place_of(player: Player, *, with_ghost: bool = False) -> int:
        if player not in places:
            edits = player.edits
            earlier = place_of(edits.earlier) if edits.earlier else None
            ghost = place_of(player.ghost) if with_ghost and player.ghost else None
            payouts = tuple((*pull, payout) for pull, payout in edits.payouts.items())
            twin_number = player.twin_number if isinstance(player, Agent) else 0
            policy, forced = _policy_table(player.policy), tuple(sorted(edits.forced))
            logs.append(
                LogTable(policy, twin_number, payouts, forced, earlier, edits.inherited, ghost)
            )
            places[player] = len(logs) - 1
        return places[player]

    players = tuple(place_of(player, with_ghost=True) for player in game.players)
    body = GameTable(
        mode=setup.mode,
        machines={},
        rounds=setup.rounds,
        seed=setup.seed,
        run=setup.run,
        shuffle=setup.shuffle,
        order_seed=setup.order_seed,
        title=setup.title,
        challenge=setup.challenge,
        person=setup.person,
        resigned=game.resigned,
        round=cursor,
        followed=followed,
        logs=tuple(logs),
        players=players,
        moved=setup.moved,
    )
    recordings = [
        player.script if isinstance(player, Agent) and not portable else player.recording()
        for player in places
    ]
    known = [p.shortcut(p.length) if shortcuts and isinstance(p, Agent) else None for p in places]
    return partial(_packed, body, setup.machines, recordings, known)


def _packed(
    body: GameTable, world: World, recordings: list[Recording], shortcuts: list[Shortcut | None]
) -> bytes:
    content, table = io.BytesIO(), world_table(world)
    payouts = table.get("data", {}).pop("payouts", "")
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # A caller's numbers often come out of arrays.
        document = msgspec.to_builtins(body, enc_hook=np.generic.item)
        del document["machines"]
        archive.writestr(DOCUMENT, json.dumps(FORMAT.header | document | table, indent=1))
        if payouts:  # They are compressed already.
            archive.writestr(PAYOUTS, payouts, zipfile.ZIP_STORED)
        for place, log in enumerate(recordings):
            archive.writestr(f"{place}.choices", log.choices.astype(CHOICE).tobytes())
            if log.draws is not None:  # Random numbers do not compress.
                draws = np.ascontiguousarray(log.draws, DRAW).ravel().view(np.uint8).data
                archive.writestr(f"{place}.draws", draws, zipfile.ZIP_STORED)
            if shortcut := shortcuts[place]:
                archive.writestr(f"{place}.shortcut", shortcut_bytes(shortcut))
        if any(shortcuts):
            archive.writestr(SEAL, seal_of(archive))
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
            raise InputError("This game is too large to save. Remove an agent, or undo an edit.")
    return content.getvalue()


def _policy_table(policy: Policy | None) -> PolicyTable | None:
    """Every parameter is written out, since a default may change. Code is never written."""
    if isinstance(policy, OwnPolicy):
        return PolicyTable(policy.name, file=policy.label)
    if policy is None:
        return None
    return PolicyTable(policy.name, {name: getattr(policy, name) for name in policy.parameters()})
