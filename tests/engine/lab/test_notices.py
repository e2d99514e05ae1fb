"""No classic's notice goes unchecked. The checks themselves run in benchmarks/long_results.py."""

from dataclasses import replace

import pytest

from bandit_engine import classics, read_experiment
from benchmarks import classic_notices
from benchmarks.classic_notices import CLAIMS


@pytest.mark.parametrize("name", sorted({*classics(), *CLAIMS}))
def test_the_checked_claims_are_the_notice_word_for_word(name):
    notice = read_experiment(classics()[name]).notice
    assert notice and " ".join(CLAIMS[name]) == notice


@pytest.mark.parametrize(("policy", "holds"), [("greedy", True), ("thompson", False)])
def test_the_checks_tell_a_true_notice_from_a_false_one(monkeypatch, policy, holds):
    name = "greedy-gets-stuck"
    found = replace(read_experiment(classics()[name]), policies=(policy,)).run()
    monkeypatch.setattr(classic_notices, "results", lambda name: list(found.values()))
    assert [check(name) for check in CLAIMS[name].values()] == [holds] * 3
