"""The page after a lesson's last step: its recap, and what to do next."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.wording import counted
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.ending_table import RULES
from bandit_gui.game.face import Face
from bandit_gui.learn.formula_queue import FormulaQueue, type_size
from bandit_gui.learn.page_type import match_type
from bandit_gui.learn.prose import Prose
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import TextStop, label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, discard, row, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Stacking
from bandit_gui.widgets.restyling import LazyPage

_WIDEST = 78  # Times the size of type.
_SIDE_BY_SIDE_FROM = 760
_FIRST_CLAIM = 10_000  # The block's share of spare room, against the margins' 1.


def outcome_in_words(lesson: Lesson, steps_left: int) -> str:
    if steps_left:
        return f"“{lesson.title}” has {counted(steps_left, 'step')} still to do."
    return f"“{lesson.title}” is finished. Well done."


class EndingPage(LazyPage):
    """A lesson's recap, beside a row for each thing to do next."""

    step_asked = Signal(Lesson, int)
    lesson_asked = Signal(Lesson)
    opponent_asked = Signal(Rung)
    practice_asked = Signal(str)
    check_asked = Signal(str)

    lesson: Lesson

    def __init__(self) -> None:
        super().__init__()
        self.formula_queue = FormulaQueue(self)
        self.heading = label(role="title", wrap=True)
        self.recap = Prose(self.formula_queue)
        text = self._text = TextStop("Recap")
        text.setLayout(column(label("To remember", "heading"), self.recap, STRETCH, spacing=8))
        self._recap_card = Card(column(text, margins=(18, 14, 18, 14)))
        self._offers: list[_Offer] = []
        self._offers_layout = column(label("What next?", "heading"), STRETCH, spacing=8)
        self._offers_card = Card(column(self._offers_layout, margins=(18, 14, 18, 14)))
        cards = Stacking(
            self._recap_card, self._offers_card, below=_SIDE_BY_SIDE_FROM, spacing=12, shares=(1, 1)
        )
        self._block = boxed(column(self.heading, cards, spacing=12, margins=(6, 4, 6, 6)))
        middle = row(STRETCH, self._block, STRETCH, spacing=0, shares=(1, _FIRST_CLAIM))
        self.setLayout(column(scrolling(boxed(column(STRETCH, middle, STRETCH, shares=(1, 0, 2))))))

    def show_ending(self, lesson: Lesson, done: list[bool], following: Lesson | None) -> None:
        """`done` tells of each step, and `following` is the lesson that the ending leads to."""
        ending = lesson.ending
        assert ending is not None
        self.lesson, left = lesson, done.count(False)
        self.heading.setText(outcome_in_words(lesson, left))
        self.recap.show_passage(ending.recap)
        self.formula_queue.want(ending.recap.formulas)
        self._recap_card.setVisible(bool(ending.recap))
        while self._offers:
            discard(self._offers.pop())
        if left:
            first = done.index(False)
            title = f"Step {first + 1}: {lesson.steps[first].title}"
            button = self._offer(title, "The first that is still to do.", "Go back")
            button.clicked.connect(lambda: self.step_asked.emit(lesson, first))
        if following:
            button = self._offer(f"Next: {following.title}", following.summary, "Next lesson")
            button.clicked.connect(lambda: self.lesson_asked.emit(following))
        if rung := ending.opponent:
            face = Face(48)
            face.show_rung(rung)
            button = self._offer(f"Take on {rung.name}", rung.character, "Play a match", face)
            button.clicked.connect(lambda: self.opponent_asked.emit(rung))
        if ending.practice:
            about = "Fresh questions for as long as you like, with the working."
            button = self._offer(f"Exercises: {KINDS[ending.practice].title}", about, "Practise")
            button.clicked.connect(lambda: self.practice_asked.emit(ending.practice))
        if ending.code:
            about = "Write it in Python, and see whether it makes the right choices."
            button = self._offer(f"Code {RULES[ending.code]}", about, "Check my policy…")
            button.clicked.connect(lambda: self.check_asked.emit(ending.code))
        self._offers_card.setVisible(bool(self._offers))
        self.setFocusProxy(self._offers[0].button if self._offers else self._text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit()

    def _fit(self) -> None:
        size = type_size(self)
        self._block.setMaximumWidth(scaled(_WIDEST * size))
        self.formula_queue.set_size(size)
        match_type(self._block, size)
        widest = max((offer.button.sizeHint().width() for offer in self._offers), default=0)
        for offer in self._offers:
            offer.button.setMinimumWidth(widest)

    def _offer(self, title: str, about: str, verb: str, picture: QWidget | None = None) -> Button:
        """Add a row. The first is the one to take."""
        button = Button(verb, role="" if self._offers else "primary")
        self._offers.append(_Offer(title, about, button, picture))
        self._offers_layout.insertWidget(len(self._offers), self._offers[-1])
        return button


class _Offer(QFrame):
    def __init__(self, title: str, about: str, button: Button, picture: QWidget | None) -> None:
        super().__init__()
        self.setObjectName("well")
        self.button = button
        button.setAccessibleDescription(f"{title}. {about}")
        words = column(
            label(title, "heading", wrap=True), label(about, "muted", wrap=True), spacing=2
        )
        pictures = [picture] if picture else []
        self.setLayout(
            row(words, *pictures, button, spacing=12, margins=(12, 10, 12, 10), shares=[1])
        )
