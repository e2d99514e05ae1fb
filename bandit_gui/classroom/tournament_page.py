"""A tournament, from a folder to its standings. No student's code runs before Run is pressed."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from bandit_engine.base.wording import counted, listed
from bandit_engine.classroom.class_checks import ClassCheck
from bandit_engine.classroom.entries import Entries, find_entries, title_of
from bandit_engine.classroom.standings import Standings
from bandit_engine.files.spreadsheets import Rows
from bandit_gui.classroom.checks_page import RIGHTS, ChecksPage
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.large_type import sparse
from bandit_gui.classroom.picked_row import PickedRow
from bandit_gui.classroom.rules_form import RulesForm
from bandit_gui.classroom.standings_page import StandingsPage
from bandit_gui.classroom.tournament_run import TournamentRun
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.services.unsaved import UnsavedWork, before_dropping, declare_work
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import show_error
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.files import ask_for_folder, ask_to_open
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row
from bandit_gui.widgets.look import look
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.numbers import WordsTable
from bandit_gui.widgets.reflow import ScrollingDown, Stacking, Wrapping
from bandit_gui.widgets.restyling import LazyPage

ZIPS = "Zip files (*.zip)"
_HOW = "Every student's policy plays the same payouts, on shuffled machines. The least regret wins."
_NO_FILES = "No entries yet. Open the folder of their files, or the zip from your course site."
_STEPS = 1000


class TournamentPage(LazyPage):
    """The Tournament page: the entries and rules, the progress of a run, and the standings."""

    def __init__(self, background: Background, parent: QWidget) -> None:
        super().__init__(parent)
        self._background = background
        self._source: Path | None = None
        self._entries = Entries((), ())
        self._run: TournamentRun | None = None
        self._finished: TournamentRun | None = None  # The one whose standings are held.
        self._scratch: Path | None = None
        self.form = RulesForm()
        self.title = FittedLabel(16, bold=True)
        self.title.setText("A tournament")
        self.files = WordsTable("Students", stretching=-1)
        self._no_files = sparse(label(_NO_FILES, "body", wrap=True, centred=True))
        self._no_files.setSizePolicy(self.files.sizePolicy())
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.status = label(role="muted")
        self.start = Button("Run", self._ask_to_start, "primary")
        self.stop = Button("Stop", self._stop)
        self.back = Button("Back to the results", self._show_results)
        self._openers = boxed(
            row(
                Button("Open a folder…", self._ask_for_folder),
                Button("Open a zip…", self._ask_for_zip),
            )
        )
        self.standings = StandingsPage(self._show_preparation, self._run_more)
        self.checks = ChecksPage(background, self._show_preparation)
        self.check = Button(
            "Check against a rule…", self._show_checks, tip="Whose policy is UCB1, for example?"
        )
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        heading = Wrapping(self.title, self._openers), label(_HOW, "muted", wrap=True)
        offers = Wrapping(self.status, STRETCH, self.back, self.check, self.stop, self.start)
        rights = label(RIGHTS, "body", wrap=True)
        parts = (
            *heading,
            self.files,
            PickedRow(self.files),
            self._no_files,
            rights,
            self.progress,
            offers,
        )
        cards = (
            Card(column(*each, margins=Card.MARGINS))
            for each in (parts, [ScrollingDown(self.form, 200)])
        )
        self._preparation = boxed(Stacking(*cards, below=780, spacing=GUTTER, shares=(62, 38)))
        self.setLayout(column(self._preparation, self.standings, self.checks))
        self._show_preparation()
        declare_work(self, self._all_unsaved)

    def open(self, source: Path) -> None:
        """Read the entries of a folder or zip in a worker. The page changes only on success."""
        if self._run:
            show_error(self, "A tournament is running. Stop it first.")
        elif self.checks.is_running:
            show_error(self, "The class is being checked. Stop that first.")
        else:
            dropped = self.checks.unsaved() if source == self._source else self._all_unsaved()
            before_dropping(self, dropped, "Open", partial(self._read, source))

    @property
    def held(self) -> tuple[str, Standings] | None:
        """The standings for the gradebook, under a title from the name of the folder or zip."""
        if not (self._finished and self._source and self.standings.shown):
            return None
        name = self._name
        return name if "tournament" in name.lower() else f"Tournament {name}", self.standings.shown

    @property
    def held_check(self) -> tuple[str, ClassCheck] | None:
        """The same for a check of the class."""
        checked = self.checks.shown
        return (f"{checked.rule.title} in {self._name}", checked) if checked else None

    @property
    def export(self) -> GradebookButtons:
        return self.standings.export if self.checks.isHidden() else self.checks.export

    @property
    def _name(self) -> str:
        source = self._source or Path()
        return source.stem if source.suffix.lower() == ".zip" else source.name

    def _all_unsaved(self) -> list[UnsavedWork]:
        return self._unsaved() + self.checks.unsaved()

    def _unsaved(self) -> list[UnsavedWork]:
        unsaved = self.standings.unsaved() if self._finished else []
        if self._run and self._run.played:
            why = "It is still running. Stop it to see and save its results so far."
            unsaved.append(UnsavedWork("The tournament", why))
        return unsaved

    def _read(self, source: Path) -> None:
        if not self._scratch:
            self._scratch = Path(tempfile.mkdtemp())
            weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        self._background.cancel(self)
        self.status.setText("Reading the files…")
        for button in (self.start, self.check):
            button.setEnabled(False)
        self.checks.setEnabled(False)
        work = partial(find_entries, source, self._scratch)
        self._background.submit(self, work, partial(self._show_entries, source), self._fail)

    def reload(self) -> None:
        if self._source:
            self.open(self._source)

    def _ask_for_folder(self) -> None:
        ask_for_folder(self, "Open a folder of policies", self.open)

    def _ask_for_zip(self) -> None:
        ask_to_open(self, "Open a zip of policies", ZIPS, self.open)

    def _fail(self, message: str) -> None:
        self._show_state()
        show_error(self, message)

    def _show_entries(self, source: Path, entries: Entries) -> None:
        if source != self._source:
            self._finished = None
        self._source, self._entries = source, entries
        self.title.setText(f"{source.name or source}: {counted(len(entries), 'student')}")
        self.files.show_rows(_list_of(entries))
        self.checks.show_entrants(entries.entrants)
        self._show_preparation()
        announce(self, self.title.text())

    def _show_preparation(self) -> None:
        self.standings.race.animation.stop()
        self.standings.hide()
        self.checks.hide()
        self._preparation.show()
        self._show_state()

    def _show_checks(self) -> None:
        self._preparation.hide()
        self.checks.show()
        self.checks.rule.kinds.setFocus()

    def _show_state(self) -> None:
        self.status.clear()
        self.files.setVisible(self._source is not None)
        self._no_files.setVisible(self._source is None)
        for button in (self.start, self.check):
            button.setEnabled(bool(self._entries.policies))
        self.checks.setEnabled(True)
        for widget in (self.progress, self.stop):
            widget.setVisible(bool(self._run))
        for button in (self.start, self.check):
            button.setVisible(not self._run)
        self.back.setVisible(bool(self._finished) and not self._run)
        for part in (self.form, self._openers):
            part.setEnabled(not self._run)

    def _ask_to_start(self) -> None:
        with suppress(Complaint):
            rules, marks = self.form.value()
            run = TournamentRun(self._background, rules, self._entries, marks)
            before_dropping(self, self._unsaved(), "Run", partial(self._start_anew, run))

    def _start_anew(self, run: TournamentRun) -> None:
        self._finished = None
        self._start(run)

    def _run_more(self) -> None:
        """Play again with more runs. The present standings are held until that has ended."""
        table = self.standings.shown
        if self._finished and table and (rules := table.with_more_runs):
            self.form.show_runs(rules)
            self._start(self._finished.under(rules))

    def _start(self, run: TournamentRun) -> None:
        self._run = run
        run.ended.connect(self._end)
        run.start()
        self._timer.start()
        self._show_preparation()
        self._show_progress()
        self.stop.setFocus()

    def _stop(self) -> None:
        if self._run:
            self._run.stop()

    def _show_progress(self) -> None:
        if run := self._run:
            self.progress.setValue(round(_STEPS * run.share_done))
            self.status.setText(
                f"{run.played:,} of {run.entry_count:,} entries have played. "
                f"Each gets at most {counted(run.rules.seconds, 'second')}."
            )

    def _end(self, table: Standings) -> None:
        run, self._run = self._run, None
        self._timer.stop()
        self._show_results()
        if self._finished and table.stopped:
            self.form.show_runs(self._finished.rules)
            return
        self._finished = run
        self.standings.show_standings(table)
        announce(self, table.verdict)
        if table.ranked and look().motion and self.isVisible():
            self.standings.race.start()

    def _show_results(self) -> None:
        self._preparation.hide()
        self.standings.show()
        if self.isVisible():
            self.standings.focus_first_view()


def _list_of(entries: Entries) -> Rows:
    """A table of the students and their policies. Those who cannot play come first."""
    rows: Rows = [("Name", "Plays", "Note")]
    for each in sorted(entries.entrants, key=lambda each: bool(each.policies)):
        plays = ", ".join(map(title_of, each.policies)) or "Nothing"
        rows.append((each.name, plays, " ".join([*map(str, each.unreadable), *each.notes])))
    if entries.skipped:
        note = f"Helpers, scripts and earlier uploads: {listed(entries.skipped)}."
        rows.append(("Other Python files", "Nothing", note))
    return rows
