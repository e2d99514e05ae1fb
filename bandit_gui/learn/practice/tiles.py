"""A button for each kind of problem, which shows how near it is to being mastered."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.record import STREAK_NEEDED, KindStanding
from bandit_gui.learn.prose import TaskStatus, draw_verdict
from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import LEFT, draw_text, fill_box, outline_box, text_width
from bandit_gui.widgets.look import legible, scaled, theme

_MARGIN = 12


def standing_in_words(standing: KindStanding) -> str:
    return "Mastered" if standing.mastered else f"{standing.streak} of {STREAK_NEEDED} in a row"


class KindTile(PaintedButton):
    """A kind's title, over a bar for each answer of its streak."""

    ring_radius = 12

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind.title)
        self.kind, self.standing, self._size_of_type = kind, KindStanding(), 14
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.MinimumExpanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        width = text_width(self.kind.title, 14, bold=True) + 2 * _MARGIN
        return QSize(scaled(width), scaled(26 + 2 * legible(self._size_of_type)))

    def set_type_size(self, size: int) -> None:
        self._size_of_type = size
        self.updateGeometry()

    def show_standing(self, standing: KindStanding, *, chosen: bool) -> None:
        self.standing = standing
        self.setChecked(chosen)
        self.setAccessibleDescription(standing_in_words(standing))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, size = theme(), legible(self._size_of_type)
        fill_box(painter, area, colours.raised if self.underMouse() else colours.card, 12)
        if self.isChecked():
            outline_box(painter, area.adjusted(1, 1, -1, -1), colours.gold, 12, 1.5)
        room = area.adjusted(_MARGIN, 7, -_MARGIN, -7)
        title = QRectF(room.left(), room.top(), room.width(), room.height() / 2)
        ink = colours.gold if self.isChecked() else colours.text
        draw_text(painter, title, self.kind.title, ink, size, LEFT, bold=True)
        below = title.translated(0, title.height())
        if self.standing.mastered:
            draw_verdict(painter, QPointF(below.left() + 9, below.center().y()), TaskStatus.RIGHT)
            words = below.adjusted(24, 0, 0, 0)
            draw_text(painter, words, "Mastered", colours.success, size - 1, LEFT, bold=True)
            return
        width = (below.width() + 4) / STREAK_NEEDED
        for place in range(STREAK_NEEDED):
            bar = QRectF(below.left() + place * width, below.center().y() - 2, width - 4, 6)
            is_earned = place < self.standing.streak
            fill_box(painter, bar, colours.success if is_earned else colours.hover, 3)
