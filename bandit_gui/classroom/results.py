"""A folder's results: the ranking, the files that were set aside, and the histogram."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, figure, quoted, reading
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.gradebook import Gradebook, Place, SetAside, gradebook
from bandit_engine.classroom.gradebook_choices import GradebookChoices
from bandit_engine.classroom.results_folder import ResultsFolder
from bandit_engine.classroom.scores import RankBy, rankings, usual_ranking
from bandit_engine.classroom.student_results import StudentResult
from bandit_engine.classroom.students import LONGEST_NAME
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.play.duel_grades import OTHER_MEANS
from bandit_engine.play.game_record import GameRecord
from bandit_gui.classroom.code_dialog import CodeDialog
from bandit_gui.classroom.comparison import ClassComparison
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.ranking import RankingTable
from bandit_gui.services.screen import GUTTER
from bandit_gui.services.unsaved import declare_work, try_keeping
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row
from bandit_gui.widgets.reflow import Stacking, Wrapping
from bandit_gui.widgets.restyling import LazyPage

_WHAT_RANKS = {
    RankBy.WINNINGS: "Winnings hold all of one game's luck.",
    RankBy.REGRET: "Regret holds the luck of which machine looked good first.",
    RankBy.GIVEN_AWAY: "Wins given away against perfect play: less is better, and 0 is perfect.",
}


class ResultsPage(LazyPage):
    """The Challenge page for an open folder, where the teacher also picks which games count."""

    game_requested = Signal(GameRecord)
    rename_requested = Signal()

    def __init__(self, choices: Path) -> None:
        """`choices` is the file that keeps which games the teacher counts."""
        super().__init__()
        self.stored, self._choices_file = GradebookChoices(choices), choices
        name = "Your choices of which games count"
        declare_work(self, lambda: try_keeping(self.stored.keep, name))
        self._storing_failure = ""
        self._folder = ResultsFolder()
        self._challenges: list[Challenge] = []
        self._is_behind = False  # The folder has yet to be ranked.
        self.book = Gradebook((), ())
        self.title = FittedLabel(16, bold=True)
        self.about = FittedLabel(13, ink="muted")
        self.challenges = combo("Challenge", ())
        self.challenges.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.show_code = Button("Show the code", self._show_code, "quiet")
        self.rename = Button("Rename…", self.rename_requested.emit, "quiet")
        self.rank_by = SegmentedControl([f"By {by}" for by in RankBy])
        self.table = RankingTable()
        self.rule = label(role="muted", wrap=True)
        self.trouble = label(role="error", wrap=True)
        self.picked = label(role="body", wrap=True)
        self.picked.setMinimumWidth(1)  # A long file name must not widen the window.
        self.count = Button("Count this game", self._change_whether_it_counts)
        self.games = combo("Which game counts", ())
        self.games.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.replay = Button("Replay this game", self._replay)
        self.export = GradebookButtons(self._titled_rows)
        self.set_aside_title = label(role="heading")
        self.set_aside = QPlainTextEdit(readOnly=True)
        self.set_aside.setAccessibleName("Files set aside")
        self.set_aside.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.set_aside.setTabChangesFocus(True)
        self.comparison = ClassComparison()
        self._lay_out()
        self.challenges.activated.connect(self._show_challenge)
        self.games.activated.connect(self._count_game)
        self.rank_by.chosen.connect(self._rank)
        self.table.picked.connect(self._show_picked)
        self.table.opened.connect(self._replay)

    @property
    def challenge(self) -> Challenge | None:
        return self._challenges[self.challenges.currentIndex()] if self._challenges else None

    def take_folder(self, name: str, folder: ResultsFolder, keep_challenge: bool) -> None:
        """It is ranked at the next `setVisible`, since homework opens on another page."""
        before, counts = self.challenge, folder.challenges()
        self._name, self._folder = name, folder
        self._challenges = [challenge for challenge, _ in counts]
        self.challenges.clear()
        self.challenges.addItems(
            [f"{each.name or each.code} ({counted(n, 'file')})" for each, n in counts]
        )
        if before and keep_challenge and before in self._challenges:
            self.challenges.setCurrentIndex(self._challenges.index(before))
        for widget in (self.challenges, self.rename, self.show_code, self.rank_by):
            widget.setVisible(bool(counts))
        if not keep_challenge or self.challenge != before:
            self._offer_rankings()
        self._is_behind = True

    def setVisible(self, visible: bool) -> None:
        if visible and self._is_behind:
            self._rank()
        super().setVisible(visible)

    def _show_challenge(self) -> None:
        self._offer_rankings()
        self._rank()

    def _offer_rankings(self) -> None:
        challenge = self.challenge
        for by, button in zip(RankBy, self.rank_by.buttons, strict=True):
            button.setVisible(challenge is not None and by in rankings(challenge))
        self.rank_by.select(list(RankBy).index(usual_ranking(challenge)) if challenge else 0)

    def _titled_rows(self) -> tuple[str, Rows]:
        name = (self.challenge.name or self.challenge.code) if self.challenge else self._name
        return f"gradebook {name}", self.book.rows()

    def _lay_out(self) -> None:
        words = column(self.title, self.about, spacing=2)
        heading = Card(
            row(words, self.challenges, self.rename, self.show_code, margins=Card.MARGINS)
        )
        top = Wrapping(label("Ranking", "heading"), STRETCH, self.rank_by)
        offers = Wrapping(self.replay, self.count, STRETCH, self.export)
        picked = row(self.picked, self.games, spacing=12, shares=[1])
        parts = top, self.rule, self.trouble, self.table, picked, offers
        ranking = Card(column(*parts, margins=Card.MARGINS))
        files = column(self.set_aside_title, self.set_aside, spacing=4, margins=Card.MARGINS)
        self._set_aside_card = Card(files)
        side = column(self.comparison, self._set_aside_card, spacing=GUTTER, shares=(62, 38))
        body = Stacking(ranking, boxed(side), below=780, spacing=GUTTER, shares=(56, 44))
        self.setLayout(column(heading, body, spacing=GUTTER, shares=(0, 1)))

    def _rank(self) -> None:
        self._is_behind = False
        challenge, by = self.challenge, list(RankBy)[self.rank_by.index]
        self.book = book = gradebook(self._folder, challenge, by, self.choices())
        self.title.setText(f"{self._name}: {_headcount(book.places)}")
        self.about.setText(
            f"{challenge.summary}. Scores are checked by replay."
            if challenge
            else "Put the files that students made with “Save my result…” in it, then reload."
        )
        self.table.show_book(book)
        self.rule.setText(_what_ranks(book, challenge) if challenge else "")
        self.rule.setVisible(bool(challenge))
        self.count.setVisible(any(place.in_question for place in book.places))
        self.picked.setVisible(any(place.note for place in book.places))
        self.export.setEnabled(bool(book.places))
        self.set_aside_title.setText(f"{counted(len(book.set_aside), 'file')} set aside")
        self.set_aside.setPlainText("\n\n".join(map(_explained, book.set_aside)))
        self._set_aside_card.setVisible(bool(book.set_aside))
        self.comparison.setVisible(bool(challenge) or not book.set_aside)
        self.table.selectRow(0)
        self._show_picked()

    def choices(self) -> dict[str, bool]:
        """Whether each game counts, by its key, as the teacher chose. Shows any storage error."""
        counts, trouble = self.stored.counts(), self._storing_failure
        if damage := self.stored.damage:
            trouble = (
                f"Your earlier choices of which games count are not applied, and new ones last "
                f"only until you quit. {self._choices_file}: {damage}"
            )
        self.trouble.setText(trouble)
        self.trouble.setVisible(bool(trouble))
        return counts

    def _change_whether_it_counts(self) -> None:
        if (place := self.table.place) and place.game:
            self._choose({place.game.key: not place.counts}, place.game.key)

    def _count_game(self, index: int) -> None:
        """Count only the student's game at `index`. The item after the games counts them all."""
        if place := self.table.place:
            keys = [game.key for game in place.games]
            chosen = keys[index : index + 1] or keys
            self._choose({key: key in chosen for key in keys}, chosen[0])

    def _choose(self, counts: dict[str, bool], key_to_pick: str) -> None:
        try:
            self.stored.choose(counts)
            self._storing_failure = ""
        except InputError as error:
            self._storing_failure = f"Your choice lasts only until you quit. {error}"
        self._rank()
        for index, place in enumerate(self.book.places):
            if any(game.key == key_to_pick for game in place.games):
                self.table.selectRow(index)

    def _show_picked(self) -> None:
        place = self.table.place
        self.replay.setEnabled(self._can_replay)
        self.count.setEnabled(place is not None and place.in_question)
        self.count.setText("Leave this game out" if place and place.counts else "Count this game")
        self.games.clear()
        if place and place.game and len(place.games) > 1:
            numbered = enumerate(place.games, start=1)
            self.games.addItems([_described(number, game.work.result) for number, game in numbered])
            if not place.author.is_one_student(place.games[0].work, place.games[-1].work):
                self.games.addItem("All, as different students")
            self.games.setCurrentIndex(place.games.index(place.game))
        self.games.setVisible(self.games.count() > 0)
        self.picked.setText(_note_and_source(place) if place else "")
        self.comparison.show_class(self.book, place)

    @property
    def _can_replay(self) -> bool:
        """Whether a game is picked, and someone has played the challenge to its end.

        A replay shows the means, which a student's own resignation must not give away.
        """
        games = (game for place in self.book.places for game in place.games)
        finished = any(not game.work.result.resigned for game in games)
        return finished and bool(self.table.place and self.table.place.game)

    def _replay(self) -> None:
        if self._can_replay and (place := self.table.place) and place.result:
            result = replace(place.result, name=place.author.name[:LONGEST_NAME])
            self.game_requested.emit(result.game_record())

    def _show_code(self) -> None:
        if self.challenge:
            CodeDialog(self, self.challenge, self.game_requested.emit).open()


def _what_ranks(book: Gradebook, challenge: Challenge) -> str:
    """What the order means, and how much of it is chance."""
    text = _WHAT_RANKS[book.by]
    if book.by is RankBy.GIVEN_AWAY and not challenge.is_drawn:
        text += f" {OTHER_MEANS}"
    if not book.chance:
        return text

    def placed(scores: tuple[float, float]) -> str:
        whole = book.by is RankBy.WINNINGS and challenge.machines.payout.binary
        shown = _from_to(*(figure(score, 0 if whole else 2) for score in sorted(scores)))
        return f"{shown} (rank {_from_to(*(f'{book.rank_of(score):,}' for score in scores))})"

    return (
        f"{text}\nHow much is chance? On this deal, one rule, Thompson sampling, scores "
        f"{placed(book.chance.one_rule)} in 9 plays of 10. Pressing one key throughout scores "
        f"{placed(book.chance.one_machine)}."
    )


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _explained(file: SetAside) -> str:
    whose = f", from {quoted(file.name)}" if file.name else ""
    return f"{file.file}{whose}: {file.reason}"


def _headcount(places: tuple[Place, ...]) -> str:
    if not (with_result := sum(bool(place.game) for place in places)):
        return "no results"
    without = len(places) - with_result
    return counted(len(places), "student") + (f", {without:,} with no result" if without else "")


def _described(number: int, result: StudentResult) -> str:
    won = f"Game {number}: won {reading(result.attempt.winnings)}"
    return f"{won}, resigned" if result.resigned else won


def _note_and_source(place: Place) -> str:
    """A row's note, with the file that its game came from and when that was saved.

    The time stays in the file's zone: not every system can convert any year.
    """
    note = f"{place.note}. " if place.note else ""
    if not place.game:
        return note
    file, saved = place.author.short_names([place.game.work]), place.game.work.saved
    return f"{note}From {file}, saved {saved:%d %b %Y, %H:%M %Z}."
