"""Students' steps done, answers and pulls, kept in a file that several windows may share."""

import copy
import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import field

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.lesson_answers import LessonAnswers, StudentAnswer
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile
from bandit_engine.lessons.games import with_pulls
from bandit_engine.lessons.lesson import GameScene, Lesson, Step
from bandit_engine.lessons.outlines import edition, outline
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_engine.lessons.progress_v1 import RecordV1
from bandit_engine.lessons.reading import read_lesson
from bandit_engine.lessons.recognising import lookalike, recognise
from bandit_engine.lessons.records import ItemWork, KeptGame, LessonRecord, StudentWork
from bandit_engine.lessons.shipped import built_in_lessons, find_lesson
from bandit_engine.play.game import Game

FORMAT = Format(
    "bandit-arcade-progress", 2, noun="a progress file", largest=20_000_000, parse=json.loads
)

_Identity = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{1,32}\Z")]  # It names a file too.


class _File(msgspec.Struct):
    records: dict[_Identity, LessonRecord] = field(default_factory=dict)
    # Version 1's, by name or path. Each is upgraded once its lesson is at hand.
    lessons: dict[str, RecordV1] = field(default_factory=dict)
    latest: str = ""  # The lesson of the course that was last worked on.
    student: str = ""  # Whose the current work is.


class Progress(SharedFile[_File]):
    """The progress file. Most methods concern the student who is working on the lesson."""

    def __init__(self, path: Path) -> None:
        self._own = OwnLessons(path.parent)
        super().__init__(path, FORMAT, _File())

    @property
    def student(self) -> str:
        return self._body.student

    def upgrade(self) -> list[Lesson]:
        """Convert the version 1 records whose files are in place, and return their lessons.

        Those files may then be moved.
        """
        lessons = []
        for key in list(self._body.lessons):
            with suppress(InputError):
                lesson = read_lesson(find_lesson(key))
                if self._body.lessons.get(key, RecordV1()).fits(lesson, moved=False):
                    lessons.append(lesson)
                    self._change(lesson, lambda record: None)
        return lessons

    def identity(self, lesson: Lesson) -> str | None:
        """The key of the lesson's record. None for a lesson that was never opened."""
        return recognise(self._body.records, lesson, self._own)

    def records(self) -> Mapping[str, LessonRecord]:
        return self._body.records

    def record(self, lesson: Lesson) -> LessonRecord:
        """A copy of the lesson's record, updated to this version of the lesson."""
        known = self.identity(lesson)
        records = {known: copy.deepcopy(self._body.records[known])} if known else {}
        return self._adopt(_File(records, dict(self._body.lessons)), lesson, "")

    def work(self, lesson: Lesson) -> list[list[ItemWork]]:
        """For each step, the student's work on each of its items."""
        record = self.record(lesson)
        numbers, work = _numbers(record, lesson).values(), record.work.items
        return [[work.get(number, ItemWork()) for number in step] for step in numbers]

    def done(self, lesson: Lesson) -> list[bool]:
        """Whether each step is done."""
        return list(self.record(lesson).done.values())

    def place(self, lesson: Lesson) -> int:
        """The step to resume at. A finished lesson starts again."""
        done, left_at = self.done(lesson), self.left_at(lesson)
        return 0 if all(done) else done.index(False) if left_at is None else left_at

    def left_at(self, lesson: Lesson) -> int | None:
        """The step that was last on show, if the lesson still has it."""
        record = self.record(lesson)
        steps = enumerate(_numbers(record, lesson).values())
        return next((index for index, items in steps if record.work.at in items), None)

    def to_continue(self, course: Sequence[Lesson]) -> Lesson | None:
        """The first unfinished lesson from the one last worked on, or else the furthest begun."""
        done = [self.done(lesson) for lesson in course]
        latest = [n for n, lesson in enumerate(course) if lesson.key == self._body.latest]
        start = max(latest or [n for n, steps in enumerate(done) if any(steps)], default=0)
        onward = (*range(start, len(course)), *range(start))
        return next((course[n] for n in onward if not all(done[n])), None)

    def games(self, lesson: Lesson) -> dict[str, Game]:
        """The games that the student has played in, by the name of their scene."""
        kept, games = self.record(lesson).work.games, {}
        for key, scene in {_scene_key(lesson, step): step.scene for step in lesson.steps}.items():
            if key in kept and isinstance(scene, GameScene):
                with suppress(InputError, ValueError):  # The file was changed by hand.
                    pulls = [int(machine) for machine in kept[key].pulls.split()]
                    game = games[scene.name] = with_pulls(scene, kept[key].seed, pulls)
                    if (guess := kept[key].guess) is not None:
                        game.name_best(guess)
        return games

    def note(self, lesson: Lesson, step: Step, *, done: bool) -> None:
        """Record that the student is at `step`, and mark it if it is `done`."""

        def change(record: LessonRecord) -> None:
            numbers = _numbers(record, lesson)[step.title]
            record.work.at = numbers[0]
            for number in numbers if done else ():
                record.work.items.setdefault(number, ItemWork()).done = True

        self._change(lesson, change)

    def note_work(
        self,
        lesson: Lesson,
        step: Step,
        task_met: bool,
        tries: Sequence[tuple[float, bool]],
        figures: Sequence[Mapping[str, str]] = ({}, {}),
        predicted: int = 0,
    ) -> None:
        """Record the step's task and answers. Each try is an answer, and whether it was right.

        `figures` are those that the task's and the question's feedback quoted.
        """
        token, now = secrets.token_hex(8), f"{datetime.now().astimezone():%Y-%m-%d at %H:%M}"

        def change(record: LessonRecord) -> None:
            work, numbers = record.work, _numbers(record, lesson)[step.title]
            if not work.record:
                work.record, work.begun = token, now
            task, question = (work.items.setdefault(numbers[end], ItemWork()) for end in (0, -1))
            task.predicted = predicted or task.predicted
            if task_met and not task.met:
                task.met, task.figures = True, dict(figures[0])
            for given, right in tries:
                before = question.answer
                # Neither a double click nor a look at the other choices' feedback is a try.
                if not before or (not before.right and (right or given != before.final)):
                    first, count = (before.first, before.tries) if before else (given, 0)
                    question.answer = StudentAnswer(first, given, count + 1, right)
                    question.figures = dict(figures[1])

        self._change(lesson, change, is_work=True)

    def note_game(self, lesson: Lesson, step: Step, game: Game, round_number: int) -> None:
        """Record the student's pulls, or the round that they have watched to."""
        pulls = game.person.choices[: game.person.length].tolist() if game.person else None
        seed = game.setup.seed

        def change(record: LessonRecord) -> None:
            if pulls is None:
                number = _numbers(record, lesson)[step.title][0]
                record.work.items.setdefault(number, ItemWork()).round = round_number
            else:
                record.work.games[_scene_key(lesson, step)] = KeptGame(
                    seed, " ".join(map(str, pulls)), game.guess
                )

        self._change(lesson, change)

    def forget_games(self, lesson: Lesson) -> None:
        def change(record: LessonRecord) -> None:
            record.work.games.clear()
            for item in record.work.items.values():
                item.round = None

        self._change(lesson, change)

    def answers(self, lesson: Lesson, now: datetime) -> LessonAnswers:
        """The answers to hand in, under the name that they were last handed in with, if any."""
        record = self.record(lesson)
        work = record.work
        items = {record.items[n]: work.items.get(n, ItemWork()) for n in record.order}
        return LessonAnswers(
            name=work.name,
            student_number=work.student_number,
            saved=now,
            lesson=lesson.title,
            edition=edition(lesson),
            record=work.record,
            tasks={item.step: kept.met for item, kept in items.items() if item.kind == "task"},
            questions={i.step: kept.answer for i, kept in items.items() if i.kind == "question"},
            outline=tuple(item for item in items if item.kind != "text"),
        )

    def sign(self, lesson: Lesson, name: str, number: str) -> None:
        """Record the student's name and number."""

        def change(record: LessonRecord) -> None:
            record.work.name, record.work.student_number = name, number

        self._change(lesson, change)

    def change_student(self, lesson: Lesson, to: StudentWork | None = None) -> None:
        """Put the current work aside, and resume the work `to`, or start afresh."""

        def change(record: LessonRecord) -> None:
            wanted = (work for work in record.put_aside if work == to)
            record.change_student(next(wanted, StudentWork()))

        self._change(lesson, change)

    def pass_to(self, student: str) -> None:
        """Put the current work of every lesson aside, and resume this student's."""
        self.upgrade()

        def change(file: _File) -> None:
            if student == file.student:
                return
            records = file.records.values()
            # Two names show that students have taken turns without saying so.
            mixed = len({record.work.name.casefold() for record in records} - {""}) > 1
            for record in records:
                work = record.work
                work.owner = work.name if mixed and work.name else file.student
                theirs = (each for each in record.all_work if each.owner == student)
                record.change_student(next(theirs, StudentWork()))
            file.student, file.latest = student, ""

        self._save(change)

    def lookalike(self, lesson: Lesson) -> str | None:
        """The identity of a begun lesson of which this untouched one may be a new version."""
        if any(work.has_answers for work in self.record(lesson).all_work):
            return None
        return lookalike(self._body.records, lesson)

    def carry_over(self, identity: str, lesson: Lesson) -> None:
        """Copy the work of the record `identity` to `lesson`, where their items match."""
        earlier = self._body.records[identity]

        def change(record: LessonRecord) -> None:
            source = copy.deepcopy(earlier)
            source.follow(record.outline)
            record.items, record.order = source.items, source.order
            record.work, record.put_aside = source.work, source.put_aside

        self._change(lesson, change)

    def reset(self, owner: str | None = None) -> None:
        """Restart every lesson. Answers are put aside for `owner`, as they may be another's."""
        self.upgrade()

        def change(file: _File) -> None:
            file.latest = ""
            for record in file.records.values():
                record.work.games.clear()
                record.work.owner = owner
                record.change_student(StudentWork())

        self._save(change)

    def _encode(self, body: _File) -> bytes:
        """JSON on one line, which is several times quicker: it is written after every pull."""
        return json.dumps(FORMAT.header | msgspec.to_builtins(body)).encode()

    def _change(
        self, lesson: Lesson, change: Callable[[LessonRecord], object], *, is_work: bool = False
    ) -> None:
        identity = secrets.token_hex(8)

        def change_file(file: _File) -> None:
            change(self._adopt(file, lesson, identity))
            if is_work and lesson.key in built_in_lessons():
                file.latest = lesson.key

        self._save(change_file)

    def _adopt(self, file: _File, lesson: Lesson, new_identity: str) -> LessonRecord:
        """The lesson's record in `file`, made or brought up to date."""
        known = recognise(file.records, lesson, self._own)
        record = file.records.setdefault(known or new_identity, LessonRecord("", ""))
        record.title, record.path = lesson.title, lesson.key
        record.follow(outline(lesson))
        may_have_moved = not (known or lesson.built_in or self._own.holds(lesson.path))
        for key in sorted(file.lessons, key=lambda key: key != lesson.key):
            moved = key != lesson.key
            wanted = not moved or (may_have_moved and Path(key).is_absolute())
            if wanted and file.lessons[key].fits(lesson, moved=moved):
                file.lessons.pop(key).add_to(record, lesson)
                break
        return record


def _numbers(record: LessonRecord, lesson: Lesson) -> dict[str, list[str]]:
    """The numbers of each step's items, by the step's title."""
    numbers: dict[str, list[str]] = {step.title: [] for step in lesson.steps}
    for number in record.order:
        numbers[record.items[number].step].append(number)
    return numbers


def _scene_key(lesson: Lesson, step: Step) -> str:
    return next(f"{step.scene.name} {i.scene}" for i in outline(lesson) if i.step == step.title)
