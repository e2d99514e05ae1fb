"""A seat is a colour with a marker. Each kind of policy has its own, wherever it is drawn.

Seat 0 is the person's. The kinds follow in the registry's order, each with a colour to itself.
Then come spare seats, which pair the plainest colours with other markers.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from bandit_engine.policies import POLICIES, Policy

MARKERS = 6  # So many colours, too, are told apart by everyone.
COLOURS = 18
_SEATS = COLOURS + MARKERS * (MARKERS - 1)
_HOMES = {name: seat for seat, name in enumerate(POLICIES, start=1)}


def seats_of(policies: Iterable[Policy | None]) -> list[int]:
    """For the players of one picture. None is the person.

    A second of a kind, or a student's own policy, gets the spare that is least like the others.
    """
    return list(_seats(tuple((p.name, p.title) if p else ("", "") for p in policies)))


@lru_cache(maxsize=64)  # Every frame asks.
def _seats(players: tuple[tuple[str, str], ...]) -> list[int]:
    homes = [_HOMES.get(name) if name else 0 for name, _ in players]
    taken, seats = {home for home in homes if home}, []
    spares = list(range(len(_HOMES) + 1, _SEATS + 1))

    def likeness(seat: int) -> tuple[bool, int, int]:
        colours = sum(colour_number(seat) == colour_number(other) for other in taken)
        return seat in taken, colours, sum((seat - other) % MARKERS == 0 for other in taken)

    for (_, title), seat in zip(players, homes, strict=True):
        if seat is None or (seat and seat in seats):
            start = zlib.crc32(title.encode(errors="replace")) % len(spares)
            seat = min(spares[start:] + spares[:start], key=likeness)
            taken.add(seat)
        seats.append(seat)
    return seats


def colour_number(seat: int) -> int:
    """From 0, the person's, to COLOURS."""
    if seat <= COLOURS:
        return seat
    turn, marker = divmod((seat - COLOURS - 1) % (_SEATS - COLOURS), MARKERS)
    return 1 + (marker + turn + 1) % MARKERS
