"""Every player's score. A click on a row follows that player."""

from collections.abc import Callable
from functools import partial

from bandit_engine.base.wording import figure
from bandit_engine.play.snapshots import Snapshot, Standing
from bandit_engine.policies import Policy
from bandit_engine.world.payouts import Payout
from bandit_gui.forms.policy_form import PolicyDialog
from bandit_gui.game.controller import Controller
from bandit_gui.game.seats import seat_of
from bandit_gui.widgets.controls import STRETCH, Button, Card, boxed, column, row, tooltip
from bandit_gui.widgets.ledger import Entry, Ledger

_MEANINGS = (
    "Won: the payouts so far.\n"
    "Regret: what the choices cost, the sum of gap × pulls.\n"
    "Luck: how much more the chosen machines paid than their means."
)


def winnings_text(winnings: float, payout: Payout) -> str:
    return payout.amount(winnings, 1)


class Scoreboard(Card):
    def __init__(
        self, controller: Controller, add: Callable[[Policy], object] | None = None
    ) -> None:
        """`add` seats a new agent. Without it, the players are fixed."""
        super().__init__()
        self._seat = add
        self._controller = controller
        self.ledger = Ledger(pickable=True)
        self.ledger.picked.connect(controller.follow)
        self.add = Button("+ Add an agent", self.ask_for_agent, "quiet")
        self.remove = Button("Remove", self._remove, "quiet", "Remove the followed agent")
        footer = boxed(row(self.add, STRETCH, self.remove))
        self.setLayout(column(self.ledger, footer, spacing=1, margins=(8, 7, 8, 6)))
        footer.setVisible(add is not None)
        controller.changed.connect(self._show_snapshot)

    def can_add(self) -> bool:
        setup = self._controller.game.setup
        return not self._controller.game.hidden and len(setup.agents) < setup.mode.agents_limit.most

    def ask_for_agent(self) -> None:
        assert self._seat is not None
        game = self._controller.game
        setting = game.deck.setting
        PolicyDialog(self, setting, game.setup.agents, self._seat).open()

    def _remove(self) -> None:
        controller = self._controller
        controller.try_change(partial(controller.game.remove_agent, controller.followed))

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        several = len(snapshot.standings) > 1
        if snapshot.hidden:
            headings = Entry("Won", (f"By round {snapshot.told_round:,}", "Now"))
        else:
            headings = Entry("Follow a player" if several else "Player", ("Won", "Regret", "Luck"))
        entries = [
            Entry(
                standing.label,
                _cells(standing, snapshot),
                seat_of(snapshot, player),
                picked=several and player == snapshot.followed.player,
            )
            for player, standing in enumerate(snapshot.standings)
        ]
        if headings != self.ledger.headings.entry:
            self.ledger.setToolTip("" if snapshot.hidden else tooltip(_MEANINGS))
        self.ledger.show_entries(headings, entries)
        agents = len(snapshot.standings) - snapshot.mode.has_person
        limit, fixed = snapshot.mode.agents_limit, snapshot.hidden
        self.add.setVisible(not fixed)
        self.add.setEnabled(self.can_add())
        is_agent = snapshot.followed_standing.policy is not None
        self.remove.setVisible(not fixed and is_agent and agents > limit.least)


def _cells(standing: Standing, snapshot: Snapshot) -> tuple[str, ...]:
    won, score = winnings_text(standing.winnings, snapshot.payout), standing.score
    if score is None:
        then = float(standing.winnings_curve[snapshot.told_round // standing.stride])
        now = won if standing.as_of_round == snapshot.round else "?"
        return winnings_text(then, snapshot.payout), now
    return won, figure(score.regret, 1), figure(score.luck, 1, signed=True)
