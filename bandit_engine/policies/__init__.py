"""The registry of policies. A new policy is one new file and one entry here."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import wraps

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.policies.base import Policy
from bandit_engine.policies.bayes_optimal import BayesOptimal
from bandit_engine.policies.bayes_ucb import BayesUCB
from bandit_engine.policies.elimination import Elimination
from bandit_engine.policies.epsilon_greedy import EpsilonGreedy
from bandit_engine.policies.even_split import EvenSplit
from bandit_engine.policies.exp3 import Exp3, Exp3IX
from bandit_engine.policies.explore_then_commit import ExploreThenCommit
from bandit_engine.policies.forgetful_ucb import DiscountedUCB, SlidingUCB
from bandit_engine.policies.gradient import Gradient
from bandit_engine.policies.greedy import Greedy
from bandit_engine.policies.kl_ucb import KLUCB
from bandit_engine.policies.knockout import SequentialHalving, SuccessiveRejects
from bandit_engine.policies.linear import LinearGreedy, LinearThompson, LinUCB
from bandit_engine.policies.moss import MOSS
from bandit_engine.policies.own import told_apart
from bandit_engine.policies.softmax import Softmax
from bandit_engine.policies.thompson import DiscountedThompson, Thompson
from bandit_engine.policies.thompson_by_kind import ThompsonByKind
from bandit_engine.policies.ucb import UCB, UCB1_ALPHA
from bandit_engine.policies.ucb_tuned import UCBTuned

__all__ = [
    "KLUCB",
    "MOSS",
    "NAMES",
    "POLICIES",
    "UCB",
    "BayesOptimal",
    "BayesUCB",
    "DiscountedThompson",
    "DiscountedUCB",
    "Elimination",
    "EpsilonGreedy",
    "EvenSplit",
    "Exp3",
    "Exp3IX",
    "ExploreThenCommit",
    "Gradient",
    "Greedy",
    "LinUCB",
    "LinearGreedy",
    "LinearThompson",
    "Policy",
    "SequentialHalving",
    "SlidingUCB",
    "Softmax",
    "SuccessiveRejects",
    "Thompson",
    "ThompsonByKind",
    "UCBTuned",
    "as_policies",
    "as_policy",
    "is_registered",
]

_IN_ORDER: tuple[type[Policy], ...] = (
    UCB,
    Thompson,
    Greedy,
    EpsilonGreedy,
    ExploreThenCommit,
    KLUCB,
    UCBTuned,
    MOSS,
    BayesUCB,
    Elimination,
    Gradient,
    Exp3,
    BayesOptimal,
    Softmax,
    EvenSplit,
    SlidingUCB,
    DiscountedUCB,
    DiscountedThompson,
    Exp3IX,
    SuccessiveRejects,
    SequentialHalving,
    LinUCB,
    LinearThompson,
    LinearGreedy,
    ThompsonByKind,
)
POLICIES = {kind.name: kind for kind in _IN_ORDER}
NAMES = (UCB.name, "ucb1", *list(POLICIES)[1:])  # All that can be typed.

# A comma or a space starts a new parameter only before a name: alpha=0,5 has a decimal comma.
_BEFORE_NEXT_PARAMETER = re.compile(r"[,;\s]+(?=[^\W\d]\w*\s*=)")


def as_policy(policy: Policy | str) -> Policy:
    """A policy itself, or one written `name:key=value,key=value`."""
    if isinstance(policy, Policy):
        return policy
    if not isinstance(policy, str):
        raise checks.refusal("A policy", 'one such as UCB() or "ucb:alpha=3"', policy)
    name, _, settings = policy.partition(":")
    key = "_".join(name.lower().replace("-", " ").split())
    if key.replace("_", "") == "ucb1":
        if settings.strip(" ,;"):
            raise InputError("ucb1 is UCB with α = 4. For another α, write ucb:alpha=3.")
        return UCB(UCB1_ALPHA)
    kind = POLICIES.get(key)
    if kind is None:
        raise InputError(
            f"Unknown policy {quoted(name)}. Use {', '.join(_nearest_names(key))} or another "
            "that bandit-sim --help lists."
        )
    values: dict[str, float | None] = {}
    for setting in settings_in(settings):
        key, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"Write {quoted(setting)} as key=value, as in ucb:alpha=3.")
        key = _parameter_name(kind, key.strip())
        if key in values:
            raise InputError(f"{key} is given twice for {kind.name}.")
        values[key] = kind.parameters()[key].parse(text, key)
    return kind(**values)


def is_registered(policy: Policy) -> bool:
    """Whether its name leads back to its class, as a subclass's inherited name does not."""
    return POLICIES.get(policy.name) is type(policy)


def settings_in(text: str) -> list[str]:
    """Each `key=value` of a list of them."""
    return list(filter(None, _BEFORE_NEXT_PARAMETER.split(text.strip(" ,;"))))


def as_policies(policies: Iterable[Policy | str]) -> tuple[Policy, ...]:
    return tuple(told_apart(map(as_policy, checks.items(policies, "The policies"))))


def _nearest_names(typed: str) -> list[str]:
    """The names most like `typed`, or else the commonest."""
    typed = typed[: limits.LONGEST_NAME]
    return get_close_matches(typed, NAMES, cutoff=0.55) or list(NAMES[:5])


def _parameter_name(kind: type[Policy], key: str) -> str:
    parameters = kind.parameters()
    for name, parameter in parameters.items():
        if key.lower() in (name, parameter.symbol.lower()):
            return name
    raise _unknown_parameter(kind, key)


def _unknown_parameter(kind: type[Policy], key: str) -> InputError:
    return InputError(f"Unknown parameter {quoted(key)} for {kind.name}. {_takes(kind)}")


def _takes(kind: type[Policy]) -> str:
    return f"It takes {listed(kind.parameters() or ['none'])}."


def _guard_constructor(kind: type[Policy]) -> None:
    """The constructor that `dataclass` writes answers a misspelt parameter with a TypeError."""
    construct, names = kind.__init__, list(kind.parameters())

    @wraps(construct)
    def checked(self: Policy, /, *values: object, **named: object) -> None:
        if unknown := [key for key in named if key not in names]:
            raise _unknown_parameter(kind, unknown[0])
        if len(values) > len(names) or named.keys() & names[: len(values)]:
            raise InputError(f"Too many values for {kind.name}. {_takes(kind)}")
        construct(self, *values, **named)

    kind.__init__ = checked  # type: ignore[method-assign, assignment]


for _kind in _IN_ORDER:
    _guard_constructor(_kind)
