"""A clip of play as an animated GIF, drawn from a copy of the game."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from bandit_engine.base.errors import InputError
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.play.gif_page import GifPage
from bandit_gui.widgets.stepwise import Steps

MOST_FRAMES, _MOST_FRAMES_A_SECOND, _LAST_HUNDREDTHS = 600, 10, 200
_ROUNDS_AT_A_TIME = 16


@dataclass(frozen=True)
class Clip:
    """The rounds that a GIF shows, and how fast."""

    first: int
    last: int
    speed: float  # Rounds a second.

    def __post_init__(self) -> None:
        if self.first >= self.last:
            raise InputError("The last round must come after the first.")
        if len(self.rounds) > MOST_FRAMES:
            raise InputError(
                f"That takes {len(self.rounds):,} frames, and the limit is {MOST_FRAMES}. "
                "Choose fewer rounds or a higher speed."
            )

    @property
    def rounds(self) -> list[int]:
        """The rounds that get a frame."""
        stride = math.ceil(self.speed / _MOST_FRAMES_A_SECOND)
        return [*range(self.first, self.last, stride), self.last]

    @property
    def hundredths(self) -> list[int]:
        """How long each frame stays. Browsers slow down a frame of less than 2."""
        starts = [round(100 * (each - self.first) / self.speed) for each in self.rounds]
        return [*(max(2, end - start) for start, end in pairwise(starts)), _LAST_HUNDREDTHS]


def gif_steps(game: Game, seen: Snapshot, options: list[str], clip: Clip) -> Steps:
    """Make the GIF in steps, with the player and truth of `seen` and those `options` on."""
    from bandit_gui.plots.gif import GifWriter  # Pillow would slow the launch.

    game = _copy_of(game, clip.last)
    controller = Controller(None, game)
    controller.setParent(page := GifPage(controller, seen, options))
    try:
        rounds, samples = clip.rounds, []
        for number in (rounds[0], rounds[len(rounds) // 2], rounds[-1]):
            for _ in _seek_in_steps(game, number):
                yield 0.2 * game.played / max(clip.last, game.played)
            samples.append(page.frame())
        writer = GifWriter(samples)
        for place, (number, stay) in enumerate(zip(rounds, clip.hundredths, strict=True)):
            for _ in _seek_in_steps(game, number):
                yield 0.2 + 0.8 * place / len(rounds)
            writer.add(page.frame(), stay)
        return writer.content()
    finally:
        page.deleteLater()


def _copy_of(game: Game, last: int) -> Game:
    """A copy that can be played to round `last`. Logs that need not grow are shared."""
    if last <= game.played:
        return copy.copy(game)
    policies = {id(policy): policy for policy in game.setup.agents}
    return copy.deepcopy(game, {id(game.env): game.env, id(game.setup): game.setup, **policies})


def _seek_in_steps(game: Game, number: int) -> Iterator[None]:
    """Seek to that round a few rounds at a time, since new ones are slow to play."""
    game.seek(min(number, game.last_ready_round))
    yield
    while game.round < number:
        game.seek(min(number, game.round + _ROUNDS_AT_A_TIME))
        yield
