"""The Class screen: how a challenge is run, a folder of results or homework, or a tournament."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.results_folder import ResultsFolder, read_folder
from bandit_engine.processes.tracking import report
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.homework_page import HomeworkPage
from bandit_gui.classroom.results import ResultsPage
from bandit_gui.classroom.set_dialog import SetChallengeDialog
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
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Stacking, Wrapping

_CHALLENGE, _TOURNAMENT, _HOMEWORK = range(3)
_SET, _OPEN = "Set a challenge…", "Open a folder of results…"


class ClassScreen(Screen):
    """The teacher's screen, with the pages Challenge, Tournament and Homework."""

    def __init__(self, background: Background, settings: Preferences) -> None:
        super().__init__()
        self._background, self._settings = background, settings
        self._path: Path | None = None
        self._folder = ResultsFolder()
        self.status = label(role="muted")
        self.reload = Button("Reload", self._reload, tip="Read the folder again")
        self.pages = SegmentedControl(["Challenge", "Tournament", "Homework"])
        self.pages.chosen.connect(self._show_page)
        another = Button("Open…", self._ask_for_folder, tip="Open another folder of results")
        self._offers = boxed(Wrapping(self.reload, another))
        self.toolbar.setLayout(Wrapping(self.pages, STRETCH, self.status, self._offers))
        self.welcome = self._build_welcome()
        self.results = results = ResultsPage(settings.home / "gradebook choices.json")
        self.tournament = TournamentPage(background)
        self.homework = HomeworkPage(
            Button(_OPEN, self._ask_for_folder),
            Button("A zip…", self._ask_for_zip, tip="Open a zip of results"),
        )
        pages = self.welcome, results, self.tournament, self.homework
        self.setLayout(column(*pages, margins=[GUTTER] * 4))
        self._show_page(_CHALLENGE)
        results.game_requested.connect(self.game_requested)
        self.commands = [
            Command(Group.RESULTS, "Reload the folder", ("F5",), self._reload, self._can_reload),
            Command(
                Group.RESULTS,
                "Save the gradebook…",
                ("Ctrl+E",),
                self._ask_to_export,
                self._can_export,
            ),
        ]
        bind_keys(self, self.commands)

    def show_tournament(self) -> None:
        self._show_page(_TOURNAMENT)

    def open_folder(self, path: Path) -> None:
        """Read a folder or a zip of results in a worker. The page changes only if that succeeds."""
        self._background.cancel(self)
        self.status.setText("Checking the results…")
        work = partial(read_folder, path, report)
        self._background.submit(self, work, partial(self._show_folder, path), self._fail)

    def _show_folder(self, path: Path, folder: ResultsFolder) -> None:
        self.status.clear()
        if folder.is_for_tournament:
            self.show_tournament()
            self.tournament.open(path)
            return
        self.results.show_folder(path.name or str(path), folder, path == self._path)
        stays = path == self._path and self.pages.index == _CHALLENGE and folder.challenges()
        is_homework = (folder.has_answers and not stays) or self.pages.index == _HOMEWORK
        self._path, self._folder = path, folder
        self._show_page(_HOMEWORK if is_homework else _CHALLENGE)
        page = self.homework if is_homework else self.results
        if self.isVisible():
            page.table.setFocus()
        announce(self, page.title.text())

    def _fail(self, message: str) -> None:
        self.status.clear()
        show_error(self, message)

    def _show_page(self, index: int) -> None:
        self.pages.select(index)
        self.tournament.setVisible(index == _TOURNAMENT)
        self.welcome.setVisible(index == _CHALLENGE and not self._path)
        self.results.setVisible(index == _CHALLENGE and bool(self._path))
        self._offers.setVisible(index != _TOURNAMENT and bool(self._path))
        self.homework.setVisible(index == _HOMEWORK)
        if index == _HOMEWORK and self._path:
            book = homework(self._folder, self.results.choices())
            trouble = self.results.trouble.text() if self._folder.challenges() else ""
            self.homework.show_book(self._path.name or str(self._path), book, trouble)

    def _can_reload(self) -> bool:
        return self._offers.isVisible() or self.tournament.start.isVisible()

    def _reload(self) -> None:
        if self.pages.index == _TOURNAMENT:
            self.tournament.reload()
        elif self._path:
            self.open_folder(self._path)

    @property
    def _export(self) -> GradebookButtons:
        exports = self.results.export, self.tournament.standings.export, self.homework.export
        return exports[self.pages.index]

    def _can_export(self) -> bool:
        return self._export.isVisible() and self._export.isEnabled()

    def _ask_to_export(self) -> None:
        self._export.ask()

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
            _step(
                "1. The teacher sets a duel",
                "Pick the machines, the rounds and the opponents. You get a short code to put on "
                "the projector.",
                Button(_SET, self._ask_to_set, "primary"),
            ),
            _step(
                "2. The students play it",
                "Everyone meets the same machines and payouts, each in an order of their own, and "
                "then saves a small result file.",
                Button("Join a challenge…", self._ask_to_join),
            ),
            _step(
                "3. The teacher opens the results",
                "Open the folder, or the zip from your course site. You get a ranking, the "
                "class's regret beside the agents', each game to replay, and a gradebook.",
                Button(_OPEN, self._ask_for_folder),
                Button("A zip…", self._ask_for_zip, tip="Open a zip of results"),
            ),
        )
        title = label("The class challenge", "title", centred=True)
        text = "One duel for a whole class, with no server and no accounts."
        cards = Stacking(
            *steps, below=780, spacing=16, margins=(16, 16, 16, 40), shares=[1] * len(steps)
        )
        return boxed(column(STRETCH, title, label(text, "body", centred=True), cards, STRETCH))


def _step(title: str, text: str, *offers: Button) -> Card:
    words = label(title, "heading", wrap=True), label(text, "body", wrap=True)
    return Card(column(*words, STRETCH, Wrapping(*offers, STRETCH), spacing=12, margins=[20] * 4))
