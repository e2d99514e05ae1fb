"""How a plain class is made, asked and told. Where it can be read in two ways, that is a question.

The window reads a file's text with this, for its form. The child process reads the class itself.
"""

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import Parameter

from bandit_engine.base.wording import listed, quoted
from bandit_engine.own import names, notebooks, turns
from bandit_engine.own.methods import VARIADIC, ClassOutline, OwnMethod, Use
from bandit_engine.own.mistakes import CodeMistake, OpenChoice
from bandit_engine.own.outlines import name_of
from bandit_engine.own.shapes import why_no_count, why_no_policy
from bandit_engine.own.turns import Told
from bandit_engine.policies.own import OwnPolicy


@dataclass(frozen=True)
class PolicyQuestion:
    """Something that the user may say, as `key=answer`. It has `options`, or takes a value."""

    key: str
    wording: str = ""
    options: tuple[str, ...] = ()
    default: object = Parameter.empty

    @property
    def is_required(self) -> bool:
        return self.default is Parameter.empty

    def check(self, value: object) -> None:
        if self.options and str(value) not in self.options:
            options = listed(self.options, "or")
            raise CodeMistake(f"{self.key} must be {options}, not {quoted(str(value))}")
        has_number = isinstance(self.default, int | float)
        is_numeric = has_number or (self.is_required and names.NUMBERS.has_word_of(self.key))
        if isinstance(value, str) and is_numeric and not self.options:
            wanted = "True or False" if isinstance(self.default, bool) else "a number"
            raise CodeMistake(f"{self.key} must be {wanted}, not {quoted(value)}")


@dataclass
class MethodCall:
    """A method and its arguments, each a value or a `Told`. The first `by_position` go unnamed."""

    method: str
    arguments: dict[str, object] = field(default_factory=dict)
    by_position: int = 0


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
        self.outline, self._given, self._offered = outline, given, offered
        self.questions: list[PolicyQuestion] = []
        self.unanswered: list[PolicyQuestion] = []
        self._used: set[str] = set()
        self._is_usual = turns.has_usual_turns(outline)
        if not turns.is_policy(outline):
            raise why_no_policy([outline])
        chooser = self._method("choose", "Which method chooses an arm?", turns.choosers(outline))
        learner = self._method("learn", "Which method takes the reward?", turns.learners(outline))
        self._constructor = constructor = _constructor_of(outline)
        making = [constructor, *outline.named("__init__"), *outline.named("__post_init__")]
        self._making = outline.reached_from(*making)
        self._playing = outline.reached_from(chooser, learner)

        starters = self._starters()
        is_told_later = any(self._arms_by_name(each) for each in (*starters, chooser))
        made = self._arms_in_constructor(is_told_later)
        starter = next((each for each in starters if self._is_needed(each, bool(made))), None)
        started = self._arms_by_name(starter) if starter else {}
        asked = self._arms_by_name(chooser, only_required=True)
        if not (made or started or asked):
            raise why_no_count(outline, constructor)
        self._check_upkeep(learner)

        self.make = self._call(constructor, made, self._replaced_by(starter))
        self.start = starter and self._call(starter, started)
        self.choose = self._call(chooser, asked | self._round_of(chooser))
        self.learn = self._lesson(learner)
        self.place_of_arm = turns.place_of_arm(chooser)
        self.first_round = self._first_round(source)

    @property
    def unknown(self) -> list[str]:
        """The given keys that answer no question."""
        return [key for key in self._given if key not in self._used]

    @property
    def is_told_round(self) -> bool:
        return any(
            told is Told.ROUND for c in (self.choose, self.learn) for told in c.arguments.values()
        )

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
            raise OpenChoice(self._request(own))
        if self.is_as_in_manual and not own.file_name.lower().endswith(notebooks.SUFFIX):
            return
        for method in self._playing:
            for name in {*demo_rounds} - {each.name for each in method.parameters}:
                if method.body and not method.ignores(name):
                    raise CodeMistake(
                        f"{method.name}() reads {name} from a loop at the top level, so {name} "
                        "would stand still here. Add it to the parameters, or count on self",
                        method.function,
                    )

    def _request(self, own: OwnPolicy) -> str:
        """The unanswered questions, and how to answer them on the command line."""
        choices = [each for each in self.unanswered if each.options]
        asked = choices[:1] or self.unanswered  # The values may depend on the choice.
        example = own.with_values({each.key: (*each.options, "VALUE")[0] for each in asked})
        typed = f"{own.file_name}:{example.settings}".replace("'", "")
        if choices:
            wording, options = choices[0].wording, listed(choices[0].options, "or")
            return f"{wording[0].lower()}{wording[1:]} Choose {options}, as in {typed}"
        needs = f"{self.outline.name} needs a value for {listed(each.key for each in asked)}"
        return f"{needs}. Give a default in the file, or write {typed}"

    # Questions.

    def _key_for(self, name: str) -> str | None:
        """The given key that means `name`. Letter case matters only between two parameters."""
        taken = {each.name for method in self.outline.every for each in method.parameters}
        alike = (key for key in self._given if key.lower() == name.lower() and key not in taken)
        return name if name in self._given else next(alike, None)

    def _answer(self, question: PolicyQuestion) -> object:
        """The answer, or `Parameter.empty`."""
        is_new = all(question.key != each.key for each in self.questions)
        self.questions += [question] * is_new
        if key := self._key_for(question.key):
            self._used.add(key)
            question.check(self._given[key])
            return self._given[key]
        if question.is_required and not question.options and question.key in self._offered:
            return self._offered[question.key]
        self.unanswered += [question] * (is_new and question.is_required)
        return Parameter.empty

    def _one_of(self, key: str, wording: str, options: Sequence[str]) -> str:
        if len(options) == 1:
            return options[0]
        answer = self._answer(PolicyQuestion(key, wording, tuple(options)))
        return options[0] if answer is Parameter.empty else str(answer)

    def _method(self, key: str, wording: str, found: list[OwnMethod]) -> OwnMethod:
        methods = self.outline.methods
        if key in self._given and str(self._given[key]) in methods:
            self._used.add(key)
            found = (
                found
                if methods[str(self._given[key])] in found
                else [methods[str(self._given[key])]]
            )
        method = methods[self._one_of(key, wording, [each.name for each in found])]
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
                answer = self._answer(PolicyQuestion("first_round", wording, ("0", "1"), default))
                return (found or 0) if answer is Parameter.empty else int(str(answer))
        return 1

    # The number of arms.

    def _about_arms(self, parameter: Parameter) -> Told | None:
        """What a parameter wants to know of the arms, if its name and its use show that."""
        name, uses = parameter.name, self.outline.uses(parameter.name)
        is_object = any(isinstance(use, str) for use in uses) and Use.COUNT not in uses
        is_list = Use.LIST in uses and Use.COUNT not in uses
        if name in names.ARM_COUNT:
            return Told.ARM_COUNT
        if name in names.ARMS:
            return Told.ARM_LIST if is_list else Told.MACHINES if is_object else Told.ARM_COUNT
        if parameter.default is not Parameter.empty:
            return None
        if name in names.TRUE_MEANS:
            return Told.MACHINES if is_list or is_object else None
        knows_count = any(use in names.ARM_COUNT or use in ("k", "K") for use in uses)
        is_environment = name in names.ENVIRONMENT and Use.COUNT not in uses
        return Told.MACHINES if is_environment or (is_object and knows_count) else None

    def _arms_by_name(self, method: OwnMethod, *, only_required: bool = False) -> dict[str, Told]:
        told = {}
        for each in method.required if only_required else method.parameters:
            is_count = each.name in names.LIKELY_ARM_COUNT and method is not self._constructor
            if is_count and Use.COUNT in self.outline.uses(each.name):
                told[each.name] = Told.ARM_COUNT
            elif about := self._about_arms(each):
                told[each.name] = about
        return told

    def _has_count_first(self) -> bool:
        """Whether it is written as in the manual, and counts with its first parameter."""
        constructor, uses = self._constructor, self.outline.uses
        if not self._is_usual or not constructor.required:
            return False
        first, *rest = constructor.required
        is_count = names.may_count_arms(first.name) and Use.COUNT in uses(first.name)
        is_rivalled = any(Use.COUNT in uses(each.name) or self._about_arms(each) for each in rest)
        is_horizon = _is_horizon(first) and len(constructor.parameters) > 1
        is_told_later = any(map(self._arms_by_name, self._starters()))
        return is_count and not (is_rivalled or is_horizon or is_told_later)

    def _arms_in_constructor(self, is_told_later: bool) -> dict[str, Told]:
        constructor = self._constructor
        told = self._arms_by_name(constructor)
        if self._has_count_first():  # As in (k, n_options=2), whose default must stay.
            return {constructor.required[0].name: Told.ARM_COUNT}
        rest = [each for each in constructor.parameters if each.name not in told]
        rest = [each for each in rest if names.may_count_arms(each.name) and not _is_horizon(each)]
        counted = [each.name for each in rest if Use.COUNT in self.outline.uses(each.name)]
        likely = [each.name for each in rest if each.name in names.LIKELY_ARM_COUNT]
        both = [name for name in likely if name in counted]
        first = [each.name for each in rest if each is constructor.parameters[0]]
        if told:
            # Beside an environment, as in (bandit, k). Beside a count, k is something else.
            is_counted = Told.ARM_COUNT in told.values()
            found = [name for name in (first if is_counted else both) if name in both]
            return told | dict.fromkeys(found[:1], Told.ARM_COUNT)
        if is_told_later:
            found = both or [name for name in first if name in counted or name in likely]
        elif self._is_usual and first and (first[0] in counted or not both):
            found = first
        else:
            required = [each.name for each in rest if each.default is Parameter.empty]
            found = both or likely or counted or required
        if not self._key_for("arms"):
            found = [name for name in found if not self._key_for(name)] or found
        if not found:
            return {}
        return {self._one_of("arms", "Which is the number of arms?", found): Told.ARM_COUNT}

    # A later `initialize(n_arms)`, or a `reset()`.

    def _starters(self) -> list[OwnMethod]:
        """The methods that begin a game and that the class does not call, the likeliest first."""
        found = [m for name, m in self.outline.methods.items() if name in names.STARTERS]
        found = [m for m in found if m.name[0] != "_" and m not in (*self._making, *self._playing)]
        return sorted(found, key=lambda method: not self._arms_by_name(method))

    def _is_needed(self, starter: OwnMethod, knows_arms: bool) -> bool:
        """Whether it tells the number of arms, or sets up something that play would lack."""
        if not knows_arms:
            return bool(self._arms_by_name(starter))
        read = {name for method in self._playing for name in method.mentions}
        given = {each.name for each in self._constructor.parameters if not self._constructor.body}
        lacking = _set_up_by(self.outline.reached_from(starter)) - _set_up_by(self._making) - given
        unfilled = self._constructor.required
        lists = {each.name for each in unfilled if not names.may_count_arms(each.name)}
        return bool(lacking & read or lists & self._replaced_by(starter))

    def _replaced_by(self, starter: OwnMethod | None) -> set[str]:
        """The constructor's parameters whose values `initialize` throws away: UCB1([], [])."""
        methods = self.outline.reached_from(starter) if starter else []
        afresh = {
            name
            for method in methods
            for name, value in method.assigned.items()
            if name not in map(name_of, ast.walk(value))
        }
        kept_as = [(n, name_of(value)) for m in self._making for n, value in m.assigned.items()]
        if not self._constructor.body:
            kept_as += [(each.name, each.name) for each in self._constructor.parameters]
        replaced = {str(parameter) for name, parameter in kept_as if name in afresh}
        return replaced - {parameter for name, parameter in kept_as if name not in afresh}

    def _check_upkeep(self, learner: OwnMethod) -> None:
        """Counting that is done outside the two methods would be left out in silence."""
        if self._is_usual:
            return
        read = {name for method in self._playing for name in method.mentions}
        stale = read - {name for method in self._playing for name in method.changes}
        loops, rivals = turns.whole_rounds(self.outline), turns.learners(self.outline)
        for name, method in self.outline.methods.items():
            if method in (*self._playing, *self._making, *rivals):
                continue
            if name in names.UPKEEP and method.changes & stale:
                problem = f"only one method is told of each pull. Call {name}() from"
                raise CodeMistake(f"{problem} {learner.name}()", method.function)
            if method in loops and (counted := sorted(method.changes_as_it_goes & stale)):
                problem = f"{name}() is not called here, and only it changes self.{counted[0]}"
                raise CodeMistake(f"{problem}. Move that into {learner.name}()", method.function)

    # The calls.

    def _round_of(self, chooser: OwnMethod) -> dict[str, Told]:
        told = [each.name for each in chooser.required if turns.is_round(chooser, each.name)]
        if not self._is_usual:
            told += [each.name for each in chooser.parameters if each.name == "t"]
        return dict.fromkeys(told, Told.ROUND)

    def _lesson(self, learner: OwnMethod) -> MethodCall:
        lesson = turns.lesson_of(learner)
        is_timed = any(lesson[name] is Told.ROUND for name in lesson.keys() - learner.indexes)
        if (self._is_usual and not is_timed) or not lesson:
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
        return call

    def _value(self, method: OwnMethod, parameter: Parameter) -> object:
        """The value for a parameter that no round or arm decides, or `Parameter.empty`."""
        name, is_required = parameter.name, parameter.default is Parameter.empty
        is_first = method is self._constructor or method.name in names.STARTERS
        if not self._key_for(name):
            if _is_horizon(parameter) and (is_first or is_required):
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
                    raise CodeMistake(problem, method.function)
                # The manual's (n_arms, horizon), under any names.
                is_second = method is self._constructor and method.parameters.index(parameter) == 1
                is_manual = self._is_usual and is_second and self._counts_first()
                if is_manual and not names.is_something_else(name):
                    return Told.HORIZON
        return self._answer(PolicyQuestion(name, default=parameter.default))

    def _counts_first(self) -> bool:
        first = self._constructor.parameters[0]
        return names.may_count_arms(first.name) and self._about_arms(first) is not Told.MACHINES


def _constructor_of(outline: ClassOutline) -> OwnMethod:
    """`__init__`, with the parameters that its *args and **kwargs pass on to a base class's."""
    inits = outline.named("__init__")
    while len(inits) > 1 and inits[0].signature and not inits[0].parameters:
        inits.pop(0)
    if not inits:
        return OwnMethod("__init__", ())
    own, base = inits[0], _constructor_of(ClassOutline(outline.name, inits[1:]))
    calls = (node for node in own.nodes if isinstance(node, ast.Call))
    passing = next((call for call in calls if name_of(call.func) == "__init__"), None)
    rest = {each.kind for each in own.signature} & set(VARIADIC)
    if not passing or not rest:
        return own
    passed = sum(name_of(a) != own.own_name and type(a) is not ast.Starred for a in passing.args)
    taken = {each.arg for each in passing.keywords} | {each.name for each in own.parameters}
    more = [each for each in base.parameters[passed:] if each.name not in taken]
    more = [each for each in more if each in base.required or not _is_horizon(each)]
    if Parameter.VAR_KEYWORD in rest:
        more = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in more]
    return OwnMethod("__init__", (*own.parameters, *more), None, function=own.function)


def _set_up_by(methods: Sequence[OwnMethod]) -> set[str]:
    """The attributes that get more than a placeholder."""
    pairs = (pair for method in methods for pair in method.assigned.items())
    return {name for name, value in pairs if ast.unparse(value) not in ("None", "[]")}


def _is_horizon(parameter: Parameter) -> bool:
    default = parameter.default
    if "horizon" in parameter.name.lower():
        return True
    # `t=0` is a counter, and `T=0.5` a temperature.
    is_long = isinstance(default, int | float) and default >= 10
    return (
        is_long or default is None or default is Parameter.empty
    ) and parameter.name in names.HORIZON
