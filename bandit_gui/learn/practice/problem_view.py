"""One problem: its question and answer boxes, beside or above its working."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.pages import PageParagraph
from bandit_engine.exercises.problem import Problem
from bandit_engine.exercises.record import Outcome
from bandit_engine.lessons.markup import parse_passage
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.page_type import match_type
from bandit_gui.learn.practice.answer_form import AnswerBox, AnswerForm
from bandit_gui.learn.practice.passages import passage_of
from bandit_gui.learn.practice.picture import WorkingPicture
from bandit_gui.learn.prose import Callout, Prose, TaskStatus
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.glossary import TIPS_STAY_OFF
from bandit_gui.widgets.labels import TextStop
from bandit_gui.widgets.layouts import STRETCH, Card, column, row
from bandit_gui.widgets.look import legible
from bandit_gui.widgets.notice import announce

_MARGINS = (10, 6, 10, 12)
_HOW = """### How it works

A box takes a number, or works out arithmetic for you:

`0.7*30` &nbsp; `3/4` &nbsp; `35%` &nbsp; `0.4^2` &nbsp; `sqrt(2*ln(20)/4)`

Enter goes to the next box, and then checks. The working appears here afterwards.

Five right in a row, each at the first try, master a kind."""


class ProblemView(QWidget):
    """Checks the answers and gives hints. It is `settled` once the working is on show."""

    answered = Signal(Outcome)
    next_wanted = Signal()

    problem: Problem

    def __init__(self) -> None:
        super().__init__()
        self.settled = False
        self.formulas = queue = FormulaQueue(self)
        self.question, self.working, self.feedback = Prose(queue), Prose(queue), Callout(queue)
        self.form, self.picture = AnswerForm(), WorkingPicture()
        self.check = Button("Check", self._check, "primary")
        self.next = Button("Next question", self.next_wanted.emit, "primary")
        self.give_up = Button("Show the working", self._give_up, tip="It ends your streak")
        self.form.submitted.connect(lambda: (self.next if self.settled else self.check).click())
        self.buttons = row(self.check, self.next, self.give_up, STRETCH)
        below = column(self.form, self.feedback, self.buttons, spacing=10, margins=(6, 0, 6, 0))
        asked = TextStop("The question")
        asked.setLayout(column(self.question, margins=[6] * 4))
        shown = column(self.working, self.picture, spacing=14, margins=[6] * 4)
        self.working_card = Card(column(shown, STRETCH, margins=_MARGINS))
        self.question_card = Card(column(asked, below, STRETCH, spacing=4, margins=_MARGINS))
        self.question_card.setProperty(TIPS_STAY_OFF, True)
        self._layout = row(self.question_card, self.working_card, spacing=GUTTER)
        self.setLayout(self._layout)

    def ask(self, problem: Problem) -> None:
        self.problem = problem
        question, self._working = passage_of(problem.question), passage_of(problem.working)
        # The working is typeset while the student thinks.
        self.formulas.want([*question.formulas, *self._working.formulas])
        self.question.show_passage(question)
        self.form.ask(problem.blanks)
        self.feedback.hide()
        self._set_settled(False)
        announce(self, question.plain)

    def arrange(self, type_size: int, *, beside: bool) -> None:
        self.formulas.set_size(type_size)
        self.form.set_type_size(type_size)
        for button in (self.check, self.next, self.give_up):
            match_type(button, type_size)
        ways = QBoxLayout.Direction
        self._layout.setDirection(ways.LeftToRight if beside else ways.TopToBottom)
        for place in (0, 1):
            self._layout.setStretch(place, int(beside))
        if self.form.boxes:
            self._show_working()

    def say(self, verdict: TaskStatus, lead: str, text: str) -> None:
        passage = passage_of([PageParagraph(text)]).with_bold_prefix(lead)
        self.feedback.show_passage(verdict, passage)
        self.feedback.show()
        announce(self, passage.plain)

    def _check(self) -> None:
        given: dict[AnswerBox, float] = {}
        hints: dict[AnswerBox, str] = {}
        try:
            # All are read before any is judged, or a half-filled form would be a free try.
            for box in self.form.boxes:
                given[box] = box.blank.read(box.text())
            for box, value in given.items():
                hints[box] = box.blank.hint_for(value)
        except InputError as error:
            # In the bold part, which is not read as Markdown: it quotes what was typed.
            self.say(TaskStatus.TO_DO, f"{box.blank.label}: {error}", "")
            box.setFocus()
            return
        for box, hint in hints.items():
            box.mark(TaskStatus.WRONG if hint else TaskStatus.RIGHT)
        if wrong := [box for box, hint in hints.items() if hint]:
            self.say(TaskStatus.WRONG, f"{wrong[0].blank.label}: not quite.", hints[wrong[0]])
            wrong[0].setFocus()
            self.answered.emit(Outcome.WRONG)
        else:
            self._settle(Outcome.RIGHT)

    def _give_up(self) -> None:
        self._settle(Outcome.GAVE_UP)

    def _settle(self, outcome: Outcome) -> None:
        for box in self.form.boxes:
            box.setReadOnly(True)
        self._set_settled(True)
        self.answered.emit(outcome)
        announce(self, self._working.plain)

    def _set_settled(self, settled: bool) -> None:
        self.settled = settled
        self.next.show()
        self.setFocusProxy(self.next if settled else self.form.boxes[0])
        self.setFocus()  # Before the button that has it is hidden.
        self.next.setVisible(settled)
        self.check.setHidden(settled)
        self.give_up.setHidden(settled)
        self._show_working()

    def _show_working(self) -> None:
        self.working.show_passage(self._working if self.settled else parse_passage(_HOW))
        self.picture.show_picture(self.problem.picture, legible(self.formulas.size - 1))
        self.picture.setVisible(self.settled)
