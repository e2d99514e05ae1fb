"""Which of a class's methods choose and learn, whatever they are called."""

import ast
from collections.abc import Callable, Sequence
from enum import Enum, auto
from inspect import Parameter

from bandit_engine.own import names
from bandit_engine.own.methods import ClassOutline, OwnMethod, Use
from bandit_engine.own.outlines import name_of, parsed

_FIND_ARMS = names.Names(
    r"(nan)?argmax|index|randint|randrange|integers|(best|max|next).*(arm|action)"
)


class Told(Enum):
    """What the app gives to a parameter."""

    ARM = auto()
    REWARD = auto()
    ROUND = auto()
    FEATURES = auto()
    FEATURE_COUNT = auto()
    FEATURE_NAMES = auto()
    KIND_COUNT = auto()
    ARM_COUNT = auto()
    ARM_LIST = auto()
    MACHINES = auto()  # An object that knows how many there are, and nothing else.
    HORIZON = auto()
    GENERATOR = auto()


def has_usual_turns(outline: ClassOutline) -> bool:
    """Whether it has `select_arm(self)` and `update(self, arm, reward)`, as in the manual."""
    select, update = (outline.methods.get(name) for name in ("select_arm", "update"))
    if not (select and update and select.own_name and select.takes(0) and update.takes(2)):
        return False
    first, second = [*(each.name for each in update.parameters), "", ""][:2]
    is_named_so = first in names.ARM or second in names.REWARD
    is_arm_second = second in update.indexes and (second in names.ARM or not is_named_so)
    return first not in names.REWARD and not (is_arm_second and first not in update.indexes)


def is_policy(outline: ClassOutline) -> bool:
    takes_turns = bool(learners(outline) and choosers(outline))
    return takes_turns and not is_one_arm(outline) and not _is_environment(outline)


def has_known_chooser(outline: ClassOutline) -> bool:
    found = (each.name for each in choosers(outline))
    return any(name in names.CHOOSERS or name in names.LIKELY_CHOOSERS for name in found)


def _is_environment(outline: ClassOutline) -> bool:
    """Whether it pays for an arm, and what it notes of that never changes its own choices."""
    if has_usual_turns(outline):
        return False
    noted = {name for each in outline.reached_from(*learners(outline)) for name in each.changes}
    read = {name for each in outline.reached_from(*choosers(outline)) for name in each.mentions}
    paying = (m for m in whole_rounds(outline) if any(p.name in names.ARM for p in m.required))
    return bool(noted) and noted.isdisjoint(read) and any(each.answers for each in paying)


def is_one_arm(outline: ClassOutline) -> bool:
    """Whether it learns from rewards, but has no place for each arm's."""
    found = learners(outline)
    if found and (weighing := weighing_features(outline)):
        return _is_one_arms_model(outline, found, weighing)
    told_arm = any(Told.ARM in lesson_of(each).values() or not each.body for each in found)
    nodes = (node for each in outline.reached_from(*found) for node in each.nodes)
    has_lists = any(isinstance(node, ast.Subscript) for node in nodes)
    parameters = (each.name for method in outline.every for each in method.parameters)
    of_arms = names.ARM_COUNT, names.ARMS, names.ENVIRONMENT, ("k", "K")
    is_told_count = any(
        Use.COUNT in outline.uses(name) or any(name in each for each in of_arms)
        for name in parameters
    )
    return bool(found) and not (told_arm or has_lists or is_told_count)


def weighing_features(outline: ClassOutline) -> list[OwnMethod]:
    """The methods that work something out from a vector of features."""
    if not any(Use.VECTOR in outline.uses(n) for m in outline.every for n in m.variables):
        return []
    able = able_to_choose(outline)
    return [m for m in able if any(each.name in names.FEATURES for each in m.required)]


def _is_one_arms_model(
    outline: ClassOutline, found: Sequence[OwnMethod], weighing: Sequence[OwnMethod]
) -> bool:
    chooses = any(each.name in names.CHOOSERS for each in outline.methods.values())
    chooses |= any(map(_finds_an_arm, outline.reached_from(*weighing)))
    return not chooses and not any(p.name in names.ARM for m in found for p in m.parameters)


def learners(outline: ClassOutline) -> list[OwnMethod]:
    """The methods that may be the one that learns. More than one leaves a choice."""
    if has_usual_turns(outline):
        return [outline.methods["update"]]
    able = _able_to_learn(outline)
    outermost = [each for each in able if not any(outline.calls(other, each) for other in able)]
    usual = [each for each in able if each.name in names.LEARNERS]
    # A method that wraps the usual one may do more, or may be only a convenience.
    wrappers = [each for each in outermost if any(outline.calls(each, one) for one in usual)]
    named = [each for each in usual if not any(outline.calls(other, each) for other in usual)]
    return list(dict.fromkeys(named + wrappers)) or outermost


def choosers(outline: ClassOutline) -> list[OwnMethod]:
    """The methods that may be the one that chooses. More than one leaves a choice."""
    if has_usual_turns(outline):
        return [outline.methods["select_arm"]]
    loops = whole_rounds(outline)
    able = [each for each in able_to_choose(outline) if each not in loops]
    named = [m for m in able if m.name in names.CHOOSERS or m.name in names.LIKELY_CHOOSERS]
    able = [each for each in able if each.name[0] != "_" or each in _preferring_public(named)]
    # Its own loop shows which it chooses with. Any other may only report the best arm so far.
    used = [each for each in able if any(outline.calls(loop, each) for loop in loops)]
    clear = [each for each in able if each.name in names.CHOOSERS]
    likely = [each for each in (used if loops else able) if each.name in names.LIKELY_CHOOSERS]
    wrappers = [each for each in likely if any(outline.calls(each, one) for one in clear)]
    others = [each for each in (used if loops else able) if _finds_an_arm(each)]
    if clear:
        # One that must be handed a list of scores only serves another.
        clear = [each for each in clear if all(map(_can_be_given, each.required))] or clear
        return _outermost(outline, clear) + [each for each in wrappers if not pulls(each)]
    return _outermost(outline, [each for each in able if each in likely or each in others])


def able_to_choose(outline: ClassOutline) -> list[OwnMethod]:
    def is_able(method: OwnMethod) -> bool:
        is_told = any(p.name in names.ARM or p.name in names.REWARD for p in method.required)
        return not is_told and (method.name in names.CHOOSERS or bool(method.answers))

    return _written(outline, is_able)


def whole_rounds(outline: ClassOutline) -> list[OwnMethod]:
    """The methods that learn with no reward given to them, so they play a round or a game."""
    able = _able_to_learn(outline)
    return _written(outline, lambda m: m not in able and any(outline.calls(m, one) for one in able))


def pulls(method: OwnMethod) -> bool:
    """Whether it gets a reward for itself."""
    called = (name_of(node.func) for node in method.nodes if isinstance(node, ast.Call))
    stored = (n.id for n in method.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    return any(name in names.REWARD or name == "pull" for name in (*called, *stored))


def lesson_of(method: OwnMethod, features: str = "") -> dict[str, Told]:
    """Which parameters take the arm, the reward and the round. Empty if none is the reward.

    `features` is the parameter that takes those, if one does.
    """
    told: dict[Told, str] = {Told.FEATURES: features} if features else {}

    def give(what: Told, fits: Callable[[str], bool], among: Sequence[str]) -> None:
        fitting = [name for name in among if fits(name) and name not in told.values()]
        if what not in told and len(fitting) == 1:
            told[what] = fitting[0]

    every, required = ([p.name for p in each] for each in (method.parameters, method.required))
    for among in (required, every):
        give(Told.REWARD, lambda name: name in names.REWARD, among)
        give(Told.ARM, lambda name: name in names.ARM, among)
    give(Told.ROUND, lambda name: name in names.ROUND, required)
    rest = [name for name in required if name not in names.NUMBERS and name not in names.LOSS]
    if features:  # As in (state, action, reward, next_state).
        rest = [name for name in rest if name not in names.STATE]
    give(Told.ARM, lambda name: name in method.indexes, rest)
    give(Told.REWARD, lambda name: name in names.LIKELY_REWARD, rest)
    give(Told.REWARD, lambda name: not method.ignores(name), rest)
    give(Told.ARM, lambda name: not method.ignores(name), rest)
    return {name: what for what, name in told.items()} if Told.REWARD in told else {}


def first_round(methods: Sequence[OwnMethod], name: str) -> int | None:
    """Whether the round `name` counts from 0 or from 1, or None if the code says both."""
    signs: list[set[int]] = [set(), set(), set()]  # The clearest first.
    for node in (node for method in methods for node in method.nodes):
        match node:
            case ast.Return(ast.Name(id)) | ast.Assign(value=ast.Name(id), targets=[ast.Name()]):
                signs[0] |= {0} if id == name else set()
            case ast.Return(ast.BinOp(ast.Name(id), ast.Sub(), ast.Constant(1))) if id == name:
                signs[0].add(1)
            case ast.Compare(ast.Name(id), [_], [ast.Constant(0)]) if id == name:
                signs[1].add(0)
            case ast.Compare(ast.Name(id), [ast.Lt() | ast.GtE()]) if id == name:
                signs[1].add(0)
            case ast.Compare(ast.Name(id), [ast.LtE() | ast.Gt()]) if id == name:
                signs[1].add(1)
            case ast.BinOp(ast.Name(id), ast.Mod()) if id == name:
                signs[1].add(0)
            case ast.BinOp(ast.BinOp(ast.Name(id), ast.Sub(), ast.Constant(1)), ast.Mod()):
                signs[1] |= {1} if id == name else set()
            case ast.AugAssign(ast.Name(id), ast.Add(), ast.Constant(1)) if id == name:
                signs[0].add(0)
            case ast.BinOp(ast.Name(id), ast.Add() | ast.Sub() as sign, ast.Constant(1)):
                signs[2] |= {int(isinstance(sign, ast.Sub))} if id == name else set()
    found = next(filter(None, signs), {0 if name.startswith("total") else 1})
    return found.pop() if len(found) == 1 else None


def first_round_in_demo(source: bytes, chooser: str) -> int | None:
    """The round that the file's own loop first gives to the method, if it is plainly 0 or 1."""
    starts = set()
    for loop in ast.walk(parsed(source) or ast.Module([], [])):
        match loop:
            case ast.For(ast.Name(t), ast.Call(ast.Name("range"), [first, *more])):
                start = getattr(first, "value", None) if more else 0
                calls = (n for n in ast.walk(loop) if isinstance(n, ast.Call))
                for call in (call for call in calls if name_of(call.func) == chooser):
                    given = {*map(ast.unparse, [*call.args, *(k.value for k in call.keywords)])}
                    if isinstance(start, int):
                        starts |= {start + n for n, e in enumerate((t, f"{t} + 1")) if e in given}
    return starts.pop() if starts in ({0}, {1}) else None


def place_of_arm(chooser: OwnMethod) -> int | None:
    """Where the arm is in the tuples that it returns, if their text shows that."""
    places = {
        place
        for answer in chooser.answers
        for place, part in enumerate(answer.elts if isinstance(answer, ast.Tuple) else ())
        if _is_an_arm(part)
    }
    return places.pop() if len(places) == 1 else None


def is_round(chooser: OwnMethod, name: str) -> bool:
    """By its name or, for the n of the textbooks, by its logarithm."""
    logs = (n for n in chooser.nodes if isinstance(n, ast.Call) and name_of(n.func) == "log")
    is_logged = any(name_of(node) == name for call in logs for node in ast.walk(call))
    return name in names.ROUND or (name == "n" and is_logged)


def _can_be_given(parameter: Parameter) -> bool:
    known = names.ROUND, names.STATE, names.FEATURES, names.ARMS, names.ARM_COUNT, names.GENERATOR
    return names.NUMBERS.has_word_of(parameter.name) or any(
        parameter.name in each for each in (*known, ("n", "k"))
    )


def _is_an_arm(node: ast.expr) -> bool:
    if isinstance(node, ast.Call) and name_of(node.func) == "int" and node.args:
        return _is_an_arm(node.args[0])
    name = name_of(node.func if isinstance(node, ast.Call) else node)
    return name in names.ARM or name in _FIND_ARMS


def _finds_an_arm(method: OwnMethod) -> bool:
    """Whether a method with an unknown name looks as if it chose."""
    is_report = names.Names("best|optimal|estimated?s?|regret|plot|print").has_word_of(method.name)
    calls = (node for node in method.nodes if isinstance(node, ast.Call))
    finds = any(name_of(call.func) in _FIND_ARMS or name_of(call.func) == "max" for call in calls)
    return finds and not is_report and not pulls(method)


def _able_to_learn(outline: ClassOutline) -> list[OwnMethod]:
    def is_able(method: OwnMethod) -> bool:
        features = (each.name for each in method.required if each.name in names.FEATURES)
        lesson = lesson_of(method) or lesson_of(method, next(features, ""))
        if method.name in names.LEARNERS:
            only_pays = method.answers and not any(name in names.REWARD for name in lesson)
            is_told = lesson and (method.changes or not only_pays)
            return bool(is_told) or (method.name == "update" and method.takes(2))
        is_clear = any(name in names.REWARD or name in method.indexes for name in lesson)
        changes = any(each.changes for each in outline.reached_from(method))
        return is_clear and changes and not method.answers and not method.is_blank

    # A policy that learns nothing may well have a blank one.
    return _preferring_public([each for each in outline.methods.values() if is_able(each)])


def _written(outline: ClassOutline, fits: Callable[[OwnMethod], bool]) -> list[OwnMethod]:
    return [each for each in outline.methods.values() if not each.is_blank and fits(each)]


def _preferring_public(methods: list[OwnMethod]) -> list[OwnMethod]:
    public = [each for each in methods if each.name[0] != "_" or each.name == "__call__"]
    return public or [each for each in methods if not each.name.startswith("__")]


def _outermost(outline: ClassOutline, methods: list[OwnMethod]) -> list[OwnMethod]:
    outer = [each for each in methods if not any(outline.calls(other, each) for other in methods)]
    return outer or methods
