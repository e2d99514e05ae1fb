"""Axes: where a value lies, from 0 to 1, and which values get a tick."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import figure

# The share of a squeezed axis that stays linear.
_LINEAR_SHARE = 0.62

Tick = tuple[float, str]


@dataclass(frozen=True)
class Scale:
    """An axis: its range, title and ticks, and where each value lies along it.

    With `squeezed_to`, values from `high` up to it go on a log scale in a band at the top.
    That shows a bound far above the curves without flattening them.
    """

    low: float
    high: float
    title: str = ""
    log: bool = False
    whole: bool = False
    squeezed_to: float | None = None
    named_ticks: tuple[Tick, ...] | None = None

    def place(self, values: ArrayLike) -> Floats:
        """Where each value lies along the axis, from 0 at its start to 1 at its end."""
        numbers = np.asarray(values, np.float64)
        if self.log:
            return _log_share(numbers, self.low, self.high)
        linear = (numbers - self.low) / (self.high - self.low)
        if self.squeezed_to is None:
            return linear
        above = _log_share(numbers, self.high, self.squeezed_to) * (1 - _LINEAR_SHARE)
        return np.where(linear <= 1, linear * _LINEAR_SHARE, _LINEAR_SHARE + above)

    def value_at(self, share: ArrayLike) -> Floats:
        """The inverse of `place`, on an axis that is not squeezed."""
        shares = np.asarray(share, np.float64)
        if self.log:
            return self.low * np.power(self.high / self.low, shares)
        return self.low + shares * (self.high - self.low)

    def with_room_for(self, bound: float) -> "Scale":
        """This scale, extended to `bound`: linearly if it is near, or else by a log band."""
        top = round_up(bound)
        if top > 2 * self.high:
            return replace(self, squeezed_to=top)
        return covering(self.low, max(top, self.high), self.title)

    def ticks(self, most: int) -> list[Tick]:
        most = max(most, 2)
        if self.named_ticks is not None:
            return list(self.named_ticks[:: math.ceil(len(self.named_ticks) / most) or 1])
        if self.log:
            return _log_ticks(self.low, self.high, most)
        linear_room = most if self.squeezed_to is None else max(2, int(most * _LINEAR_SHARE))
        step = round_up((self.high - self.low) / linear_room, (1, 2, 5))
        step = max(step, 1) if self.whole else step
        decimals = max(0, -math.floor(math.log10(step)))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        ticks = [(n * step, figure(n * step, decimals)) for n in range(first, last + 1)]
        if self.squeezed_to is not None:
            ticks.append((self.squeezed_to, _short(self.squeezed_to)))
        return ticks


def round_up(value: float, steps: tuple[float, ...] = (1, 1.5, 2, 3, 4, 5, 6, 8)) -> float:
    """The next round number at or above `value`. Ranges that move in steps keep axes still."""
    if value <= 0:
        return 0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (*steps, 10) if step * power >= value * (1 - 1e-12))


def covering(low: float, high: float, title: str = "") -> Scale:
    """A linear scale with round ends that holds `low` to `high`."""
    if high - low <= 1e-9 * max(1.0, abs(high)):
        high = low + 1
    step = round_up((high - low) / 8, (1, 2, 5))
    return Scale(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, title)


def around_zero(low: float, high: float, title: str = "") -> Scale:
    """A linear scale that holds 0 and `low` to `high`, with ends that move in round steps."""
    return covering(-round_up(-low), round_up(high), title)


def rounds_scale(last: float, *, log: bool = False) -> Scale:
    return Scale(1 if log else 0, max(last, 2 if log else 1), "Round", log=log, whole=True)


def abbreviated(ticks: list[Tick]) -> list[Tick]:
    """The ticks with short labels for a narrow axis: 2.5M for 2,500,000, 2e−5 for 0.00002."""
    largest = max(abs(value) for value, _ in ticks)
    if not 1e3 <= largest < 1e15:
        texts = [re.sub(r"\.?0*e\+?(-?)0*", r"e\1", f"{value:.5e}") for value, _ in ticks]
        texts = texts if largest < 0.01 or largest >= 1e15 else [f"{v:.9g}" for v, _ in ticks]
    else:
        power = int(math.log10(largest) // 3)
        texts = [f"{value / 1000**power:.9g}{' kMBT'[power]}" for value, _ in ticks]
    pairs = zip(ticks, texts, strict=True)
    return [(value, text.replace("-", "−") if value else "0") for (value, _), text in pairs]


def _log_share(values: Floats, low: float, high: float) -> Floats:
    return np.log(np.maximum(values, 1e-300) / low) / math.log(high / low)


def _log_ticks(low: float, high: float, most: int) -> list[Tick]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1,)):
        values = [digit * 10.0**power for power in powers for digit in digits]
        values = [value for value in values if low * 0.999 <= value <= high * 1.001]
        if len(values) <= most:
            break
    return [(value, _short(value)) for value in values[:: math.ceil(len(values) / most) or 1]]


def _short(value: float) -> str:
    return figure(value, 0) if 10 <= value < 1e15 else f"{value:g}"
