"""The machines and the rules by which they pay. An `Environment` is one seeded run of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from typing import ClassVar, Self

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import ONE_KIND_OF_VISITOR, Features, Setting
from bandit_engine.knowledge.words import ARCADE, Words
from bandit_engine.world.adversary import Adversary, Guesser
from bandit_engine.world.calls import Call
from bandit_engine.world.goals import GOAL, NAME_THE_BEST, WIN_THE_MOST, goal_from
from bandit_engine.world.keys import Description, KeySet
from bandit_engine.world.payouts import Payout
from bandit_engine.world.regret import HindsightRegret, PseudoRegret, Regret
from bandit_engine.world.segments import Segment, fixed_segment, gaps_of
from bandit_engine.world.visitor_summary import VisitorSummary

USUAL_POLICIES = "ucb", "thompson"
_NAMING_POLICIES = (
    "successive_rejects",
    "sequential_halving",
    "even_split",
    "elimination:delta=0.05",
)
_NAMING_POLICIES_THAT_WAIT = "even_split", "thompson"


class World(ABC):
    """The machines and the rules by which they pay. It is a value: frozen, and hashable.

    A subclass gives `key_sets`, `payout`, `names`, `read` and `describe`, and then either
    `fixed_means` or `segments`. Its number of machines is the length of `names`.
    """

    key_sets: ClassVar[tuple[KeySet, ...]]
    # Whether results list each run's machines best first, since their numbers mean nothing.
    counts_by_rank: ClassVar[bool] = False
    # Whether it is just a list of fixed means, so that other means can take their place.
    has_plain_means: ClassVar[bool] = False
    # Whether each player meets payouts of their own, which answer that player's pulls.
    is_adaptive: ClassVar[bool] = False
    # Whether the person sets its payouts, round by round, and only an agent pulls.
    is_rigged_by_hand: ClassVar[bool] = False

    payout: Payout
    names: tuple[str, ...]  # One for each machine, and empty for one with no name.
    batch: int = 1  # Payouts are reported after every so many rounds.
    words: Words = ARCADE
    features: Features = ONE_KIND_OF_VISITOR  # A row for each kind of visitor.
    kind_names: tuple[str, ...] = ()  # Empty if no visitors come.
    feature_names: tuple[str, ...] = ()  # Empty unless the features are from a table.
    replay: bool = False  # Whether every run meets the same table of payouts, row by row.
    goal: str = WIN_THE_MOST
    drift: float = 0  # The SD of the random step that each mean takes after every round.

    @classmethod
    @abstractmethod
    def read(cls, description: Description, payout: Payout) -> "World":
        """Build the world from the keys of one of its key sets. A BadKey names one at fault."""

    @abstractmethod
    def describe(self) -> dict[str, object]:
        """The keys and values from which `schema.read_world` rebuilds this world."""

    def as_call(self) -> Call | None:
        """The call of the API that makes it. With None, a script reads it from a file."""
        return None

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        """Yield the segments of rounds 1 to `rounds`: by default, one of `fixed_means`.

        A run must be the same whichever `runs` it is among, so take any randomness from
        `streams.round_chances`. Keep a segment short if it has a row for each round.
        """
        assert self.fixed_means
        yield fixed_segment(self.fixed_means, self.payout.units, len(runs), rounds)

    def pay(
        self, machines: Ints, means: Floats, chances: Floats, visitors: Ints | None = None
    ) -> Floats:
        """What pulls of these machines pay, given their means, uniform numbers and any visitors."""
        return self.payout.quantile(means, chances)

    def adversary(self, seed: int, runs: range) -> Adversary | None:
        """A new adversary for one player. None unless this is an `AdaptiveWorld`."""
        return None

    @property
    def copies_player(self) -> bool:
        """Whether it runs a copy of the player's policy, which must then be a built-in one."""
        return False

    @property
    def guesser(self) -> Guesser | None:
        """The house, if one guesses each pull by itself."""
        return None

    @property
    def regret_class(self) -> type[Regret]:
        """The kind of regret by which players are scored."""
        return HindsightRegret if self.replay else PseudoRegret

    @property
    def regret_in_hindsight(self) -> bool:
        """Whether regret is against the best total so far: it may be negative, with no luck."""
        return self.regret_class.in_hindsight

    def __len__(self) -> int:
        return len(self.names)

    def setting(self, rounds: int) -> Setting:
        """All that a player is told before a game."""
        if (most := self.most_rounds) is not None and rounds > most:
            raise InputError(
                f"A replay has at most a round for each of its {most:,} rows, not {rounds:,}."
            )
        return Setting(
            len(self),
            rounds,
            payout_model=self.payout.model,
            batch=self.batch,
            units=self.payout.units,
            names=self.names,
            words=self.words,
            features=self.features,
            kind_names=self.kind_names,
            copies_player=self.copies_player,
            feature_names=self.feature_names,
        )

    @property
    def heading(self) -> str:
        """Such as “3 Bernoulli machines”. Payouts that are not drawn have no distribution."""
        kind = "adversarial" if self.is_adaptive else self.payout.title
        return f"{len(self)} {'replayed' if self.replay else kind} machines"

    @property
    def usual_policies(self) -> tuple[str, ...]:
        """The policies that play it unless others are chosen, as the command line takes them."""
        if self.names_the_best:
            return _NAMING_POLICIES if self.batch == 1 else _NAMING_POLICIES_THAT_WAIT
        return USUAL_POLICIES

    @property
    def lower_is_better(self) -> bool:
        return self.payout.units.lower_is_better

    @property
    def most_rounds(self) -> int | None:
        return None

    def rounds_within(self, rounds: int) -> int:
        """`rounds`, capped at `most_rounds`. For a default horizon, which must not be refused."""
        return min(rounds, self.most_rounds or rounds)

    @property
    def first_means(self) -> tuple[float, ...] | None:
        """The means in round 1, or None if they differ between runs."""
        return self.fixed_means

    @property
    def change_rounds(self) -> tuple[int, ...]:
        """The rounds in which the means jump."""
        return ()

    def of_run(self, seed: int, run: int) -> "World":
        """The world as that run meets it."""
        return self

    def with_batch(self, batch: int) -> Self:
        late = copy(self)  # Recorded payouts are shared, not read again.
        vars(late)["batch"] = limits.BATCH.check(batch)
        return late

    def with_goal(self, goal: str) -> Self:
        """A copy that is played to "name_the_best" machine, or to "win_the_most".

        >>> from bandit_engine import Machines
        >>> Machines([0.3, 0.7]).with_goal("name_the_best").names_the_best
        True
        """
        if (goal := goal_from(goal)) == self.goal:
            return self
        if self.replay or not self.has_one_ranking:
            raise InputError(f"No one machine is the best to name here: {self.lost_assumption}.")
        changed = copy(self)
        vars(changed)["goal"] = goal
        return changed

    @property
    def names_the_best(self) -> bool:
        """Whether pulls are free, and only the machine that is named at the end counts."""
        return self.goal == NAME_THE_BEST

    @property
    def has_one_ranking(self) -> bool:
        """Whether the same machines are the best throughout a run."""
        return self.counts_by_rank or self.fixed_means is not None

    def goal_described(self) -> dict[str, object]:
        return {GOAL.name: self.goal} if self.names_the_best else {}

    def without_drift(self) -> Self:
        steady = copy(self)
        vars(steady)["drift"] = 0
        return steady

    def with_gap(self, gap: float) -> "World":
        """A copy in which every other machine is `gap` below the first."""
        raise InputError(f"A sweep of the gap needs fixed means, and here {self.lost_assumption}.")

    # The data that it was made from, if any.

    @property
    def data_counts(self) -> tuple[int, ...]:
        """How many payouts of each machine were recorded. Empty if it is not made from data."""
        return ()

    @property
    def data_bytes(self) -> bytes:
        """The recorded payouts. Empty if it holds none, or only their rates."""
        return b""

    # For the theory.

    @property
    def fixed_means(self) -> tuple[float, ...] | None:
        """The true means, or None unless they are the same in every round of every run."""
        return None

    def means_over(self, rounds: int) -> tuple[float, ...] | None:
        """`fixed_means` in a game of this length. A replay's are those of the rows it plays."""
        return self.fixed_means

    @property
    def fixed_gaps(self) -> Floats | None:
        means = self.fixed_means
        return None if means is None else gaps_of(np.array([means]), self.payout.units)[0]

    @property
    def visitor_summary(self) -> VisitorSummary | None:
        """None if no visitors come."""
        return None

    @property
    def lost_assumption(self) -> str:
        """Which assumption of the theorems fails here, as a clause. Empty if none does."""
        if len(self.features) > 1:
            return "the means depend on the visitor"
        if not self.fixed_means:
            return "the means do not stay fixed"
        if not self.payout.model.subgaussian:
            return "these payouts may stray further from their mean than the theorems allow"
        return "payouts are reported late" if self.batch > 1 else ""

    @property
    def has_uniform_prior(self) -> bool:
        """Whether each run draws its means uniformly from 0 to 1, as Thompson assumes."""
        return False

    def worst_regret(self, rounds: int) -> float | None:
        """The most regret that a run can have, or None if that differs between runs."""
        if self.regret_in_hindsight:
            return float(self.hindsight_limits(np.array([rounds]))[1][0])
        gaps = self.fixed_gaps
        return None if gaps is None else rounds * float(gaps.max())

    def hindsight_limits(self, rounds: Ints) -> tuple[Floats, Floats]:
        """The least and the most regret in hindsight that a run can have after each of `rounds`."""
        most = rounds.astype(np.float64) * self.payout.units.span
        return -most, most


class AdaptiveWorld(World, ABC):
    """A world whose adversary sets the payouts. It has no true means: regret is in hindsight."""

    is_adaptive = True

    @abstractmethod
    def adversary(self, seed: int, runs: range) -> Adversary: ...

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        yield fixed_segment((0,) * len(self), self.payout.units, len(runs), rounds)

    @property
    def regret_class(self) -> type[Regret]:
        return HindsightRegret

    @property
    def lost_assumption(self) -> str:
        return "the payouts answer the player's pulls"
