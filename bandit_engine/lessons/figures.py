"""The figures that a lesson can quote, ask for or wait for. docs/lessons.md lists them."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any, Generic, TypeVar

import numpy as np

from bandit_engine import theory
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import quoted
from bandit_engine.base.wording import exact, figure, listed
from bandit_engine.blocks import Job
from bandit_engine.knowledge.beliefs import REFERENCE_ALPHA
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.knowledge.units import Units
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    NoScene,
    PeekingScene,
    Scene,
    ShortcutScene,
)
from bandit_engine.lessons.stopping import ExactCurves
from bandit_engine.play.game import Game
from bandit_engine.policies import UCB
from bandit_engine.policies.forgetful_ucb import ForgetfulUCB
from bandit_engine.proof import FAILURES, ProofView
from bandit_engine.results import Result
from bandit_engine.rounds.findings import Findings
from bandit_engine.teach import prediction
from bandit_engine.world.machines import BATCH
from bandit_engine.world.world import World

State = TypeVar("State")

UNKNOWN = "…"
_NAME = re.compile(r"([a-z_]+)((?:\.[0-9]{1,2}){0,2})")
_whole, _tenths = partial(figure, decimals=0), partial(figure, decimals=1)


@dataclass(frozen=True)
class GameState:
    """Figures are about one player, up to the cursor."""

    game: Game
    options: frozenset[str] = frozenset()  # The plot's options that are on.
    tally: tuple[int, int] = (0, 0)
    question: prediction.Question | None = None
    proof: ProofView | None = None
    streak: int = 0
    player: int = 0

    @cached_property
    def seen(self) -> Evidence:
        return self.game.players[self.player].evidence_after(self.game.round)

    @property
    def units(self) -> Units:
        return self.seen.setting.units

    @cached_property
    def memory(self) -> tuple[Floats, Floats, Floats]:
        """The counts, averages and radii that an upper bound is made of, on a policy's scale."""
        seen, policy = self.seen, self.game.players[self.player].policy
        if isinstance(policy, ForgetfulUCB):
            return policy.remembered(seen)
        return seen.pulls.astype(np.float64), seen.averages, seen.radii(self.alpha)

    def upper(self, machine: int) -> float:
        _, averages, radii = self.memory
        return self.units.real(float(averages[machine, 0] + radii[machine, 0]))

    def wins(self, machine: int) -> float:
        pulls, total = self.seen.pulls[machine, 0], self.seen.totals[machine, 0]
        return float(self.units.least * pulls + self.units.span * total)

    @property
    def means(self) -> Floats:
        return self.game.deck.means_at(self.game.round)

    @property
    def costs(self) -> Floats:
        choices = self.game.players[self.player].choices[: self.game.round]
        return self.game.deck.regret_by_machine(choices, self.seen.all_pulls[:, 0])

    @property
    def alpha(self) -> float:
        policy = self.game.players[self.player].policy
        return vars(policy)["alpha"] if isinstance(policy, UCB | ForgetfulUCB) else REFERENCE_ALPHA

    def total(self, curve: str, *, rival: bool = False) -> float | None:
        """Regret needs no payouts. The other totals wait for their report."""
        players, upto = self.game.players, self.game.round if curve == "regret" else self.seen.t - 1
        player = int(self.player == 0) if rival else self.player
        return getattr(players[player], curve)[upto] if players[player:] else None

    def chance(self, machine: int) -> float | None:
        chances = self.question.chances if self.question else None
        return None if chances is None else float(chances[machine])

    @property
    def redraws(self) -> int:
        return int(self.question.redraw_wins.sum()) if self.question else 0

    def share(self, machine: int) -> float | None:
        return _ratio(self.question.redraw_wins[machine], self.redraws) if self.question else None

    @property
    def failures(self) -> int | None:
        """Counting the pull that comes next, since that is the one on screen."""
        upto = self.game.round + 1
        return int(np.isin(self.proof.tags[:upto], FAILURES).sum()) if self.proof else None


@dataclass(frozen=True)
class ExperimentState:
    experiment: Experiment
    results: Mapping[Job, Result] = field(default_factory=dict)
    options: frozenset[str] = frozenset()
    slider: str = ""

    def measure(self, policy: int, of: Callable[[Result], float | None]) -> float | None:
        """Unknown until every run is in, so that a figure never changes as it is read."""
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
        worst = self.worst
        return None if worst is None else float(np.mean(result.regrets >= 0.9 * worst - 1e-9))

    @property
    def slope(self) -> float | None:
        line = theory.lai_robbins(self.experiment.machines)
        return line.constant if line else None


@dataclass(frozen=True)
class ExactState:
    alpha: float
    delta: float | None
    found: ExactCurves | None

    def last(self, curve: int) -> float | None:
        return float(self.found.curves[curve][-1]) if self.found else None


@dataclass(frozen=True)
class FigureRule(Generic[State]):
    """`compute` is given the machine or policy, from 0, if the figure is `numbered`.

    A `paired` one is about a policy and a machine, and is given policy × machines + machine.
    """

    compute: Callable[[State, int], Any]
    style: Callable[[float], str] = _whole
    numbered: bool = False
    standard_error: Callable[[State, int], float | None] = lambda state, index: None
    margin_style: Callable[[float, float], str] | None = None
    paired: bool = False
    why_not: Callable[[World], str] = lambda world: ""  # Why such a world has no such figure.


def with_margin(value: float, margin: float, finest: int = 2) -> str:
    """Both rounded at the margin's first digit, or at its second if the first is a 1."""
    place = min(finest, -math.floor(math.log10(margin / 2)))
    shown = round(value, place), max(round(margin, place), 10.0**-finest)
    return " ± ".join(figure(number, max(place, 0)) for number in shown)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _fine_percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _short(value: float) -> str:
    """As it was typed, or to four digits if it was worked out."""
    typed = len(exact(value)) <= 8
    return exact(value if typed else round(value, max(0, 3 - math.floor(math.log10(abs(value))))))


def _amount(value: float) -> str:
    """Rates of 1% need more decimals to tell them apart."""
    return figure(value, 4 if 0 < abs(value) < 0.03 else 2)


def lost_assumption(world: World) -> str:
    """Of a single run, since one that draws its means then keeps them."""
    return world.of_run(0, 0).lost_assumption


def _unfixed(world: World) -> str:
    return "" if world.fixed_means else "the means do not stay fixed"


def _untestable(world: World) -> str:
    testable = len(world) == 2 and world.payout.binary
    return _unfixed(world) if testable else "the test needs two machines that pay 0 or 1"


def _share_of_runs(
    of: Callable[[Result], float | None], why_not: Callable[[World], str]
) -> FigureRule[ExperimentState]:
    def error(result: Result) -> float | None:
        share = of(result)
        return None if share is None else math.sqrt(share * (1 - share) / result.runs)

    return replace(
        _measured(of, prediction.percent),
        standard_error=lambda s, policy: s.measure(policy, error),
        margin_style=lambda *both: (
            with_margin(100 * both[0], 100 * both[1]).replace(" ±", "% ±") + "%"
        ),
        why_not=why_not,
    )


def _option(name: str) -> FigureRule[Any]:
    return FigureRule(lambda state, _: name in state.options)


def _measured(
    of: Callable[[Result], float | None], style: Callable[[float], str] = _tenths
) -> FigureRule[ExperimentState]:
    return FigureRule(lambda s, policy: s.measure(policy, of), style, True)


_GAME: dict[str, FigureRule[GameState]] = {
    "round": FigureRule(lambda s, _: s.game.round),
    "t": FigureRule(lambda s, _: s.seen.t),
    "waiting": FigureRule(lambda s, _: s.game.round + 1 - s.seen.t),
    "rounds": FigureRule(lambda s, _: s.game.setup.rounds),
    "won": FigureRule(lambda s, _: s.total("winnings")),
    "regret": FigureRule(lambda s, _: s.total("regret"), _tenths),
    "realised": FigureRule(lambda s, _: s.total("realised_regret"), _tenths),
    "perfect": FigureRule(lambda s, _: s.game.deck.best_totals[s.game.round], _tenths),
    "rival_won": FigureRule(lambda s, _: s.total("winnings", rival=True)),
    "rival_regret": FigureRule(lambda s, _: s.total("regret", rival=True), _tenths),
    "best": FigureRule(lambda s, _: np.argmax(s.means) + 1),
    "best_mean": FigureRule(lambda s, _: s.means.max(), _short),
    "tried": FigureRule(lambda s, _: np.count_nonzero(s.seen.all_pulls)),
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "edited": FigureRule(lambda s, _: s.game.edited),
    "guesses": FigureRule(lambda s, _: s.tally[1]),
    "right_guesses": FigureRule(lambda s, _: s.tally[0]),
    "streak": FigureRule(lambda s, _: s.streak),
    "redraws": FigureRule(lambda s, _: s.redraws),
    "failures": FigureRule(lambda s, _: s.failures, why_not=lost_assumption),
    "realised_on": _option("realised"),
    "log_time_on": _option("log_time"),
    "bound_on": _option("bound"),
    "mean": FigureRule(lambda s, i: s.means[i], _short, True),
    "gap": FigureRule(lambda s, i: round(s.game.deck.gaps_at(s.game.round)[i], 9), _short, True),
    "pulls": FigureRule(lambda s, i: s.seen.all_pulls[i, 0], numbered=True),
    "reported": FigureRule(lambda s, i: s.seen.pulls[i, 0], numbered=True),
    "remembered": FigureRule(lambda s, i: s.memory[0][i, 0], numbered=True),
    "wins": FigureRule(GameState.wins, numbered=True),
    "average": FigureRule(lambda s, i: s.units.real(s.seen.averages[i, 0]), _amount, True),
    "cost": FigureRule(lambda s, i: s.costs[i], _tenths, True),
    "radius": FigureRule(lambda s, i: s.units.span * s.memory[2][i, 0], _amount, True),
    "upper": FigureRule(GameState.upper, _amount, True),
    "u": FigureRule(
        lambda s, i: s.proof.thresholds[i] if s.proof else None,
        _tenths,
        True,
        why_not=lost_assumption,
    ),
    "chance": FigureRule(GameState.chance, prediction.percent, True),
    "share": FigureRule(GameState.share, prediction.percent, True),
}

_EXPERIMENT: dict[str, FigureRule[ExperimentState]] = {
    "rounds": FigureRule(lambda s, _: s.experiment.rounds),
    "runs": FigureRule(lambda s, _: s.experiment.runs),
    "worst": FigureRule(lambda s, _: s.worst),
    "slope": FigureRule(lambda s, _: s.slope, figure, why_not=lost_assumption),
    "lai_robbins": FigureRule(
        lambda s, _: None if s.slope is None else s.slope * math.log(s.experiment.rounds),
        _tenths,
        why_not=lost_assumption,
    ),
    "slider": FigureRule(lambda s, _: s.slider_value, exact),
    "spread_on": _option("spread"),
    "log_time_on": _option("log_time"),
    "bound_on": _option("bound"),
    "regret": replace(
        _measured(lambda result: result.regret),
        standard_error=lambda s, policy: s.measure(policy, lambda result: result.regret_se),
    ),
    "sd": _measured(lambda result: result.regret_sd),
    "lowest": _measured(lambda result: float(result.regrets.min())),
    "highest": _measured(lambda result: float(result.regrets.max())),
    "bound": replace(_measured(lambda result: result.bound), why_not=lost_assumption),
    "picked_best": _share_of_runs(lambda result: result.picked_best, _unfixed),
    "significant": _share_of_runs(lambda result: result.significant, _untestable),
    "bias": FigureRule(
        lambda s, pair: s.of_pair(pair, lambda findings: findings.bias),
        partial(figure, decimals=3),
        standard_error=lambda s, pair: s.of_pair(pair, lambda findings: findings.bias_se),
        margin_style=partial(with_margin, finest=5),
        paired=True,
        why_not=_unfixed,
    ),
    "stuck": FigureRule(lambda s, p: s.measure(p, s.stuck_share), prediction.percent, True),
}

_COVERAGE: dict[str, FigureRule[Coverage]] = {
    "mean": FigureRule(lambda s, _: s.mean, exact),
    "samples": FigureRule(lambda s, _: s.samples),
    "delta": FigureRule(lambda s, _: s.delta, prediction.percent),
    "radius": FigureRule(lambda s, _: s.radius, figure),
    "repeats": FigureRule(lambda s, _: len(s.averages)),
    "average": FigureRule(lambda s, _: s.averages[-1] if len(s.averages) else None, figure),
    "misses": FigureRule(lambda s, _: s.missed.sum()),
    "miss_rate": FigureRule(lambda s, _: _ratio(s.missed.sum(), len(s.averages)), _fine_percent),
}

_EXACT: dict[str, FigureRule[ExactState]] = {
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "rounds": FigureRule(lambda s, _: s.found.x[-1] if s.found else None),
}

TABLES: dict[type[Scene], Mapping[str, FigureRule[Any]]] = {
    NoScene: {},
    GameScene: _GAME,
    ExperimentScene: _EXPERIMENT,
    CoverageScene: _COVERAGE,
    PeekingScene: _EXACT
    | {
        "delta": FigureRule(lambda s, _: s.delta, prediction.percent),
        "fixed": FigureRule(lambda s, _: s.last(0), prediction.percent),
        "growing": FigureRule(lambda s, _: s.last(1), _fine_percent),
    },
    ShortcutScene: _EXACT | {"ratio": FigureRule(lambda s, _: s.last(0), figure)},
}


@dataclass(frozen=True)
class Figures:
    """A scene's figures at one moment."""

    scene: Scene
    state: GameState | ExperimentState | Coverage | ExactState | None

    def value(self, name: str) -> float | None:
        entry, index = find_figure(self.scene, name)
        value = entry.compute(self.state, index)
        return None if value is None or math.isnan(value) else float(value)

    def text(self, name: str) -> str:
        if (value := self.value(name)) is None:
            return UNKNOWN
        entry, index = find_figure(self.scene, name)
        error = entry.standard_error(self.state, index)
        if not error or math.isnan(error):
            return entry.style(value)
        return (entry.margin_style or with_margin)(value, 2 * error)


def find_figure(scene: Scene, name: str) -> tuple[FigureRule[Any], int]:
    """The entry for a name such as regret or pulls.2, and its machine or policy from 0."""
    table, parts = TABLES[type(scene)], _NAME.fullmatch(name)
    if not table:
        raise InputError(
            f"A step with no scene has no figure {quoted(name)}. For a brace itself, write \\{{."
        )
    if not parts or parts[1] not in table:
        raise InputError(f"This scene has no figure {quoted(name)}. It has {listed(table)}.")
    name, numbers = parts[1], [int(number) for number in parts[2].split(".")[1:]]
    entry, counts = table[name], {}
    if isinstance(scene, GameScene | ExperimentScene):
        world = scene.setup.machines if isinstance(scene, GameScene) else scene.experiment.machines
        if reason := entry.why_not(world):
            raise InputError(f"There is no {name} here: {reason}.")
        if isinstance(scene, ExperimentScene) and (entry.numbered or entry.paired):
            counts["policy"] = len(scene.experiment.policies)
        if entry.paired or (entry.numbered and not counts):
            counts["machine"] = len(world)
    if numbers and not counts:
        raise InputError(f"{name} takes no number.")
    index = 0
    for number, count in zip_longest(numbers, counts.values(), fillvalue=0):
        if not 1 <= number <= count:
            needed = ", then ".join(f"a {noun}, from 1 to {most}" for noun, most in counts.items())
            example = ".".join([name, *["1"] * len(counts)])
            raise InputError(f"{name} needs the number of {needed}: {example}")
        index = index * count + number - 1
    return entry, index
