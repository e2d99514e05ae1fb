"""Which pages of a PDF only lead up to the next, as the overlays of a Beamer frame do."""

import numpy as np
from numpy.typing import NDArray

from bandit_engine.files.pdfs import Pdf

_SIDE = 1200  # In pixels. A subscript or a thin line is then still seen.
_FAINTEST = 3  # Of 255. A shaded background changes by less from one pixel to the next.


def is_within_next(pdf: Pdf, page: int) -> bool:
    """Whether the next page has the same label, and all that this one shows, in the same place.

    An overlay may replace or recolour something, so the label alone does not tell.
    """
    if page + 1 >= len(pdf) or pdf.sizes[page] != pdf.sizes[page + 1]:
        return False
    if not (label := pdf.label(page)) or label != pdf.label(page + 1):
        return False
    ours, next_ones = _colours(pdf, page), _colours(pdf, page + 1)
    changed = _differ(ours, next_ones)
    # Whatever is drawn has an outline, whatever the colour behind it. Both its sides must stay.
    down = _differ(ours[1:], ours[:-1]) & (changed[1:] | changed[:-1])
    across = _differ(ours[:, 1:], ours[:, :-1]) & (changed[:, 1:] | changed[:, :-1])
    return not (down.any() or across.any())


def _colours(pdf: Pdf, page: int) -> NDArray[np.int16]:
    pixels = pdf.draw(page, _SIDE, _SIDE)
    rows = np.frombuffer(pixels.content, np.uint8).reshape(pixels.height, pixels.width, 4)
    return rows.astype(np.int16)


def _differ(some: NDArray[np.int16], others: NDArray[np.int16]) -> NDArray[np.bool_]:
    apart = np.abs(some - others) >= _FAINTEST
    return np.asarray(apart[..., 0] | apart[..., 1] | apart[..., 2])
