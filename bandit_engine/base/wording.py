"""Figures, lists and quotations as they stand in sentences."""

from collections.abc import Iterable, Sequence


def rounded(value: float, decimals: int) -> float:
    """Round as on paper, where a half goes away from zero: 5/8 is 0.63."""
    return round(_past_a_half(value, decimals), decimals)


def _past_a_half(value: float, decimals: int) -> float:
    """A hair further from zero. That also lifts a half that is held too low, such as 1.005."""
    value = float(value)
    # In a larger number the hair would change a digit that is shown.
    return value * (1 + 1e-14) if abs(value) * 10**decimals < 1e11 else value


def figure(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    """A number with a real minus sign, and never a sign on zero."""
    sign = "+" if signed and rounded(value, decimals) else ""
    return f"{_past_a_half(value, decimals):{sign}z,.{decimals}f}".replace("-", "−")


def percentage(share: float, decimals: int = 0) -> str:
    return f"{figure(100 * share, decimals)}%"


def exact(value: float) -> str:
    """A number that a user chose, with all of its digits and no more."""
    return f"{value:z.12g}".replace("-", "−")


def decimals_to_tell_apart(values: Iterable[float], least: int = 2, most: int = 13) -> int:
    """The fewest decimals at which different values also look different."""
    distinct = set(values)
    for decimals in range(least, most):
        if len({figure(value, decimals) for value in distinct}) == len(distinct):
            return decimals
    return most


def contrast(first: float, second: float, least: int = 2) -> tuple[str, str]:
    """Two numbers for a sentence which says that one is the larger."""
    decimals = decimals_to_tell_apart((first, second), least)
    return figure(first, decimals), figure(second, decimals)


def relation(worked: float, result: float, decimals: int) -> str:
    """The sign between terms that work out as `worked` and a result shown with these decimals."""
    return "=" if abs(worked - rounded(result, decimals)) < 1e-9 else "≈"


def worked_product(gap: float, pulls: int, decimals: int) -> str:
    """Gap × pulls and its result, which is exact or says that it is not."""
    shown, regret = round(gap, 9), gap * pulls
    sign = relation(shown * pulls, regret, decimals)
    return f"{exact(shown)} × {pulls:,} {sign} {figure(regret, decimals)}"


def keeping_floor(value: float) -> str:
    """The value with enough decimals that it is not rounded up to the next whole number."""
    places = next((p for p in range(1, 12) if rounded(value, p) // 1 == value // 1), 12)
    return figure(value, places)


def quoted(text: str) -> str:
    """A user's words, cut short enough to stand in a message."""
    return f"“{text if len(text) <= 30 else text[:29] + '…'}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str], last_joint: str = "and") -> str:
    *rest, last = words
    return f"{', '.join(rest)} {last_joint} {last}" if rest else last


def listed_briefly(words: Sequence[str], most: int) -> str:
    """The first few, and how many more there are."""
    return listed([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words)


def reading(value: float) -> str:
    """A value with about as many digits as are worth reading."""
    size = abs(value)
    if float(value).is_integer() or size >= 1000:
        return figure(value, 0)
    return figure(value, 1 if size >= 100 else 2 if size >= 1 else 3 if size >= 0.01 else 5)
