"""The [[steps]] of a lesson file."""

import math
import re
from dataclasses import replace

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import listed, quoted
from bandit_engine.files.documents import Number, StrictTable, blaming, number, one_of
from bandit_engine.knowledge.feature_axis import MOST_MACHINES, has_plane
from bandit_engine.lessons.beat_tables import reachable_rounds, read_beats, read_opening
from bandit_engine.lessons.beats import BeatTable
from bandit_engine.lessons.figure_tables import lost_assumption
from bandit_engine.lessons.figures import find_figure, is_idle
from bandit_engine.lessons.lesson import (
    COMPARISONS,
    Choice,
    Condition,
    Detail,
    GameScene,
    NoScene,
    Option,
    Part,
    PdfScene,
    Prediction,
    Question,
    Scene,
    Step,
    Task,
    WrongAnswer,
)
from bandit_engine.lessons.markup import Passage, parse_passage
from bandit_engine.lessons.opening_beats import opening_beat
from bandit_engine.lessons.scene_tables import between, limited, page_of, scene_key
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.setups import Mode

LONGEST_TITLE = 60
_SPEED = Limit(1, 2000, "A game plays {} rounds a second")
CHOICES = Limit(2, 6, "A question has {} choices")
USUAL_TOLERANCE = 0.005
_CONDITION = re.compile(rf"\s*([^\s<>=]+)\s*({'|'.join(COMPARISONS)})([^=<>]+)")
_AGENT_TOOLS = {Part.INSIDE, Part.PREDICT, Part.PROOF}
_BESIDE_THE_HOUSE = {Part.TRUTH, Part.TIMELINE, Part.SCORES, Part.REGRET}
_PANELS = {*_AGENT_TOOLS, Part.WHY, Part.SCORES, Part.STACK, Part.REGRET, Part.MEANS}


class _Prediction(StrictTable):
    text: str
    choices: list[str]
    answer: Number


class _Task(StrictTable):
    text: str
    until: list[str] | str
    done: str = ""
    prediction: _Prediction | None = None


class _Choice(StrictTable):
    text: str
    why_not: str = ""


class _Mistake(StrictTable):
    answer: Number
    why_not: str


class _Question(StrictTable):
    text: str
    answer: Number
    right: str = ""
    wrong: str = ""
    within: Number = USUAL_TOLERANCE
    choices: list[_Choice] = msgspec.field(default_factory=list)
    mistakes: list[_Mistake] = msgspec.field(default_factory=list)


class StepTable(StrictTable):
    """The fields of one [[steps]] table, before they are checked."""

    title: str
    text: str = ""
    scene: str = ""
    page: Number | None = None
    follow: Number | None = None
    options: list[str] = msgspec.field(default_factory=list)
    phase: str = Phase.SCORE
    show: list[str] = msgspec.field(default_factory=list)
    hide: list[str] = msgspec.field(default_factory=list)
    round: Number = 0
    task: _Task | None = None
    question: _Question | None = None
    opening: BeatTable | None = None
    beats: list[BeatTable] = msgspec.field(default_factory=list)
    notes: str = ""
    speed: Number | None = None


def one_line(text: str, field: str, longest: int) -> str:
    if not 0 < len(line := " ".join(text.split())) <= longest:
        raise InputError(f"{field}: This has 1 to {longest} characters.")
    return line


def read_step(table: StepTable, scenes: dict[str, Scene]) -> Step:
    if (scene := ({"": NoScene()} | scenes).get(scene_key(table.scene))) is None:
        raise InputError(f"scene: No scene is named {quoted(table.scene)}.")
    show = frozenset(one_of(Part, part, "show") for part in table.show)
    rounds, follow = Limit(0, 0, ""), None
    if isinstance(scene, GameScene):
        rounds = reachable_rounds(scene)
        if table.follow is not None:
            count = len(scene.setup.agents) + scene.setup.mode.has_person
            follow = limited(table.follow, "follow", Limit(1, count, "The players are {}")) - 1
        with blaming("show"):
            _check_parts(show, scene, follow)
    elif show or table.round or table.options or table.follow is not None:
        raise InputError("Only a step with a game has show and round, or follow and options.")
    elif table.speed is not None:
        raise InputError("speed: Only a step with a game has one.")
    with blaming("task"):
        task = _task(table.task, scene) if table.task else None
    with blaming("question"):
        question = _question(table.question, scene) if table.question else None
    step = Step(
        one_line(table.title, "title", LONGEST_TITLE),
        read_passage(table.text, "text", scene, needed=False),
        scene,
        show,
        limited(table.round, "round", rounds),
        task,
        question,
        follow or 0,
        frozenset(one_of(Option, option, "options") for option in table.options),
        one_of(Phase, table.phase, "phase"),
        notes=table.notes,
        page=_page(table.page, scene),
        speed=None if table.speed is None else limited(table.speed, "speed", _SPEED),
        hide=frozenset(one_of(Detail, detail, "hide") for detail in table.hide),
    )
    is_rigged = isinstance(scene, GameScene) and scene.setup.world.is_rigged_by_hand
    if step.hide & ({Detail.GUESS} if is_rigged else {Detail.GUESS, Detail.CHANCES}) and not (
        Part.PREDICT in show and opening_beat(step).repeats == 0
    ):
        has = "more to show than its guess" if Detail.GUESS in step.hide else "chances to hide"
        raise InputError(f"hide: Only predict on Thompson sampling has {has}.")
    if Detail.LINES in step.hide and Part.ELLIPSE in show:
        raise InputError("hide: The ellipse goes with the lines, so they cannot be hidden here.")
    opening = read_opening(table.opening, step)
    return replace(step, opening=opening, beats=read_beats(table.beats, step))


def _page(page: Number | None, scene: Scene) -> int:
    if isinstance(scene, PdfScene):
        return page_of(page, scene.pdf)
    if page is not None:
        raise InputError("page: Only a step with a PDF has a page.")
    return 0


def _check_parts(show: frozenset[Part], scene: GameScene, follow: int | None) -> None:
    setup, tools = scene.setup, show & _AGENT_TOOLS
    followed = ((None, *setup.agents) if setup.mode.has_person else setup.agents)[follow or 0]
    if setup.world.is_rigged_by_hand and (unfit := show - _BESIDE_THE_HOUSE):
        raise InputError(
            f"{min(unfit)} does not go with a student who is the house, and may not see the "
            f"agent's draw. There is room for {listed(sorted(_BESIDE_THE_HOUSE))}."
        )
    if tools and followed is None:
        raise InputError(f"{min(tools)} needs a game whose mode is watch, or an agent to follow.")
    if Part.POSTERIOR in show and setup.mode is not Mode.PRACTICE:
        raise InputError("posterior needs a game whose mode is practice.")
    if Part.PROOF in show and not (followed and followed.theorem_alpha()):
        raise InputError("proof needs ucb as the first policy, or the one to follow.")
    if Part.PROOF in show and (lost := lost_assumption(setup.world)):
        raise InputError(f"proof does not hold here: {lost}.")
    if Part.POSTERIOR in show and not setup.world.payout.units.plain:
        raise InputError("posterior needs payouts from 0 to 1, of which higher is better.")
    if Part.MEANS in show and (setup.world.of_run(0, 0).fixed_means or setup.world.kind_names):
        raise InputError("means needs machines whose means change.")
    if Part.KINDS in show and not setup.world.kind_names:
        raise InputError("kinds needs a game with visitors.")
    if Part.ELLIPSE in show and not any(policy.fits_lines for policy in setup.agents):
        raise InputError(
            "ellipse needs linucb, linear_thompson or linear_greedy among the policies."
        )
    if Part.ELLIPSE in show and not has_plane(setup.world.setting(setup.rounds)):
        raise InputError(
            f"ellipse needs visitors with two features, and at most {MOST_MACHINES} machines."
        )
    if len(show & _PANELS - {Part.SCORES}) > (1 if tools else 2):
        raise InputError(
            "There is room for two panels, or for one of inside, predict and proof, besides scores."
        )


def read_passage(text: str, field: str, scene: Scene, *, needed: bool = True) -> Passage:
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
    done = read_passage(table.done, "done", scene, needed=False)
    names = [*done.figures, *(condition.figure for condition in conditions)]
    idle = frozenset(name for name in names if is_idle(scene, name))
    with blaming("prediction"):
        prediction = _prediction(table.prediction, scene) if table.prediction else None
    return Task(read_passage(table.text, "text", scene), tuple(conditions), done, idle, prediction)


def _prediction(table: _Prediction, scene: Scene) -> Prediction:
    text = read_passage(table.text, "text", scene)
    with blaming("choices"):
        count = CHOICES.check(len(table.choices))
    choices = (read_passage(each, f"choice {n}", scene) for n, each in enumerate(table.choices, 1))
    return Prediction(
        text, tuple(choices), limited(table.answer, "answer", Limit(1, count, "The choices are {}"))
    )


def _answer(value: Number, scene: Scene) -> float | str:
    if isinstance(value, str) and (name := re.fullmatch(r"\s*\{(.*)\}\s*", value)):
        with blaming("answer"):
            find_figure(scene, name[1].strip())
        return name[1].strip()
    return number(value, "answer", math.inf)


def _question(table: _Question, scene: Scene) -> Question:
    answer, choices, mistakes = _answer(table.answer, scene), [], []
    wrong = read_passage(table.wrong, "wrong", scene, needed=not table.choices)
    if table.choices:
        with blaming("choices"):
            CHOICES.check(len(table.choices))
        if table.mistakes:
            raise InputError("mistakes: A question with choices explains them in why_not.")
        if not isinstance(answer, str):
            limited(table.answer, "answer", Limit(1, len(table.choices), "The choices are {}"))
    for place, choice in enumerate(table.choices, start=1):
        with blaming(f"choice {place}"):
            why_not = read_passage(
                choice.why_not, "why_not", scene, needed=place != answer and not wrong
            )
            choices.append(Choice(read_passage(choice.text, "text", scene), why_not))
    for place, mistake in enumerate(table.mistakes, start=1):
        with blaming(f"mistake {place}"):
            why_not = read_passage(mistake.why_not, "why_not", scene)
            mistakes.append(WrongAnswer(_answer(mistake.answer, scene), why_not))
    return Question(
        read_passage(table.text, "text", scene),
        answer,
        0 if choices else between(table.within, "within", 0, 1e6),
        read_passage(table.right, "right", scene, needed=False),
        wrong,
        tuple(choices),
        tuple(mistakes),
    )
