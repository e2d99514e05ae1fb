"""A game as a file: a ZIP archive of one JSON document and the players' logs as raw arrays.

The logs hold every choice and random draw, so a game shows the same history under any NumPy.
docs/file-formats.md describes the format.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError, PolicyError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import quoted
from bandit_engine.files.documents import Format, blaming, decode_document
from bandit_engine.knowledge.dice import Dice
from bandit_engine.play.game import Game
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds.players import Agent, Edits, Player, Recording
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.deck import Deck
from bandit_engine.world.schema import read_world_table, with_world_gathered, world_table
from bandit_engine.world.world import World

SUFFIX = ".bandit"


def _parse(text: str) -> object:
    fields = json.loads(text)
    return with_world_gathered(fields) if isinstance(fields, dict) else fields


FORMAT = Format("bandit-arcade-game", 2, "a saved game", largest=4_000_000, parse=_parse)
LARGEST_FILE = 1_000_000_000
_DOCUMENT, _PAYOUTS = "game.json", "payouts.txt"
_LOGS = Limit(1, 200, "A saved game has {} logs")
_CHOICE, _DRAW = np.dtype("u1"), np.dtype("<f8")


class _Table(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class _Policy(_Table):
    name: str
    parameters: dict[str, bool | float | None] = {}
    file: str = ""


class _Log(_Table):
    """A log refers only to logs before it in the list."""

    policy: _Policy | None
    twin_number: int = 0
    payouts: tuple[tuple[int, int, float], ...] = ()
    forced: tuple[int, ...] = ()
    earlier: int | None = None
    inherited: int = 0
    ghost: int | None = None


class _Game(_Table):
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
    logs: tuple[_Log, ...]
    players: tuple[int, ...]
    moved: tuple[int, ...] = ()


@dataclass(frozen=True)
class SavedGame:
    """A game that was read is at round 0. `round` is where it was left."""

    game: Game
    round: int
    followed: int = 0

    def __post_init__(self) -> None:
        game = checks.instance(self.game, Game, "game")
        limits.index(self.round, game.last_round + 1, "rounds")
        limits.index(self.followed, len(game.players), "players")


def game_bytes(saved: SavedGame, *, portable: bool = True) -> bytes:
    """Unless `portable`, it leaves out the rounds that this NumPy would play the same again."""
    return game_packer(saved, portable=portable)()


def game_packer(saved: SavedGame, *, portable: bool) -> Callable[[], bytes]:
    """Notes the game as it stands. What it returns does the slow part, on any thread."""
    game = checks.instance(saved, SavedGame, "What is saved").game
    setup = game.setup
    places: dict[Player, int] = {}
    logs: list[_Log] = []

    def place_of(player: Player, *, with_ghost: bool = False) -> int:
        if player not in places:
            edits = player.edits
            earlier = place_of(edits.earlier) if edits.earlier else None
            ghost = place_of(player.ghost) if with_ghost and player.ghost else None
            payouts = tuple((*pull, payout) for pull, payout in edits.payouts.items())
            twin_number = player.twin_number if isinstance(player, Agent) else 0
            policy, forced = _policy_table(player.policy), tuple(sorted(edits.forced))
            logs.append(_Log(policy, twin_number, payouts, forced, earlier, edits.inherited, ghost))
            places[player] = len(logs) - 1
        return places[player]

    players = tuple(place_of(player, with_ghost=True) for player in game.players)
    body = _Game(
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
        round=saved.round,
        followed=saved.followed,
        logs=tuple(logs),
        players=players,
        moved=setup.moved,
    )
    recordings = [
        player.script if isinstance(player, Agent) and not portable else player.recording()
        for player in places
    ]
    return partial(_packed, body, setup.machines, recordings)


def _packed(body: _Game, world: World, recordings: list[Recording]) -> bytes:
    content, table = io.BytesIO(), world_table(world)
    payouts = table.get("data", {}).pop("payouts", "")
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        # A caller's numbers often come out of arrays.
        document = msgspec.to_builtins(body, enc_hook=np.generic.item)
        del document["machines"]
        archive.writestr(_DOCUMENT, json.dumps(FORMAT.header | document | table, indent=1))
        if payouts:  # They are compressed already.
            archive.writestr(_PAYOUTS, payouts, zipfile.ZIP_STORED)
        for place, log in enumerate(recordings):
            archive.writestr(f"{place}.choices", log.choices.astype(_CHOICE).tobytes())
            if log.draws is not None:  # Random numbers do not compress.
                draws = log.draws.astype(_DRAW).tobytes()
                archive.writestr(f"{place}.draws", draws, zipfile.ZIP_STORED)
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
            raise InputError("This game is too large to save. Remove an agent, or undo an edit.")
    return content.getvalue()


def read_game(path: Path | str) -> SavedGame:
    """An InputError names the file and the cause."""
    return _read(checks.path(path))


def unpack_game(content: bytes) -> SavedGame:
    """What `game_bytes` made."""
    return _read(io.BytesIO(content))


def _read(source: Path | io.BytesIO) -> SavedGame:
    with _opened(source) as (archive, body):
        policies = [_policy(log.policy) if log.policy else None for log in body.logs]
        _LOGS.check(len(body.logs))
        _require(all(0 <= place < len(policies) for place in body.players), "players")
        seated = [policies[place] for place in body.players]
        persons = [policy is None for policy in seated]
        _require(persons == [body.mode.has_person] + [False] * (len(seated) - 1), "players")
        _require(body.followed in range(len(seated)), "followed")
        if _PAYOUTS in archive.namelist():
            _require(isinstance(data := body.machines.get("data"), dict), "data")
            body.machines["data"] = {**(data or {}), "payouts": archive.read(_PAYOUTS).decode()}
        game = Game(_setup(body, tuple(filter(None, seated))), seat_agents=False)
        logs: list[Player] = []
        for place, (log, policy) in enumerate(zip(body.logs, policies, strict=True)):
            recording = _recording(archive, place, game.deck, policy)
            logs.append(_player(game, log, policy, recording, logs))
        game.players = tuple(logs[place] for place in body.players)
        game.resigned = body.resigned
        _require(0 <= body.round <= game.last_round, "round")
        return SavedGame(game, game.last_round if game.hidden else body.round, body.followed)


def describe_game(path: Path) -> str:
    """In a few words, none of which gives a duel away."""
    with _opened(path) as (archive, body):
        what = "Challenge" if body.challenge else body.mode.capitalize()
        parts = [
            what,
            f"{_machine_count(body)} machines",
            f"round {body.round:,} of {body.rounds:,}",
        ]
        if body.mode.has_person and body.players:
            pulls = archive.getinfo(f"{body.players[0]}.choices").file_size
            if pulls > body.round:
                parts.append(f"{pulls:,} played")
        edits = (log.payouts or log.forced or log.earlier is not None for log in body.logs)
        if body.moved or any(edits):
            parts.insert(1, "edited")
        return ", ".join(parts)


def _machine_count(body: _Game) -> int:
    """Without unpacking any recorded payouts."""
    match body.machines:
        case {"data": {"counts": list(counts)}}:
            return len(counts)
    return len(read_world_table(body.machines))


@contextmanager
def _opened(path: Path | io.BytesIO) -> Iterator[tuple[zipfile.ZipFile, _Game]]:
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
                if _DOCUMENT not in archive.namelist():
                    raise InputError(f"It is not a saved game: it holds no {_DOCUMENT}.")
                with archive.open(_DOCUMENT) as document:
                    body = decode_document(document.read(FORMAT.largest + 1), FORMAT, _Game)
                yield archive, body
        except InputError:
            raise
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None
        # What zipfile raises depends on which byte is wrong.
        except (
            zipfile.BadZipFile,
            zlib.error,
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


def _setup(body: _Game, agents: tuple[Policy, ...]) -> Setup:
    return Setup(
        mode=body.mode,
        machines=read_world_table(body.machines),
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


def _policy_table(policy: Policy | None) -> _Policy | None:
    """Every parameter is written out, since a default may change. Code is never written."""
    if isinstance(policy, OwnPolicy):
        return _Policy(policy.name, file=policy.file_name)
    if policy is None:
        return None
    return _Policy(policy.name, {name: getattr(policy, name) for name in policy.parameters()})


def _policy(table: _Policy) -> Policy:
    if table.name == OwnPolicy.name:
        return OwnPolicy(table.file)
    if table.name not in POLICIES:
        raise InputError(f"It has a policy that this Bandit Arcade lacks: {quoted(table.name)}.")
    kind = POLICIES[table.name]
    _require(table.parameters.keys() <= kind.parameters().keys(), "a policy's parameter")
    return kind(**table.parameters)


def _recording(
    archive: zipfile.ZipFile, place: int, deck: Deck, policy: Policy | None
) -> Recording:
    choices = np.frombuffer(archive.read(f"{place}.choices"), _CHOICE).astype(np.intp)
    _require(len(choices) <= deck.rounds and bool((choices < len(deck)).all()), "a log")
    draws = None
    if policy:
        setting = deck.setting
        policy.check(setting)
        sample = policy.draw(policy.start(setting), Dice(0, policy.name, [range(1)]))
        if sample is not None and f"{place}.draws" in archive.namelist():
            draws = np.frombuffer(archive.read(f"{place}.draws"), _DRAW).reshape(-1, *sample.shape)
        if policy.is_own:
            _require(draws is not None and len(draws) == len(choices) == deck.rounds, "a log")
    return Recording(choices, draws)


def _player(
    game: Game, log: _Log, policy: Policy | None, recording: Recording, before: list[Player]
) -> Player:
    deck = game.deck
    _require(
        all(place is None or 0 <= place < len(before) for place in (log.earlier, log.ghost)),
        "a log",
    )
    earlier = None if log.earlier is None else before[log.earlier]
    known = 0 if earlier is None else deck.rounds if earlier.policy else earlier.length
    _require(0 <= log.inherited <= min(known, len(recording.choices)), "inherited")
    _require(0 <= log.twin_number < _LOGS.most, "twin_number")
    check = deck.world.payout.check_payout
    payouts = {(machine, n): check(payout) for machine, n, payout in log.payouts}
    edits = Edits(payouts, frozenset(log.forced), earlier, log.inherited)
    if policy:
        player: Player = Agent(deck, policy, log.twin_number, recording, edits)
    else:
        player = Player(deck, edits)
        for choice in recording.choices.tolist():
            player.pull(choice)
    player.ghost = None if log.ghost is None else before[log.ghost]
    return player
