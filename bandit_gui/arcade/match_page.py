"""The warm-up or a match: its play and its ending."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.coach import RemarkKind
from bandit_engine.arcade.first_game import GOAL, Ending
from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.arcade.sets import MatchSet, SetState
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade import verdict
from bandit_gui.arcade.bank import MachineBank
from bandit_gui.arcade.celebration import Confetti, Prize, Triumph
from bandit_gui.arcade.coins import Purse
from bandit_gui.arcade.ending import EndingPanel
from bandit_gui.arcade.heading import PageHeading
from bandit_gui.arcade.page import ArcadePage
from bandit_gui.arcade.pour import COLD_AFTER, Pour, losses_in_a_row, settled_machine
from bandit_gui.arcade.race import Race
from bandit_gui.arcade.set_board import SetBoard
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.play.controller import PlayController
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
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
        self._has_ended = self._saw_it_played = False

        self.heading = heading = PageHeading()
        self.face, self.title, self.subtitle = heading.face, heading.title, heading.subtitle
        self.prize, self.board = Prize(), SetBoard()
        self.speech = FittedLabel(17, lines=2)
        self.speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speech.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bank = MachineBank(self.pull)
        self.count = label(role="title", centred=True)
        self.purse, self.race = Purse(), Race()
        self.pour = Pour(self, controller)
        stops = f"They stop if it loses {COLD_AFTER} in a row. Any machine's key stops them too."
        self.the_rest = Button("", self.pour.toggle, tip=stops)
        in_hand = Wrapping(STRETCH, self.count, self.the_rest, STRETCH, spacing=16)
        self._hand = boxed(column(in_hand, self.purse, self.race))
        self.ending = ending = EndingPanel()
        self.coach, self.again, self.onward = ending.coach, ending.again, ending.onward
        self.review, self.thinking, self.lesson = ending.review, ending.thinking, ending.lesson
        top = Stacking(row(heading, self.prize, shares=(1,)), self.board, below=700, shares=(1,))
        parts = top, self.speech, self.bank, self._hand, ending
        self.set_body(column(STRETCH, *parts, STRETCH, shares=(1, 0, 0, 1000)), 1100)
        self.confetti = Confetti(self)

        game = partial(Command, Group.GAME)
        pull = partial(game, in_menu=False, help_title="Pull a machine")
        self.set_commands(
            *(pull(f"Pull machine {n}", (str(n),), partial(self.pull, n - 1)) for n in range(1, 6)),
            game("Put in the rest", ("A",), self.pour.toggle, self.race.isVisible, in_menu=False),
            game("Play again", ("R",), self.again.click, self.again.isVisible),
            game("Next opponent", ("N",), self.onward.click, self.onward.isVisible),
            game("Review", ("V",), self.review.click, self.review.isVisible),
            game("How did it think?", ("H",), self.thinking.click, self.thinking.isVisible),
        )
        self.coach.round_chosen.connect(self.review_wanted.emit)
        self.review.clicked.connect(lambda: self.review_wanted.emit(None))
        self.thinking.clicked.connect(lambda: self.thinking_wanted.emit())
        self.pour.changed.connect(lambda: self._show_snapshot(controller.snapshot))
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
        self._is_started, self.rung = True, self._controller.rung
        self._has_ended = self._saw_it_played = False
        self.resume()

    def resume(self) -> None:
        """Come back from a look at earlier rounds."""
        if self._controller.can_inspect():
            self._controller.seek_end()
        self._controller.follow(_YOU)
        self.bank.machines[0].setFocus()

    def leave(self) -> None:
        self._is_started = False
        self.confetti.clear()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pour.halt()
        self.confetti.clear()

    def pull(self, machine: int) -> None:
        self._controller.settle()
        self.pour.halt()
        if not self.is_over:
            self._controller.pull(machine)

    def _spend_coin(self, machine: int, outcome: Snapshot) -> None:
        if self._is_started:
            self.bank.start_reels(machine, outcome)
            self._show_hand(outcome)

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
        self._show_hand(snapshot)
        if result:
            self._show_ending(result)
        else:
            self._show_play(snapshot)
        self.speech.setVisible(not over and self.rung is not None)
        self._hand.setVisible(not over)
        self.ending.setVisible(over)

    def _show_hand(self, latest: Snapshot) -> None:
        """Spend the coins of the `latest` snapshot, but tell no payout whose reels still turn."""
        snapshot = self._controller.snapshot
        left, wins = snapshot.rounds - latest.round, round(snapshot.standings[_YOU].winnings)
        self.purse.setVisible(self.rung is None)
        self.race.setVisible(self.rung is not None)
        # As tall as the offer, or the machines would jump under the pointer when it comes.
        self.count.setMinimumHeight(self.the_rest.sizeHint().height())
        if not self.rung:
            self.the_rest.hide()
            self.purse.show_coins(left, snapshot.rounds)
            self.count.setText(f"{counted(left, 'coin')} left  ·  {counted(wins, 'win')}")
            return
        self.count.setText(f"{counted(left, 'coin')} left")
        self.race.show_race(snapshot, self.rung, latest.round)
        machine, is_pouring = settled_machine(latest), self.pour.isActive()
        if machine is not None:
            offer = f"Put the rest in machine {machine + 1}"
            self.the_rest.setText(f"{'Stop the coins' if is_pouring else offer} (A)")
        self.the_rest.setVisible(machine is not None and (is_pouring or left > 1))

    def _show_play(self, snapshot: Snapshot) -> None:
        self._saw_it_played = True
        self.prize.show_triumph(None)
        if not (rung := self.rung):
            self.heading.say(GOAL, "Click a machine to put a coin in, or press its number.")
            self._show_set(None)
            return
        played = self._record.open_set(rung) if self._controller.counts_in(self._record) else None
        about = f"{rung.character}\n{verdict.which_match(played)}." if played else ""
        yours, theirs = verdict.totals(snapshot)
        title = f"You against {rung.name}"
        self.heading.say(title, about or verdict.DOES_NOT_COUNT, rung, theirs - yours)
        self._show_set(played)
        speech = verdict.standing(snapshot, rung)
        if self.pour.went_cold_at == snapshot.round:
            losses = losses_in_a_row(snapshot)
            speech = f"That made {losses} losses in a row, so the coins have stopped. Your move."
        if speech != self.speech.text():
            self.speech.setText(speech)
            announce(self, speech)

    def _show_ending(self, result: MatchResult | Ending) -> None:
        played, triumph = None, None
        if isinstance(result, MatchResult):
            played = self._record.set_ending_with(result.rung, result.outcome)
            state = played.state if played else SetState.OPEN
            lead = {SetState.WON: 1, SetState.LOST: -1}.get(state, result.outcome.lead)
            if lead > 0 and not result.outcome.resigned:
                triumph = Triumph.SET if state is SetState.WON else Triumph.MATCH
            self.heading.say(*verdict.heading(result, played), result.rung, -lead)
            self.ending.show_match(result, played, self.next_rung)
        else:
            self.heading.say(result.headline, "Here is how often each machine really wins.")
            self.ending.show_warm_up(result)
        self.prize.show_triumph(triumph)
        self._show_set(played)
        if self._has_ended:
            return
        self._has_ended = True
        remarks = self._controller.remarks()
        # A newcomer has yet to meet any algorithm.
        self.ending.show_remarks(
            [each for each in remarks if self.rung or each.kind is not RemarkKind.LIKENESS]
        )
        announce(self, f"{self.title.text()}. {self.subtitle.text()} {self.ending.in_words()}")
        if triumph and self._saw_it_played and self.isVisible():
            self.confetti.throw(triumph)

    def _show_set(self, played: MatchSet | None) -> None:
        if played:
            self.board.show_set(played, in_play=not self.is_over)
        self.board.setVisible(played is not None)
