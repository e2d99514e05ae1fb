"""Matches a lesson file to its progress record, even after it was edited or moved."""

from collections.abc import Mapping
from pathlib import Path

from bandit_engine.classroom.lesson_outline import Overlap
from bandit_engine.classroom.typos import differ_by_a_label, differ_by_typos
from bandit_engine.lessons.lesson import Lesson
from bandit_engine.lessons.outlines import outline
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_engine.lessons.records import LessonRecord


def recognise(records: Mapping[str, LessonRecord], lesson: Lesson, own: OwnLessons) -> str | None:
    """The key of the lesson's record, or None in doubt. Built-in and own lessons go by path."""
    in_place = [key for key, record in records.items() if record.path == lesson.key]
    if lesson.built_in:
        return next(iter(in_place), None)
    items, is_own, found = outline(lesson), own.holds(lesson.path), []
    for key in in_place:
        if records[key].title == lesson.title and records[key].outline == items:
            return key
    for key, record in records.items():
        namesake = differ_by_typos(record.title, lesson.title, 2)
        if key not in in_place and not (namesake and _may_have_moved(record, own, to_own=is_own)):
            continue
        overlap = Overlap.of(record.outline, items)
        same = overlap.is_one_lesson(record.title, lesson.title)
        if key in in_place and not same:
            # The teacher has changed the scenes or else the title, but not both.
            titled = differ_by_typos(record.title, lesson.title)
            worded = overlap.worded_alike > 0 if is_own else overlap.is_most(overlap.worded_alike)
            # Next week's download may have taken the place of this week's.
            is_next = not is_own and differ_by_a_label(record.title, lesson.title)
            same = (titled and worded) or (overlap.whole and not is_next)
        if same:
            found.append((overlap.same_scene, record.title == lesson.title, key in in_place, key))
    return max(found)[-1] if found else None


def lookalike(records: Mapping[str, LessonRecord], lesson: Lesson) -> str | None:
    """The key of a similar record with answers: the lesson's earlier version, or its template."""
    items, found = outline(lesson), []
    for key, record in records.items():
        if record.work.has_answers and not (record.built_in or lesson.built_in):
            overlap = Overlap.of(record.outline, items)
            titled = overlap.worded_alike and differ_by_typos(record.title, lesson.title)
            if titled or overlap.is_most(overlap.same_scene):
                found.append((overlap.worded_alike, key))
    return max(found)[-1] if found else None


def _may_have_moved(record: LessonRecord, own: OwnLessons, *, to_own: bool) -> bool:
    """Whether the lesson at hand could be the record's file, moved.

    A copy that is being edited never shares the work of the lesson that it was made from.
    """
    if record.built_in:
        return False
    path = Path(record.path)
    return path.name not in {each.name for each in own.paths()} if own.holds(path) else not to_own
