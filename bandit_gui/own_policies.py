"""The students' policy files that the user has picked in this window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.isolation import read_own_policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.resources import RESOURCES
from bandit_gui.commands import Command
from bandit_gui.widgets.files import ask_to_open, ask_to_save, reporting
from bandit_gui.widgets.notice import Notice, tell


class OwnPolicies(QObject):
    loaded = Signal(OwnPolicy)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        # By file name, which is the name that players go by.
        self.policies: dict[str, OwnPolicy] = {}
        self._paths: dict[str, Path] = {}
        self.commands = [
            Command("Own policy", "New policy…", (), self._ask_for_new),
            Command("Own policy", "Open a policy…", (), self._ask_to_open),
            Command(
                "Own policy",
                "Reload my policies",
                ("Ctrl+R",),
                self._reload,
                lambda: bool(self._paths),
            ),
        ]

    def open(self, path: Path) -> None:
        self.policies[path.name] = policy = read_own_policy(path)
        self._paths[path.name] = path
        self.loaded.emit(policy)

    def _ask_for_new(self) -> None:
        template = (RESOURCES / "policy_template.py").read_bytes
        ask_to_save(self._window, "New policy", "my_policy.py", template, self._open_new)

    def _open_new(self, path: Path) -> None:
        self.open(path)
        text = f"Edit {path} in your own editor, then press Ctrl+R here to see it play."
        tell(self._window, Notice(text, stays=True))

    def _ask_to_open(self) -> None:
        ask_to_open(self._window, "Open and run a policy", "Python files (*.py)", self.open)

    def _reload(self) -> None:
        for path in list(self._paths.values()):
            reporting(self._window, partial(self.open, path))
