"""The warm-up or a match: its play, its ending, and a look back at its rounds."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from bandit_engine.arcade.coach import Remark, RemarkKind
from bandit_engine.arcade.first_game import GOAL, Ending
from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade import verdict
from bandit_gui.arcade.bank import MachineBank
from bandit_gui.arcade.coins import Purse
from bandit_gui.arcade.face import Face
from bandit_gui.arcade.page import ArcadePage, set_role
from bandit_gui.arcade.thoughts import thought
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.play.controller import PlayController
from bandit_gui.teach.coach import CoachPanel
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Stacking, Wrapping
from bandit_gui.widgets.sliders import Track

_YOU, _OPPONENT = range(2)


class MatchPage(ArcadePage):
    """The simple view's page for the open game, which is a warm-up or a match."""

    def __init__(self, controller: PlayController, record: LadderRecord) -> None:
        super().__init__()
        self._controller, self._record = controller, record
        self._is_started = False  # Whether it shows the open game.
        self.rung: Rung | None = None
        self._looking_back = False
        self._remarks: list[Remark] = []
        self._has_ended = False

        self.face = Face(84)
        self.title, self.subtitle = label(role="hero", wrap=True), label(role="body", wrap=True)
        words = column(STRETCH, self.title, self.subtitle, STRETCH, spacing=2)
        self.speech = FittedLabel(18, lines=3)
        self.speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speech.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bank = MachineBank(self.pull)
        self.count = label(role="title", wrap=True, centred=True)
        self.purse = Purse()
        parts = row(self.face, words, spacing=16, shares=(0, 1)), self.speech, self.bank
        self._hand = boxed(column(self.count, self.purse))
        below = self._hand, self._build_ending(), self._build_stepper()
        body = column(STRETCH, *parts, *below, STRETCH, shares=(1, 0, 0, 1000))
        self.set_body(body, 1100)
        controller.opened.connect(self.leave)
        controller.changed.connect(self._show_snapshot)
        controller.spin.began.connect(self._spend_coin)
        controller.spin.valueChanged.connect(self.bank.turn_reels)

    @property
    def is_over(self) -> bool:
        snapshot = self._controller.snapshot
        return snapshot.resigned or snapshot.last_round == snapshot.rounds

    @property
    def next_rung(self) -> Rung | None:
        place = RUNGS.index(self.rung) + 1 if self.rung else 0
        return RUNGS[place] if place < len(RUNGS) else None

    def fit(self) -> None:
        """In a narrow window the heading gives way to the machines."""
        super().fit()
        self.bank.setMaximumHeight(max(scaled(470), self.width() // 4))
        roomy = self.width() >= scaled(560)
        self.face.set_least_size(*[84 if roomy else 52] * 2)
        set_role(self.title, "hero" if roomy else "heading")

    def start(self) -> None:
        """Show the controller's game, which is a warm-up or a match."""
        self._is_started, self.rung, self._has_ended = True, self._controller.rung, False
        self.show_present()

    def leave(self) -> None:
        self._is_started = False

    def pull(self, machine: int) -> None:
        self._controller.settle()
        if not self.is_over:
            self._controller.pull(machine)

    def show_present(self) -> None:
        self._looking_back = False
        if self._controller.can_inspect():
            self._controller.seek_end()
        self._controller.follow(_YOU)
        self.bank.machines[0].setFocus()

    def show_thinking(self) -> None:
        self._look_back(_OPPONENT, 0)

    def _build_ending(self) -> QWidget:
        self.reasons = [label(role="body", wrap=True) for _ in range(3)]
        self.tally = label(role="muted", wrap=True)
        self.coach = CoachPanel()
        # Or its advice to try a machine looks foolish beside that machine's true chance.
        self._caveat = label("The coach goes only by what you had seen then.", "muted", wrap=True)
        remarks = cast(QBoxLayout, self.coach.layout())
        remarks.addWidget(self._caveat)
        remarks.addStretch(1)
        self.coach.round_chosen.connect(self._show_remark)
        heading = label("Choices and luck", "heading")
        told = column(
            heading, *self.reasons, self.tally, STRETCH, spacing=6, margins=self.coach.MARGINS
        )
        both = Stacking(told, self.coach, below=600, shares=(1, 1), spacing=0)
        self.again, self.onward = Button(""), Button("")
        self.thinking = Button("How did it think?", self.show_thinking, tip="Key: H")
        self.lesson = Button("Take the first lesson")
        buttons = self.again, self.onward, self.thinking, self.lesson
        for button in buttons:
            button.setObjectName("large")
        self.onward.setToolTip("Key: N")
        self.ending = boxed(column(both, Wrapping(STRETCH, *buttons, STRETCH), spacing=2))
        return self.ending

    def _build_stepper(self) -> QWidget:
        controller = self._controller
        self.rounds = Track("Round", 1)
        self.rounds.valueChanged.connect(self._scrub)
        back = IconButton("back", "Step back", controller.step_back, 42)
        step = IconButton("step", "Step", controller.step, 42)
        self.way_back = Button("Back to the result", self.show_present, "primary", "Key: Esc")
        self.workings = Button("Show the workings")
        for button in (self.way_back, self.workings):
            button.setObjectName("large")
        ways = Wrapping(STRETCH, self.way_back, self.workings, STRETCH)
        self.stepper = boxed(column(row(back, self.rounds, step, margins=(20, 0, 20, 0)), ways))
        return self.stepper

    def _spend_coin(self, machine: int, outcome: Snapshot) -> None:
        if self._is_started:
            self.bank.start_reels(machine, outcome)
            self._show_hand(outcome.round)

    def _scrub(self, round_number: int) -> None:
        if round_number != self._controller.snapshot.round:
            self._controller.seek(round_number)

    def _show_remark(self, round_number: int) -> None:
        self._look_back(_YOU, round_number - 1)

    def _look_back(self, player: int, round_number: int) -> None:
        self._looking_back = True
        self._controller.follow(player)
        self._controller.seek(round_number)
        self.rounds.setFocus()

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        # A teaching tool is used with the full controls, and leaves parts of a snapshot out.
        controller = self._controller
        if not self._is_started or controller.tool is not NO_TOOL or not controller.is_arcade_game:
            return
        over, elsewhere = self.is_over, snapshot.round < snapshot.last_round
        back = over and (self._looking_back or elsewhere or snapshot.followed.player != _YOU)
        result = None
        if over and not back:
            result = controller.match_result() or controller.warm_up_result()
        self.bank.show_snapshot(snapshot, result.chances if result else (), over=over)
        self._show_hand(snapshot.round)
        if back:
            self._show_past(snapshot)
        elif result:
            self._show_ending(result)
        else:
            self._show_play(snapshot)
        self.face.setVisible(self.rung is not None)
        side = Qt.AlignmentFlag.AlignLeft if self.rung else Qt.AlignmentFlag.AlignHCenter
        self.title.setAlignment(side)
        self.subtitle.setAlignment(side)
        self.speech.setVisible(back or (not over and self.rung is not None))
        self._hand.setVisible(not over)
        self.ending.setVisible(over and not back)
        self.stepper.setVisible(back)

    def _show_hand(self, spent: int) -> None:
        snapshot = self._controller.snapshot
        left, wins = snapshot.rounds - spent, round(snapshot.standings[_YOU].winnings)
        self.purse.show_coins(left, snapshot.rounds)
        self.count.setText(f"{counted(left, 'coin')} left  ·  {counted(wins, 'win')}")

    def _show_play(self, snapshot: Snapshot) -> None:
        if rung := self.rung:
            yours, theirs = verdict.totals(snapshot)
            self.face.show_rung(rung, theirs - yours)
            self._head(f"You against {rung.name}", rung.character)
            self._say(verdict.standing(snapshot, rung))
        else:
            self._head(GOAL, "Click a machine to put a coin in, or press its number.")

    def _show_ending(self, result: MatchResult | Ending) -> None:
        rung = self.rung
        if isinstance(result, MatchResult):
            rung, ended = result.rung, result.outcome
            lead = -1 if ended.resigned else ended.lead
            self.face.show_rung(rung, -lead)
            tally, about = self._record.tally(rung), f"Its real name: {verdict.real_name(rung)}"
            if rung.is_perfect:
                about = verdict.progress(tally, ended)
            self._head(verdict.headline(result), about)
            reasons = verdict.reasons(result)
            record = verdict.record_line(tally, rung)
            self.tally.setText(record and f"Your record: {record}")
        else:
            self._head(result.headline, "Here is how often each machine really wins.")
            reasons, lead = list(result.sentences), 1
        for line, reason in zip(self.reasons, reasons, strict=True):
            line.setText(reason)
        self.tally.setVisible(rung is not None)
        self._offer(moves_on=lead > 0)
        if not self._has_ended:
            self._has_ended = True
            # A newcomer has yet to meet any algorithm.
            remarks = self._controller.remarks()
            self._remarks = [
                each for each in remarks if rung or each.kind is not RemarkKind.LIKENESS
            ]
            self.coach.show_remarks(self._remarks)
            self._caveat.setVisible(any(each.kind.blames for each in self._remarks))
            announce(self, f"{self.title.text()}. {' '.join(reasons)}")

    def _offer(self, moves_on: bool) -> None:
        rung, following = self.rung, self.next_rung
        self.again.setText("Rematch (R)" if rung else "Play again (R)")
        if following:
            self.onward.setText(f"Next: {following.name}" if rung else "Play an opponent")
        self.onward.setVisible(following is not None)
        self.thinking.setVisible(rung is not None and self._controller.snapshot.last_round > 0)
        self.lesson.setVisible(rung is None)
        set_role(self.onward, "primary" if moves_on else "")
        set_role(self.again, "" if moves_on and following else "primary")

    def _show_past(self, snapshot: Snapshot) -> None:
        seen, now, rung = snapshot.followed, snapshot.round, self.rung
        is_done = now == snapshot.last_round
        where = "The end" if is_done else f"Round {now + 1} of {snapshot.rounds}"
        if rung and seen.player == _OPPONENT:
            self.face.show_rung(rung)
            self._head(f"How {rung.name} thought", f"{where}. These are its pulls, not yours.")
            speech = "" if is_done else thought(rung, snapshot)
        else:
            self._head("What you knew then", where)
            speech = "" if is_done else f"You pulled machine {seen.choices[now] + 1} next."
            speech = " ".join(r.text for r in self._remarks if r.round == now + 1) or speech
        wins = counted(round(snapshot.followed_standing.winnings), "win")
        self._say(f"That made {wins} from {counted(now, 'coin')}." if is_done else speech)
        self.workings.setVisible(seen.player == _OPPONENT)
        self.rounds.blockSignals(True)
        self.rounds.setMaximum(snapshot.last_round)
        self.rounds.setValue(now)
        self.rounds.blockSignals(False)

    def _head(self, title: str, subtitle: str) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)

    def _say(self, text: str) -> None:
        if text != self.speech.text():
            self.speech.setText(text)
            announce(self, text)
