"""Each grade's colour and shape, and the key that counts them."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.move_grades import MoveGrade
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    draw_dot,
    draw_text,
    fill_polygon,
    polygon,
    text_width,
)
from bandit_gui.widgets.look import blend, legible, scaled, theme

# The radii of the corners, and the turn.
_SHAPES = {
    MoveGrade.INACCURACY: ([1.1] * 4, 0.0),
    MoveGrade.MISTAKE: ([1.3] * 3, 0.5),
    MoveGrade.BLUNDER: ([1.35, 1.35, 0.55] * 4, 1 / 12),
}
_PLURALS = {
    MoveGrade.INACCURACY: "inaccuracies",
    MoveGrade.MISTAKE: "mistakes",
    MoveGrade.BLUNDER: "blunders",
}


def grade_colour(grade: MoveGrade) -> str:
    colours = theme()
    if grade is MoveGrade.MISTAKE:
        return blend(colours.accent, colours.danger, 0.6).name()
    errors = {MoveGrade.INACCURACY: colours.gold, MoveGrade.BLUNDER: colours.danger}
    return errors.get(grade, colours.success)


def draw_grade(painter: QPainter, centre: QPointF, grade: MoveGrade, size: float) -> None:
    """A dot, a ring, a diamond, a triangle or a cross."""
    colour = grade_colour(grade)
    if grade.is_error:
        radii, turn = _SHAPES[grade]
        fill_polygon(painter, polygon(centre, [size * radius for radius in radii], turn), colour)
    elif grade is MoveGrade.BEST:
        draw_dot(painter, centre, 0.7 * size, colour)
    else:
        draw_dot(painter, centre, 0.6 * size, theme().card, colour)


def draw_graded_text(
    painter: QPainter, line: QRectF, grade: MoveGrade, text: str, size: int
) -> None:
    """The grade's mark and a text, centred in `line`."""
    left = line.center().x() - (text_width(text, size, bold=True) + 17) / 2
    draw_grade(painter, QPointF(left + 6, line.center().y()), grade, 5.5)
    box = QRectF(left + 17, line.top(), line.width(), line.height())
    draw_text(painter, box, text, theme().text, size, LEFT, bold=True)


class GradeCount(Canvas):
    """One grade's mark, and how many pulls had that grade. With none, it hides."""

    def __init__(self, grade: MoveGrade, size: int) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._grade, self._size = grade, size

    def show_grades(self, grades: Sequence[MoveGrade]) -> None:
        count = grades.count(self._grade)
        name = self._grade if count == 1 else _PLURALS.get(self._grade, self._grade)
        self.setAccessibleName(f"{count} {name}")
        self.setVisible(count > 0)
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        width = text_width(self.accessibleName(), self._size, bold=True) + 19
        return QSize(scaled(width), scaled(legible(self._size) + 7))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        draw_graded_text(painter, area, self._grade, self.accessibleName(), self._size)
