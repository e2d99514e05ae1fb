"""Every player's score. A click on a row follows that player."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.play.snapshots import Snapshot, Standing
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own
from bandit_gui.forms.policy_form import PolicyDialog
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import score_figure
from bandit_gui.game.hindsight import regret_definition
from bandit_gui.game.machines.state import brief
from bandit_gui.game.naming_views import SCORE_MEANINGS, naming_scores
from bandit_gui.game.panel import Panel
from bandit_gui.game.slide_plan import Need
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.ledger import Entry, Ledger, ledger_height


class Scoreboard(Panel):
    """The card with each player's winnings, regret and luck, and buttons for the agents."""

    grows = False
    agent_picked = Signal(Policy)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.ledger = Ledger(pickable=True)
        self._explained: object = None
        self.ledger.picked.connect(controller.follow)
        self.add = Button("+ Add an agent", self.ask_for_agent, "quiet")
        self.remove = Button(
            "Remove", controller.remove_followed, "quiet", "Remove the followed agent"
        )
        self.check = Button(
            "Check…", self._ask_to_check, "quiet", "Check whether your policy follows a rule"
        )
        self._footer = boxed(row(self.add, STRETCH, self.check, self.remove))
        self.setLayout(column(self.ledger, self._footer, spacing=1, margins=(8, 7, 8, 6)))

    def fit_lesson(self) -> None:
        self._footer.hide()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def slide_need(self) -> Need:
        height = ledger_height(len(self.controller.snapshot.standings)) + 18
        return Need(height, gives_way=True, in_column=height)

    def ask_for_agent(self) -> None:
        snapshot = self.controller.snapshot
        PolicyDialog(self, snapshot.setting, snapshot.agents, self.agent_picked.emit).open()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        several = len(snapshot.standings) > 1
        words, unit = snapshot.setting.words, snapshot.setting.units.name
        cells = [_cells(standing, snapshot) for standing in snapshot.standings]
        if snapshot.naming:
            titles, *cells = naming_scores(snapshot, snapshot.naming)
            who = "Follow a player" if several and not snapshot.hidden else "Player"
            headings = Entry(who, titles)
        elif snapshot.hidden:
            won = f"{words.winnings} ({unit})" if unit else words.winnings
            headings = Entry(won, (f"By {words.round} {snapshot.told_round:,}", "Now"))
        else:
            who = f"In {unit}" if unit else "Follow a player" if several else "Player"
            luck = () if snapshot.regret_in_hindsight else (words.luck.capitalize(),)
            headings = Entry(who, (words.winnings, "Regret", *luck))
        entries = [
            Entry(
                standing.row_label,
                cells[player],
                standing.style_index,
                picked=several and player == snapshot.followed.player,
            )
            for player, standing in enumerate(snapshot.standings)
        ]
        game = snapshot.hidden, snapshot.setting, snapshot.regret_in_hindsight, not snapshot.naming
        if game != self._explained:
            self._explained = game
            self.ledger.setToolTip("" if snapshot.hidden else tooltip(_meanings(snapshot)))
        self.ledger.show_entries(headings, entries)
        agents = len(snapshot.agents)
        limit, fixed = snapshot.mode.agents_limit, snapshot.hidden
        self.add.setVisible(not fixed)
        self.add.setEnabled(not fixed and agents < limit.most)
        is_agent = snapshot.followed_standing.policy is not None
        self.remove.setVisible(not fixed and is_agent and agents > limit.least)
        self.check.setVisible(not fixed and _own_file(snapshot) is not None)

    def _ask_to_check(self) -> None:
        self.controller.check_asked.emit(_own_file(self.controller.snapshot))


def _own_file(snapshot: Snapshot) -> Path | None:
    """The file of the followed agent, or else of the first that has one. No hand-in counts."""
    policies = snapshot.followed_standing.policy, *snapshot.agents
    return next(
        (each.path for each in policies if is_own(each) and each.path and not each.folder), None
    )


def _meanings(snapshot: Snapshot) -> str:
    if snapshot.naming:
        return SCORE_MEANINGS
    setting, words = snapshot.setting, snapshot.setting.words
    either = setting.units.either
    won = either("the payouts", "the total")
    luck = f"how much {either('more', 'less')} the chosen machines {words.paid} than their means"
    if words.names_outcomes:
        won, more = f"the {words.win}s", either("more", "fewer")
        luck = f"how many {more} {words.win}s there were than the true rates would give"
    lines = [f"{words.winnings}: {won} so far."]
    if snapshot.regret_in_hindsight:
        lines.append(f"Regret: {regret_definition(setting)}, over the same {words.round}s.")
        every, waiting = "Both", "Both"
    else:
        lines.append(
            f"Regret: the sum of each {words.pull}'s gap. It is no measure of skill in one game, "
            f"since a blind guess at the best {words.machine} has none."
        )
        lines.append(f"{words.luck.capitalize()}: {luck}.")
        every, waiting = "All three", "The first and the last"
    if len(setting.kind_names) > 1:
        lines.append(f"A blind agent ignores the {words.visitor}.")
    if setting.units.name:
        lines.append(f"{every} are in {setting.units.name}.")
    if setting.batch > 1:
        lines.append(f"{waiting} count only what has been reported.")
    return "\n".join(lines)


def _cells(standing: Standing, snapshot: Snapshot) -> tuple[str, ...]:
    won, score = (
        _fitted(standing.winnings, snapshot.payout.amount(standing.winnings, 1)),
        standing.score,
    )
    if score is None:
        then = float(standing.winnings_curve[snapshot.told_round // standing.stride])
        now = won if standing.as_of_round == snapshot.round else "?"
        return _fitted(then, snapshot.payout.amount(then, 1)), now
    regret = _fitted(score.regret, score_figure(snapshot, score.regret))
    if (luck := score.luck) is None:
        return won, regret
    return won, regret, _fitted(luck, score_figure(snapshot, luck), signed=True)


def _fitted(value: float, text: str, *, signed: bool = False) -> str:
    """`text`, or a short form of millions, which would leave no room for the players' names."""
    shown = brief(value, 4) if abs(value) >= 1e6 else text
    return f"+{shown}" if signed and value > 0 and shown.strip("0.") else shown
