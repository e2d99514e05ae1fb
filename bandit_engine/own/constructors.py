"""What sets a class up: its constructor, and a later `initialize(n_arms)` or `reset()`."""

import ast
from collections.abc import Sequence
from inspect import Parameter

from bandit_engine.own import names
from bandit_engine.own.methods import VARIADIC, ClassOutline, OwnMethod
from bandit_engine.own.outlines import name_of


class ClassSetUp:
    """`playing` are the methods that run in each round. `making` run as the class is made."""

    def __init__(self, outline: ClassOutline, playing: Sequence[OwnMethod]) -> None:
        self._outline, self._playing = outline, playing
        self.constructor = _constructor_of(outline)
        first = [self.constructor, *outline.named("__init__"), *outline.named("__post_init__")]
        self.making = outline.reached_from(*first)
        called = (*self.making, *playing)
        found = [m for name, m in outline.methods.items() if name in names.STARTERS]
        # The methods that begin a game, and that the class does not call.
        self.starters = [m for m in found if m.name[0] != "_" and m not in called]

    def needs(self, starter: OwnMethod) -> bool:
        """Whether it sets up something that play would lack."""
        read = {name for method in self._playing for name in method.mentions}
        given = {each.name for each in self.constructor.parameters if not self.constructor.body}
        lacking = _set_up_by(self._outline.reached_from(starter)) - _set_up_by(self.making) - given
        unfilled = self.constructor.required
        lists = {each.name for each in unfilled if not names.may_count_arms(each.name)}
        return bool(lacking & read or lists & self.replaced_by(starter))

    def replaced_by(self, starter: OwnMethod | None) -> set[str]:
        """The constructor's parameters whose values `initialize` throws away: UCB1([], [])."""
        methods = self._outline.reached_from(starter) if starter else []
        afresh = {
            name
            for method in methods
            for name, value in method.assigned.items()
            if name not in map(name_of, ast.walk(value))
        }
        kept_as = [(n, name_of(value)) for m in self.making for n, value in m.assigned.items()]
        if not self.constructor.body:
            kept_as += [(each.name, each.name) for each in self.constructor.parameters]
        replaced = {str(parameter) for name, parameter in kept_as if name in afresh}
        return replaced - {parameter for name, parameter in kept_as if name not in afresh}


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
    more = [each for each in more if each in base.required or not is_horizon(each)]
    if Parameter.VAR_KEYWORD in rest:
        more = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in more]
    return OwnMethod("__init__", (*own.parameters, *more), None, function=own.function)


def _set_up_by(methods: Sequence[OwnMethod]) -> set[str]:
    """The attributes that get more than a placeholder."""
    pairs = (pair for method in methods for pair in method.assigned.items())
    return {name for name, value in pairs if ast.unparse(value) not in ("None", "[]")}


def is_horizon(parameter: Parameter) -> bool:
    default = parameter.default
    if "horizon" in parameter.name.lower():
        return True
    # `t=0` is a counter, and `T=0.5` a temperature.
    is_long = isinstance(default, int | float) and default >= 10
    return (
        is_long or default is None or default is Parameter.empty
    ) and parameter.name in names.HORIZON
