"""A finished game with its grades, and a second try at it. Both views of Play show them."""

import re
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.arcade.better_pull import about_chances
from bandit_engine.arcade.game_review import GameReview
from bandit_engine.arcade.move_grades import MoveGrade
from bandit_engine.arcade.review_words import (
    Comment,
    RoundComment,
    on_the_game,
    on_the_pull,
    on_the_round,
    on_the_try,
)
from bandit_engine.knowledge.perfect_play import MOST_ROUNDS
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.teach.grade_marks import GradeCount
from bandit_gui.teach.graded_machines import GradedMachines
from bandit_gui.teach.review_graph import ReviewGraph
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Stacking, Wrapping


class _Board(QWidget):
    """What both views show: a summary, the machines beside a comment on one pull, and the graph."""

    def __init__(self, *buttons: Button, in_panel: bool = False) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.title = label(role="heading" if in_panel else "hero", wrap=True)
        self.summary = label(role="muted" if in_panel else "body", wrap=True)
        self.machines = GradedMachines(self._pull, tags_only=in_panel)
        self.verdict = FittedLabel(13 if in_panel else 15, bold=True, ink="gold")
        self.point = label(role="heading" if in_panel else "title", wrap=True)
        self.speech = FittedLabel(13 if in_panel else 15, lines=5)
        self.footnote = FittedLabel(12 if in_panel else 13, lines=2, ink="muted")
        self.footnote.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.graph = ReviewGraph()
        self.counts = [GradeCount(grade, 11 if in_panel else 13) for grade in MoveGrade]
        self.basis = label(role="muted", wrap=True, centred=not in_panel)
        counts = Wrapping(STRETCH, *self.counts, STRETCH, spacing=3 if in_panel else 18)
        said = self.verdict, self.point, self.speech, self.footnote
        comment = column(*said, spacing=3 if in_panel else 5, shares=(0, 0, 1, 0))
        if in_panel:
            parts = column(self.graph, counts, self.machines, comment, spacing=4, shares=(1,))
        else:
            self.speech.setSizePolicy(self.footnote.sizePolicy())
            beside = column(STRETCH, comment, STRETCH, spacing=0)
            moment = Stacking(self.machines, beside, spacing=20, shares=(11, 9))
            parts = column(moment, self.graph, counts, spacing=2, shares=(1, 1))
            for button in buttons:
                button.setObjectName("large")
        parts.addWidget(self.basis)
        self._graded = boxed(parts)
        whole = (
            self.title,
            self.summary,
            self._graded,
            STRETCH,
            Wrapping(STRETCH, *buttons, STRETCH),
        )
        self.setLayout(column(*whole, spacing=4, shares=(0, 0, 1000, 1)))

    def _pull(self, machine: int) -> None:
        """A machine was clicked."""

    def _show_summary(self, comment: Comment, review: GameReview | None) -> None:
        self.title.setText(comment.heading)
        self.summary.setText(comment.text)
        self.basis.setText(comment.note)
        self.basis.setVisible(bool(comment.note))
        self._graded.setVisible(review is not None)
        for count in self.counts:
            count.show_grades(review.move_grades if review else ())

    def _say(self, comment: RoundComment, review: GameReview) -> None:
        # A line that began "2: 75% against 50%" would give the 75% to machine 2.
        reason = re.sub(r" (?=\d+:)", "\N{NO-BREAK SPACE}", comment.reason)
        comment = RoundComment(comment.heading, comment.point, reason)
        lines = self.verdict, self.point, self.speech
        if comment != tuple(line.text() for line in lines):
            announce(self, ". ".join(comment))
        for line, text in zip(lines, comment, strict=True):
            line.setText(text)
        # Or "2 wins in 2 pulls" above "75%" looks like a slip.
        has_chances = "%" in comment.reason
        self.footnote.setText(about_chances(Voice(review.setting)) if has_chances else "")


class GradesView(_Board):
    """The controller's game, graded at its cursor. Of a game with no grades, it says why."""

    try_wanted = Signal(int)  # How many pulls are to be kept.

    def __init__(self, controller: Controller, *more: Button, in_panel: bool = False) -> None:
        turning_point = Button("Turning point (V)")
        again = Button("Try again from here (Y)", role="primary")
        super().__init__(turning_point, again, *more, in_panel=in_panel)
        self.turning_point, self.again = turning_point, again
        self._controller = controller
        self._review: GameReview | None = None
        turning_point.clicked.connect(self.go_to_turning_point)
        again.clicked.connect(self._try_again)
        self.graph.valueChanged.connect(self.go_to)
        command = partial(Command, Group.ROUNDS, in_menu=False)
        self.commands = [
            command("Go to the turning point", ("V",), turning_point.click, self.graph.isVisible),
            command("Try again from here", ("Y",), again.click, again.isVisible),
        ]
        bind_keys(self, self.commands)
        controller.changed.connect(self._show_snapshot)

    def go_to(self, index: int) -> None:
        """Show what was known before the pull at `index`."""
        if self._controller.snapshot.followed.player:
            self._controller.follow(0)
        self._controller.seek(index)

    def go_to_turning_point(self) -> None:
        """With none, go to the end, where the comment says so."""
        if not self._controller.why_no_review():
            review = self._controller.game_review()
            self.go_to(next(iter(review.costliest_run), review.played))
            self.graph.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_snapshot(self._controller.snapshot)

    def _try_again(self) -> None:
        self._controller.pause()
        snapshot = self._controller.snapshot
        self.try_wanted.emit(snapshot.round % snapshot.rounds)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        if not self.isVisible():
            return
        if why := self._controller.why_no_review():
            self._review = None
            self._show_summary(
                Comment("No grades", f"No choice is judged here, since {why}."), None
            )
        elif (fresh := self._controller.game_review()) is not self._review:
            self._review = fresh
            self._show_summary(on_the_game(fresh), fresh if fresh.played else None)
        review = self._review
        self.turning_point.setVisible(bool(review and review.costliest_run))
        self.again.setVisible(bool(review and review.played))
        if review and review.played:
            now = min(snapshot.round, review.played)
            where = "the start" if now == snapshot.rounds else "here"
            self.again.setText(f"Try again from {where} (Y)")
            index = now if now < review.played else None
            self.machines.show_pull(snapshot, review, index, playing=False)
            self.graph.show_review(review, now, None)
            self._say(on_the_round(review, now), review)


class SecondTryView(_Board):
    """Plays part of the controller's game again, in a game of its own that nothing keeps."""

    closed = Signal()

    def __init__(self, controller: Controller, *more: Button) -> None:
        restart = Button("Start this try over (Y)")
        super().__init__(restart, *more)
        self._finished, self._kept = controller, 0
        self._practice: Controller | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.graph.setEnabled(False)  # There is no going back within a try.
        self.restart = restart
        restart.clicked.connect(lambda: self._branch_from(self._practice or controller))
        pulls = (
            Command(Group.GAME, f"Pull machine {n}", (str(n),), partial(self._pull, n - 1))
            for n in range(1, max(MOST_ROUNDS) + 1)
        )
        bind_keys(self, [*pulls, Command(Group.GAME, "Start over", ("Y",), restart.click)])

    def begin(self, kept: int) -> None:
        """Start with the first `kept` pulls of the finished game."""
        self._first, self._kept = self._finished.game_review(), kept
        self._branch_from(self._finished)

    def end(self) -> None:
        if self._practice:
            self._practice.settle()
            self._practice.deleteLater()
        self._practice = None

    def event(self, event: QEvent) -> bool:
        # Esc leads back one step, to the review. As a shortcut it would leave the review too.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.closed.emit()
            event.accept()
            return True
        return super().event(event)

    def _branch_from(self, source: Controller) -> None:
        practice = source.second_try(self, self._kept)
        self.end()
        self._practice = practice
        practice.changed.connect(self._show_snapshot)
        practice.spin.began.connect(self.machines.start_reels)
        practice.spin.valueChanged.connect(self.machines.turn_reels)
        practice.publish()
        self.machines.machines[0].setFocus()

    def _pull(self, machine: int) -> None:
        if self._practice:
            self._practice.pull(machine)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        assert self._practice
        review, words = self._practice.game_review(), snapshot.setting.words
        index = review.played - 1 if review.played > self._kept else None
        self._show_summary(about := on_the_try(self._first, review, self._kept), review)
        self.machines.show_pull(snapshot, review, index, playing=True)
        self.graph.show_review(review, review.played, self._first)
        invitation = RoundComment(
            f"{words.round.capitalize()} {self._kept + 1}",
            f"Which {words.machine} now?",
            f"Click a {words.machine}, or press its number. Each choice is graded at once.",
        )
        self._say(invitation if index is None else on_the_pull(review, index), review)
        if index is None or review.is_whole:
            announce(self, f"{about.heading}. {about.text}")
