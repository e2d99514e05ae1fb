"""The live chart, with its options."""

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.regret_chart import RegretOptions, game_chart
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.widgets.controls import Button


class RegretPanel(ChartCard):
    def __init__(self, controller: Controller) -> None:
        self.log_time = Button("Log time", role="chip", tip="Rounds on a logarithmic axis")
        self.realised = Button("Realised", role="chip", tip="Best mean × rounds − winnings")
        self.bound = Button("Bound", role="chip", tip="The UCB theorem's bound on expected regret")
        super().__init__(self.log_time, self.realised, self.bound)
        for option in (self.log_time, self.realised, self.bound):
            option.toggled.connect(lambda: self._show_snapshot(controller.snapshot))
        controller.changed.connect(self._show_snapshot)
        # Left on, it would pass another quantity off as the regret that a Lab run was picked for.
        controller.leaving.connect(lambda: self.realised.setChecked(False))

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        # The options wait until there is something for them to change.
        offered = not snapshot.hidden and (snapshot.played > 0 or not snapshot.mode.has_person)
        has_agents = len(snapshot.standings) > snapshot.mode.has_person
        self.log_time.setVisible(offered)
        self.realised.setVisible(offered)
        self.bound.setVisible(offered and has_agents)
        options = RegretOptions(
            self.log_time.isChecked(),
            self.realised.isChecked(),
            self.bound.isChecked() and offered and has_agents,
        )
        self.show_chart(game_chart(snapshot, options))
