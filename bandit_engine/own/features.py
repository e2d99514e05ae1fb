"""Which of a class's parameters take the visitor's features, their number or their names."""

import ast
from collections.abc import Collection, Sequence
from inspect import Parameter

from bandit_engine.own import names, turns
from bandit_engine.own.answers import Answers
from bandit_engine.own.constructors import is_horizon
from bandit_engine.own.methods import ClassOutline, OwnMethod, Use
from bandit_engine.own.turns import Told


class FeatureFinder:
    """Goes by their names and their uses. A parameter that the user gave a value keeps it."""

    def __init__(
        self, outline: ClassOutline, chooser: OwnMethod, learner: OwnMethod, answers: Answers
    ) -> None:
        self._outline, self._answers = outline, answers
        self._chooser, self._learner = chooser, learner
        playing = outline.reached_from(chooser, learner)
        self.in_chooser = self._among(chooser, chooser.parameters)
        # As in `set_context(x)`, which comes before a `select_arm()` that takes nothing.
        greeters = [m for m in outline.methods.values() if m.name in names.GREETERS]
        greeters = [m for m in greeters if m not in playing and len(m.required) == 1]
        read = {name for method in playing for name in method.mentions}
        greeters = [m for m in greeters if m.changes & read]
        self.greeter = greeters[0] if greeters and not self.in_chooser else None
        self.in_learner = self._in_learner()

    def __bool__(self) -> bool:
        return bool(self.in_chooser or self.greeter or self.in_learner)

    @property
    def are_optional(self) -> bool:
        """Whether it has a way to choose without them, as after `if context is None:`."""
        if self.greeter or self.in_chooser in (each.name for each in self._chooser.required):
            return False
        tests = (n for n in self._chooser.nodes if isinstance(n, ast.If | ast.IfExp))
        return any(
            f"{self.in_chooser} is " in ast.unparse(test.test)
            and not any(isinstance(node, ast.Raise) for node in ast.walk(test))
            for test in tests
        )

    @property
    def has_one_model(self) -> bool:
        """Whether what it learns goes to no place of an arm's own."""
        methods = self._outline.reached_from(self._learner)
        kept = {
            name for each in self._outline.reached_from(self._chooser) for name in each.assigned
        }
        return all(each.body and each.looked_into <= kept for each in methods)

    def about_them(self, method: OwnMethod | None) -> dict[str, Told]:
        """The parameters of a method that sets the class up which ask what the features are."""
        if not (self and method):
            return {}
        free = [each.name for each in method.parameters if not isinstance(each.default, float)]
        free = [name for name in free if not self._answers.key_for(name)]
        told = {name: about for name in free if (about := self._about(name))}
        sides = [name for name in free if Use.SIDE in self._outline.uses(name)]
        sides = [name for name in sides if name not in names.ARM_COUNT and name not in names.ARMS]
        return told or dict.fromkeys(sides if len(sides) == 1 else (), Told.FEATURE_COUNT)

    def size_among_rest(self, method: OwnMethod, taken: Collection[str]) -> dict[str, Told]:
        """Where no name shows it, a count that has no value may be the number of features."""
        rest = [each.name for each in method.required if not is_horizon(each)]
        rest = [name for name in rest if name not in taken and not self._answers.key_for(name)]
        counts = [name for name in rest if Use.COUNT in self._outline.uses(name)]
        if not (self and counts) or self.are_optional:
            return {}
        wording = "Which is the number of features?"
        answer = self._answers.one_of("feature_count", wording, [*counts, "neither"])
        return {answer: Told.FEATURE_COUNT} if answer in counts else {}

    def _about(self, name: str) -> Told | None:
        uses = self._outline.uses(name)
        if name in names.FEATURE_NAMES:
            is_count = Use.SIDE in uses or (Use.COUNT in uses and Use.LIST not in uses)
            return Told.FEATURE_COUNT if is_count else Told.FEATURE_NAMES
        if name in names.FEATURE_COUNT:
            return Told.FEATURE_COUNT
        return Told.KIND_COUNT if name in names.KIND_COUNT else None

    def _in_learner(self) -> str:
        learner = self._learner
        if self.in_chooser or self.greeter:
            able = [each for each in learner.parameters if turns.lesson_of(learner, each.name)]
            same = [each.name for each in able if each.name == self.in_chooser]
            return same[0] if same and not learner.ignores(same[0]) else self._among(learner, able)
        # Beside a blind choice, an x is the reward or the arm if it can be.
        lesson = turns.lesson_of(learner)
        spare = [each for each in learner.required if lesson and each.name not in lesson]
        return "" if turns.has_usual_turns(self._outline) else self._among(learner, spare)

    def _among(self, method: OwnMethod, parameters: Sequence[Parameter]) -> str:
        used = [each for each in parameters if not method.ignores(each.name)]
        used = [each for each in used if not self._answers.key_for(each.name)]
        # A default such as `x=0.5` is a setting of the policy's own.
        used = [each for each in used if each.default is Parameter.empty or each.default is None]
        found = [each.name for each in used if each.name in names.FEATURES] or [
            each.name
            for each in used
            if each in method.required
            and Use.VECTOR in self._outline.uses(each.name)
            and not names.is_something_else(each.name)
        ]
        if not found:
            return ""
        key = "x_in_choose" if method is self._chooser else "x_in_learn"
        return self._answers.one_of(key, f"Which takes the features in {method.name}()?", found)
