"""How a plain class is made, asked and told. Where it can be read in two ways, that is a question.

The window reads a file's text with this, for its form. The child process reads the class itself.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from inspect import Parameter

from bandit_engine.base.wording import listed, quoted
from bandit_engine.own import names, notebooks, turns
from bandit_engine.own.answers import Answers, PolicyQuestion
from bandit_engine.own.arm_counts import ArmCountFinder
from bandit_engine.own.constructors import ClassSetUp, is_horizon
from bandit_engine.own.features import FeatureFinder
from bandit_engine.own.methods import ClassOutline, OwnMethod, Use
from bandit_engine.own.mistakes import CodeMistake, OpenChoice
from bandit_engine.own.shapes import why_no_count, why_no_policy
from bandit_engine.own.turns import Told
from bandit_engine.own.x_shapes import X_SHAPES
from bandit_engine.policies.own import OwnPolicy

X_SHAPE = "x_shape"
_BY_TRIAL = "auto"


@dataclass
class MethodCall:
    """A method and its arguments, each a value or a `Told`. The first `by_position` go unnamed."""

    method: str
    arguments: dict[str, object] = field(default_factory=dict)
    by_position: int = 0
    defaults: dict[str, object] = field(default_factory=dict)


class Interface:
    """The calls that play a class. One that cannot play raises a CodeMistake.

    `given` has the user's answers. `offered` has values for parameters that would have none.
    `source` is the file, whose demo may show how rounds are counted.
    While any question is `unanswered`, the calls are not to be made.
    """

    def __init__(
        self,
        outline: ClassOutline,
        given: Mapping[str, object],
        offered: Mapping[str, object],
        source: bytes = b"",
    ) -> None:
        self.outline, self._offered = outline, offered
        self._answers = Answers(outline, given, offered)
        self._is_usual = turns.has_usual_turns(outline)
        if not turns.is_policy(outline):
            raise why_no_policy([outline])
        chooser = self._method("choose", "Which method chooses an arm?", turns.choosers(outline))
        learner = self._method("learn", "Which method takes the reward?", turns.learners(outline))
        self._playing = outline.reached_from(chooser, learner)
        self._set_up = set_up = ClassSetUp(outline, self._playing)
        self._constructor = constructor = set_up.constructor
        features = FeatureFinder(outline, chooser, learner, self._answers)
        sizes = features.about_them(constructor)
        self._arms = arms = ArmCountFinder(outline, set_up, self._answers, sizes)
        self.takes_features, self.can_play_blind = bool(features), features.are_optional
        self.has_one_model = bool(features.in_chooser) and features.has_one_model

        starters = sorted(set_up.starters, key=lambda method: not arms.by_name(method))
        # One model for all arms may count them by the rows of features that it is given.
        made = arms.in_constructor(
            self.has_one_model or any(map(arms.by_name, (*starters, chooser)))
        )
        starter = next(filter(set_up.needs if made else arms.by_name, starters), None)
        started = arms.by_name(starter) if starter else {}
        asked = arms.by_name(chooser, only_required=True)
        if not (made or started or asked or self.has_one_model):
            raise why_no_count(outline, constructor)
        self._check_upkeep(learner)

        sizes = sizes or features.size_among_rest(constructor, made)
        self.make = self._call(constructor, made | sizes, set_up.replaced_by(starter))
        self.start = starter and self._call(starter, started | features.about_them(starter))
        greeter, asked = features.greeter, asked | {features.in_chooser: Told.FEATURES}
        self.greet = greeter and self._call(greeter, {greeter.required[0].name: Told.FEATURES})
        self.choose = self._call(chooser, asked | self._round_of(chooser))
        self.learn = self._lesson(learner, features.in_learner)
        self.x_shape = self._x_shape() if features else ""  # Empty if only a trial can tell.
        self.place_of_arm = turns.place_of_arm(chooser)
        self.first_round = self._first_round(source)
        self.questions, self.unanswered = self._answers.questions, self._answers.unanswered
        self.unknown = self._answers.unknown

    @property
    def is_told_round(self) -> bool:
        return any(
            told is Told.ROUND for c in (self.choose, self.learn) for told in c.arguments.values()
        )

    @property
    def is_told_feature_count(self) -> bool:
        told = [each for c in (self.make, self.start) if c for each in c.arguments.values()]
        return any(each is Told.FEATURE_COUNT or each is Told.FEATURE_NAMES for each in told)

    @property
    def is_as_in_manual(self) -> bool:
        """Whether it takes the number of arms first, and nothing about it has to be found out."""
        first = next(iter(self.make.arguments.values()), None) if self.make.by_position else None
        return self._is_usual and first is Told.ARM_COUNT and not self.unanswered

    def check(self, own: OwnPolicy, demo_rounds: Collection[str]) -> None:
        """Raise unless it can play. `demo_rounds` are the variables of a demo's loop."""
        if self.unknown:
            keys = listed([each.key for each in self.questions] or ["none"])
            unknown = quoted(self.unknown[0])
            raise CodeMistake(f"{self.outline.name} takes no value for {unknown}. It takes {keys}")
        if self.unanswered:
            raise OpenChoice(self._answers.request(own))
        if own.captured and own.captured.reads_loops_round:
            demo_rounds = ["t"]
        elif self.is_as_in_manual and not own.file_name.lower().endswith(notebooks.SUFFIX):
            return
        for method in self._playing:
            for name in {*demo_rounds} - {each.name for each in method.parameters}:
                if method.body and not method.ignores(name):
                    raise CodeMistake(
                        f"{method.name}() reads {name} from a loop at the top level, so {name} "
                        "would stand still here. Add it to the parameters, or count on self",
                        method.function,
                    )

    def _method(self, key: str, wording: str, found: list[OwnMethod]) -> OwnMethod:
        methods = self.outline.methods
        if (named := self._answers.method_named(key)) and named not in found:
            found = [named]
        method = methods[self._answers.one_of(key, wording, [each.name for each in found])]
        if not method.own_name or method.own_name in names.ARM or method.own_name in names.REWARD:
            problem = f"{self.outline.name} has {method}, whose first parameter must be self"
            raise CodeMistake(problem, method.function)
        return method

    def _first_round(self, source: bytes) -> int:
        for call in (self.choose, self.learn):
            for name in (name for name, told in call.arguments.items() if told is Told.ROUND):
                found = turns.first_round_in_demo(source, self.choose.method)
                if found is None:
                    found = turns.first_round(self._playing, name)
                default = Parameter.empty if found is None else found
                wording = f"What is {name} in the first round?"
                answer = self._answers.answer(
                    PolicyQuestion("first_round", wording, ("0", "1"), default)
                )
                return (found or 0) if answer is Parameter.empty else int(str(answer))
        return 1

    def _x_shape(self) -> str:
        options = _BY_TRIAL, *X_SHAPES
        question = PolicyQuestion(X_SHAPE, "In what shape does it take x?", options, _BY_TRIAL)
        answer = self._answers.answer(question)
        return str(answer) if answer in X_SHAPES else ""

    def _check_upkeep(self, learner: OwnMethod) -> None:
        """Counting that is done outside the two methods would be left out in silence."""
        if self._is_usual:
            return
        read = {name for method in self._playing for name in method.mentions}
        stale = read - {name for method in self._playing for name in method.changes}
        loops, rivals = turns.whole_rounds(self.outline), turns.learners(self.outline)
        for name, method in self.outline.methods.items():
            if method in (*self._playing, *self._set_up.making, *rivals):
                continue
            if name in names.UPKEEP and method.changes & stale:
                problem = f"only one method is told of each pull. Call {name}() from"
                raise CodeMistake(f"{problem} {learner.name}()", method.function)
            if method in loops and (counted := sorted(method.changes_as_it_goes & stale)):
                problem = f"{name}() is not called here, and only it changes self.{counted[0]}"
                raise CodeMistake(f"{problem}. Move that into {learner.name}()", method.function)

    def _round_of(self, chooser: OwnMethod) -> dict[str, Told]:
        told = [each.name for each in chooser.required if turns.is_round(chooser, each.name)]
        if not self._is_usual:
            told += [each.name for each in chooser.parameters if each.name == "t"]
        return dict.fromkeys(told, Told.ROUND)

    def _lesson(self, learner: OwnMethod, features: str) -> MethodCall:
        lesson = turns.lesson_of(learner, features)
        is_timed = any(lesson[name] is Told.ROUND for name in lesson.keys() - learner.indexes)
        if (self._is_usual and not is_timed and not features) or not lesson:
            has_loss = any(each.name in names.LOSS for each in learner.required)
            if not learner.takes(2) or (has_loss and not self._is_usual):
                problem = f"{self.outline.name} has {learner}, but needs (self, arm, reward)"
                raise CodeMistake(problem, learner.function)
            call = self._call(OwnMethod(learner.name, tuple(learner.parameters[2:])), {})
            return MethodCall(learner.name, {"0": Told.ARM, "1": Told.REWARD} | call.arguments, 2)
        return self._call(learner, lesson)

    def _call(
        self, method: OwnMethod, told: Mapping[str, Told], replaced: set[str] | None = None
    ) -> MethodCall:
        call = MethodCall(method.name)
        for place, parameter in enumerate(method.parameters):
            value: object = told.get(parameter.name)
            if parameter.name in (replaced or ()) and not value:
                value = [] if parameter.default is Parameter.empty else Parameter.empty
            value = self._value(method, parameter) if value is None else value
            if value is not Parameter.empty:
                if place == len(call.arguments) == call.by_position:
                    call.by_position += parameter.kind is not Parameter.KEYWORD_ONLY
                call.arguments[parameter.name] = value
                if parameter.default is not Parameter.empty:
                    call.defaults[parameter.name] = parameter.default
        return call

    def _value(self, method: OwnMethod, parameter: Parameter) -> object:
        """The value for a parameter that no round or arm decides, or `Parameter.empty`."""
        name, is_required = parameter.name, parameter.default is Parameter.empty
        is_first = method is self._constructor or method.name in names.STARTERS
        if not self._answers.key_for(name):
            if is_horizon(parameter) and (is_first or is_required):
                return Told.HORIZON
            if is_required and name not in self._offered:
                if method.ignores(name):
                    return None
                if name in names.GENERATOR:
                    return Told.GENERATOR
                if name in ("seed", "random_seed", "name", "label"):
                    return 0 if "seed" in name else self.outline.name
                if name in names.TRUE_MEANS:
                    return Told.MACHINES
                if name in names.STATE or (not is_first and Use.LIST in self.outline.uses(name)):
                    problem = f"nothing can give {name} to {method}. Keep what it needs on self"
                    problem += "" if is_first else ". A visitor's features go to one called x"
                    raise CodeMistake(problem, method.function)
                # The manual's (n_arms, horizon), under any names.
                is_second = method is self._constructor and method.parameters.index(parameter) == 1
                is_manual = self._is_usual and is_second and self._arms.counts_first()
                if is_manual and not names.is_something_else(name):
                    return Told.HORIZON
        return self._answers.answer(PolicyQuestion(name, default=parameter.default))
