"""The policy files that the user has opened. After a relaunch they are listed, but not read."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.resources import RESOURCES
from bandit_engine.own.questions import has_open_question, with_answers_that_fit
from bandit_engine.own.reading import read_own_policy
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own, told_apart
from bandit_gui.services.file_watcher import FileWatcher
from bandit_gui.services.kept import set_aside_and_tell
from bandit_gui.services.policy_paths import PolicyPaths
from bandit_gui.services.policy_questions import PolicyQuestions
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.files import ask_to_open, ask_to_save, reporting
from bandit_gui.widgets.notice import Notice, tell

POLICY_FILES = "Python files and notebooks (*.py *.ipynb)"
CHECK = "Check my policy…"

Then = Callable[[OwnPolicy], object]


def waiting_policy(path: Path) -> OwnPolicy:
    """A placeholder for a policy file that has not been read. It holds no code to run."""
    return OwnPolicy(path.name, path=path)


def is_waiting(policy: Policy) -> bool:
    """Whether this is a placeholder from `waiting_policy`."""
    return is_own(policy) and not policy.source


def path_of(policy: Policy | None) -> Path | None:
    return policy.path if is_own(policy) else None


def same_file(one: Policy | None, other: Policy) -> bool:
    return path_of(one) is not None and path_of(one) == path_of(other)


class OwnPolicies(QObject):
    """The user's policy files, with the commands that create, open and reload them."""

    loaded = Signal(OwnPolicy, bool)  # True if it is to join the screen in front.
    renamed = Signal(OwnPolicy)  # To tell it from a newcomer of the same name.
    check_asked = Signal(object)  # The file to check, or None for the last one.

    def __init__(self, window: QWidget, home: Path) -> None:
        super().__init__(window)
        self._window, path = window, home / "own-policies.json"
        self._stored_paths = PolicyPaths(path)
        if self._stored_paths.damage:
            set_aside_and_tell(path, self._stored_paths.damage, window)
        self.policies: dict[Path, OwnPolicy] = {}
        self._add({each: waiting_policy(each) for each in self._stored_paths.paths})
        self._watcher = FileWatcher(self)
        self._watcher.saved.connect(self._reload_saved)
        self.commands = [
            Command(Group.OWN_POLICY, "New policy…", (), self._ask_for_new),
            Command(Group.OWN_POLICY, "Open a policy…", (), self._ask_to_open),
            Command(Group.OWN_POLICY, CHECK, (), lambda: self.check_asked.emit(None)),
            Command(Group.OWN_POLICY, "Class and values…", (), self._ask_again, self._any_read),
            Command(
                Group.OWN_POLICY, "Reload my policies", ("Ctrl+R",), self._reload, self._any_read
            ),
        ]

    @property
    def last(self) -> Path | None:
        """The file that was opened, saved or checked last."""
        return next(reversed(self._stored_paths.paths), None)

    def open(self, path: Path, *, join: bool = True, then: Then | None = None) -> None:
        """Read the file, and announce its policy once any choice is made. `then` gets it too."""
        policy = self.read(path)
        take = partial(self._take, join=join, then=then)
        if has_open_question(policy):
            self.ask_about(policy, take)
        else:
            take(policy)

    def read(self, path: Path) -> OwnPolicy:
        """The file's policy, with the answers that are remembered for it."""
        path = path.resolve()
        return with_answers_that_fit(read_own_policy(path), self._stored_paths.answers_for(path))

    def ask_about(
        self, policy: OwnPolicy, then: Then, parent: QWidget | None = None, verb: str = "Play"
    ) -> None:
        """Open the form for a policy, and call `then` with it as answered, unless it is cancelled.

        The answers are remembered for its file.
        """

        def remember(answered: OwnPolicy) -> None:
            assert answered.path is not None
            self._stored_paths.put_last(answered.path, answered.settings)
            then(answered)

        PolicyQuestions(parent or self._window, policy, remember, verb).open()

    def adopt(self, policy: OwnPolicy) -> None:
        """List and watch a policy that came from the command line, and plays already."""
        assert policy.path is not None
        self._list(policy)
        self._stored_paths.put_last(policy.path, policy.settings or None)

    def remember(
        self, policy: OwnPolicy, *, settings: str | None = None, rule: Policy | None = None
    ) -> None:
        """List a policy that is being checked, with its answers or its rule. It joins no screen."""
        assert policy.path is not None
        if is_waiting(self.policies.get(policy.path, waiting_policy(policy.path))):
            self._add({policy.path: policy})
        self._stored_paths.put_last(policy.path, settings, str(rule) if rule else None)

    def rule_for(self, path: Path) -> Policy | None:
        """What the file was last checked against."""
        from bandit_engine.checking.rules import checkable  # It would slow the launch.

        with suppress(InputError):
            return checkable(self._stored_paths.rule_for(path))
        return None

    def ask_for_new(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        """Ask where to save the template."""
        template = (RESOURCES / "policy_template.py").read_bytes
        ask_to_save(parent, "New policy", "my_policy.py", template, then)

    def run(self, path: Path, *, join: bool = False, then: Then | None = None) -> None:
        """Open a listed file again, or show why that fails."""
        reporting(self._window, partial(self._open_again, path, join, then))

    def _take(self, policy: OwnPolicy, *, join: bool, then: Then | None = None) -> None:
        assert policy.path is not None
        self._list(policy)
        self._stored_paths.put_last(policy.path)
        self.loaded.emit(self.policies[policy.path], join)
        if then:
            then(self.policies[policy.path])

    def _list(self, policy: OwnPolicy) -> None:
        assert policy.path is not None
        self._add({policy.path: policy})
        self._watcher.watch(policy.path, dict(policy.helpers))

    def _reload_saved(self, path: Path) -> None:
        """The user is in their editor, so nothing here may open a window."""
        try:
            policy, before = self.read(path), self.policies.get(path)
        except InputError as error:
            tell(self._window, Notice(str(error)))
            return
        if before and (policy.source, policy.helpers) == (before.source, before.helpers):
            return
        if before:  # One that came from a check keeps the rule's values.
            policy = policy.offering(dict(before.offered))
        if has_open_question(policy):
            text = f"{path.name} has changed, and leaves a choice."
            tell(self._window, Notice(text, "Choose…", partial(self.run, path), stays=True))
        else:
            tell(self._window, Notice(f"Reloaded {policy.label}."))
            self._take(policy, join=False)

    def _ask_again(self) -> None:
        """For the policy that was opened or saved last."""
        read = [path for path, policy in self.policies.items() if not is_waiting(policy)]
        path = next((each for each in self._stored_paths.paths[::-1] if each in read), read[-1])
        take = partial(self._take, join=True)
        reporting(self._window, lambda: self.ask_about(self.read(path), take))

    def _open_again(self, path: Path, join: bool, then: Then | None) -> None:
        try:
            self.open(path, join=join, then=then)
        except InputError:
            with suppress(OSError):
                if not path.exists():
                    self.policies.pop(path, None)
                    self._stored_paths.remove(path)
                    raise InputError(
                        f"{path.name} is no longer in {path.parent}. If it was moved, "
                        "find it with “Open a policy…” in the menu."
                    ) from None
            raise

    def _add(self, newcomers: dict[Path, OwnPolicy]) -> None:
        before, now = self.policies, self.policies | newcomers
        self.policies = dict(zip(now, told_apart(list(now.values())), strict=True))
        for path, old in before.items():
            if path not in newcomers and self.policies[path].label != old.label:
                self.renamed.emit(self.policies[path])

    def _ask_for_new(self) -> None:
        self.ask_for_new(self._window, self._open_new)

    def _open_new(self, path: Path) -> None:
        self.open(path)
        text = f"Edit {path} in your own editor. It plays again whenever you save it."
        tell(self._window, Notice(text, CHECK, partial(self.check_asked.emit, path), stays=True))

    def _ask_to_open(self) -> None:
        ask_to_open(self._window, "Open and run a policy", POLICY_FILES, self.open)

    def _any_read(self) -> bool:
        return not all(map(is_waiting, self.policies.values()))

    def _reload(self) -> None:
        for path, policy in list(self.policies.items()):
            if not is_waiting(policy):
                self.run(path, join=True)
