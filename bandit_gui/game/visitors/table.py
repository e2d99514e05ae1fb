"""Each machine's record with each kind of visitor, and which machine is best for whom."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.wording import counted
from bandit_engine.files.long_tables import Column, LongRows
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot, Truth
from bandit_engine.play.visits import Visit
from bandit_engine.world.segments import gaps_of
from bandit_gui.game.beliefs.picture import true_mean
from bandit_gui.game.machines.state import brief
from bandit_gui.game.machines.visitor_figures import draw_figure
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    outline_box,
    text_width,
)
from bandit_gui.widgets.look import blend, legible, theme

_TALLEST_ROW = 96
_NARROWEST_DASH = 20  # In narrower cells, the dashes of a row would read as a line.
_MOST_ROWS = 60  # No screen has room for more.


@dataclass(frozen=True)
class KindRows:
    """The table's figures. Each array has a row for each of `kinds`, and a column a machine."""

    kinds: Ints
    pulls: Ints
    totals: Floats
    means: Floats | None  # The true ones, if they are revealed.
    is_best: Bools | None

    @classmethod
    def of(cls, snapshot: Snapshot, visit: Visit, kinds: Ints) -> "KindRows":
        records, truth = visit.records_of(kinds), snapshot.truth
        table = truth.means_by_kind if isinstance(truth, Truth) else None
        means = None if table is None else table[kinds]
        units = snapshot.payout.units
        is_best = None if means is None else gaps_of(means, units) <= units.rounding
        return cls(kinds, records.pulls, records.totals, means, is_best)


def kind_rows(snapshot: Snapshot) -> LongRows:
    """The table's numbers: a block of rows for each machine, with every kind in it."""
    visit, setting = snapshot.visit, snapshot.setting
    assert visit is not None
    words, names = setting.words, np.array(setting.kind_names, object)
    rows = KindRows.of(snapshot, visit, np.arange(len(names)))
    tables = {f"{words.pull}s": rows.pulls, words.winnings.lower(): rows.totals.round(10)}
    if rows.means is not None and rows.is_best is not None:
        tables |= {"true mean": rows.means.round(10), "best": np.where(rows.is_best, "best", "")}
    blocks: list[list[Column]] = [
        [names, name or str(machine + 1), *(table[:, machine] for table in tables.values())]
        for machine, name in enumerate(snapshot.names)
    ]
    return LongRows((words.visitor, words.machine, *tables), blocks)


class KindTable(Canvas):
    """A row for each kind, whose cells lie under the machines.

    If not all kinds fit, it shows this visitor and those who came last.
    """

    def __init__(self) -> None:
        super().__init__()
        self.left, self.column_width = 0.0, 1.0
        self.shows_numbers = False  # Where the machines do not stand over them.
        self._snapshot: Snapshot | None = None
        self.setAccessibleName("Each machine's record with each kind of visitor")

    def show_visit(self, snapshot: Snapshot, visit: Visit) -> None:
        self._snapshot = snapshot
        rows = KindRows.of(snapshot, visit, _kinds_to_show(snapshot, visit, 12))
        self.setAccessibleDescription(" ".join(_sentences(snapshot, rows)))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        snapshot = self._snapshot
        if snapshot is None or (visit := snapshot.visit) is None:
            return
        line, count = legible(12) + 6, len(visit.alike)
        area = area.adjusted(0, 4, 0, 0)
        if self.shows_numbers:
            self._paint_numbers(painter, len(snapshot.names), area.top(), line)
            area.setTop(area.top() + line)
        room = min(int(area.height() / line), _MOST_ROWS)
        kinds = _kinds_to_show(snapshot, visit, room if count <= room else max(room - 1, 1))
        if len(kinds) < count:
            foot = QRectF(4, area.bottom() - line, area.width() - 4, line)
            text = f"The latest {len(kinds)} of {counted(count, 'kind')}"
            draw_text(painter, foot, text, theme().muted, 12, LEFT)
            area.setBottom(foot.top())
        height = min(
            area.height() / (len(kinds) if len(kinds) == count else max(room - 1, 1)), _TALLEST_ROW
        )
        rows = KindRows.of(snapshot, visit, kinds)
        tall = min(height - 2, max(44, min(height * 0.65, self.left * 0.4)))
        for place, kind in enumerate(kinds.tolist()):
            top = area.top() + place * height
            if is_here := kind == visit.kind:
                right = self.left + len(snapshot.names) * self.column_width
                fill_box(painter, QRectF(0, top, right, height), theme().raised, 6)
            stand = QRectF(4, top + (height - tall) / 2, tall * 0.77, tall)
            draw_figure(painter, stand, kind, snapshot.setting.words.story)
            label = QRectF(stand.right() + 5, top, self.left - stand.right() - 7, height)
            _paint_name(painter, label, snapshot.setting.kind_names[kind], bold=is_here)
            for machine in range(len(snapshot.names)):
                _paint_cell(
                    painter, self._cell(machine, top, height), snapshot, rows, (place, machine)
                )

    def _paint_numbers(self, painter: QPainter, machines: int, top: float, height: float) -> None:
        """Number every column or, if the numbers would touch, every fifth."""
        every = 1 if text_width(str(machines), 10) + 4 <= self.column_width else 5
        for number in range(every, machines + 1, every):
            draw_text(painter, self._cell(number - 1, top, height), str(number), theme().muted, 10)

    def _cell(self, machine: int, top: float, height: float) -> QRectF:
        cell = QRectF(self.left + machine * self.column_width, top, self.column_width, height)
        gap = min(self.column_width * 0.04, 6)
        return cell.adjusted(gap, 1.5, -gap, -1.5)


def _kinds_to_show(snapshot: Snapshot, visit: Visit, most: int) -> Ints:
    """All kinds in order, or else this visitor and then the others who came last."""
    if len(visit.alike) <= most:
        return np.arange(len(visit.alike))
    lately = visit.kinds[: snapshot.round][-20 * most :][::-1].tolist()
    return np.array([*dict.fromkeys([visit.about, *lately])][:most])


def _record(snapshot: Snapshot, pulls: int, total: float) -> list[str]:
    """Texts for a cell, from the longest to the shortest."""
    if not pulls:
        return ["–"]
    if snapshot.payout.binary:
        return [f"{round(total):,} of {pulls:,}", f"{round(total)}/{pulls}", f"{total / pulls:.0%}"]
    average = brief(total / pulls)
    return [f"average {average} of {pulls:,}", f"{average} ({pulls:,})", average]


def _paint_name(painter: QPainter, box: QRectF, name: str, *, bold: bool) -> None:
    """A name that is too long puts its last word on a second line, if the row has room."""
    step = legible(12) + 4
    wraps = text_width(name, bold=bold) > box.width() and box.height() >= 2 * step
    lines = name.rsplit(" ", 1) if wraps else [name]
    for place, line in enumerate(lines):
        row = box.translated(0, (place - (len(lines) - 1) / 2) * step)
        line = elided(line, box.width(), bold=bold, in_middle=True)
        draw_text(painter, row, line, theme().text, 12, LEFT, bold=bold)


def _paint_cell(
    painter: QPainter, box: QRectF, snapshot: Snapshot, rows: KindRows, at: tuple[int, int]
) -> None:
    colours, payout = theme(), snapshot.payout
    pulls, total = int(rows.pulls[at]), float(rows.totals[at])
    strength = 0.0
    if pulls:  # Unbounded payouts have no scale to be shaded by.
        merit = payout.units.for_policy(total / pulls) if payout.bounded else 0
        strength = 0.05 + 0.2 * round(merit, 1)
    fill_box(painter, box, blend(colours.well, colours.player(snapshot.style_index), strength), 5)
    size = max(12, int(min(box.height() / 4.5, box.width() / 9)))  # Few kinds leave room.
    record, ink = _record(snapshot, pulls, total), colours.text if pulls else colours.muted
    if rows.means is not None and rows.is_best is not None:
        if rows.is_best[at]:
            outline_box(painter, box, colours.gold, 5, 2)
        spare = max(box.height() - 3.4 * legible(size), 0) / 2  # Keep the two lines together.
        box = box.adjusted(0, spare, 0, -spare)
        mean, place = true_mean(float(rows.means[at])), QRectF(box)
        width = text_width(mean, size, bold=True) + 12
        if box.height() >= 2 * legible(size) + 6 and width - 8 <= box.width():
            box = box.adjusted(0, 2, 0, -box.height() / 2)
            place.adjust(0, box.height() + 2, 0, -2)
        elif first_that_fits(record, box.width() - width - 4, size):
            box = box.adjusted(0, 0, -width, 0)
            place.setLeft(box.right())
        else:
            mean = ""
        draw_text(painter, place, mean, colours.gold, size, bold=bool(rows.is_best[at]))
    if pulls or box.width() >= _NARROWEST_DASH:
        draw_text(painter, box, first_that_fits(record, box.width() - 4, size), ink, size)


def _sentences(snapshot: Snapshot, rows: KindRows) -> list[str]:
    voice, sentences = Voice(snapshot.setting), []
    for place, kind in enumerate(rows.kinds.tolist()):
        pulls, totals = rows.pulls[place].tolist(), rows.totals[place].tolist()
        parts = [
            f"{voice.name(machine)}, {_record(snapshot, count, total)[0]}"
            for machine, (count, total) in enumerate(zip(pulls, totals, strict=True))
            if count
        ] or ["nothing tried"]
        if rows.is_best is not None:
            parts.append(f"best: {voice.several(np.flatnonzero(rows.is_best[place]).tolist())}")
        sentences.append(f"{snapshot.setting.kind_names[kind]}: {'; '.join(parts)}.")
    return sentences
