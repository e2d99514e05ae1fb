"""A page or a picture, drawn at some size."""

from dataclasses import dataclass

LONGEST_DRAWN = 8192  # Pixels along a side. No screen has more.


@dataclass(frozen=True)
class Pixels:
    """Rows of pixels from the top, with four bytes each: red, green, blue and 255."""

    width: int
    height: int
    content: bytes


def fitting_scale(size: tuple[float, float], width: int, height: int) -> float:
    """The scale at which something of this size just fits into `width` by `height` pixels."""
    room = (min(max(side, 1), LONGEST_DRAWN) for side in (width, height))
    return min(side / own for side, own in zip(room, size, strict=True))
