"""Upper confidence bounds. α = 4 is UCB1 of Auer, Cesa-Bianchi and Fischer (2002)."""

from dataclasses import dataclass, replace

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.beliefs import (
    AVERAGE_TEX,
    REFERENCE_ALPHA,
    Belief,
    radius_belief,
)
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.policies.optimism import Optimist
from bandit_engine.policies.parameters import Parameter, Slider, declare
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, choose_best, loop

UCB1_ALPHA = 4.0


@dataclass(frozen=True)
class UCB(Optimist):
    """Pulls the highest upper confidence bound, average + √(2σ²α ln t / pulls).

    A larger `alpha` explores more. On payouts from 0 to 1, σ = ½, and α = 4 is UCB1 of Auer, Cesa-
    Bianchi and Fischer (2002).

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [UCB(alpha=3)], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [95, 5]
    """

    name = "ucb"
    title = "UCB"
    summary = "Pulls the machine whose confidence interval allows the best mean."

    alpha: float = declare(
        Parameter(
            "α",
            "The width of the intervals: a larger α explores more",
            default=REFERENCE_ALPHA,
            least=0,
            most=1000,
            excludes_least=True,
            always_in_label=True,
            slider=Slider(0.05, 10, logarithmic=True),
        )
    )

    @property
    def can_get_stuck(self) -> bool:
        return self.alpha <= 1

    def label_varying(self, swept: str) -> str:
        is_ucb1 = self.alpha == UCB1_ALPHA and swept != "alpha" and not self.is_users_subclass()
        return "UCB1 (α = 4)" if is_ucb1 else super().label_varying(swept)

    def theorem_alpha(self) -> float | None:
        return None if self.is_users_subclass() else self.alpha

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        bounds = seen.radii(self.alpha)
        bounds += seen.averages
        return bounds

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        upper_bounds = self.scores(seen, None)[:, 0]
        belief = radius_belief(seen, self.alpha)
        return replace(belief, scores=upper_bounds, score_name=self.score_name(seen.setting))

    def rule_tex(self, setting: Setting) -> str:
        return f"{AVERAGE_TEX} {setting.direction.plus} {setting.payout_model.radius_tex()}"

    def worked_tex(self, move: Move) -> str:
        setting, plus = move.seen.setting, move.direction.plus
        top = rf"«{exact(self.alpha)}» \ln «{move.seen.t}»"
        radius = setting.payout_model.worked_radius_tex(top, f"«{move.pulls}»")
        # A result in real units takes the rule's room.
        rule = f"{AVERAGE_TEX} {plus} c_i" if setting.units.rescale else ""
        return self.sum_tex(move, radius, rule)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        radius = setting.payout_model.radius_code(f"{exact(self.alpha)} · ln t")
        return loop(
            setting,
            score=[f"bound = average {setting.direction.plus} {radius}"],
            choose=choose_best(setting, "bound"),
            update=[UPDATE_AVERAGE],
        )
