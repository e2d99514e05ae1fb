"""The menu of classic experiments, and of work that was never saved."""

from collections.abc import Callable, Sequence
from functools import cache

from PySide6.QtWidgets import QMenu

from bandit_engine.lab.experiment_files import ExperimentFile, classics
from bandit_gui.lab.history import LabState
from bandit_gui.widgets.labels import literal

# The classics whose files' names start so share a submenu.
_FAMILIES = {
    "auer-": "UCB1 and UCB-Tuned",
    "kl-ucb-": "KL-UCB against UCB",
    "testbed-": "10-armed testbed",
    "world-": "Other worlds",
}


@cache
def classic_drafts() -> dict[str, LabState]:
    return {name: LabState.of(ExperimentFile.read(path)) for name, path in classics().items()}


def fill_classics_menu(
    menu: QMenu,
    unsaved: Sequence[LabState],
    open_state: Callable[[LabState], object],
    browse_earlier: Callable[[], object] | None,
) -> None:
    def offer(place: QMenu, title: str, state: LabState) -> None:
        place.addAction(literal(title)).triggered.connect(lambda: open_state(state))

    for name, state in classic_drafts().items():
        if not name.startswith(tuple(_FAMILIES)):
            offer(menu, state.title, state)
    for start, family in _FAMILIES.items():
        submenu = menu.addMenu(family)
        for name, state in classic_drafts().items():
            if name.startswith(start):
                title = state.title.removeprefix(f"{family}: ")
                offer(submenu, title[0].upper() + title[1:], state)
    if unsaved or browse_earlier:
        menu.addSeparator()
        submenu = menu.addMenu("Unsaved work")
        for state in reversed(unsaved):
            offer(submenu, state.summary, state)
        if browse_earlier:
            submenu.addAction("Earlier work…").triggered.connect(lambda: browse_earlier())
