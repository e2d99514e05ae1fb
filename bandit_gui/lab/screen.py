"""The Lab screen: an experiment's form beside its live plot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.lab.experiment_files import (
    ExperimentFile,
    bulk_of,
    classics,
    without_presentation,
)
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.measures import payout_name
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.world.visitor_kinds import VISITORS
from bandit_gui.experiment.plot import ExperimentPlot
from bandit_gui.lab.autosave import FOLDER, LabAutosave, file_for
from bandit_gui.lab.classics_menu import fill_classics_menu
from bandit_gui.lab.copying import copy_as_python
from bandit_gui.lab.form import ExperimentForm
from bandit_gui.lab.gestures import Gestures
from bandit_gui.lab.history import LabState
from bandit_gui.lab.layout import LabLayout
from bandit_gui.lab.run_dialog import RunDialog
from bandit_gui.services.background import Background
from bandit_gui.services.own_policies import is_waiting, same_file
from bandit_gui.services.panels import PanelId
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.services.unsaved import UnsavedWork, declare_work, why_not_kept
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.commands import Command, Group, always, bind_keys, popup_menu, show_below
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.files import Use, ask_to_open, ask_to_save, file_name, reporting
from bandit_gui.widgets.labels import FittedLabel, Paragraph
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row
from bandit_gui.widgets.notice import Notice, clear_notice, tell
from bandit_gui.widgets.reflow import ScrollingDown, Wrapping

_VIEW_TITLES = ("Regret", "% best", "Reward", "Pulls", "Histogram", "Table", "A/B test", "Sweep")
_FIRST = "thompson-tutorial"
_MEND_THE_FORM = "Outdated: mend the field that is marked in red."
_MEND_TO_SAVE = "Mend the field that is marked in red, then save."
_CHOOSE_DATA = "Outdated: choose a file of data."
_HINT = "Drag a slider or type a value, and the results follow. Classics has more to try."
_NOTICE_HIDDEN = "The original's notice is hidden, since an edit may have made it untrue."
_PANEL_TITLES = {PanelId.LAB_SETTINGS: "Settings", PanelId.LAB_NOTICE: "What to notice"}


class LabScreen(Screen):
    """The screen on which experiments are edited, run, opened and saved."""

    panel_titles = _PANEL_TITLES

    def __init__(self, background: Background, home: Path) -> None:
        super().__init__()
        self.autosave = LabAutosave(
            self, home / FOLDER, LabState.of(ExperimentFile.read(classics()[_FIRST]))
        )
        self.history = history = self.autosave.history
        self._offer = Notice("")
        self.classics = Button("Classics  ▾", self._show_classics)
        buttons = Button("Open…", self._ask_to_open), Button("Save…", self._ask_to_save)
        self.toolbar.setLayout(row(STRETCH, self.classics, *buttons))
        self._form: ExperimentForm | None = None
        self._form_place = column()
        self._form_area = ScrollingDown(boxed(self._form_place), 140, hugging=True)
        self.title = FittedLabel(16, bold=True)
        self.about = Paragraph(13, ink="muted")
        self.views = SegmentedControl(_VIEW_TITLES, lay_out=Wrapping)
        self.views.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.pick_run = Button("Open a run…", self._ask_for_run, "quiet")
        self.plot = ExperimentPlot(background, history.now.presented)
        self._lay_out()
        save = partial(Command, Group.FILE, section=1)
        edit = partial(Command, Group.LAB, section=2, applies=always)
        self.commands = [
            Command(Group.FILE, "Open an experiment…", ("Ctrl+O",), self._ask_to_open),
            save("Save the experiment…", ("Ctrl+S",), self._ask_to_save),
            save(
                "Save the numbers as CSV…",
                ("Ctrl+Shift+S",),
                partial(self.plot.export.save_as, "csv"),
            ),
            edit("Undo", ("Ctrl+Z",), self._undo, self._can_undo),
            edit(
                "Redo",
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                partial(self._move, history.redo),
                lambda: bool(history.redoable),
            ),
            Command(Group.LAB, "Classic experiments", ("Ctrl+E",), self._show_classics),
            Command(
                Group.LAB,
                "Stop or resume",
                ("Ctrl+.",),
                self.plot.stop.click,
                self.plot.stop.isVisible,
            ),
            Command(
                Group.LAB,
                "Copy as Python",
                (),
                lambda: copy_as_python(self, history.now.presented),
                lambda: not self.form_is_wrong,
            ),
            Command(Group.LAB, "Next view", ("PgDown",), partial(self._turn_view, 1), section=1),
            Command(Group.LAB, "Previous view", ("PgUp",), partial(self._turn_view, -1), section=1),
        ]
        bind_keys(self, self.commands)
        declare_work(self, self._keep_work)
        self.views.chosen.connect(self._choose_view)
        self.plot.run_opened.connect(self.game_requested)
        for option in self.plot.options:
            option.clicked.connect(self._note_view)

    @property
    def form(self) -> ExperimentForm:
        """Built on first use, since the Lab may be made only to open another experiment."""
        return self._form or self._show_state()

    def setVisible(self, visible: bool) -> None:
        if visible and not self._form:
            self._show_state()
        super().setVisible(visible)

    def open(self, experiment: Experiment) -> None:
        state = LabState.of(
            ExperimentFile.of_outline(file_for(experiment).encode(), bulk_of(experiment))
        )
        self._open(replace(state, experiment=without_presentation(experiment)))

    def open_file(self, path: Path) -> None:
        self.open_read(ExperimentFile.read(path), path.name)

    def open_read(self, file: ExperimentFile, name: str) -> None:
        self._open(LabState.of(file, name))

    def hide_panels(self, hidden: tuple[str, ...]) -> None:
        self.settings.setVisible(PanelId.LAB_SETTINGS not in hidden)
        self._about_card.setVisible(PanelId.LAB_NOTICE not in hidden)

    def shows_scene(self) -> bool:
        return True

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        self.history.renew(policy)
        policies = self.form.policies
        matching = [form for form in policies.forms if same_file(form.policy, policy)]
        with QSignalBlocker(self.form):
            for form in matching:
                form.set_policy(policy)
        if matching:
            self._edit()
        elif in_front:
            policies.append(policy)

    def rename_policy(self, policy: OwnPolicy) -> None:
        """Show an own policy's new name. One that has not been run yet still waits for Run."""
        playing = [
            form.policy for form in self.form.policies.forms if same_file(form.policy, policy)
        ]
        waits = any(map(is_waiting, playing))
        self.take_policy(replace(policy, source=b"") if waits else policy, in_front=False)

    def _lay_out(self) -> None:
        self.settings = Card(column(self._form_area, margins=(14, 10, 6, 10)))
        self._about_card = Card(column(self.title, self.about, spacing=2, margins=Card.MARGINS))
        views = row(self.views, STRETCH, self.pick_run)
        results = boxed(column(views, self.plot, spacing=GUTTER, shares=(0, 1)))
        self.setLayout(LabLayout(self.settings, self._about_card, results, self._has_visitors))

    def _has_visitors(self) -> bool:
        return self._form is not None and VISITORS.name in self._form.machines.chosen.key_names

    def _open(self, state: LabState) -> None:
        replaced = self.history.now
        self._move(partial(self.history.open, state))
        if replaced.unsaved:
            text = "Your edits are kept in Classics, under “Unsaved work”."
            self._offer = Notice(text, "Undo", self._undo)
            tell(self, self._offer)

    @property
    def form_is_wrong(self) -> bool:
        return self.history.now.entries is not None

    def _can_undo(self) -> bool:
        return self.form_is_wrong or bool(self.history.undoable)

    def _undo(self) -> None:
        self._move(self.history.undo)

    def _move(self, through_history: Callable[[], object]) -> None:
        if reporting(self, through_history):
            self._show_state()
            self._note_change()

    def _note_change(self) -> None:
        clear_notice(self, only=self._offer)  # Its Undo would now take back something else.
        self.autosave.write_soon()

    def _keep_work(self) -> list[UnsavedWork]:
        work = []
        for state, error in self.autosave.unkept():
            name = f"Your experiment in the Lab ({state.summary})"
            if state.entries:
                work.append(UnsavedWork(name, f"{why_not_kept(error)} {_MEND_TO_SAVE}"))
            else:
                work.append(UnsavedWork(name, why_not_kept(error), partial(self._save, state)))
        return work

    def _show_state(self) -> ExperimentForm:
        state, bar = self.history.now, self._form_area.verticalScrollBar()
        if self._form_area.isAncestorOf(self.focusWidget() or self):
            self.setFocus()
        # The new form has its height only once it is laid out.
        QTimer.singleShot(0, self, partial(bar.setValue, bar.value()))
        form = ExperimentForm(state.presented, state.entries, self._form_area.widget())
        if self._form:  # Not by `discard`, since losing its parent would restyle every field.
            self._form.hide()
            self._form.deleteLater()
        self._form = form
        self._form_place.addWidget(form)
        form.sweep.setVisible(state.view is View.SWEEP)
        form.show()
        self._gestures = Gestures(form)
        form.edited.connect(self._edit)
        form.goal_changed.connect(self._follow_goal)
        self.plot.open(state.presented, state.view)
        for option, checked in zip(self.plot.options, state.options, strict=True):
            option.setChecked(checked)
        self._show_view(state.view)
        self._show_about()
        if state.entries:
            self._take_form()
        return form

    def _edit(self) -> None:
        if not self._take_form(self._gestures.of_this_edit()):
            self.history.edit_invalid(self.form.entries())
        self._note_change()

    def _take_form(self, gesture: object = None) -> bool:
        """Record and plot the form's experiment. Returns False if a field is invalid."""
        try:
            self.history.edit(self.form.value(), gesture)
        except Complaint:
            self.plot.mark_outdated(
                _CHOOSE_DATA if self.form.machines.awaits_data else _MEND_THE_FORM
            )
            return False
        self.plot.edit(self.history.now.presented)
        self._show_about()
        return True

    def _note_view(self) -> None:
        options = tuple(option.isChecked() for option in self.plot.options)
        self.history.now = replace(self.history.now, view=self.plot.shown_view, options=options)
        self.autosave.write_soon()

    def _show_about(self) -> None:
        state = self.history.now
        shown, file = state.presented, state.file
        self.views.buttons[list(View).index(View.REWARD)].setText(payout_name(shown.machines))
        findings = list(View).index(View.FINDINGS)
        title = "Names" if shown.machines.names_the_best else _VIEW_TITLES[findings]
        self.views.buttons[findings].setText(title)
        source = f" ({shown.source})" if shown.source else ""
        hidden = file.notice_outdated or file.experiment.notice
        self.title.setText(state.title)
        self.about.setText(
            f"{shown.notice}{source}".strip() or (_NOTICE_HIDDEN if hidden else _HINT)
        )

    def _show_view(self, view: View) -> None:
        self.views.select(list(View).index(view))
        self.form.sweep.setVisible(view is View.SWEEP)
        self.pick_run.setVisible(view is View.HISTOGRAM)

    def _choose_view(self, index: int) -> None:
        view = list(View)[index]
        self._show_view(view)
        if view is View.SWEEP:
            self.form.sweep.choose_something()
        self.plot.set_view(view)
        self._note_view()
        self._edit()

    def _follow_goal(self, names_the_best: bool) -> None:
        view = View.SWEEP if names_the_best else View.REGRET
        self._show_view(view)
        self._edit()  # First, so that Undo comes back to the old view.
        self.plot.set_view(view)
        self._note_view()

    def _turn_view(self, steps: int) -> None:
        self._choose_view((self.views.index + steps) % len(View))

    def _show_classics(self) -> None:
        menu, earlier = popup_menu(self), self.autosave.earlier_work
        browse = partial(self._ask_to_open, earlier) if earlier.is_dir() else None
        fill_classics_menu(menu, self.history.unsaved, self._open, browse)
        show_below(menu, self.classics)

    def _ask_to_open(self, folder: Path | None = None) -> None:
        ask_to_open(self, "Open an experiment", "Experiments (*.toml)", self.open_file, folder)

    def _ask_to_save(self) -> None:
        if self.form_is_wrong:
            tell(self, Notice(_MEND_TO_SAVE))
        else:
            reporting(self, partial(self._save, self.history.now))

    def _save(self, state: LabState, then: Use | None = None) -> None:
        content = state.text().encode()
        file = ExperimentFile.decode(content)  # What could not be opened again is not saved.

        def saved(path: Path) -> None:
            self.history.saved_as(state, file, path.name)
            self._edit()
            if then:
                then(path)

        name = state.name or file_name(state.presented.title or "experiment", "toml")
        ask_to_save(self, "Save the experiment", name, lambda: content, saved)

    def _ask_for_run(self) -> None:
        RunDialog(self.plot).open()
