"""Recognising a lesson, and each of its questions, after its file was moved or edited.

They are matched by their text. An id in the file would be missing from one written by hand, and
would be copied with one that serves as a template.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal

import msgspec

from bandit_engine.classroom.typos import differ_by_typos, differ_in_subject, likeness

# How alike the words of an item must stay, if its step keeps its title and if it does not.
_ALIKE_UNDER_ONE_TITLE, _ALIKE = 0.6, 0.8
_FAINTLY = 0.3

Words = Annotated[str, msgspec.Meta(max_length=300)]


class Item(msgspec.Struct, frozen=True, omit_defaults=True):
    """A task, a question, or the text of a step that has neither."""

    kind: Literal["task", "question", "text"]
    step: Words  # Its title.
    words: Words = ""
    solution: str = ""  # A fingerprint of what counts as right, or as done.
    scene: str = ""  # A fingerprint.
    choices: Annotated[tuple[Words, ...], msgspec.Meta(max_length=6)] = ()
    context: str = ""  # A fingerprint of its step's text.


def fingerprint(parts: object) -> str:
    """A short hash of `parts`. Stored answers are found by it, so it must never change."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def choice_solution(number: int) -> str:
    return fingerprint(["choice", number])


def pair_items(old: Sequence[Item], new: Sequence[Item]) -> dict[int, int]:
    """Map each index in `new` to the item of `old` whose answers are still valid for it."""
    return pair_up(old, new, lambda a, b: _score(a, b) if _solved_alike(a, b) else 0)


def pair_up(
    old: Sequence[Item], new: Sequence[Item], score: Callable[[Item, Item], float]
) -> dict[int, int]:
    """Map indices in `new` one to one to `old`: equal items first, then the best scores above 0."""
    places = {item: place for place, item in enumerate(old)}
    pairs = {place: places.pop(item) for place, item in enumerate(new) if item in places}
    free = set(places.values())
    scores = [
        (-value, ours, theirs)
        for ours, item in enumerate(new)
        if ours not in pairs
        for theirs in free
        if old[theirs].kind == item.kind and (value := score(old[theirs], item))
    ]
    for _, ours, theirs in sorted(scores):
        if ours not in pairs and theirs in free:
            pairs[ours] = theirs
            free.remove(theirs)
    return pairs


def renumbered(old: Item, new: Item) -> dict[float, float]:
    """The new number of each old choice. One that was rewritten keeps its place, or else gets 0."""
    numbers = _same_choices(old, new)
    left = set(range(1, len(new.choices) + 1)) - set(numbers.values())
    return {n: numbers.get(n, n if n in left else 0) for n in range(1, len(old.choices) + 1)}


@dataclass(frozen=True)
class Overlap:
    """What two versions of a lesson share: their tasks and questions, or else their texts."""

    sizes: tuple[int, int]
    worded_alike: int
    same_scene: int  # Of the pairs that are worded alike.
    other_solution: int  # Likewise.

    @classmethod
    def of(cls, old: Sequence[Item], new: Sequence[Item]) -> "Overlap":
        return cls._of(tuple(old), tuple(new))

    @classmethod
    @lru_cache(maxsize=8)  # It compares every pair, and opening a lesson asks several times.
    def _of(cls, old: tuple[Item, ...], new: tuple[Item, ...]) -> "Overlap":
        work = [[item for item in items if item.kind != "text"] for items in (old, new)]
        ours, theirs = work if all(work) else (list(old), list(new))
        pairs = [(ours[b], theirs[a]) for a, b in pair_up(ours, theirs, _recognition).items()]
        return cls(
            (len(ours), len(theirs)),
            len(pairs),
            sum(a.scene == b.scene for a, b in pairs),
            sum(not _solved_alike(a, b) for a, b in pairs),
        )

    @property
    def whole(self) -> bool:
        return self.same_scene == max(self.sizes) and not self.other_solution

    def is_most(self, count: int) -> bool:
        """Whether `count` is most of the shorter version: steps may have been added or deleted."""
        return 2 * count > min(self.sizes)

    def is_one_lesson(self, title: str, other_title: str) -> bool:
        mended = differ_by_typos(title, other_title, 2 if self.whole else 1)
        return mended and self.is_most(self.same_scene)


def _score(old: Item, new: Item) -> float:
    """How well two items match, or 0. The title weighs least, since steps may be renumbered."""
    words, titles = likeness(old.words, new.words), likeness(old.step, new.step)
    added_to = old.words and new.words and (old.words in new.words or new.words in old.words)
    # A task's conditions say what it is, whatever its words.
    same_task = old.kind == "task" and (old.solution, old.scene) == (new.solution, new.scene)
    reworded = words >= _ALIKE_UNDER_ONE_TITLE or added_to or same_task or old.kind == "text"
    kept_title = reworded and titles and differ_by_typos(old.step, new.step)
    # One slip changes much of a short text.
    kept_words = words >= _ALIKE or (words >= _FAINTLY and differ_by_typos(old.words, new.words))
    if not (kept_title or (old.words and kept_words)):
        return 0
    if old.kind == "question" and differ_in_subject(old.words, new.words):
        return 0
    return 1 + 2 * words + (old.scene == new.scene) + (old.context == new.context) + titles / 2


def _recognition(old: Item, new: Item) -> float:
    """As `_score`, but an item with another right answer matches only if it asks the same."""
    score = _score(old, new)
    if score and _solved_alike(old, new):
        return score + 1
    return score if score and differ_by_typos(old.words, new.words) else 0


def _solved_alike(old: Item, new: Item) -> bool:
    if not (old.choices and new.choices):
        return old.solution == new.solution and old.choices == new.choices
    numbers = _same_choices(old, new)
    for number in range(1, len(old.choices) + 1):
        if old.solution == choice_solution(number):
            return new.solution == choice_solution(numbers.get(number, 0))
    # A figure gives the right choice's number.
    in_place = all(numbers.get(n) == n for n in range(1, len(old.choices) + 1))
    return in_place and old.solution == new.solution


def _same_choices(old: Item, new: Item) -> dict[int, int]:
    numbers: dict[int, int] = {}
    for same in (str.__eq__, differ_by_typos):
        for was, text in enumerate(old.choices, start=1):
            for now, other in enumerate(new.choices, start=1):
                if was not in numbers and now not in numbers.values() and same(text, other):
                    numbers[was] = now
    return numbers
