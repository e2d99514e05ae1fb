"""Hoeffding's confidence interval for one machine's mean."""

import math

from bandit_engine.base.wording import exact, figure, percentage
from bandit_engine.exercises.drawing import Draws
from bandit_engine.exercises.pages import PageFormula, PageParagraph, Working
from bandit_engine.exercises.pictures import Interval
from bandit_engine.exercises.problem import AnswerBlank, Problem, Slip
from bandit_engine.exercises.slips import radius_slips
from bandit_engine.exercises.sums import adds_up, line, rounded, shown
from bandit_engine.knowledge.beliefs import hoeffding_radius

_WITHIN = 0.005  # An answer that is rounded to two decimals passes.
_RULE = r"\hat{\mu} \pm c, \quad c = \sqrt{\frac{\ln(2 / \delta)}{2 s}}"


def draw(draws: Draws) -> Problem | None:
    delta = draws.in_turn("delta", (0.1, 0.05, 0.02, 0.01))
    pulls = draws.randint(14, 80)
    radius = float(hoeffding_radius(pulls, delta))
    # Both ends lie between 0 and 1, so it does not matter whether a course cuts them off there.
    wins = draws.randint(math.ceil(pulls * (radius + 0.02)), math.floor(pulls * (0.98 - radius)))
    average, confidence = wins / pulls, percentage(1 - delta)
    if not (adds_up(average, radius, 3) and adds_up(average, -radius, 3)):
        return None
    low, high = average - radius, average + radius
    c, middle = rounded(radius, 3), rounded(average, 3)
    ends = [
        (name, line(f"{shown(middle)} {sign} {shown(c)}", float(worked), rounded(end, 3)))
        for name, sign, worked, end in (
            ("Lower end", "−", middle - c, low),
            ("Upper end", "+", middle + c, high),
        )
    ]
    return Problem(
        [
            PageParagraph(
                f"A machine pays 0 or 1. It has won {wins} of its s = {pulls} pulls. Hoeffding's "
                "interval around the average misses its mean with a chance of at most δ. "
                "Here ln is the natural logarithm."
            ),
            PageFormula(_RULE),
            PageParagraph(
                f"Give the radius c and both ends of the {confidence} interval, to three decimals.",
                bold=True,
            ),
        ],
        [
            PageParagraph(f"A {confidence} interval may miss with a chance of δ = {delta}."),
            Working(
                (
                    ("Average", line(f"{wins} / {pulls}", average, middle)),
                    ("Radius", line(f"√(ln(2/{delta}) / (2 × {pulls}))", radius, c)),
                    *ends,
                )
            ),
            PageParagraph(
                f"The interval is from {figure(low, 3)} to {figure(high, 3)}.", bold=True
            ),
        ],
        f"c = {shown(c)}: {figure(low, 3)} to {figure(high, 3)}",
        (
            _radius(radius, pulls, delta),
            _end("Lower end", average, -radius),
            _end("Upper end", average, radius),
        ),
        Interval(low, average, high),
    )


def _radius(radius: float, pulls: int, delta: float) -> AnswerBlank:
    confidence = percentage(1 - delta)
    slips = (
        *radius_slips(radius),
        Slip(
            float(hoeffding_radius(pulls, 2 * delta)),
            "That has ln(1/δ), which guards only one side. Two sides need ln(2/δ).",
        ),
        Slip(
            float(hoeffding_radius(pulls, 1 - delta)),
            f"That takes δ to be {exact(1 - delta)}. It is the chance of a miss: 1 − {confidence}.",
        ),
        Slip(radius * math.sqrt(2), "That leaves out the 2 under the fraction's line."),
        Slip(2 * radius, "That is the interval's whole width. The radius is half of it."),
        Slip(
            radius * pulls,
            f"That divides by 2, and then multiplies by {pulls}. Put brackets round 2 × {pulls}.",
        ),
    )
    hint = f"First find δ, which is 1 − {confidence}. And s counts all the pulls, not the wins."
    return AnswerBlank("Radius c", radius, _WITHIN, slips, hint)


def _end(label: str, average: float, step: float) -> AnswerBlank:
    slips = (
        Slip(average - step, "That is the other end."),
        Slip(average + step / 2, "That goes only half of c from the average. Go all of it."),
        Slip(1 - average + step, "That starts from the share of losses. Start from wins ÷ pulls."),
    )
    hint = f"Take the average, wins ÷ pulls, and {'add' if step > 0 else 'subtract'} the radius."
    # The average and the radius may each have been rounded.
    return AnswerBlank(label, average + step, 2 * _WITHIN, slips, hint)
