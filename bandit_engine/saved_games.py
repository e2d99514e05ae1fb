"""A game as a file: a ZIP archive of one JSON document and the players' logs as raw arrays.

The logs hold every choice, so a game shows the same history under any NumPy.
docs/file-formats.md describes the format.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from bandit_engine.base import checks, limits
from bandit_engine.play.archive.reading import opened, unpacked
from bandit_engine.play.archive.tables import GameTable
from bandit_engine.play.archive.writing import packer
from bandit_engine.play.game import Game
from bandit_engine.world.schema import read_world_table

SUFFIX = ".bandit"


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
    """Unless `portable`, a long game leaves out the draws that follow from the seed."""
    return game_packer(saved, portable=portable, shortcuts=portable)()


def game_packer(saved: SavedGame, *, portable: bool, shortcuts: bool = True) -> Callable[[], bytes]:
    """Notes the game as it stands. What it returns does the slow part, on any thread."""
    game = checks.instance(saved, SavedGame, "What is saved").game
    return packer(game, saved.round, saved.followed, portable=portable, shortcuts=shortcuts)


def read_game(path: Path | str) -> SavedGame:
    """An InputError names the file and the cause."""
    return SavedGame(*unpacked(checks.path(path)))


def unpack_game(content: bytes) -> SavedGame:
    """What `game_bytes` made."""
    return SavedGame(*unpacked(io.BytesIO(content)))


def describe_game(path: Path) -> str:
    """In a few words, none of which gives a duel away."""
    with opened(path) as (archive, body, note):
        what = "Challenge" if body.challenge else body.mode.capitalize()
        parts = [
            what,
            f"{_machine_count(body)} machines",
            f"round {body.round:,} of {body.rounds:,}",
        ]
        if (pulls := _logged_pulls(archive, body) + len(note.pulls)) > body.round:
            parts.append(f"{pulls:,} played")
        edits = (log.payouts or log.forced or log.earlier is not None for log in body.logs)
        if body.moved or any(edits):
            parts.insert(1, "edited")
        return ", ".join(parts)


def rounds_of_game(path: Path) -> int:
    """Without unpacking its logs."""
    with opened(path) as (_, body, _):
        return body.rounds


def logged_rounds(path: Path) -> list[int]:
    """The length of each log. Later rounds are in a note."""
    with opened(path) as (archive, body, _):
        return [archive.getinfo(f"{place}.choices").file_size for place in range(len(body.logs))]


def _logged_pulls(archive: ZipFile, body: GameTable) -> int:
    has_log = body.mode.has_person and body.players
    return archive.getinfo(f"{body.players[0]}.choices").file_size if has_log else 0


def _machine_count(body: GameTable) -> int:
    """Without unpacking any recorded payouts."""
    match body.machines:
        case {"data": {"counts": list(counts)}}:
            return len(counts)
    return len(read_world_table(body.machines))
