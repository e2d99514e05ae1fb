"""A Beta prior, some wins and losses, and the posterior."""

from bandit_engine.base.wording import counted, figure
from bandit_engine.exercises.drawing import Draws
from bandit_engine.exercises.pages import PageFormula, PageParagraph, Working
from bandit_engine.exercises.pictures import BetaUpdate
from bandit_engine.exercises.problem import AnswerBlank, Problem, Slip
from bandit_engine.exercises.sums import line, rounded

_WITHIN = 0.01


def draw(draws: Draws) -> Problem:
    is_flat = draws.in_turn("flat", (True, False, False, False))
    a0, b0 = (1, 1) if is_flat else draws.sample(range(2, 10), 2)
    pulls = draws.randint(4, 24)
    wins = draws.randint(1, pulls - 1)
    losses = pulls - wins
    a, b = a0 + wins, b0 + losses
    mean = a / (a + b)
    a_slips = [
        Slip(wins, f"That is the wins alone. Add the prior's a, which is {a0}."),
        Slip(a0 + losses, "That adds the losses. The wins go to a."),
        Slip(a0 + pulls, "That adds all the pulls. Only the wins go to a."),
    ]
    b_slips = [
        Slip(losses, f"That is the losses alone. Add the prior's b, which is {b0}."),
        Slip(b0 + pulls, "That counts every pull as a loss. The losses are pulls − wins."),
        Slip(b0 + wins, "That adds the wins. The losses go to b."),
    ]
    mean_slips = [
        Slip(wins / pulls, "That is the plain average. The posterior's mean counts the prior too."),
        Slip(a / b, "That is a ÷ b, the odds. Divide a by a + b."),
        Slip(1 - mean, "That is the chance of a loss. Put a on top."),
    ]
    if not is_flat:
        flat = f"That starts from Beta(1, 1). This prior is Beta({a0}, {b0})."
        a_slips.append(Slip(1 + wins, flat))
        b_slips.append(Slip(1 + losses, flat))
        peak = "That is the posterior's peak, (a − 1) ÷ (a + b − 2). Its mean is a ÷ (a + b)."
        mean_slips.append(Slip((a - 1) / (a + b - 2), peak))
    return Problem(
        [
            PageParagraph(
                "A machine pays 0 or 1. Thompson sampling starts from this prior for its mean μ, "
                f"and then sees {counted(wins, 'win')} in {pulls} pulls."
            ),
            PageFormula(rf"\mu \sim \mathrm{{Beta}}({a0},\, {b0})"),
            PageParagraph(
                "The posterior is Beta(a, b). Give a, b, and its mean to two decimals.", bold=True
            ),
        ],
        [
            PageParagraph(
                "Each win adds 1 to a, and each loss adds 1 to b. The mean is a's share."
            ),
            Working(
                (
                    ("a", f"{a0} + {wins} = {a}"),
                    ("b", f"{b0} + ({pulls} − {wins}) = {b}"),
                    ("Mean", line(f"{a} / ({a} + {b})", mean, rounded(mean, 3))),
                )
            ),
            PageParagraph(
                f"The posterior is Beta({a}, {b}). Its mean lies between the prior's, "
                f"{figure(a0 / (a0 + b0))}, and the plain average, {figure(wins / pulls)}.",
                bold=True,
            ),
        ],
        f"Beta({a}, {b}), mean {figure(mean, 3)}",
        (
            AnswerBlank("a", a, 0, tuple(a_slips), "Start from the prior's a, and add the wins."),
            AnswerBlank("b", b, 0, tuple(b_slips), "Start from the prior's b, and add the losses."),
            AnswerBlank(
                "Mean", mean, _WITHIN, tuple(mean_slips), "Beta(a, b) has mean a ÷ (a + b)."
            ),
        ),
        BetaUpdate((a0, b0), (a, b)),
    )
