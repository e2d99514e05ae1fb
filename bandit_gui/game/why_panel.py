""" "Why this machine?" for an agent, and what to do next for a person."""

from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import counted, figure
from bandit_engine.play.snapshots import REPORT_EVERY, Snapshot
from bandit_engine.setups import Mode
from bandit_gui.game.controller import Controller
from bandit_gui.game.panel import Panel
from bandit_gui.widgets.controls import Button, FittedLabel, column, row
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.formula import Formula


class WhyPanel(Panel):
    grows = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.title = FittedLabel(16, bold=True)
        self.formula = Formula(200, 52, 19)
        self.sentence = FittedLabel(14, lines=4)
        self.resign = Button(
            "Resign", self._ask_to_resign, "chip", "End the duel and see the truth"
        )
        self.resign.setCheckable(False)
        heading = row(self.title, self.resign)
        self.setLayout(
            column(heading, self.formula, self.sentence, spacing=4, margins=self.MARGINS)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def fit_lesson(self) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        seen = snapshot.followed
        if seen.explanation and seen.next_choice is not None:
            title, sentence = f"Why machine {seen.next_choice + 1} next?", seen.explanation.sentence
        else:
            title, sentence = _guidance(snapshot)
        self.title.setText(title)
        self.sentence.setText(sentence)
        self.sentence.set_lines(4 if seen.explanation else 7)
        self.formula.set_tex(seen.explanation.formula if seen.explanation else "")
        self.formula.setVisible(seen.explanation is not None)
        self.resign.setVisible(snapshot.hidden)

    def _ask_to_resign(self) -> None:
        ask(self, "Resign this duel and see the truth?", "Resign", self.controller.resign)


def _guidance(snapshot: Snapshot) -> tuple[str, str]:
    count = len(snapshot.names)
    keys = "press 1 or 2" if count == 2 else f"press 1 to {min(count, 9)}"
    if count > 9:
        keys += ", or 0 for machine 10"
    how = f"Click a machine to pull it, or {keys}."
    if snapshot.hidden:
        return "Your move", (
            f"{how} Win the most in {counted(snapshot.rounds, 'pull')}.\n\n"
            "The machines are hidden and shuffled, and everyone is dealt the same payouts. "
            f"You hear your opponents' totals every {REPORT_EVERY} rounds."
        )
    if snapshot.round == snapshot.rounds:
        return "The game is over", _summary(snapshot)
    if snapshot.round < snapshot.last_round:
        machine = snapshot.followed.choices[snapshot.round : snapshot.round + 1] + 1
        past = f"The next pull was machine {machine[0]}. " if len(machine) else ""
        if snapshot.mode is Mode.DUEL:
            return "The duel, replayed", f"{past}Pick an opponent below to see its reasons."
        return "Looking back", (
            f"{past}Step forward to see it again, or pull a different machine to replace what "
            "came after. Undo brings it back."
        )
    if snapshot.mode is Mode.DUEL:
        return "Resigned here", _summary(snapshot)
    return "Your move", (
        f"{how} Each pays at its own unknown rate. Can you find the best?\n\n"
        "Practice is open-book: your regret, what you lose by not pulling the best machine, "
        "gives the gaps away. For a blind game, try a duel."
    )


def _summary(snapshot: Snapshot) -> str:
    standing = snapshot.followed_standing
    assert standing.score is not None
    pulls, luck = snapshot.followed.pulls, standing.score.luck
    expected = standing.winnings + standing.score.realised_regret
    return (
        f"In {counted(int(pulls.sum()), 'round')} the best machine pays {figure(expected, 1)} on "
        f"average. {standing.short_label} won {figure(standing.winnings, 1)}: choices cost "
        f"{figure(standing.score.regret, 1)} in regret, and luck "
        f"{'took' if luck < 0 else 'added'} {figure(abs(luck), 1)}.\n\n"
        "Drag along the timeline to look back at any round."
    )
