"""How the window is shown: theme, scale, motion, panels and the projector view."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from bandit_gui.services.panels import PanelId
from bandit_gui.services.settings import ZOOMS, Settings
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.look import Look, apply_look, look, themes

_USUAL_SIZE = QSize(1440, 900)
# The projector view scales the interface up until it has about this much room left.
_PROJECTOR_ROOM = QSize(1100, 620)
_PROJECTOR_THEME = "contrast"
_PROJECTOR_LINES = 1.5


class Display(QObject):
    """The projector view has a look of its own, which leaves the remembered one alone."""

    changed = Signal()

    def __init__(self, window: QWidget, page: QScrollArea, settings: Settings) -> None:
        super().__init__(window)
        self._window, self._page, self._settings = window, page, settings
        self.projecting = False
        self._projector_theme = _PROJECTOR_THEME
        self._projector_zoom = 1.0
        self._fits_itself = True
        self._state_before = Qt.WindowState.WindowNoState
        self._refit = QTimer(self, singleShot=True, interval=30)
        self._refit.timeout.connect(self._shrink_to_fit)
        for bar in (page.horizontalScrollBar(), page.verticalScrollBar()):
            bar.rangeChanged.connect(lambda: self._refit.start())
        self.apply()
        if not window.restoreGeometry(self._settings.values.geometry):
            window.resize(_USUAL_SIZE.boundedTo(window.screen().availableSize()))

    @property
    def hidden_panels(self) -> tuple[str, ...]:
        values = self._settings.values
        return values.hidden_projector_panels if self.projecting else values.hidden_panels

    def commands(self) -> list[Command]:
        view = partial(Command, Group.VIEW)

        def theme_command(name: str) -> Command:
            title, choose = f"{themes()[name].title} theme", partial(self._choose_theme, name)
            return view(title, (), choose, checked=lambda: look().theme_name == name)

        def projecting() -> bool:
            return self.projecting

        toggle = self.toggle_projector
        return [
            view("Projector view", ("F11",), toggle, checked=projecting),
            view("Leave the projector view", ("Esc",), toggle, projecting, in_menu=False),
            view("Larger", ("Ctrl++", "Ctrl+="), partial(self._zoom_by, 1)),
            view("Smaller", ("Ctrl+-",), partial(self._zoom_by, -1)),
            view("Usual size", ("Ctrl+0",), self._reset_zoom),
            *map(theme_command, themes()),
            view("Motion", (), self._toggle_motion, checked=lambda: look().motion),
        ]

    def panel_commands(self, titles: Mapping[PanelId, str]) -> list[Command]:
        def command(panel: PanelId) -> Command:
            toggle, shown = partial(self._toggle_panel, panel), panel not in self.hidden_panels
            return Command(Group.PANELS, titles[panel], (), toggle, checked=lambda: shown)

        return [command(panel) for panel in titles]

    def apply(self) -> None:
        values = self._settings.values
        name = values.theme if values.theme in themes() else Look().theme_name
        new = Look(name, values.zoom, motion=values.motion)
        if self.projecting:
            new = Look(self._projector_theme, self._projector_zoom, _PROJECTOR_LINES, values.motion)
        if new != look():
            apply_look(new)
        self.changed.emit()

    def toggle_projector(self) -> None:
        window = self._window
        if self.projecting:
            self.projecting = False
            window.setWindowState(self._state_before)
            self.apply()
        else:
            self.remember_window()
            self.projecting, self._state_before = True, window.windowState()
            window.showFullScreen()
            self._reset_zoom()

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
            self._projector_zoom, self._fits_itself = further[0], False
        elif further:
            self._settings.change(zoom=further[0])
        self.apply()

    def _reset_zoom(self) -> None:
        if self.projecting:
            fit = self._scale_to_screen(_PROJECTOR_ROOM)
            self._projector_zoom, self._fits_itself = max(ZOOMS[0], round(fit, 2)), True
            self._refit.start()
        else:
            self._settings.change(zoom=1.0)
        self.apply()

    def _shrink_to_fit(self) -> None:
        """A class should never see a scroll bar that the teacher did not ask for."""
        content = self._page.widget()
        if self.projecting and self._fits_itself and content:
            fit = self._scale_to_screen(content.minimumSizeHint())
            if fit < 1 and self._projector_zoom > ZOOMS[0]:
                self._projector_zoom = max(ZOOMS[0], round(self._projector_zoom * fit - 0.02, 2))
                self.apply()

    def _scale_to_screen(self, size: QSize) -> float:
        room = self._window.screen().size()
        return min(room.width() / size.width(), room.height() / size.height())

    def _toggle_motion(self) -> None:
        self._settings.change(motion=not look().motion)
        self.apply()

    def _toggle_panel(self, panel: PanelId) -> None:
        hidden = tuple(sorted(set(self.hidden_panels) ^ {panel.value}))
        field = "hidden_projector_panels" if self.projecting else "hidden_panels"
        self._settings.change(**{field: hidden})
        self.apply()
