"""Checks a student's policy against a rule, by its choices and never by its regret."""

from dataclasses import replace
from functools import cache, partial

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.checking.conventions import Convention, habits
from bandit_engine.checking.differences import difference_of
from bandit_engine.checking.examinee import SECONDS, Examinee
from bandit_engine.checking.expectations import Expectation
from bandit_engine.checking.games import games_of
from bandit_engine.checking.hint_kinds import Hint, HintKind, has_kind
from bandit_engine.checking.hints import hints_for
from bandit_engine.checking.histories import PullHistory, histories_of
from bandit_engine.checking.names import rule_called
from bandit_engine.checking.rules import CHECKERS, checkable, offered_values
from bandit_engine.checking.significance import Surprise, surprise_of
from bandit_engine.checking.verdicts import Check
from bandit_engine.own.code import OwnCode
from bandit_engine.own.given import GivenPolicy, given_policy
from bandit_engine.own.isolation import isolated
from bandit_engine.own.questions import questions_about
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own
from bandit_engine.processes.tracking import OnProgress

USUAL_SEED = 1  # So that a mended file meets the same games.
_STAGES = 4  # The games are played again, on new machines, while the evidence is in doubt.
_IN_DOUBT = 0.0  # A log-likelihood ratio.
_FEWEST_CHOICES = 900
_PATIENCE = 10  # Seconds for one answer.
_ROUNDS_GIVEN = "It was given t from"
_MEMORY = 300_000_000  # For the judging itself.

Reading = tuple[Convention, list[Expectation], Surprise]


def check_policy(
    rule: Policy | str,
    policy: GivenPolicy,
    *,
    seed: int = USUAL_SEED,
    progress: OnProgress | None = None,
    in_a_crowd: bool = False,
) -> Check:
    """Play a student's policy, and judge each choice by what `rule` does after the same pulls.

    Args:
        rule: A built-in policy, such as "ucb1" or "epsilon_greedy:epsilon=0.2".
        policy: Your class, or its file. If its code fails, the result holds the error.
        seed: Fixes the games, and the policy's random numbers.
        progress: Called often, with a number of pulls. An error from it ends the check.
        in_a_crowd: Whether it is one of many, so that what it prints is dropped.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from bandit_engine import read_own_policy
    >>> source = '''class First:
    ...     def __init__(self, n_arms): pass
    ...     def select_arm(self): return 0
    ...     def update(self, arm, reward): pass
    ... '''
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mine.py").write_text(source, "utf-8")
    ...     check = check_policy("ucb1", read_own_policy(Path(folder, "mine.py")))
    >>> check.agrees, check.round
    (False, 2)
    """
    rule, policy = checkable(rule), given_policy(policy)
    if not is_own(policy):
        raise checks.refusal("policy", "your own class, or the path of its file", policy)
    policy = offered_values(rule, policy.with_no_class_assumed())
    # If it has several, the one that is named after the rule is suggested first.
    classes = sorted(policy.classes, key=lambda name: rule_called(name) != rule.name)
    policy = replace(policy, classes=tuple(classes))
    work = partial(_judge, rule, policy, limits.SEED.check(seed))
    try:
        check = isolated(
            policy, work, progress, _PATIENCE, in_a_crowd=in_a_crowd, spare_memory=_MEMORY
        )
    except InputError as error:
        return Check(policy, rule, False, error=error)
    return replace(check, policy=policy, rule=rule)


def _judge(rule: Policy, policy: OwnPolicy, seed: int, code: OwnCode) -> Check:
    examinee, checker, played = Examinee(code), CHECKERS[rule.name], []
    shapes = checker.shapes(rule)
    if checker.has_visitors:
        shapes = examinee.playable(shapes)
    for stage in range(_STAGES):
        played += examinee.play_all(games_of(shapes, seed, stage))
        histories = histories_of(played)
        readings = _readings(rule, histories)
        convention, expectations, surprise = readings[0]
        if surprise.refutes or surprise.log_ratio < _IN_DOUBT:
            break
    choices = sum(map(len, histories))
    if surprise.refutes:
        hints, diagnosis = hints_for(rule, policy, histories, examinee)
        if code.first_round is not None and has_kind(hints, HintKind.OFF_BY_ONE):
            remedy = "that may be the cause" if policy.is_entry else "say so with first_round"
            other = f"If it counts from {1 - code.first_round}, {remedy}."
            hints += (Hint(f"{_ROUNDS_GIVEN} {code.first_round}. {other}", HintKind.ADVICE),)
        every = [each for _, each, _ in readings]
        shown = difference_of(rule, every, surprise, diagnosis, lambda *at: examinee.until(*at)[1])
        return Check(policy, rule, False, choices, hints=hints, difference=shown)
    if choices < _FEWEST_CHOICES:
        slow = f"{policy.label} is too slow to check: {choices:,} choices took over {SECONDS} s."
        return Check(policy, rule, False, choices, error=InputError(slow + examinee.why_slow))
    given = [] if code.first_round is None else [f"{_ROUNDS_GIVEN} {code.first_round}."]
    given += code.dialect_notes
    given += _values_given(policy)
    return Check(policy, rule, True, choices, (*convention.names, *given, *habits(expectations)))


def _values_given(policy: OwnPolicy) -> list[str]:
    offered = {key: value for key, value in policy.offered if key not in dict(policy.values)}
    return [
        f"It was given the rule's value for {question.key}, {offered[question.key]}."
        for question in questions_about(policy)
        if question.is_required and question.key in offered
    ]


def _readings(rule: Policy, histories: list[PullHistory]) -> list[Reading]:
    """The rule under its conventions, with the one to report first."""
    readings, checker = [], CHECKERS[rule.name]
    has_slip = cache(lambda: (guess := checker.diagnose(rule, histories)) and len(guess.slips) == 1)
    for convention in checker.conventions(rule):
        if convention.is_rough and has_slip():
            continue
        expectations = list(map(convention.expect, histories))
        reading = convention, expectations, surprise_of(expectations)
        if reading[2].log_ratio < _IN_DOUBT:
            return [reading]
        readings.append(reading)
    if not checker.has_dice:  # All fail. The first is the app's own, whose numbers Play shows.
        return readings
    return sorted(readings, key=lambda r: (sum(e.impossible.sum() for e in r[1]), r[2].log_ratio))
