"""The three pictures of a game against the house: the latest rounds, the score and the habit."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from bandit_engine.base.wording import counted
from bandit_engine.play.guesses import Guesses
from bandit_engine.play.predictability import Pattern, Predictability
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    outline_box,
    pen,
    text_width,
)
from bandit_gui.widgets.look import legible, theme

SCORE_HEIGHT = 52
_LEAST_ROW, _TALLEST_ROW, _MOST_ROWS = 20, 110, 9
_MARK_SHARE = 0.7  # Of a chip's height, for the row that tells who took the round.
_STYLES = 1, None, 6, 2, 0, 5, 3, 4  # The machines' colours. Those like the score's are last.


def tape_height(chip: float) -> float:
    return chip * (2 + _MARK_SHARE) + 4


def draw_tape(painter: QPainter, box: QRectF, snapshot: Snapshot, guesses: Guesses) -> None:
    """The latest pulls over the house's guesses, and what each round scored. Newest last."""
    colours, chip = theme(), (box.height() - 4) / (2 + _MARK_SHARE)
    size, small = round(chip * 0.55), 12 if chip < 30 else 14
    names = elided(snapshot.followed_standing.short_label, box.width() / 4, small), "Its guess"
    margin = max(text_width(name, small) for name in names) + 10
    for row, name in enumerate(names):
        line = QRectF(box.left(), box.top() + row * (chip + 2), margin, chip)
        draw_text(painter, line, name, colours.muted, small, LEFT)
    pitch = max(chip, text_width(str(len(snapshot.names)), size, bold=True) + 6) + 3
    played = len(guesses.pulls)
    end = played + (played < snapshot.rounds and not snapshot.resigned)
    known_from = guesses.rounds - len(guesses.recent)
    first = max(end - int((box.width() - margin) // pitch), known_from)
    for index in range(first, end):
        top = QRectF(box.left() + margin + (index - first) * pitch, box.top(), pitch - 3, chip)
        below = top.translated(0, chip + 2)
        pull = int(guesses.pulls[index]) if index < played else None
        if pull is None:
            outline_box(painter, top.adjusted(0.5, 0.5, -0.5, -0.5), colours.muted, chip / 5, 1)
        else:
            _draw_chip(painter, top, pull, size)
        if index >= guesses.rounds:
            fill_box(painter, below, colours.raised, chip / 5)
            draw_text(painter, below, "?", colours.text, size, bold=True)
            continue
        guess = guesses.recent[index - known_from]
        _draw_chip(painter, below, guess, size)
        mark = QRectF(top.left(), below.bottom() + 2, top.width(), chip * _MARK_SHARE)
        text, ink = ("×", colours.danger) if guess == pull else ("+1", colours.success)
        draw_text(painter, mark, text, ink, round(size * 0.85), bold=True)


def draw_score(
    painter: QPainter, box: QRectF, player: str, guesses: Guesses, by_chance: Sequence[str]
) -> None:
    """A tug of war. A mark, with the first of `by_chance` that fits, is where random pulls end."""
    colours, house = theme(), f"{guesses.guesser.name.capitalize()}: {guesses.caught:,}"
    words = QRectF(box.left(), box.top(), box.width(), 18)
    room = box.width() - text_width(f"{house} {guesses.escaped:,}", 14, bold=True) - 16
    own = f"{elided(player, room, 14, bold=True)}: {guesses.escaped:,}"
    draw_text(painter, words, own, colours.success, 14, LEFT, bold=True)
    draw_text(painter, words, house, colours.danger, 14, RIGHT, bold=True)
    bar = QRectF(box.left(), box.top() + 21, box.width(), 10)
    fill_box(painter, bar, colours.danger if guesses.rounds else colours.raised, 3)
    if not guesses.rounds:
        return
    if won := bar.width() * guesses.escaped / guesses.rounds:
        fill_box(painter, QRectF(bar.left(), bar.top(), won, bar.height()), colours.success, 3)
        if guesses.caught:  # Red and green can look alike.
            painter.fillRect(QRectF(bar.left() + won - 1, bar.top(), 3, bar.height()), colours.card)
    at = bar.left() + bar.width() * guesses.by_chance / guesses.rounds
    painter.fillRect(QRectF(at - 1, bar.top() - 3, 2, bar.height() + 6), colours.text)
    caption_mark(painter, QRectF(box.left(), bar.bottom() + 4, box.width(), 16), at, by_chance)


def caption_mark(painter: QPainter, line: QRectF, x: float, texts: Sequence[str]) -> None:
    """Write the first of `texts` that fits in `line`, as nearly centred on x as it can be."""
    text = first_that_fits(texts, line.width())
    width = text_width(text)
    left = max(line.left(), min(x - width / 2, line.right() - width))
    draw_text(painter, QRectF(left, line.top(), width, line.height()), text, theme().muted)


def habit_height(ending: Predictability) -> float:
    """The height that shows the patterns without crowding."""
    return min(len(ending.patterns), 4) * (legible(12) + 14)


def draw_habit(painter: QPainter, box: QRectF, ending: Predictability) -> None:
    """For each pattern, a bar that is shared among the machines that came next."""
    room = min(max(int(box.height() // max(_LEAST_ROW, legible(12) + 6)), 1), _MOST_ROWS)
    patterns, colours = ending.patterns, theme()
    if not patterns or box.height() < _LEAST_ROW:
        return
    if len(patterns) > room:  # The last row says that some are left out.
        room = max(room - 1, 1)
    shown = sorted(patterns[:room], key=lambda pattern: pattern.pulls)
    left_out = len(patterns) - len(shown) if box.height() >= 2 * _LEAST_ROW else 0
    pitch = min(box.height() / (len(shown) + bool(left_out)), _TALLEST_ROW)
    spare = box.height() - pitch * (len(shown) + bool(left_out))
    box = box.adjusted(0, spare / 2, 0, 0)
    height, memory = pitch - (6 if pitch < 32 else 10), len(shown[0].pulls)
    chip = min(height, box.width() * 0.4 / max(memory, 1) - 2)
    opening = "After" if memory else "In all"
    chips_from = box.left() + 8 + text_width(opening) + 6
    bars_from = chips_from + memory * (chip + 2) + text_width("→", 14) + 10
    for row, pattern in enumerate(shown):
        line = QRectF(box.left(), box.top() + row * pitch, box.width(), pitch)
        if pattern is patterns[0] and ending.pattern_stands_out:
            outline_box(painter, line.adjusted(1, 0, -1, 0), colours.gold, 7, 2)
        draw_text(painter, line.adjusted(8, 0, 0, 0), opening, colours.muted, 12, LEFT)
        top = line.center().y() - height / 2
        for place, machine in enumerate(pattern.pulls):
            at = QRectF(chips_from + place * (chip + 2), top, chip, height)
            _draw_chip(painter, at, machine, round(min(chip * 0.7, height * 0.6)))
        draw_text(
            painter, QRectF(bars_from - 6, line.top(), 0, pitch), "→", colours.muted, 14, RIGHT
        )
        _draw_shares(painter, QRectF(bars_from, top, box.right() - 8 - bars_from, height), pattern)
    if left_out:
        line = QRectF(box.left() + 8, box.top() + len(shown) * pitch, box.width(), pitch)
        draw_text(painter, line, f"and {left_out:,} less lopsided", colours.muted, 12, LEFT)


def _draw_shares(painter: QPainter, bar: QRectF, pattern: Pattern) -> None:
    left, size = bar.left(), 12 if bar.height() < 24 else 14 if bar.height() < 60 else 20
    for machine, count in enumerate(pattern.followed_by):
        if count:
            part = QRectF(left, bar.top(), bar.width() * count / pattern.cases, bar.height())
            fill, ink = _colours_of(machine)
            fill_box(painter, part.adjusted(0, 0, -1, 0), fill, 3)
            times, key = counted(count, "time"), machine + 1
            texts = f"to {key}: {times}", f"to {key}: {count:,}", f"{count:,}×"
            text = first_that_fits(texts, part.width() * 0.92 - 4, size)
            draw_text(painter, part, text, ink, size, bold=True)
            left = part.right()
    painter.setPen(pen(theme().text, 1.5))
    machines = len(pattern.followed_by)
    for even in range(1, machines if machines <= 5 else 0):  # Where random pulls would split it.
        x = bar.left() + bar.width() * even / machines
        painter.drawLine(QLineF(x, bar.bottom(), x, bar.bottom() + 3))


def _draw_chip(painter: QPainter, box: QRectF, machine: int, size: int) -> None:
    fill, ink = _colours_of(machine)
    fill_box(painter, box, fill, min(box.width(), box.height()) / 5)
    draw_text(painter, box, str(machine + 1), ink, size, bold=True)


def _colours_of(machine: int) -> tuple[str, str]:
    """A fill, and the ink on it. The second is the accent, which no theme makes green or red."""
    colours, style = theme(), _STYLES[machine % len(_STYLES)]
    if style is None:
        return colours.accent, colours.on_accent
    return colours.player(style), colours.card
