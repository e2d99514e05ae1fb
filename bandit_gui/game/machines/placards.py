"""What stands in a slot machine's place in a story: a page, a phone, a record or a basket."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from bandit_gui.game.machines.cabinet import CabinetLayout
from bandit_gui.game.machines.state import MachineState
from bandit_gui.widgets.canvas import (
    draw_dot,
    draw_text,
    fill_box,
    fill_polygon,
    outline_box,
    pen,
    polygon,
)
from bandit_gui.widgets.look import theme

_WICKER, _WEAVE = "#C8975A", "#8F6230"
_TICK, _CROSS = [[(-9, 0), (-3, 6), (9, -7)]], [[(-7, -7), (7, 7)], [(-7, 7), (7, -7)]]
_POINTER = ((0, 0), (0, 25), (6, 19.5), (10.5, 29), (15, 27), (10.5, 18), (18, 18))


def draw_placard(
    painter: QPainter, layout: CabinetLayout, box: QRectF, number: int, state: MachineState
) -> None:
    """Draw a story's picture in a cabinet's place. The compact layout has no room for it.

    It then shows only the number and the last outcome.
    """
    colours, scale = theme(), box.width() / layout.size.width()
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(scale, scale)
    corner = (22 if state.placard == "game" else 7) * layout.detail
    fill_box(painter, layout.body, colours.raised, corner)
    rim = colours.text if state.just_pulled else colours.disabled
    outline_box(painter, layout.body, rim, corner, 2 if state.just_pulled else 1.2)
    if layout.display:
        _PICTURES[state.placard](painter, state)
        fill_box(painter, layout.display, colours.card, 6)
    elif state.last_payout is not None:
        _draw_outcome(painter, layout.reels[0].center(), 7, state.last_payout, state)
    sign = layout.sign.translated(0, 2 * layout.detail)
    draw_text(painter, sign, str(number), colours.text, min(layout.number_size, 22), bold=True)
    painter.restore()


def _draw_page(painter: QPainter, state: MachineState) -> None:
    """Bars stand for the headline, whose real words are not known. A pointer shows a click."""
    colours = theme()
    for x in (31, 39, 47):
        draw_dot(painter, QPointF(x, 13), 2.4, colours.disabled)
    fill_box(painter, QRectF(28, 49, 108, 69), colours.card, 4)
    for top, width in ((56, 94), (68, 66)):
        ink = colours.success if state.last_payout else colours.text
        fill_box(painter, QRectF(35, top, width, 8), ink, 2)
    fill_box(painter, QRectF(35, 83, 36, 28), colours.disabled, 3)
    for top, width in ((84, 52), (92, 46), (100, 52), (108, 30)):
        fill_box(painter, QRectF(77, top, width, 3), colours.disabled, 1.5)
    if state.last_payout:
        painter.setPen(pen(colours.card, 2))
        painter.setBrush(QColor(colours.text))
        painter.drawPolygon(QPolygonF([QPointF(100 + x, 70 + y) for x, y in _POINTER]))


def _draw_phone(painter: QPainter, state: MachineState) -> None:
    """The game is on its screen if the player came back."""
    colours = theme()
    fill_box(painter, QRectF(68, 8, 28, 4), colours.disabled, 2)
    fill_box(painter, QRectF(62, 158, 40, 3), colours.disabled, 1.5)
    fill_box(painter, QRectF(30, 49, 104, 69), colours.card, 8)
    for tile in range(12):
        kind = (tile + 2 * (tile // 4) + tile // 7) % 3
        centre = QPointF(46 + 24 * (tile % 4), 62 + 21.5 * (tile // 4))
        bright = (colours.success, colours.gold, colours.player(1))[kind]
        ink = bright if state.last_payout else colours.disabled
        draw_dot(painter, centre, (8, 3, 3)[kind], ink)
        painter.drawPolygon(polygon(centre, ([8.0] * 3, [9.5, 4.5] * 5, [9.0] * 4)[kind]))


def _draw_basket(painter: QPainter, state: MachineState) -> None:
    """All baskets look alike, since a duel hides which is which. A sign tells the last call."""
    painter.setPen(pen(_WICKER, 4))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawArc(QRectF(50, 50, 64, 64), 0, 180 * 16)
    corners = ((40, 84), (124, 84), (114, 118), (50, 118))
    fill_polygon(painter, QPolygonF([QPointF(*corner) for corner in corners]), _WICKER)
    painter.setPen(pen(_WEAVE, 1.5))
    for y, inset in ((96, 4), (107, 7)):
        painter.drawLine(QPointF(40 + inset, y), QPointF(124 - inset, y))
    for offset in range(-28, 29, 14):
        painter.drawLine(QPointF(82 + offset, 86), QPointF(82 + offset * 0.78, 118))
    fill_box(painter, QRectF(36, 80, 92, 7), _WEAVE, 3.5)
    if state.last_payout is not None:
        painter.setPen(pen(theme().success if state.last_payout else theme().danger, 3.5))
        for stroke in _TICK if state.last_payout else _CROSS:
            painter.drawPolyline(QPolygonF([QPointF(82 + x, 67 + y) for x, y in stroke]))


def _draw_record(painter: QPainter, state: MachineState) -> None:
    """The latest patients, in order."""
    fill_box(painter, QRectF(60, 0, 44, 11), theme().muted, 3)
    fill_box(painter, QRectF(28, 49, 108, 69), theme().card, 4)
    for place, payout in enumerate(state.recent):
        centre = QPointF(39.5 + 17 * (place % 6), 59.5 + 16 * (place // 6))
        _draw_outcome(painter, centre, 5.5, payout, state)


def _draw_outcome(
    painter: QPainter, centre: QPointF, radius: float, payout: float, state: MachineState
) -> None:
    """A payout of 0 is an empty circle. A 1 is a full one, or a cross if it is a failure."""
    if payout and state.payout and state.payout.units.lower_is_better:
        painter.setPen(pen(theme().text, 0.4 * radius))
        for arm in (QPointF(0.75, 0.75) * radius, QPointF(0.75, -0.75) * radius):
            painter.drawLine(centre - arm, centre + arm)
    elif payout:
        draw_dot(painter, centre, radius, theme().text)
    else:
        draw_dot(painter, centre, radius - 0.75, theme().card, theme().muted)


_PICTURES: dict[str, Callable[[QPainter, MachineState], None]] = {
    "headlines": _draw_page,
    "pages": _draw_page,
    "game": _draw_phone,
    "trial": _draw_record,
    "readers": _draw_page,
    "mushrooms": _draw_basket,
}
