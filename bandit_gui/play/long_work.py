"""What a long game makes slow is done in steps, with progress and Stop."""

import time
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from bandit_engine.play.game import Game
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.saved_games import is_rigged_game, rounds_of_game
from bandit_gui.play.autosave_file import MUCH_DATA, is_large
from bandit_gui.widgets.files import reporting
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog

Outcome = TypeVar("Outcome")
SteppedWork = Generator[float, None, Outcome]  # It yields the share that is done.

MANY_ROUNDS = 5000
_UNNOTICED_SECONDS = 0.1


def is_slow_to_save(game: Game) -> bool:
    """Whether the game has so much data or so many rounds that saving it is slow."""
    return len(game.setup.world.data_bytes) > MUCH_DATA or game.setup.rounds > MANY_ROUNDS


def is_slow_to_read(path: Path) -> bool:
    """A rigged game is, since its agent's chances are worked out again for every round."""
    return is_large(path) or rounds_of_game(path) > MANY_ROUNDS or is_rigged_game(path)


def run_with_progress(
    parent: QWidget, title: str, work: SteppedWork[Outcome], then: Callable[[Outcome], object]
) -> None:
    """Run `work`, with a dialog if it lasts. Unless it is stopped, pass its result to `then`."""
    outcomes: list[Outcome] = []

    def all_steps() -> Steps:
        outcomes.append((yield from work))
        return b""

    def finish(_: bytes) -> None:
        reporting(parent, lambda: then(outcomes[0]))

    steps, deadline = all_steps(), time.perf_counter() + _UNNOTICED_SECONDS
    for _ in steps:
        if time.perf_counter() > deadline:
            StepwiseDialog(parent, title, steps, finish).open()
            return
    then(outcomes[0])


def play_chunks(chunks: Sequence[tuple[Agent, int]], share: float = 1) -> SteppedWork[None]:
    """Play chunks that were skipped when the game was opened, each by its first index."""
    for done, (agent, first) in enumerate(chunks, start=1):
        agent.play_chunk_of(first)
        yield share * done / len(chunks)


def chunks_without_draws(players: Sequence[Player | None]) -> list[tuple[Agent, int]]:
    """The skipped chunks of these players, and of the logs that they inherit rounds from."""
    agents = [player for player in players if isinstance(player, Agent)]
    chunks = [(agent, first) for agent in agents for first in agent.chunks_without_draws()]
    return (
        chunks + chunks_without_draws([agent.edits.earlier for agent in agents]) if agents else []
    )
