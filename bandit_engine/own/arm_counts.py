"""Which of a class's parameters take the number of arms, or the arms themselves."""

from collections.abc import Collection
from inspect import Parameter

from bandit_engine.own import names, turns
from bandit_engine.own.answers import Answers
from bandit_engine.own.constructors import ClassSetUp, is_horizon
from bandit_engine.own.methods import ClassOutline, OwnMethod, Use
from bandit_engine.own.turns import Told


class ArmCountFinder:
    """Goes by their names and their uses, and asks where those leave several."""

    def __init__(
        self, outline: ClassOutline, set_up: ClassSetUp, answers: Answers, taken: Collection[str]
    ) -> None:
        """`taken` are the constructor's parameters that are about the features."""
        self._outline, self._answers, self._taken = outline, answers, taken
        self._constructor, self._starters = set_up.constructor, set_up.starters
        self._is_usual = turns.has_usual_turns(outline)

    def by_name(self, method: OwnMethod, *, only_required: bool = False) -> dict[str, Told]:
        told = {}
        for each in method.required if only_required else method.parameters:
            is_count = each.name in names.LIKELY_ARM_COUNT and method is not self._constructor
            if is_count and Use.COUNT in self._outline.uses(each.name):
                told[each.name] = Told.ARM_COUNT
            elif about := self._about_arms(each):
                told[each.name] = about
        return told

    def _has_count_first(self) -> bool:
        """Whether it is written as in the manual, and counts with its first parameter."""
        constructor, uses = self._constructor, self._outline.uses
        if not self._is_usual or not constructor.required:
            return False
        first, *rest = constructor.required
        is_count = names.may_count_arms(first.name) and Use.COUNT in uses(first.name)
        is_count &= first.name not in self._taken
        is_rivalled = any(Use.COUNT in uses(each.name) or self._about_arms(each) for each in rest)
        is_rounds = is_horizon(first) and len(constructor.parameters) > 1
        is_told_later = any(map(self.by_name, self._starters))
        return is_count and not (is_rivalled or is_rounds or is_told_later)

    def in_constructor(self, is_told_later: bool) -> dict[str, Told]:
        constructor = self._constructor
        told = self.by_name(constructor)
        if self._has_count_first():  # As in (k, n_options=2), whose default must stay.
            return {constructor.required[0].name: Told.ARM_COUNT}
        rest = [each for each in constructor.parameters if each.name not in {*told, *self._taken}]
        rest = [each for each in rest if names.may_count_arms(each.name) and not is_horizon(each)]
        counted = [each.name for each in rest if Use.COUNT in self._outline.uses(each.name)]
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
        if not self._answers.key_for("arms"):
            found = [name for name in found if not self._answers.key_for(name)] or found
        if not found:
            return {}
        return {self._answers.one_of("arms", "Which is the number of arms?", found): Told.ARM_COUNT}

    def counts_first(self) -> bool:
        first = self._constructor.parameters[0]
        return names.may_count_arms(first.name) and self._about_arms(first) is not Told.MACHINES

    def _about_arms(self, parameter: Parameter) -> Told | None:
        """What a parameter wants to know of the arms, if its name and its use show that."""
        name, uses = parameter.name, self._outline.uses(parameter.name)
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
