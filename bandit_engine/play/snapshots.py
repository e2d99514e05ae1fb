"""A frozen picture of a game at its cursor.

What a player may not know is left out here, so that no view can leak it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Protocol

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import UCB, Policy
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.proof import ProofView
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.setups import YOU, Mode, Setup
from bandit_engine.theory import UCBBound, ucb_bound
from bandit_engine.world.changing import can_change
from bandit_engine.world.environment import Environment
from bandit_engine.world.payouts import Payout

# In a duel, opponents' totals are told only this often, which hides their single payouts.
REPORT_EVERY = 10


class Position(Protocol):
    """What a snapshot reads of a game."""

    setup: Setup
    environment: Environment
    players: tuple[Player, ...]
    round: int
    resigned: bool

    @property
    def played(self) -> int: ...
    @property
    def last_round(self) -> int: ...
    @property
    def can_pull(self) -> bool: ...
    @property
    def hidden(self) -> bool: ...
    @property
    def edited(self) -> bool: ...


@dataclass(frozen=True)
class Score:
    """Winnings, split into choices and luck: winnings = rounds · μ* − regret + luck.

    Where lower is better, regret and luck swap signs there, so good luck is always positive.
    Whatever depends on payouts stops at the last report.
    """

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
        return float(self.regret_curve[len(self.realised_curve) - 1]) - self.realised_regret


@dataclass(frozen=True)
class Standing:
    """One row of the scoreboard. `winnings_curve[n]` is the total after n · `stride` rounds."""

    label: str
    short_label: str
    policy: Policy | None  # None for the person.
    is_you: bool  # False for an agent, and for a student whose game a teacher replays.
    style_index: int  # It gives the colour and marker.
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
    pulls: Ints  # Those that have been reported.
    unreported: Ints  # Those that wait at each machine.
    totals: Floats
    last_payouts: Floats  # NaN for a machine with no reported pull.
    choices: Ints = field(repr=False)
    rewards: Floats = field(repr=False)  # NaN for a payout that is yet to be reported.
    belief: Belief
    last_choice: int | None
    next_choice: int | None
    explanation: Explanation | None
    author: Policy | None  # Whose belief and move these are. An edit can make it another's.
    notes: tuple[str, ...] = ()  # A word under each machine, from a teaching tool.
    proof: ProofView | None = None

    @property
    def all_pulls(self) -> Ints:
        return self.pulls + self.unreported


@dataclass(frozen=True)
class Course:
    """How the true means have moved, and what each player pulled, up to the cursor."""

    means_through: Callable[[Ints], Floats]  # For these indices of rounds: rounds × machines.
    change_rounds: tuple[int, ...]
    choices: tuple[Ints, ...]


@dataclass(frozen=True)
class Truth:
    """The true means and gaps at the cursor, and what the followed player's pulls have cost."""

    means: Floats
    gaps: Floats
    regrets: Floats  # Machine by machine.
    steady: bool  # Whether each of those is gap × pulls, as it is while the gaps stay the same.
    costs: Callable[[], Floats] = field(repr=False)  # Pull by pull: too slow for every frame.
    course: Course | None = field(default=None, repr=False)  # None if the means stand still.
    movable: bool = False  # Whether a mean can be moved now.


@dataclass(frozen=True)
class OpenBook:
    """What is told of every game except a duel that is still on."""

    title: str
    seed: int
    worst_regret: float  # The most that the rounds so far, or the first, could have cost.
    bounds: tuple[UCBBound | None, ...]  # One for each player.
    lost_assumption: str  # Why no theorem applies, if none does.
    means_move: bool


@dataclass(frozen=True)
class Snapshot:
    mode: Mode
    payout: Payout
    setting: Setting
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
    def means_move(self) -> bool:
        """As far as is told."""
        return self.open_book is not None and self.open_book.means_move

    @property
    def agents(self) -> tuple[Policy, ...]:
        return tuple(standing.policy for standing in self.standings if standing.policy)

    @property
    def style_index(self) -> int:
        """The followed player's."""
        return self.followed_standing.style_index

    @property
    def told_round(self) -> int:
        """The latest round at which every player's total is known."""
        return min(standing.as_of_round for standing in self.standings)

    @property
    def followed_standing(self) -> Standing:
        return self.standings[self.followed.player]


def take(game: Position, follow: int, reveal: bool) -> Snapshot:
    setup, environment, hidden = game.setup, game.environment, game.hidden
    followed = _viewpoint(game, 0 if hidden else follow)
    # The theorem is about a policy left to itself.
    bounds = tuple(
        ucb_bound(environment.world, p.policy)
        if isinstance(p.policy, UCB) and not p.edits
        else None
        for p in game.players
    )
    worst = float(environment.worst_regrets[max(game.round, 1)])
    lost = environment.world.lost_assumption
    open_book = OpenBook(setup.title, setup.seed, worst, bounds, lost, environment.means_move)
    names = ("",) * len(environment) if hidden else environment.names
    return Snapshot(
        mode=setup.mode,
        payout=environment.world.payout,
        setting=replace(environment.setting, names=names),
        round=game.round,
        rounds=setup.rounds,
        played=game.played,
        last_round=game.last_round,
        can_pull=game.can_pull,
        resigned=game.resigned,
        edited=game.edited,
        names=names,
        standings=standings(game, game.round),
        followed=followed,
        open_book=None if hidden else open_book,
        truth=_truth(game, followed) if reveal and not hidden else None,
    )


def standings(game: Position, rounds: int) -> tuple[Standing, ...]:
    """The scoreboard after so many of the played rounds."""
    titles = [player.policy.title for player in game.players if player.policy]
    rows: list[Standing] = []
    reported = reported_after(game, rounds)
    style_indices = style_indices_of(player.policy for player in game.players)
    for style_index, player in zip(style_indices, game.players, strict=True):
        is_you = player.policy is None and game.setup.person == YOU
        label, short_label, stride = game.setup.person, game.setup.person, 1
        if isinstance(player, Agent):
            title, label = player.policy.title, _label(player, [row.label for row in rows])
            short_label = title if titles.count(title) == 1 and not player.edits.earlier else label
            stride = REPORT_EVERY if game.hidden else 1
        curve = player.winnings[: reported + 1 : stride]
        # A view would keep the rounds in between within reach.
        curve = read_only(curve.copy() if game.hidden else curve)
        score = None if game.hidden else _score(player, rounds, reported)
        ghost = _score(player.ghost, rounds, reported) if player.ghost else None
        rows.append(
            Standing(
                label, short_label, player.policy, is_you, style_index, curve, stride, score, ghost
            )
        )
    return tuple(rows)


def reported_after(game: Position, rounds: int) -> int:
    """How many payouts are known after so many rounds. Resigning brings in the last ones."""
    return game.environment.world.reported_after(
        rounds, game.last_round if game.resigned else game.setup.rounds
    )


def why_means_stay(game: Position) -> str:
    """Why no true mean can be moved at the cursor. Empty if one can."""
    if game.setup.mode is not Mode.WATCH:
        return "A true mean can be moved only in Watch."
    if not can_change(game.environment.world):
        return "These machines pay what was recorded, so their means cannot be moved."
    if own := [policy for policy in game.setup.agents if policy.is_own]:
        return (
            f"{own[0].title} has played its whole game from its file, so it cannot meet a new "
            "mean. Remove it, or set the change under New game."
        )
    if game.round == game.setup.rounds:
        return "No round is left for a new mean. Step back first."
    return ""


def _truth(game: Position, seen: Viewpoint) -> Truth:
    environment, cursor, course = game.environment, game.round, None
    choices, gaps = seen.choices[:cursor], environment.gaps_at(cursor)
    regrets = environment.regret_by_machine(choices, seen.all_pulls)
    steady = bool(
        np.abs(regrets - gaps * seen.all_pulls).max() < 1e-9 * environment.setting.units.span
    )
    if environment.means_move:
        pulled = tuple(read_only(player.choices[:cursor]) for player in game.players)
        course = Course(environment.means_through, environment.world.change_rounds, pulled)
    costs, movable = partial(environment.costs, choices), not why_means_stay(game)
    return Truth(environment.means_at(cursor), gaps, regrets, steady, costs, course, movable)


def _label(agent: Agent, taken: list[str]) -> str:
    """Twins are numbered, and so are different policies that go by one name."""
    if agent.edits.inherited:
        return f"{agent.policy.label} from round {agent.edits.inherited + 1:,}"
    name = agent.policy.label
    labels = (f"{name} #{n + 1}" if n else name for n in count(agent.copy_number))
    return next(label for label in labels if label not in taken)


def _score(player: Player, rounds: int, reported: int) -> Score:
    # A person's ghost may end early.
    regret = player.regret[: min(rounds, player.length) + 1]
    realised = player.realised_regret[: min(reported, player.length) + 1]
    return Score(read_only(regret), read_only(realised))


def _viewpoint(game: Position, follow: int) -> Viewpoint:
    player = game.players[follow]
    cursor = game.round
    played = game.played if player.policy else player.length
    author = player.author_of(cursor)
    seen = author.evidence_after(cursor)
    move = author.move(seen, cursor)
    if reported_after(game, cursor) >= seen.t:
        seen, move = _with_last_report(author, seen, cursor), None
    pulls, units = seen.pulls[:, 0], game.environment.setting.units
    rewards, reported = player.rewards[:played], reported_after(game, played)
    if reported < played:
        rewards = np.append(rewards[:reported], np.full(played - reported, np.nan))
    last_payouts = [
        player.paid_by[machine][n - 1] if n else np.nan for machine, n in enumerate(pulls.tolist())
    ]
    return Viewpoint(
        player=follow,
        pulls=pulls,
        unreported=seen.all_pulls[:, 0] - pulls,
        totals=units.real_totals(seen.totals[:, 0], pulls),
        last_payouts=np.array(last_payouts),
        choices=read_only(player.choices[:played]),
        rewards=read_only(rewards),
        belief=author.belief(seen, move if move and _is_explicable(author, move, cursor) else None),
        last_choice=int(player.choices[cursor - 1]) if cursor else None,
        next_choice=move.choice if move else None,
        explanation=_explanation(author, move, cursor) if move else None,
        author=author.policy,
    )


def _with_last_report(player: Player, seen: Evidence, cursor: int) -> Evidence:
    """A resignation ends the game between two reports, and brings in the pulls that waited."""
    seen, draws = seen.copy(), player.recording().draws
    for index in range(seen.t - 1, cursor):
        pull = player.choices[[index]], seen.setting.units.for_policy(player.rewards[[index]])
        if player.policy:
            player.policy.learn(seen, *pull, None if draws is None else draws[index])
        else:
            seen.record(*pull)
    return seen


def _is_explicable(author: Player, move: Move, index: int) -> bool:
    """False if the round was played with other dice, whose draws were not kept."""
    return bool(move.decision.candidates[move.choice, 0]) or index in author.edits.forced


def _explanation(author: Player, move: Move, index: int) -> Explanation:
    assert author.policy is not None
    who = author.policy.title
    if index in author.edits.forced:
        sentence = f"An edit forced {move.name}: this is not {who}'s choice."
    elif _is_explicable(author, move, index):
        return author.policy.explain(move)
    else:
        sentence = f"{who} chose {move.name}. This round's random numbers were not kept."
    return Explanation("", sentence, Motive.EXPLORES)
