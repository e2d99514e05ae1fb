"""The Lab's state, and its undo history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from textwrap import shorten

from bandit_engine.base.undo import UndoStack
from bandit_engine.base.wording import counted
from bandit_engine.files.bulk import Bulk
from bandit_engine.lab.experiment_files import ExperimentFile, without_presentation
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.policies import Policy
from bandit_gui.lab.form_entries import FormEntries
from bandit_gui.services.own_policies import same_file

_MOST_STEPS = 50


@dataclass(frozen=True)
class LabState:
    """The Lab at one moment."""

    file: ExperimentFile  # As it was opened, or last saved.
    name: str  # That file's, if it is the user's own.
    experiment: Experiment  # Without its title, source and notice.
    view: View
    options: tuple[bool, ...]  # Log time, spread and bounds.
    entries: FormEntries | None = None  # The form as it stands, if a field in it is red.

    @classmethod
    def of(cls, file: ExperimentFile, name: str = "") -> "LabState":
        opened = file.experiment
        return cls(
            file,
            name,
            without_presentation(opened),
            opened.view,
            (opened.log_time, False, opened.log_time),
        )

    @property
    def unsaved(self) -> bool:
        return bool(self.entries) or self.experiment != without_presentation(self.file.experiment)

    @property
    def as_described(self) -> bool:
        """Whether the file's title, source and notice still hold for the experiment."""
        return self.file.describes(self.experiment) and not self.file.notice_outdated

    @cached_property
    def presented(self) -> Experiment:
        """The experiment, with the file's title, source and notice if they still hold."""
        if not self.as_described:
            return self.experiment
        if self.experiment.sweep == self.file.experiment.sweep:
            return self.file.experiment
        return replace(self.file.experiment, sweep=self.experiment.sweep)

    @property
    def title(self) -> str:
        title = self.file.experiment.title
        if title and not self.as_described:
            return f"Your experiment, from “{title}”"
        return title or self.name or "Your experiment"

    @property
    def summary(self) -> str:
        """One line that identifies this state in a menu."""
        experiment = self.experiment
        policies = shorten(
            ", ".join(each.label for each in experiment.policies), 60, placeholder="…"
        )
        size = f"{len(experiment.machines):,} machines, {counted(experiment.rounds, 'round')}"
        return f"{self.name or self.file.experiment.title or 'Untitled'}: {policies}; {size}"

    def text(self) -> str:
        """The text of an experiment file that opens with the current view."""
        view = View.REGRET if self.view is View.SWEEP and not self.experiment.sweep else self.view
        return self.file.text_for(replace(self.experiment, view=view, log_time=self.options[0]))

    def renewed(self, own: Policy) -> "LabState":
        """This state, with `own` in place of every policy from the same file."""
        old = self.experiment.policies
        new = tuple(own if same_file(each, own) else each for each in old)
        return replace(self, experiment=replace(self.experiment, policies=new))

    def same_work(self, other: "LabState") -> bool:
        mine, theirs = ((each.experiment, each.file.text, each.entries) for each in (self, other))
        return mine == theirs


@dataclass(frozen=True)
class UnreadState:
    """A step of Undo from an earlier launch. Fifty large ones would take seconds to read."""

    stored: object  # As the autosave has it.
    bulk: Bulk
    reader: Callable[[], LabState]
    own_policies: tuple[Policy, ...] = ()  # Those that have been reloaded since.

    def read(self) -> LabState:
        return reduce(LabState.renewed, self.own_policies, self.reader())

    def renewed(self, own: Policy) -> "UnreadState":
        others = (each for each in self.own_policies if not same_file(each, own))
        return replace(self, own_policies=(*others, own))


Step = LabState | UnreadState


class History(UndoStack[Step]):
    """The Lab's current state, its undo and redo steps, and the list of unsaved work."""

    def __init__(self, now: LabState) -> None:
        super().__init__(_MOST_STEPS)
        self.now = now
        # Work that another experiment replaced. It outlasts the steps of Undo. The latest is last.
        self.unsaved: list[LabState] = []

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        """Record an edit. Edits of one `gesture`, such as a drag, are one undo step."""
        self.now = replace(self.now, entries=None)
        if (edited := replace(self.now, experiment=without_presentation(experiment))) != self.now:
            self.remember(self.now, gesture)
            self.now = edited

    def edit_invalid(self, entries: FormEntries) -> None:
        """Record an edit that left a field invalid. One Undo takes back a series of them."""
        self.now, self.redoable = replace(self.now, entries=entries), []

    def open(self, state: LabState) -> None:
        self.shelve(self.now)
        self._unshelve(state)
        self.remember(self.now)
        self.now = state

    def saved_as(self, state: LabState, file: ExperimentFile, name: str) -> None:
        self._unshelve(state)
        if state.same_work(self.now):
            self.now = replace(self.now, file=file, name=name)

    def renew(self, own: Policy) -> None:
        """Put a reloaded own policy into every state, so that Undo cannot restore old code."""
        self.now = self.now.renewed(own)
        self.unsaved = [state.renewed(own) for state in self.unsaved]
        for steps in (self.undoable, self.redoable):
            steps[:] = [step.renewed(own) for step in steps]

    def shelve(self, state: LabState) -> None:
        """Add a state to the list of unsaved work, if it has unsaved edits."""
        if state.unsaved:
            self._unshelve(state)
            self.unsaved.append(state)

    def undo(self) -> None:
        """Like `redo`, it raises an InputError and changes nothing if a stored step is damaged."""
        if self.now.entries:
            self.redoable.append(self.now)
            self.now = replace(self.now, entries=None)
        elif self.undoable:
            coming = _read(self.undoable[-1])
            self.step(lambda _: self._restore(coming), back=True)

    def redo(self) -> None:
        if not self.redoable:
            return
        coming = _read(self.redoable[-1])
        if coming.entries and self.now.same_work(replace(coming, entries=None)):
            self.redoable.pop()
            self.now = coming
        else:
            self.step(lambda _: self._restore(coming), back=False)

    def _unshelve(self, state: LabState) -> None:
        self.unsaved = [each for each in self.unsaved if not each.same_work(state)]

    def _restore(self, state: LabState) -> LabState:
        left, self.now = self.now, state
        self._unshelve(self.now)
        if left.file.text != self.now.file.text:
            self.shelve(left)
        return left


def _read(step: Step) -> LabState:
    return step.read() if isinstance(step, UnreadState) else step
