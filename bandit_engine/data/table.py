"""The machines that a data file describes, with an account of how it was read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.data.columns import Column, column_names
from bandit_engine.data.direction import direction
from bandit_engine.data.files import ENCODINGS, read_grids
from bandit_engine.data.grid import CellGrid
from bandit_engine.data.heading import find_columns
from bandit_engine.data.labels import find_labels, label_answers, spare_columns
from bandit_engine.data.layouts import ColumnRoles
from bandit_engine.data.logs import by_visitor, paradox_note
from bandit_engine.data.machines import MACHINES, FoundMachines, find_machines
from bandit_engine.data.parts import FILE, SHEET, stacked
from bandit_engine.data.reading import AmbiguousData, Better, DataProblem, Reading
from bandit_engine.data.roles import choose_roles
from bandit_engine.data.sideways import transposed_if_sideways
from bandit_engine.data.statistics_only import refuse_statistics
from bandit_engine.data.totals import without_totals
from bandit_engine.data.visitors import check_traits_named, chosen_columns
from bandit_engine.data.vocabulary import key

_ROWS_SHOWN, _LONGEST_SHOWN = 4, 40  # Beside a question.

FilePath = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class DataTable(FoundMachines):
    """The machines in a data file, and how the file was read.

    `reading` has the layout and the columns that were used, out of all the file's `columns`.
    `summary` says in sentences how it was read, and `left_out` lists what was not.
    `visitors` has the kinds of visitor, if columns were chosen for them.
    """

    columns: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    better: Better = "higher"
    used_columns: tuple[str, ...] = ()
    spare_columns: tuple[str, ...] = ()  # Those that describe the visitor, or could.
    left_out: tuple[str, ...] = ()
    source: str = ""
    encoding: str = ""  # Of a text file that is not in UTF-8.

    @property
    def unused_columns(self) -> tuple[str, ...]:
        return tuple(name for name in self.columns if name not in self.used_columns)

    @property
    def account(self) -> str:
        return f"{self.source}: {counted(len(self.names), 'machine')}. {self.summary}"


def read_data(path: FilePath | Iterable[FilePath], reading: Reading | None = None) -> DataTable:
    """Read machines from a data file, or from several files with one machine in each.

    Raises AmbiguousData if the person must choose, and InputError if the table has a fault.
    """
    given = path if isinstance(path, Iterable) and not isinstance(path, str | bytes) else [path]
    paths = [checks.path(each) for each in given]
    if not 0 < len(paths) <= MACHINES.most:
        raise InputError(f"Give the path of a file, or of at most {MACHINES.most:,} files.")
    reading = Reading() if reading is None else checks.instance(reading, Reading, "reading")
    return _Reader(paths, reading).table()


def source_of(paths: Sequence[Path]) -> str:
    return listed(path.name for path in paths) if len(paths) < 4 else f"{len(paths):,} files"


class _Reader:
    """Holds what is known so far, for the summary or for a problem's message."""

    def __init__(self, paths: list[Path], reading: Reading) -> None:
        self.paths, self.reading = paths, reading
        self.so_far = reading
        self.columns: list[Column] = []
        self.encoding = ""
        self.left_out: list[str] = []
        self.titles = [paths[0].stem] if len(paths) == 1 else []

    def table(self) -> DataTable:
        source = source_of(self.paths)
        with self._blaming(source):
            columns = self.columns = self._columns()
            reading = self._with_headings_left_out(columns)
            check_traits_named(columns, reading)
            better: Better = "higher"
            if reading.label_column is None:
                found, used, better = self._recorded(columns, reading)
            else:
                found, used = find_labels(columns, reading, self.left_out)
                self.so_far = replace(self.reading, label_column=used[0].name)
        described = [each.name for each in found.visitors.columns] if found.visitors else []
        spare = spare_columns(columns, used)
        return DataTable(
            **vars(replace(found, summary=self._summary(columns, used, found, better))),
            columns=tuple(column.name for column in columns),
            reading=self.so_far,
            better=better,
            used_columns=tuple(column.name for column in used),
            spare_columns=tuple(c.name for c in columns if c in spare or c.name in described),
            left_out=tuple(self.left_out),
            source=source,
            encoding=self.encoding,
        )

    def _recorded(
        self, columns: list[Column], reading: Reading
    ) -> tuple[FoundMachines, list[Column], Better]:
        """The machines of a table of payouts or counts, and the columns that they came from."""
        roles = self._roles(columns, reading)
        self.so_far = roles.settled(self.reading)
        self.titles += [c.texts[0] for c in columns if len(c.texts) == 1]
        found, pulls = find_machines(roles, reading, self.left_out)
        better, warning = direction(roles, reading, self.titles, found), ""
        if describing := chosen_columns(columns, reading):
            found = by_visitor(describing, roles, found, pulls(), reading, self.left_out)
        elif spare := [c for c in spare_columns(columns, roles.columns) if c.has_few_values]:
            warning = paradox_note(spare, found, pulls(), better)
        summary = " ".join(filter(None, [f"{roles}.", found.summary, warning]))
        return replace(found, summary=summary), roles.columns + describing, better

    def _roles(self, columns: list[Column], reading: Reading) -> ColumnRoles:
        try:
            return choose_roles(columns, reading)
        except AmbiguousData as doubt:
            answers = *label_answers(columns, reading), *doubt.answers
            raise AmbiguousData(doubt.question, *answers) from None

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problem = error if isinstance(error, DataProblem) else DataProblem(str(error))
            problem.asked, problem.so_far = self.reading, self.so_far
            problem.columns = tuple(column.name for column in self.columns)
            problem.first_rows, problem.encoding = _first_rows(self.columns), self.encoding
            problem.file_name = problem.file_name or name
            raise problem from None

    def _columns(self) -> list[Column]:
        several, parts = len(self.paths) > 1, dict[str, list[Column]]()
        for path, name in zip(self.paths, _machine_names(self.paths), strict=True):
            with self._blaming(path.name):
                grids = read_grids(path, self.reading, among_others=several)
            if not several and len(grids) == 1:
                return self._columns_of(grids[0], "")
            for grid in grids:
                part = f"{name} {grid.sheet}" if several else grid.sheet
                part = name if len(grids) == 1 else part
                with self._blaming(path.name + f", sheet {quoted(grid.sheet)}" * bool(grid.sheet)):
                    parts[part] = self._columns_of(grid, part)
        return stacked(parts, FILE if several else SHEET, self.left_out)

    def _columns_of(self, grid: CellGrid, part: str) -> list[Column]:
        """`part` names the machine, if the grid is only one machine's."""
        self.encoding = self.encoding or grid.encoding
        left_out = [counted(grid.hidden_rows, "hidden row")] if grid.hidden_rows else []
        columns, header, titles = find_columns(grid, self.reading, left_out, one_machine=bool(part))
        self.titles += titles
        if not part:
            self.titles.append(grid.sheet)
            self.columns = columns
        if self.reading.label_column is None and not self.reading.visitor_columns:
            columns = columns if part else transposed_if_sideways(columns, header, self.reading)
        if self.reading.label_column is None:
            refuse_statistics(columns, self.reading)
        columns = without_totals(columns, self.reading, left_out, one_machine=bool(part))
        self.left_out += [f"{each} of {quoted(part)}" if part else each for each in left_out]
        return columns

    def _with_headings_left_out(self, columns: list[Column]) -> Reading:
        """The reading, with each column whose heading is in `leave_out` added to `skip_columns`."""
        values = self.reading.leave_out
        headings = [v for v in values if any(key(v) == key(c.name) for c in columns)]
        headings = [v for v in headings if not any(c.matching([v]).any() for c in columns)]
        return replace(self.reading, skip_columns=(*self.reading.skip_columns, *headings))

    def _summary(
        self, columns: list[Column], used: list[Column], found: FoundMachines, better: Better
    ) -> str:
        sheet = columns[0].grid.sheet
        unused = [column for column in columns if column not in used]
        unless = ", unless its rows are replayed" if found.replayable else ""
        sentences = [
            sheet and f"Sheet {quoted(sheet)}.",
            self.encoding and f"Read as {ENCODINGS.get(self.encoding, self.encoding)} text.",
            found.summary,
            f"Not used: {column_names(unused, 6 if found.visitors else 30)}." if unused else "",
            f"Left out: {listed(self.left_out)}." if self.left_out else "",
        ]
        if self.reading.label_column is None:
            sentences.append(f"{better.capitalize()} is better.")
            sentences.append(f"The file's averages are taken as the truth{unless}.")
        return " ".join(filter(None, sentences))


def _first_rows(columns: list[Column]) -> tuple[tuple[str, ...], ...]:
    cells = (
        [column.texts[code][:_LONGEST_SHOWN] for code in column.codes[:_ROWS_SHOWN]]
        for column in columns
    )
    return tuple(zip(*cells, strict=True))


def _machine_names(paths: list[Path]) -> list[str]:
    """A machine's name for each file: the shortest form of the paths that tells them apart."""
    for names in (
        [path.stem for path in paths],
        [path.name for path in paths],
        [f"{path.absolute().parent.name}/{path.stem}" for path in paths],
    ):
        if len(set(map(key, names))) == len(paths):
            return names
    raise InputError("Each machine is named after its file, so give files with different names.")
