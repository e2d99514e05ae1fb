"""The Class screen: how a challenge is run, a folder of results or homework, or a tournament."""

from dataclasses import replace
from functools import cached_property, partial
from operator import is_
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_engine.checking.verdicts import Check
from bandit_engine.classroom.class_checks import ClassCheck
from bandit_engine.classroom.homework import Homework, homework
from bandit_engine.classroom.results_folder import ResultsFolder, read_folder
from bandit_engine.classroom.site_gradebooks import read_site_gradebook
from bandit_engine.classroom.standings import Standings
from bandit_engine.processes.tracking import report
from bandit_gui.classroom.challenge_names import NameChallengeDialog, kept_challenges
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.homework_page import HomeworkPage
from bandit_gui.classroom.large_type import fit_labels, fit_type
from bandit_gui.classroom.results import ResultsPage
from bandit_gui.classroom.set_dialog import SetChallengeDialog
from bandit_gui.classroom.site_page import CourseSitePage
from bandit_gui.classroom.steps import step, steps_page
from bandit_gui.classroom.student_dialogs import JoinDialog
from bandit_gui.classroom.tournament_page import ZIPS, TournamentPage
from bandit_gui.services.background import Background
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.dialogs import show_error
from bandit_gui.widgets.files import ask_for_folder, ask_to_open
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Wrapping

_CHALLENGE, _TOURNAMENT, _HOMEWORK, _SITE = range(4)  # The last is a part of the Gradebook tab.
_SET, _OPEN = "Set a challenge…", "Open a folder of results…"


class ClassScreen(Screen):
    """The teacher's screen, with the pages Challenge, Tournament and Gradebook."""

    round_asked = Signal(Check)

    def __init__(self, background: Background, settings: Preferences) -> None:
        super().__init__()
        self._background, self._settings = background, settings
        self._path: Path | None = None
        self._folder, self._page = ResultsFolder(), _CHALLENGE
        self._marked: tuple[tuple[object, ...], object, Homework] | None = None
        self.status = label(role="muted")
        self.reload = Button("Reload", self._reload, tip="Read the folder again")
        self.pages = SegmentedControl(["Challenge", "Tournament", "Gradebook"])
        self.pages.chosen.connect(self._show_page)
        another = Button("Open…", self._ask_for_folder, tip="Open another folder of results")
        self._offers = boxed(Wrapping(self.reload, another))
        self.toolbar.setLayout(Wrapping(self.pages, STRETCH, self.status, self._offers))
        self.welcome = self._build_welcome()
        self.results = results = ResultsPage(settings.home / "gradebook choices.json")
        self.homework_steps = self._build_homework_steps()
        self.homework = HomeworkPage(*self._openers(), self._site_button())
        self.site = CourseSitePage(results.stored, *self._openers())
        pages = self.welcome, results, self.homework_steps, self.homework, self.site
        self._stack = column(*pages, margins=[GUTTER] * 4)
        self.setLayout(self._stack)
        self._show_page(_CHALLENGE)
        results.game_requested.connect(self.game_requested)
        self.site.left.connect(lambda: self._show_page(_HOMEWORK))
        results.rename_requested.connect(self._ask_to_rename)
        command = partial(Command, Group.CLASS, section=3)
        self.commands = [
            command("Reload the folder", ("F5",), self._reload, self._can_reload),
            command("Save the gradebook…", ("Ctrl+E",), self._ask_to_export, self._can_export),
        ]
        bind_keys(self, self.commands)

    @cached_property
    def tournament(self) -> TournamentPage:
        """Built on first use, since it has more widgets than the other pages together."""
        page = TournamentPage(self._background, self)
        page.hide()
        self._stack.addWidget(page)
        fit_labels(self, page)
        page.checks.round_asked.connect(self.round_asked)
        return page

    def show_tournament(self) -> None:
        self._show_page(_TOURNAMENT)

    def show_homework(self) -> None:
        self._show_page(_HOMEWORK)

    def open_folder(self, path: Path) -> None:
        """Read a folder or a zip of results in a worker. The page changes only if that succeeds."""
        self._background.cancel(self)
        self.status.setText("Checking the results…")
        work = partial(read_folder, path, report)
        self._background.submit(self, work, partial(self._show_folder, path), self._fail)

    def open_gradebook(self, path: Path) -> None:
        """Open what a course site exported."""
        book = read_site_gradebook(path)
        self._show_page(_SITE)  # First, so that the students are matched only once.
        self.site.show_book(book, path)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fit_type(self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # The zoom may have changed.
            QTimer.singleShot(0, self, lambda: fit_type(self))

    def _openers(self) -> tuple[Button, Button]:
        a_zip = Button("A zip…", self._ask_for_zip, tip="Open a zip of results")
        return Button(_OPEN, self._ask_for_folder), a_zip

    def _site_button(self) -> Button:
        return Button("Marks for Moodle or Canvas…", lambda: self._show_page(_SITE))

    def _named(self, folder: ResultsFolder) -> ResultsFolder:
        kept = kept_challenges(self._settings)
        return replace(folder, names={each.code: each.name for each in kept if each.name})

    def _ask_to_rename(self) -> None:
        def show() -> None:
            self._folder = self._named(self._folder)
            self.results.take_folder(self._name, self._folder, keep_challenge=True)
            self._show_page(self._page)

        if challenge := self.results.challenge:
            NameChallengeDialog(self, self._settings, challenge, show).open()

    @property
    def _name(self) -> str:
        return (self._path.name or str(self._path)) if self._path else ""

    def _show_folder(self, path: Path, folder: ResultsFolder) -> None:
        self.status.clear()
        if folder.is_for_tournament:
            self.show_tournament()
            self.tournament.open(path)
            return
        folder = self._named(folder)
        self.results.take_folder(path.name or str(path), folder, path == self._path)
        stays = path == self._path and self._page == _CHALLENGE and folder.challenges()
        is_homework = (folder.has_answers and not stays) or self._page >= _HOMEWORK
        self._path, self._folder = path, folder
        if self._page == _SITE and self.site.marks:
            self._show_page(_SITE)
            announce(self, self.site.summary.text())
            return
        self._show_page(_HOMEWORK if is_homework else _CHALLENGE)
        page = self.homework if is_homework else self.results
        if self.isVisible():
            page.table.setFocus()
        announce(self, page.title.text())

    def _fail(self, message: str) -> None:
        self.status.clear()
        show_error(self, message)

    def _show_page(self, index: int) -> None:
        if index != self._page and self.isAncestorOf(self.window().focusWidget() or self.toolbar):
            self.setFocus()  # Or hiding its page would put a ring on the header's first button.
        self._page = index
        self.pages.select(min(index, _HOMEWORK))
        tournament = checked = None
        if index == _TOURNAMENT or "tournament" in vars(self):
            self.tournament.setVisible(index == _TOURNAMENT)
            tournament, checked = self.tournament.held, self.tournament.held_check
        self.welcome.setVisible(index == _CHALLENGE and not self._path)
        self.results.setVisible(index == _CHALLENGE and bool(self._path))
        self._offers.setVisible(index != _TOURNAMENT and bool(self._path))
        has_work = bool(self._path or tournament or checked)
        self.homework_steps.setVisible(index == _HOMEWORK and not has_work)
        self.homework.setVisible(index == _HOMEWORK and has_work)
        self.site.setVisible(index == _SITE)
        if index in (_HOMEWORK, _SITE) and has_work:
            book = self._gradebook(tournament, checked)
            name = self._name or next((each[0] for each in (tournament, checked) if each), "")
            trouble = self.results.trouble.text()
            if index == _SITE:
                self.site.show_work(name, book, trouble)
            else:
                self.homework.show_book(name, book, trouble if self._folder.challenges() else "")

    def _gradebook(
        self, tournament: tuple[str, Standings] | None, checked: tuple[str, ClassCheck] | None
    ) -> Homework:
        """The marks, which are worked out again only when something that they rest on changes."""
        titles, held = zip(*(each or ("", None) for each in (tournament, checked)), strict=True)
        choices = dict(self.results.choices())
        works, rules = (self._folder, *held), (titles, choices)
        if not (
            self._marked and all(map(is_, works, self._marked[0])) and rules == self._marked[1]
        ):
            self._marked = works, rules, homework(self._folder, choices, tournament, checked)
        return self._marked[2]

    def _can_reload(self) -> bool:
        return (self.tournament.start if self._page == _TOURNAMENT else self._offers).isVisible()

    def _reload(self) -> None:
        if self._page == _TOURNAMENT:
            self.tournament.reload()
        elif self._path:
            self.open_folder(self._path)

    @property
    def _export(self) -> GradebookButtons | Button:
        if self._page == _TOURNAMENT:
            return self.tournament.export
        if self._page == _SITE:
            return self.site.save
        return self.homework.export if self._page == _HOMEWORK else self.results.export

    def _can_export(self) -> bool:
        return self._export.isVisible() and self._export.isEnabled()

    def _ask_to_export(self) -> None:
        export = self._export
        (export.click if isinstance(export, Button) else export.ask)()

    def _ask_for_zip(self) -> None:
        ask_to_open(self, "Open a zip of results", ZIPS, self.open_folder)

    def _ask_to_set(self) -> None:
        SetChallengeDialog(self, self._settings, self.game_requested.emit).open()

    def _ask_to_join(self) -> None:
        JoinDialog(self, self.game_requested.emit).open()

    def _ask_for_folder(self) -> None:
        ask_for_folder(self, "Open a folder of results", self.open_folder)

    def _build_welcome(self) -> QWidget:
        steps = (
            step(
                "1. The teacher sets a duel",
                "Pick the machines, the rounds and the opponents. You get a short code to put on "
                "the projector.",
                Button(_SET, self._ask_to_set, "primary"),
            ),
            step(
                "2. The students play it",
                "Everyone meets the same machines and payouts, each in an order of their own, and "
                "then saves a small result file.",
                Button("Join a challenge…", self._ask_to_join),
            ),
            step(
                "3. The teacher opens the results",
                "Open the folder, or the zip from your course site. You get a ranking, the "
                "class's regret beside the agents', each game to replay, and a gradebook.",
                *self._openers(),
            ),
        )
        text = "One duel for a whole class, with no server and no accounts."
        return steps_page("The class challenge", text, *steps)

    def _build_homework_steps(self) -> QWidget:
        steps = (
            step(
                "1. The teacher sets it",
                "Name one of the lessons in Learn, or hand out your own lesson's file or a "
                "challenge's code.",
                Button(_SET, self._ask_to_set),
            ),
            step(
                "2. The students hand it in",
                "They choose “Save my answers…” in a lesson, or “Save my result…” after a "
                "challenge, and send you the small file.",
            ),
            step(
                "3. The teacher opens the files",
                "Open the folder, or the zip from your course site. You get a row of marks for "
                "each student.",
                *self._openers(),
                self._site_button(),
            ),
        )
        return steps_page("Homework", "Lessons and challenges, marked in one gradebook.", *steps)
