"""A plain relaunch returns a student to where they were in Learn."""

from typing import TYPE_CHECKING, Protocol

from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import Screen

if TYPE_CHECKING:
    from bandit_gui.learn.screen import LearnScreen


class _Window(Protocol):
    settings: Preferences
    current: Screen

    @property
    def learn(self) -> "LearnScreen": ...

    def show_screen(self, name: str) -> None: ...


def note_place(window: _Window) -> None:
    """Store the place at each move, so that it outlasts a crash. Outside Learn there is none."""
    place = window.learn.place if window.current is vars(window).get("learn") else ("", "")
    if place != window.settings.values.learn_place:
        window.settings.change(learn_place=place)


def return_to(window: _Window, place: tuple[str, str]) -> None:
    """On a login that students share, the next one gets the course, and not another's answers."""
    if any(place):
        if not window.settings.values.shared_login:
            window.learn.return_to(*place)
        window.show_screen("learn")
