"""A lesson, once it has been read and checked."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.errors import InputError
from bandit_engine.classroom.lesson_outline import Item
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.pictures import StoredPicture
from bandit_engine.knowledge.positions import Position
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.markup import Passage
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.setups import Setup

# A figure's value by its name. None while it is not known.
Lookup = Callable[[str], float | None]

COMPARISONS = {">=": operator.ge, "<=": operator.le, "=": operator.eq}


class Part(StrEnum):
    """What a step can show with a game's machines."""

    TRUTH = "truth"
    TIMELINE = "timeline"
    WHAT_IF = "what_if"
    WHY = "why"
    INSIDE = "inside"
    PREDICT = "predict"
    PROOF = "proof"
    POSTERIOR = "posterior"
    SCORES = "scores"
    STACK = "stack"
    REGRET = "regret"
    MEANS = "means"
    KINDS = "kinds"
    ELLIPSE = "ellipse"


class Detail(StrEnum):
    """What a step can leave out of its picture, until it has been taught."""

    THEORY = "theory"  # Formulas, scores, parameters, and the names of intervals.
    COSTS = "costs"  # The gap × pulls under each machine.
    SWITCHES = "switches"  # Those of a plot that the step does not use.
    GUESS = "guess"  # Predict's question, which leaves Thompson's redraws.
    CHANCES = "chances"  # In Predict on Thompson, with their bars, or those that a house sees.
    HABIT = "habit"  # What the mind reader found, which otherwise ends its game.
    BIAS = "bias"  # That column of the A/B test view.
    FALSE_ALARMS = "false_alarms"  # The bars under its power.
    LINES = "lines"  # A linear policy's, which leaves today's bars.
    BANDS = "bands"  # Around those lines, with the bars and scores that are cut from them.


class Option(StrEnum):
    """A switch of a game's regret plot."""

    LOG_TIME = "log_time"
    REALISED = "realised"
    BOUND = "bound"


class BarParts(StrEnum):
    """How much of each pull's worth a position shows."""

    NONE = "none"
    NOW = "now"
    BOTH = "both"


@dataclass(frozen=True)
class NoScene:
    """The scene of a step that shows only text."""

    name: str = field(default="", init=False)


@dataclass(frozen=True)
class GameScene:
    """A game for steps to show."""

    name: str
    setup: Setup
    pulls: tuple[int, ...] = ()  # Those that the person has made already, machines from 0.
    packed: bytes = b""  # A saved game, for one that its setup and pulls would not give again.
    # The random draws in `packed`, read once. Every opening of the game shares them.
    drawn: dict[str, bytes] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class ExperimentScene:
    """An experiment for steps to show, with the controls that the student gets."""

    name: str
    experiment: Experiment
    slider: str = ""  # A parameter of the last policy, or the world's batch.
    horizons: tuple[int, ...] = ()
    bounds: bool = False
    spread: bool = False

    @property
    def options(self) -> frozenset[str]:
        """The plot's switches that start on."""
        states = {"log_time": self.experiment.log_time, "spread": self.spread, "bound": self.bounds}
        return frozenset(name for name, is_on in states.items() if is_on)


@dataclass(frozen=True)
class CoverageScene:
    """Repeated confidence intervals, to count how many miss the mean."""

    name: str
    coverage: Coverage


@dataclass(frozen=True)
class PeekingScene:
    """The chance that an interval ever misses, if it is checked after every pull."""

    name: str
    alpha: float
    delta: float
    rounds: int


@dataclass(frozen=True)
class ShortcutScene:
    """How far the bound for a fixed sample size understates the chance of failure at any size."""

    name: str
    alpha: float
    rounds: int


@dataclass(frozen=True)
class PositionScene:
    """The machines' records and the rounds left, with what each pull is worth to perfect play."""

    name: str
    position: Position
    bars: BarParts = BarParts.BOTH
    choose: bool = False  # The student picks a machine, and the bars wait for that.
    most_left: int = 0  # The end of a slider for the rounds left, if there is one.


@dataclass(frozen=True)
class PdfScene:
    """A PDF, of which each step shows one page."""

    name: str
    pdf: Pdf
    source: str = ""  # The name of the file that it came from.


@dataclass(frozen=True)
class PictureScene:
    """A picture, and what it shows in words."""

    name: str
    picture: StoredPicture
    description: str = ""


Scene = (
    NoScene
    | GameScene
    | ExperimentScene
    | CoverageScene
    | PeekingScene
    | ShortcutScene
    | PositionScene
    | PdfScene
    | PictureScene
)


@dataclass(frozen=True)
class Condition:
    """A comparison of a figure with a number, such as round >= 20."""

    figure: str
    comparison: str
    number: float

    def holds(self, lookup: Lookup) -> bool:
        value = lookup(self.figure)
        return value is not None and bool(COMPARISONS[self.comparison](value, self.number))


@dataclass(frozen=True)
class Prediction:
    """What the student expects of a task, asked before it. It is never marked."""

    text: Passage
    choices: tuple[Passage, ...]
    answer: int  # What the task will show, from 1.


@dataclass(frozen=True)
class Task:
    """Something for the student to do. Once all of `until` hold, the `done` text is shown."""

    text: Passage
    until: tuple[Condition, ...]
    done: Passage
    idle: frozenset[str] = frozenset()  # Figures that stay off or unknown, so are not waited for.
    prediction: Prediction | None = None

    @property
    def awaited(self) -> list[str]:
        """The figures that must have a value before the `done` text is shown."""
        return [name for name in self.done.figures if name not in self.idle]

    def is_met(self, lookup: Lookup) -> bool:
        return all(each.figure in self.idle or each.holds(lookup) for each in self.until)


@dataclass(frozen=True)
class Choice:
    """An option of a multiple-choice question, with the feedback if it is wrong."""

    text: Passage
    why_not: Passage


@dataclass(frozen=True)
class WrongAnswer:
    """A foreseen wrong answer, with its feedback."""

    answer: float | str
    why_not: Passage


@dataclass(frozen=True)
class Feedback:
    """Whether an answer was right, and the text to show for it."""

    right: bool
    text: Passage


@dataclass(frozen=True)
class Question:
    """A question with a numeric answer, or with choices.

    `answer` is a number or a figure's name. With choices it numbers the right one, from 1.
    """

    text: Passage
    answer: float | str
    within: float
    right: Passage
    wrong: Passage
    choices: tuple[Choice, ...]
    mistakes: tuple[WrongAnswer, ...]

    def judge(self, given: float, lookup: Lookup) -> Feedback | None:
        """The feedback on the answer `given`. None while the right answer is not known."""

        def distance(answer: float | str) -> float | None:
            value = lookup(answer) if isinstance(answer, str) else answer
            return None if value is None else round(abs(given - value), 9)

        if (error := distance(self.answer)) is None:
            return None
        if error <= self.within or (self.answer == "best" and _is_a_best_machine(given, lookup)):
            return Feedback(True, self.right)
        if self.choices:
            return Feedback(False, self.choices[int(given) - 1].why_not or self.wrong)
        for mistake in self.mistakes:
            if (error := distance(mistake.answer)) is not None and error <= self.within:
                return Feedback(False, mistake.why_not)
        return Feedback(False, self.wrong)


def _is_a_best_machine(number: float, lookup: Lookup) -> bool:
    """Whether machine `number`, from 1, has a gap of 0. Several may tie."""
    try:
        return float(number).is_integer() and lookup(f"gap.{int(number)}") == 0
    except InputError:  # There is no such machine.
        return False


@dataclass(frozen=True)
class Step:
    """One page of a lesson: its text, its scene, and any task and question."""

    title: str
    text: Passage
    scene: Scene
    show: frozenset[Part]
    round: int
    task: Task | None
    question: Question | None
    follow: int = 0  # The player through whose eyes a game is shown.
    options: frozenset[Option] = frozenset()
    phase: Phase = Phase.SCORE  # Where Inside a round opens.
    beats: tuple[Beat, ...] = ()
    notes: str = ""  # For the presenter alone.
    speed: int | None = None  # Rounds a second. Without it, a whole game takes a few seconds.
    page: int = 0  # Of a PDF, from 0.
    opening: Beat = field(default_factory=Beat)  # What a slide shows otherwise, before any beat.
    hide: frozenset[Detail] = frozenset()

    @property
    def has_words(self) -> bool:
        return bool(self.text or self.task or self.question)

    def offers_switch(self, name: str) -> bool:
        """Whether a plot's switch shows. It does if it starts on, or the task needs it."""
        needed = {condition.figure for condition in self.task.until} if self.task else set()
        starts_on = name in self.options
        if isinstance(scene := self.scene, ExperimentScene):
            starts_on = name in scene.options
        return Detail.SWITCHES not in self.hide or starts_on or f"{name}_on" in needed

    @property
    def passages(self) -> list[Passage]:
        """All of the step's texts. Those on show from the start come first."""
        shown, later = [self.text], []
        if task := self.task:
            if task.prediction:
                shown += [task.prediction.text, *task.prediction.choices]
            shown.append(task.text)
            later.append(task.done)
        if question := self.question:
            shown += [question.text, *(choice.text for choice in question.choices)]
            later += [question.right, question.wrong]
            later += [choice.why_not for choice in question.choices]
            later += [mistake.why_not for mistake in question.mistakes]
        return shown + later

    @property
    def formulas(self) -> list[str]:
        return [tex for passage in self.passages for tex in passage.formulas]


@dataclass(frozen=True)
class LessonEnding:
    """The page after a lesson's last step: a recap, and what to do next. Any part may be empty."""

    recap: Passage
    opponent: Rung | None
    practice: str  # A kind of question.
    code: str  # The rule to check a student's policy against.
    next: str  # A built-in lesson's name.


@dataclass(frozen=True)
class Lesson:
    """A checked lesson, as `read_lesson` returns it."""

    key: str  # A built-in lesson's name, or else the file's path.
    path: Path
    title: str
    summary: str
    minutes: int
    steps: tuple[Step, ...]
    ending: LessonEnding | None = None
    # Filled in by outlines.py when first needed, since a scene may hold a large table.
    outline: list[Item] = field(default_factory=list, init=False, compare=False, repr=False)

    @property
    def built_in(self) -> bool:
        return not Path(self.key).is_absolute()
