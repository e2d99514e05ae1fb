"""What each block of a slide says at one moment, and whether it is on show."""

from dataclasses import replace

from bandit_engine.base.wording import exact
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Question, Step
from bandit_engine.lessons.markup import Passage
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.learn.slides.frames import Frame
from bandit_gui.learn.slides.pages import Page, TextBlock, TextRole, letter, with_answer
from bandit_gui.learn.slides.words import Shown

_NOT_YET = "The answer is not known yet."


def shown_blocks(step: Step, page: Page, frame: Frame, figures: Figures) -> list[Shown]:
    lines = frame.beat.lines or 0
    whole, done = lines >= len(step.text.paragraphs), _is_done(step, figures)
    answered = bool(frame.beat.answer)

    def is_marked(question: Question) -> bool:
        """Whether this page has every right choice, so that the answer need not be named again."""
        here = {block.number for block in page if block.role is TextRole.CHOICE}
        right = _right_choices(question, figures)
        return bool(right) and here >= set(right)

    def shown(block: TextBlock) -> Shown:
        block = replace(block, passage=block.passage.filled(figures.text))
        match block.role:
            case TextRole.TASK:
                return Shown(block, whole, TaskStatus.TO_DO)
            case TextRole.DONE:
                return Shown(block, whole and done, TaskStatus.RIGHT)
            case TextRole.QUESTION:
                return Shown(block, frame.asked)
            case TextRole.CHOICE if step.question:
                right = answered and _is_right(step.question, block.number, figures)
                return Shown(block, frame.asked, TaskStatus.RIGHT if right else TaskStatus.OPEN)
            # One that goes over pages was cut into rows with its first line in place.
            case TextRole.ANSWER if step.question and is_marked(step.question) and block.is_whole:
                return Shown(block, answered and bool(block.passage), TaskStatus.RIGHT)
            case TextRole.ANSWER if step.question:
                if answer := _answer(step.question, figures):
                    said = with_answer(answer, block.passage)
                    return Shown(replace(block, passage=said), answered, TaskStatus.RIGHT)
                return Shown(
                    TextBlock(TextRole.ANSWER, Passage().with_bold_prefix(_NOT_YET)), answered
                )
        return Shown(block, block.number <= lines)

    return [shown(block) for block in page]


def _is_done(step: Step, figures: Figures) -> bool:
    if not (task := step.task):
        return False
    known = all(figures.value(name) is not None for name in task.awaited)
    return known and task.is_met(figures.value)


def _is_right(question: Question, choice: int, figures: Figures) -> bool:
    feedback = question.judge(choice, figures.value)
    return bool(feedback and feedback.right)


def _right_choices(question: Question, figures: Figures) -> list[int]:
    return [n for n in range(1, len(question.choices) + 1) if _is_right(question, n, figures)]


def _answer(question: Question, figures: Figures) -> str:
    """The right answer as the class would say it, or "" while it is not known."""
    if question.choices:
        return " or ".join(map(letter, _right_choices(question, figures)))
    if not isinstance(question.answer, str):
        return exact(question.answer)
    return "" if figures.value(question.answer) is None else figures.text(question.answer)
