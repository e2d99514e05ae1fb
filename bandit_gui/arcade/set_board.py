"""A set's scoreboard: the wins that each player gave away in each match, and in all."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.sets import ALLOWANCE, SET_LENGTH, MatchSet, SetState
from bandit_engine.base.wording import figure
from bandit_engine.play.grades import LEVEL_GAP
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, fill_box, outline_box
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import theme

_WIDTH, _ROW, _NAMES, _TOTAL, _PAD = 296, 20, 64, 52, 10
_MOST_COLUMNS = 4  # A level set goes on, and its first matches then show only in the total.
_MEANING = (
    "What a pull gives away is how many more wins the best pull would bring, on average. That "
    "goes only by the player's own earlier pulls, so a pull that merely loses gives nothing away."
)


class SetBoard(Canvas):
    """Laid out as in tennis, with a column for each match."""

    def __init__(self) -> None:
        super().__init__(_WIDTH, 4 * _ROW + 10)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setToolTip(tooltip(_MEANING))
        self._set: MatchSet | None = None
        self._in_play = False

    def show_set(self, played: MatchSet, *, in_play: bool) -> None:
        """`in_play` marks the column of the match that is on."""
        self._set, self._in_play = played, in_play
        yours, theirs = (figure(total, 1) for total in played.given_away)
        self.setAccessibleName(
            f"Wins given away in this set: you {yours}, {played.rung.name} {theirs}"
        )
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if (played := self._set) is None:
            return
        colours, rung = theme(), played.rung
        fill_box(painter, area, colours.well, 10)
        area = area.adjusted(_PAD, 6, -_PAD, -4)

        def cell(line: int, left: float, width: float) -> QRectF:
            return QRectF(area.left() + left, area.top() + line * _ROW, width, _ROW)

        goal = f"keep to {ALLOWANCE}" if rung.is_perfect else "fewer takes the set"
        caption = cell(0, 0, 0).translated(0, -2)
        draw_text(painter, caption, f"Wins given away: {goal}", colours.muted, 12, LEFT)
        draw_text(painter, cell(1, 0, 0), "Match", colours.muted, 12, LEFT)
        count = max(SET_LENGTH, len(played.matches) + (played.state is SetState.OPEN))
        numbers = range(count)[-_MOST_COLUMNS:]
        width = (area.width() - _NAMES - _TOTAL) / len(numbers)
        for place, number in enumerate(numbers):
            left = _NAMES + place * width
            if self._in_play and number == len(played.matches):
                box = cell(1, left + 3, width - 6).united(cell(3, left + 3, width - 6))
                outline_box(painter, box, colours.gold, 6, 1.5)
            draw_text(painter, cell(1, left, width), str(number + 1), colours.muted)
            for who in (0, 1):
                text = "·"
                if number < len(played.matches):
                    text = figure(played.matches[number].given_away[who], 1)
                draw_text(painter, cell(2 + who, left, width), text, colours.text, 14)
        left = area.width() - _TOTAL
        draw_text(painter, cell(1, left, _TOTAL), "In all", colours.muted)
        for who, name in enumerate(("You", rung.short_name)):
            leads = played.by_play * (-1) ** who > LEVEL_GAP and not played.resigned
            if rung.is_perfect:
                leads = not who and bool(played.matches) and played.state is not SetState.LOST
            ink, total = colours.success if leads else colours.text, played.given_away[who]
            draw_text(painter, cell(2 + who, 0, 0), name, colours.text, 14, LEFT, bold=True)
            draw_text(painter, cell(2 + who, left, _TOTAL), figure(total, 1), ink, 14, bold=True)
