"""Names what the belief chart shows, with its formula."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.beliefs.line_plot import BAND_OPACITY
from bandit_gui.game.beliefs.lines import FittedLines
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    design_area,
    draw_dot,
    draw_text,
    elided,
    fill_box,
    fill_polygon,
    outline_box,
    pen,
    polygon,
    text_width,
)
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import blend, look, theme, translucent

Key = tuple[str, str]  # The kind of swatch, and what it stands for.
_LONGEST_NAME_BESIDE_CHIP = 10
_LINE = 17
_NARROW = 620
_FORMULA_FROM = 350


class BeliefLegend(QWidget):
    """The belief chart's title, its keys and the policy's formula."""

    def __init__(self) -> None:
        super().__init__()
        self.title = FittedLabel(15, bold=True)
        self.keys = _Keys()
        self.offers_drag = False
        self.formula = Formula(170, 44, 16, at_right=True)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.addWidget(self.title, 0, 0)
        self._only_keys = False
        self._titles = "", ""
        self._narrow: bool | None = None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def show_only_keys(self) -> None:
        self.title.hide()
        self._only_keys = self.keys.on_slide = True
        self._arrange()

    def _arrange(self) -> None:
        """With little room, the keys run under the formula too. With less, the formula goes."""
        if (narrow := self._only_keys or design_area(self).width() < _NARROW) != self._narrow:
            self._narrow = narrow
            self._grid.addWidget(self.formula, 0, 1, 1 if narrow else 2, 1)
            self._grid.addWidget(self.keys, 1, 0, 1, 2 if narrow else 1)
        self.title.setText(self._titles[narrow])
        self.formula.setHidden(self._only_keys or design_area(self).width() < _FORMULA_FROM)
        shares = 3, 1
        if narrow and look().least_type:  # Subscripts need all the room that the title can spare.
            title = round(text_width(self.title.text(), 15, bold=True)) + 16
            shares = title, max(round(design_area(self).width()) - title, 1)
        for column, share in enumerate(shares):
            self._grid.setColumnStretch(column, share)

    def show_snapshot(self, snapshot: Snapshot, lines: FittedLines | None = None) -> None:
        belief, standing = snapshot.followed.belief, snapshot.followed_standing
        name = standing.short_label
        words = snapshot.setting.words
        pulls = "your pulls" if standing.is_you else f"the pulls of {name}"
        if words.story:
            pulls = f"the {words.pull}s{'' if snapshot.visit else ' so far'}"
        # Bars of averages stand in for an own policy that gives no scores.
        believes = standing.policy and belief.bar_name != belief.estimate_name
        title = f"What {name} believes" if believes else f"What {pulls} say"
        visit, about = snapshot.visit, ""
        if visit and belief.is_for_visitor and not lines:
            about = f" about {'the last' if visit.kind is None else 'this'} {words.visitor}"
        unit = snapshot.payout.units.name if belief.bars is None else ""
        unit = unit and f" ({unit})"
        crowded = believes and visit and len(name) > _LONGEST_NAME_BESIDE_CHIP
        short = "What it believes" if crowded else title
        self._set_titles(title + about + unit, short + unit)
        self.formula.set_tex(belief.formula)
        keys = [("range", belief.name)]
        awaited: list[Key] = []
        if belief.bars is None:
            shaped = belief.interval or belief.posterior
            keys = [("dot", belief.estimate_name), *keys] if shaped else [("dot", belief.name)]
            if belief.score_name and belief.score_name != belief.estimate_name:
                keys.append(("diamond" if belief.posterior else "cap", belief.score_name))
            if lines:  # The dot of the estimate lies on the line, and needs no key.
                spread = [("band", "one standard deviation")] if belief.posterior else []
                keys = [*lines.legend(), *spread, *keys[1:]]
            if belief.all_time is not None:
                keys.append(("ring", "average if nothing were forgotten"))
            truth = "true mean"
            if snapshot.regret_in_hindsight:
                truth = f"average of every {words.round} so far, chosen or not"
            elif visit and not lines:
                truth += f" for this {words.visitor}"
            elif snapshot.truth and snapshot.truth.movable and self.offers_drag:
                truth += " (drag it)"
            (keys if snapshot.truth else awaited).append(("mark" if lines else "dashes", truth))
        self.keys.are_many = lines is not None
        # On a slide, the truth must not move the chart as it comes.
        self.keys.show_keys(keys, snapshot.style_index, awaited if self._only_keys else [])

    def show_kinds(self, snapshot: Snapshot) -> None:
        """Name the table of kinds, which lies in the chart's place."""
        words, standing = snapshot.setting.words, snapshot.followed_standing
        whose = "Your record" if standing.is_you else f"The record of {standing.short_label}"
        self._set_titles(f"{whose} with each kind", whose)
        self.formula.set_tex("")
        record = f"{words.win}s, out of the {words.pull}s"
        keys = [("range", record if snapshot.payout.binary else f"average ({words.pull}s)")]
        truth = [("frame", "best for that kind"), ("figure", "true mean")]
        awaited = truth if self._only_keys and not snapshot.truth else []
        self.keys.show_keys(keys + truth * bool(snapshot.truth), snapshot.style_index, awaited)

    def _set_titles(self, wide: str, narrow: str) -> None:
        if (wide, narrow) != self._titles:
            self._titles = wide, narrow
            self._arrange()


class _Keys(Canvas):
    def __init__(self) -> None:
        super().__init__(100, _LINE)
        self._shown: tuple[list[Key], int] = ([], 0)
        self._awaited: list[Key] = []
        self.on_slide = False
        self.are_many = False  # They fill a line even on a wide slide.

    def show_keys(self, keys: list[Key], style_index: int, awaited: list[Key]) -> None:
        """Room is kept for the `awaited` keys too."""
        if (keys, style_index) != self._shown or awaited != self._awaited:
            self._shown, self._awaited = (keys, style_index), awaited
            self.setAccessibleName("; ".join(text for _, text in keys))
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def words_at(self, point: QPointF | None) -> str:
        """The text of the key at `point`, or of all keys for None, to look up in the glossary."""
        keys = zip(self._shown[0], _places(self._shown[0], design_area(self).width()), strict=True)
        return "\n".join(
            text
            for (_, text), at in keys
            if point is None or QRectF(at.x(), at.y(), text_width(text) + 32, _LINE).contains(point)
        )

    def paint(self, painter: QPainter, area: QRectF) -> None:
        keys, style_index = self._shown
        for (swatch, text), at in zip(keys, _places(keys, area.width()), strict=True):
            _draw_swatch(painter, swatch, at + QPointF(8, _LINE / 2), theme().player(style_index))
            words = QRectF(at.x() + 20, at.y(), area.width() - at.x() - 20, _LINE)
            draw_text(painter, words, elided(text, words.width()), theme().muted, 12, LEFT)

    def height_at(self, width: float) -> float:
        places = _places([*self._shown[0], *self._awaited], width)
        # On a slide, a second line is kept for keys that change their words between beats.
        least = _LINE if self.on_slide and (width < _NARROW or self.are_many) else 0
        return _LINE + max([least, *(at.y() for at in places)])

    def _fit(self) -> None:
        self.set_least_size(100, self.height_at(design_area(self).width()))


def _places(keys: list[Key], width: float) -> list[QPointF]:
    """The top left corner of each key. One that does not fit starts another line."""
    places, at = [], QPointF()
    for _, text in keys:
        if at.x() and at.x() + 20 + text_width(text) > width:
            at = QPointF(0, at.y() + _LINE)
        places.append(at)
        at = at + QPointF(text_width(text) + 32, 0)
    return places


def _draw_swatch(painter: QPainter, swatch: str, at: QPointF, colour: str) -> None:
    match swatch:
        case "dot":
            draw_dot(painter, at, 4.5, theme().text)
        case "ring":
            draw_dot(painter, at, 4.5, theme().card, theme().text)
        case "range":
            box = QRectF(at.x() - 4, at.y() - 7, 8, 14)
            fill_box(painter, box, blend(theme().card, colour, 0.55), 2)
        case "cap":
            painter.fillRect(QRectF(at.x() - 8, at.y() - 1.5, 16, 3), colour)
        case "diamond":
            fill_polygon(painter, polygon(at, [6] * 4), colour)
        case "line":
            painter.setPen(pen(colour, 2.4))
            painter.drawLine(QLineF(at.x() - 8, at.y() + 3, at.x() + 8, at.y() - 3))
        case "band":
            painter.fillRect(
                QRectF(at.x() - 8, at.y() - 5, 16, 10), translucent(colour, BAND_OPACITY)
            )
        case "upright":
            painter.fillRect(QRectF(at.x(), at.y() - 7, 1.5, 14), theme().text)
        case "frame":
            outline_box(painter, QRectF(at.x() - 7, at.y() - 5, 14, 10), theme().gold, 3, 1.6)
        case "figure":
            draw_text(painter, QRectF(at, at), "μ", theme().gold, 13, bold=True)
        case "speck":
            draw_dot(painter, at, 3, theme().muted)
        case "mark":
            painter.fillRect(QRectF(at.x() - 6, at.y() - 1, 12, 2), theme().gold)
        case "dashes" | "ghost":
            ink = theme().gold if swatch == "dashes" else theme().muted
            painter.setPen(pen(ink, 1.6, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at.x() - 8, at.y(), at.x() + 8, at.y()))
