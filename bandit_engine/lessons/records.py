"""What the progress file holds of one lesson: its items, and each student's work on them."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import field

from bandit_engine.classroom.lesson_answers import StudentAnswer
from bandit_engine.classroom.lesson_outline import Item, pair_items, renumbered
from bandit_engine.classroom.students import name_words, number_key


class KeptGame(msgspec.Struct, frozen=True, omit_defaults=True):
    """The seed and the student's pulls, from which a scene's game is rebuilt."""

    seed: int
    pulls: Annotated[str, msgspec.Meta(pattern=r"^[0-9 ]*$")]  # Machines from 0, between spaces.
    guess: int | None = None  # The machine that the student named as the best.


class ItemWork(msgspec.Struct, omit_defaults=True):
    """A student's work on one item: a task, a question, or a step of text alone."""

    done: bool = False  # Its step was completed.
    met: bool = False  # Of a task.
    predicted: int = 0  # The choice made before a task, from 1.
    answer: StudentAnswer | None = None
    figures: dict[str, str] = field(default_factory=dict)  # As its feedback quoted them.
    round: int | None = None  # Where its step's game was left, if only agents play it.


class StudentWork(msgspec.Struct, omit_defaults=True):
    """One student's work in one lesson. It has no name until it is handed in."""

    record: str = ""  # See LessonAnswers.
    begun: str = ""  # When the first task was done or answer given, in local time.
    name: str = ""
    student_number: str = ""
    owner: str | None = None  # While it is put aside: the student whom it comes back for.
    at: str = ""  # An item of the step to resume at.
    items: dict[str, ItemWork] = field(default_factory=dict)
    games: dict[str, KeptGame] = field(default_factory=dict)  # By scene.

    @property
    def has_answers(self) -> bool:
        return any(each.met or each.answer for each in self.items.values())

    def may_be_of(self, name: str, number: str) -> bool:
        """Whether the work is unsigned, or signed with this name and no other number."""
        numbers = {number_key(number), number_key(self.student_number)} - {""}
        return not self.name or (name_words(name) == name_words(self.name) and len(numbers) < 2)


class LessonRecord(msgspec.Struct, omit_defaults=True):
    """One lesson's items, and every student's work on them.

    An item's number is its identity: it stays when the item is moved or corrected.
    """

    title: str
    path: str  # Where its file was last seen, or a built-in lesson's name.
    items: dict[str, Item] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)  # The items of the version last seen.
    work: StudentWork = field(default_factory=StudentWork)
    put_aside: list[StudentWork] = field(default_factory=list)  # Other students'.

    def __post_init__(self) -> None:
        if not self.items.keys() >= set(self.order):
            raise ValueError("Its order names an item that it does not have")

    @property
    def built_in(self) -> bool:
        return not Path(self.path).is_absolute()

    @property
    def outline(self) -> list[Item]:
        return [self.items[number] for number in self.order]

    @property
    def all_work(self) -> list[StudentWork]:
        return [self.work, *self.put_aside]

    @property
    def done(self) -> dict[str, bool]:
        """Whether each step is done, by its title."""
        steps: dict[str, bool] = {}
        for number in self.order:
            title = self.items[number].step
            steps[title] = steps.get(title, True) and self.work.items.get(number, ItemWork()).done
        return steps

    def follow(self, outline: Sequence[Item]) -> None:
        """Update the items to `outline`. A removed item keeps its work, in case it returns."""
        gone = [number for number in self.items if number not in self.order]
        numbers = [*gone, *self.order]
        pairs = pair_items([self.items[number] for number in numbers], outline)
        self.order, unused = [], (str(n) for n in count(1) if str(n) not in numbers)
        for place, item in enumerate(outline):
            if place in pairs:
                number = numbers[pairs[place]]
                self._renumber_choices(number, item)
            else:
                number = next(unused)
            self.items[number] = item
            self.order.append(number)
        wanted = {*self.order, *(n for work in self.all_work for n in (work.at, *work.items))}
        self.items = {number: item for number, item in self.items.items() if number in wanted}

    def change_student(self, to: StudentWork) -> None:
        """Make `to` the current work. Other work is put aside if it has an answer or a game."""
        others = (work for work in self.all_work if work is not to)
        self.work, self.put_aside = to, [work for work in others if work.has_answers or work.games]
        to.owner = None

    def _renumber_choices(self, number: str, item: Item) -> None:
        if item.choices != self.items[number].choices:
            choices = renumbered(self.items[number], item)
            for work in self.all_work:
                if (kept := work.items.get(number)) and kept.answer:
                    kept.answer = kept.answer.renumbered(choices)
