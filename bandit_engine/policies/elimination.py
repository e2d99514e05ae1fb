"""Successive elimination (Even-Dar, Mannor and Mansour 2006)."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, interval_tex
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Motive, Move, about
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, loop
from bandit_engine.policies.winner import Winner


@dataclass(frozen=True)
class Elimination(Policy):
    """Pulls the remaining machines in turn, and drops those that are clearly worse.

    After r pulls of each, a machine goes if its interval, of radius √(2σ² ln(4Kr²/δ) / r), lies
    wholly below another's. `delta` is the accepted risk of dropping the best machine, by default
    1/T (Even-Dar, Mannor and Mansour 2006).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [Elimination(delta=0.05)], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [77, 23]
    """

    name = "elimination"
    title = "Elimination"
    summary = "Pulls the remaining machines in turn, and drops one once it is clearly worse."
    can_take_over = False  # Another player's history is not made of sweeps.
    can_be_sure = True
    cannot_wait = "it needs each sweep's payouts before the next sweep"

    delta: float | None = declare(
        Parameter(
            "δ",
            "The accepted risk of dropping the best machine; 1/T if left out",
            default=None,
            excludes_least=True,
            slider=Slider(1e-6, 1, logarithmic=True),
            left_out="1/T",
        )
    )

    @property
    def can_get_stuck(self) -> bool:
        return self.delta is not None

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        # 1 for a machine that is still in, and for one that this sweep has yet to pull.
        seen.memory["remaining"] = np.ones(seen.pulls.shape)
        seen.memory["waiting"] = np.ones(seen.pulls.shape)
        return seen

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.memory["waiting"]

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        remaining, waiting = seen.memory["remaining"], seen.memory["waiting"]
        waiting.ravel()[cells] = 0
        sweep_over = waiting.max(axis=0) == 0
        if not sweep_over.any():
            return
        radius = self._radii(seen.setting, seen.pulls.ravel()[cells])
        best_lower = np.where(remaining > 0, seen.averages, -np.inf).max(axis=0) - radius
        remaining[sweep_over & (seen.averages + radius < best_lower)] = 0
        waiting += remaining * sweep_over

    def winner(self, seen: Evidence) -> Winner:
        """It is sure once one machine is left."""
        remaining = seen.memory["remaining"] > 0
        sure = remaining.sum(axis=0) == 1
        # The survivor then had as many pulls as the last machine to go.
        dropped_pulls = seen.pulls * ~remaining
        rounds = dropped_pulls.sum(axis=0) + dropped_pulls.max(axis=0)
        return Winner(np.where(sure, remaining, super().winner(seen).candidates), sure, rounds)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        averages = seen.averages[:, 0]
        radii = self._radii(seen.setting, np.maximum(seen.pulls[:, 0], 1))
        return Belief(
            name=f"Confidence interval after r pulls, δ = {self._risk(seen.setting):.3g}",
            formula=interval_tex(_radius_tex(seen.setting)),
            estimates=averages,
            interval=(averages - radii, averages + radii),
            dropped=seen.memory["remaining"][:, 0] == 0,
        )

    def explain(self, move: Move) -> Explanation:
        setting, sweep = move.seen.setting, move.pulls + 1
        remaining = int(move.seen.memory["remaining"].sum())
        if remaining == 1:
            average = live(move.as_paid(move.average)) + move.in_units(move.average)
            direction, passed = move.direction, setting.units.either("fell below", "rose above")
            return Explanation(
                rf"\text{{machines left}} = «1», \quad {AVERAGE_TEX} = {average}",
                f"{self.title} has dropped every other {move.voice.machine}, each when its "
                f"{direction.hopeful_bound} {passed} the best {direction.wary_bound}, "
                f"so it exploits {move.name}.",
                Motive.EXPLOITS,
            )
        radius = about(self._radii(setting, np.array([sweep]))[0])
        if setting.units.rescale:
            radius += r" \; \text{scaled}"
        waiting = len(move.candidates)
        which = f"picked at random from the {waiting} still due" if waiting > 1 else "the last due"
        return Explanation(
            rf"r = «{sweep}», \quad \text{{radius}} = {_radius_tex(setting)} {radius}",
            f"Sweep {sweep:,} tries each of the {remaining} remaining {move.voice.machine}s once, "
            f"whatever its average, so {self.title} explores {move.name}, {which}.",
            Motive.EXPLORES,
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        worse = setting.units.either("+ c < best average − c", "− c > best average + c")
        logarithm = f"ln({4 * setting.machines:,} r² / {self._risk(setting):.3g})"
        return loop(
            setting,
            score=["list the remaining machines that sweep r has yet to pull"],
            choose=["choose one of them at random"],
            update=[
                UPDATE_AVERAGE,
                f"when sweep r ends, c = √({exact(2 * setting.sigma**2)} · {logarithm} / r)",
                f"and drop each machine with average {worse}",
            ],
        )

    def _risk(self, setting: Setting) -> float:
        return 1 / setting.rounds if self.delta is None else self.delta

    def _radii(self, setting: Setting, sweeps: Ints) -> Floats:
        """√(2σ² ln(4Kr²/δ) / r)."""
        fixed_part = math.log(4 * setting.machines) - math.log(self._risk(setting))
        radii: Floats = setting.sigma * np.sqrt(2 * (fixed_part + 2 * np.log(sweeps)) / sweeps)
        return radii


def _radius_tex(setting: Setting) -> str:
    return setting.payout_model.radius_tex(r"\ln(4 K r^2 / \delta)", "r")
