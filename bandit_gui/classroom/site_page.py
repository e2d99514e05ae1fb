"""A gradebook from Moodle or Canvas, and the marks that go back in it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from bandit_engine.base.wording import counted
from bandit_engine.classroom.course_sites import CANVAS, MOODLE
from bandit_engine.classroom.gradebook_choices import GradebookChoices
from bandit_engine.classroom.homework import Homework
from bandit_engine.classroom.matching import StudentMatch
from bandit_engine.classroom.site_gradebooks import (
    HOW_TO_EXPORT,
    SiteGradebook,
    read_site_gradebook,
)
from bandit_engine.classroom.site_marks import LineStatus, MarksLine, SiteMarks
from bandit_engine.data.files import SUFFIXES
from bandit_gui.classroom.picked_row import PickedRow
from bandit_gui.classroom.ranking import StudentsTable
from bandit_gui.classroom.steps import step, steps_page
from bandit_gui.classroom.whose_dialog import WhoseDialog
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, show_menu
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.fields import SwitchField
from bandit_gui.widgets.files import ask_to_open, ask_to_save, file_name, reporting
from bandit_gui.widgets.labels import FittedLabel, label, literal
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, discard, scrolling
from bandit_gui.widgets.notice import Notice, announce, tell
from bandit_gui.widgets.reflow import Stacking, Wrapping
from bandit_gui.widgets.restyling import LazyPage

_HOW_TO_IMPORT = {
    MOODLE: "Choose Grades, Import, CSV file, with the separator {separator}. Identify students by "
    "their email address, and map each “Bandit Arcade” column to a new grade item, or to the "
    "one that it made before.",
    CANVAS: "Choose Grades, Import. Take each new “Bandit Arcade” column as a new assignment.",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", ":": "Colon", "\t": "Tab"}
_NO_WORK = "No marks yet. Open the students' files, or hold a tournament."
_LONGEST_TITLE = 28  # Characters. A check box neither wraps nor shortens its text.


class CourseSitePage(LazyPage):
    """Shows who has not handed in, asks about doubtful names, and saves the file to import."""

    left = Signal()

    def __init__(self, choices: GradebookChoices, *openers: Button) -> None:
        """`openers` open the students' files."""
        super().__init__()
        self._choices = choices
        self._book: SiteGradebook | None = None
        self._file, self._work_name, self._work = Path(), "", Homework([], [], [])
        self._ticks: dict[str, bool] = {}  # Those that the teacher has changed.
        self.marks: SiteMarks | None = None
        self.title = FittedLabel(16, bold=True)
        self.summary = label(role="body", wrap=True)
        self.trouble = label(role="error", wrap=True)
        self.table = StudentsTable("Marks", stretching=-1)
        self.whose = Button("Choose the student…", self._ask_about_picked)
        self.copy = Button("Copy who is missing", self._copy_missing, tip="For a reminder")
        self.save = Button("Save with marks…", self.ask_to_save, "primary")
        self._switches = boxed(column())
        self._side = column(label("Columns to add", "heading"), self._switches, STRETCH)
        self._how = label(role="muted", wrap=True)
        self._lay_out(openers)
        self.table.selectionModel().selectionChanged.connect(self._show_picked)
        self.table.doubleClicked.connect(self._ask_about_picked)
        self._show()

    def open(self, path: Path) -> None:
        self.show_book(read_site_gradebook(path), path)

    def show_book(self, book: SiteGradebook, path: Path) -> None:
        self._book, self._file = book, path
        self._show_switches()
        self._show()
        self.table.setFocus()
        announce(self, f"{self.title.text()}. {self.summary.text()}")

    def show_work(self, name: str, work: Homework, trouble: str) -> None:
        """`trouble` is any error about the teacher's stored choices."""
        self._work_name, self._work = name, work
        self.trouble.setText(trouble)
        self.trouble.setVisible(bool(trouble))
        self._show_switches()
        self._show()

    def ask_to_save(self) -> None:
        if not (marks := self.marks):
            return
        name = file_name(f"marks {self._work_name} {self._file.stem}", "csv")
        save = partial(ask_to_save, self, "Save with marks", name, marks.content)
        if asked := marks.count(LineStatus.ASKED):
            left = f"No student is chosen yet for {counted(asked, 'hand-in')}."
            ask(self, f"{left} Save without those marks?", "Save without them", save)
        else:
            save()

    def _lay_out(self, openers: tuple[Button, ...]) -> None:
        exports = " ".join(f"In {site}: {how}." for site, how in HOW_TO_EXPORT.items())
        self._welcome = steps_page(
            "Marks for your course site",
            "The site's own gradebook goes back with the marks added, and nothing else changed.",
            step(
                "1. Export its gradebook",
                f"{exports} Open that file, or drop it here.",
                Button("Open the site's gradebook…", self._ask_for_file, "primary"),
                Button("Back", self.left.emit),
            ),
            step(
                "2. See who is missing",
                "The students' files are matched to the site's list. You are asked about any "
                "name in doubt.",
            ),
            step(
                "3. Save it, and import it",
                "Each lesson, challenge and tournament gets a column of marks out of 100. Luck "
                "earns none of them.",
            ),
        )
        self._openers = boxed(Wrapping(*openers, STRETCH))
        another = Button("Another gradebook…", self._ask_for_file)
        parts = self.title, self.summary, self._openers, self.trouble, self.table
        offers = Wrapping(self.whose, self.copy, STRETCH, self.save)
        students = Card(column(*parts, PickedRow(self.table), offers, margins=Card.MARGINS))
        side = (
            scrolling(boxed(self._side)),
            self._how,
            Wrapping(another, Button("Back", self.left.emit), STRETCH),
        )
        columns = Card(column(*side, margins=Card.MARGINS, shares=[1]))
        self._body = boxed(Stacking(students, columns, below=780, spacing=GUTTER, shares=(72, 28)))
        self.setLayout(column(self._welcome, self._body))

    def _ask_for_file(self) -> None:
        kinds = f"Gradebooks ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        ask_to_open(self, "Open the site's gradebook", kinds, self.open)

    def _show_switches(self) -> None:
        parts: list[QWidget] = []
        for title, meaning in self._work.meanings.items() if self._book else ():
            assert self._book
            switch = SwitchField(literal(_short(title)), self._is_ticked(title))
            switch.setAccessibleName(title)
            switch.edited.connect(partial(self._toggle, title))
            is_there = self._book.column_of(title) is not None
            again = " Its column is in the file, and is updated." if is_there else ""
            few = ": so few that it starts unticked" if self._is_stray(title) else ""
            whose = counted(self._work.marked_for(title), "student")
            about = f"Out of {self._book.points(title):g}, for {whose}{few}. {meaning}{again}"
            parts += switch, label(about, "muted", wrap=True)
        discard(self._switches)
        self._switches = boxed(column(*parts))
        self._side.insertWidget(1, self._switches)

    def _is_stray(self, title: str) -> bool:
        """One student's wrong file must not become an assignment that the others have missed."""
        is_new = bool(self._book and self._book.column_of(title) is None)
        return is_new and self._work.is_stray(title)

    def _is_ticked(self, title: str) -> bool:
        return self._ticks.get(title, not self._is_stray(title))

    def _toggle(self, title: str) -> None:
        self._ticks[title] = not self._is_ticked(title)
        self._show()

    def _show(self) -> None:
        self._welcome.setVisible(not self._book)
        self._body.setVisible(bool(self._book))
        if not (book := self._book):
            return
        titles = list(filter(self._is_ticked, self._work.meanings))
        self.marks = marks = SiteMarks(book, self._work, titles, self._choices.students())
        students = counted(len(book.students), "student")
        self.title.setText(f"{students} in {book.site}: {self._file.name}")
        self.summary.setText(_summary(marks) if self._work.meanings else _NO_WORK)
        self._openers.setVisible(not self._work.meanings)
        how = _HOW_TO_IMPORT[book.site].format(separator=_SEPARATORS[book.separator])
        self._how.setText(f"Then, in {book.site}: {how}")
        rows = (
            (line.name, line.number, line.status.value, *line.marks, line.note)
            for line in marks.lines
        )
        self.table.show_rows([("Name", "Number", "Status", *map(_short, titles), "Note"), *rows])
        self.table.hide_columns(() if titles else {2})
        self.table.selectRow(0)
        self.save.setEnabled(bool(titles))
        self.copy.setEnabled(bool(titles and marks.missing))
        self._show_picked()

    @property
    def _picked(self) -> MarksLine | None:
        rows = self.table.selectionModel().selectedRows()
        return self.marks.lines[rows[0].row()] if rows and self.marks else None

    def _show_picked(self) -> None:
        self.whose.setEnabled(bool(self._picked and self._picked.matches))

    def _ask_about_picked(self) -> None:
        matches = self._picked.matches if self._picked else ()
        if len(matches) == 1:
            self._ask_about(matches[0])
        elif matches:
            titles = (f"{it.marked.author.name}: {', '.join(it.marked.marks)}" for it in matches)
            pairs = zip(titles, (partial(self._ask_about, it) for it in matches), strict=True)
            show_menu(self.whose, [Command(Group.NONE, text, (), run) for text, run in pairs])

    def _ask_about(self, match: StudentMatch) -> None:
        if self._book:
            WhoseDialog(self, match, self._book.students, partial(self._answer, match)).open()

    def _answer(self, match: StudentMatch, id: str) -> None:
        """Store the answer. While questions remain, the next one follows."""
        is_stored = reporting(self, partial(self._choices.name_student, match.key, id))
        self._show()
        line = self._picked
        if is_stored and match.doubt and line and line.status is LineStatus.ASKED:
            self._ask_about(line.matches[0])

    def _copy_missing(self) -> None:
        if marks := self.marks:
            QGuiApplication.clipboard().setText(marks.reminders())
            more = " Settle each “Who is this?”, and there may be more."
            more = more if marks.count(LineStatus.ASKED) else ""
            tell(self, Notice(f"Copied {counted(len(marks.missing), 'name')}.{more}"))


def _short(title: str) -> str:
    """Titles of one course tend to differ at their ends."""
    half = _LONGEST_TITLE // 2
    return title if len(title) <= _LONGEST_TITLE else f"{title[: half - 1]}…{title[-half:]}"


def _summary(marks: SiteMarks) -> str:
    if not marks.titles:
        return "Tick a column to add."
    words = {
        LineStatus.MARKED: "with every mark",
        LineStatus.REPLACED: "with a mark replaced",
        LineStatus.PARTLY: "with a mark missing",
        LineStatus.MISSING: "with nothing handed in",
        LineStatus.UNSETTLED: "waiting for your answer",
        LineStatus.ASKED: "in question",
        LineStatus.UNLISTED: "not on the list, and so not saved",
    }
    counts = ((marks.count(status), text) for status, text in words.items())
    return " · ".join(f"{count:,} {text}" for count, text in counts if count)
