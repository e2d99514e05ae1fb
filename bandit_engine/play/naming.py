"""The part of a snapshot for a game in which the best machine is to be named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.best_chances import BestChances, best_chances
from bandit_engine.rounds.players import Player
from bandit_engine.world.streams import Purpose, machine_streams


@dataclass(frozen=True)
class Contender:
    """One player's search for the best machine, up to the cursor."""

    pulls: int
    in_play: int  # The machines that it has not dropped.
    leaders: tuple[int, ...]  # It would name one of these now. For a person, the best averages.
    named: int | None  # None until the end.
    is_sure: bool  # Whether its own rule has ruled every other machine out.
    results_of_named: int  # How many payouts it has seen of that machine.
    chances: Callable[[], BestChances] = field(repr=False)  # Too slow for every player and frame.


@dataclass(frozen=True)
class Naming:
    """Who names what. Before a person's guess, `contenders` holds only the person."""

    contenders: tuple[Contender, ...]
    best: tuple[int, ...] = ()  # The best machines, once the names are given.
    means: Floats | None = None  # Likewise the true means.
    # What the window adds: whether a click marks a machine for the guess, and which is marked.
    choosing: bool = False
    marked: int | None = None

    @property
    def is_over(self) -> bool:
        return bool(self.best)


def naming_of(players: Sequence[Player], cursor: int, guess: int | None, *, over: bool) -> Naming:
    """Once it is `over`, every agent has had the whole budget, even if the person guessed early."""
    env = players[0].env
    contenders = tuple(
        _contender(player, env.rounds if over else cursor, guess, over=over) for player in players
    )
    if not over:
        return Naming(contenders)
    return Naming(contenders, tuple(np.flatnonzero(env.gaps_at(0) == 0).tolist()), env.means_at(0))


def _contender(player: Player, rounds: int, guess: int | None, *, over: bool) -> Contender:
    player.play_until(rounds)
    rounds = min(rounds, player.length)
    env, author = player.env, player.author_of(rounds)
    seen = author.evidence_after(rounds)
    reported, named, in_play, is_sure = seen.t - 1, guess if over else None, len(env), False
    if policy := author.policy:
        winner, dropped = policy.winner(seen), policy.belief(seen, None).dropped
        leaders, is_sure = np.flatnonzero(winner.candidates[:, 0]), bool(winner.sure[0])
        in_play -= 0 if dropped is None else int(dropped.sum())
        if over:
            # One order settles every agent's ties, and it has nothing to do with the means.
            run = range(env.run, env.run + 1)
            dice = machine_streams(env.seed, Purpose.TIED_NAMES, len(env), run)[env.order, 0]
            named = int(leaders[dice[leaders].argmax()])
    else:
        averages = np.nan_to_num(seen.averages[:, 0], nan=-np.inf)
        leaders = np.flatnonzero(averages >= averages.max() - 1e-12)
    # A view would keep the rounds to come within reach.
    known = player.choices[:reported].copy(), player.rewards[:reported].copy()
    return Contender(
        pulls=rounds,
        in_play=in_play,
        leaders=tuple(leaders.tolist()),
        named=named,
        is_sure=is_sure,
        results_of_named=0 if named is None else int(seen.pulls[named, 0]),
        chances=cache(partial(best_chances, env.setting, *known)),
    )
