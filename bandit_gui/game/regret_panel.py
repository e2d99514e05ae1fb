"""The live chart, with its options."""

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.panel import Panel
from bandit_gui.game.regret_chart import RegretOptions, game_chart
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.widgets.controls import STRETCH, Button, row


class RegretPanel(Panel, ChartCard):
    def __init__(self, controller: Controller) -> None:
        self.log_time = Button("Log time", role="chip", tip="Rounds on a logarithmic axis")
        self.realised = Button("Realised", role="chip", tip="Best mean × rounds − winnings")
        self.bound = Button("Bound", role="chip", tip="The UCB theorem's bound on expected regret")
        self.options = {"log_time": self.log_time, "realised": self.realised, "bound": self.bound}
        super().__init__(controller, *self.options.values())
        for option in self.options.values():
            option.toggled.connect(lambda: self.show_snapshot(controller.snapshot))
        # Left on, it would pass another quantity off as the regret that a Lab run was picked for.
        controller.leaving.connect(lambda: self.realised.setChecked(False))

    def fit_lesson(self) -> None:
        """In so narrow a column the options would crowd out the title."""
        self.body.insertLayout(1, row(*self.options.values(), STRETCH))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        # The options wait until there is something for them to change.
        offered = not snapshot.hidden and (snapshot.played > 0 or not snapshot.mode.has_person)
        has_agents = bool(snapshot.agents)
        self.log_time.setVisible(offered)
        self.realised.setVisible(offered)
        self.bound.setVisible(offered and has_agents)
        options = RegretOptions(
            self.log_time.isChecked(),
            self.realised.isChecked(),
            self.bound.isChecked() and offered and has_agents,
        )
        self.show_chart(game_chart(snapshot, options))
