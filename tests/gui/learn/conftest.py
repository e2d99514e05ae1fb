import pytest
from PySide6.QtCore import QEvent

from bandit_gui.learn.slides.slide import Slide
from bandit_gui.services.background import Background
from bandit_gui.widgets.look import Look, apply_look


@pytest.fixture
def slide(application):
    made = Slide(background := Background(application))
    made.resize(1024, 768)
    made.show()
    yield made
    made.leave()
    background.shut_down()
    made.deleteLater()
    background.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    apply_look(Look())
