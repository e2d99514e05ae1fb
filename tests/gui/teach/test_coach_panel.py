from PySide6.QtCore import Qt

from bandit_engine.arcade.coach import Remark, RemarkKind
from bandit_engine.knowledge.words import STORIES
from bandit_gui.teach.coach import CoachPanel
from bandit_gui.widgets.tab_order import tab_stops


def test_each_remark_is_a_link_to_its_round_by_key_and_by_mouse(application, qtbot):
    qtbot.addWidget(panel := CoachPanel())
    chosen = []
    panel.round_chosen.connect(chosen.append)
    remarks = (
        Remark(RemarkKind.STAYED, 7, "You gave up on <b>A</b>."),
        Remark(RemarkKind.PRAISE, 31, "Good."),
    )
    panel.show_remarks(remarks, STORIES["headlines"])
    panel.show()
    first, second = tab_stops(panel)
    qtbot.keyClick(first, Qt.Key.Key_Return)
    qtbot.mouseClick(second, Qt.MouseButton.LeftButton)
    assert chosen == [7, 31]
    assert first.accessibleName() == "Reader 7: You gave up on <b>A</b>."
    assert panel.texts[0].textFormat() == Qt.TextFormat.PlainText
    assert not panel.nothing.isVisible()
    panel.show_remarks(())
    assert panel.nothing.isVisible()
    assert not list(tab_stops(panel))
