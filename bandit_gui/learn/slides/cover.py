"""What stands in front of a slide: black, white, or the lecture's closing words."""

from enum import Enum

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from bandit_gui.learn.slides.design import RULE, slide_unit
from bandit_gui.learn.slides.pages import TITLE_TYPE, TYPE
from bandit_gui.widgets.canvas import draw_text, fill_box, painting, wrapped
from bandit_gui.widgets.look import look, theme

_MODIFIERS = Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta


class Blank(Enum):
    """The colour of a blanked screen."""

    BLACK = "#000000"
    WHITE = "#FFFFFF"


class BlankScreen(QWidget):
    """One colour. It takes the next key or click, which does nothing else."""

    dismissed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.colour = Blank.BLACK
        self.setAccessibleName("Blank screen. Any key brings the slide back.")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if not event.isAutoRepeat() and event.key() not in _MODIFIERS:
                self.dismissed.emit()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.dismissed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, self.colour.value):
            pass


class ClosingSlide(QWidget):
    """Follows the last step, so that one press too many shows the class nothing else."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("The end")
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with painting(self, colours.card) as painter:
            unit = slide_unit(self.size()) / look().zoom
            painter.translate(QRectF(self.rect()).center() / look().zoom)
            painter.scale(unit, unit)
            lines = wrapped(self.accessibleDescription(), 680, TITLE_TYPE, bold=True)
            for above, line in enumerate(reversed(lines), start=1):
                box = QRectF(0, -20 - 40 * above, 0, 40)
                draw_text(painter, box, line, colours.text, TITLE_TYPE, bold=True)
            fill_box(painter, RULE.translated(-RULE.center()), colours.accent, RULE.height() / 2)
            draw_text(painter, QRectF(0, 18, 0, 30), self.accessibleName(), colours.muted, TYPE)
