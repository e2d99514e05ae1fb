"""How a game's cards share a slide: what the step is about gets the room. Lengths are in units."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

WORDS_COLUMN = 300  # The least width of the room under a column of words.
_GAP = 6
_WIDE = 1.3  # From this shape on, the panels stand beside the machines.
_OVER_A_TIMELINE = 290  # The timeline may take only what the machines have beyond this.
_LEAST_MACHINES, _MACHINES_OVER_A_CHART = 275, 240
_COLUMN, _AXIS = 40, 56  # A machine's figures need that width.


class Need(NamedTuple):
    """What a side panel asks of a slide."""

    height: float  # What it needs at the width of half a slide.
    is_chart: bool = False  # It puts more room to use, and the beliefs matter less beside it.
    gives_way: bool = False  # It is left out if the others need its room.
    in_column: float = math.inf  # The height that it needs under a column of words.
    across: float = math.inf  # And right across the slide, if that is less than `height`.
    beliefs: float = _OVER_A_TIMELINE  # The height that it asks for the machines.


class SlidePlan(NamedTuple):
    """Each card's box. One that has given way has an empty box."""

    machines: QRectF
    timeline: QRectF
    panels: list[QRectF]


def formula_height(width: float) -> float:
    """The room that a card keeps for a policy's formula, which has two lines in a narrow one."""
    return 52 if width >= 560 else 88


def plan_slide(
    size: QSizeF,
    words: QSizeF,
    needs: Sequence[Need],
    timeline: float,
    machines: int,
    guesses: float = 0,
) -> SlidePlan:
    """`words` is the top left corner that a column of words takes, if there is one.

    `timeline` is the height that the timeline wants, or 0 if the step has none. `guesses` is
    what a house's guesses take under the beliefs.
    """
    under = QRectF(0, words.height(), words.width() - _GAP, size.height() - words.height())
    beside = QSizeF(size.width() - words.width(), size.height())
    main = [need for need in needs if not need.gives_way]
    is_tall = words.width() and beside.width() < _WIDE * beside.height()
    moved: list[QRectF] = []  # The panels' boxes, if they leave the machines all the room.
    if words.width() and sum(need.in_column + _GAP for need in main) - _GAP <= under.height():
        moved = _one_above_another(under, [need._replace(height=need.in_column) for need in needs])
    elif is_tall and len(main) == 1 and (height := main[0].across) <= under.height():
        beside.setHeight(size.height() - height - _GAP)
        moved = _side_by_side(QRectF(0, size.height() - height, size.width(), height), needs, 0)
    plan = _plan_picture(beside, () if moved else needs, timeline, machines, guesses)
    machines_box, strip, *boxes = (
        box.translated(words.width(), 0) for box in (plan.machines, plan.timeline, *plan.panels)
    )
    return SlidePlan(machines_box, strip, moved or boxes)


def _plan_picture(
    size: QSizeF, needs: Sequence[Need], timeline: float, machines: int, guesses: float
) -> SlidePlan:
    left = QRectF(0, 0, size.width(), size.height())
    boxes: list[QRectF] = []
    main = [need for need in needs if not need.gives_way]
    only_charts = bool(main) and all(need.is_chart for need in main)
    if main and size.width() >= _WIDE * size.height():
        wanted = min(machines * _COLUMN + _AXIS, size.width() * 0.56)
        left.setWidth(max(size.width() * (0.46 if only_charts else 0.52), wanted))
        side = QRectF(left.right() + _GAP, 0, size.width() - left.width() - _GAP, size.height())
        boxes = _one_above_another(side, needs)
    elif needs:
        least = _MACHINES_OVER_A_CHART if only_charts else _LEAST_MACHINES
        room = max(size.height() - least - _GAP, size.height() * 0.45) - guesses
        height = max((need.height for need in main), default=0)
        extra = sum(need.height + _GAP for need in needs if need.gives_way)
        extra = extra if height + extra <= room or not main else 0
        height = room if only_charts or len(main) > 1 else min(height + extra, room)
        left.setHeight(size.height() - height - _GAP)
        boxes = _side_by_side(QRectF(0, left.bottom() + _GAP, size.width(), height), needs, extra)
    roomy = max((need.beliefs for need in needs), default=_OVER_A_TIMELINE)
    if not timeline or left.height() - timeline - _GAP < roomy + guesses:
        return SlidePlan(left, QRectF(), boxes)
    strip = QRectF(0, left.bottom() - timeline, left.width(), timeline)
    return SlidePlan(left.adjusted(0, 0, 0, -timeline - _GAP), strip, boxes)


def _one_above_another(side: QRectF, needs: Sequence[Need]) -> list[QRectF]:
    all_fit = sum(need.height + _GAP for need in needs) - _GAP <= side.height()
    heights = [need.height if all_fit or not need.gives_way else 0 for need in needs]
    spare = side.height() - sum(height + _GAP for height in heights if height) + _GAP
    has_chart = any(need.is_chart for need in needs)
    grows = [need.is_chart if has_chart else not need.gives_way for need in needs]
    boxes, top = [], side.top()
    for height, growing in zip(heights, grows, strict=True):
        tall = height + growing * spare / max(sum(grows), 1)
        boxes.append(QRectF(side.left(), top, side.width(), tall) if height else QRectF())
        top += tall + _GAP if height else 0
    return boxes


def _side_by_side(band: QRectF, needs: Sequence[Need], extra: float) -> list[QRectF]:
    """The panels in a row. The one that gives way goes under them, in `extra` height if any."""
    count = sum(not need.gives_way for need in needs)
    width, left, boxes = (band.width() + _GAP) / max(count, 1), band.left(), []
    extra = min(extra, band.height())
    for need in needs:
        if need.gives_way:
            below = band.adjusted(0, band.height() - extra + _GAP, 0, 0)
            boxes.append(below if extra else QRectF())
        else:
            boxes.append(QRectF(left, band.top(), width - _GAP, band.height() - extra))
            left += width
    return boxes
