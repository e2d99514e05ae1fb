"""What every policy has in common."""

import dataclasses
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import REFERENCE_ALPHA, Belief, interval_belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.payout_models import BinaryPayouts, PayoutModel
from bandit_engine.knowledge.posteriors import chance_of_being_best
from bandit_engine.policies.decision import Decision, highest, untried_first
from bandit_engine.policies.explanation import Explanation, Move
from bandit_engine.policies.parameters import Parameter
from bandit_engine.policies.pseudocode import CodeLine
from bandit_engine.policies.winner import Winner, best_average


@dataclass(frozen=True)
class Policy(ABC):
    """A rule for choosing machines, over many runs at once. A game is a batch of one run.

    A policy holds only its parameters. All that changes lives in the `Evidence`, and all that
    is random comes from `draw`. So a log of draws and choices replays a game exactly.

    A round calls `draw`, `decide` and `learn`. A subclass gives `scores`, and the highest is
    pulled. A built-in one also gives its names, `explain` and `pseudocode`.

    >>> from bandit_engine import UCB
    >>> UCB(alpha=2).label, str(UCB(alpha=2))
    ('UCB (α = 2)', 'ucb:alpha=2')
    """

    # Students subclass it. So a new member is a method or a class variable, which an attribute of
    # theirs may hide, and never a property, which would refuse to be set.

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    topic: ClassVar[str] = ""  # The submenu that it is listed in, if it is for a special world.
    # Whether its choice depends on who has come.
    sees_visitor: ClassVar[bool] = False
    # Whether replaying `learn` over another player's history gives a state that it can play from.
    can_take_over: ClassVar[bool] = True
    # Whether it is a student's own. That decides in another process, and here is only replayed.
    is_own: ClassVar[bool] = False
    needs_bounded_payouts: ClassVar[bool] = False
    # Why its rule cannot wait for late reports, if it cannot.
    cannot_wait: ClassVar[str] = ""
    # Whether it pulls the highest of one draw from each posterior in its `belief`.
    samples_posterior: ClassVar[bool] = False
    # Whether its `belief` has a `fit`.
    fits_lines: ClassVar[bool] = False
    # Whether its rule says when it is sure of its `winner`.
    can_be_sure: ClassVar[bool] = False

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            vars(self)[name] = parameter.check(getattr(self, name), name)

    def check(self, setting: Setting) -> None:
        """Raise an InputError that names the cause if the policy cannot play such a game."""
        if self.needs_bounded_payouts and not setting.bounded:
            raise InputError(
                f"{self.title} needs payouts from 0 to 1, so it cannot play "
                f"{setting.payout_model.title} machines."
            )
        if setting.copies_player and self.is_own:
            raise InputError(
                f"The twin runs a copy of a built-in policy, so it cannot play {self.title}. "
                "The mind reader can."
            )
        if setting.is_rigged_by_hand and self.is_own:
            raise InputError(
                f"{self.title} plays its whole game ahead, from its file, so it cannot wait for "
                "your rigs. Let it play the mind reader."
            )
        if self.cannot_wait and setting.batch > 1:
            raise InputError(f"{self.title} cannot play with batches: {self.cannot_wait}.")

    def can_play(self, setting: Setting) -> bool:
        try:
            self.check(setting)
        except InputError:
            return False
        return True

    @property
    def can_get_stuck(self) -> bool:
        """Whether runs that stay on a worse machine to the end may carry its mean regret."""
        return True

    # One round: draw, decide, learn.

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        """The evidence before the first round, with any `memory` that the policy needs."""
        return Evidence(setting, runs)

    def memory_size(self, setting: Setting) -> int:
        """About how many numbers one run's `memory` holds, if more than a few a machine."""
        return 0

    def draw(self, seen: Evidence, dice: Dice) -> Floats | None:
        """This round's random numbers, one column a run, in the same shape every round."""
        return None

    def tries_each_first(self, setting: Setting) -> bool:
        """Whether it pulls every machine once before it compares scores."""
        return True

    @abstractmethod
    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        """A number for each machine in each run. The largest wins."""

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        scores = self.scores(seen, draws)
        if seen.any_untried and self.tries_each_first(seen.setting):
            return untried_first(scores, seen.pulls == 0, draws)
        return Decision(scores, highest(scores), draws)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        """Take in one pull of each run. Call `seen.record` first: it refuses a bad payout."""
        seen.record(choices, rewards)

    def pull_chances(self, seen: Evidence) -> Floats:
        """The chance that it pulls each machine next, before it draws, in a game of one run."""
        if not self.samples_posterior:
            return self.decide(seen, None).chances()
        if seen.any_untried and self.tries_each_first(seen.setting):
            return Decision(seen.averages, seen.pulls == 0).chances()
        posterior = self.belief(seen, None).posterior
        assert posterior is not None
        return chance_of_being_best(posterior)

    def winner(self, seen: Evidence) -> Winner:
        """The machine that it names as the best, on this evidence."""
        units = seen.setting.units
        return best_average(seen.averages, units.rounding / units.span)

    # What the screen shows, in a game of one run.

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        """What to draw for each machine. `decision` is None once the game is over."""
        return interval_belief(seen)

    def explain(self, move: Move) -> Explanation:
        raise NotImplementedError

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        """The rule as it applies to this game, in 4 to 7 lines."""
        raise NotImplementedError

    def tied_machines(self, decision: Decision) -> Bools:
        """The machines that were equally good by its rule, so that only a draw chose."""
        return decision.candidates

    # For the theory and the lessons.

    @classmethod
    def is_users_subclass(cls) -> bool:
        """Its rule may be any, so it has neither its parent's name nor its guarantees."""
        return not cls.__module__.startswith("bandit_engine.")

    def theorem_alpha(self) -> float | None:
        """Its α, if it is the rule that the UCB theorem and its proof are about."""
        return None

    def theorem_eta(self, setting: Setting) -> float | None:
        """Its η, if it is the rule that Exp3's theorem is about."""
        return None

    def confidence_terms(self, seen: Evidence) -> tuple[Floats, Floats, Floats]:
        """The counts, averages and radii of its confidence bounds, or else of UCB's usual ones."""
        return seen.pulls.astype(np.float64), seen.averages, seen.radii(self.confidence_alpha())

    def is_blind_in(self, setting: Setting) -> bool:
        """Whether it ignores visitors who differ. What a student's code does is not known."""
        return len(setting.kind_names) > 1 and not (self.sees_visitor or self.is_own)

    def within_a_kind(self) -> "Policy | None":
        """The rule that it follows for each kind of visitor, if it keeps their records apart."""
        return None

    def confidence_alpha(self) -> float:
        """The α of `confidence_terms`."""
        return self.theorem_alpha() or REFERENCE_ALPHA

    # The declaration.

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return _parameters_of(cls)

    def parameters_for(self, payouts: PayoutModel | None = None) -> dict[str, Parameter]:
        """Those worth showing: any that is set, and all that matter on such payouts."""
        posterior = (payouts or BinaryPayouts()).posterior
        return {
            name: parameter
            for name, parameter in self.parameters().items()
            if parameter.posterior in ("", posterior and posterior.name)
            or self._is_stated(name, parameter)
        }

    @property
    def label(self) -> str:
        """As people read it: `UCB (α = 3)`."""
        return self.label_varying("")

    def label_varying(self, swept: str) -> str:
        """The label in a sweep of the parameter `swept`: `UCB (α varies)`."""
        stated = [entry for entry in self._stated_parameters() if entry[0] != swept]
        shown = [f"{p.symbol} = {p.shown(value)}" for _, p, value in stated]
        if swept in self.parameters():
            shown.append(f"{self.parameters()[swept].symbol} varies")
        title = self._named("title")
        return f"{title} ({', '.join(shown)})" if shown else title

    def __str__(self) -> str:
        """As the command line takes it: `ucb:alpha=3`."""
        shown = [f"{name}={p.text(value)}" for name, p, value in self._stated_parameters()]
        name = self._named("name")
        return f"{name}:{','.join(shown)}" if shown else name

    def _named(self, attribute: str) -> str:
        kind = type(self)
        is_unnamed = self.is_users_subclass() and attribute not in vars(kind)
        return kind.__name__ if is_unnamed else getattr(self, attribute)

    def _stated_parameters(self) -> list[tuple[str, Parameter, float]]:
        return [
            (name, parameter, getattr(self, name))
            for name, parameter in self.parameters().items()
            if self._is_stated(name, parameter)
        ]

    def _is_stated(self, name: str, parameter: Parameter) -> bool:
        return parameter.always_in_label or getattr(self, name) != parameter.default


@cache  # Every frame asks, for each player's label.
def _parameters_of(kind: type[Policy]) -> dict[str, Parameter]:
    return {field.name: field.metadata["parameter"] for field in dataclasses.fields(kind)}
