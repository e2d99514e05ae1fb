"""A lesson as the items by which it is recognised."""

import hashlib
import re
from functools import partial
from html import unescape

from bandit_engine.classroom.lesson_outline import Item, choice_solution, fingerprint
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    Lesson,
    NoScene,
    PdfScene,
    PeekingScene,
    PictureScene,
    PositionScene,
    Question,
    Scene,
    ShortcutScene,
    Step,
    Task,
)
from bandit_engine.lessons.markup import Passage
from bandit_engine.world.world import World

# The keys of a world that change no number.
_WORDING = {"names", "data.unit", "data.story", "data.source", "visitor_story"}
_WORDS_AT_EACH_END = 120  # Characters. They tell a long text from the lesson's others.


def outline(lesson: Lesson) -> list[Item]:
    """Each step's task, then its question. A step with neither has one item, for its text."""
    if not lesson.outline:
        scenes = {step.scene.name: step.scene for step in lesson.steps}
        marks = {name: _scene_fingerprint(scene) for name, scene in scenes.items()}
        lesson.outline.extend(
            i for step in lesson.steps for i in _items(step, marks[step.scene.name])
        )
    return lesson.outline


def edition(lesson: Lesson) -> str:
    """A fingerprint of the lesson's tasks and questions, whatever their order."""
    steps = (step for step in lesson.steps if step.task or step.question)
    return fingerprint(
        sorted((task_fingerprint(step, step.title), question_fingerprint(step)) for step in steps)
    )


def task_fingerprint(step: Step, title: str) -> str:
    """A hash of `title` and the task's conditions: a key in version 1 of the progress file."""
    return fingerprint([title, _until(step.task) if step.task else []])


def question_fingerprint(step: Step) -> str:
    """A hash of the step's title and question: a key in version 1 of the progress file."""
    if not (question := step.question):
        return ""
    texts = (question.text, *(choice.text for choice in question.choices))
    words = [re.sub(r"<.*?>|\s", "", "".join(text.paragraphs)) for text in texts]
    return fingerprint([step.title, words, question.answer, question.within])


def _items(step: Step, scene: str) -> list[Item]:
    items, title, text = [], step.title, _words(step.text)
    item = partial(Item, step=title, scene=scene, context=fingerprint(text))
    if task := step.task:
        items.append(item("task", words=_words(task.text), solution=fingerprint(_until(task))))
    if question := step.question:
        choices = tuple(_words(choice.text) for choice in question.choices)
        words, solution = _words(question.text), _solution(step, question, scene)
        items.append(item("question", words=words, solution=solution, choices=choices))
    return items or [Item("text", title, text, scene=scene)]


def _until(task: Task) -> list[tuple[str, str, float]]:
    return [(each.figure, each.comparison, float(each.number)) for each in task.until]


def _solution(step: Step, question: Question, scene: str) -> str:
    answer, within = question.answer, float(question.within)
    if isinstance(answer, str):  # A figure's value depends on the scene, and where it stands.
        return fingerprint([answer, within, scene, step.round, step.follow])
    return (
        choice_solution(int(answer)) if question.choices else fingerprint([float(answer), within])
    )


def _scene_fingerprint(scene: Scene) -> str:
    """A hash of what decides the scene's numbers. Its name and its look do not count."""
    match scene:
        case NoScene() | PdfScene() | PictureScene():
            return ""
        case GameScene(packed=packed) if packed:
            return hashlib.sha256(packed).hexdigest()[:12]
        case GameScene(setup=game):
            deal = game.seed, game.shuffle, game.order_seed, game.run, scene.pulls
            world, policies, rest = game.world, game.agents, [game.mode, game.rounds, *deal]
        case ExperimentScene(experiment=runs):
            world, policies, rest = (
                runs.machines,
                runs.policies,
                [runs.rounds, runs.runs, runs.seed],
            )
        case CoverageScene(coverage=each):
            return fingerprint([each.mean, each.samples, each.delta, each.seed])
        case PeekingScene():
            return fingerprint([scene.alpha, scene.delta, scene.rounds])
        case PositionScene(position=position):
            return fingerprint([position.pulls, position.wins, position.left])
        case ShortcutScene():
            return fingerprint([scene.alpha, scene.rounds])
    keys = {key: value for key, value in _described(world).items() if key not in _WORDING}
    return fingerprint([sorted(keys.items()), list(map(str, policies)), *rest])


def _described(world: World) -> dict[str, object]:
    """The world's description, with payouts hashed, as computers compress them differently."""
    if not world.data_bytes:
        return world.describe()
    payouts = hashlib.sha256(world.data_bytes).hexdigest()
    return {"data": [payouts, world.data_counts, world.batch, world.replay, world.lower_is_better]}


def _words(passage: Passage) -> str:
    text = " ".join(unescape(re.sub("<.*?>", " ", " ".join(passage.paragraphs))).split())
    if len(text) <= 2 * _WORDS_AT_EACH_END:
        return text
    return f"{text[:_WORDS_AT_EACH_END]} {text[-_WORDS_AT_EACH_END:]}"
