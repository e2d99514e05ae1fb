"""What a scene holds at one moment, from which its figures are worked out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bandit_engine import theory
from bandit_engine.base.arrays import Floats
from bandit_engine.blocks import Job
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.knowledge.feature_axis import FeatureAxis
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_engine.knowledge.units import Units
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons.stopping import ExactCurves
from bandit_engine.play.game import Game
from bandit_engine.play.guesses import Guesses, guesses_of
from bandit_engine.play.hindsight import hindsight_truth
from bandit_engine.play.naming import Contender, Naming
from bandit_engine.play.predictability import Pattern
from bandit_engine.play.rigging import Rigging
from bandit_engine.play.visits import Visit, persons_belief, visit_of
from bandit_engine.policies import UCB, Policy
from bandit_engine.proof import FAILURES, ProofView
from bandit_engine.results import Result
from bandit_engine.rounds.findings import Findings
from bandit_engine.teach import prediction
from bandit_engine.world.machines import BATCH
from bandit_engine.world.run_regret import with_edited_payouts
from bandit_engine.world.segments import gaps_of


@dataclass(frozen=True)
class GameState:
    """The source of a game's figures. They are about one player, up to the cursor."""

    game: Game
    options: frozenset[str] = frozenset()  # The plot's options that are on.
    tally: tuple[int, int] = (0, 0)  # Predict's right guesses, and all its guesses.
    question: prediction.PredictionQuestion | None = None
    proof: ProofView | None = None
    streak: int = 0
    player: int = 0

    @cached_property
    def seen(self) -> Evidence:
        player = self.game.players[self.player]
        return player.evidence_after(min(self.game.round, player.length))  # After an early guess.

    @property
    def units(self) -> Units:
        return self.seen.setting.units

    @cached_property
    def confidence_terms(self) -> tuple[Floats, Floats, Floats]:
        """The counts, averages and radii that an upper bound is made of, on a policy's scale."""
        return self._policy.confidence_terms(self.seen)

    @property
    def _policy(self) -> Policy:
        """The player's policy. A person's bounds are those of the default UCB."""
        return self.game.players[self.player].policy or UCB()

    def upper(self, machine: int) -> float:
        _, averages, radii = self.confidence_terms
        return self.units.real(float(averages[machine, 0] + radii[machine, 0]))

    def estimate(self, machine: int) -> float:
        """As the belief chart has it: for this visitor, if the player tells visitors apart."""
        player = self.game.players[self.player]
        if player.policy is None and self.seen.setting.kind_names:
            return float(persons_belief(player, self.visit, self.seen.t - 1).estimates[machine])
        return float(player.belief(self.seen, None).estimates[machine])

    @cached_property
    def _axis(self) -> FeatureAxis:
        axis = FeatureAxis.of(self.seen.setting)
        assert axis is not None
        return axis

    @property
    def feature(self) -> float:
        """This visitor's value of the one feature that varies."""
        return float(self._axis.values[self.visit.about])

    def line(self, machine: int) -> tuple[float, float] | None:
        """The height at 0 and the slope of its fitted line, if the player fits lines."""
        if (fit := self.game.players[self.player].belief(self.seen, None).fit) is None:
            return None
        at_0, at_1 = fit.at(self._axis.features_at(np.arange(2.0)))[0][:, machine]
        return float(at_0), float(at_1 - at_0)

    def wins(self, machine: int) -> float:
        return float(self.units.real_totals(self.seen.totals, self.seen.pulls)[machine, 0])

    @cached_property
    def visit(self) -> Visit:
        game, player = self.game, self.game.players[self.player]
        visit = visit_of(player, game.round, self.seen.t - 1, game.round, over=False, ignored=False)
        assert visit is not None
        return visit

    @property
    def kinds_found(self) -> int:
        """How many kinds of visitor have been given a machine that is best for them."""
        costs = self.game.env.costs(self.game.players[self.player].choices[: self.game.round])
        return len(np.unique(self.visit.kinds[costs <= self.units.rounding]))

    @property
    def in_hindsight(self) -> bool:
        return self.game.env.world.regret_in_hindsight

    @cached_property
    def means(self) -> Floats:
        """The true means. In hindsight, the reported rounds' averages, NaN until there is one."""
        if self.in_hindsight:
            return hindsight_truth(self.game.players[self.player], self.seen.t - 1).means
        return self.game.env.means_at(self.game.round)

    @property
    def gaps(self) -> Floats:
        if self.in_hindsight:
            return gaps_of(self.means[None], self.units).ravel()
        return self.game.env.gaps_at(self.game.round)

    @property
    def best(self) -> int | None:
        """The best machine's number, from 1."""
        merits = self.units.merit(self.means)
        return None if np.isnan(merits).any() else int(merits.argmax()) + 1

    @property
    def perfect(self) -> float:
        """The total that regret is measured against."""
        if self.in_hindsight:
            player, reported = self.game.players[self.player], self.seen.t - 1
            return float(player.winnings[reported] + self.units.merit(player.regret[reported]))
        return float(self.game.env.best_totals[self.game.round])

    @property
    def costs(self) -> Floats:
        """The part of the regret that came from each machine's pulls."""
        player, env = self.game.players[self.player], self.game.env
        if not self.in_hindsight:
            choices = player.choices[: self.game.round]
            return env.regret_by_machine(choices, self.seen.all_pulls[:, 0])
        if (best := self.best) is None:
            return np.zeros(len(env))
        assert player.payout_table is not None
        reported = self.seen.t - 1
        choices, paid = player.choices[:reported], player.rewards[:reported]
        missed = (
            with_edited_payouts(player.payout_table[:reported], choices, paid)[:, best - 1] - paid
        )
        return np.bincount(choices, self.units.merit(missed), len(env)).astype(np.float64)

    @cached_property
    def guesses(self) -> Guesses:
        """The score against a house, and the patterns so far. Only a whole game is tested."""
        player, reported = self.game.players[self.player], self.seen.t - 1
        guesses = guesses_of(player, reported, reported, over=True)
        assert guesses is not None
        return guesses

    @cached_property
    def rigging(self) -> Rigging | None:
        return self.game.snapshot().rigging if self.game.env.world.is_rigged_by_hand else None

    @property
    def habit(self) -> Pattern | None:
        """The most lopsided pattern so far."""
        ending = self.guesses.ending
        return ending.patterns[0] if ending and ending.patterns else None

    @property
    def alpha(self) -> float:
        return self._policy.confidence_alpha()

    def total(self, curve: str, *, rival: bool = False) -> float | None:
        """The latest value of a player's `curve`, such as "winnings".

        It counts only reported rounds, except for a regret that is a sum of gaps.
        """
        waits = curve != "regret" or self.in_hindsight
        players, upto = self.game.players, self.seen.t - 1 if waits else self.game.round
        player = int(self.player == 0) if rival else self.player
        return getattr(players[player], curve)[upto] if players[player:] else None

    @cached_property
    def naming(self) -> Naming | None:
        return self.game.snapshot().naming

    def contender(self, *, rival: bool = False) -> Contender | None:
        """None for a player whose search is still hidden, or in a game played for winnings."""
        player = int(self.player == 0) if rival else self.player
        return next(iter(self.naming.contenders[player:]), None) if self.naming else None

    def named(self, *, rival: bool = False) -> int | None:
        """The number of the machine that was named as the best, from 1."""
        contender = self.contender(rival=rival)
        return None if contender is None or contender.named is None else contender.named + 1

    def named_right(self, *, rival: bool = False) -> bool | None:
        named = self.named(rival=rival)
        return named - 1 in self.naming.best if self.naming and named else None

    def best_chance(self, machine: int) -> float | None:
        contender = self.contender()
        chances = contender.chances().chances if contender else None
        return None if chances is None else float(chances[machine])

    def chance(self, machine: int) -> float | None:
        source = self.question or self.rigging
        if source is None:
            return self.kept_number("chances", machine)
        return None if source.chances is None else float(source.chances[machine])

    def kept_number(self, name: str, machine: int) -> float | None:
        """A number that the player's policy keeps for each machine, if it keeps that one."""
        kept = self.seen.memory.get(name)
        return None if kept is None else float(kept[machine, 0])

    @property
    def redraws(self) -> int:
        return int(self.question.redraw_wins.sum()) if self.question else 0

    def share(self, machine: int) -> float | None:
        question, redraws = self.question, self.redraws
        return question.redraw_wins[machine] / redraws if question and redraws else None

    @property
    def failures(self) -> int | None:
        """The pulls that a failed interval caused, counting the next one, as it is on screen."""
        upto = self.game.round + 1
        return int(np.isin(self.proof.tags[:upto], FAILURES).sum()) if self.proof else None


@dataclass(frozen=True)
class ExperimentState:
    """The source of an experiment's figures: its results so far, and its controls."""

    experiment: Experiment
    results: Mapping[Job, Result] = field(default_factory=dict)
    options: frozenset[str] = frozenset()
    slider: str = ""

    def measure(self, policy: int, of: Callable[[Result], float | None]) -> float | None:
        """Apply `of` to a policy's result. None until all runs are in, to keep figures steady."""
        result = self.results.get(self.experiment.jobs[policy])
        return of(result) if result and result.runs == self.experiment.runs else None

    def of_pair(self, pair: int, of: Callable[[Findings], Floats]) -> float | None:
        policy, machine = divmod(pair, len(self.experiment.machines))
        return self.measure(policy, lambda r: of(r.findings)[machine] if r.findings else None)

    @property
    def slider_value(self) -> float | None:
        of = self.experiment.machines if self.slider == BATCH.name else self.experiment.policies[-1]
        return getattr(of, self.slider, None)

    @property
    def worst(self) -> float | None:
        return self.experiment.machines.worst_regret(self.experiment.rounds)

    def stuck_share(self, result: Result) -> float | None:
        """The share of runs with at least 90% of the worst possible regret."""
        worst = self.worst
        return None if worst is None else float(np.mean(result.regrets >= 0.9 * worst - 1e-9))

    @property
    def slope(self) -> float | None:
        line = theory.lai_robbins(self.experiment.machines)
        return line.constant if line else None


@dataclass(frozen=True)
class ExactState:
    """The source of a peeking or shortcut scene's figures. `found` is None until computed."""

    alpha: float
    delta: float | None
    found: ExactCurves | None

    def last(self, curve: int) -> float | None:
        return float(self.found.curves[curve][-1]) if self.found else None


@dataclass(frozen=True)
class PositionState:
    """A position scene at the rounds left on screen, and the student's pick, from 0."""

    worth: PullWorth
    chosen: int | None = None

    @property
    def given_away(self) -> float | None:
        return None if self.chosen is None else self.worth.position.given_away[self.chosen]
