"""Splits the cases of an exhaustive test between the quick suite and the tours."""

import pytest


def first_of_each(cases, kind):
    """As `toured`, with the first case of each kind in the quick suite."""
    cases = list(cases)
    return toured(cases, *{kind(each): each for each in reversed(cases)}.values())


def toured(cases, *quick):
    """Parameters for `cases`, of which all but the `quick` ones run only with `-m tour`."""
    cases = list(cases)
    assert quick and all(each in cases for each in quick)
    return [
        pytest.param(
            *each if isinstance(each, tuple) else [each],
            marks=[] if each in quick else pytest.mark.tour,
        )
        for each in cases
    ]
