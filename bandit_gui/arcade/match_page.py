"""The warm-up or a match: its play and its ending."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from bandit_engine.arcade.coach import RemarkKind
from bandit_engine.arcade.first_game import GOAL, Ending
from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade import verdict
from bandit_gui.arcade.bank import MachineBank
from bandit_gui.arcade.coins import Purse
from bandit_gui.arcade.heading import PageHeading
from bandit_gui.arcade.page import ArcadePage, set_role
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.play.controller import PlayController
from bandit_gui.teach.coach import CoachPanel
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Stacking, Wrapping

_YOU = 0


class MatchPage(ArcadePage):
    """The simple view's page for the open game, which is a warm-up or a match."""

    review_wanted = Signal(object)  # A round from 1, or None for the review to choose.
    thinking_wanted = Signal()

    def __init__(self, controller: PlayController, record: LadderRecord) -> None:
        super().__init__()
        self._controller, self._record = controller, record
        self._is_started = False  # Whether it shows the open game.
        self.rung: Rung | None = None
        self._has_ended = False

        self.heading = heading = PageHeading()
        self.face, self.title, self.subtitle = heading.face, heading.title, heading.subtitle
        self.speech = FittedLabel(18, lines=3)
        self.speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speech.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bank = MachineBank(self.pull)
        self.count = label(role="title", wrap=True, centred=True)
        self.purse = Purse()
        parts = heading, self.speech, self.bank
        self._hand = boxed(column(self.count, self.purse))
        below = self._hand, self._build_ending()
        body = column(STRETCH, *parts, *below, STRETCH, shares=(1, 0, 0, 1000))
        self.set_body(body, 1100)
        game = partial(Command, Group.GAME)
        pull = partial(game, in_menu=False, help_title="Pull a machine")
        self.set_commands(
            *(pull(f"Pull machine {n}", (str(n),), partial(self.pull, n - 1)) for n in range(1, 6)),
            game("Play again", ("R",), self.again.click, self.again.isVisible),
            game("Next opponent", ("N",), self.onward.click, self.onward.isVisible),
            game("Review", ("V",), self.review.click, self.review.isVisible),
            game("How did it think?", ("H",), self.thinking.click, self.thinking.isVisible),
        )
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
        super().fit()
        self.bank.setMaximumHeight(max(scaled(470), self.width() // 4))
        self.heading.fit(self.width())

    def start(self) -> None:
        """Show the controller's game, which is a warm-up or a match."""
        self._is_started, self.rung, self._has_ended = True, self._controller.rung, False
        self.resume()

    def resume(self) -> None:
        """Come back from a look at earlier rounds."""
        if self._controller.can_inspect():
            self._controller.seek_end()
        self._controller.follow(_YOU)
        self.bank.machines[0].setFocus()

    def leave(self) -> None:
        self._is_started = False

    def pull(self, machine: int) -> None:
        self._controller.settle()
        if not self.is_over:
            self._controller.pull(machine)

    def _build_ending(self) -> QWidget:
        self.reasons = [label(role="body", wrap=True) for _ in range(3)]
        self.tally = label(role="muted", wrap=True)
        self.coach = CoachPanel()
        # Or its advice to try a machine looks foolish beside that machine's true chance.
        self._caveat = label("The coach goes only by what you had seen then.", "muted", wrap=True)
        remarks = cast(QBoxLayout, self.coach.layout())
        remarks.addWidget(self._caveat)
        remarks.addStretch(1)
        self.coach.round_chosen.connect(self.review_wanted.emit)
        heading = label("Choices and luck", "heading")
        told = column(
            heading, *self.reasons, self.tally, STRETCH, spacing=6, margins=self.coach.MARGINS
        )
        both = Stacking(told, self.coach, below=600, shares=(1, 1), spacing=0)
        self.again, self.onward = Button(""), Button("")
        self.thinking = Button("How did it think?", self.thinking_wanted.emit, tip="Key: H")
        self.review = Button("Review", partial(self.review_wanted.emit, None), tip="Key: V")
        self.lesson = Button("Take the first lesson")
        buttons = self.again, self.onward, self.review, self.thinking, self.lesson
        for button in buttons:
            button.setObjectName("large")
        self.onward.setToolTip("Key: N")
        self.ending = boxed(column(both, Wrapping(STRETCH, *buttons, STRETCH), spacing=2))
        return self.ending

    def _spend_coin(self, machine: int, outcome: Snapshot) -> None:
        if self._is_started:
            self.bank.start_reels(machine, outcome)
            self._show_hand(outcome.round)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        # A teaching tool is used with the full controls, and leaves parts of a snapshot out.
        controller = self._controller
        if not self._is_started or controller.tool is not NO_TOOL or not controller.is_arcade_game:
            return
        over = self.is_over
        if (snapshot.round < snapshot.last_round and over) or snapshot.followed.player != _YOU:
            return  # Another page is looking back.
        result = (controller.match_result() or controller.warm_up_result()) if over else None
        self.bank.show_snapshot(snapshot, result.chances if result else (), over=over)
        self._show_hand(snapshot.round)
        if result:
            self._show_ending(result)
        else:
            self._show_play(snapshot)
        self.speech.setVisible(not over and self.rung is not None)
        self._hand.setVisible(not over)
        self.ending.setVisible(over)

    def _show_hand(self, spent: int) -> None:
        snapshot = self._controller.snapshot
        left, wins = snapshot.rounds - spent, round(snapshot.standings[_YOU].winnings)
        self.purse.show_coins(left, snapshot.rounds)
        self.count.setText(f"{counted(left, 'coin')} left  ·  {counted(wins, 'win')}")

    def _show_play(self, snapshot: Snapshot) -> None:
        if rung := self.rung:
            yours, theirs = verdict.totals(snapshot)
            self.heading.say(f"You against {rung.name}", rung.character, rung, theirs - yours)
            self._say(verdict.standing(snapshot, rung))
        else:
            self.heading.say(GOAL, "Click a machine to put a coin in, or press its number.")

    def _show_ending(self, result: MatchResult | Ending) -> None:
        rung = self.rung
        if isinstance(result, MatchResult):
            rung, ended = result.rung, result.outcome
            lead = -1 if ended.resigned else ended.lead
            tally, about = self._record.tally(rung), f"Its real name: {verdict.real_name(rung)}"
            if rung.is_perfect:
                about = verdict.progress(tally, ended)
            self.heading.say(verdict.headline(result), about, rung, -lead)
            reasons = verdict.reasons(result)
            record = verdict.record_line(tally, rung)
            self.tally.setText(record and f"Your record: {record}")
        else:
            self.heading.say(result.headline, "Here is how often each machine really wins.")
            reasons, lead = list(result.sentences), 1
        for line, reason in zip(self.reasons, reasons, strict=True):
            line.setText(reason)
        self.tally.setVisible(rung is not None)
        self._offer(moves_on=lead > 0)
        if not self._has_ended:
            self._has_ended = True
            # A newcomer has yet to meet any algorithm.
            remarks = [
                each
                for each in self._controller.remarks()
                if rung or each.kind is not RemarkKind.LIKENESS
            ]
            self.coach.show_remarks(remarks)
            self._caveat.setVisible(any(each.kind.blames for each in remarks))
            announce(self, f"{self.title.text()}. {' '.join(reasons)}")

    def _offer(self, moves_on: bool) -> None:
        rung, following = self.rung, self.next_rung
        self.again.setText("Rematch (R)" if rung else "Play again (R)")
        if following:
            self.onward.setText(f"Next: {following.name}" if rung else "Play an opponent")
        self.onward.setVisible(following is not None)
        self.thinking.setVisible(rung is not None and self._controller.snapshot.last_round > 0)
        self.review.setVisible(self.thinking.isVisibleTo(self.ending))
        self.lesson.setVisible(rung is None)
        set_role(self.onward, "primary" if moves_on else "")
        set_role(self.again, "" if moves_on and following else "primary")

    def _say(self, text: str) -> None:
        if text != self.speech.text():
            self.speech.setText(text)
            announce(self, text)
