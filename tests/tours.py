"""Splits the cases of an exhaustive test between the quick suite and the tours."""

from inspect import signature

import pytest
from hypothesis import given, settings

# One of each family, for a quick sample of a test of every policy.
TYPICAL_POLICIES = ("ucb", "thompson", "epsilon_greedy", "exp3", "successive_rejects", "linucb")


def first_of_each(cases, kind):
    """As `toured`, with the first case of each kind in the quick suite."""
    cases = list(cases)
    return toured(cases, *{kind(each): each for each in reversed(cases)}.values())


def toured(cases, *quick):
    """Parameters for `cases`, of which all but the `quick` ones run only with `-m tour`.

    If none is named, the first is the quick one.
    """
    cases = list(cases)
    quick = quick or [cases[0]]
    assert all(each in cases for each in quick)
    return [
        pytest.param(
            *each if isinstance(each, tuple) else [each],
            marks=[] if each in quick else pytest.mark.tour,
        )
        for each in cases
    ]


def given_toured(*strategies, quick, tour):
    """As Hypothesis's `given`, with so many examples in the quick suite and so many in a tour."""

    def decorate(check):
        names = list(signature(check).parameters)[: -len(strategies)]

        @pytest.mark.parametrize("examples", toured([quick, tour]))
        def test(request, examples):
            fixtures = {name: request.getfixturevalue(name) for name in names}
            settings(max_examples=examples)(given(*strategies)(check))(**fixtures)

        return test

    return decorate
