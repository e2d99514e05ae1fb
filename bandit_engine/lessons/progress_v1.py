"""Version 1 of the progress file, which knew a lesson by its path and a step by its exact words."""

from contextlib import suppress
from dataclasses import replace

import msgspec
from msgspec import field

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.lesson_answers import StudentAnswer
from bandit_engine.classroom.typos import differ_by_typos
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import catch_up, opening_game
from bandit_engine.lessons.lesson import GameScene, Lesson, Step
from bandit_engine.lessons.outlines import outline, question_fingerprint, task_fingerprint
from bandit_engine.lessons.records import ItemWork, LessonRecord, StudentWork
from bandit_engine.lessons.states import GameState


class RecordV1(msgspec.Struct, omit_defaults=True):
    """One lesson's progress, as version 1 stored it."""

    at: str = ""
    done: list[str] = field(default_factory=list)  # Titles.
    record: str = ""
    tasks: list[str] = field(default_factory=list)  # Fingerprints, as are the answers' keys.
    answers: dict[str, StudentAnswer] = field(default_factory=dict)

    def fits(self, lesson: Lesson, *, moved: bool) -> bool:
        """Whether this is the record of `lesson`.

        A file that has `moved` must have the steps that were done, and most of the work.
        """
        record = LessonRecord(lesson.title, lesson.key)
        record.follow(outline(lesson))
        items, given = (
            self._work(lesson, record).items.values(),
            len(self.tasks) + len(self.answers),
        )
        if not moved:
            return bool(items) or not given
        found = sum(bool(each.met or each.answer) for each in items)
        return 2 * found > given and all(_titled(lesson, title) for title in self.done)

    def add_to(self, record: LessonRecord, lesson: Lesson) -> None:
        """Merge into `record`. Of work begun under two paths, the furthest becomes current."""
        work = self._work(lesson, record)
        if len(work.items) >= len(record.work.items):
            record.change_student(work)
        elif work.has_answers:
            record.put_aside.append(work)

    def _work(self, lesson: Lesson, record: LessonRecord) -> StudentWork:
        work, steps = StudentWork(self.record), {step.title: step for step in lesson.steps}
        done = {_titled(lesson, title): title for title in self.done}
        at, earlier = _titled(lesson, self.at), {title: _keys(s) for title, s in steps.items()}
        keys = {key for each in earlier.values() for key in each}
        reworded = [answer for key, answer in self.answers.items() if key not in keys]
        for number, item in zip(record.order, record.outline, strict=True):
            step, kept = steps[item.step], ItemWork(done=item.step in done)
            if item.kind == "task":
                kept.met = task_fingerprint(step, done.get(step.title, step.title)) in self.tasks
            elif item.kind == "question":
                for key, choices in earlier[step.title].items():
                    if key in self.answers:
                        kept.answer = self.answers[key].renumbered(choices)
                if kept.done and reworded and not kept.answer:
                    kept.answer = _take_right_answer(step, reworded)
                    kept.done = kept.answer is not None
            if kept != ItemWork():
                work.items[number] = kept
            if step.title == at:
                work.at = number
        return work


def _keys(step: Step) -> dict[str, dict[float, float]]:
    """The fingerprint of the step's question, and those that it had before a choice was added.

    With each come the present numbers of the choices that it then had.
    """
    keys: dict[str, dict[float, float]] = {}
    if (question := step.question) and not isinstance(question.answer, str):
        numbers = range(1, len(question.choices) + 1)
        for added in (n for n in numbers if n != question.answer):
            before = replace(
                question,
                choices=question.choices[: added - 1] + question.choices[added:],
                answer=question.answer - (question.answer > added),
            )
            key = question_fingerprint(replace(step, question=before))
            keys[key] = {n: n + 1 for n in numbers[added - 1 : -1]}
    return keys | {question_fingerprint(step): {}}


def _titled(lesson: Lesson, title: str) -> str:
    """The step title that matches `title`, allowing for typos. Empty if none does."""
    titles = [step.title for step in lesson.steps]
    return title if title in titles else next((t for t in titles if differ_by_typos(title, t)), "")


def _take_right_answer(step: Step, answers: list[StudentAnswer]) -> StudentAnswer | None:
    """Remove and return the first of `answers` that is right for this reworded question.

    It is judged on the scene as the step opens.
    """

    def value(name: str) -> float | None:
        if isinstance(step.scene, GameScene):
            with suppress(InputError):
                game = opening_game(step.scene)
                if game.person:
                    catch_up(game, step.round)
                game.seek(step.round)
                return Figures(step.scene, GameState(game, player=step.follow)).value(name)
        return None

    assert step.question is not None
    choices = range(1, len(step.question.choices) + 1)
    for answer in answers:
        if answer.right and (not choices or answer.final in choices):
            feedback = step.question.judge(answer.final, value)
            if feedback and feedback.right:
                answers.remove(answer)
                return answer
    return None
