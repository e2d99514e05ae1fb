"""Unpacks a saved game, and refuses one that is damaged or inconsistent."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError, PolicyError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import quoted
from bandit_engine.files.documents import blaming, decode_document
from bandit_engine.knowledge.dice import Dice
from bandit_engine.play.archive.notes import Note, read_note
from bandit_engine.play.archive.shortcuts import SEAL, read_shortcut, seal_of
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
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Edits, Player, Recording
from bandit_engine.rounds.riggers import Rigger
from bandit_engine.rounds.shortcuts import Shortcut
from bandit_engine.setups import Setup
from bandit_engine.world.environment import Environment
from bandit_engine.world.schema import read_world_table

_LOGS = Limit(1, 200, "A saved game has {} logs")


def read_archive(
    source: Path | io.BytesIO, drawn: dict[str, bytes] | None = None
) -> tuple[Game, int, int]:
    """The game, the round at which it was left, and the player who was followed.

    `drawn` keeps the entries of random draws, which are most of a long game. Given it again with
    the same archive, the new game shares them.
    """
    drawn = {} if drawn is None else drawn
    with open_archive(source) as (archive, body, note):
        policies = [_policy(log.policy) if log.policy else None for log in body.logs]
        _LOGS.check(len(body.logs))
        _require(all(0 <= place < len(policies) for place in body.players), "players")
        playing = [policies[place] for place in body.players]
        persons = [policy is None for policy in playing]
        _require(persons == [body.mode.has_person] + [False] * (len(playing) - 1), "players")
        _require(body.followed in range(len(playing)), "followed")
        if PAYOUTS in archive.namelist():
            _require(isinstance(data := body.machines.get("data"), dict), "data")
            body.machines["data"] = {**(data or {}), "payouts": archive.read(PAYOUTS).decode()}
        game = Game(_setup(body, tuple(filter(None, playing))), with_agents=False)
        logs: list[Player] = []
        recordings: list[Recording] = []
        sealed = SEAL in archive.namelist() and archive.read(SEAL) == seal_of(archive)
        for place, (log, policy) in enumerate(zip(body.logs, policies, strict=True)):
            later_choices = note.later_choices(place) if policy else b""
            if game.person and place == body.players[0]:
                later_choices = bytes(note.pulls)
            recording = _recording(archive, place, game.env, policy, later_choices, drawn)
            shortcut = None
            if sealed and policy and (entry := f"{place}.shortcut") in archive.namelist():
                shortcut = read_shortcut(archive.read(entry), game.env, policy, recording.choices)
            if game.setup.world.is_rigged_by_hand:
                recordings.append(recording)
            else:
                logs.append(_player(game, log, policy, recording, shortcut, logs))
        if recordings:
            logs = _house_and_agent(game, body, recordings)
        game.players = tuple(logs[place] for place in body.players)
        game.resigned, game.guess = body.resigned, body.guess
        guesses = range(len(game.env) if game.setup.asks_for_guess else 0)
        _require(body.guess is None or body.guess in guesses, "guess")
        _require(0 <= body.round <= game.last_round_of_anyone, "round")
        return game, game.last_round if game.hidden else body.round, body.followed


@contextmanager
def open_archive(path: Path | io.BytesIO) -> Iterator[tuple[zipfile.ZipFile, GameTable, Note]]:
    """Yield the archive, its document and its latest note. Any damage raises an InputError."""
    too_large = InputError(
        f"It is too large for a saved game: the limit is {LARGEST_FILE:,} bytes."
    )
    with blaming(path.name if isinstance(path, Path) else "packed"):
        try:
            if isinstance(path, Path) and path.stat().st_size > LARGEST_FILE:
                raise too_large
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
                    raise too_large
                if DOCUMENT not in archive.namelist():
                    raise InputError(f"It is not a saved game: it holds no {DOCUMENT}.")
                with archive.open(DOCUMENT) as document:
                    body = decode_document(document.read(FORMAT.largest + 1), FORMAT, GameTable)
                note = read_note(archive.comment) or Note(body.round, body.followed, [])
                body.round, body.followed = note.round, note.followed
                yield archive, body, note
        except InputError:
            raise
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None
        # What zipfile raises depends on which byte is wrong.
        except (
            zipfile.BadZipFile,
            zlib.error,
            msgspec.DecodeError,
            PolicyError,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            ValueError,
        ):
            raise InputError("It is not a saved game, or it is damaged or cut short.") from None


def _require(holds: bool, field: str) -> None:
    if not holds:
        raise InputError(f"It is damaged: {field} does not fit the rest of the game.")


def _setup(body: GameTable, agents: tuple[Policy, ...]) -> Setup:
    return Setup(
        mode=body.mode,
        world=read_world_table(body.machines),
        agents=agents,
        rounds=body.rounds,
        seed=body.seed,
        shuffle=body.shuffle,
        title=body.title,
        run=limits.RUN_NUMBER.check(body.run),
        order_seed=None if body.order_seed is None else limits.SEED.check(body.order_seed),
        challenge=body.challenge,
        person=body.person,
        moved=body.moved,
    )


def _policy(table: PolicyTable) -> Policy:
    if table.name == OwnPolicy.name:
        return OwnPolicy(table.file)
    if table.name not in POLICIES:
        raise InputError(f"It has a policy that this Bandit Arcade lacks: {quoted(table.name)}.")
    kind = POLICIES[table.name]
    _require(table.parameters.keys() <= kind.parameters().keys(), "a policy's parameter")
    return kind(**table.parameters)


def _recording(
    archive: zipfile.ZipFile,
    place: int,
    env: Environment,
    policy: Policy | None,
    later_choices: bytes,
    drawn: dict[str, bytes],
) -> Recording:
    logged = archive.read(f"{place}.choices")
    choices = np.frombuffer(logged + later_choices, CHOICE).astype(np.intp)
    _require(len(choices) <= env.rounds and bool((choices < len(env)).all()), "a log")
    draws = None
    if policy:
        setting = env.setting
        policy.check(setting)
        sample = policy.draw(policy.start(setting), Dice(0, policy.name, [range(1)]))
        if sample is not None and (entry := f"{place}.draws") in archive.namelist():
            if entry not in drawn:
                drawn[entry] = archive.read(entry)
            draws = np.frombuffer(drawn[entry], DRAW).reshape(-1, *sample.shape)
        if policy.is_own:
            _require(draws is not None and len(draws) == len(choices) == env.rounds, "a log")
    return Recording(choices, draws)


def _house_and_agent(game: Game, body: GameTable, recordings: list[Recording]) -> list[Player]:
    """Each pays the other, so they are played again together."""
    _require(body.players == (0, 1) and len(recordings) == 2, "players")
    rigs, pulls = recordings
    _require(len(rigs.choices) == len(pulls.choices), "a log")
    house = Rigger(game.env, game.setup.agents[0], frozenset(body.logs[0].forced), pulls)
    house.pull_all(rigs.choices)
    return [house, house.agent]


def _player(
    game: Game,
    log: LogTable,
    policy: Policy | None,
    recording: Recording,
    shortcut: Shortcut | None,
    earlier_logs: list[Player],
) -> Player:
    env = game.env
    _require(
        all(
            place is None or 0 <= place < len(earlier_logs)
            for place in (log.earlier, log.before_edit)
        ),
        "a log",
    )
    earlier = None if log.earlier is None else earlier_logs[log.earlier]
    known = 0 if earlier is None else env.rounds if earlier.policy else earlier.length
    _require(0 <= log.inherited <= min(known, len(recording.choices)), "inherited")
    _require(0 <= log.copy_number < _LOGS.most, "twin_number")
    check = env.world.payout.check_payout
    payouts = {(machine, n): check(payout) for machine, n, payout in log.payouts}
    edits = Edits(payouts, frozenset(log.forced), earlier, log.inherited)
    if policy:
        player: Player = Agent(env, policy, log.copy_number, recording, edits, shortcut)
    else:
        player = Player(env, edits)
        player.pull_all(recording.choices)
    player.before_edit = None if log.before_edit is None else earlier_logs[log.before_edit]
    return player
