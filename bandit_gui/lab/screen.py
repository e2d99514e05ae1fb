"""The Lab screen: an experiment's form beside its live plot."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.experiment_files import classics, experiment_text, read_experiment
from bandit_engine.experiments import Experiment, View
from bandit_engine.limits import Limit
from bandit_engine.policies import Policy
from bandit_gui.background import Background
from bandit_gui.commands import Command, bind_keys, fill_menu, popup_menu, show_below
from bandit_gui.lab.form import ExperimentForm
from bandit_gui.lab.plot import ExperimentPlot
from bandit_gui.screen import GUTTER, Screen
from bandit_gui.widgets.controls import (
    STRETCH,
    Button,
    Card,
    FittedLabel,
    Segments,
    boxed,
    column,
    row,
    scrolling,
)
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, combo, whole_number_field
from bandit_gui.widgets.files import ask_to_open, ask_to_save, file_name, reporting
from bandit_gui.widgets.notice import Notice, tell

_VIEW_TITLES = ("Regret", "% best", "Reward", "Pulls", "Histogram", "Table", "Sweep")
_FIRST = "thompson-tutorial"
_MEND_THE_FORM = "Outdated: mend the field that is marked in red."


@cache
def classic_experiments() -> dict[str, Experiment]:
    return {name: read_experiment(path) for name, path in classics().items()}


class LabScreen(Screen):
    panel_names = ("Settings", "What to notice")

    def __init__(self, background: Background) -> None:
        super().__init__()
        first = read_experiment(classics()[_FIRST])
        self.classics = Button("Classics  ▾", self._show_classics)
        buttons = Button("Open…", self._ask_to_open), Button("Save…", self._ask_to_save)
        self.toolbar.setLayout(row(STRETCH, self.classics, *buttons))
        self._form_area = scrolling(QWidget())
        self.title = FittedLabel(16, bold=True)
        self.about = FittedLabel(13, lines=2, ink="muted")
        self.views = Segments(_VIEW_TITLES)
        self.pick_run = Button("Open a run…", self._ask_for_run, "quiet")
        self.plot = ExperimentPlot(background, first)
        self._lay_out()
        self.commands = [
            Command("File", "Open an experiment…", ("Ctrl+O",), self._ask_to_open),
            Command("File", "Save the experiment…", ("Ctrl+S",), self._ask_to_save),
            Command(
                "File",
                "Save the numbers as CSV…",
                ("Ctrl+Shift+S",),
                partial(self.plot.export.save_as, "csv"),
            ),
            Command("Lab", "Classic experiments", ("Ctrl+E",), self._show_classics),
            Command(
                "Lab", "Stop or resume", ("Ctrl+.",), self.plot.stop.click, self.plot.stop.isVisible
            ),
            Command("Lab", "Next view", ("PgDown",), partial(self._turn_view, 1)),
            Command("Lab", "Previous view", ("PgUp",), partial(self._turn_view, -1)),
        ]
        bind_keys(self, self.commands)
        self.views.chosen.connect(self._choose_view)
        self.plot.run_opened.connect(self.game_requested)
        self.open(first)

    def open(self, experiment: Experiment) -> None:
        self._opened = experiment
        self.form = ExperimentForm(experiment)
        self.form.edited.connect(self._edit)
        self._form_area.takeWidget().deleteLater()
        self._form_area.setWidget(self.form)
        self.form.setAutoFillBackground(False)
        self.plot.open(experiment)
        self._show_view(experiment.view)
        self._show_about(experiment)

    def open_file(self, path: Path) -> None:
        self.open(read_experiment(path))

    def hide_panels(self, names: tuple[str, ...]) -> None:
        for name, panel in zip(self.panel_names, (self.settings, self._about_card), strict=True):
            panel.setVisible(name not in names)

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        policies = self.form.policies
        namesakes = [form for form in policies.forms if form.title == policy.title]
        for form in namesakes:
            form.set_policy(policy)
        if in_front and not namesakes:
            policies.append(policy)

    def _lay_out(self) -> None:
        self.settings, about = Card(), Card()
        self._about_card = about
        self.settings.setLayout(column(self._form_area, margins=(14, 10, 6, 10)))
        about.setLayout(column(self.title, self.about, spacing=2, margins=Card.MARGINS))
        views = row(self.views, STRETCH, self.pick_run)
        results = column(about, views, self.plot, spacing=GUTTER)
        results.setStretch(2, 1)
        layout = row(self.settings, boxed(results), spacing=GUTTER, margins=[GUTTER] * 4)
        layout.setStretch(0, 27)
        layout.setStretch(1, 73)
        self.setLayout(layout)

    def _edit(self) -> None:
        try:
            experiment = self.form.value()
        except Complaint:
            self.plot.mark_outdated(_MEND_THE_FORM)
            return
        self.plot.edit(experiment)
        self._show_about(experiment)

    def _show_about(self, experiment: Experiment) -> None:
        opened = self._opened.title
        self.title.setText(
            experiment.title or f"Your experiment{f', from “{opened}”' * bool(opened)}"
        )
        source = f" ({experiment.source})" if experiment.source else ""
        hint = "Drag a slider or type a value, and the results follow. Classics has more to try."
        self.about.setText(f"{experiment.notice}{source}".strip() or hint)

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
        self._edit()

    def _turn_view(self, steps: int) -> None:
        self._choose_view((self.views.index + steps) % len(View))

    def _show_classics(self) -> None:
        menu = popup_menu(self)
        families: dict[str, list[Command]] = {}
        for each in classic_experiments().values():
            family, _, title = each.title.rpartition(": ")
            command = Command(family, title[0].upper() + title[1:], (), partial(self.open, each))
            families.setdefault(family, []).append(command)
        fill_menu(menu, families.pop(""))
        for family, commands in families.items():
            fill_menu(menu.addMenu(family), commands)
        show_below(menu, self.classics)

    def _ask_to_open(self) -> None:
        ask_to_open(self, "Open an experiment", "Experiments (*.toml)", self.open_file)

    def _ask_to_save(self) -> None:
        try:
            experiment = self.form.value()
        except Complaint:
            tell(self, Notice("Mend the field that is marked in red, then save."))
            return
        view = self.plot.shown_view
        view = View.REGRET if view is View.SWEEP and not experiment.sweep else view
        as_shown = replace(experiment, view=view, log_time=self.plot.log_time.isChecked())
        name = file_name(experiment.title or "experiment", "toml")
        if reporting(self, partial(experiment_text, as_shown)):
            ask_to_save(self, "Save the experiment", name, experiment_text(as_shown).encode)

    def _ask_for_run(self) -> None:
        _RunDialog(self.plot).open()


class _RunDialog(Dialog):
    """The keyboard's way to what a click on the histogram does."""

    def __init__(self, plot: ExperimentPlot) -> None:
        super().__init__(plot, "Open a run in Play", "Open")
        self._plot, self._experiment = plot, plot.experiment
        self.policy = combo("Policy", [policy.label for policy in plot.experiment.policies])
        self.run = whole_number_field("Run", Limit(1, plot.experiment.runs, "The runs are {}"), 1)
        self.set_body(self.policy, self.run)

    def accept(self) -> None:
        with suppress(Complaint):
            run = self.run.value()
            super().accept()
            self._plot.open_run(self._experiment.jobs[self.policy.currentIndex()], run - 1)
