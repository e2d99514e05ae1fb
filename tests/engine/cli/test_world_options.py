import json

import pytest

from bandit_engine.cli.main import main

SMALL = ["--means", "1", "0", "--rounds", "4", "--runs", "2", "--policy", "even_split", "--json"]


@pytest.mark.parametrize("words", [["3", "0", "0.5"], ["3:", "0", "0,5"], ["3: 0 50%"]])
def test_a_change_may_be_written_as_in_the_form(words, capsys):
    assert main([*SMALL, "--change", *words]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["regret"] == 1.5


def test_a_sigma_that_would_do_nothing_is_refused(capsys):
    with pytest.raises(SystemExit):
        main([*SMALL, "--sigma", "2"])
    assert "--sigma: This needs --payout gaussian" in capsys.readouterr().err
