"""A data file's preview: the machines found in it, and the questions that it raises."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from bandit_engine.base import limits
from bandit_engine.base.wording import counted, percentage
from bandit_engine.base.wording import reading as readable
from bandit_engine.data import AmbiguousData, DataProblem, DataTable, Reading
from bandit_engine.data.files import SUFFIXES
from bandit_engine.data.table import source_of
from bandit_engine.world.data_keys import REPLAY
from bandit_engine.world.keys import Description
from bandit_engine.world.previews import DataPreview, preview
from bandit_engine.world.rereading import PAYOUTS_KEY, reread_world
from bandit_gui.forms.column_pickers import ColumnPickers
from bandit_gui.services.background import Background
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.canvas import wrapped
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import SwitchField
from bandit_gui.widgets.files import ask_to_open_several, reporting
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, main_window_of, row, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.numbers import NumbersTable, WordsTable
from bandit_gui.widgets.reflow import Stacking, Wrapping
from bandit_gui.widgets.stepwise import StepwiseDialog, on_thread

_PROGRESS_MS = 100
_UNPACKED_AT_ONCE = 5_000_000  # Characters. More would hold up the window.
_ANSWER_WIDTH = 390
_MOST_KINDS_LISTED, _MOST_MACHINES_ACROSS = 50, 8


def ask_for_data(parent: QWidget, use: Callable[[list[Path]], object]) -> None:
    ask_to_open_several(parent, "Open your own data", f"Tables (*{' *'.join(SUFFIXES)})", use)


class DataDialog(Dialog):
    """Reads data files, asks about what is ambiguous, and previews the machines found.

    `uses` maps each button's title to what it does with the machines. Enter does the last.
    The buttons named in `games` are disabled if there are too many machines for a game.
    """

    def __init__(
        self,
        parent: QWidget,
        paths: Sequence[Path],
        uses: Mapping[str, Callable[[Description], object]],
        games: Collection[str] = (),
    ) -> None:
        super().__init__(parent, "Your own data", [*uses][-1])
        background = main_window_of(parent).findChild(Background)
        assert background
        self._background, self._paths, self._games = background, paths, games
        self._source = source_of(paths)
        self._uses, self._reading = uses, Reading()
        self._found: DataPreview | None = None
        others = {title: Button(title, partial(self._use, title)) for title in [*uses][:-1]}
        self._buttons[1:1] = others.values()
        self._use_buttons = others | {[*uses][-1]: self.confirm}

        self.status, self.error = label(role="body", wrap=True), label(role="error", wrap=True)
        self._bar = QProgressBar(maximum=1, textVisible=False)
        self._bar.setAccessibleName("Reading the file")
        self._progress = boxed(row(self._bar, Button("Stop", self._stop), shares=(1,)))
        self._answers = scrolling(QWidget())
        # Many answers scroll by themselves, and not with the whole dialog.
        self._answers.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._answers.setMinimumHeight(scaled(150))
        self.table = WordsTable("Machines found")
        self.first_rows = NumbersTable("The table's first rows")
        self.first_rows.setFixedHeight(scaled(152))
        self.pickers = ColumnPickers()
        self.pickers.chosen.connect(self._read)
        self._again = Button("Start again", lambda: self._read(Reading()), "quiet")
        self.replay = SwitchField(REPLAY.title, False)
        self.replay.setToolTip(tooltip(f"{REPLAY.meaning}, in place of a row drawn at random"))
        self.limit = label(role="body", wrap=True)
        self.better = SegmentedControl(["Higher is better", "Lower is better"])
        self.better.chosen.connect(self._turn)
        self.question = label(role="heading", wrap=True)
        parts = self.first_rows, self.question, self.table, self._answers
        middle = column(*parts, STRETCH, shares=(0, 0, 1000, 1000))
        self.set_body(
            self.status,
            self.error,
            self._progress,
            Stacking(middle, self.pickers, spacing=16, shares=(1,)),
            self.limit,
            Wrapping(self.better, self.replay, STRETCH, self._again, spacing=16),
        )
        self.better.hide()
        self.fit(900, 540)
        self._timer = QTimer(self, interval=_PROGRESS_MS)
        self._timer.timeout.connect(self._show_progress)
        self.finished.connect(self._call_off)
        self._read(self._reading)

    @property
    def is_reading(self) -> bool:
        return self._timer.isActive()

    def accept(self) -> None:
        self._use([*self._uses][-1])

    def _use(self, title: str) -> None:
        if not self._found:
            return
        replay = {REPLAY.name: True} if self.replay.isChecked() else {}
        description = {**self._found.description, **replay}
        use = partial(self._hand_over, partial(self._uses[title], description))
        if len(str(description.get(PAYOUTS_KEY, ""))) > _UNPACKED_AT_ONCE:
            # Whoever uses it then finds it in the cache.
            unpacking = on_thread(partial(reread_world, description), 0)
            dialog = StepwiseDialog(self, "Opening the table", unpacking, lambda _: use())
            dialog.progress.setMaximum(0)
            dialog.open()
        else:
            use()

    def _hand_over(self, use: Callable[[], object]) -> None:
        window = main_window_of(self)
        super().accept()
        reporting(window, use)

    def _read(self, reading: Reading) -> None:
        self._reading = reading
        self._clear(f"Reading {self._source}…")
        self._again.hide()
        self._bar.setValue(0)
        self._progress.show()
        self._timer.start()
        self._background.submit(
            self, partial(preview, self._paths, reading), self._show, self._fail
        )

    def _turn(self, index: int) -> None:
        self._read(replace(self._reading, better="lower" if index else "higher"))

    def _call_off(self) -> None:
        self._background.cancel(self)
        self._timer.stop()

    def _clear(self, status: str) -> None:
        self._call_off()
        self._found = None
        focus = self.focusWidget() or self
        if not (self.pickers.isAncestorOf(focus) or self.better.isAncestorOf(focus)):
            self.setFocus()
        self.status.setText(status)
        self.status.setVisible(bool(status))
        for part in (self.error, self._progress, self._answers, self.table, self.limit):
            part.hide()
        self.replay.hide()
        self.question.hide()
        self.first_rows.hide()
        self._again.setVisible(self._reading != Reading())
        for button in self._use_buttons.values():
            button.setEnabled(False)

    def _show_progress(self) -> None:
        if rows := self._background.progress_of(self):
            self.status.setText(f"Reading {self._source}: {counted(rows, 'row')} so far…")
            # How many rows there are is known only at the end, so the bar nears it ever slower.
            self._bar.setMaximum(rows + 300_000)
            self._bar.setValue(rows)

    def _stop(self) -> None:
        self._clear(f"Stopped reading {self._source}.")
        self.better.hide()
        self._again.show()
        self._again.setFocus()

    def _fail(self, message: str) -> None:
        self._clear("")
        self.better.hide()
        self.error.setText(message)
        self.error.show()
        self._again.show()
        announce(self, message)

    def _show(self, found: DataPreview | DataProblem) -> None:
        if isinstance(found, DataPreview):
            self._show_machines(found)
            announce(self, self.status.text())
            return
        if isinstance(found, AmbiguousData):
            self._clear(found.file_name)
            self.better.hide()
            self.question.setText(found.question)
            self.question.show()
            announce(self, found.question)
        else:
            self._fail(f"{found.file_name}: {found.question}")
        self._offer(found)

    def _offer(self, problem: DataProblem) -> None:
        buttons = [
            Button("\n".join(wrapped(a.label, _ANSWER_WIDTH, 13)), partial(self._read, a.reading))
            for a in problem.answers
        ]
        for button in buttons:
            button.setStyleSheet("text-align: left")
        self._answers.takeWidget().deleteLater()
        self._answers.setWidget(answers := boxed(column(*buttons, STRETCH)))
        answers.setAutoFillBackground(False)
        self._answers.show()
        self.first_rows.show_rows([problem.columns, *problem.first_rows])
        self.first_rows.setVisible(bool(problem.first_rows))
        self.pickers.show_problem(problem)

    def _show_machines(self, found: DataPreview) -> None:
        table = found.table
        self._clear(table.account)
        self._found = found
        self.table.show_rows(_rows_of(table))
        self.table.show()
        self.pickers.show_table(table)
        self.better.select(int(table.better == "lower"))
        self.better.setVisible(not table.reading.label_column)
        self.replay.setVisible(table.replayable)
        self.replay.setChecked(self.replay.isChecked() and table.replayable)
        most = limits.GAME_MACHINES.most
        too_many = len(table.names) > most
        self.limit.setText(f"A game has at most {most} machines, so these open only in the Lab.")
        self.limit.setVisible(too_many)
        for title, button in self._use_buttons.items():
            button.setEnabled(not (too_many and title in self._games))


def _rows_of(table: DataTable) -> list[Sequence[str | float]]:
    """A row for each kind of visitor if they are few, and otherwise one for each machine."""
    kinds = table.visitors
    if kinds and len(kinds) <= _MOST_KINDS_LISTED and len(table.names) <= _MOST_MACHINES_ACROSS:

        def records(means: Iterable[float], counts: Iterable[float]) -> list[str]:
            if table.reading.label_column:
                return [f"{percentage(mean, 1)} right" for mean in means]
            pairs = zip(means, counts, strict=True)
            return [f"{readable(mean)} (n = {count:,.0f})" for mean, count in pairs]

        by_kind = zip(kinds.names, kinds.shares, kinds.means, kinds.counts, strict=True)
        return [
            ("Visitor", "Share", *table.names),
            *((name, percentage(share, 1), *records(*record)) for name, share, *record in by_kind),
            ("Everyone", "100%", *records(table.means, table.counts)),
        ]
    if table.reading.label_column:
        shares = (percentage(mean, 1) for mean in table.means)
        return [("Machine", "Right for"), *zip(table.names, shares, strict=True)]
    mean = f"Mean ({table.unit})" if table.unit and not table.binary else "Mean"
    return [("Machine", "Pulls", mean), *zip(table.names, table.counts, table.means, strict=True)]
