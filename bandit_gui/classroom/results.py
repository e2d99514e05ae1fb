"""A folder's results: the ranking, the files that were set aside, and the histogram."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from bandit_engine.challenge import Challenge
from bandit_engine.game import Game
from bandit_engine.gradebook import Folder, Gradebook, RankBy, gradebook
from bandit_engine.spreadsheets import csv_bytes
from bandit_engine.wording import counted
from bandit_gui.background import Background
from bandit_gui.classroom.code_dialog import CodeDialog
from bandit_gui.classroom.comparison import ClassComparison
from bandit_gui.classroom.ranking import RankingTable
from bandit_gui.screen import GUTTER
from bandit_gui.widgets.controls import (
    STRETCH,
    Button,
    Card,
    FittedLabel,
    Segments,
    boxed,
    column,
    label,
    row,
)
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.files import ask_to_save, file_name


class ResultsPage(QWidget):
    game_requested = Signal(Game)

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._folder = Folder((), ())
        self._challenges: list[Challenge] = []
        self.book = Gradebook((), ())
        self.title = FittedLabel(16, bold=True)
        self.about = FittedLabel(13, ink="muted")
        self.challenges = combo("Challenge", ())
        self.challenges.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.show_code = Button("Show the code", self._show_code, "quiet")
        self.rank_by = Segments([f"By {by}" for by in RankBy])
        self.table = RankingTable()
        self.replay = Button("Replay this game", self._replay)
        self.export = Button("Save the gradebook…", self.ask_to_export, "primary")
        self.set_aside_title = label(role="heading")
        self.set_aside = QPlainTextEdit(readOnly=True)
        self.set_aside.setAccessibleName("Files set aside")
        self.set_aside.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.set_aside.setTabChangesFocus(True)
        self.comparison = ClassComparison(background)
        self._lay_out()
        self.challenges.activated.connect(self._rank)
        self.rank_by.chosen.connect(self._rank)
        self.table.picked.connect(self._show_picked)
        self.table.opened.connect(self._replay)

    @property
    def challenge(self) -> Challenge | None:
        return self._challenges[self.challenges.currentIndex()] if self._challenges else None

    def show_folder(self, name: str, folder: Folder, keep_challenge: bool) -> None:
        before, counts = self.challenge, folder.challenges()
        self._name, self._folder = name, folder
        self._challenges = [challenge for challenge, _ in counts]
        self.challenges.clear()
        self.challenges.addItems([f"{each.code} ({counted(n, 'file')})" for each, n in counts])
        if before and keep_challenge and before in self._challenges:
            self.challenges.setCurrentIndex(self._challenges.index(before))
        for widget in (self.challenges, self.show_code, self.rank_by):
            widget.setVisible(bool(counts))
        self._rank()

    def ask_to_export(self) -> None:
        if self.challenge:
            content = csv_bytes(self.book.rows())
            name = file_name(f"gradebook {self.challenge.code}", "csv")
            ask_to_save(self, "Save the gradebook", name, lambda: content)

    def _lay_out(self) -> None:
        heading, ranking, self._set_aside_card = Card(), Card(), Card()
        words = column(self.title, self.about, spacing=2)
        heading.setLayout(row(words, self.challenges, self.show_code, margins=Card.MARGINS))
        top = row(label("Ranking", "heading"), STRETCH, self.rank_by)
        offers = row(self.replay, STRETCH, self.export)
        ranking.setLayout(column(top, self.table, offers, margins=Card.MARGINS))
        self._set_aside_card.setLayout(
            column(self.set_aside_title, self.set_aside, spacing=4, margins=Card.MARGINS)
        )
        side = column(self.comparison, self._set_aside_card, spacing=GUTTER)
        side.setStretch(0, 62)
        side.setStretch(1, 38)
        body = row(ranking, boxed(side), spacing=GUTTER)
        body.setStretch(0, 56)
        body.setStretch(1, 44)
        page = column(heading, body, spacing=GUTTER)
        page.setStretch(1, 1)
        self.setLayout(page)

    def _rank(self) -> None:
        challenge = self.challenge
        self.book = book = gradebook(self._folder, challenge, list(RankBy)[self.rank_by.index])
        students = counted(len(book.places), "student") if challenge else "no results"
        self.title.setText(f"{self._name}: {students}")
        self.about.setText(
            f"{challenge.summary}. Scores are checked by replay."
            if challenge
            else "Put the files that students made with “Save my result…” in it, then reload."
        )
        self.table.show_book(book)
        self.export.setEnabled(bool(book.places))
        self.set_aside_title.setText(f"{counted(len(book.set_aside), 'file')} set aside")
        reasons = (f"{each.file}: {each.reason}" for each in book.set_aside)
        self.set_aside.setPlainText("\n\n".join(reasons))
        self._set_aside_card.setVisible(bool(book.set_aside))
        self.comparison.setVisible(bool(book.places) or not book.set_aside)
        self.comparison.show_class(challenge, book.places)
        self.table.selectRow(0)
        self._show_picked()

    def _show_picked(self) -> None:
        place = self.table.place
        self.replay.setEnabled(place is not None)
        self.comparison.mark(place.result if place else None)

    def _replay(self) -> None:
        if place := self.table.place:
            self.game_requested.emit(place.result.game())

    def _show_code(self) -> None:
        if self.challenge:
            CodeDialog(self, self.challenge, self.game_requested.emit).open()
