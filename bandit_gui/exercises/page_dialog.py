"""What the two dialogs share: fields above, and the page that they give below."""

from collections.abc import Callable

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.pages import Page, PageParagraph
from bandit_gui.exercises.printing import PageView
from bandit_gui.widgets.buttons import presses_enter
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.reflow import Stacking


class PageDialog(Dialog):
    """A dialog with two columns of fields above a preview of the page that they give."""

    def __init__(self, parent: QWidget, title: str, page_name: str) -> None:
        super().__init__(parent, title)
        self.view = PageView(page_name)

    def lay_out(self, left: QLayout, right: QLayout, *below: QLayout) -> None:
        well = QFrame()
        well.setObjectName("well")
        well.setLayout(row(self.view, margins=[3] * 4))
        self.set_body(Stacking(left, right, spacing=16, shares=[1, 1]), well, *below, shares=[0, 1])
        self.fit(680, 700)

    def show_page(self, make: Callable[[], Page]) -> bool:
        """Show the page that `make` returns, or else its error. Returns whether it succeeded."""
        try:
            self.view.show_page(make())
        except Complaint:
            self.view.show_page([PageParagraph("Mend the field above, and the page appears here.")])
        except InputError as error:
            self.view.show_page([PageParagraph(str(error), bold=True)])
        else:
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter after a number must not close the dialog on what was typed.
        if not presses_enter(event):
            super().keyPressEvent(event)
