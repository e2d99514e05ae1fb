"""What the editor's forms share: fields that are tied to a place in the step under edit."""

import math
import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from bandit_engine.files.toml_editing import Fields
from bandit_engine.files.toml_paths import KeyPath, value_at
from bandit_engine.lessons.figure_names import offered_figures
from bandit_engine.lessons.figures import UNKNOWN, Figures
from bandit_engine.lessons.lesson import NoScene, Scene
from bandit_gui.learn.editor.figure_dialog import FigurePicker


class UndoKeyFilter(QObject):
    """Keeps a text field from taking Undo and Redo for itself, so that there is one history."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
        offered = event.type() == QEvent.Type.ShortcutOverride
        return offered and isinstance(event, QKeyEvent) and any(map(event.matches, keys))


class TextBox(QPlainTextEdit):
    """A field for one of a step's texts."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        UndoKeyFilter(self)
        # Every line wraps, but Qt remembers the widest one from before the field was narrowed.
        sideways = self.horizontalScrollBar()
        sideways.rangeChanged.connect(lambda: sideways.setMaximum(0))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():  # Or the cursor would jump.
            with QSignalBlocker(self):
                self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)


class GrowingBox(TextBox):
    """A text field that is as tall as its lines."""

    def __init__(self, name: str, hint: str = "", least_lines: int = 1) -> None:
        super().__init__(name, hint)
        self._least_lines = least_lines
        self.setAcceptDrops(False)  # A dropped file is the window's.
        self.document().setDocumentMargin(1)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        document, margins = self.document(), self.contentsMargins()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        text = sum(self.blockBoundingRect(block).height() for block in blocks)
        height = math.ceil(max(text, self._least_lines * self.fontMetrics().lineSpacing())) + 4
        return QSize(0, height + margins.top() + margins.bottom())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self.updateGeometry)  # A layout at work would miss it.

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def number_or_text(typed: str) -> object:
    """What a file holds for a typed number. Anything else stays text, for its reader to judge."""
    for kind, pattern in ((int, r"-?\d{1,15}"), (float, r"-?\d{1,15}\.\d{1,15}")):
        if re.fullmatch(pattern, typed) and str(kind(typed)) == typed:
            return kind(typed)
    return typed


class StepEntries(QObject):
    """The step under edit as its forms see it. They read its fields, and signal their changes."""

    typed = Signal(object, object)  # A KeyPath, and its new value.
    # Values by KeyPath that add or remove fields, and the path of the one to type in next.
    reshaped = Signal(object, object)

    def __init__(self, parent: QWidget, figures: Callable[[], Figures | None]) -> None:
        """`figures` gives those of the scene as it is on show."""
        super().__init__(parent)
        self._parent, self._figures = parent, figures
        self.fields: Fields = {}
        self.scene: Scene = NoScene()
        self.figure_names: dict[str, str] = {}
        self.widgets: dict[KeyPath, QWidget] = {}

    def show_scene(self, scene: Scene) -> None:
        if scene is not self.scene:
            self.scene, self.figure_names = scene, offered_figures(scene)

    def text_at(self, path: KeyPath) -> str:
        return "" if (value := value_at(self.fields, path)) is None else str(value)

    def list_at(self, path: KeyPath) -> list[object]:
        return value if isinstance(value := value_at(self.fields, path), list) else []

    def tie(self, path: KeyPath, box: TextBox) -> TextBox:
        box.show_text(self.text_at(path))
        box.textChanged.connect(lambda: self.typed.emit(path, box.toPlainText()))
        self.widgets[path] = box
        return box

    def number_field(self, path: KeyPath, name: str, hint: str = "") -> QLineEdit:
        """A field for a number. With a `hint` of its default, it may be left empty."""
        edit = self.widgets[path] = QLineEdit(self.text_at(path), placeholderText=hint)
        edit.setAccessibleName(name)
        UndoKeyFilter(edit)
        edit.textChanged.connect(
            lambda typed: self.typed.emit(
                path, number_or_text(typed) if typed or not hint else None
            )
        )
        return edit

    def path_in_focus(self) -> KeyPath | None:
        focused = self._parent.window().focusWidget()
        return next((path for path, each in self.widgets.items() if each is focused), None)

    def pick_figure(self, title: str, then: Callable[[str], object]) -> None:
        FigurePicker(self._parent, title, self.figure_names, self.figure_text, then).open()

    def figure_text(self, name: str) -> str:
        figures = self._figures()
        on_show = figures and figures.scene == self.scene
        return figures.text(name) if figures and on_show else UNKNOWN

    def insert_figure(self) -> None:
        """Put a figure at the cursor of the text in focus, or else of the step's own."""

        def insert(box: TextBox, name: str) -> None:
            box.insertPlainText(f"{{{name}}}")
            box.setFocus()

        path = self.path_in_focus()
        takes_figures = path and path != ("notes",) and isinstance(self.widgets[path], TextBox)
        box = self.widgets[path if path and takes_figures else ("text",)]
        assert isinstance(box, TextBox)
        self.pick_figure("Insert a figure", partial(insert, box))
