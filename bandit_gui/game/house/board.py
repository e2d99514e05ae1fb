"""The board under the machines, in a game against a house that guesses."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.files.spreadsheets import Rows
from bandit_engine.play.guesses import Guesses
from bandit_engine.play.predictability import Departure, Predictability
from bandit_engine.play.snapshots import HindsightTruth, Snapshot
from bandit_gui.game.hindsight import best_machine_sentence, shown_total
from bandit_gui.game.house import words
from bandit_gui.game.house.pictures import (
    SCORE_HEIGHT,
    draw_habit,
    draw_score,
    draw_tape,
    habit_height,
    tape_height,
)
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    Canvas,
    draw_focus_ring,
    draw_text,
    first_that_fits,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import legible, theme

_SMALLEST_CHIP, _LARGEST_CHIP = 19, 46
_STRIP = 20 + tape_height(_SMALLEST_CHIP)
_LEAST_IN_FULL = 150
_MOST_PATTERNS_READ = 9


def replaces_beliefs(snapshot: Snapshot) -> bool:
    """A person has no use for intervals here, and at the end an agent's habit says more."""
    guesses = snapshot.guesses
    return bool(guesses and (guesses.ending or snapshot.followed.author is None))


class HouseBoard(Canvas):
    """The house's latest guesses and the score, and at the end the followed player's habit.

    Under an agent's beliefs it is only a strip.
    """

    def __init__(self) -> None:
        super().__init__(200, _STRIP)
        self._snapshot: Snapshot | None = None
        self.setAccessibleName("Against the house")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hide()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.setVisible(snapshot.guesses is not None)
        if guesses := snapshot.guesses:
            in_full, policy = replaces_beliefs(snapshot), QSizePolicy.Policy
            self.set_least_size(200, _LEAST_IN_FULL if in_full else _STRIP)
            self.setSizePolicy(policy.Expanding, policy.Expanding if in_full else policy.Fixed)
            self.setAccessibleDescription(_in_words(snapshot, guesses))
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if (snapshot := self._snapshot) is None or (guesses := snapshot.guesses) is None:
            return
        box = area.adjusted(6, 0, -6, 0)
        if guesses.ending:
            _paint_ending(painter, box, snapshot, guesses, guesses.ending)
        elif replaces_beliefs(snapshot):
            _paint_play(painter, box, snapshot, guesses)
        else:
            _paint_strip(painter, box, snapshot, guesses)
        draw_focus_ring(painter, self)


def habit_rows(ending: Predictability) -> Rows:
    """The numbers of the habit's picture."""
    rows = [
        (f"after {words.pattern_name(pattern)}" if pattern.pulls else "in all", machine, count)
        for pattern in ending.patterns
        for machine, count in enumerate(pattern.followed_by, start=1)
    ]
    return [("pattern", "next machine", "times"), *rows]


def _paint_strip(painter: QPainter, box: QRectF, snapshot: Snapshot, guesses: Guesses) -> None:
    line, machines = QRectF(box.left(), box.top(), box.width(), 18), len(snapshot.names)
    score = words.score_line(snapshot.followed_standing, guesses)
    score = first_that_fits(
        [f"{score}; {words.chance_line(guesses, machines)}", score], box.width()
    )
    draw_text(painter, line, score, theme().text, 12, LEFT)
    sentence, escaped = words.last_guess(snapshot, guesses)
    sentence = first_that_fits([sentence], box.width() - text_width(score) - 24)
    draw_text(painter, line, sentence, _ink(escaped), 12, RIGHT)
    draw_tape(painter, box.adjusted(0, 20, 0, 0), snapshot, guesses)


def _paint_play(painter: QPainter, box: QRectF, snapshot: Snapshot, guesses: Guesses) -> None:
    sentence, escaped = words.last_guess(snapshot, guesses)
    # One size for every round's sentence, so that nothing jumps as the keys are pressed.
    longest = "The mind reader guessed 20, but you pulled 20."
    size = _largest_size(longest, box.width(), 20 if box.height() > 200 else 16)
    _write(painter, box, sentence, _ink(escaped), size, bold=True)
    _write(painter, box, _revealed(snapshot), theme().gold, 12)
    score = _take_score(box)
    height = max(min(box.height() - 8, tape_height(_LARGEST_CHIP)), tape_height(_SMALLEST_CHIP))
    height = min(height, tape_height(max(box.width() / 12, _SMALLEST_CHIP)))
    tape = QRectF(box.left(), box.center().y() - height / 2, box.width(), height)
    draw_tape(painter, tape, snapshot, guesses)
    by_chance = words.chance_line(guesses, len(snapshot.names))
    draw_score(painter, score, snapshot.followed_standing.short_label, guesses, [by_chance])


def _paint_ending(
    painter: QPainter, box: QRectF, snapshot: Snapshot, guesses: Guesses, ending: Predictability
) -> None:
    standing, machines = snapshot.followed_standing, len(snapshot.names)
    verdict, roomy = words.score_verdict(standing, ending, machines), box.height() > 240
    escaped = {Departure.MORE: True, Departure.FEWER: False}.get(ending.score)
    size = _largest_size(verdict, box.width(), 20 if roomy else 16)
    _write(painter, box, verdict, _ink(escaped), size, bold=True)
    habit = words.habit_sentences(standing, guesses, machines)
    _write(painter, box, habit, theme().text, 14 if roomy else 12)
    box.adjust(0, 4, 0, -2)
    if box.height() >= habit_height(ending) + SCORE_HEIGHT:
        average = words.chance_line(guesses, machines)
        by_chance = words.usual_wins(ending, machines), average
        draw_score(painter, _take_score(box), standing.short_label, guesses, by_chance)
    draw_habit(painter, box, ending)


def _take_score(box: QRectF) -> QRectF:
    """Cut the score's room off the bottom of `box`."""
    box.setBottom(box.bottom() - SCORE_HEIGHT - 6)
    return QRectF(box.left(), box.bottom() + 6, box.width(), SCORE_HEIGHT)


def _write(
    painter: QPainter, box: QRectF, text: str, ink: str, size: int, *, bold: bool = False
) -> None:
    """Write at the top of `box`, and cut that much off it."""
    for line in wrapped(text, box.width(), size, bold=bold):
        place = QRectF(box.left(), box.top(), box.width(), legible(size) * 1.4)
        draw_text(painter, place, line, ink, size, LEFT, bold=bold)
        box.setTop(place.bottom())


def _largest_size(text: str, width: float, most: int) -> int:
    fitting = (size for size in range(most, 13, -1) if text_width(text, size, bold=True) <= width)
    return next(fitting, 13)


def _ink(escaped: bool | None) -> str:
    return theme().text if escaped is None else theme().success if escaped else theme().danger


def _revealed(snapshot: Snapshot) -> str:
    """All the truth that there is. A house has no means, and its next guess stays its own."""
    truth = snapshot.truth
    if not isinstance(truth, HindsightTruth):
        return ""
    if not truth.rounds:
        return "There are no true means here: the house sets each payout."
    total = shown_total(snapshot.payout, truth, truth.best_machines[0])
    return best_machine_sentence(
        snapshot.setting, snapshot.payout, truth.best_machines, total, truth.rounds
    )


def _in_words(snapshot: Snapshot, guesses: Guesses) -> str:
    standing, machines = snapshot.followed_standing, len(snapshot.names)
    score = f"{words.score_line(standing, guesses)}; {words.chance_line(guesses, machines)}."
    if not (ending := guesses.ending):
        return f"{words.last_guess(snapshot, guesses)[0]} {score}"
    others = ending.patterns[1:_MOST_PATTERNS_READ]
    return " ".join(
        [
            words.score_verdict(standing, ending, machines),
            score,
            words.habit_sentences(standing, guesses, machines),
            *(f"{words.pattern_sentence(each, words.who(standing))}." for each in others),
        ]
    )
