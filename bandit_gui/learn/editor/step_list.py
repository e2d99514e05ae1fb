"""The editor's list of steps."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QListWidget

from bandit_engine.lessons.drafts import LessonDraft
from bandit_gui.widgets.labels import tooltip


class StepList(QListWidget):
    """Numbers the steps, and marks those with a mistake. Live ones stand out in bold.

    Only the steps in sight are checked, so that a long lecture opens as fast as a short one.
    """

    def __init__(self) -> None:
        super().__init__()
        self._draft = LessonDraft.new("")
        self.setAccessibleName("Steps")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self._mark_those_in_sight)

    def show_draft(self, draft: LessonDraft, index: int) -> None:
        """List the draft's steps and select one, with no signal. The list keeps its place."""
        self._draft = draft
        with QSignalBlocker(self):
            while self.count() > len(draft.steps):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(draft.steps) - self.count()))
            for row, title in enumerate(draft.titles):
                self.item(row).setText(f"{row + 1}.  {title}")
            self.setCurrentRow(min(index, self.count() - 1))
        self._mark_those_in_sight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._mark_those_in_sight()

    def _mark_those_in_sight(self) -> None:
        draft, first = self._draft, max(self.indexAt(QPoint(4, 4)).row(), 0)
        rows = self.height() // max(self.sizeHintForRow(0), self.fontMetrics().height()) + 2
        for row in range(first, min(first + rows, self.count(), len(draft.steps))):
            item, title, font = self.item(row), draft.titles[row], QFont()
            problem, flaws = draft.problem(row), draft.flaws(row)
            mark = "(to mend)  " if problem else "(to check)  " if flaws else ""
            item.setText(f"{row + 1}.  {mark}{title}")
            item.setToolTip(tooltip("\n".join(filter(None, [title, problem, *flaws]))))
            font.setWeight(QFont.Weight.DemiBold if draft.is_live(row) else QFont.Weight.Normal)
            item.setFont(font)
