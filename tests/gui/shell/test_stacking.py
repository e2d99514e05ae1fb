"""A row that becomes a column."""

from PySide6.QtWidgets import QApplication, QWidget

from bandit_gui.widgets.layouts import boxed, scrolling
from bandit_gui.widgets.look import look
from bandit_gui.widgets.reflow import Stacking


class TallWhenNarrow(QWidget):
    def hasHeightForWidth(self):
        return True

    def heightForWidth(self, width):
        return 3000 if width < 400 else 50


def test_it_settles_where_a_row_needs_the_scroll_bar_that_leaves_no_room_for_a_row(qtbot):
    first, second = TallWhenNarrow(), TallWhenNarrow()
    area = scrolling(boxed(Stacking(first, second, below=round(600 / look().zoom))))
    qtbot.addWidget(area)
    area.show()
    for width in (*range(590, 630), *range(630, 590, -1), 900):
        area.resize(width, 2000)
        QApplication.processEvents()
        assert not first.geometry().intersects(second.geometry())
    assert second.x() > first.x() and second.y() == first.y()
