"""Packs a game."""

import io
import json
import zipfile
from collections.abc import Callable
from functools import partial

import msgspec
import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.play.archive.notes import LARGE_COMMENT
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
from bandit_engine.policies import Policy, is_registered
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player, Recording
from bandit_engine.rounds.shortcuts import Shortcut
from bandit_engine.world.schema import world_table
from bandit_engine.world.world import World

_FEW_DRAWS = 4000  # Writing more at every step would cost the window a frame.


def logs_to_store(game: Game) -> dict[Player, Player | None]:
    """The logs to store, in order, each mapped to any stored log from before its last edit."""
    logs: dict[Player, Player | None] = {}

    def add(player: Player, before_edit: Player | None = None) -> None:
        if player not in logs:
            for before in filter(None, (player.edits.earlier, before_edit)):
                add(before)
            logs[player] = before_edit

    for player in game.players:
        add(player, player.before_edit)
    return logs


def has_few_draws(game: Game) -> bool:
    """Whether the agents have random draws, but so few that even an autosave stores them."""
    agents = [log for log in logs_to_store(game) if isinstance(log, Agent)]
    return 0 < sum(len(each.known_choices) * each.draws_a_round for each in agents) <= _FEW_DRAWS


def archive_packer(
    game: Game, cursor: int, followed: int, *, portable: bool, shortcuts: bool
) -> Callable[[], bytes]:
    """Capture the game's state, and return a function that makes the archive's bytes.

    `portable` stores every random draw, so that another NumPy explains each round alike.
    `shortcuts` stores the agents' states, so that a long game opens without being played again.
    """
    setup, before_edits = game.setup, logs_to_store(game)
    places = {player: place for place, player in enumerate(before_edits)}

    def log_table(player: Player) -> LogTable:
        edits, before_edit = player.edits, before_edits[player]
        return LogTable(
            policy=_policy_table(player.policy),
            copy_number=player.copy_number if isinstance(player, Agent) else 0,
            payouts=tuple((*pull, payout) for pull, payout in edits.payouts.items()),
            forced=tuple(sorted(edits.forced)),
            earlier=places[edits.earlier] if edits.earlier else None,
            inherited=edits.inherited,
            before_edit=places[before_edit] if before_edit else None,
        )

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
        logs=tuple(map(log_table, places)),
        players=tuple(places[player] for player in game.players),
        moved=setup.moved,
        guess=game.guess,
    )
    with_draws = portable or has_few_draws(game)
    recordings = [
        Recording(log.known_choices, log.recorded.draws)
        if isinstance(log, Agent) and not with_draws
        else log.recording()
        for log in places
    ]
    log_shortcuts = [
        p.shortcut(p.length) if shortcuts and isinstance(p, Agent) else None for p in places
    ]
    return partial(
        _packed,
        body,
        setup.world,
        recordings,
        log_shortcuts,
        room_for_notes=shortcuts and not portable,
    )


def _packed(
    body: GameTable,
    world: World,
    recordings: list[Recording],
    shortcuts: list[Shortcut | None],
    *,
    room_for_notes: bool,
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
        if room_for_notes and content.tell() > LARGE_COMMENT:
            archive.comment = b" " * LARGE_COMMENT
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
            raise InputError("This game is too large to save. Remove an agent, or undo an edit.")
    return content.getvalue()


def _policy_table(policy: Policy | None) -> PolicyTable | None:
    """The policy as stored: every parameter, since a default may change, and never any code."""
    if policy is None:
        return None
    if policy.is_own:
        return PolicyTable(policy.name, file=policy.label)
    if not is_registered(policy):  # It would open as its parent.
        name = type(policy).__name__
        raise InputError(f"To save this game, give it the class {name}, not an object of it.")
    return PolicyTable(policy.name, {name: getattr(policy, name) for name in policy.parameters()})
