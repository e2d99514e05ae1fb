"""A new look reaches every widget, though a page that is put away gets it only on its return."""

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QWidget

from bandit_gui.widgets.look import Look, apply_look, styled_afterwards
from tests.gui import tour

LOOKS = Look("light", 1.25), Look("contrast", 0.9, 1.5, least_type=15), Look()


class StyleChanges(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.StyleChange
        return False


def styles(user):
    """Qt's controls take their size from the sheet too. Ours may ask for room as they paint."""
    for _ in range(2):  # Some type follows the size of its page.
        user.return_to_window()
    return {
        w: (
            w.font().toString(),
            w.palette().color(w.foregroundRole()).name(),
            w.sizeHint() if isinstance(w, QPushButton | QComboBox | QLineEdit) else None,
        )
        for w in user.window.findChildren(QWidget)
        if w.isVisible()
    }


def test_only_what_is_on_show_is_restyled_and_that_once(launch):
    user = launch()
    user.press("Ctrl+3", "Ctrl+1")
    hidden, shown = StyleChanges(), StyleChanges()
    user.window.lab.views.installEventFilter(hidden)
    user.play.play_controls.round_label.installEventFilter(shown)
    user.press("Ctrl+=", "Ctrl+=")
    assert (hidden.count, shown.count) == (0, 2)
    user.press("Ctrl+3", "Ctrl+1", "Ctrl+3")
    assert (hidden.count, shown.count) == (1, 2)


@pytest.mark.parametrize("walk", tour.cases(tour.SCREENS + tour.DIALOGS))
def test_every_screen_is_styled_as_qt_would_style_it_from_nothing(launch, walk):
    user = launch()
    for number, stop in enumerate(walk(user)):
        screen = user.window.current
        screen.setVisible(number % 2 == 1)
        apply_look(LOOKS[number % len(LOOKS)])
        screen.show()
        found = styles(user)
        with styled_afterwards():
            pass
        expected = styles(user)
        assert [w for w in found if found[w] != expected.get(w, found[w])] == [], stop
        screen.setFocus()
