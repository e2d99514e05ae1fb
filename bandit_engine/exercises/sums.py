"""The parts of a working, and arithmetic as it is written on the page."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from bandit_engine.base import wording

Sum = tuple[str, float]  # A piece of arithmetic, and what it comes to.
Step = tuple[str, list[str]]  # What is done, and a line for each machine.
DECIMALS = range(3, 13)


@dataclass(frozen=True)
class Term:
    """One term of a score, such as the bonus. `work` takes a machine's exact pulls and wins."""

    title: str
    work: Callable[[int, float], Sum]


@dataclass(frozen=True)
class Method:
    """How one policy's score is worked by hand.

    `combine` takes a machine's pulls and wins, and then its terms as they are shown.
    """

    tex: str
    given: str  # What a student is told besides the rule.
    terms: tuple[Term, ...]
    title: str  # Of the last step.
    score_name: str
    combine: Callable[..., Sum]
    remark: str = ""  # For the solution only.
    asks_chances: bool = False  # Whether the question is each machine's chance of being pulled.
    chances: Callable[[list[bool]], Step] | None = None  # A step more, given which machines lead.
    conclusion: str = ""  # Before the leading machine's name, if the policy may pull another.


def rounded(value: float, decimals: int) -> Decimal:
    """The number as it is shown, so that later sums use the digits on the page."""
    return Decimal(f"{wording.rounded(value, decimals):.{decimals}f}")


def adds_up(first: float, second: float, decimals: int) -> bool:
    """Whether two terms, as they are shown, give their sum as it is shown."""
    return rounded(first, decimals) + rounded(second, decimals) == rounded(first + second, decimals)


def shown(value: Decimal) -> str:
    return f"{value:zf}".replace("-", "−")


def outcome(worked: float, result: Decimal) -> str:
    """The end of a line whose terms come to `worked`."""
    is_exact = math.isclose(worked, result, rel_tol=1e-13, abs_tol=1e-15)
    return f"{'=' if is_exact else '≈'} {shown(result)}"


def line(text: str, value: float, result: Decimal) -> str:
    return f"{text} {outcome(value, result)}"
