"""Every player's score. A click on a row follows that player."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import figure
from bandit_engine.play.snapshots import Snapshot, Standing
from bandit_engine.policies import Policy
from bandit_gui.forms.policy_form import PolicyDialog
from bandit_gui.game.controller import Controller
from bandit_gui.game.panel import Panel
from bandit_gui.widgets.controls import STRETCH, Button, boxed, column, row, tooltip
from bandit_gui.widgets.ledger import Entry, Ledger

_MEANINGS = (
    "Won: the payouts so far.\n"
    "Regret: what the choices cost, the sum of gap × pulls.\n"
    "Luck: how much more the chosen machines paid than their means."
)


class Scoreboard(Panel):
    grows = False
    agent_picked = Signal(Policy)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.ledger = Ledger(pickable=True)
        self.ledger.picked.connect(controller.follow)
        self.add = Button("+ Add an agent", self.ask_for_agent, "quiet")
        self.remove = Button(
            "Remove", controller.remove_followed, "quiet", "Remove the followed agent"
        )
        self._footer = boxed(row(self.add, STRETCH, self.remove))
        self.setLayout(column(self.ledger, self._footer, spacing=1, margins=(8, 7, 8, 6)))

    def fit_lesson(self) -> None:
        self._footer.hide()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def ask_for_agent(self) -> None:
        snapshot = self.controller.snapshot
        PolicyDialog(self, snapshot.setting, snapshot.agents, self.agent_picked.emit).open()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        several = len(snapshot.standings) > 1
        if snapshot.hidden:
            headings = Entry("Won", (f"By round {snapshot.told_round:,}", "Now"))
        else:
            headings = Entry("Follow a player" if several else "Player", ("Won", "Regret", "Luck"))
        entries = [
            Entry(
                standing.label,
                _cells(standing, snapshot),
                standing.seat,
                picked=several and player == snapshot.followed.player,
            )
            for player, standing in enumerate(snapshot.standings)
        ]
        if headings != self.ledger.headings.entry:
            self.ledger.setToolTip("" if snapshot.hidden else tooltip(_MEANINGS))
        self.ledger.show_entries(headings, entries)
        agents = len(snapshot.agents)
        limit, fixed = snapshot.mode.agents_limit, snapshot.hidden
        self.add.setVisible(not fixed)
        self.add.setEnabled(not fixed and agents < limit.most)
        is_agent = snapshot.followed_standing.policy is not None
        self.remove.setVisible(not fixed and is_agent and agents > limit.least)


def _cells(standing: Standing, snapshot: Snapshot) -> tuple[str, ...]:
    won, score = snapshot.payout.amount(standing.winnings, 1), standing.score
    if score is None:
        then = float(standing.winnings_curve[snapshot.told_round // standing.stride])
        now = won if standing.as_of_round == snapshot.round else "?"
        return snapshot.payout.amount(then, 1), now
    return won, figure(score.regret, 1), figure(score.luck, 1, signed=True)
