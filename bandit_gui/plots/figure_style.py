"""How an exported figure looks, and where that choice is stored."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedValue
from bandit_gui.widgets.layouts import main_window_of
from bandit_gui.widgets.look import Look, look

FORMAT = Format("bandit-arcade-figure", 1, "a figure's style", 10_000, json.loads)
DOTS_PER_INCH = 96
CENTIMETRES, POINTS = (4, 60), (5, 40)
_Length = Annotated[float, msgspec.Meta(ge=CENTIMETRES[0], le=CENTIMETRES[1])]
_POINTS_UNZOOMED = 9  # The labels' 12 pixels.


class FigureStyle(msgspec.Struct, frozen=True):
    """A figure's size, type size and background. The default suits a 16 by 9 slide."""

    width: _Length = 33.87  # In centimetres.
    height: _Length = 19.05
    type_size: Annotated[float, msgspec.Meta(ge=POINTS[0], le=POINTS[1])] = 14
    white: bool = True  # Or else in the window's theme.
    titled: bool = True

    @property
    def size(self) -> QSize:
        return QSize(*(round(side / 2.54 * DOTS_PER_INCH) for side in (self.width, self.height)))

    @property
    def look(self) -> Look:
        return Look("light" if self.white else look().theme_name, self.type_size / _POINTS_UNZOOMED)


class KeptStyle(QObject):
    """Stores the figure style that was chosen last, for every export button in the window."""

    def __init__(self, parent: QObject, home: Path) -> None:
        super().__init__(parent)
        self._file = SharedValue(home / "figure.json", FORMAT, FigureStyle)

    @staticmethod
    def of(widget: QWidget) -> "KeptStyle | None":
        return main_window_of(widget).findChild(KeptStyle)

    def read(self) -> FigureStyle | None:
        return self._file.read()

    def keep(self, style: FigureStyle) -> None:
        # A preference that cannot be stored is not worth interrupting a class for.
        with suppress(InputError):
            self._file.write(style)
