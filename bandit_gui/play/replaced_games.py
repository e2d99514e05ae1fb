"""Versions of a game that a change has replaced, and which are worth a file of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bandit_engine.play.game import Game, GameVersion
from bandit_engine.rounds.players import Player
from bandit_engine.saved_games import SavedGame

# Fewer pulls than this are a second thought, not another game.
_PULLS_THAT_MAKE_A_GAME = 5


@dataclass(frozen=True, eq=False)
class ReplacedGame:
    """A game as it was before an edit, an Undo or a different pull replaced it."""

    saved: SavedGame
    undone: bool  # Its edits were taken back on purpose.

    @classmethod
    def of(cls, game: Game, version: GameVersion, undone: bool) -> "ReplacedGame":
        old = game.as_of(version)
        return cls(SavedGame(old, _pulls(old) or version.round), undone)


def worth_keeping(current: Game, replaced: Iterable[ReplacedGame]) -> list[ReplacedGame]:
    """The replaced games with work that neither the current game nor another kept one has."""
    kept: list[ReplacedGame] = []
    # The longest first, and of equals the latest.
    for old in sorted(replaced, key=lambda old: _pulls(old.saved.game))[::-1]:
        game, others = old.saved.game, [current, *(each.saved.game for each in kept)]
        if _has_own_pulls(game, others) or (not old.undone and _has_own_edits(game, others)):
            kept.append(old)
    return kept


def _pulls(game: Game) -> int:
    return game.person.length if game.person else 0


def _has_own_pulls(game: Game, others: list[Game]) -> bool:
    """Whether the person's log is the longest, the only unedited one, or unlike all others."""
    person, persons = game.person, [other.person for other in others if other.person]
    return person is not None and (
        all(person.length > other.length for other in persons)
        or (not person.edits and all(other.edits for other in persons))
        or all(_pulls_apart(person, other) >= _PULLS_THAT_MAKE_A_GAME for other in persons)
    )


def _pulls_apart(person: Player, other: Player) -> int:
    both = min(person.length, other.length)
    return person.length - int((person.choices[:both] == other.choices[:both]).sum())


def _has_own_edits(game: Game, others: list[Game]) -> bool:
    """Whether an agent has an edit that none of the `others` has, or builds on."""
    living = {each for other in others for agent in other.agents for each in _versions_of(agent)}
    return any(agent.edits and agent not in living for agent in game.agents)


def _versions_of(player: Player | None) -> Iterator[Player]:
    while player:
        yield player
        player = player.before_edit
