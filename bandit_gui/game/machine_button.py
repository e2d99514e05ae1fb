"""One slot machine, as a real button."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from bandit_engine.world.payouts import Payout
from bandit_gui.game import cabinet
from bandit_gui.game.reels import BLANK, faces_for
from bandit_gui.widgets.canvas import (
    design_area,
    draw_focus_ring,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    painting,
)
from bandit_gui.widgets.controls import PaintedButton, tooltip
from bandit_gui.widgets.look import blend, look, theme

_NARROWEST_FULL_BUILD = 62
_CAPTION_HEIGHT = 18
_TOP_MARGIN = 7


@dataclass(frozen=True)
class MachineState:
    name: str = ""
    named_row: bool = False  # Whether any machine has a name, so that all keep room for one.
    payout: Payout | None = None
    pulls: int = 0
    total: float = 0
    last_payout: float | None = None
    just_pulled: bool = False
    next_for_seat: int | None = None  # The seat whose next pull this is.
    can_pull: bool = False

    def captions(self) -> list[str]:
        """From the fullest to the shortest."""
        if not (self.payout and self.pulls):
            return ["not tried", "–"]
        return [*self.payout.tallies(self.total, self.pulls), f"{_brief(self.pulls)}×"]

    def paid(self) -> str:
        if self.payout is None or self.last_payout is None:
            return ""
        return self.payout.amount(self.last_payout)


def column_glow(seat: int) -> QColor:
    """Behind the machine that an agent pulls next, and behind its belief."""
    return blend(theme().card, theme().player(seat), 0.14)


def natural_height(width: float, *, named: bool) -> float:
    """How tall a machine would be in a column this wide, with all the room that it wants."""
    build = _build_for(width)
    cabinet_height = min(width, 280) * build.size.height() / build.size.width()
    return _TOP_MARGIN + cabinet_height + _CAPTION_HEIGHT * (2 if named else 1) + 2


class MachineButton(PaintedButton):
    def __init__(self, index: int) -> None:
        super().__init__(f"Machine {index + 1}")
        self.index = index
        self.state = MachineState()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._pull = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._pull.valueChanged.connect(self._animate)

    @property
    def spinning(self) -> bool:
        return self._pull.state() == QVariantAnimation.State.Running

    @property
    def faces(self) -> tuple[str, ...]:
        state, reels = self.state, len(_build_for(design_area(self).width()).reels)
        if state.payout is None or state.last_payout is None:
            return (BLANK,) * reels
        return faces_for(state.last_payout, state.payout, state.pulls + 5 * self.index, reels)

    def show_state(self, state: MachineState) -> None:
        if state == self.state:
            return
        if state.pulls != self.state.pulls:
            self._pull.stop()
        if state.can_pull != self.state.can_pull:
            shape = Qt.CursorShape
            self.setCursor(shape.PointingHandCursor if state.can_pull else shape.ArrowCursor)
        self.state = state
        self.update()

    def spin(self, seconds: float) -> None:
        """The outcome is already shown in the figures, so nothing ever waits for this."""
        if look().motion:
            self._pull.stop()
            self._pull.setDuration(round(seconds * 1000))
            self._pull.start()

    def settle(self) -> None:
        self._pull.stop()
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            lines = f"{self.accessibleName()}\n{self.accessibleDescription()}".replace("; ", "\n")
            QToolTip.showText(event.globalPos(), tooltip(lines), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        state, area = self.state, design_area(self)
        with painting(self, theme().card) as painter:
            if state.next_for_seat is not None:
                fill_box(painter, area.adjusted(0, 0, 0, 12), column_glow(state.next_for_seat), 10)
            elif state.can_pull and self.underMouse():
                fill_box(painter, area, theme().raised, 10)
            words = _CAPTION_HEIGHT * (2 if state.named_row else 1)
            self._paint_cabinet(painter, area.adjusted(0, _TOP_MARGIN, 0, -words - 2))
            self._paint_words(painter, area)
            draw_focus_ring(painter, self, 10)

    def _animate(self) -> None:
        self.update()

    def _paint_cabinet(self, painter: QPainter, room: QRectF) -> None:
        state, build = self.state, _build_for(room.width())
        size = build.size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        if min(size.width(), size.height()) < 2:  # An image cannot be painted on no pixels.
            return
        left = round(room.center().x() - size.width() / 2)
        box = QRectF(left, round(room.bottom() - size.height()), size.width(), size.height())
        progress = self._pull.currentValue() if self.spinning else 1.0
        pose = cabinet.Pose(self.index + 1, self.faces, state.just_pulled, progress)
        cabinet.draw_cabinet(painter, build, box, pose)
        if build.display and not self.spinning:
            display = cabinet.placed(build.display, build, box)
            type_size = max(9, min(22, round(display.height() * 0.55)))
            paid = state.paid()
            invitation = ["pull me", "pull"] if state.can_pull else []
            options = [f"paid {paid}", paid] if paid else invitation
            bright = state.just_pulled or not paid
            draw_text(
                painter,
                display,
                first_that_fits(options, display.width() - 4, type_size),
                cabinet.GOLD if bright else cabinet.DIM_LETTERS,
                type_size,
                bold=bright,
            )

    def _paint_words(self, painter: QPainter, area: QRectF) -> None:
        state, width = self.state, area.width()
        size = 13 if width >= 120 else 12 if width >= _NARROWEST_FULL_BUILD else 10
        line = QRectF(0, area.bottom() - _CAPTION_HEIGHT, width, _CAPTION_HEIGHT)
        captions = state.captions()
        # In a crowded row every machine tells just its pulls, so that all read alike.
        caption = first_that_fits(captions[-1:] if size == 10 else captions, width - 4, size)
        draw_text(painter, line, caption, theme().text if state.pulls else theme().muted, size)
        if state.name:
            name = elided(state.name, width - 4, size, bold=True, in_middle=True)
            draw_text(
                painter, line.translated(0, -line.height()), name, theme().text, size, bold=True
            )


def _build_for(width: float) -> cabinet.Build:
    return cabinet.FULL if width >= _NARROWEST_FULL_BUILD else cabinet.COMPACT


def _brief(count: int) -> str:
    return str(count) if count < 1000 else f"{count // 1000}k"
