"""The glossary's meanings on hover and on focus, for every screen and dialog.

A widget's terms are those of its text and accessible name. A painted one can say instead what it
has written at a point, with `words_at`. What Tab cannot reach is told with the nearest control.
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QMouseEvent, QTextDocumentFragment, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QTableView,
    QToolTip,
    QWidget,
)
from shiboken6 import Shiboken

from bandit_gui.game.controller import Controller
from bandit_gui.game.machine_button import MachineButton
from bandit_gui.widgets.canvas import has_keyboard_focus
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.glossary import TIPS_STAY_OFF, as_html, meanings, terms_in, terms_in_formula
from bandit_gui.widgets.labels import TextStop
from bandit_gui.widgets.layouts import main_window_of
from bandit_gui.widgets.look import look
from bandit_gui.widgets.tab_order import TabOrder, tab_stops

_MOST_TERMS = 8
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
_FOCUS_RESTS_MS = 900  # Someone who tabs past a control has not asked about it.
# Quoted words and the names of files are a user's own. Nor is the app's name a term.
_OWN_TEXT = re.compile(r"“.*?”|\S+\.(?:py|csv|tsv|xlsx|toml|json)\b|Bandit Arcade")


@runtime_checkable
class _Painted(Protocol):
    def words_at(self, point: QPointF | None) -> str:
        """The point is in design units. With none, all of its words."""


@runtime_checkable
class _Typeset(Protocol):
    def passage_at(self, point: QPointF | None) -> tuple[str, list[str]]:
        """Words, and the TeX of formulas. The point is as for `words_at`."""


class HelpInPlace(QObject):
    """Adds the glossary's meanings to tooltips and accessible descriptions.

    It watches only the widget under the pointer: a filter on all would slow every frame.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._hovered: QWidget | None = None
        self._described: tuple[QWidget, str] | None = None
        self._rest = QTimer(self, singleShot=True, interval=_FOCUS_RESTS_MS)
        self._rest.timeout.connect(self._show_at_focus)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._watch_pointer)
        application.focusChanged.connect(self._describe)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseMove and isinstance(watched, QWindow):
            assert isinstance(event, QMouseEvent)
            front = QApplication.activeWindow()
            self._hover(front and front.childAt(front.mapFromGlobal(event.globalPosition())))
        elif kind == QEvent.Type.ToolTip and isinstance(watched, QWidget):
            assert isinstance(event, QHelpEvent)
            return _show_tip(watched, event.globalPos(), terms_of(watched, event.pos()))
        elif kind == QEvent.Type.KeyPress and self._described:
            self._rest.stop()
            QToolTip.hideText()
        return False

    def _watch_pointer(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def _hover(self, widget: QWidget | None) -> None:
        if widget is not self._hovered:
            if self._hovered and Shiboken.isValid(self._hovered):
                self._hovered.removeEventFilter(self)
            self._hovered = widget
            if widget:
                widget.installEventFilter(self)

    def _describe(self) -> None:
        """The meanings follow the widget's own description for as long as it has the focus."""
        if self._described and Shiboken.isValid(self._described[0]):
            left, added = self._described
            left.setAccessibleDescription(left.accessibleDescription().removesuffix(added))
        self._described, widget = None, QApplication.focusWidget()
        if not widget or main_window_of(widget) is not self._window:
            return
        if terms := terms_told_by(widget) if has_keyboard_focus(widget) else terms_of(widget):
            own, known = widget.accessibleDescription(), meanings()
            added = "".join(f"\n{term}: {known[term]}" for term in terms)
            widget.setAccessibleDescription(own + added)
            self._described = widget, added
            self._rest.start()

    def _show_at_focus(self) -> None:
        widget = QApplication.focusWidget()
        if self._described and widget and has_keyboard_focus(widget):
            _show_tip(widget, place_of_tip(widget), terms_told_by(widget))


def place_of_tip(widget: QWidget) -> QPoint:
    """Where the keyboard's tip opens: beside or under the widget, or the box that it is in."""
    around: QWidget | None = widget
    while around and not around.property(TIPS_STAY_OFF):
        around = around.parentWidget()
    box = (around or widget).visibleRegion().boundingRect()
    beside = 2 * box.width() < widget.window().width() if around else box.height() > box.width()
    return (around or widget).mapToGlobal(box.topRight() if beside else box.bottomLeft())


def terms_of(widget: QWidget, point: QPoint | None = None) -> list[str]:
    """The glossary's terms at that point of the widget, or with no point, in all of it."""
    if isinstance(widget, Formula):
        return terms_in_formula(widget.tex)
    if isinstance(widget, _Typeset):
        place = None if point is None else point.toPointF() / look().zoom
        words, formulas = widget.passage_at(place)
        symbols = (symbol for tex in formulas for symbol in terms_in_formula(tex))
        return list(dict.fromkeys([*terms_in(words), *symbols]))
    if isinstance(widget, MachineButton):  # It bears a user's name, and explains itself.
        return []
    parent = widget.parentWidget()
    if point is not None and isinstance(parent, QHeaderView):
        words = _heading(parent, parent.logicalIndexAt(point))
    elif point is not None and isinstance(painter := _painter_of(widget), _Painted):
        words = painter.words_at(widget.mapTo(painter, point).toPointF() / look().zoom)
    else:
        words = _words(widget)
    if not terms_in(words):
        return []
    for name in _names_in(main_window_of(widget)):
        # A machine may be called Regret, and yet a heading of that one word is the app's.
        if terms_in(name) and (name != words or not _painter_of(widget)):
            words = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", words)
    return terms_in(_OWN_TEXT.sub(" ", words))


def terms_on(screen: QWidget) -> list[str]:
    shown = (each for each in screen.findChildren(QWidget) if each.isVisible())
    return list(dict.fromkeys(term for widget in shown for term in terms_of(widget)))


def terms_told_by(stop: QWidget) -> list[str]:
    """A tab stop's terms, and those out of Tab's reach in each box whose first stop it is."""
    terms = terms_of(stop)
    # Qt's own dialogs are left alone: to ask for their layouts loses PySide their buttons.
    box = stop if stop.window().findChild(TabOrder, options=_DIRECT) else None
    while box and _first_stop(box) is stop:
        if box is not stop or isinstance(stop, TextStop):
            terms += terms_of(box)
            for part in _parts_without_stops(box):
                terms += terms_of(part) + terms_on(part)
        box = None if box.isWindow() else box.parentWidget()
    return list(dict.fromkeys(terms))


def _first_stop(box: QWidget) -> QWidget | None:
    """The box's first enabled tab stop, but no machine, where a tip would cover the game."""
    stops = (each for each in tab_stops(box) if not isinstance(each, MachineButton))
    return next(filter(QWidget.isEnabled, stops), None)


def _parts_without_stops(box: QWidget) -> Iterator[QWidget]:
    for part in box.findChildren(QWidget, options=_DIRECT):
        if part.isVisible() and not part.isWindow() and not _first_stop(part):
            yield part


def _words(widget: QWidget) -> str:
    """The text that a widget shows, without what was typed into a field or a table's cells."""
    words = [widget.accessibleName()]
    if isinstance(widget, QLabel | QAbstractButton):
        words.append(widget.text())
    elif isinstance(widget, QComboBox):
        words.insert(0, widget.currentText())
    elif isinstance(widget, QTableView):
        header = widget.horizontalHeader()
        words += [_heading(header, section) for section in range(header.count())]
    if isinstance(widget, _Painted):
        words = [widget.words_at(None)]
    return "\n".join(filter(None, words))


def _heading(header: QHeaderView, section: int) -> str:
    return str(header.model().headerData(section, header.orientation())) if section >= 0 else ""


def _painter_of(widget: QWidget | None) -> QWidget | None:
    while widget and not isinstance(widget, _Painted):
        widget = widget.parentWidget()
    return widget


def _names_in(window: QWidget) -> Iterable[str]:
    """What users have called their machines, units and selves, the longest first."""
    names: set[str] = set()
    for controller in window.findChildren(Controller):
        snapshot = controller.snapshot
        names.update(snapshot.names, [snapshot.payout.units.name])
        names.update(each.label for each in snapshot.standings if each.policy is None)
    if lab := vars(window).get("lab"):  # Only once it is built.
        world = lab.plot.experiment.machines
        names.update(world.names, [world.payout.units.name])
    return sorted(names, key=len, reverse=True)


def _show_tip(widget: QWidget, at: QPoint, terms: list[str]) -> bool:
    """Show the widget's tooltip with the meanings that it lacks. False if it lacks none."""
    owner: QWidget | None = widget
    while owner and not owner.toolTip() and not owner.isWindow():
        owner = owner.parentWidget()
    own = QTextDocumentFragment.fromHtml(owner.toolTip() if owner else "").toPlainText()
    known = meanings()
    lines = [
        as_html(term)
        for term in terms[:_MOST_TERMS]
        if f"{term.lower()}:" not in own.lower() and known[term] != own
    ]
    if more := terms[_MOST_TERMS:]:
        lines.append(f"<p>The glossary (Shift+F1) has {len(more)} more.</p>")
    if lines:
        first = html.escape(own).replace("\n", "<br>")
        QToolTip.showText(at, (first and f"<p>{first}</p>") + "".join(lines), widget)
    return bool(lines)
