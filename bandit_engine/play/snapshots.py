"""A frozen picture of a game at its cursor: all that a view may draw."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Explanation
from bandit_engine.proof import ProofView
from bandit_engine.setups import Mode
from bandit_engine.theory import UCBBound
from bandit_engine.world.payouts import Payout

# In a duel, opponents' totals are told only this often, which hides their single payouts.
REPORT_EVERY = 10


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
    before_edit: Score | None = None  # The line that an edit replaced.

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
    steady: bool  # Whether each of those is gap × pulls, as it is while the gaps stay the same.
    costs: Callable[[], Floats] = field(repr=False)  # Pull by pull: too slow for every frame.
    course: MeansHistory | None = field(default=None, repr=False)  # None if the means stand still.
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
