"""A style is a colour with a marker. A kind of policy keeps its own, wherever it is drawn.

Style 0 is the person's. Each kind has a colour to itself, and the markers go round in turn. Then
come spare styles, which pair the plainest colours with other markers.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from bandit_engine.policies import POLICIES, Policy

MARKERS = 6  # So many colours, too, are told apart by everyone.
# The first 18 kinds follow the registry. The others skip the markers of their usual company.
_FIXED_STYLES = dict(zip(POLICIES, range(1, 19), strict=False)) | {
    "exp3_ix": 21,
    "linucb": 22,
    "successive_rejects": 23,
    "sequential_halving": 24,
    "thompson_by_kind": 27,
    "linear_thompson": 29,
    "linear_greedy": 30,
}
_COLOUR_NUMBERS = {style: number for number, style in enumerate([0, *_FIXED_STYLES.values()])}
_FIRST_SPARE = 5 * MARKERS + 1
_SPARES = MARKERS * (MARKERS - 1)
# Each style has a shape as well as a colour: (corner radii, turn).
_SHAPES = [
    ([1.35, 0.6] * 5, 0.0),
    ([1.0] * 16, 0.0),
    ([1.25] * 4, 0.125),
    ([1.3] * 3, 0.0),
    ([1.25] * 4, 0.0),
    ([1.3] * 3, 0.5),
    ([1.3, 1.3, 0.55] * 4, 1 / 12),
]


def style_indices_of(policies: Iterable[Policy | None]) -> list[int]:
    """A style for each player of one chart. None stands for the person.

    A second of a kind, or a student's own policy, gets the spare that is least like the others.
    """
    return list(_style_indices(tuple((p.name, p.title) if p else ("", "") for p in policies)))


@lru_cache(maxsize=64)  # Every frame asks.
def _style_indices(players: tuple[tuple[str, str], ...]) -> list[int]:
    fixed = [_FIXED_STYLES.get(name) if name else 0 for name, _ in players]
    taken, style_indices = {index for index in fixed if index}, []
    spares = list(range(_FIRST_SPARE, _FIRST_SPARE + _SPARES))

    def likeness(style_index: int) -> tuple[bool, int, int]:
        colours = sum(colour_number(style_index) == colour_number(other) for other in taken)
        return (
            style_index in taken,
            colours,
            sum((style_index - other) % MARKERS == 0 for other in taken),
        )

    for (_, title), style_index in zip(players, fixed, strict=True):
        if style_index is None or (style_index and style_index in style_indices):
            start = zlib.crc32(title.encode(errors="replace")) % len(spares)
            style_index = min(spares[start:] + spares[:start], key=likeness)
            taken.add(style_index)
        style_indices.append(style_index)
    return style_indices


def colour_number(style_index: int) -> int:
    """The place of the style's colour among a theme's. The person's is 0."""
    if style_index in _COLOUR_NUMBERS:
        return _COLOUR_NUMBERS[style_index]
    turn, marker = divmod((style_index - _FIRST_SPARE) % _SPARES, MARKERS)
    return 1 + (marker + turn + 1) % MARKERS


def marker_shape(style_index: int) -> tuple[list[float], float]:
    """The radii of the marker's corners, clockwise from the top, and the share of a turn to add."""
    return _SHAPES[1 + (style_index - 1) % MARKERS if style_index else 0]
