"""One page of a slide's words, painted in proportion to the slide."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from bandit_gui.learn.prose import TaskStatus, draw_verdict
from bandit_gui.learn.slides.pages import (
    BOX_INDENT,
    SetBlock,
    TextBlock,
    TextRole,
    letter,
    stack_height,
)
from bandit_gui.widgets.canvas import draw_dot, draw_text, fill_box, outline_box, painting
from bandit_gui.widgets.look import blend, look, theme
from bandit_gui.widgets.typesetting import TypesetFormula


@dataclass(frozen=True)
class Shown:
    """A block as it is now, with its figures filled in. A hidden one keeps its room."""

    block: TextBlock
    visible: bool = True
    status: TaskStatus = TaskStatus.OPEN

    @property
    def is_right_choice(self) -> bool:
        return self.block.role is TextRole.CHOICE and self.status is TaskStatus.RIGHT

    @property
    def spoken(self) -> str:
        words = self.block.passage.plain.strip()
        return f"{words} (the answer)" if self.is_right_choice else words


class SlideWords(QLabel):
    """Paints blocks of words from the top down. Screen readers hear those on show."""

    def __init__(self, slide: QWidget, ready: Mapping[str, TypesetFormula]) -> None:
        super().__init__(slide)
        self.shown: tuple[Shown, ...] = ()
        self._ready, self._box, self._measure, self._unit = ready, QRectF(), 0.0, 1.0
        self._set: dict[TextBlock, SetBlock] = {}

    def text(self) -> str:
        return self.accessibleName()

    def place(self, box: QRectF, measure: float, unit: float) -> None:
        """Take this box, in units that are `unit` pixels long. Lines break at `measure`."""
        if measure != self._measure:
            self._set = {}
        self._box, self._measure, self._unit = box, measure, unit
        self.setGeometry(QRectF(box.topLeft() * unit, box.size() * unit).toAlignedRect())
        self.update()

    def show_blocks(self, shown: Sequence[Shown]) -> None:
        if tuple(shown) != self.shown:
            self.shown = tuple(shown)
            self._set = {e.block: self._set[e.block] for e in shown if e.block in self._set}
            said = (each.spoken for each in shown if each.visible)
            self.setAccessibleName("\n".join(said))
            self.update()

    @property
    def shrinkage(self) -> float:
        """1, unless a formula or a row of a table is taller than a whole page."""
        height = stack_height([self._laid_out(each.block) for each in self.shown])
        return min(self._box.height() / height, 1) if height else 1

    def passage_at(self, point: QPointF | None) -> tuple[str, list[str]]:
        visible = [each.block.passage for each in self.shown if each.visible]
        if point is None:
            return self.text(), [tex for passage in visible for tex in passage.formulas]
        point = point * look().zoom / (self._unit * self.shrinkage)
        for _, made, box in self._placed():
            if box.contains(point):
                return made.layout.passage_at(point - _origin(made, box))
        return "", []

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._set = {}

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            scale = self._unit * self.shrinkage / look().zoom
            painter.scale(scale, scale)
            for shown, made, box in self._placed():
                painter.save()
                if shown.block.role.boxed:
                    _paint_box(painter, box, shown, made)
                if not shown.block.is_whole:
                    painter.setClipRect(box.adjusted(0, made.padding, 0, -made.padding))
                painter.translate(_origin(made, box))
                made.layout.paint(painter, theme().text)
                painter.restore()

    def _laid_out(self, block: TextBlock) -> SetBlock:
        if block not in self._set:
            self._set[block] = SetBlock(block, self._measure, self._ready)
        return self._set[block]

    def _placed(self) -> Iterator[tuple[Shown, SetBlock, QRectF]]:
        """The blocks on show, each with its box."""
        top = 0.0
        for index, shown in enumerate(self.shown):
            made = self._laid_out(shown.block)
            top += shown.block.gap if index else 0
            if shown.visible:
                yield shown, made, QRectF(0, top, self._box.width(), made.height)
            top += made.height


def _origin(made: SetBlock, box: QRectF) -> QPointF:
    return QPointF(BOX_INDENT if made.block.role.boxed else 0, box.top() + made.padding - made.top)


def _paint_box(painter: QPainter, box: QRectF, shown: Shown, made: SetBlock) -> None:
    colours, status = theme(), shown.status
    tints = {TaskStatus.TO_DO: colours.accent, TaskStatus.RIGHT: colours.success}
    fill = blend(colours.card, tints[status], 0.15) if status in tints else colours.well
    fill_box(painter, box, fill, 9)
    if shown.is_right_choice:  # A projector may wash the tint out.
        outline_box(painter, box.adjusted(1.5, 1.5, -1.5, -1.5), colours.success, 8, 3)
    if made.top:
        return
    painter.save()
    painter.translate(BOX_INDENT / 2, box.top() + made.padding + made.layout.first_line_middle)
    if shown.block.role is TextRole.CHOICE:
        right = shown.is_right_choice
        draw_dot(painter, QPointF(), 13, colours.success if right else colours.hover)
        ink, name = colours.card if right else colours.text, letter(shown.block.number)
        draw_text(painter, QRectF(-13, -13, 26, 26), name, ink, 16, bold=True)
    else:
        painter.scale(1.3, 1.3)
        draw_verdict(painter, QPointF(), status)
    painter.restore()
