"""Lining up a class's answers, even if the lesson was edited while they worked on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from msgspec.structs import replace

from bandit_engine.base.wording import listed, quoted
from bandit_engine.classroom.lesson_answers import LessonAnswers
from bandit_engine.classroom.lesson_outline import Item, Overlap, pair_items, pair_up, renumbered
from bandit_engine.classroom.typos import differ_by_typos, likeness

# Two right answers to one question differ by less, under the default tolerance.
_ROUNDING = 0.0101


@dataclass
class _Version:
    """The hand-ins from one wording of a lesson."""

    hand_ins: list[LessonAnswers]
    columns: dict[Item, Item] = field(default_factory=dict)  # Maps its items to its edition's.
    unchecked: list[str] = field(default_factory=list)  # Steps whose right answer may differ.

    @property
    def first(self) -> LessonAnswers:
        return self.hand_ins[0]

    @property
    def items(self) -> list[Item]:
        """Its tasks and questions. A file with no outline has only the titles of its steps."""
        known = {(item.kind, item.step): item for item in self.first.outline}
        bare = [Item("task", step) for step in self.first.tasks]
        bare += [Item("question", step) for step in self.first.questions]
        return [known.get((item.kind, item.step), item) for item in bare]

    def right_answers(self, item: Item) -> list[float]:
        given = (each.questions[item.step] for each in self.hand_ins if item.kind == "question")
        return [answer.final for answer in given if answer and answer.right]


@dataclass
class _Edition:
    """Versions in which no question has two different right answers."""

    versions: list[_Version] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def title(self) -> str:
        return max(self.versions, key=lambda version: len(version.hand_ins)).first.lesson

    def take(self, version: _Version) -> bool:
        """Add the version to this edition if it fits, and return whether it did."""
        items, title = version.items, version.first.lesson
        pairs: dict[int, int] | None
        if not self.versions or not (items or self.items):
            pairs = None if self.versions and title != self.title else {}
        elif version.first.outline:
            overlap = Overlap.of(self.items, items)
            fits = overlap.is_one_lesson(self.title, title) and not overlap.other_solution
            pairs = pair_items(self.items, items) if fits else None
        else:
            pairs = self._pair_titles(version)
        if pairs is None:
            return False
        for place, item in enumerate(items):
            version.columns[item] = self.items[pairs[place]] if place in pairs else self._add(item)
        self.versions.append(version)
        return True

    def _add(self, item: Item) -> Item:
        taken = {each.step for each in self.items if each.kind == item.kind}
        titles = chain([item.step], (f"{item.step} ({number})" for number in count(2)))
        self.items.append(replace(item, step=next(each for each in titles if each not in taken)))
        return self.items[-1]

    def _pair_titles(self, version: _Version) -> dict[int, int] | None:
        """Pair the items of a version with no outline by their titles. None if it does not fit.

        The answers that were marked right show whether a question changed.
        """
        items, first = version.items, version.first
        twin_pairs = self._pair_with_twin(version)
        pairs = twin_pairs or pair_up(self.items, items, _title_score)
        most = 2 * len(pairs) > min(len(items), len(self.items))
        if not (twin_pairs or (most and differ_by_typos(self.title, first.lesson))):
            return None
        unconfirmed, contradicted = [], []
        for place, column in pairs.items():
            ours, theirs = version.right_answers(items[place]), self._right_answers(column)
            if ours and not theirs:
                unconfirmed.append(self.items[column].step)
            elif ours and max(min(ours) - max(theirs), min(theirs) - max(ours)) > _ROUNDING:
                contradicted.append(self.items[column].step)
        if contradicted and not twin_pairs:
            return None
        # Twins' answers differ if a scene was changed, but also if they depend on the pulls made.
        version.unchecked = contradicted if twin_pairs else unconfirmed
        return pairs

    def _pair_with_twin(self, version: _Version) -> dict[int, int]:
        """Pair the items through a twin: a version with exactly the same tasks and questions."""
        steps = [(item.kind, item.step) for item in version.items]
        for twin in self.versions:
            columns = {(own.kind, own.step): each for own, each in twin.columns.items()}
            alike = twin.first.edition == version.first.edition and columns.keys() == set(steps)
            if alike and differ_by_typos(twin.first.lesson, version.first.lesson, 2):
                return {place: self.items.index(columns[step]) for place, step in enumerate(steps)}
        return {}

    def _right_answers(self, place: int) -> list[float]:
        column = self.items[place]
        return [
            renumbered(own, column).get(answer, answer)
            for version in self.versions
            for own, each in version.columns.items()
            if each is column
            for answer in version.right_answers(own)
        ]


def line_up(hand_ins: Sequence[LessonAnswers]) -> list[tuple[LessonAnswers, str]]:
    """Each hand-in under the titles that its edition has in the gradebook, with a note.

    Where right answers differ between files, the commonest edition takes the lesson's title.
    """
    alike = defaultdict[object, list[LessonAnswers]](list)
    for answers in hand_ins:
        alike[_wording(answers)].append(answers)
    versions = {wording: _Version(each) for wording, each in alike.items()}
    editions: list[_Edition] = []
    for version in sorted(versions.values(), key=lambda v: (not v.first.outline, -len(v.hand_ins))):
        if not any(edition.take(version) for edition in editions):
            editions.append(_Edition())
            editions[-1].take(version)
    editions.sort(key=lambda edition: -sum(len(each.hand_ins) for each in edition.versions))
    places, seen = {}, Counter[str]()
    for edition in editions:
        seen[edition.title] += 1
        for version in edition.versions:
            places[_wording(version.first)] = version, edition, seen[edition.title]
    return [_lined_up(answers, *places[_wording(answers)]) for answers in hand_ins]


def _wording(answers: LessonAnswers) -> object:
    steps = frozenset(answers.tasks), frozenset(answers.questions)
    return answers.lesson, answers.edition, answers.outline, steps


def _title_score(old: Item, new: Item) -> float:
    return 1 + likeness(old.step, new.step) if differ_by_typos(old.step, new.step) else 0


def _lined_up(
    answers: LessonAnswers, version: _Version, edition: _Edition, number: int
) -> tuple[LessonAnswers, str]:
    title = f"{edition.title} (edition {number})" if number > 1 else edition.title
    tasks = {item.step: False for item in edition.items if item.kind == "task"}
    questions = dict.fromkeys(item.step for item in edition.items if item.kind == "question")
    for own, column in version.columns.items():
        if own.kind == "task":
            tasks[column.step] = answers.tasks[own.step]
        elif answer := answers.questions[own.step]:
            questions[column.step] = answer.renumbered(renumbered(own, column))
    notes = [f"{title} has other questions or right answers."] if number > 1 else []
    had = set(version.columns.values())
    if lacking := [item.step for item in edition.items if item not in had]:
        notes.append(f"{title}: their version did not have {_named(lacking)}.")
    if solved := [step for step in version.unchecked if (given := questions[step]) and given.right]:
        notes.append(f"{title}: their version may have another right answer for {_named(solved)}.")
    return replace(answers, lesson=title, tasks=tasks, questions=questions), " ".join(notes)


def _named(steps: Iterable[str]) -> str:
    return listed([quoted(step) for step in dict.fromkeys(steps)])
