"""An opponent's portrait, whose mouth shows how its match is going."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPaintEvent, QPen
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.resources import RESOURCES
from bandit_gui.widgets.canvas import Canvas, design_area, painting

_PICTURE_SIZE = 100
_INK = "#2B2233"


class Face(Canvas):
    """An opponent's portrait, which smiles when it is ahead."""

    def __init__(self, size: int) -> None:
        super().__init__(size, size)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, False)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._picture = QSvgRenderer(self)
        self._lead = 0.0

    def show_rung(self, rung: Rung, lead: float = 0) -> None:
        """Show that opponent, which is `lead` wins ahead of the person."""
        self._picture.load(str(RESOURCES / f"faces/{rung.id}.svg"))
        self._lead = lead
        mood = ", looking pleased" if lead > 0 else ", looking glum" if lead < 0 else ""
        self.setAccessibleName(rung.name + mood)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = design_area(self)
        with painting(self) as painter:
            self._picture.render(painter, area)
            painter.scale(area.width() / _PICTURE_SIZE, area.height() / _PICTURE_SIZE)
            corners, middle = (77, 69) if self._lead < 0 else (71, 87 if self._lead else 79)
            mouth = QPainterPath(QPointF(42, corners))
            mouth.quadTo(50, middle, 58, corners)
            if self._lead > 0:
                mouth.closeSubpath()
                painter.setBrush(QColor(_INK))
            painter.setPen(QPen(QColor(_INK), 2.6, c=Qt.PenCapStyle.RoundCap))
            painter.drawPath(mouth)
