"""How a lesson's figures are written."""

import math
from functools import partial

from bandit_engine.base.wording import exact, figure, percentage, rounded

whole, tenths = partial(figure, decimals=0), partial(figure, decimals=1)


def with_margin(value: float, margin: float) -> str:
    """Format value ± margin, rounded at the margin's first digit, or its second after a 1."""
    place = -math.floor(math.log10(margin / 2))
    return " ± ".join(figure(rounded(each, place), max(place, 0)) for each in (value, margin))


def fine_percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else percentage(share, 1)


def short(value: float) -> str:
    """Format a number exactly if it is short, as a typed one is, and otherwise to four digits."""
    typed = len(exact(value)) <= 8
    return exact(value if typed else rounded(value, max(0, 3 - math.floor(math.log10(abs(value))))))


def amount(value: float) -> str:
    """Format with two decimals, or with four for rates near 1%, to tell them apart."""
    return figure(value, 4 if 0 < abs(value) < 0.03 else 2)


def percent_with_margin(share: float, margin: float) -> str:
    return with_margin(100 * share, 100 * margin).replace(" ±", "% ±") + "%"
