"""What is in the Lab, and what was."""

from dataclasses import dataclass, replace
from textwrap import shorten

from bandit_engine.base.undo import UndoStack
from bandit_engine.base.wording import counted
from bandit_engine.lab.experiment_files import ExperimentFile, bare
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
    experiment: Experiment  # Bare.
    view: View
    options: tuple[bool, ...]  # Log time, spread and bounds.
    entries: FormEntries | None = None  # The form as it stands, if a field in it is red.

    @classmethod
    def of(cls, file: ExperimentFile, name: str = "") -> "LabState":
        opened = file.experiment
        return cls(file, name, bare(opened), opened.view, (opened.log_time, False, opened.log_time))

    @property
    def unsaved(self) -> bool:
        return bool(self.entries) or self.experiment != bare(self.file.experiment)

    @property
    def as_described(self) -> bool:
        return self.file.describes(self.experiment) and not self.file.notice_outdated

    @property
    def presented(self) -> Experiment:
        """With the file's title, source and notice, if they still hold."""
        if not self.as_described:
            return self.experiment
        return replace(self.file.experiment, sweep=self.experiment.sweep)

    @property
    def title(self) -> str:
        title = self.file.experiment.title
        if title and not self.as_described:
            return f"Your experiment, from “{title}”"
        return title or self.name or "Your experiment"

    @property
    def summary(self) -> str:
        """Enough to know it again in a menu."""
        experiment = self.experiment
        policies = shorten(
            ", ".join(each.label for each in experiment.policies), 60, placeholder="…"
        )
        size = f"{len(experiment.machines):,} machines, {counted(experiment.rounds, 'round')}"
        return f"{self.name or self.file.experiment.title or 'Untitled'}: {policies}; {size}"

    def text(self) -> str:
        """To be saved: it opens as it is shown now."""
        view = View.REGRET if self.view is View.SWEEP and not self.experiment.sweep else self.view
        return self.file.text_for(replace(self.experiment, view=view, log_time=self.options[0]))

    def renewed(self, own: Policy) -> "LabState":
        old = self.experiment.policies
        new = tuple(own if same_file(each, own) else each for each in old)
        return replace(self, experiment=replace(self.experiment, policies=new))

    def same_work(self, other: "LabState") -> bool:
        mine, theirs = ((each.experiment, each.file.text, each.entries) for each in (self, other))
        return mine == theirs


class History(UndoStack[LabState]):
    def __init__(self, now: LabState) -> None:
        super().__init__(_MOST_STEPS)
        self.now = now
        # Work that another experiment replaced. It outlasts the steps of Undo. The latest is last.
        self.unsaved: list[LabState] = []

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        """Edits of one `gesture`, such as a drag, are one step."""
        self.now = replace(self.now, entries=None)
        if (edited := replace(self.now, experiment=bare(experiment))) != self.now:
            self.remember(self.now, gesture)
            self.now = edited

    def edit_wrongly(self, entries: FormEntries) -> None:
        """However many such edits follow each other, one Undo takes them back."""
        self.now, self.redoable = replace(self.now, entries=entries), []

    def open(self, draft: LabState) -> None:
        self.shelve(self.now)
        self._unshelve(draft)
        self.remember(self.now)
        self.now = draft

    def saved_as(self, draft: LabState, file: ExperimentFile, name: str) -> None:
        self._unshelve(draft)
        if draft.same_work(self.now):
            self.now = replace(self.now, file=file, name=name)

    def renew(self, own: Policy) -> None:
        """Reloading a file is no edit, and Undo must not bring its old code back."""
        self.now = self.now.renewed(own)
        for drafts in (self.undoable, self.redoable, self.unsaved):
            drafts[:] = [draft.renewed(own) for draft in drafts]

    def shelve(self, draft: LabState) -> None:
        if draft.unsaved:
            self._unshelve(draft)
            self.unsaved.append(draft)

    def undo(self) -> None:
        if self.now.entries:
            self.redoable.append(self.now)
            self.now = replace(self.now, entries=None)
        else:
            self.step(self._restore, back=True)

    def redo(self) -> None:
        coming = self.redoable[-1] if self.redoable else None
        if coming and coming.entries and self.now.same_work(replace(coming, entries=None)):
            self.now = self.redoable.pop()
        else:
            self.step(self._restore, back=False)

    def _unshelve(self, draft: LabState) -> None:
        self.unsaved = [each for each in self.unsaved if not each.same_work(draft)]

    def _restore(self, draft: LabState) -> LabState:
        left, self.now = self.now, draft
        self._unshelve(self.now)
        if left.file.text != self.now.file.text:
            self.shelve(left)
        return left
