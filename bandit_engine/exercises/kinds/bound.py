"""What the UCB theorem promises: a bound on one machine's pulls, and on the regret."""

import math

from bandit_engine.base.wording import figure
from bandit_engine.exercises.drawing import Draws
from bandit_engine.exercises.pages import PageFormula, PageParagraph, PageTable, Working
from bandit_engine.exercises.pictures import Bar, MachineBars
from bandit_engine.exercises.problem import AnswerBlank, Problem, Slip
from bandit_engine.exercises.slips import logarithm_slips
from bandit_engine.exercises.sums import line, rounded, shown
from bandit_engine.policies import UCB
from bandit_engine.theory import ucb_bound, ucb_pull_bounds
from bandit_engine.world.machines import Machines

_WITHIN = 1  # With gaps of 0.25 or more, ln T may be rounded to two decimals.
_HORIZONS = (2000, 3000, 5000, 8000, 10_000, 20_000, 50_000)
_RULE = (
    r"\mathbb{E}[T_i] \le \frac{2 \alpha \ln T}{\Delta_i^2} + \frac{2 \alpha}{\alpha - 1}, \quad "
    r"R_T = \sum_{i : \Delta_i > 0} \Delta_i \, \mathbb{E}[T_i]"
)
_NO_CONSTANT = "That leaves out the second term, 2α ÷ (α − 1)."
_MEANS_FOR_GAPS = "That uses a mean for Δ. The gap Δ is the best mean less the machine's own."


def draw(draws: Draws) -> Problem | None:
    alpha, rounds = draws.choice((3, 4, 5)), draws.choice(_HORIZONS)  # The proof needs α ≥ 3.
    top = draws.randint(15, 19)
    means = [twentieths / 20 for twentieths in draws.sample(range(1, top - 4), 2)]
    means.insert(draws.in_turn("best", range(3)), top / 20)
    gaps = {machine: top / 20 - mean for machine, mean in enumerate(means) if mean < top / 20}
    asked = draws.choice(list(gaps))
    world, policy = Machines(means), UCB(alpha=alpha)
    bound, pulls = ucb_bound(world, policy), ucb_pull_bounds(world, policy, rounds)
    assert bound is not None and pulls is not None
    regret, most = float(bound.at(rounds)), {machine: float(pulls[machine]) for machine in gaps}
    on_page = {machine: rounded(count, 1) for machine, count in most.items()}
    lines = [
        (
            f"Machine {machine + 1}",
            line(
                f"2 × {alpha} × ln({rounds}) / {figure(gap)}² + {2 * alpha} / {alpha - 1}",
                most[machine],
                on_page[machine],
            ),
        )
        for machine, gap in gaps.items()
    ]
    total = " + ".join(f"{figure(gap)} × {shown(on_page[each])}" for each, gap in gaps.items())
    worked = sum(gap * float(on_page[machine]) for machine, gap in gaps.items())
    if rounded(worked, 1) != rounded(regret, 1):  # The working would look wrong.
        return None
    bars = (
        Bar(f"Machine {machine + 1}", (most[machine],), shown(on_page[machine]), machine == asked)
        for machine in gaps
    )
    return Problem(
        [
            PageParagraph(
                f"UCB, with α = {alpha}, plays T = {rounds} rounds, and each pull pays 0 or 1. "
                "The theorem bounds the expected pulls of a machine whose mean is Δ below the "
                "best, and so the expected regret. Here ln is the natural logarithm."
            ),
            PageFormula(_RULE),
            PageTable((("Machine", "True mean"), *zip("123", map(figure, means), strict=True))),
            PageParagraph(
                f"Give the bounds on machine {asked + 1}'s pulls and on the regret, "
                "to one decimal.",
                bold=True,
            ),
        ],
        [
            PageParagraph(
                f"The gaps are measured from the best mean, {figure(top / 20)}. Bound the pulls "
                "of each worse machine, and multiply by its gap:"
            ),
            Working((*lines, ("Regret", line(total, worked, rounded(regret, 1))))),
            PageParagraph(
                f"On average, machine {asked + 1} is pulled at most {figure(most[asked], 1)} "
                f"times, and the regret is at most {figure(regret, 1)}. One run may exceed both.",
                bold=True,
            ),
        ],
        f"{figure(most[asked], 1)} pulls, regret {figure(regret, 1)}",
        _blanks(means, gaps, most, asked, alpha, rounds),
        MachineBars(("bound on the expected pulls",), tuple(bars)),
    )


def _blanks(
    means: list[float],
    gaps: dict[int, float],
    most: dict[int, float],
    asked: int,
    alpha: int,
    rounds: int,
) -> tuple[AnswerBlank, AnswerBlank]:
    top, constant = 2 * alpha * math.log(rounds), 2 * alpha / (alpha - 1)
    growing, gap = most[asked] - constant, gaps[asked]
    pulls_slips = (
        *logarithm_slips(growing, constant),
        Slip(growing, _NO_CONSTANT),
        Slip(top / gap + constant, "That divides by Δ. The bound on pulls divides by Δ²."),
        Slip(top / means[asked] ** 2 + constant, _MEANS_FOR_GAPS),
    )
    regret = sum(gaps[machine] * count for machine, count in most.items())
    fixed = constant * sum(gaps.values())
    regret_slips = (
        *logarithm_slips(regret - fixed, fixed),
        Slip(regret - fixed, _NO_CONSTANT),
        Slip(sum(most.values()), "That adds the pulls. Multiply each machine's by its gap first."),
        Slip(gap * most[asked], "That is one machine's share. Add the other worse machine's."),
        Slip(sum(top / means[each] + constant * means[each] for each in gaps), _MEANS_FOR_GAPS),
    )
    return (
        AnswerBlank(
            f"Pulls of machine {asked + 1}",
            most[asked],
            _WITHIN,
            pulls_slips,
            "Δ is the best mean less its own. Divide 2 × α × ln T by Δ², and add the second term.",
        ),
        AnswerBlank(
            "Regret",
            regret,
            _WITHIN,
            regret_slips,
            "Bound the pulls of each worse machine, multiply each by its gap, and add.",
        ),
    )
