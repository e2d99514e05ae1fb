"""How the window is shown: theme, scale, motion, panels and the projector view."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QWindowStateChangeEvent
from PySide6.QtWidgets import QWidget

from bandit_gui.services.panels import PanelId
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.commands import FULL_SCREEN_KEYS, Command, Group
from bandit_gui.widgets.dialogs import keep_on_screen
from bandit_gui.widgets.look import (
    PROJECTOR_THEME,
    ZOOMS,
    Look,
    apply_look,
    look,
    projector_look,
    themes,
)

_USUAL_SIZE = QSize(1440, 900)
_REFIT_MS, _FILLING_MS = 30, 250


class Display(QObject):
    """Applies the View menu's choices. The projector view's look is never stored."""

    changed = Signal()

    def __init__(self, window: QWidget, settings: Preferences) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self.projecting = False
        self._projector_theme = PROJECTOR_THEME
        self._chosen_zoom: float | None = None  # The projector view's, unless it fits itself.
        self._state_before = Qt.WindowState.WindowNoState
        self._refit = QTimer(self, singleShot=True)
        self._refit.timeout.connect(self.apply)
        self.apply()
        if not window.restoreGeometry(self._settings.values.geometry):
            window.resize(_USUAL_SIZE)
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
        if not window.isMaximized():
            keep_on_screen(window)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.projecting:
            self._refit.start(_REFIT_MS)
        elif isinstance(event, QWindowStateChangeEvent):
            self._follow_window(event.oldState())
        return False

    @property
    def hidden_panels(self) -> tuple[str, ...]:
        values = self._settings.values
        return values.hidden_projector_panels if self.projecting else values.hidden_panels

    def commands(self) -> list[Command]:
        view = partial(Command, Group.VIEW)
        size = partial(view, section=1)

        def theme_command(name: str) -> Command:
            title, choose = f"{themes()[name].title} theme", partial(self._choose_theme, name)
            return view(title, (), choose, checked=lambda: look().theme_name == name, section=2)

        toggle = self.toggle_projector
        return [
            view("Projector view", FULL_SCREEN_KEYS, toggle, checked=lambda: self.projecting),
            size("Larger", ("Ctrl++", "Ctrl+="), partial(self._zoom_by, 1)),
            size("Smaller", ("Ctrl+-",), partial(self._zoom_by, -1)),
            size("Usual size", ("Ctrl+0",), self._reset_zoom),
            *map(theme_command, sorted(themes(), key=lambda name: themes()[name].title)),
            view("Motion", (), self._toggle_motion, checked=lambda: look().motion, section=3),
        ]

    def panel_commands(self, titles: Mapping[PanelId, str]) -> list[Command]:
        def command(panel: PanelId) -> Command:
            toggle, shown = partial(self._toggle_panel, panel), panel not in self.hidden_panels
            return Command(Group.PANELS, titles[panel], (), toggle, checked=lambda: shown)

        return [command(panel) for panel in titles]

    def apply(self) -> None:
        self._apply_for(self._window.size())

    def _apply_for(self, size: QSize) -> None:
        values = self._settings.values
        name = values.theme if values.theme in themes() else Look().theme_name
        new = Look(name, values.zoom, motion=values.motion)
        if self.projecting:
            fitting = projector_look(size, self._projector_theme)
            new = replace(fitting, zoom=self._chosen_zoom or fitting.zoom, motion=values.motion)
        if new != look():
            apply_look(new)
        self.changed.emit()

    def toggle_projector(self) -> None:
        if self.projecting:
            self._window.setWindowState(self._state_before)
        else:
            self.remember_window()
            self._window.showFullScreen()

    def remember_window(self) -> None:
        if not self.projecting:
            self._settings.change(geometry=bytes(self._window.saveGeometry().data()))

    def _choose_theme(self, name: str) -> None:
        if self.projecting:
            self._projector_theme = name
        else:
            self._settings.change(theme=name)
        self.apply()

    def _zoom_by(self, direction: int) -> None:
        further = [zoom for zoom in ZOOMS[::direction] if (zoom - look().zoom) * direction > 0.01]
        if further and self.projecting:
            self._chosen_zoom = further[0]
        elif further:
            self._settings.change(zoom=further[0])
        self.apply()

    def _reset_zoom(self) -> None:
        if self.projecting:
            self._chosen_zoom = None
        else:
            self._settings.change(zoom=1.0)
        self.apply()

    def _follow_window(self, before: Qt.WindowState) -> None:
        """The system has its own ways into full screen and out of it."""
        if self._window.isFullScreen() != self.projecting:
            self.projecting = not self.projecting
            self._state_before, self._chosen_zoom = before, None
            # The window may not have its new size yet, and each change of look is slow.
            self._apply_for(self._window.screen().size())
            if self.projecting:
                self._refit.start(_FILLING_MS)

    def _toggle_motion(self) -> None:
        self._settings.change(motion=not look().motion)
        self.apply()

    def _toggle_panel(self, panel: PanelId) -> None:
        hidden = tuple(sorted(set(self.hidden_panels) ^ {panel.value}))
        field = "hidden_projector_panels" if self.projecting else "hidden_panels"
        self._settings.change(**{field: hidden})
        self.apply()
