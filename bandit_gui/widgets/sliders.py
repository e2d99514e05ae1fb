"""Fields for a number that can be dragged as well as typed."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from bandit_engine.policies.parameters import Slider
from bandit_gui.widgets.fields import Complaint, Field
from bandit_gui.widgets.layouts import column, row

_STEPS = 100


class Track(QSlider):
    """A horizontal slider from 0 to `steps` that ignores the mouse wheel."""

    def __init__(self, name: str, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(0, steps)
        self.setPageStep(max(1, steps // 10))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a slider must not move it.


class SliderField(Field[float | None]):
    """A number field with a slider. The text is the value, and may lie beyond the slider's ends."""

    def __init__(
        self,
        title: str,
        read: Callable[[str], float | None],
        text: str,
        span: Slider,
        *,
        whole: bool = False,
    ) -> None:
        self.slider = Track(f"{title}, slider", _STEPS)
        super().__init__(title, read, text)
        self._span, self._whole = span, whole
        self.caption.setObjectName("symbol")
        self.edit.setObjectName("short")
        self.slider.valueChanged.connect(self._drag)
        self.edit.textEdited.connect(self._follow_text)
        self.edit.installEventFilter(self)
        self._follow_text()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # One number needs no space, so Space is left to playback.
        offered = event.type() == QEvent.Type.ShortcutOverride
        return offered and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space

    def set_text(self, text: str) -> None:
        self.edit.setText(text)
        self._follow_text()

    def _lay_out(self) -> None:
        self.setLayout(column(row(self.caption, self.slider, self.edit), spacing=2))

    def _drag(self, step: int) -> None:
        low, high, share = self._span.low, self._span.high, step / _STEPS
        if self._span.logarithmic:
            value = float(f"{low * (high / low) ** share:.2g}")
        else:
            value = round(low + share * (high - low), 2 - math.floor(math.log10(high - low) + 1e-9))
        self.edit.setText(f"{round(value) if self._whole else value:z.12g}")
        self.edited.emit()

    def _follow_text(self) -> None:
        with suppress(Complaint), QSignalBlocker(self.slider):
            low, high, value = self._span.low, self._span.high, self.value()
            value = low if value is None else min(max(value, low), high)
            if self._span.logarithmic:
                low, high, value = math.log(low), math.log(high), math.log(value)
            self.slider.setValue(round(_STEPS * (value - low) / (high - low)))
