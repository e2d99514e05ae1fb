"""The registry of policies. A new policy is one new file and one entry here."""

import re

from bandit_engine.errors import InputError
from bandit_engine.parsing import quoted
from bandit_engine.policies.base import Policy
from bandit_engine.policies.bayes_optimal import BayesOptimal
from bandit_engine.policies.bayes_ucb import BayesUCB
from bandit_engine.policies.elimination import Elimination
from bandit_engine.policies.epsilon_greedy import EpsilonGreedy
from bandit_engine.policies.exp3 import Exp3
from bandit_engine.policies.explore_then_commit import ExploreThenCommit
from bandit_engine.policies.gradient import Gradient
from bandit_engine.policies.greedy import Greedy
from bandit_engine.policies.kl_ucb import KLUCB
from bandit_engine.policies.moss import MOSS
from bandit_engine.policies.thompson import Thompson
from bandit_engine.policies.ucb import UCB
from bandit_engine.policies.ucb_tuned import UCBTuned
from bandit_engine.wording import listed

__all__ = [
    "KLUCB",
    "MOSS",
    "POLICIES",
    "UCB",
    "BayesOptimal",
    "BayesUCB",
    "Elimination",
    "EpsilonGreedy",
    "Exp3",
    "ExploreThenCommit",
    "Gradient",
    "Greedy",
    "Policy",
    "Thompson",
    "UCBTuned",
    "as_policy",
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
)
POLICIES = {kind.name: kind for kind in _IN_ORDER}

# A comma or a space starts a new parameter only before a name: alpha=0,5 has a decimal comma.
_BEFORE_NEXT_PARAMETER = re.compile(r"[,;\s]+(?=[^\W\d]\w*\s*=)")


def as_policy(policy: Policy | str) -> Policy:
    """A policy itself, or one written `name:key=value,key=value`."""
    if isinstance(policy, Policy):
        return policy
    name, _, settings = policy.partition(":")
    kind = POLICIES.get("_".join(name.lower().replace("-", " ").split()))
    if kind is None:
        raise InputError(f"Unknown policy {quoted(name)}. Use {listed(POLICIES, 'or')}.")
    values: dict[str, float | None] = {}
    for setting in filter(None, _BEFORE_NEXT_PARAMETER.split(settings.strip(" ,;"))):
        key, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"Write {quoted(setting)} as key=value, as in ucb:alpha=3.")
        key = _parameter_name(kind, key.strip())
        if key in values:
            raise InputError(f"{key} is given twice for {kind.name}.")
        values[key] = kind.parameters()[key].parse(text, key)
    return kind(**values)


def _parameter_name(kind: type[Policy], key: str) -> str:
    parameters = kind.parameters()
    for name, parameter in parameters.items():
        if key.lower() in (name, parameter.symbol.lower()):
            return name
    known = f"It takes {listed(parameters)}." if parameters else "It takes none."
    raise InputError(f"Unknown parameter {quoted(key)} for {kind.name}. {known}")
