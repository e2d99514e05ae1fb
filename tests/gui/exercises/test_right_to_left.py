from itertools import product

from PySide6.QtGui import QTextCursor


def left_edge(edit, word):
    place = edit.document().find(word)
    place.setPosition(place.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    return edit.cursorRect(place).x()


def test_a_row_keeps_its_order_whatever_the_script_of_its_name(launch):
    user = launch()
    user.press("E")
    edit = user.dialog.table.lines.edit
    for name, mark in product(["אדום", "أحمر"], ["\t", " ", ", ", ";"]):
        edit.setPlainText(f"{name}{mark}25{mark}19\nB{mark}5{mark}2")
        user.return_to_window()
        assert left_edge(edit, name) < left_edge(edit, "25") < left_edge(edit, "19"), (name, mark)
        table = user.dialog.table.lines.value()
        assert (table.names, table.pulls, table.wins) == ((name, "B"), (25, 5), (19, 2)), mark


def test_a_typed_figure_after_a_hebrew_name_can_be_undone(launch):
    user = launch()
    user.press("E")
    edit = user.dialog.table.lines.edit
    edit.setPlainText("אדום ")
    user.press("Ctrl+End", "2", "Ctrl+Z", "Ctrl+Z")
    assert edit.toPlainText() == "אדום "


def test_a_sheet_has_the_students_name_first_whatever_its_script(launch):
    user = launch()
    user.press("E")
    user.click("Make an exercise sheet…")
    user.dialog.students.edit.setPlainText("תלמיד")
    view = user.dialog.view
    user.wait_until(lambda: "תלמיד" in view.toPlainText())
    assert left_edge(view, "תלמיד") < left_edge(view, "Variant")
