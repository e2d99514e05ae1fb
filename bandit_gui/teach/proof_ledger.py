"""Each worse machine's pulls, by tag, against the proof's threshold u."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from bandit_engine.base.wording import keeping_floor
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.proof import FAILURES, ProofView, Tag
from bandit_gui.game.proof_marks import draw_failure, tag_colour
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    Canvas,
    design_area,
    draw_text,
    repaint_part,
    text_width,
)
from bandit_gui.widgets.look import theme

_ROW = 36
_TALLEST_ROW, _LOWEST_ROW, _NARROWEST_COLUMN = 76, 30, 230  # On a slide.
_KEY_ROW = 17
_COSTLY = (Tag.FIRST, Tag.TOO_FEW, *FAILURES, Tag.EDITED)


def ledger_rows(proof: ProofView) -> Rows:
    rows: Rows = [("machine", "pulls", "u", "most allowed", *map(proof.label, _COSTLY))]
    for machine in _worse_machines(proof):
        counts, u = proof.counts[machine], float(proof.thresholds[machine])
        by_tag = counts[list(_COSTLY)].tolist()
        rows.append((machine + 1, int(counts.sum()), u, proof.allowed(machine), *by_tag))
    return rows


def _worse_machines(proof: ProofView) -> list[int]:
    return [machine for machine, u in enumerate(proof.thresholds.tolist()) if not math.isnan(u)]


class TagKey(Canvas):
    """The legend of the proof's tags."""

    def __init__(self) -> None:
        super().__init__(240, 2 * _KEY_ROW)
        self._proof: ProofView | None = None

    def show_proof(self, proof: ProofView) -> None:
        if self._proof is None or self._proof.lower_is_better != proof.lower_is_better:
            self._proof = proof
            self.setAccessibleName("Tags: " + ", ".join(map(proof.label, _COSTLY)))
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if (proof := self._proof) is None:
            return
        second = text_width(Tag.TOO_FEW.label) + 30
        widest = max(text_width(proof.label(tag)) for tag in FAILURES)
        down = 2 if second + 17 + widest <= area.width() else 4
        self.set_least_size(240, down * _KEY_ROW)
        for place, tag in enumerate(_COSTLY[:4]):
            box = QRectF(place // down * second, place % down * _KEY_ROW, 12, _KEY_ROW)
            if tag in FAILURES:
                draw_failure(painter, box.center(), proof, tag)
            else:
                painter.fillRect(box.adjusted(2, 4, -2, -4), tag_colour(tag))
            draw_text(painter, box.translated(17, 0), proof.label(tag), theme().muted, 12, LEFT)


class ProofLedger(Canvas):
    """A bar of tagged pulls for each worse machine, with the proof's inequality."""

    def __init__(self) -> None:
        super().__init__(240, _ROW)
        self.proof: ProofView | None = None
        self.fills = False  # Whether the rows fit the room, in two columns if need be.
        self.setAccessibleName("Ledger of pulls")

    def show_proof(self, proof: ProofView) -> None:
        before, self.proof, machines = self.proof, proof, _worse_machines(proof)
        self.set_least_size(240, _ROW * (1 if self.fills else max(1, len(machines))))
        if self.fills or before is None or before.thresholds is not proof.thresholds:
            self.update()
            return
        for place in (before.counts != proof.counts).any(axis=1)[machines].nonzero()[0].tolist():
            repaint_part(self, QRectF(0, place * _ROW, design_area(self).width(), _ROW))

    def least_height(self, width: float) -> float:
        count = len(_worse_machines(self.proof)) if self.proof else 1
        columns = 2 if count > 3 and width >= 2 * _NARROWEST_COLUMN else 1
        return _ROW * math.ceil(count / columns)

    def row_boxes(self) -> list[QRectF]:
        """Where each worse machine's row goes."""
        area, count = design_area(self), len(_worse_machines(self.proof)) if self.proof else 0
        if not (self.fills and count):
            return [QRectF(0, place * _ROW, area.width(), _ROW) for place in range(count)]
        down = count if count * _LOWEST_ROW <= area.height() else math.ceil(count / 2)
        width = area.width() if down == count else area.width() / 2 - 6
        height = min(area.height() / down, _TALLEST_ROW)
        return [
            QRectF(place // down * (width + 12), place % down * height, width, height)
            for place in range(count)
        ]

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self.proof is None:
            return
        machines = _worse_machines(self.proof)
        if not machines:
            text = "Every machine is a best one, so no pull adds regret."
            draw_text(painter, QRectF(0, 0, 1, _ROW), text, theme().muted, 12, LEFT)
        for machine, box in zip(machines, self.row_boxes(), strict=True):
            if self.exposed.intersects(box):
                self._paint_row(painter, self.proof, machine, box)

    def _paint_row(self, painter: QPainter, proof: ProofView, machine: int, box: QRectF) -> None:
        grown = max(box.height() - _ROW, 0)
        size, thickness = 12 + round(grown / 10), 9 + round(grown / 2)
        words = QRectF(box.left(), box.top(), box.width() - 4, size + 6)
        colours, counts = theme(), proof.counts[machine].tolist()
        u, pulls = float(proof.thresholds[machine]), sum(counts)
        bad = proof.allowed(machine) - math.floor(u) - 1
        name = f"Machine {machine + 1}, u = {keeping_floor(u)}"
        inequality = f"{pulls:,} ≤ {math.floor(u):,} + 1 + {bad:,}"
        if text_width(f"{name}   {inequality}", size) > words.width():
            name = f"Machine {machine + 1}"  # The inequality holds u, rounded down.
        if self.fills and text_width(f"{name}  {inequality}", size) > words.width():
            name = f"{machine + 1}:"
        draw_text(painter, words, name, colours.muted, size, LEFT)
        draw_text(painter, words, inequality, colours.text, size, RIGHT)
        track = QRectF(box.left(), words.bottom() + 1, words.width(), thickness)
        painter.fillRect(track, colours.well)
        per_pull, left = (track.width() - 4) / max(pulls, u + 1), track.left()
        for tag in _COSTLY:
            if counts[tag]:
                width = max(counts[tag] * per_pull, 1)  # A single pull stays visible.
                painter.fillRect(QRectF(left, track.top(), width, thickness), tag_colour(tag))
                if tag in FAILURES:
                    under = QPointF(left + width / 2, track.bottom() + 4)
                    draw_failure(painter, under, proof, tag, 3.5)
                left += width
        mark = QRectF(track.left() + (u + 1) * per_pull, track.top() - 2, 2, thickness + 4)
        painter.fillRect(mark, colours.gold)
