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
from bandit_engine.play.archive.reading import open_archive, read_archive
from bandit_engine.play.archive.tables import GameTable
from bandit_engine.play.archive.writing import archive_packer
from bandit_engine.play.game import Game
from bandit_engine.world.schema import read_world_table

SUFFIX = ".bandit"


@dataclass(frozen=True)
class SavedGame:
    """A game, with the place at which it was left.

    Args:
        game: The game. One that was just read from a file has its own cursor at round 0.
        round: The round that was on show.
        followed: The index of the player who was followed.

    >>> from bandit_engine import new_game
    >>> SavedGame(new_game([0.3, 0.7], ["ucb"], seed=1), round=40).round
    40
    """

    game: Game
    round: int
    followed: int = 0

    def __post_init__(self) -> None:
        game = checks.instance(self.game, Game, "game")
        limits.index(self.round, game.last_round_of_anyone + 1, "rounds")
        limits.index(self.followed, len(game.players), "players")


def game_bytes(saved: SavedGame, *, portable: bool = True) -> bytes:
    """The content of a .bandit file that holds `saved`.

    Unless `portable`, a long game leaves out the random draws that follow from the seed.

    >>> from bandit_engine import new_game
    >>> game = new_game([0.3, 0.7], ["ucb"], rounds=50, seed=1)
    >>> unpack_game(game_bytes(SavedGame(game, round=0))).game.setup.rounds
    50
    """
    return game_packer(saved, portable=portable, shortcuts=portable)()


def game_packer(saved: SavedGame, *, portable: bool, shortcuts: bool = True) -> Callable[[], bytes]:
    """Capture the game's state, and return a function that packs it slowly, on any thread."""
    game = checks.instance(saved, SavedGame, "What is saved").game
    return archive_packer(game, saved.round, saved.followed, portable=portable, shortcuts=shortcuts)


def read_game(path: Path | str) -> SavedGame:
    """Read the .bandit file at `path`. An InputError names the file and the cause.

    >>> from bandit_engine import new_game
    >>> game = new_game([0.3, 0.7], ["ucb"], seed=1)
    >>> game.seek(40)
    >>> _ = Path("mine.bandit").write_bytes(game_bytes(SavedGame(game, round=40)))
    >>> read_game("mine.bandit").round
    40
    """
    return SavedGame(*read_archive(checks.path(path)))


def unpack_game(content: bytes) -> SavedGame:
    """Read a game from the bytes that `game_bytes` returned."""
    return SavedGame(*read_archive(io.BytesIO(content)))


def describe_game(path: Path) -> str:
    """A one-line summary of a saved game, which reveals nothing of a duel's machines."""
    with open_archive(path) as (archive, body, note):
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
    """A saved game's horizon, read without unpacking its logs."""
    with open_archive(path) as (_, body, _):
        return body.rounds


def is_rigged_game(path: Path) -> bool:
    """Whether a person is the house in a saved game, read without unpacking its logs."""
    with open_archive(path) as (_, body, _):
        return "house" in body.machines and read_world_table(body.machines).is_rigged_by_hand


def logged_rounds(path: Path) -> list[int]:
    """The length of each log in a saved game. Any later rounds are in the archive's note."""
    with open_archive(path) as (archive, body, _):
        return [archive.getinfo(f"{place}.choices").file_size for place in range(len(body.logs))]


def _logged_pulls(archive: ZipFile, body: GameTable) -> int:
    has_log = body.mode.has_person and body.players
    return archive.getinfo(f"{body.players[0]}.choices").file_size if has_log else 0


def _machine_count(body: GameTable) -> int:
    """The number of machines, found without unpacking any recorded payouts."""
    match body.machines:
        case {"data": {"counts": list(counts)}}:
            return len(counts)
    return len(read_world_table(body.machines))
