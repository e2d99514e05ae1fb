"""The puzzles: which machine now?"""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.better_pull import about_chances
from bandit_engine.arcade.puzzle_record import STARS_NEEDED, PuzzleRecord, PuzzleStanding
from bandit_engine.arcade.puzzles import Puzzle, PuzzleSet
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, figure
from bandit_gui.arcade.coins import PullMarks, Purse
from bandit_gui.arcade.heading import PageHeading
from bandit_gui.arcade.level_stars import LevelStars
from bandit_gui.arcade.page import ArcadePage
from bandit_gui.game.solving import SolveAhead
from bandit_gui.services.unsaved import declare_work, try_keeping
from bandit_gui.teach.position_board import MOST_MACHINES, PositionBoard
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.files import Use, ask_to_save
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import STRETCH, boxed, column, keep_room, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import Notice, announce, tell
from bandit_gui.widgets.reflow import Wrapping

_QUESTION = "Which machine now?"
_ASSUMED = (
    "Each machine's chance of a win was drawn at random, from 0 to 100%. You know only its record. "
    "Choose where the next coin goes, to win the most with all the coins that are left."
)
_FILE = "puzzles.json"


class PuzzlePage(ArcadePage):
    """Its progress is kept in the folder `home`."""

    lesson_wanted = Signal(str)  # A built-in lesson's name.

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.record = PuzzleRecord(home / _FILE)
        name = "Your level in the puzzles"
        declare_work(self, partial(try_keeping, self.record.keep, name, self._ask_to_save_record))
        self._ahead = SolveAhead(self)
        self._set_for = lru_cache(maxsize=4)(PuzzleSet)
        self._standing = self.record.standing  # As it was when the open pair began.
        self._pair: tuple[Puzzle, ...] = ()  # Empty while its set is being composed.
        self._answers: list[int] = []
        self._half = 0  # Which puzzle of the pair is shown.

        self.heading, self.stars = PageHeading(), LevelStars()
        self._balance = boxed(row())  # It keeps the heading over the machines.
        self.purse = Purse()
        self.marks = [PullMarks() for _ in range(MOST_MACHINES)]
        self.board = PositionBoard(self.choose, self.marks)
        self.reason = FittedLabel(15, lines=2)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.next = Button("Next puzzle (N)", self._go_on, "primary")
        self.lesson = Button("Lesson: Perfect play", partial(self.lesson_wanted.emit, "perfect"))
        for button in (self.next, self.lesson):
            button.setObjectName("large")
        self._puzzle_parts = boxed(
            column(self.purse, self.board, self.reason, spacing=5, shares=(0, 1))
        )
        keep_room(self._puzzle_parts)
        top = row(self._balance, self.heading, self.stars, shares=(0, 1, 0))
        buttons = Wrapping(STRETCH, self.next, self.lesson, STRETCH)
        body = column(
            STRETCH, top, self._puzzle_parts, buttons, STRETCH, spacing=6, shares=(1, 0, 1000, 0, 1)
        )
        self.set_body(body, 1100)
        key = partial(Command, Group.GAME, in_menu=False)
        pull = partial(key, help_title="Pull a machine")
        self.set_commands(
            *(
                pull(f"Pull machine {index + 1}", (str(index + 1),), partial(self.choose, index))
                for index in range(MOST_MACHINES)
            ),
            key("Next puzzle", ("N",), self.next.click),
        )

    @property
    def puzzle(self) -> Puzzle | None:
        return self._pair[self._half] if self._pair else None

    def open(self) -> None:
        """A puzzle that was left is still there."""
        if self._pair:
            self._take_focus()
        else:
            self._begin_pair()

    def forget(self) -> None:
        """Go back to the first level. The page must be opened again."""
        self._ahead.work_through(iter(()))
        self._pair = ()
        self.record.reset()

    def fit(self) -> None:
        super().fit()
        self._puzzle_parts.setMaximumHeight(max(scaled(720), self.width() * 3 // 8))
        self.heading.fit(self.width())
        is_wide = self.width() >= scaled(900)
        self._balance.setFixedWidth(self.stars.sizeHint().width() if is_wide else 0)

    def choose(self, machine: int) -> None:
        if not (puzzle := self.puzzle) or self._is_answered or machine >= len(puzzle.outcomes):
            return
        missed_before = self._has_missed
        self._answers.append(machine)
        self._show_answer(puzzle, machine)
        if not self._has_missed and self._half:
            self._store(self._standing.after_a_star())
        elif self._has_missed and not missed_before:  # At once, so that quitting cannot undo it.
            self._store(self._standing.after_a_miss())

    @property
    def _is_answered(self) -> bool:
        return len(self._answers) > self._half

    @property
    def _has_missed(self) -> bool:
        return not all(map(Puzzle.is_right, self._pair, self._answers))

    def _go_on(self) -> None:
        if self._half:
            self._begin_pair()
        else:
            self._half = 1
            self._show_question()

    def _begin_pair(self) -> None:
        self.record.refresh()
        self._standing = standing = self.record.standing
        self._pair, self._answers, self._half = (), [], 0
        puzzles = self._set_for(standing.level, standing.attempt)
        if puzzles.is_ready:
            self._pair = puzzles.pairs[standing.stars]
        self._show_question()
        self._ahead.work_through(self._composing(puzzles))

    def _composing(self, puzzles: PuzzleSet) -> Iterator[None]:
        """The open set if it is still to come, and then both that may follow it."""
        standing = self._standing
        if not self._pair:
            yield from puzzles.composing()
            self._pair = puzzles.pairs[standing.stars]
            self._show_question()
        for following in (standing.after_a_miss(), PuzzleStanding(standing.level + 1)):
            yield from self._set_for(following.level, following.attempt).composing()

    def _show_question(self) -> None:
        puzzle = self.puzzle
        self._puzzle_parts.setVisible(puzzle is not None)
        self._show_stars()
        if not puzzle:
            self.heading.say(_QUESTION, "Finding a puzzle…")
            self.next.setEnabled(False)
            return
        position, coins = puzzle.position, counted(puzzle.position.left, "coin")
        told = "Click a machine, or press its number."
        if self._half:
            told = f"The same records, with {coins} in place of {self._pair[0].position.left}."
        self.heading.say(f"{coins} left. {_QUESTION}", told)
        self.purse.show_coins(position.left, position.left)
        self.board.show_position(position, can_pull=True)
        self.board.show_verdict((), None)
        self.board.bars.show_worth(None)
        for marks, outcomes in zip(self.marks, puzzle.outcomes, strict=False):
            marks.show_pulls(list(outcomes), max(position.pulls))
        self.reason.setText(about_chances(puzzle.voice) if self._half else _ASSUMED)
        self._take_focus()
        self.next.setEnabled(False)
        records = (f"{m.accessibleName()}: {m.state.record()}." for m in self.board.machines)
        announce(self, f"{self.heading.title.text()} {' '.join(records)}")

    def _show_answer(self, puzzle: Puzzle, chosen: int) -> None:
        position, best = puzzle.position, puzzle.position.best_machines
        coins = counted(position.left, "coin")
        if puzzle.is_right(chosen):
            how = "best" if len(best) == 1 else "as good as any"
            title = f"Right! With {coins} left, {puzzle.voice.name(chosen)} is {how}"
        else:
            verb = "is" if len(best) == 1 else "are"
            title = f"With {coins} left, {puzzle.voice.several(best)} {verb} better"
        self.heading.say(title, self._news(float(position.given_away[chosen])))
        self.board.show_position(position, can_pull=False)
        self.board.show_verdict(best, chosen)
        self.board.bars.show_worth(puzzle.worth, self._pair[0].worth if self._half else None)
        self.reason.setText(puzzle.explanation(chosen))
        self._show_stars()
        self.next.setEnabled(True)
        self._take_focus()
        announce(self, f"{title} {self.heading.subtitle.text()} {self.reason.text()}")

    def _news(self, given_away: float) -> str:
        standing = self._standing
        if given_away:
            again = " The stars start again." if standing.stars or self._half else ""
            return f"Your pull gives away {figure(given_away)} wins on average.{again}"
        if self._has_missed:
            return "A star takes both puzzles of a pair."
        if not self._half:
            return "Half a star. The next puzzle has the other half."
        if standing.after_a_star().level > standing.level:
            return f"{STARS_NEEDED} stars in a row: you have reached level {standing.level + 1}."
        return f"A star! Earn {STARS_NEEDED} in a row to reach level {standing.level + 1}."

    def _show_stars(self) -> None:
        halves = 0 if self._has_missed else 2 * self._standing.stars + len(self._answers)
        self.stars.show_stars(self._standing.level, halves)

    def _take_focus(self) -> None:
        """No machine starts with it, or a second Enter on Next would answer."""
        if self.isVisible():
            (self.next if self._is_answered else self.board).setFocus()

    def _store(self, standing: PuzzleStanding) -> None:
        try:
            self.record.note(standing)
        except InputError as error:
            tell(self, Notice(f"Your level could not be kept. {error}"))

    def _ask_to_save_record(self, then: Use) -> None:
        ask_to_save(self, "Save the level", _FILE, self.record.content, then)
