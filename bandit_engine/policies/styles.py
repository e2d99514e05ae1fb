"""A style is a colour with a marker. A kind of policy keeps its own, wherever it is drawn.

Style 0 is the person's. The kinds follow in the registry's order, each with a colour to itself
while the colours last. Then come spare styles, which pair the plainest colours with other markers.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from bandit_engine.policies import POLICIES, Policy

MARKERS = 6  # So many colours, too, are told apart by everyone.
COLOURS = 18
_STYLES = COLOURS + MARKERS * (MARKERS - 1)
_FIXED_STYLES = dict(zip(POLICIES, range(1, COLOURS + 1), strict=False))


def style_indices_of(policies: Iterable[Policy | None]) -> list[int]:
    """A style for each player of one chart. None stands for the person.

    A second of a kind, a student's own policy, or a kind for which no colour was left, gets the
    spare that is least like the others.
    """
    return list(_style_indices(tuple((p.name, p.title) if p else ("", "") for p in policies)))


@lru_cache(maxsize=64)  # Every frame asks.
def _style_indices(players: tuple[tuple[str, str], ...]) -> list[int]:
    fixed = [_FIXED_STYLES.get(name) if name else 0 for name, _ in players]
    taken, style_indices = {index for index in fixed if index}, []
    spares = list(range(COLOURS + 1, _STYLES + 1))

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
    """The style's colour, from 0, the person's, to COLOURS."""
    if style_index <= COLOURS:
        return style_index
    turn, marker = divmod((style_index - COLOURS - 1) % (_STYLES - COLOURS), MARKERS)
    return 1 + (marker + turn + 1) % MARKERS
