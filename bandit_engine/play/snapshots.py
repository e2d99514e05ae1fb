"""A frozen picture of a game at its cursor.

What a player may not know is left out here, so that no view can leak it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.proof import ProofView
from bandit_engine.rounds.players import Agent, Player
from bandit_engine.setups import Mode
from bandit_engine.theory import UCBBound, ucb_bound
from bandit_engine.world.payouts import Payout

if TYPE_CHECKING:
    from bandit_engine.play.game import Game

# In a duel, opponents' totals are told only this often, which hides their single payouts.
REPORT_EVERY = 10


@dataclass(frozen=True)
class Score:
    """Winnings, split into choices and luck: winnings = rounds · μ* − regret + luck."""

    regret_curve: Floats = field(repr=False)  # After 0, 1, 2 … rounds.
    realised_curve: Floats = field(repr=False)

    @property
    def regret(self) -> float:
        return float(self.regret_curve[-1])

    @property
    def realised_regret(self) -> float:
        return float(self.realised_curve[-1])

    @property
    def luck(self) -> float:
        return self.regret - self.realised_regret


@dataclass(frozen=True)
class Standing:
    """One row of the scoreboard. `winnings_curve[n]` is the total after n · `stride` rounds."""

    label: str
    short_label: str
    policy: Policy | None  # None for the person.
    winnings_curve: Floats = field(repr=False)
    stride: int
    score: Score | None  # None while a duel is on.
    ghost: Score | None = None  # The line that an edit replaced.

    @property
    def winnings(self) -> float:
        return float(self.winnings_curve[-1])

    @property
    def as_of_round(self) -> int:
        return (len(self.winnings_curve) - 1) * self.stride


@dataclass(frozen=True)
class Viewpoint:
    """What the followed player has seen. `choices` and `rewards` run on past the cursor."""

    player: int
    pulls: Ints
    totals: Floats
    last_payouts: Floats  # NaN for an untried machine.
    choices: Ints = field(repr=False)
    rewards: Floats = field(repr=False)
    belief: Belief
    last_choice: int | None
    next_choice: int | None
    explanation: Explanation | None
    author: Policy | None  # Whose belief and move these are. An edit can make it another's.
    notes: tuple[str, ...] = ()  # A word under each machine, from a teaching tool.
    proof: ProofView | None = None


@dataclass(frozen=True)
class Truth:
    """The true means, and the followed player's regret machine by machine: gap × pulls."""

    means: Floats
    gaps: Floats
    regrets: Floats


@dataclass(frozen=True)
class OpenBook:
    """What is told of every game except a duel that is still on."""

    title: str
    seed: int
    worst_regret: float  # The most that the rounds so far, or the first, could have cost.
    bounds: tuple[UCBBound | None, ...]  # One for each player.


@dataclass(frozen=True)
class Snapshot:
    mode: Mode
    payout: Payout
    round: int
    rounds: int
    played: int
    last_round: int
    can_pull: bool
    resigned: bool
    edited: bool
    names: tuple[str, ...]
    standings: tuple[Standing, ...]
    followed: Viewpoint
    open_book: OpenBook | None
    truth: Truth | None

    @property
    def hidden(self) -> bool:
        return self.open_book is None

    @property
    def told_round(self) -> int:
        """The latest round at which every player's total is known."""
        return min(standing.as_of_round for standing in self.standings)

    @property
    def followed_standing(self) -> Standing:
        return self.standings[self.followed.player]


def take(game: Game, follow: int, reveal: bool) -> Snapshot:
    setup, deck, hidden = game.setup, game.deck, game.hidden
    followed = _viewpoint(game, 0 if hidden else follow)
    rows = standings(game, game.round)
    # The theorem is about a policy left to itself.
    bounds = tuple(
        ucb_bound(deck.world, p.policy) if p.policy and not p.edits else None for p in game.players
    )
    open_book = OpenBook(
        setup.title, setup.seed, float(deck.worst_regrets[max(game.round, 1)]), bounds
    )
    regrets = deck.regret_by_machine(followed.choices[: game.round], followed.pulls)
    truth = Truth(deck.means_at(game.round), deck.gaps_at(game.round), regrets)
    return Snapshot(
        mode=setup.mode,
        payout=deck.world.payout,
        round=game.round,
        rounds=setup.rounds,
        played=game.played,
        last_round=game.last_round,
        can_pull=game.can_pull,
        resigned=game.resigned,
        edited=game.edited,
        names=("",) * len(deck) if hidden else deck.names,
        standings=rows,
        followed=followed,
        open_book=None if hidden else open_book,
        truth=truth if reveal and not hidden else None,
    )


def standings(game: Game, rounds: int) -> tuple[Standing, ...]:
    """The scoreboard after so many of the played rounds."""
    titles = [agent.policy.title for agent in game.agents]
    rows = []
    for player in game.players:
        label, short_label, stride = game.setup.person, game.setup.person, 1
        if isinstance(player, Agent):
            title, label = player.policy.title, _label(player)
            short_label = title if titles.count(title) == 1 and not player.edits.earlier else label
            stride = REPORT_EVERY if game.hidden else 1
        curve = player.winnings[: rounds + 1 : stride]
        # A view would keep the rounds in between within reach.
        curve = read_only(curve.copy() if game.hidden else curve)
        score = None if game.hidden else _score(player, rounds)
        ghost = _score(player.ghost, rounds) if player.ghost else None
        rows.append(Standing(label, short_label, player.policy, curve, stride, score, ghost))
    return tuple(rows)


def _label(agent: Agent) -> str:
    if agent.edits.inherited:
        return f"{agent.policy.label} from round {agent.edits.inherited + 1:,}"
    return agent.policy.label + (f" #{agent.twin_number + 1}" if agent.twin_number else "")


def _score(player: Player, rounds: int) -> Score:
    so_far = slice(min(rounds, player.length) + 1)  # A person's ghost may end early.
    return Score(read_only(player.regret[so_far]), read_only(player.realised_regret[so_far]))


def _viewpoint(game: Game, follow: int) -> Viewpoint:
    player = game.players[follow]
    cursor, played = game.round, player.length if player is game.person else game.played
    author = player.author_of(cursor)
    seen = author.evidence_after(cursor)
    move = author.move(seen, cursor)
    pulls = seen.pulls[:, 0]
    last_payouts = [
        player.paid_by[machine][count - 1] if count else np.nan
        for machine, count in enumerate(pulls.tolist())
    ]
    return Viewpoint(
        player=follow,
        pulls=pulls,
        totals=seen.totals[:, 0],
        last_payouts=np.array(last_payouts),
        choices=read_only(player.choices[:played]),
        rewards=read_only(player.rewards[:played]),
        belief=author.belief(seen, move),
        last_choice=int(player.choices[cursor - 1]) if cursor else None,
        next_choice=move.choice if move else None,
        explanation=_explanation(author, move, cursor) if move else None,
        author=author.policy,
    )


def _explanation(author: Player, move: Move, index: int) -> Explanation:
    assert author.policy is not None
    if move.choice in move.candidates and index not in author.edits.forced:
        return author.policy.explain(move)
    sentence = f"An edit forced machine {move.number}: this is not {author.policy.title}'s choice."
    return Explanation("", sentence, Motive.EXPLORES)
