"""A frozen picture of a game at its cursor: all that a view may draw."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.play.guesses import Guesses
from bandit_engine.play.naming import Naming
from bandit_engine.play.rigging import Rigging
from bandit_engine.play.visits import Visit
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Explanation
from bandit_engine.proof import ProofView
from bandit_engine.setups import Mode
from bandit_engine.theory import Exp3Bound, UCBBound
from bandit_engine.world.payouts import Payout


def report_every(rounds: int) -> int:
    """A duel shows opponents' totals only this often, which hides their single payouts."""
    return 5 if rounds <= 30 else 10


@dataclass(frozen=True)
class Score:
    """Winnings, split into choices and luck: winnings = rounds · μ* − regret + luck.

    Where lower is better, regret and luck swap signs there, so good luck is always positive.
    Regret in hindsight is the best single machine's total less the winnings, and has no luck.
    Whatever depends on payouts stops at the last report.
    """

    regret_curve: Floats = field(repr=False)  # After 0, 1, 2 … rounds.
    realised_curve: Floats = field(repr=False)  # In hindsight, the same.
    # Only in hindsight: the machines that tie for the best total. Too slow for every frame.
    best_machines: Callable[[], tuple[int, ...]] | None = field(default=None, repr=False)

    @property
    def regret(self) -> float:
        return float(self.regret_curve[-1])

    @property
    def realised_regret(self) -> float:
        return float(self.realised_curve[-1])

    @property
    def luck(self) -> float | None:
        """None where regret is in hindsight."""
        if self.best_machines:
            return None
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
    before_edit: Score | None = None  # The score of the log that an edit replaced.
    is_blind: bool = False  # Whether it ignores visitors who differ.

    @property
    def row_label(self) -> str:
        return f"{self.label} · blind" if self.is_blind else self.label

    @property
    def winnings(self) -> float:
        return float(self.winnings_curve[-1])

    @property
    def as_of_round(self) -> int:
        return (len(self.winnings_curve) - 1) * self.stride


@dataclass(frozen=True)
class EditOutcome:
    """A player's edited game beside the one without the edit. Each pair is without, then with."""

    rounds: int
    other_pulls: int  # In how many rounds the two pulled different machines.
    regret: tuple[float, float]
    winnings: tuple[float, float]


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
    edit_outcome: EditOutcome | None = None  # Once an edited game is played out.
    earlier_fit: LinearFit | None = None  # Before the last report. Only with one or two features.

    @property
    def all_pulls(self) -> Ints:
        return self.pulls + self.unreported


@dataclass(frozen=True)
class MeansHistory:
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
    gaps_unchanged: bool  # Whether each of those regrets is the present gap × pulls.
    costs: Callable[[], Floats] = field(repr=False)  # Each pull's regret. Too slow for every frame.
    course: MeansHistory | None = field(default=None, repr=False)  # None if the means stand still.
    movable: bool = False  # Whether a mean can be moved now.
    shows_costs: bool = True  # False in a lesson that has yet to teach gaps and regret.
    means_by_kind: Floats | None = field(default=None, repr=False)  # Kinds × machines.


@dataclass(frozen=True)
class HindsightTruth:
    """What each machine offered the followed player in the reported rounds, pulled or not.

    It stands in for `Truth` where regret is in hindsight, so that there are no gaps to show.
    """

    rounds: int
    totals: Floats
    best_machines: tuple[int, ...]  # Those with the best total. None is, before the first report.
    course: None = None
    movable: bool = False

    @property
    def means(self) -> Floats:
        """Each machine's average over those rounds. NaN before the first report."""
        return self.totals / (self.rounds or np.nan)


@dataclass(frozen=True)
class OpenBook:
    """The seed, the bounds and other facts about a game that a duel hides until it ends."""

    title: str
    seed: int
    # The most that the rounds so far, or the first, could have cost. None in hindsight.
    worst_regret: float | None
    bounds: tuple[UCBBound | None, ...]  # One for each player.
    lost_assumption: str  # Why no theorem applies, if none does.
    means_move: bool
    exp3_bounds: tuple[Exp3Bound | None, ...]  # Likewise.


@dataclass(frozen=True)
class Snapshot:
    """The state of a game at its current round, less whatever the player may not know yet.

    `Game.snapshot` makes one.

    >>> from bandit_engine import new_game
    >>> game = new_game([1, 0], ["even_split"], seed=1)
    >>> game.seek(10)
    >>> snapshot = game.snapshot()
    >>> snapshot.followed.pulls.tolist(), snapshot.standings[0].score.regret
    ([5, 5], 5.0)
    """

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
    truth: Truth | HindsightTruth | None
    regret_in_hindsight: bool = False
    is_adaptive: bool = False  # Whether the payouts answer each player's own pulls.
    # In a hidden duel that will be graded: whether its means were drawn as perfect play assumes.
    has_uniform_prior: bool = False
    visit: Visit | None = None  # None if no visitors come.
    guesses: Guesses | None = None  # The followed player's score against a house that guesses.
    naming: Naming | None = None  # None unless the goal is to name the best machine.
    rigging: Rigging | None = None  # None unless the person is the house.

    @property
    def hidden(self) -> bool:
        return self.open_book is None

    @property
    def means_move(self) -> bool:
        """Whether the true means change over time. False while a duel hides that."""
        return self.open_book is not None and self.open_book.means_move

    @property
    def agents(self) -> tuple[Policy, ...]:
        return tuple(standing.policy for standing in self.standings if standing.policy)

    @property
    def style_index(self) -> int:
        """The index of the followed player's colour and marker."""
        return self.followed_standing.style_index

    @property
    def told_round(self) -> int:
        """The latest round at which every player's total is known."""
        return min(standing.as_of_round for standing in self.standings)

    @property
    def followed_standing(self) -> Standing:
        return self.standings[self.followed.player]
