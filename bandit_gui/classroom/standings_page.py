"""How a tournament ended: the race, and the same as a table with the entries that failed."""

from collections.abc import Callable
from functools import partial

from bandit_engine.base.wording import counted
from bandit_engine.classroom.standings import COLUMNS, HOW_SURE, Standings
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lab.measures import regret_note
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.picked_row import PickedRow
from bandit_gui.classroom.race import TournamentRace
from bandit_gui.services.unsaved import UnsavedWork
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row
from bandit_gui.widgets.numbers import WordsTable
from bandit_gui.widgets.reflow import Wrapping

_KEY = "Whiskers and ± are one standard error. Dashed lines are the marks."
_GOLD = "Gold could be first."
_RANGES = f"The ranges under “Could rank” {HOW_SURE}."
_ON_SCREEN = [*range(6), COLUMNS.index("Policy class"), COLUMNS.index("Note")]


class StandingsPage(Card):
    """A tournament's results in three views: the race, the table and the failures."""

    def __init__(self, change_rules: Callable[[], object], run_more: Callable[[], object]) -> None:
        super().__init__()
        self.shown: Standings | None = None
        self._is_saved = False
        self.verdict = FittedLabel(26, bold=True)
        self.about = FittedLabel(13, ink="muted")
        self.views = SegmentedControl(["Race", "Table", "Failed"])
        self.race, self.table = TournamentRace(), WordsTable("Standings", stretching=-1)
        self.failed = WordsTable("Entries that failed", stretching=-1)
        self.note, self.reason = PickedRow(self.table), PickedRow(self.failed)
        self.replay = Button("Play the race", self._play_or_skip)
        self.more_runs = Button(
            "More runs", run_more, tip="Play again with more runs, to narrow the ranks"
        )
        self.export = GradebookButtons(lambda: ("tournament gradebook", self._rows()))
        self._key = label(role="muted", wrap=True)
        track = row(self.race, self.race.scroll_bar)
        self._pages = (
            boxed(column(track, self._key, shares=[1])),
            boxed(column(self.table, self.note)),
            boxed(column(self.failed, self.reason)),
        )
        heading = row(column(self.verdict, self.about, spacing=2), self.views)
        offers = Wrapping(
            self.replay,
            self.more_runs,
            Button("Change the rules", change_rules),
            STRETCH,
            self.export,
        )
        self.setLayout(column(heading, *self._pages, offers, margins=Card.MARGINS))
        self.views.chosen.connect(self._show_view)
        self.race.animation.stateChanged.connect(self._show_race_state)
        self.export.saved.connect(self._note_saved)

    def show_standings(self, table: Standings) -> None:
        self.shown, self._is_saved = table, False
        hindsight = regret_note(table.rules.world)
        self.about.setText(f"{len(table.ranked):,} ranked. {table.rules}. {hindsight}".strip())
        self.race.show_standings(table)
        key = f"{'Further left' if hindsight else 'Shorter'} is better. {_KEY}"
        whole_key = f"{key} {_GOLD}\n{_RANGES} {table.lead_needed}"
        self._key.setText(whole_key if table.leaders else key)
        if longer := table.with_more_runs:
            self.more_runs.setText(f"Try {longer.runs:,} runs")
        headings = [heading.replace(" within", "\nwithin") for heading in COLUMNS]
        rows = [headings, *table.rows()[1:]]
        self.table.show_rows([[cells[place] for place in _ON_SCREEN] for cells in rows])
        reasons = ((each.entrant.name, each.note) for each in table.failed)
        self.failed.show_rows([("Name", "Reason"), *reasons])
        self.failed.selectRow(0)
        self.views.buttons[-1].setText(counted(len(table.failed), "failure"))
        self.views.buttons[-1].setVisible(bool(table.failed))
        self.views.buttons[0].setVisible(bool(table.ranked))
        self._show_view(0 if table.ranked else 2)
        self._show_race_state()

    def focus_first_view(self) -> None:
        next(each for each in self.views.buttons if not each.isHidden()).setFocus()

    def unsaved(self) -> list[UnsavedWork]:
        if self._is_saved or not self.shown or not self.shown.ranked:
            return []
        save = partial(self.export.ask, ".csv")
        return [UnsavedWork("The tournament's results", "Their gradebook is not saved.", save)]

    def _note_saved(self) -> None:
        self._is_saved = True

    def _rows(self) -> Rows:
        return self.shown.rows() if self.shown else []

    def _show_view(self, index: int) -> None:
        self.views.select(index)
        self.race.animation.stop()
        self.replay.setVisible(index == 0)
        for number, page in enumerate(self._pages):
            page.setVisible(number == index)

    def _play_or_skip(self) -> None:
        if self.race.is_racing:
            self.race.animation.stop()
        else:
            self.race.start()

    def _show_race_state(self) -> None:
        racing = self.race.is_racing
        self.replay.setText("Skip to the end" if racing else "Play the race")
        if self.shown:
            self.verdict.setText("The race is on" if racing else self.shown.verdict)
            # It would give the end away.
            self.more_runs.setVisible(bool(self.shown.with_more_runs) and not racing)
