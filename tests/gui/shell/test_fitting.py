"""Every screen and dialog fits its window, and the projector view can be read from the back."""

import math
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPaintEngine, QPainter, QPixmapCache
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QMenu,
    QScrollArea,
)

from bandit_gui.plots.figure_style import FigureStyle
from bandit_gui.widgets import dialogs
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.layouts import Card
from bandit_gui.widgets.look import look
from tests.gui import tour
from tests.gui.sight import Picture, stretches
from tests.gui.user import LayoutCounter
from tests.tours import toured

# Half a laptop, a projector, a laptop at 200%, and 4K.
ROOMS = [(683, 700, 1), (1024, 720, 1), (1350, 700, 2), (3840, 2160, 1)]


def settle(user):
    """Each pass may find that a row has to wrap, which takes another."""
    for _ in range(6):
        QApplication.processEvents()
    user.return_to_window()


def within_reach(button):
    """Whole in every ancestor, up to a scroll area, which can bring any height into view."""
    box, part = button.rect(), button
    while not part.isWindow():
        box.translate(part.pos())
        part = part.parentWidget()
        if isinstance(part.parentWidget(), QScrollArea):
            box = QRect(box.left(), 0, box.width(), 1)
        if not part.rect().contains(box):
            return False
    return True


def misfits(user):
    for area in user.front.findChildren(QAbstractScrollArea):
        if area.isVisible() and area.horizontalScrollBar().maximum():
            yield f"{type(area).__name__} scrolls {area.horizontalScrollBar().maximum()} sideways"
    for button in user.front.findChildren(QAbstractButton):
        name = button.text() or button.accessibleName()
        if button.isVisible() and not within_reach(button):
            yield f"{name} is out of reach"
        elif button.isVisible() and button.width() < button.minimumSizeHint().width():
            yield f"{name} is clipped"
    for words in user.front.findChildren(QLabel):
        if (
            words.isVisible()
            and words.wordWrap()
            and words.heightForWidth(words.width()) > words.height() + 1
        ):
            yield f"{words.text()[:30]} is clipped"
    for field in filter(Field.isVisible, user.front.findChildren(Field)):
        siblings = field.parentWidget().children()
        for other in (each for each in siblings if each.isWidgetType() and each is not field):
            if other.isVisible() and other.geometry().intersects(field.geometry()):
                yield f"{field.caption.text()} overlaps its neighbour"


@pytest.mark.parametrize("walk", tour.cases(tour.SCREENS + tour.DIALOGS, typical=tour.dialogs))
@pytest.mark.parametrize("zoom", [pytest.param(1, marks=pytest.mark.tour), 2])
def test_nothing_scrolls_sideways_or_is_out_of_reach(launch, monkeypatch, walk, zoom):
    user, found = launch("--rounds 30"), []
    user.window.settings.change(zoom=zoom, motion=False)
    user.window.display.apply()
    rooms = [QSize(width, height) for width, height, at in ROOMS if at == zoom]
    monkeypatch.setattr(dialogs, "room_on_screen", lambda _: rooms[0])
    for place, stop in enumerate(walk(user)):
        for room in rooms[:2] if place else rooms:  # 4K is slow to paint, so it gets one stop.
            monkeypatch.setattr(dialogs, "room_on_screen", lambda _, room=room: room)
            user.front.resize(user.dialog.size().boundedTo(room) if user.dialog else room)
            settle(user)
            assert user.front.size().boundedTo(room) == user.front.size()
            found += [f"{stop} at {room.width()}: {each}" for each in misfits(user)]
    assert found == []


@pytest.mark.parametrize(("width", "height", "zoom"), toured(ROOMS[:3]))
def test_the_machines_and_the_play_button_can_be_seen_together(launch, width, height, zoom):
    user = launch("--mode watch", size=(width, height))
    user.window.settings.change(zoom=zoom)
    user.window.display.apply()
    settle(user)
    play = user.play.play_controls.play
    top = user.machines[0].mapTo(user.window, QPoint()).y()
    assert play.mapTo(user.window, play.rect().bottomLeft()).y() - top < height


@pytest.mark.parametrize("screen", toured(["Ctrl+1", "Ctrl+3"]))
def test_the_layout_comes_to_rest_at_every_width(launch, application, screen):
    user, counter = launch("--mode watch"), LayoutCounter()
    user.press(*["Right"] * 6, screen)
    with user.workers_held():
        for width in range(683, 1300, 47):
            user.window.resize(width, 700)
            settle(user)
            settle(user)
            application.installEventFilter(counter)
            application.processEvents()
            application.removeEventFilter(counter)
            assert counter.count == 0, width


class TypeGauge(QPaintDevice):
    """Paper that keeps only the height in pixels of each piece of text written on it."""

    class Engine(QPaintEngine):
        def begin(self, device):
            return True

        def end(self):
            return True

        def type(self):
            return QPaintEngine.Type.User

        def drawTextItem(self, point, item):
            scale = math.sqrt(abs(self.painter().deviceTransform().determinant()))
            self.sizes.append((item.text(), item.font().pixelSize() * scale))

        def ignore(self, *_):
            pass

        updateState = drawPixmap = drawImage = drawPath = drawPolygon = ignore
        drawRects = drawLines = drawEllipse = drawPoints = drawTiledPixmap = ignore

    def __init__(self, like):
        super().__init__()
        self._like, self.engine = like, self.Engine(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.engine.sizes = []

    def paintEngine(self):
        return self.engine

    def metric(self, which):
        return self._like.metric(which)


def painted_type(window):
    """By Qt's own widgets and by ours, whose painters may be on a cached picture."""
    gauge, sizes = TypeGauge(window), []

    def noting(name):
        write = getattr(QPainter, name)

        def note(painter, *arguments):
            text = arguments[-1] if name == "drawText" else arguments[-1].text()
            scale = math.sqrt(abs(painter.deviceTransform().determinant()))
            sizes.append((text, painter.font().pixelSize() * scale))
            return write(painter, *arguments)

        return patch.object(QPainter, name, note)

    QPixmapCache.clear()
    with noting("drawText"), noting("drawStaticText"):
        window.grab()
    window.render(gauge)
    return sizes + gauge.engine.sizes


def slide_title(user):
    return user.window.learn.presentation.slide.step.title


def emptiness(panel):
    """The share of its height that is taken by its tallest band with nothing drawn in it."""
    box = QRect(panel.mapTo(panel.window(), QPoint()), panel.size())
    inside = Picture(panel.window().grab(box).toImage(), []).pixels[:, 14:-14]
    blank = np.ptp(inside, axis=1).max(axis=1) < 8
    return max((end - start for start, end in stretches(blank)), default=0) / len(blank)


def half_empty_panels(user):
    for card in filter(Card.isVisible, user.window.findChildren(Card)):
        if (share := emptiness(card)) >= 0.5:
            yield f"{type(card).__name__} is {share:.0%} empty"


def projector(launch):
    user = launch("--rounds 30")
    user.window.settings.change(motion=False)
    user.press("F11")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    return user


@pytest.mark.parametrize("walk", tour.cases(tour.SCREENS + tour.DIALOGS, typical=tour.play))
def test_a_small_projector_is_filled_with_type_of_18_pixels_or_more(launch, monkeypatch, walk):
    monkeypatch.setattr(dialogs, "room_on_screen", lambda _: QSize(1008, 720))
    user, found = projector(launch), []
    for stop in walk(user):
        settle(user)
        sizes = painted_type(user.front)
        heading = "Learn" if user.window.tabs.isVisible() else slide_title(user)
        assert (user.dialog.windowTitle() if user.dialog else heading) in map(
            str.strip, dict(sizes)
        )
        assert stop != "Glossary" or "i" in dict(sizes)
        assert stop != "practice" or "paid 1" in dict(sizes)
        found += [f"{stop}: {text!r} {size:.1f}" for text, size in sizes if text and size < 17.99]
        found += [f"{stop}: {each}" for each in misfits(user)]
        if walk in (tour.play, tour.classroom):
            found += [f"{stop}: {each}" for each in half_empty_panels(user)]
    assert found == []


def test_a_menu_on_a_small_projector_is_whole_and_in_large_type(launch):
    user = launch()
    user.press("F11")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    user.press("F10")
    menu = QApplication.activePopupWidget()
    for each in (menu, *menu.findChildren(QMenu)):
        each.adjustSize()
        assert min(size for text, size in painted_type(each) if text) >= 18
        assert each.height() <= 768
    user.press("Esc")


def test_a_figure_made_in_the_projector_view_has_its_usual_type(launch):
    user, pictures = launch("--mode watch"), []
    user.press(*["Right"] * 6)
    for key in ("F11", "Esc"):
        user.press(key)
        figure = replace(user.play.regret.exportable(), style=FigureStyle(white=True))
        pictures.append(QImage(figure.size, QImage.Format.Format_RGB32))
        with QPainter(pictures[-1]) as painter:
            figure.paint(painter)
    assert pictures[0] == pictures[1]


def test_the_projector_view_follows_the_system_into_full_screen_and_out(launch):
    user = launch()
    user.window.setWindowState(Qt.WindowState.WindowFullScreen)
    assert look().theme_name == "contrast"
    user.window.setWindowState(Qt.WindowState.WindowNoState)
    assert (look().theme_name, look().zoom) == ("dark", 1)


@pytest.mark.parametrize("remembered", [None, QRect(0, 0, 790, 795), QRect(500, 600, 3000, 2000)])
def test_the_window_and_its_title_bar_open_on_the_screen(launch, remembered):
    if remembered:
        window = launch().window
        window.setGeometry(remembered)
        window.close()
    window = launch(size=None).window
    screen = window.screen().availableGeometry()
    assert window.height() + 32 <= screen.height() and window.width() <= screen.width()
    assert screen.contains(window.frameGeometry())
