"""One machine, as a real button, and machines that stand together."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.machines import cabinet
from bandit_gui.game.machines.names import shortened
from bandit_gui.game.machines.pile import draw_pile
from bandit_gui.game.machines.placards import draw_placard
from bandit_gui.game.machines.reels import BLANK, faces_for
from bandit_gui.game.machines.stamp import draw_rigged_stamp
from bandit_gui.game.machines.state import MachineState, machine_states
from bandit_gui.game.machines.visitor_figures import draw_badge, draw_figure, kind_colour
from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import (
    design_area,
    draw_focus_ring,
    draw_text,
    fill_box,
    first_that_fits,
    painting,
    text_width,
)
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import blend, legible, scaled, theme

_NARROWEST_FULL_BUILD = 62
_LOWEST_FULL_BUILD = 44  # Any lower, and the letters would spill out of its display.
_SLIDE_NUMBER = 14  # The type of a number that the back of a room can read.
_CAPTION_HEIGHT = 18
_BADGE_RADIUS, _BADGE_WIDTH = 5, 15
_NAME_HEIGHT = 16
_DROPPED_SHADE = 0.68
_TOP_MARGIN, _BOTTOM_MARGIN = 7, 5  # They keep the focus ring clear.


def column_glow(style_index: int) -> QColor:
    """The colour behind the machine that an agent pulls next, and behind its belief."""
    return blend(theme().card, theme().player(style_index), 0.14)


def natural_height(width: float, name_lines: int, *, on_slide: bool = False) -> float:
    """How tall a machine would be in a column this wide, with all the room that it wants."""
    layout = _cabinet_layout_for(QSizeF(width, math.inf), on_slide)
    cabinet_height = min(width, 280) * layout.size.height() / layout.size.width()
    return _TOP_MARGIN + cabinet_height + _words_height(name_lines) + 2


class MachineButton(PaintedButton):
    """A button painted as one slot machine, with its reels, name and record."""

    def __init__(self, index: int) -> None:
        super().__init__(f"Machine {index + 1}")
        self.index = index
        self.state = MachineState()
        self.name_lines = 0  # The same for a whole row, so that it stands level.
        self.on_slide = False
        # Places among the captions: of the longest that fits here, and that fits the whole row.
        self.own_wording = self._wording = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._outcome: MachineState | None = None  # While the reels turn, and only for them.
        self._progress = 1.0

    @property
    def spinning(self) -> bool:
        return self._outcome is not None

    @property
    def _cabinet_room(self) -> QRectF:
        return design_area(self).adjusted(0, _TOP_MARGIN, 0, -_words_height(self.name_lines) - 2)

    @property
    def _caption_strip(self) -> QRect:
        """In pixels. Nothing of the cabinet lies in it."""
        height = scaled(_CAPTION_HEIGHT + _BOTTOM_MARGIN)
        return QRect(0, self.height() - height, self.width(), height)

    @property
    def faces(self) -> tuple[str, ...]:
        state = self._outcome or self.state
        reels = len(_cabinet_layout_for(self._cabinet_room.size(), self.on_slide).reels)
        if state.placard:
            return ()
        if state.payout is None or state.last_payout is None:
            return (BLANK,) * reels
        return faces_for(state.last_payout, state.payout, state.face_seed + 5 * self.index, reels)

    @property
    def caption(self) -> str:
        captions = self.state.captions()
        start = min(self._wording, len(captions) - 1) if self.state.pulls else 0
        # Among visitors no bar sums up the wins, so a bare count of pulls is the last resort.
        tells_wins = self.state.pulls and self.state.last_visitor is not None
        wanted = captions[-1:] if self._is_crowded and not tells_wins else captions[start:]
        return first_that_fits(wanted, design_area(self).width() - 4, self._type_size)

    @property
    def _is_crowded(self) -> bool:
        return design_area(self).width() < _NARROWEST_FULL_BUILD

    @property
    def _type_size(self) -> int:
        return 10 if self._is_crowded else 13 if design_area(self).width() >= 120 else 12

    def _longest_wording(self) -> int:
        """The place among its captions of the first that it has room for."""
        captions, room = self.state.captions(), design_area(self).width() - 4
        if not self.state.pulls:
            return 0
        # A slide says "3 of 5": the long form would stop fitting from one beat to the next.
        is_binary = bool(self.state.payout and self.state.payout.binary)
        brief = self.on_slide and is_binary
        if is_binary and self.state.record_kind is not None:  # So it does to make room for a badge.
            brief |= text_width(captions[0], self._type_size) + _BADGE_WIDTH > room
        fits = first_that_fits(captions[brief:], room, self._type_size)
        return captions.index(fits) if fits else len(captions) - 1

    def set_wording(self, wording: int) -> None:
        if wording != self._wording:
            self._wording = wording
            self.update(self._caption_strip)

    def show_state(self, state: MachineState) -> None:
        if state == self.state and not self.spinning:
            return
        # Each new visitor changes every caption, and a cabinet is slow to paint.
        keeps_picture = not self.spinning and state.differs_only_in_record(self.state)
        self._outcome, self._progress = None, 1.0
        if state.words != self.state.words:
            self.setAccessibleName(f"{state.words.machine.capitalize()} {self.index + 1}")
        if state.can_pull != self.state.can_pull:
            shape = Qt.CursorShape
            self.setCursor(shape.PointingHandCursor if state.can_pull else shape.ArrowCursor)
        self.state = state
        self._ask_row_for_wording()
        self.update(self._caption_strip if keeps_picture else self.rect())

    def spin_to(self, outcome: MachineState) -> None:
        self._outcome = outcome
        self.turn(0)

    def turn(self, progress: float) -> None:
        if self.spinning:
            self._progress = progress
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask_row_for_wording()

    def _ask_row_for_wording(self) -> None:
        """A row's captions are all cut as short as any has to be, so that they read alike."""
        self.own_wording = self._longest_wording()
        group = self.parentWidget()
        row = group.machines if isinstance(group, MachineGroup) else [self]
        wording = max((machine.own_wording for machine in row), default=0)
        for machine in row:
            machine.set_wording(wording)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            lines = f"{self.accessibleName()}\n{self.accessibleDescription()}".replace("; ", "\n")
            QToolTip.showText(event.globalPos(), tooltip(lines), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        state, area = self.state, design_area(self)
        with painting(self, theme().card) as painter:
            if state.next_for_style is not None:
                # Square at the foot, where it meets the chart's. In an SVG no widget is clipped.
                fill_box(painter, area, glow := column_glow(state.next_for_style), 10)
                painter.fillRect(area.adjusted(0, area.height() - 10, 0, 0), glow)
            elif state.can_pull and self.underMouse():
                fill_box(painter, area, theme().raised, 10)
            if not self._caption_strip.contains(event.rect()):
                self._paint_cabinet(painter, self._cabinet_room)
            if state.dropped:  # Its lights go out.
                shade = QColor(theme().card)
                shade.setAlphaF(_DROPPED_SHADE)
                painter.fillRect(area, shade)
            self._paint_words(painter, area.adjusted(0, 0, 0, -_BOTTOM_MARGIN))
            draw_focus_ring(painter, self, 10)

    def _paint_cabinet(self, painter: QPainter, room: QRectF) -> None:
        state, layout = self.state, _cabinet_layout_for(room.size(), self.on_slide)
        size = layout.size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        if min(size.width(), size.height()) < 2:  # An image cannot be painted on no pixels.
            return
        left = round(room.center().x() - size.width() / 2)
        box = QRectF(left, round(room.bottom() - size.height()), size.width(), size.height())
        if state.placard:
            draw_placard(painter, layout, box, self.index + 1, state)
        else:
            pose = cabinet.Pose(self.index + 1, self.faces, state.just_pulled, self._progress)
            cabinet.draw_cabinet(painter, layout, box, pose)
        if state.batch > 1:
            draw_pile(painter, cabinet.placed(layout.tray, layout, box), state)
        if layout.display and (state.waiting or not self.spinning):
            self._paint_display(painter, cabinet.placed(layout.display, layout, box))
        if state.rigged:
            draw_rigged_stamp(painter, box)
        # Whom the payout on show went to, since another visitor is waiting by now.
        if state.last_visitor is not None and not (state.waiting or state.news or self.spinning):
            tall = box.height() * (0.27 if layout.display else 0.42)
            x = max(cabinet.placed(layout.body, layout, box).left() - tall * 0.42, 0)
            stand = QRectF(x, box.bottom() - tall, tall * 0.77, tall)
            draw_figure(painter, stand, state.last_visitor, state.words.story)

    def _paint_display(self, painter: QPainter, display: QRectF) -> None:
        state = self.state
        bright = state.just_pulled or state.last_payout is None or bool(state.news or state.badge)
        inks = (cabinet.GOLD, cabinet.DIM_LETTERS)
        ink, dim_ink = (theme().text, theme().muted) if state.placard else inks
        largest = max(9, min(22, round(display.height() * 0.55)))
        # Smaller type comes before fewer words.
        for text in state.displays():
            for size in range(largest, max(8, largest * 3 // 4 - 1), -1):
                if text_width(text, size, bold=bright) <= display.width() - 4:
                    draw_text(painter, display, text, ink if bright else dim_ink, size, bold=bright)
                    return

    def _paint_words(self, painter: QPainter, area: QRectF) -> None:
        state, width, size = self.state, area.width(), self._type_size
        line = QRectF(0, area.bottom() - _CAPTION_HEIGHT, width, _CAPTION_HEIGHT)
        self._paint_caption(painter, line)
        if state.name and self.name_lines:
            size = min(size, 12) if self.name_lines > 1 else size
            parts = shortened(state.all_names, width - 6, legible(size), self.name_lines)[
                self.index
            ]
            top = line.top() - _NAME_HEIGHT * self.name_lines
            for number, part in enumerate(parts):
                place = QRectF(0, top + number * _NAME_HEIGHT, width, _NAME_HEIGHT)
                draw_text(painter, place, part, theme().text, size, bold=True)

    def _paint_caption(self, painter: QPainter, line: QRectF) -> None:
        """The record, after the badge of the kind that it is about if there is room for that."""
        state, caption, size = self.state, self.caption, self._type_size
        if (kind := state.record_kind) is not None and not self._is_crowded:
            spare = line.width() - text_width(caption, size) - _BADGE_WIDTH
            if spare >= 4:
                centre = QPointF(spare / 2 + _BADGE_RADIUS, line.center().y())
                draw_badge(painter, centre, _BADGE_RADIUS, kind, kind_colour(kind))
                line = line.translated(_BADGE_WIDTH / 2, 0)
        draw_text(painter, line, caption, theme().text if state.pulls else theme().muted, size)


class MachineGroup(QWidget):
    """A widget of MachineButtons that spins their reels. A subclass creates and places them."""

    def __init__(self) -> None:
        super().__init__()
        self.machines: list[MachineButton] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def start_reels(self, index: int, outcome: Snapshot) -> None:
        states = machine_states(outcome)
        for machine, coming in zip(self.machines, states, strict=False):
            pulled = machine.index == index
            machine.show_state(replace(machine.state, just_pulled=pulled, rigged=coming.rigged))
        self.machines[index].spin_to(states[index])

    def turn_reels(self, progress: float) -> None:
        for machine in self.machines:
            machine.turn(progress)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.updateGeometry()
            self._arrange()

    def _arrange(self) -> None:
        raise NotImplementedError


def _cabinet_layout_for(room: QSizeF, on_slide: bool) -> cabinet.CabinetLayout:
    def number_size(layout: cabinet.CabinetLayout) -> float:
        scale = min(room.width() / layout.size.width(), room.height() / layout.size.height())
        return min(layout.number_size * scale, _SLIDE_NUMBER)

    if on_slide:  # The fullest whose number can be read, or else the one with the largest.
        return max((cabinet.FULL, cabinet.COMPACT, cabinet.FLAT), key=number_size)
    fits = room.width() >= _NARROWEST_FULL_BUILD and room.height() >= _LOWEST_FULL_BUILD
    return cabinet.FULL if fits else cabinet.COMPACT


def _words_height(name_lines: int) -> float:
    return _CAPTION_HEIGHT + _NAME_HEIGHT * name_lines + (2 if name_lines else 0) + _BOTTOM_MARGIN
