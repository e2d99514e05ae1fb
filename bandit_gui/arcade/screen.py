"""The Play screen's game in the simple view: the warm-up, the ladder and its matches."""

from functools import cached_property, partial
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import Rung, match
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.base.errors import InputError
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.world.streams import fresh_seed
from bandit_gui.arcade.ladder import Ladder
from bandit_gui.arcade.match_page import MatchPage
from bandit_gui.arcade.page import ArcadePage
from bandit_gui.arcade.puzzle_page import PuzzlePage
from bandit_gui.arcade.review_page import ReviewPage
from bandit_gui.arcade.thinking_page import ThinkingPage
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

AnyPage = TypeVar("AnyPage", bound=ArcadePage)


class ArcadeScreen(Screen):
    """The simple view: the Play screen's game on a MatchPage, or the ladder of opponents."""

    controls_wanted = Signal(bool)  # True if that is to be remembered.
    lesson_wanted = Signal(str)  # A built-in lesson's name.

    def __init__(self, play: PlayScreen, settings: Preferences) -> None:
        super().__init__()
        self._play, self._controller = play, play.controller
        self._home = settings.home
        self.record = LadderRecord(settings.home / "ladder.json")
        # First, so that the table finds a match in the record as soon as it has ended.
        self._controller.changed.connect(self._note_snapshot)
        # A crash while the reels turn must not take the pull back.
        self._controller.spin.began.connect(lambda _, outcome: self._update_record(outcome))
        declare_work(
            self,
            partial(
                try_keeping,
                self.record.keep,
                "Your record against the opponents",
                self._ask_to_save_record,
            ),
        )
        self.table, self.ladder = MatchPage(self._controller, self.record), Ladder(self.take_on)
        self._all_pages: list[ArcadePage] = [self.table, self.ladder]
        self._column = column(*self._all_pages, margins=[GUTTER] * 4)
        self.setLayout(self._column)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.pages = SegmentedControl(["Warm-up", "Opponents", "Puzzles"])
        self.pages.chosen.connect(self._choose_page)
        self.pages.buttons[2].hide()  # A newcomer's first screen has enough on it.
        self.resign = Button("Resign", self._ask_to_resign)
        self.resign.hide()
        self.controls = Button("Show all controls", partial(self.controls_wanted.emit, True))
        self.toolbar.setLayout(Wrapping(self.pages, STRETCH, self.resign, self.controls))
        self.table.again.clicked.connect(lambda: self._start(self.table.rung))
        self.table.onward.clicked.connect(lambda: self._start(self.table.next_rung))
        self.table.lesson.clicked.connect(lambda: self.lesson_wanted.emit("explore"))
        self.table.review_wanted.connect(self._show_review)
        self.table.thinking_wanted.connect(self._show_thinking)
        self._own_commands = [
            Command(Group.GAME, "New game…", ("Ctrl+N",), play.ask_for_new_game),
            Command(
                Group.GAME,
                "Forget the record…",
                (),
                self._ask_to_forget,
                self._has_record,
                section=2,
            ),
            *play.files.opening_commands(self.controls),
        ]
        bind_keys(self, self._own_commands)
        self._turn_to(self.ladder)

    @cached_property
    def review(self) -> ReviewPage:
        page = self._add_page(ReviewPage(self._controller))
        page.closed.connect(self.leave_look_back)
        return page

    @cached_property
    def thinking(self) -> ThinkingPage:
        page = self._add_page(ThinkingPage(self._controller))
        page.closed.connect(self.leave_look_back)
        page.workings_wanted.connect(lambda: self.controls_wanted.emit(False))
        page.lesson_wanted.connect(self.lesson_wanted)
        return page

    @cached_property
    def puzzles(self) -> PuzzlePage:
        page = self._add_page(PuzzlePage(self._home))
        page.lesson_wanted.connect(self.lesson_wanted)
        return page

    def shows_scene(self) -> bool:
        return not self.table.isHidden()

    @property
    def is_looking_back(self) -> bool:
        return isinstance(self._page, ReviewPage | ThinkingPage)

    def leave_look_back(self) -> None:
        self._turn_to(self.table)
        self.table.resume()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._catch_up()
        return super().event(event)

    def offer_puzzles(self) -> None:
        self.pages.buttons[2].show()

    def pause(self) -> None:
        self.table.pour.halt()
        self._controller.pause()

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        if in_front:
            self.controls_wanted.emit(False)
            self._play.take_policy(policy, in_front=True)

    def show_match(self) -> None:
        """Show the MatchPage. The open game must be a warm-up or a match."""
        if self._controller.tool is not NO_TOOL:
            self._controller.use(NO_TOOL)
        self._turn_to(self.table)
        self.table.start()
        QTimer.singleShot(0, self, self._catch_up)  # The first snapshot may still be going round.

    def show_ladder(self) -> None:
        self.pause()
        self.offer_puzzles()
        self.record.refresh()
        self.ladder.show_record(self.record, self._rung_in_play())
        self._turn_to(self.ladder)
        self.ladder.suggested.setFocus()

    def show_warm_up(self) -> None:
        if self._controller.is_warm_up:
            self.show_match()
        else:
            self._start(None)

    def take_on(self, rung: Rung) -> None:
        if rung == self._rung_in_play():
            self.show_match()
        else:
            self._start(rung)

    def has_played(self) -> bool:
        return not self.record.is_empty

    def _has_record(self) -> bool:
        return self.has_played() or not self.puzzles.record.is_empty

    def _add_page(self, page: AnyPage) -> AnyPage:
        page.hide()
        self._all_pages.append(page)
        self._column.addWidget(page)
        return page

    def _turn_to(self, page: ArcadePage) -> None:
        self._page = page
        page.show()
        for other in self._all_pages:
            if other is not page:
                other.hide()
        self.commands = [*page.commands, *self._own_commands]
        self.resign.hide()
        self._mark_page()

    def _mark_page(self) -> None:
        is_warm_up = self._page is not self.ladder and self._controller.rung is None
        self.pages.select(2 if isinstance(self._page, PuzzlePage) else 0 if is_warm_up else 1)

    def _show_review(self, round_number: int | None) -> None:
        self._turn_to(self.review)
        self.review.open(round_number)

    def _show_thinking(self) -> None:
        self._turn_to(self.thinking)
        self.thinking.open()

    def _show_puzzles(self) -> None:
        self.pause()
        self._turn_to(self.puzzles)
        self.puzzles.open()

    def _catch_up(self) -> None:
        self._controller.catch_up_with(self.record)

    def _rung_in_play(self) -> Rung | None:
        return None if self._controller.can_inspect() else self._controller.rung

    def _choose_page(self, index: int) -> None:
        self._mark_page()  # Leaving a match may yet be called off.
        (self.show_warm_up, self.show_ladder, self._show_puzzles)[index]()

    def _start(self, rung: Rung | None) -> None:
        self.record.refresh()
        if rung and (unfinished := self.record.unfinished(rung)):
            self._controller.continue_match(unfinished)
        else:
            self._controller.start(match(rung, fresh_seed()) if rung else first_game(fresh_seed()))

    def _note_snapshot(self, snapshot: Snapshot) -> None:
        self.resign.setVisible(snapshot.hidden and not self.table.isHidden())
        self.resign.setEnabled(snapshot.round > 0)  # Until then, leaving costs nothing.
        if snapshot.last_round == snapshot.rounds or snapshot.agents:
            self.offer_puzzles()
        self._update_record(snapshot)

    def _update_record(self, snapshot: Snapshot) -> None:
        if snapshot.round < snapshot.last_round:
            return
        try:
            self._controller.note_match_in(self.record)
        except InputError as error:
            if not snapshot.can_pull:  # Once is enough. Each later pull tries again.
                tell(self, Notice(f"Your record could not be kept. {error}"))

    def _ask_to_save_record(self, then: Use) -> None:
        ask_to_save(self, "Save the record", "ladder.json", self.record.content, then)

    def _ask_to_resign(self) -> None:
        self.pause()
        ask(self, "Resign this match? That loses the set.", "Resign", self._controller.resign)

    def _ask_to_forget(self) -> None:
        def forget() -> None:
            reporting(self, self.record.reset)
            reporting(self, self.puzzles.forget)
            self.show_ladder()

        ask(self, "Forget every match, and your level in the puzzles?", "Forget", forget)
