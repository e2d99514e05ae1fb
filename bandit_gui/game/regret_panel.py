"""The live chart, with its options."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.hindsight import hindsight_rows
from bandit_gui.game.panel import Panel
from bandit_gui.game.regret_chart import RegretOptions, game_chart, time_scale
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.means_view import MEANS_TITLE, MeansView
from bandit_gui.widgets.buttons import Button


class RegretPanel(Panel, ChartCard):
    """The card with the regret chart, or with the true means over time if they move."""

    def __init__(self, controller: Controller) -> None:
        self.log_time = Button("Log time", role="chip", tip="Rounds on a logarithmic axis")
        self.realised = Button(
            "Realised", role="chip", tip="Regret by the real payouts, with their noise in it"
        )
        self.bound = Button("Bound", role="chip", tip="The theorem's bound on expected regret")
        self.options = {"log_time": self.log_time, "realised": self.realised, "bound": self.bound}
        self.means = Button(
            "Means", role="chip", tip="The true means over time, in place of regret"
        )
        self.means.setChecked(True)
        self.means_view = MeansView()
        super().__init__(controller, *self.options.values(), self.means)
        self.body.insertWidget(1, self.means_view, 1)
        self.means_view.hide()
        for option in (*self.options.values(), self.means):
            option.toggled.connect(lambda: self.show_snapshot(controller.snapshot))
        # Left on, it would pass another quantity off as the regret that a Lab run was picked for.
        controller.leaving.connect(lambda: self.realised.setChecked(False))

    def fit_lesson(self) -> None:
        with QSignalBlocker(self.means):
            self.means.setChecked(False)  # The lesson has asked for regret.

    def fit_slide(self) -> list[QWidget]:
        return [*super().fit_slide(), *self.options.values(), self.means]

    def exportable(self) -> Exportable:
        return super().exportable() if self.means_view.isHidden() else self.means_view.exportable()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        course = snapshot.truth.course if snapshot.truth else None
        shows_means = course is not None and self.means.isChecked()
        self.means.setVisible(course is not None)
        (self.view if shows_means else self.means_view).hide()
        (self.means_view if shows_means else self.view).show()
        # The options wait until there is something for them to change.
        offered = not snapshot.hidden and (snapshot.played > 0 or not snapshot.mode.has_person)
        offered = offered and not shows_means and not snapshot.naming
        book = snapshot.open_book
        # UCB's theorem is of machines that pay every visitor alike.
        may_have_bound = bool(snapshot.agents) and not (
            snapshot.visit and not (book and any(book.exp3_bounds))
        )
        self.offer(self.log_time, offered)
        self.offer(self.realised, offered and not snapshot.regret_in_hindsight)
        self.offer(self.bound, offered and may_have_bound)
        if course and shows_means:
            self.show_words(MEANS_TITLE)
            self.means_view.show_course(snapshot, course, time_scale(snapshot, log=False))
            return
        options = RegretOptions(
            self.log_time.isChecked(),
            self.realised.isChecked(),
            self.bound.isChecked() and offered and may_have_bound,
        )
        chart = game_chart(snapshot, options)
        in_hindsight = snapshot.regret_in_hindsight and not snapshot.hidden
        self.show_chart(chart, hindsight_rows(chart) if in_hindsight else None)
