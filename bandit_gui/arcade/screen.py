"""The Play screen's game in the simple view: the warm-up, the ladder and its matches."""

from functools import partial

from PySide6.QtCore import Qt, Signal

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import RUNGS, Rung, match
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.base.errors import InputError
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.world.streams import fresh_seed
from bandit_gui.arcade.ladder import Ladder
from bandit_gui.arcade.match_page import MatchPage
from bandit_gui.game.controller import NO_TOOL
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.services.unsaved import declare_work, try_keeping
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.files import Use, ask_to_save, reporting
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping


class ArcadeScreen(Screen):
    """The simple view: the Play screen's game on a MatchPage, or the ladder of opponents."""

    controls_wanted = Signal(bool)  # True if that is to be remembered.
    lesson_wanted = Signal()

    def __init__(self, play: PlayScreen, settings: Preferences) -> None:
        super().__init__()
        self._play, self._controller = play, play.controller
        self.record = LadderRecord(settings.home / "ladder.json")
        # First, so that the table finds a match in the record as soon as it has ended.
        self._controller.changed.connect(self._note_result)
        # A crash while the last reels turn must not lose the match.
        self._controller.spin.began.connect(lambda _, outcome: self._record_if_ended(outcome))
        declare_work(
            self,
            partial(
                try_keeping,
                self.record.keep,
                "Your record against the opponents",
                self._ask_to_save_record,
            ),
        )
        self.table, self.ladder = MatchPage(self._controller, self.record), Ladder(self._choose)
        self.setLayout(column(self.table, self.ladder, margins=[GUTTER] * 4))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.table.hide()

        self.pages = SegmentedControl(["Warm-up", "Opponents"])
        self.pages.chosen.connect(self._choose_page)
        self.resign = Button("Resign", self._ask_to_resign)
        self.resign.hide()
        self.controls = Button("Show all controls", partial(self.controls_wanted.emit, True))
        self.toolbar.setLayout(Wrapping(self.pages, STRETCH, self.resign, self.controls))
        self.table.again.clicked.connect(lambda: self._start(self.table.rung))
        self.table.onward.clicked.connect(lambda: self._start(self.table.next_rung))
        self.table.lesson.clicked.connect(self.lesson_wanted)
        self.table.workings.clicked.connect(lambda: self.controls_wanted.emit(False))
        self.commands = self._own_commands()
        bind_keys(self, self.commands)

    def pause(self) -> None:
        self._controller.pause()

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        if in_front:
            self.controls_wanted.emit(False)
            self._play.take_policy(policy, in_front=True)

    def show_match(self) -> None:
        """Show the MatchPage. The open game must be a warm-up or a match."""
        if self._controller.tool is not NO_TOOL:
            self._controller.use(NO_TOOL)
        self.ladder.hide()
        self.table.show()
        self.table.start()
        self.pages.select(int(self.table.rung is not None))

    def show_ladder(self) -> None:
        self.pause()
        self.record.refresh()
        self.ladder.show_record(self.record, self._rung_in_play())
        self.ladder.show()
        self.ladder.suggested.setFocus()
        self.table.hide()
        self.resign.hide()
        self.pages.select(1)

    def show_warm_up(self) -> None:
        if self._controller.is_warm_up:
            self.show_match()
        else:
            self._start(None)

    def has_played(self) -> bool:
        return any(self.record.tally(rung).played for rung in RUNGS)

    def _own_commands(self) -> list[Command]:
        table, controller, game = self.table, self._controller, partial(Command, Group.GAME)
        pull = partial(game, enabled=table.isVisible, in_menu=False, help_title="Pull a machine")
        move = partial(Command, Group.ROUNDS, enabled=table.stepper.isVisible)
        return [
            *(
                pull(f"Pull machine {n}", (str(n),), partial(table.pull, n - 1))
                for n in range(1, 6)
            ),
            game("Play again", ("R",), table.again.click, self._shows_an_ending),
            game("Next opponent", ("N",), table.onward.click, table.onward.isVisible),
            game("How did it think?", ("H",), self._toggle_thinking, self._can_look_back),
            game("New game…", ("Ctrl+N",), self._play.ask_for_new_game),
            game("Forget the record…", (), self._ask_to_forget, self.has_played),
            move("Step", ("Right", "PgDown"), controller.step),
            move("Step back", ("Left", "PgUp"), controller.step_back),
            *self._play.files.opening_commands(self.controls),
        ]

    def _shows_an_ending(self) -> bool:
        return self.table.isVisible() and self.table.is_over

    def _can_look_back(self) -> bool:
        return self.table.thinking.isVisible() or self.table.stepper.isVisible()

    def _toggle_thinking(self) -> None:
        if self.table.stepper.isVisible():
            self.table.show_present()
        else:
            self.table.show_thinking()

    def _rung_in_play(self) -> Rung | None:
        return None if self._controller.can_inspect() else self._controller.rung

    def _choose_page(self, index: int) -> None:
        if index:
            self.show_ladder()
        else:  # Leaving a match may yet be called off.
            self.pages.select(int(self.table.isHidden() or self.table.rung is not None))
            self.show_warm_up()

    def _choose(self, rung: Rung) -> None:
        if rung == self._rung_in_play():
            self.show_match()
        else:
            self._start(rung)

    def _start(self, rung: Rung | None) -> None:
        setup = match(rung, fresh_seed()) if rung else first_game(fresh_seed())
        self._controller.start(setup)

    def _note_result(self, snapshot: Snapshot) -> None:
        self.resign.setVisible(snapshot.hidden and not self.table.isHidden())
        self.resign.setEnabled(snapshot.round > 0)  # Until then, leaving costs nothing.
        self._record_if_ended(snapshot)

    def _record_if_ended(self, snapshot: Snapshot) -> None:
        ended = snapshot.resigned or snapshot.last_round == snapshot.rounds
        if ended and snapshot.last_round and snapshot.round == snapshot.last_round:
            try:
                self._controller.note_match_in(self.record)
            except InputError as error:
                tell(self, Notice(f"Your record could not be kept. {error}"))

    def _ask_to_save_record(self, then: Use) -> None:
        ask_to_save(self, "Save the record", "ladder.json", self.record.content, then)

    def _ask_to_resign(self) -> None:
        self.pause()
        ask(self, "Resign this match? It goes on your record.", "Resign", self._controller.resign)

    def _ask_to_forget(self) -> None:
        def forget() -> None:
            reporting(self, self.record.reset)
            self.show_ladder()

        ask(self, "Forget every match against every opponent?", "Forget", forget)
