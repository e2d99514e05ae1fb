"""A step's words, set in one size of type and broken into pages that fit a slide.

Lengths are in slide units, of which every slide has at least `SLIDE`. So the lines and the pages
break alike on every screen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from string import ascii_uppercase

from PySide6.QtCore import QSizeF

from bandit_engine.lessons.lesson import Question, Step, Task
from bandit_engine.lessons.markup import Passage
from bandit_gui.learn.passage_layout import PassageLayout
from bandit_gui.widgets.typesetting import TypesetFormula

SLIDE = QSizeF(850, 600)
TYPE, TITLE_TYPE = 20, 29
BOX_INDENT, BOX_PADDING = 40, 7
_GAP, _TIGHT_GAP = 14, 6
_WIDE_FIGURE = "000.00"  # Stands in for each live figure, so that no page breaks anew.
# Feedback that only praises a student, and so says nothing to a class.
_PRAISE = {"that is it", "that is right", "right", "correct", "yes", "exactly", "well done", "good"}


class TextRole(Enum):
    """What a block of words is, which decides when it shows and how it looks."""

    TITLE = auto()
    LINE = auto()
    TASK = auto()
    DONE = auto()
    QUESTION = auto()
    CHOICE = auto()
    ANSWER = auto()

    @property
    def boxed(self) -> bool:
        return self in (TextRole.TASK, TextRole.DONE, TextRole.CHOICE, TextRole.ANSWER)

    @property
    def of_question(self) -> bool:
        return self in (TextRole.QUESTION, TextRole.CHOICE, TextRole.ANSWER)


@dataclass(frozen=True)
class TextBlock:
    """A paragraph of the text, or a part of the task or the question."""

    role: TextRole
    passage: Passage
    number: int = 0  # Of a line or a choice, from 1.
    # The rows that this page has, of a block that is too long for one. None is the last row.
    rows: tuple[int, int | None] = (0, None)

    @property
    def is_whole(self) -> bool:
        return self.rows == (0, None)

    @property
    def gap(self) -> float:
        """The space above it."""
        in_list = self.role is TextRole.LINE and " depth=" in self.passage.paragraphs[0][:12]
        return _TIGHT_GAP if in_list or self.role is TextRole.CHOICE else _GAP


Page = tuple[TextBlock, ...]


class SetBlock:
    """A block laid out at one width. Its rows lie between `top` and `bottom` of the layout."""

    def __init__(self, block: TextBlock, width: float, ready: Mapping[str, TypesetFormula]) -> None:
        self.block = block
        size = TITLE_TYPE if block.role is TextRole.TITLE else TYPE
        room = width - (BOX_INDENT + BOX_PADDING if block.role.boxed else 0)
        self.layout = PassageLayout(block.passage, room, size, ready)
        self.padding = BOX_PADDING if block.role.boxed else 0
        self.top, self.bottom = 0.0, self.layout.height
        if not block.is_whole:
            cuts, (first, last) = self.cuts(), block.rows
            self.top = cuts[min(first, len(cuts) - 1)]
            self.bottom = cuts[-1 if last is None else min(last, len(cuts) - 1)]
        self.height = self.bottom - self.top + 2 * self.padding

    def cuts(self) -> list[float]:
        """The heights at which no letter would be cut, with the top and the bottom."""
        document, spans = self.layout.document, []
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            top = document.documentLayout().blockBoundingRect(block).top()
            lines = map(block.layout().lineAt, range(block.layout().lineCount()))
            spans += [(top + line.y(), top + line.y() + line.height()) for line in lines]
        cuts, reached = [0.0], 0.0
        for (_, bottom), (top, _) in pairwise(sorted(spans)):
            if (reached := max(reached, bottom)) <= top + 1:
                cuts.append(top)
        return [*cuts, self.layout.height]


def letter(choice: int) -> str:
    """What a class calls choice 1, 2 or 3. Numbers would be taken for machines."""
    return ascii_uppercase[choice - 1]


def with_answer(answer: str, explanation: Passage) -> Passage:
    """The answer has a line of its own, or it would run into a sum that explains it."""
    first, *rest = explanation.with_bold_prefix(f"Answer: {answer}").paragraphs
    ends_there = first.endswith(" </b></p>")
    return Passage((first if ends_there else first.replace(" </b>", "</b><br>", 1), *rest))


def title_block(title: str) -> TextBlock:
    return TextBlock(TextRole.TITLE, Passage().with_bold_prefix(title))


def blocks_of(step: Step) -> list[TextBlock]:
    """All that a slide can say of the step, in order."""
    lines = enumerate(step.text.paragraphs, start=1)
    blocks = [TextBlock(TextRole.LINE, Passage((line,)), number) for number, line in lines]
    if task := step.task:
        parts = (TextRole.TASK, _asked(task)), (TextRole.DONE, task.done)
        blocks += [TextBlock(role, passage) for role, passage in parts if passage]
    if question := step.question:
        blocks.append(TextBlock(TextRole.QUESTION, question.text.with_bold_prefix("Question.")))
        blocks += [
            TextBlock(TextRole.CHOICE, c.text, n) for n, c in enumerate(question.choices, start=1)
        ]
        answer = _answer_block(question)
        # A choice that is marked needs no more words, but a figure may not be known yet.
        if answer.passage or not question.choices or isinstance(question.answer, str):
            blocks.append(answer)
    return blocks


def _answer_block(question: Question) -> TextBlock:
    only_praises = question.right.plain.strip().rstrip(".!").casefold() in _PRAISE
    return TextBlock(TextRole.ANSWER, Passage() if only_praises else question.right)


def stack_height(blocks: Sequence[SetBlock]) -> float:
    return sum(each.height for each in blocks) + sum(each.block.gap for each in blocks[1:])


class Paginator:
    """Breaks a step's words into pages of one size."""

    def __init__(self, room: QSizeF, ready: Mapping[str, TypesetFormula]) -> None:
        self._room, self._ready = room, ready
        self._set: dict[TextBlock, SetBlock] = {}

    def pages(self, step: Step) -> list[Page]:
        """At least one page, which may be empty."""
        self._pages: list[list[TextBlock]] = [[]]
        blocks = blocks_of(step)
        told = [block for block in blocks if not block.role.of_question]
        for block in told:
            self._add(block)
        if step.question:
            self._add_question(step.question, blocks[len(told) :])
        return [tuple(page) for page in self._pages]

    def _add_question(self, question: Question, blocks: Sequence[TextBlock]) -> None:
        asked, *choices = (each for each in blocks if each.role is not TextRole.ANSWER)
        self._add(asked, *choices)
        answer = _answer_block(question)
        right = [each for each in choices if each.number == question.answer]
        is_out_of_sight = any(each not in self._pages[-1] for each in right)
        if answer not in blocks and not is_out_of_sight:
            return
        # An answer that needs a new page takes its question along.
        if is_out_of_sight or not self._fits(*self._pages[-1], answer):
            for again in ([asked, *choices], [asked, *right], right):
                if again and self._fits(*again, answer):
                    self._pages.append([*again])
                    break
        self._add(answer)

    def height(self, *blocks: TextBlock) -> float:
        return stack_height([self._measured(block) for block in blocks])

    def _fits(self, *blocks: TextBlock) -> bool:
        return self.height(*blocks) <= self._room.height()

    def _measured(self, block: TextBlock) -> SetBlock:
        if block not in self._set:
            passage = block.passage.filled(lambda _: _WIDE_FIGURE)
            if block.role is TextRole.ANSWER:
                passage = with_answer(_WIDE_FIGURE, passage)
            filled = replace(block, passage=passage)
            self._set[block] = SetBlock(filled, self._room.width(), self._ready)
        return self._set[block]

    def _add(self, *blocks: TextBlock) -> None:
        """Add blocks that belong together, on one page if any can hold them."""
        if self._fits(*self._pages[-1], *blocks):
            self._pages[-1] += blocks
        elif self._fits(*blocks):
            self._pages.append([*blocks])
        elif len(blocks) > 1:
            self._turn_page()
            for block in blocks:
                self._add(block)
        else:
            self._add_by_rows(blocks[0])

    def _add_by_rows(self, block: TextBlock) -> None:
        whole, first = self._measured(block), 0
        cuts, room = whole.cuts(), self._room.height() - 2 * whole.padding
        for row in range(1, len(cuts) - 1):
            if cuts[row + 1] - cuts[first] > room:
                self._turn_page()
                self._pages[-1].append(replace(block, rows=(first, row)))
                first = row
        self._turn_page()
        self._pages[-1].append(replace(block, rows=(first, None)))

    def _turn_page(self) -> None:
        if self._pages[-1]:
            self._pages.append([])


def _asked(task: Task) -> Passage:
    """A class predicts aloud, so a prediction and its choices take the instruction's place."""
    if not (prediction := task.prediction):
        return task.text
    choices = (c.with_bold_prefix(f"{letter(n)}.") for n, c in enumerate(prediction.choices, 1))
    parts = prediction.text.with_bold_prefix("Predict."), *choices
    return Passage(tuple(paragraph for part in parts for paragraph in part.paragraphs))
