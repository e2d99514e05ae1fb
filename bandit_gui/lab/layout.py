"""Where the Lab's form, its notice and its results go, in a window of each size."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import GridArrangement, Rearranging, is_tall, least_size

_NARROW = 800
_FORM_PERCENT, _TABLE_PERCENT = 27, 38
_WIDEST_FORM = 420
_LOW_HEIGHT = 500  # With less, a notice above the plot would push it out of sight.
_ROOMY_HEIGHT = 860  # With this much, the notice has a place under the form.


class LabLayout(Rearranging):
    """The Lab's grid, which is rearranged to suit the window's size."""

    def __init__(
        self, form: QWidget, notice: QWidget, results: QWidget, has_table: Callable[[], bool]
    ) -> None:
        """A form that `has_table`, of visitors, gets more of the width."""
        super().__init__((form, notice, results), self._plan_at)
        self._form, self._results, self._has_table = form, results, has_table
        self.setSpacing(GUTTER)
        self.setContentsMargins(GUTTER, GUTTER, GUTTER, GUTTER)

    def heightForWidth(self, width: int) -> int:
        """The least height. Qt's answer has room for the whole form, so the window scrolls."""
        return self.minimumHeightForWidth(width)

    def _plan_at(self, width: int) -> GridArrangement:
        if self._form.isHidden():
            return GridArrangement(((2, 0), (0, 0), (1, 0)), (1,), (0, 1))
        needed = least_size(self._form).width() + least_size(self._results).width() + 3 * GUTTER
        if needed > width or (is_tall(self._form) and width < scaled(_NARROW)):
            return GridArrangement(((2, 0), (0, 0), (1, 0)), (1,), (0, 60, 40))
        share = _TABLE_PERCENT if self._has_table() else _FORM_PERCENT
        percent = min(share, 100 * scaled(_WIDEST_FORM) // max(width, 1))
        columns = percent, 100 - percent
        height = self._form.window().height()
        if height < scaled(_LOW_HEIGHT):
            return GridArrangement(((0, 0, 2, 1), (1, 1), (0, 1)), columns, (1, 0))
        if height < scaled(_ROOMY_HEIGHT):
            return GridArrangement(((0, 0, 2, 1), (0, 1), (1, 1)), columns, (0, 1))
        return GridArrangement(((0, 0), (1, 0), (0, 1, 3, 1)), columns, (0, 0, 1))
