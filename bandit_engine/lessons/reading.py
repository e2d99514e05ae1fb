"""Lessons as TOML files. docs/lessons.md describes the format."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import quoted
from bandit_engine.base.resources import RESOURCES
from bandit_engine.base.wording import listed
from bandit_engine.files.bulk import without_bulk
from bandit_engine.files.documents import (
    Number,
    StrictTable,
    blaming,
    decode_document,
    number,
    one_of,
    read_document,
)
from bandit_engine.lab import experiment_files
from bandit_engine.lessons.figures import find_figure, lost_assumption
from bandit_engine.lessons.lesson import (
    COMPARISONS,
    Choice,
    Condition,
    GameScene,
    Lesson,
    NoScene,
    Option,
    Part,
    Question,
    Scene,
    Step,
    Task,
    WrongAnswer,
)
from bandit_engine.lessons.markup import Passage, parse_passage
from bandit_engine.lessons.scene_tables import (
    KINDS,
    SceneTable,
    between,
    limited,
    read_scene,
)
from bandit_engine.policies import UCB
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.setups import Mode
from bandit_engine.world.schema import with_world_gathered


def _parse(text: str) -> dict[str, Any]:
    """msgspec picks a scene's table by the exact spelling of its kind."""
    outline, bulk = without_bulk(text.encode())
    if len(outline) > LARGEST_OUTLINE:
        raise ValueError(f"it is too large. Besides data, the limit is {LARGEST_OUTLINE:,} bytes")
    fields = experiment_files.FORMAT.parse(outline.decode())
    match fields:
        case {"scenes": list(scenes)}:
            for place, scene in enumerate(scenes):
                if isinstance(scene, dict) and "kind" in scene:
                    scene["kind"] = scene_key(str(scene["kind"]))
                    for table, key in ((scene, "packed"), (scene.get("data"), "payouts")):
                        if isinstance(table, dict) and str(table.get(key)) in bulk:
                            table[key] = bulk[table[key]]
                    if scene["kind"] in ("game", "experiment"):
                        scenes[place] = with_world_gathered(scene)
    return dict(fields)


def scene_key(name: str) -> str:
    return name.strip().casefold()


LARGEST_OUTLINE = 1_000_000
FORMAT = replace(
    experiment_files.FORMAT,
    name="bandit-arcade-lesson",
    version=2,
    noun="a lesson",
    largest=experiment_files.LARGEST_WITH_DATA,
    parse=_parse,
)

_COURSE = (
    *("explore", "regret", "greedy", "confidence", "ucb", "proof", "thompson", "compare"),
    *("change", "late", "testing"),
)
_LECTURES = ("first-class", "second-class")
STEPS = Limit(1, 200, "A lesson has {} steps")
LONGEST_TITLE = 60
TITLE_TAKEN = "title: Another step has it, and progress is kept by title."
# A skipped step makes these pulls for the student, at once.
_MOST_MADE_PULLS = 200
_CHOICES = Limit(2, 6, "A question has {} choices")
_MINUTES = Limit(1, 180, "A lesson takes {} minutes")
_CONDITION = re.compile(rf"\s*([^\s<>=]+)\s*({'|'.join(COMPARISONS)})([^=<>]+)")
_AGENT_TOOLS = {Part.INSIDE, Part.PREDICT, Part.PROOF}
_PANELS = {*_AGENT_TOOLS, Part.WHY, Part.SCORES, Part.STACK, Part.REGRET, Part.MEANS}


class _Task(StrictTable):
    text: str
    until: list[str] | str
    done: str = ""


class _Choice(StrictTable):
    text: str
    why_not: str = ""


class _Mistake(StrictTable):
    answer: Number
    why_not: str


class _Question(StrictTable):
    text: str
    answer: Number
    right: str
    wrong: str = ""
    within: Number = 0.005
    choices: list[_Choice] = msgspec.field(default_factory=list)
    mistakes: list[_Mistake] = msgspec.field(default_factory=list)


class _Step(StrictTable):
    title: str
    text: str = ""
    scene: str = ""
    follow: Number | None = None
    options: list[str] = msgspec.field(default_factory=list)
    phase: str = Phase.SCORE
    show: list[str] = msgspec.field(default_factory=list)
    round: Number = 0
    task: _Task | None = None
    question: _Question | None = None


class _Lesson(StrictTable):
    title: str
    steps: list[_Step]
    scenes: list[SceneTable] = msgspec.field(default_factory=list)
    summary: str = ""
    minutes: Number = 5


class _Excerpt(StrictTable):
    scenes: list[SceneTable] = msgspec.field(default_factory=list)
    steps: list[_Step] = msgspec.field(default_factory=list)


def built_in_lectures() -> dict[str, Path]:
    return {name: RESOURCES / "lessons" / f"{name}.toml" for name in _LECTURES}


def shipped_name(path: Path) -> str | None:
    shipped = built_in_lessons() | built_in_lectures()
    return {file.resolve(): name for name, file in shipped.items()}.get(path.resolve())


def built_in_lessons() -> dict[str, Path]:
    """By name, in the order of the course."""
    return {name: RESOURCES / "lessons" / f"{name}.toml" for name in _COURSE}


def find_lesson(name_or_path: str) -> Path:
    if known := (built_in_lessons() | built_in_lectures()).get(name_or_path.strip().lower()):
        return known
    path = Path(name_or_path)
    if not path.suffix and len(path.parts) < 2:
        raise InputError(
            f"There is no lesson {quoted(name_or_path)}. "
            f"Use {listed(_COURSE + _LECTURES, 'or')}, or the path of a lesson file."
        )
    return path


def read_lesson(path: Path | str) -> Lesson:
    """An InputError names the file and the place."""
    path = Path(path)
    try:
        body = read_document(path, FORMAT, _Lesson)
    except InputError as error:
        raise InputError(_for_a_teacher(str(error))) from None
    with blaming(path.name):
        scenes: dict[str, Scene] = {}
        for table in body.scenes:
            with blaming(f"scene {quoted(table.name)}"):
                if scene_key(table.name) in scenes:
                    raise InputError("Another scene has this name.")
                scenes[scene_key(table.name)] = read_scene(table)
        with blaming("steps"):
            STEPS.check(len(body.steps))
        steps: list[Step] = []
        for place_in_lesson, entry in enumerate(body.steps, start=1):
            with blaming(f"step {place_in_lesson}, {quoted(entry.title)}"):
                step = _step(entry, scenes)
                if any(earlier.title == step.title for earlier in steps):
                    raise InputError(TITLE_TAKEN)
                steps.append(step)
        return Lesson(
            key=shipped_name(path) or str(path.resolve()),
            path=path,
            title=_line(body.title, "title", LONGEST_TITLE),
            summary=_line(body.summary, "summary", 200) if body.summary else "",
            minutes=limited(body.minutes, "minutes", _MINUTES),
            steps=tuple(steps),
        )


def scene_from(table: str) -> Scene:
    """From the text of one [[scenes]] table."""
    return read_scene(_excerpt(table).scenes[0])


def step_from(table: str, scene: Scene | None) -> Step:
    """From the text of one [[steps]] table, and the scene that it names."""
    return _step(_excerpt(table).steps[0], {scene_key(scene.name): scene} if scene else {})


def _excerpt(table: str) -> _Excerpt:
    header = f'format = "{FORMAT.name}"\nversion = {FORMAT.version}\n'
    try:
        return decode_document((header + table).encode(), FORMAT, _Excerpt)
    except InputError as error:
        raise InputError(re.sub("^(step|scene) 1: ", "", _for_a_teacher(str(error)))) from None


def _for_a_teacher(message: str) -> str:
    """Steps count from 1, as they do on the screen."""
    place = r"\b(step|scene|choice|mistake)s\[(\d+)\]\.?"
    message = re.sub(place, lambda at: f"{at[1]} {int(at[2]) + 1}: ", message).replace(": :", ":")
    if ": kind: Invalid value" in message:
        message += f" Use {listed(KINDS, 'or')}."
    return message


def checked_title(text: str) -> str:
    if not 0 < len(line := " ".join(text.split())) <= LONGEST_TITLE:
        raise InputError(f"A title has 1 to {LONGEST_TITLE} characters.")
    return line


def _line(text: str, field: str, longest: int) -> str:
    if not 0 < len(line := " ".join(text.split())) <= longest:
        raise InputError(f"{field}: This has 1 to {longest} characters.")
    return line


def _step(table: _Step, scenes: dict[str, Scene]) -> Step:
    if (scene := ({"": NoScene()} | scenes).get(scene_key(table.scene))) is None:
        raise InputError(f"scene: No scene is named {quoted(table.scene)}.")
    show = frozenset(one_of(Part, part, "show") for part in table.show)
    rounds, follow = Limit(0, 0, ""), None
    if isinstance(scene, GameScene):
        rounds = _opening_rounds(scene)
        if table.follow is not None:
            count = len(scene.setup.agents) + scene.setup.mode.has_person
            follow = limited(table.follow, "follow", Limit(1, count, "The players are {}")) - 1
        with blaming("show"):
            _check_parts(show, scene, follow)
    elif show or table.round or table.options or table.follow is not None:
        raise InputError("Only a step with a game has show and round, or follow and options.")
    with blaming("task"):
        task = _task(table.task, scene) if table.task else None
    with blaming("question"):
        question = _question(table.question, scene) if table.question else None
    return Step(
        _line(table.title, "title", LONGEST_TITLE),
        _passage(table.text, "text", scene, needed=False),
        scene,
        show,
        limited(table.round, "round", rounds),
        task,
        question,
        follow or 0,
        frozenset(one_of(Option, option, "options") for option in table.options),
        one_of(Phase, table.phase, "phase"),
    )


def _opening_rounds(scene: GameScene) -> Limit:
    setup, most = scene.setup, len(scene.pulls) + _MOST_MADE_PULLS
    if setup.mode.has_person and not scene.packed and setup.rounds > most:
        return Limit(0, most, "This game is played by hand, so a step opens at rounds {}")
    return Limit(0, setup.rounds, "This game has rounds {}")


def _check_parts(show: frozenset[Part], scene: GameScene, follow: int | None) -> None:
    setup, tools = scene.setup, show & _AGENT_TOOLS
    followed = ((None, *setup.agents) if setup.mode.has_person else setup.agents)[follow or 0]
    if tools and followed is None:
        raise InputError(f"{min(tools)} needs a game whose mode is watch, or an agent to follow.")
    if Part.POSTERIOR in show and setup.mode is not Mode.PRACTICE:
        raise InputError("posterior needs a game whose mode is practice.")
    if Part.PROOF in show and not isinstance(followed, UCB):
        raise InputError("proof needs ucb as the first policy, or the one to follow.")
    if Part.PROOF in show and (lost := lost_assumption(setup.machines)):
        raise InputError(f"proof does not hold here: {lost}.")
    if Part.POSTERIOR in show and setup.machines.payout.units.rescale:
        raise InputError("posterior needs payouts from 0 to 1.")
    if Part.MEANS in show and setup.machines.of_run(0, 0).fixed_means:
        raise InputError("means needs machines whose means change.")
    if len(show & _PANELS - {Part.SCORES}) > (1 if tools else 2):
        raise InputError(
            "There is room for two panels, or for one of inside, predict and proof, besides scores."
        )


def _passage(text: str, field: str, scene: Scene, *, needed: bool = True) -> Passage:
    with blaming(field):
        passage = parse_passage(text)
        if needed and not passage:
            raise InputError("This needs some text.")
        for name in passage.figures:
            find_figure(scene, name)
        return passage


def _task(table: _Task, scene: Scene) -> Task:
    conditions = []
    for text in [table.until] if isinstance(table.until, str) else table.until or [""]:
        if not (parts := _CONDITION.fullmatch(text)):
            raise InputError("until: Write a figure, then >=, <= or =, then a number.")
        with blaming("until"):
            find_figure(scene, parts[1])
        conditions.append(Condition(parts[1], parts[2], number(parts[3], "until", math.inf)))
    done = _passage(table.done, "done", scene, needed=False)
    return Task(_passage(table.text, "text", scene), tuple(conditions), done)


def _answer(value: Number, scene: Scene) -> float | str:
    if isinstance(value, str) and (name := re.fullmatch(r"\s*\{(.*)\}\s*", value)):
        with blaming("answer"):
            find_figure(scene, name[1].strip())
        return name[1].strip()
    return number(value, "answer", math.inf)


def _question(table: _Question, scene: Scene) -> Question:
    answer, choices, mistakes = _answer(table.answer, scene), [], []
    wrong = _passage(table.wrong, "wrong", scene, needed=not table.choices)
    if table.choices:
        with blaming("choices"):
            _CHOICES.check(len(table.choices))
        if table.mistakes:
            raise InputError("mistakes: A question with choices explains them in why_not.")
        if not isinstance(answer, str):
            limited(table.answer, "answer", Limit(1, len(table.choices), "The choices are {}"))
    for place, choice in enumerate(table.choices, start=1):
        with blaming(f"choice {place}"):
            why_not = _passage(
                choice.why_not, "why_not", scene, needed=place != answer and not wrong
            )
            choices.append(Choice(_passage(choice.text, "text", scene), why_not))
    for place, mistake in enumerate(table.mistakes, start=1):
        with blaming(f"mistake {place}"):
            why_not = _passage(mistake.why_not, "why_not", scene)
            mistakes.append(WrongAnswer(_answer(mistake.answer, scene), why_not))
    return Question(
        _passage(table.text, "text", scene),
        answer,
        0 if choices else between(table.within, "within", 0, 1e6),
        _passage(table.right, "right", scene),
        wrong,
        tuple(choices),
        tuple(mistakes),
    )
