"""What there is to say about a policy file before it plays, told from its text."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.answers import PolicyQuestion
from bandit_engine.own.interface import Interface
from bandit_engine.own.listing import outline_in
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own


def questions_about(own: OwnPolicy) -> list[PolicyQuestion]:
    """Those about the class that is to play: which of its methods, and its parameters' values."""
    interface = _interface(own)
    return interface.questions if interface else []


def has_open_question(own: OwnPolicy) -> bool:
    interface = _interface(own)
    return own.needs_class or bool(interface and interface.unanswered)


def plays_blind(policy: Policy | None, setting: Setting) -> bool:
    """`Policy.is_blind_in`, also for a person, and for a student's class whose text shows it."""
    if is_own(policy):
        return len(setting.kind_names) > 1 and _takes_no_features(policy)
    return policy is not None and policy.is_blind_in(setting)


@lru_cache(maxsize=32)  # Every snapshot asks.
def _takes_no_features(own: OwnPolicy) -> bool:
    interface = _interface(own)
    return bool(interface and not interface.takes_features)


def with_answers_that_fit(own: OwnPolicy, answers: dict[str, object]) -> OwnPolicy:
    """The policy with the answers for an earlier version of its file, as far as they still apply.

    Of several policies, none plays unless the answers name it.
    """
    name = answers.get("class")
    if len(own.classes) > 1:
        if name not in own.classes:
            return replace(own, class_name="")
        own = own.with_class(str(name))
    elif name and own.classes not in ((), (name,)):
        return own
    for key, value in answers.items():
        interface = (
            _interface(answered := own.with_values({key: value})) if key != "class" else None
        )
        if interface and not interface.unknown:
            own = answered
    return own


def _interface(own: OwnPolicy) -> Interface | None:
    """None if the text shows no plain class that can play. Playing it then says why."""
    name = own.class_name or ("" if own.needs_class else "".join(own.classes))
    if outline := outline_in(own.source, dict(own.helpers).values(), name):
        with suppress(CodeMistake):
            return Interface(outline, dict(own.values), dict(own.offered), own.source)
    return None
