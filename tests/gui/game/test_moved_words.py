"""Words that hold only for some games stay out of the others."""

import re

import pytest

from tests.gui import parts
from tests.gui.play.test_watch import go_to
from tests.tours import toured

CHANGE = "--means 0.7 0.5 --change 21 0.3 0.5 --rounds 40"
ASSUMING = re.compile(r"95%|confidence|gap ×|gap [\d.]+ ×|mean ×", re.IGNORECASE)


@pytest.mark.parametrize(
    "policy", toured(["greedy", "ucb", "kl_ucb", "elimination", "even_split"], "greedy", "ucb")
)
def test_where_means_move_nothing_claims_confidence(launch, policy):
    user = launch(f"--mode watch {CHANGE} --policy {policy}")
    user.press("End")
    user.click("Realised")
    said = user.all_words()
    user.press("T")
    assert not ASSUMING.findall(said + user.all_words())
    is_its_own = policy not in ("greedy", "even_split")
    assert ("as if the means were fixed" in said) == is_its_own
    assert ("interval from" in parts.numbers(user, "the machines")) == is_its_own


def test_fixed_means_keep_their_interval(launch):
    assert "95% interval" in launch("--mode watch --means 0.7 0.5 --policy greedy").all_words()


def test_replayed_rows_get_no_interval(launch, tmp_path):
    (tmp_path / "rows.csv").write_text("Old,New\n" + "0,1\n" * 10 + "1,0\n" * 10)
    user = launch(f"--data {tmp_path / 'rows.csv'} --replay")
    user.press(*"1111111111", "T")
    assert "paid 10 in 10 rounds" in user.all_words()
    assert not re.search(r"95%|interval \d", user.all_words())


def test_the_summary_knows_of_a_change_with_the_truth_hidden(launch):
    user = launch("--means 1 0 --change 3 0 1 --rounds 4")
    assert "which may change" in user.all_words()
    user.press(*"1111")
    assert "each round's best machine pays 4.0" in user.all_words()


def test_a_machine_that_is_best_now_keeps_its_earlier_regret(launch):
    user = launch("--means 1 0 --change 3 0 1 --rounds 4")
    user.press(*"2222", "T")
    [(picture, _)] = parts.belief_rows(user)
    assert picture.word("best now").text == "best now, 2.0 regret"


def test_averages_that_differ_only_by_rounding_are_both_best(launch, tmp_path):
    (tmp_path / "equal.csv").write_text("A,B\n0.1,0.3\n0.2,0\n")
    user = launch(f"--data {tmp_path / 'equal.csv'}")
    user.press("T")
    [(picture, _)] = parts.belief_rows(user)
    assert [word.text for word in picture.words].count("best machine") == 2


def test_a_running_estimate_is_not_passed_off_as_a_bonus(launch):
    user = launch("--mode watch --means 0.7 0.5 --policy epsilon_greedy:step=0.5")
    go_to(user, 12)
    user.press("P")
    assert "bonus" not in user.all_words()
    assert parts.followed(user).belief.score_name == "estimate"


OWN = """
class Mine:
    def __init__(self, n_arms):
        {}

    def select_arm(self):
        return 0

    def update(self, arm, reward):
        pass
"""


@pytest.mark.parametrize(
    ("line", "title", "scores"),
    [
        ("self.scores = [7.0, 3.0]", "What mine.py believes", {"7.000", "3.000"}),
        ("pass", "What the pulls of mine.py say", {"1.000"}),
    ],
)
def test_the_apps_averages_are_never_an_own_policys_belief(launch, tmp_path, line, title, scores):
    def figures():
        [(picture, _)] = parts.belief_rows(user)
        return {word.text for word in picture.words if re.fullmatch(r"\d\.\d{3}", word.text)}

    (tmp_path / "mine.py").write_text(OWN.format(line))
    user = launch(f"--mode watch --means 1 1 --rounds 9 --policy {tmp_path / 'mine.py'}")
    user.wait_until(lambda: "mine.py" in user.scores())
    go_to(user, 8)
    assert (user.play.machines_panel.legend.title.text(), figures()) == (title, scores)
    user.press("End")
    assert figures() == set()
    assert "No scores" in user.all_words()
