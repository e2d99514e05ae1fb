"""What Play offers as a game with a house ends: to be the house, and then the next agent."""

from collections.abc import Callable

from bandit_engine.base import limits
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy, as_policies
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.rigged import BE_THE_HOUSE, RiggedMachines
from bandit_engine.world.streams import fresh_seed
from bandit_gui.game.controller import Controller
from bandit_gui.game.house.rig_panel import RigPanel, RigScore
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import literal
from bandit_gui.widgets.layouts import STRETCH, boxed, row

_OPPONENTS = as_policies(("ucb", "exp3", "thompson"))
_MOST_COMPARED = 3  # Beside the open game.


class HouseOffers:
    """The buttons that lead on, and the finished games that the panel shows for comparison."""

    def __init__(
        self, controller: Controller, panel: RigPanel, start: Callable[[Setup], object]
    ) -> None:
        self._controller, self._panel, self._start = controller, panel, start
        self._finished: dict[Policy, RigScore] = {}
        self.swap = Button("Now be the house", self._swap, "primary", "Rig the machines yourself")
        self.next_agent = Button("", lambda: self._play(self._untried()[0]), "primary")
        self.again = Button("Again", lambda: self._play(controller.snapshot.agents[0]))
        self._buttons = boxed(row(self.next_agent, self.again, STRETCH))
        panel.body.addWidget(self._buttons)
        self.swap.hide()
        controller.changed.connect(self._show_snapshot)

    def _untried(self) -> list[Policy]:
        tried = {policy.name for policy in self._finished}
        return [policy for policy in _OPPONENTS if policy.name not in tried]

    def _swap(self) -> None:
        count = min(len(self._controller.snapshot.names), limits.RIGGED_MACHINES.most)
        self._begin(count, _OPPONENTS[0], BE_THE_HOUSE.rounds)

    def _play(self, policy: Policy) -> None:
        snapshot = self._controller.snapshot
        self._begin(len(snapshot.names), policy, snapshot.rounds)

    def _begin(self, count: int, policy: Policy, rounds: int) -> None:
        self._start(Setup(Mode.PRACTICE, RiggedMachines(count), (policy,), rounds, fresh_seed()))

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        is_over = snapshot.last_round == snapshot.rounds
        self.swap.setVisible(bool(snapshot.guesses) and snapshot.mode.has_person and is_over)
        if (rigging := snapshot.rigging) is None:
            return
        # Only games of the same size compare.
        self._finished = {
            policy: score
            for policy, score in self._finished.items()
            if (score.rounds, score.rigging.machines) == (snapshot.rounds, rigging.machines)
        }
        [agent] = snapshot.agents
        if not snapshot.can_pull:
            self._finished[agent] = RigScore.of(snapshot, rigging)
        others = [score for policy, score in self._finished.items() if policy != agent]
        self._panel.earlier = others[-_MOST_COMPARED:]
        self._panel.show_snapshot(snapshot)
        self._buttons.setVisible(is_over)
        if untried := self._untried():
            self.next_agent.setText(literal(f"Now try {untried[0].title}"))
        self.next_agent.setVisible(bool(untried))
