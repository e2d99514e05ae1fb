"""An experiment as a live plot: it computes what its view needs and draws it as it arrives."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, percentage
from bandit_engine.blocks import Job
from bandit_engine.charts.chart import Chart
from bandit_engine.lab.curve_charts import CurveOptions, curve_chart, theory_lines
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.measures import with_unit
from bandit_engine.lab.power import attach_equal_means
from bandit_engine.lab.results_so_far import PolicyResult, ResultsSoFar
from bandit_engine.lab.summary_table import summary_note, summary_rows
from bandit_engine.lab.sweep_chart import sweep_chart
from bandit_engine.lab.view_rows import view_rows
from bandit_engine.play.game_record import GameRecord
from bandit_engine.replay import record_run
from bandit_engine.results import FALSE_ALARM_RUNS, Result
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.world import World
from bandit_gui.experiment import summary_charts
from bandit_gui.experiment.findings_card import findings_card, findings_note
from bandit_gui.experiment.fitted_figure import FittedFigure
from bandit_gui.experiment.results_table import ResultsTable
from bandit_gui.experiment.runner import Runner
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.exportable import Exportable, exportable_chart, exportable_table
from bandit_gui.plots.histograms import bins_of
from bandit_gui.plots.scorecard import ScorecardView
from bandit_gui.services.background import Background
from bandit_gui.services.own_policies import is_waiting
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import boxed, keep_room, row, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.progress_notice import ProgressNotice

_CURVES = (View.REGRET, View.BEST, View.REWARD)
_PROGRESS_STEPS = 1000
_FRAME_MS = 16


def runs_for(experiment: Experiment, view: View) -> dict[Job, int]:
    """The jobs that a view needs and that may run, each with its number of runs."""
    runs = dict.fromkeys(_shown_jobs(experiment, view), experiment.runs)
    few = min(experiment.runs, FALSE_ALARM_RUNS)
    runs |= dict.fromkeys(_false_alarm_jobs(experiment, view), few)
    return {job: count for job, count in runs.items() if not is_waiting(job.policy)}


def _shown_jobs(experiment: Experiment, view: View) -> Sequence[Job]:
    return experiment.sweep_jobs if view is View.SWEEP else experiment.jobs


def _false_alarm_jobs(experiment: Experiment, view: View) -> list[Job]:
    jobs = experiment.equal_means_jobs(view)
    shown = set(_shown_jobs(experiment, view) if jobs else ())
    return [job for job in jobs if job not in shown]


class ExperimentPlot(ChartCard):
    """A card that runs an experiment in the background and shows one view of its results."""

    run_opened = Signal(GameRecord)

    def __init__(self, background: Background, experiment: Experiment) -> None:
        self.log_time = Button("Log time", role="chip", tip="Rounds on a logarithmic axis")
        self.spread = Button("Spread", role="chip", tip="How far single runs stray from the mean")
        self.bounds = Button("Bounds", role="chip", tip="What the theory promises")
        self.options = self.log_time, self.spread, self.bounds
        super().__init__(*self.options, axis_titles=True)
        self._background = background
        self.experiment, self.shown_view = experiment, experiment.view
        self.runner = Runner(self, background)
        self._latest: dict[int, Result] = {}  # By the policy's place, even if outdated.
        self._places: dict[Job, int] = {}
        self._equal_jobs: list[Job] = []  # Run only for their false alarms.
        self._drawn: tuple[PolicyResult, ...] = ()
        # A lesson may have yet to teach these.
        self.names_parameters = self.shows_bias = self.shows_false_alarms = True
        self._clicks = 0
        self._was_busy = False
        self._problem = ""
        self._on_slide: FittedFigure | None = None  # In place of the views that may scroll.

        self.table = ResultsTable()
        self.status = FittedLabel(12, ink="muted")
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.stop = Button("Stop", self._stop_or_resume, "quiet")
        keep_room(self.stop)
        self.body.insertWidget(1, self.table)
        self.findings = ScorecardView("Regret, true winner, bias and power of each policy")
        self._findings_area = scrolling(self.findings)
        self.body.insertWidget(1, self._findings_area)
        self.failure = label(role="error", wrap=True)
        self.failure.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.insertWidget(1, self.failure)  # At the foot, a notice would cover it.
        self._foot = boxed(row(self.status, self.progress, self.stop))
        self.body.addWidget(self._foot)

        # Many changes between two frames are drawn once.
        self._replaying = ProgressNotice(self)
        self._redraw = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._redraw.timeout.connect(self._draw)
        for option in self.options:
            option.toggled.connect(self._draw)
        self.runner.arrived.connect(self._receive)
        self.runner.grew.connect(self._draw_growth)
        self.runner.state_changed.connect(self._show_state)
        self.view.bar_clicked.connect(self._open_from_bar)

    def minimumSizeHint(self) -> QSize:
        """A minimum height, so that a short window scrolls and the curves are not flattened."""
        return super().minimumSizeHint().expandedTo(QSize(0, scaled(260)))

    def fit_slide(self) -> list[QWidget]:
        """Give the chart all the room, and give up the controls, which float over the slide."""
        self._on_slide = FittedFigure()
        self.body.insertWidget(2, self._on_slide)
        self.export.hide()
        self._foot.hide()
        return [*self.options]

    def open(self, experiment: Experiment, view: View | None = None) -> None:
        """Show a new experiment, in `view` or else its own, and drop the old curves."""
        self._latest, self._places = {}, {}
        self.runner.stop()  # Nothing of the old one is worth finishing.
        self.shown_view = view or experiment.view
        self.edit(experiment)
        self.log_time.setChecked(experiment.log_time)
        self.bounds.setChecked(experiment.log_time)
        self._draw()

    def edit(self, experiment: Experiment) -> None:
        """Run an edited experiment. The old curves stay, marked outdated, until replaced."""
        if len(experiment.policies) != len(self.experiment.policies):
            self._latest, self._places = {}, {}
        self.experiment, self._problem = experiment, ""
        recent = dict(list(self._places.items())[-100:])
        self._places = recent | {job: place for place, job in enumerate(experiment.jobs)}
        self._equal_jobs = _false_alarm_jobs(experiment, self.shown_view)
        runs = runs_for(experiment, self.shown_view)
        self.runner.want(runs, openings=self.shown_view in _CURVES)
        self._draw_soon()

    def mark_outdated(self, problem: str) -> None:
        """Stop asking for results and show `problem`, because the form is invalid."""
        self._problem = problem
        self.runner.want({})
        self._draw_soon()

    def set_view(self, view: View) -> None:
        self.shown_view = view
        if not self._problem:
            self.edit(self.experiment)
        self._draw()

    def results_so_far(self) -> ResultsSoFar:
        results, growing, shown = self.runner.results(), self.runner.growing(), []
        if self._equal_jobs:
            results = attach_equal_means(results, results)
            for job in self._equal_jobs:
                results.pop(job, None)
        for place, job in enumerate(self.experiment.jobs):
            if job in results:
                self._latest[place] = results[job]
            latest = None if is_waiting(job.policy) else self._latest.get(place)
            if latest and latest.job.rounds == job.rounds:
                shown.append(
                    PolicyResult(latest, place + 1, job not in results, self.names_parameters)
                )
        waiting = "Computing…" if self.runner.busy else "Stopped before any run was done."
        why_empty = self._problem or (self._not_run() if self.runner.done else "") or waiting
        return ResultsSoFar(self.experiment, results, tuple(shown), why_empty, growing)

    def exportable(self) -> Exportable:
        if self._redraw.isActive():
            self._draw()
        view, title, note = self.shown_view, self.title.text(), self.note.text()
        rows = partial(view_rows, self.experiment, self.results_so_far().results, view)
        if view is View.TABLE:
            return exportable_table(title, self.table.rows, note, rows)
        if view is View.FINDINGS:
            return Exportable(title, self.findings.card.paint, rows, note)
        if view in _CURVES:  # Without those that are unfinished.
            return exportable_chart(self._chart(replace(self.results_so_far(), growing={})), rows)
        return super().exportable()

    def open_run(self, job: Job, run: int) -> None:
        """Recompute a run, numbered from 0, and emit it as a game through `run_opened`."""
        if is_waiting(job.policy):
            tell(self, Notice(self._not_run()))
            return
        try:
            limits.GAME_MACHINES.check(len(job.world))
            limits.GAME_ROUNDS.check(job.rounds)
        except InputError as error:
            tell(self, Notice(f"This run is too large to step through. {error}"))
            return

        def opened(recorded: tuple[World, Recording]) -> None:
            self._replaying.end()
            machines, recording = recorded
            title = f"Run {run + 1:,}"
            setup = Setup(
                Mode.WATCH, machines, (job.policy,), job.rounds, job.seed, title=title, run=run
            )
            self.run_opened.emit(GameRecord(setup, (recording,)))

        def failed(message: str) -> None:
            self._replaying.end()
            tell(self, Notice(message))

        def progress() -> str:
            done = min(self._background.progress_of(self) / job.rounds, 1)
            return f"Replaying run {run + 1:,} of {job.policy.label}: {percentage(done)}…"

        self._stop_replay()
        self._replaying.begin(progress, self._stop_replay)
        work = partial(record_run, job, self.experiment.runs, run)
        self._background.submit(self, work, opened, failed)

    def _stop_replay(self) -> None:
        self._background.cancel(self)
        self._replaying.end()

    def shut_down(self) -> None:
        """Cancel all background work. Call this before the plot is deleted."""
        self.runner.stop()
        self._stop_replay()

    def _not_run(self) -> str:
        labels = [policy.label for policy in self.experiment.policies if is_waiting(policy)]
        return f"Not run yet: {listed(labels)}. Click Run beside its name." if labels else ""

    def _receive(self, result: Result) -> None:
        if result.job in self._places:
            self._latest[self._places[result.job]] = result
        self._draw_soon()

    def _draw_growth(self) -> None:
        if self.shown_view in _CURVES:
            self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        self._redraw.stop()
        began = time.thread_time()
        so_far, view = self.results_so_far(), self.shown_view
        self._drawn = so_far.shown
        self.offer(self.log_time, view in _CURVES)
        self.offer(self.spread, view is View.REGRET)
        self.offer(self.bounds, view is View.REGRET and any(theory_lines(self.experiment)))
        self.view.setVisible(view not in (View.TABLE, View.FINDINGS))
        self._findings_area.setVisible(view is View.FINDINGS and not self._on_slide)
        self.table.setVisible(view is View.TABLE and not self._on_slide)
        if view is View.TABLE:
            self.table.show_rows(summary_rows(so_far))
            title = so_far.title(with_unit("Final regret", self.experiment.machines))
            self.show_words(title, summary_note(so_far))
        elif view is View.FINDINGS:
            card = findings_card(so_far, bias=self.shows_bias, false_alarms=self.shows_false_alarms)
            self.findings.show_card(card)
            title = "What it costs, and what it finds out"
            if self.experiment.machines.names_the_best:
                title = f"The names after a budget of {self.experiment.rounds:,}"
            title = so_far.title(title)
            self.show_words(title, findings_note(so_far))
        else:
            rows = partial(view_rows, self.experiment, so_far.results, view)
            self.show_chart(self._chart(so_far), rows)
        if fitted := self._on_slide:
            fitted.setVisible(self.view.isHidden())
            if view is View.FINDINGS:
                fitted.show_figure(self.exportable(), self.findings.card.text)
            elif view is View.TABLE:
                words = (", ".join(map(str, cells)) for cells in self.table.rows)
                fitted.show_figure(self.exportable(), ". ".join(words))
        # Results that are slow to draw leave the window most of its time.
        self._redraw.setInterval(max(_FRAME_MS, round(3000 * (time.thread_time() - began))))
        self._show_state()

    def _chart(self, so_far: ResultsSoFar) -> Chart:
        match self.shown_view:
            case View.PULLS:
                return summary_charts.pulls_chart(so_far)
            case View.HISTOGRAM:
                return summary_charts.histogram_chart(so_far)
            case View.SWEEP:
                return sweep_chart(so_far)
        options = CurveOptions(
            self.log_time.isChecked(), self.spread.isChecked(), self.bounds.isChecked()
        )
        return curve_chart(so_far, self.shown_view, options)

    def _show_state(self) -> None:
        runner = self.runner
        problems = [self._problem] if self._on_slide and self._problem else runner.failures
        if len(problems) > 1:  # Each one's code and values would leave no room for the chart.
            problems = [each.partition("\n")[0] for each in problems]
        self.failure.setText("\n".join(problems))
        self.failure.setVisible(bool(problems))
        self.status.setText(self._problem or self._status_text())
        if runner.busy != self._was_busy:
            self._was_busy = runner.busy
            self._draw_soon()
        self.progress.setVisible(runner.busy)
        self.progress.setValue(round(min(runner.progress, 1) * _PROGRESS_STEPS))
        self.stop.setVisible(not runner.done)
        self.stop.setText("Stop" if runner.busy else "Resume")

    def _status_text(self) -> str:
        runner = self.runner
        if runner.busy and any(policy.is_own for policy in self.experiment.policies):
            made, total = runner.pulls  # Slow code hardly moves the bar.
            return f"Computing… {made:,} of {total:,} pulls."
        if runner.busy:
            return "Computing…"
        if runner.own_policy_failed:
            return "Mend the file, and save it."
        if not runner.done:
            return "Stopped. What was done is kept."
        if self.shown_view is View.HISTOGRAM and not self._not_run():
            return "Click a bar to step through one of its runs."
        return self._not_run()

    def _stop_or_resume(self) -> None:
        if self.runner.busy:
            self.runner.stop()
        else:
            self.runner.resume()
        self._draw()

    def _open_from_bar(self, lane: int, bar: int) -> None:
        if self.shown_view is not View.HISTOGRAM:
            return
        shown, bars = self._drawn[lane], self.view.chart.bars[lane]
        start, end = float(bars.left[0]), float(bars.right[0])
        runs = np.flatnonzero(bins_of(shown.result.regrets - start, end - start) == bar)
        if shown.result.job in self.experiment.jobs and not shown.outdated:
            # Another click on the same bar gives another of its runs.
            self.open_run(shown.result.job, int(runs[self._clicks % len(runs)]))
            self._clicks += 1
