"""The visitor who stands by the machines, and the one who has just left."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.play.visits import Visit
from bandit_gui.game.machines.visitor_figures import draw_figure
from bandit_gui.game.visitors.words import last_outcome, traits, visitor_title, whose_records
from bandit_gui.widgets.canvas import (
    Canvas,
    draw_focus_ring,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    wrapped,
)
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import legible, theme

_PAD = 6
_SMALL_FIGURE = 40
_LEAST_FIGURE = 26
_IGNORED_OPACITY = 0.4


class VisitorCard(Canvas):
    """A column: the visitor's figure and name as high as the machines, and the rest under them."""

    def __init__(self) -> None:
        super().__init__()
        self.head_height = 0.0
        self._snapshot: Snapshot | None = None
        self._traits: list[str] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_visit(self, snapshot: Snapshot, visit: Visit) -> None:
        self._snapshot, self._traits = snapshot, traits(snapshot, visit)
        names = snapshot.setting.kind_names
        name = f"{visitor_title(snapshot, visit)}: {names[visit.about]}"
        lines = [whose_records(snapshot, visit)[0], *self._traits]
        if snapshot.round and not visit.lingers:
            before = names[visit.kinds[snapshot.round - 1]]
            lines.append(f"Just before: {before}. {last_outcome(snapshot)}")
        self.setAccessibleName(name)
        self.setAccessibleDescription("; ".join(lines))
        self.setToolTip(tooltip("\n".join([name, *lines])))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        snapshot = self._snapshot
        if snapshot is None or (visit := snapshot.visit) is None:
            return
        head = QRectF(0, 0, area.width(), self.head_height)
        self._paint_head(painter, head, snapshot, visit)
        rest = area.adjusted(2, head.height() + _PAD, -2, 0)
        shown = self._traits
        if len(shown) == 1:
            shown = wrapped(shown[0], rest.width(), 12)
        # The next pull depends on the features, so they are served first.
        needed = _line_height(12) * len(shown) + _PAD if shown else 0
        spare = min(rest.height() * 0.45, rest.height() - needed)
        note = _fitting(whose_records(snapshot, visit), rest.width(), spare)
        _write(painter, rest, note, theme().danger if visit.is_ignored else theme().muted)
        if snapshot.round and not visit.lingers:
            self._paint_last(painter, rest.adjusted(0, needed, 0, 0), snapshot, visit)
        rest.setTop(rest.top() + _PAD)
        room = int(rest.height() / _line_height(12))
        if len(shown) > room > 1:
            shown = [*shown[: room - 1], f"and {len(shown) - room + 1} more"]
        _write(painter, rest, shown, theme().text)
        draw_focus_ring(painter, self)

    def _paint_head(self, painter: QPainter, box: QRectF, snapshot: Snapshot, visit: Visit) -> None:
        fill_box(painter, box, theme().well, 10)
        room = box.adjusted(3, _PAD, -3, -_PAD)
        size = 14 if room.width() >= 110 else 12
        most = max(1, min(3, int(room.height() * 0.4 / _line_height(size))))
        name = _name_lines(snapshot.setting.kind_names[visit.about], room.width(), size, most)
        # Room for two lines is kept, so that the figure stands still from one name to the next.
        foot = _line_height(size) * max(len(name), min(most, 2))
        if room.height() - foot - _line_height(12) >= 2 * _LEAST_FIGURE or visit.kind is None:
            title = visitor_title(snapshot, visit)
            title = first_that_fits([title, title.split()[0]], room.width())
            _write(painter, room, [title], theme().muted)
        painter.setOpacity(_IGNORED_OPACITY if visit.is_ignored else 1)
        stand = room.adjusted(0, 2, 0, -foot - 3)
        draw_figure(painter, stand, visit.about, snapshot.setting.words.story)
        painter.setOpacity(1)
        room.setTop(room.bottom() - (foot + _line_height(size) * len(name)) / 2)
        _write(painter, room, name, theme().text, size, bold=True)

    def _paint_last(
        self, painter: QPainter, rest: QRectF, snapshot: Snapshot, visit: Visit
    ) -> None:
        """At the foot of `rest`, if it fits: the last payout, with whom it went to."""
        kind, setting = int(visit.kinds[snapshot.round - 1]), snapshot.setting
        name = setting.kind_names[kind]
        outcome = last_outcome(snapshot)
        machine, _, result = outcome.rpartition(": ")
        lines = [outcome] if first_that_fits([outcome], rest.width()) else [machine, result]
        is_over = visit.kind is None  # Then that visitor already stands above.
        height = (0 if is_over else _SMALL_FIGURE) + _PAD + _line_height(12) * (len(lines) + 1) + 4
        most = min(2, int((rest.height() - height) / _line_height(12)))
        names = [] if is_over else _name_lines(name, rest.width(), 12, max(most, 1))
        height += _line_height(12) * len(names)
        if height > rest.height():
            return
        box = QRectF(rest.left(), rest.bottom() - height + _PAD, rest.width(), height - _PAD)
        painter.fillRect(QRectF(box.left() + 8, box.top() - 3, box.width() - 16, 1), theme().grid)
        _write(painter, box, ["Last round" if is_over else "Just before"], theme().muted)
        if not is_over:
            stand = QRectF(box.left(), box.top(), box.width(), _SMALL_FIGURE)
            draw_figure(painter, stand, kind, setting.words.story)
            box.setTop(stand.bottom() + 2)
        _write(painter, box, names, theme().muted)
        _write(painter, box, lines, theme().text)


def _line_height(size: int) -> int:
    return legible(size) + 4


def _name_lines(name: str, width: float, size: int, most: int) -> list[str]:
    lines = wrapped(name, width, size, bold=True)
    return [*lines[: most - 1], " ".join(lines[most - 1 :])] if len(lines) > most else lines


def _fitting(texts: list[str], width: float, height: float) -> list[str]:
    """The lines of the first text that fits, or else of the last."""
    options = [wrapped(text, width, 12) for text in texts]
    return next(
        (lines for lines in options if len(lines) * _line_height(12) <= height), options[-1]
    )


def _write(
    painter: QPainter,
    room: QRectF,
    lines: list[str],
    ink: str,
    size: int = 12,
    *,
    bold: bool = False,
) -> None:
    """Write as many lines as fit at the top of `room`, and take their height from it."""
    for line in lines[: max(0, int((room.height() + 1) / _line_height(size)))]:
        box = QRectF(room.left(), room.top(), room.width(), _line_height(size))
        # Long names often differ only at their ends.
        shown = elided(line, box.width(), size, bold=bold, in_middle=True)
        draw_text(painter, box, shown, ink, size, bold=bold)
        room.setTop(box.bottom())
