"""What to change in homework that cannot play as it is written."""

from collections.abc import Sequence

from bandit_engine.base.wording import listed
from bandit_engine.own import names, turns
from bandit_engine.own.methods import ClassOutline, OwnMethod
from bandit_engine.own.mistakes import CodeMistake

_SELECT, _UPDATE = "select_arm(self)", "update(self, arm, reward)"
_NEEDED = f"A policy is a class with __init__(self, n_arms), {_SELECT} and {_UPDATE}"
_SPLIT = (
    f"Move the lines that choose into {_SELECT}, which returns the arm, and those that learn into "
    f"{_UPDATE}. The app pulls the arm in between"
)
_MOST_LISTED = 6


def why_no_class(functions: Sequence[str], *, has_features: bool) -> CodeMistake:
    only = f", only {_calls(functions)}" if functions else ""
    if has_features:
        return CodeMistake(
            f"it defines no class{only}. Write one whose __init__(self, n_arms, d) sets up each "
            "arm's A and b, whose select_arm(self, x) returns the arm, and whose update(self, arm, "
            "x, reward) learns. They can call your functions. The app pulls the arm in between"
        )
    return CodeMistake(
        f"it defines no class{only}. Write one whose __init__(self, n_arms) sets up the counts, "
        f"and leave out the loop over rounds. {_SPLIT}"
    )


def why_no_policy(classes: Sequence[ClassOutline]) -> CodeMistake:
    """What the likeliest attempt among these classes lacks."""
    whole = [
        each for each in classes if not (turns.is_one_arm(each) and turns.weighing_features(each))
    ]
    if any(name in names.CHOOSERS for each in whole for name in each.methods):
        classes = whole  # It chooses among the arms, so what is lacking is its own.
    for diagnose in (_plays_by_itself, _is_one_arm, _lacks_half):
        for outline in reversed(classes):
            if mistake := diagnose(outline):
                return mistake
    found = "; ".join(f"{each.name} has {_calls(_public(each))}" for each in classes[-3:])
    first = next((method.function for method in classes[-1].every), None)
    return CodeMistake(f"{found}. {_NEEDED}", first)


def why_no_count(outline: ClassOutline, constructor: OwnMethod) -> CodeMistake:
    taken = [each.name for each in constructor.parameters]
    found = f"takes only {listed(taken)}" if taken else "takes nothing"
    wanted = ", ".join(["self", "n_arms", *taken])
    problem = f"{outline.name}() {found}, but needs the number of arms: __init__({wanted})"
    return CodeMistake(problem, constructor.function or turns.choosers(outline)[0].function)


def _plays_by_itself(outline: ClassOutline) -> CodeMistake | None:
    loops = turns.whole_rounds(outline)
    has_chooser = any(each.name in names.CHOOSERS for each in turns.able_to_choose(outline))
    for method in outline.methods.values():
        is_given_arm = any(each.name in names.ARM for each in method.required)
        is_given_reward = any(each.name in names.REWARD for each in method.required)
        where = f"{outline.name}.{method.name}()"
        if is_given_reward and not is_given_arm and method.answers and method.changes:
            return CodeMistake(f"{where} both learns and chooses. {_SPLIT}", method.function)
        keeps_count = any(each.changes for each in outline.reached_from(method))
        pulls = turns.pulls(method) and keeps_count and method.name != "__init__"
        learns = method.name in names.LEARNERS and not method.answers
        if is_given_arm and pulls and (learns or (has_chooser and method.changes)):
            problem = f"{where} pulls the arm itself. Let it take the reward: {_UPDATE}"
            return CodeMistake(problem, method.function)
        plays = not is_given_arm and not is_given_reward and (pulls or method in loops)
        if plays and not turns.is_one_arm(outline):
            return CodeMistake(f"{where} pulls the arms itself. {_SPLIT}", method.function)
    return None


def _is_one_arm(outline: ClassOutline) -> CodeMistake | None:
    if not turns.is_one_arm(outline):
        return None
    learner = turns.learners(outline)[0]
    return CodeMistake(
        f"{outline.name} is one arm, and no class chooses among them. Add one whose "
        f"__init__(self, n_arms) makes a list of them, whose {_SELECT} returns a place in that "
        f"list, and whose {_UPDATE} calls that one's {learner.name}()",
        learner.function,
    )


def _lacks_half(outline: ClassOutline) -> CodeMistake | None:
    methods = outline.methods.values()
    choosers = [each for each in methods if each.name in names.CHOOSERS]
    if learners := turns.learners(outline):
        found = choosers[0] if choosers else None
        lacks = f"no method whose name says that it chooses: {_SELECT}"
    elif choosers:
        found = next((each for each in methods if each.name in names.LEARNERS), None)
        lacks = f"no method that takes the reward: {_UPDATE}"
    else:
        return None
    if found and found.is_blank:
        return CodeMistake(f"{outline.name}.{found.name}() is not written yet", found.function)
    if found:
        problem = f"{outline.name} has {found}, but needs {_SELECT if learners else _UPDATE}"
        return CodeMistake(problem, found.function)
    problem = f"{outline.name} has {_calls(_public(outline))}, but {lacks}"
    return CodeMistake(problem, (learners or choosers)[0].function)


def _public(outline: ClassOutline) -> list[str]:
    return [name for name in outline.methods if not name.startswith("_")]


def _calls(functions: Sequence[str]) -> str:
    return listed([f"{name}()" for name in functions[:_MOST_LISTED]] or ["no methods"])
