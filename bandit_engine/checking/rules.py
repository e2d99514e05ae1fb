"""The rules that a policy can be checked against."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import listed
from bandit_engine.checking import conventions, games
from bandit_engine.checking.conventions import Convention
from bandit_engine.checking.expectations import CLOSE
from bandit_engine.checking.games import Shape
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.bounds import in_greedy, in_kl_ucb, in_ucb
from bandit_engine.checking.slips.committing import in_explore_then_commit
from bandit_engine.checking.slips.diagnosis import Diagnosis
from bandit_engine.checking.slips.exploring import in_epsilon_greedy
from bandit_engine.checking.slips.linear import parts_of_score
from bandit_engine.checking.slips.sampling import in_thompson
from bandit_engine.policies import ExploreThenCommit, LinUCB, Policy, Thompson, as_policy
from bandit_engine.policies.own import OwnPolicy

_TRIAL = Limit(1, 1000, "To be checked, explore-then-commit needs an m from {}")
_PRIOR = 0.5, 100
_RIDGE_NAMES = (
    *("ridge", "λ", "lambda_", "_lambda", "lam", "lamb", "lambd", "lamda", "lmbda", "lmbd"),
    *("reg", "l2", "lambda_reg", "reg_lambda", "ridge_lambda", "regularization", "regularisation"),
)


@dataclass(frozen=True)
class Checker:
    """How one kind of rule is checked. Each function takes the rule, with its parameters."""

    conventions: Callable[[Any], Iterator[Convention]]
    score_name: str = ""
    diagnose: Callable[[Any, Sequence[PullHistory]], Diagnosis | None] = lambda rule, seen: None
    shapes: Callable[[Any], Sequence[Shape]] = lambda rule: games.FOR_FIXED_RULES
    has_dice: bool = False
    needs_first_pulls: bool = False
    has_visitors: bool = False
    parts_of_score: Callable[[Any, PullHistory], Mapping[str, Floats]] = lambda rule, seen: {}
    counts_every_payout: Callable[[Any], bool] = lambda rule: True  # And all with one weight.
    # For a constructor that asks for them. UCB's constant is not here: books differ on its meaning.
    values: Callable[[Any], Mapping[str, float]] = lambda rule: {}


def _past_the_trial(rule: ExploreThenCommit) -> list[Shape]:
    m = _TRIAL.check(rule.m)
    sizes = ((3, 40), (2, 20), (5, 20), (12, 3))
    return [Shape(k, m * (k + 3) + 30, max(2, min(n, 500 * n // (m * k)))) for k, n in sizes]


def _for_posteriors(rule: Thompson) -> Sequence[Shape]:
    least, most = _PRIOR
    if not least <= min(rule.a, rule.b) <= max(rule.a, rule.b) <= most:
        raise InputError(f"To be checked, Thompson needs an a and a b from {least} to {most}.")
    return games.FOR_POSTERIORS


CHECKERS = {
    "ucb": Checker(conventions.of_bound, "bound", in_ucb, needs_first_pulls=True),
    "thompson": Checker(conventions.of_thompson, "", in_thompson, _for_posteriors, has_dice=True),
    "epsilon_greedy": Checker(
        conventions.of_epsilon_greedy,
        "estimate",
        in_epsilon_greedy,
        lambda rule: games.FOR_EXPLORERS,
        has_dice=True,
        values=lambda rule: dict.fromkeys(("epsilon", "eps", "ε"), rule.epsilon),
        counts_every_payout=lambda rule: (rule.initial, rule.step) == (None, None),
    ),
    "explore_then_commit": Checker(
        conventions.of_explore_then_commit,
        "after the trial",
        in_explore_then_commit,
        _past_the_trial,
        values=lambda rule: {"m": rule.m},
        counts_every_payout=lambda rule: False,
    ),
    "kl_ucb": Checker(
        partial(conventions.of_bound, tolerances=(CLOSE, conventions.ROUGHLY)),
        "bound",
        in_kl_ucb,
        needs_first_pulls=True,
    ),
    "greedy": Checker(conventions.of_timeless_score, "", in_greedy, needs_first_pulls=True),
    "ucb_tuned": Checker(conventions.of_bound, "bound", needs_first_pulls=True),
    "moss": Checker(conventions.of_timeless_score, "score", needs_first_pulls=True),
    "bayes_ucb": Checker(conventions.of_posterior_bound, "quantile"),
    "softmax": Checker(
        conventions.of_softmax,
        shapes=lambda rule: games.FOR_EXPLORERS,
        has_dice=True,
        values=lambda rule: dict.fromkeys(("temperature", "tau", "τ"), rule.temperature),
    ),
    "linucb": Checker(
        conventions.of_linucb,
        "score",
        shapes=lambda rule: games.FOR_VISITORS,
        has_visitors=True,
        parts_of_score=parts_of_score,
        counts_every_payout=lambda rule: False,
        values=lambda rule: (
            dict.fromkeys(("alpha", "α"), rule.alpha) | dict.fromkeys(_RIDGE_NAMES, rule.ridge)
        ),
    ),
}
# The rules as courses usually set them.
USUAL_RULES = tuple(map(as_policy, ["ucb1", *list(CHECKERS)[1:]]))


def checkable(rule: Policy | str) -> Policy:
    """The rule. It raises an InputError if no policy can be checked against it."""
    rule = as_policy(rule)
    if rule.name not in CHECKERS:
        if rule.topic == LinUCB.topic:
            raise InputError(
                f"A policy cannot be checked against {rule.title}: its choices are random, and "
                "the check has no test of chances that depend on the visitor. Use linucb."
            )
        names = listed(["ucb1", *CHECKERS], "or")
        raise InputError(f"A policy cannot be checked against {rule.title}. Use {names}.")
    CHECKERS[rule.name].shapes(rule)
    return rule


def offered_values(rule: Policy, policy: OwnPolicy) -> OwnPolicy:
    """The policy, with the rule's values for any of its parameters that would have none."""
    return policy.offering(CHECKERS[rule.name].values(rule))
