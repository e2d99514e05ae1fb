"""How the window is shown: theme, scale, motion, panels and the projector view."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, QTimer

from bandit_gui.services.panels import PanelId
from bandit_gui.services.settings import ZOOMS
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.look import Look, apply_look, look, themes

if TYPE_CHECKING:
    from bandit_gui.shell.main_window import MainWindow

_USUAL_SIZE = QSize(1440, 900)
# The projector view scales the interface up until it has about this much room left.
_PROJECTOR_ROOM = QSize(1100, 620)
_PROJECTOR_THEME = "contrast"
_PROJECTOR_LINES = 1.5


class Display(QObject):
    """The projector view has a look of its own, which leaves the remembered one alone."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._settings = window, window.settings
        self.projecting = False
        self._projector_theme = _PROJECTOR_THEME
        self._projector_zoom = 1.0
        self._fits_itself = True
        self._state_before = Qt.WindowState.WindowNoState
        self._refit = QTimer(self, singleShot=True, interval=30)
        self._refit.timeout.connect(self._shrink_to_fit)
        for bar in (window.page.horizontalScrollBar(), window.page.verticalScrollBar()):
            bar.rangeChanged.connect(lambda: self._refit.start())
        self.apply()
        if not window.restoreGeometry(self._settings.values.geometry):
            window.resize(_USUAL_SIZE.boundedTo(window.screen().availableSize()))

    @property
    def hidden_panels(self) -> tuple[str, ...]:
        values = self._settings.values
        return values.hidden_projector_panels if self.projecting else values.hidden_panels

    def commands(self) -> list[Command]:
        def theme_command(name: str) -> Command:
            title, choose = f"{themes()[name].title} theme", partial(self._choose_theme, name)
            return Command(Group.VIEW, title, (), choose, checked=lambda: look().theme_name == name)

        def projecting() -> bool:
            return self.projecting

        return [
            Command(
                Group.VIEW, "Projector view", ("F11",), self.toggle_projector, checked=projecting
            ),
            Command(
                Group.VIEW,
                "Leave the projector view",
                ("Esc",),
                self.toggle_projector,
                projecting,
                in_menu=False,
            ),
            Command(Group.VIEW, "Larger", ("Ctrl++", "Ctrl+="), partial(self._zoom_by, 1)),
            Command(Group.VIEW, "Smaller", ("Ctrl+-",), partial(self._zoom_by, -1)),
            Command(Group.VIEW, "Usual size", ("Ctrl+0",), self._reset_zoom),
            *map(theme_command, themes()),
            Command(Group.VIEW, "Motion", (), self._toggle_motion, checked=lambda: look().motion),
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
        for screen in self._window.screens:
            screen.hide_panels(self.hidden_panels)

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
            room = self._window.screen().size()
            fit = min(
                room.width() / _PROJECTOR_ROOM.width(), room.height() / _PROJECTOR_ROOM.height()
            )
            self._projector_zoom, self._fits_itself = max(ZOOMS[0], round(fit, 2)), True
            self._refit.start()
        else:
            self._settings.change(zoom=1.0)
        self.apply()

    def _shrink_to_fit(self) -> None:
        """A class should never see a scroll bar that the teacher did not ask for."""
        content, room = self._window.page.widget(), self._window.screen().size()
        if self.projecting and self._fits_itself and content:
            needed = content.minimumSizeHint()
            fit = min(room.width() / needed.width(), room.height() / needed.height())
            if fit < 1 and self._projector_zoom > ZOOMS[0]:
                self._projector_zoom = max(ZOOMS[0], round(self._projector_zoom * fit - 0.02, 2))
                self.apply()

    def _toggle_motion(self) -> None:
        self._settings.change(motion=not look().motion)
        self.apply()

    def _toggle_panel(self, panel: PanelId) -> None:
        hidden = tuple(sorted(set(self.hidden_panels) ^ {panel.value}))
        field = "hidden_projector_panels" if self.projecting else "hidden_panels"
        self._settings.change(**{field: hidden})
        self.apply()
