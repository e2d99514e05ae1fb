"""A student's policy, playing a check's games. This runs in the child only."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.checking.games import CheckGame, Shape
from bandit_engine.checking.histories import Played
from bandit_engine.checking.variables import Lists, lists_in, numbers_in
from bandit_engine.own.code import OwnCode
from bandit_engine.own.playing import Select, make_player, play

Found = TypeVar("Found")

SECONDS = 20  # A slow policy is judged on the games that it has finished by then.


class Examinee:
    """The policy that is being checked."""

    def __init__(self, code: OwnCode) -> None:
        self._code, self._deadline = code, time.monotonic() + SECONDS
        self._seconds_loading = 0.0

    @property
    def why_slow(self) -> str:
        if self._seconds_loading < SECONDS / 2:
            return ""
        return (
            " Its top-level code is run before each game, since the policy reads something that "
            "it sets. Move that out of the demo."
        )

    @property
    def is_blind(self) -> bool:
        return self._code.is_blind

    def playable(self, shapes: Sequence[Shape]) -> list[Shape]:
        """A class with words for its arms plays only on that many machines."""
        self._code.load(0, 0)
        count = self._code.dialect.named_arms
        return [replace(shape, machines=count or shape.machines) for shape in shapes]

    def play_all(self, games: Iterable[CheckGame]) -> list[Played]:
        played: list[Played] = []
        for game in games:
            if time.monotonic() > self._deadline:
                break
            env, began = game.environment(), time.monotonic()
            player = make_player(self._code, self._code.load(game.seed, game.run), env)
            self._seconds_loading += time.monotonic() - began
            played.append((game, *play(self._code, env, player)))
        self._code.position.begin()
        return played

    def until(self, game: CheckGame, t: int) -> tuple[Ints, Lists]:
        """Its first t choices, and the lists that it held as it made the last."""
        choices, lists = self._watching(game, t, lambda select: lists_in(select, len(game.means)))
        # Words for arms do not tell which place in a list is which machine's.
        return choices, {} if self._code.dialect.named_arms else lists

    def numbers_in(self, game: CheckGame, t: int) -> Floats:
        """The numbers that it held as it made choice t."""
        return self._watching(game, t, numbers_in)[1]

    def _watching(
        self, game: CheckGame, t: int, watch: Callable[[Select], tuple[object, Found]]
    ) -> tuple[Ints, Found]:
        env, rounds, found = game.environment(), count(1), []
        player = make_player(self._code, self._code.load(game.seed, game.run), env)

        def select() -> object:
            if next(rounds) < t:
                return player.select_arm()
            answer, held = watch(player.select_arm)
            found.append(held)
            return answer

        choices, _ = play(self._code, env, player, select=select, stop_after=t)
        self._code.position.begin()
        return choices, found[0]
