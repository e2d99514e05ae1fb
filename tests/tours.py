"""Splits the cases of an exhaustive test between the quick suite and the tours."""

import pytest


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
