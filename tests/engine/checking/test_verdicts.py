"""The checker on right and wrong homework."""

import math

import numpy as np
import pytest

from bandit_engine import UCB, Game, InputError, Machines, check_policy, read_own_policy
from bandit_engine.base.resources import RESOURCES
from bandit_engine.checking.hint_kinds import HintKind
from bandit_engine.checking.rules import checkable
from bandit_engine.policies import as_policy
from bandit_engine.setups import Mode, Setup
from benchmarks.homework import homework
from tests.tours import toured

FILES = {str(each): each for each in homework()}


@pytest.fixture
def check(tmp_path):
    def of(name, *edit):
        source = FILES[name].source
        (path := tmp_path / "mine.py").write_text(
            source.replace(*edit) if edit else source, "utf-8"
        )
        return check_policy(FILES[name].rule, read_own_policy(path), in_a_crowd=True)

    return of


HONEST = [
    ("ucb1: 1.414", ["the round less 1", "from the first to the last"]),
    ("ucb1: lots", ["the round being played", "an order of its own", "any of the tied"]),
    ("ucb1: last first", ["Ties go to the highest-numbered"]),
    ("kl_ucb: 7 halvings", ["about 0.01"]),
    ("thompson: arrays", ["the prior"]),
    ("thompson: first pulls", ["one pull of each"]),
    ("epsilon_greedy: any best", ["estimate is 0.", "any of the tied"]),
    ("epsilon_greedy: from 5", ["counts as the best"]),
    ("explore_then_commit: in blocks", ["lowest-numbered"]),
    ("ucb_tuned: tuned", []),
    ("moss: MOSS", []),
    ("bayes_ucb: quantiles", []),
    ("softmax: from 0", []),
    ("linucb: first pulls", ["one pull of each", "flat array", "α = 1"]),
    ("linucb:alpha=2,ridge=0.5: columns", ["column vector", "lambda_, 0.5"]),
]


@pytest.mark.parametrize(("name", "conventions"), toured(HONEST, HONEST[0], HONEST[4], HONEST[6]))
def test_honest_conventions_pass_and_are_named(check, name, conventions):
    found = check(name)
    assert (found.agrees, found.round, found.hint) == (True, None, None)
    assert all(words in " ".join(found.conventions) for words in conventions)


SLIPS = [
    "ucb1: log10",
    "ucb1: 2 outside",
    "ucb1: whole array",
    "ucb1: no average",
    "ucb1: t + 1",
    "ucb1: no last arm",
    "ucb1: untried is 0",
    "ucb1: Thompson",
    "kl_ucb: t + 1",
    "thompson: pulls as losses",
    "thompson: Jeffreys",
    "epsilon_greedy: 0.05",
    "epsilon_greedy: others only",
    "explore_then_commit: never commits",
    "explore_then_commit: <=",
    "explore_then_commit: 0 is false",
    "linucb: A in the bonus",
    "linucb: whole b",
    "linucb: one Arm",
    "linucb: inverted once",
    "linucb: no update, any tie",
    "linucb: always the first",
    "linucb:alpha=0.5: α under the root",
]


@pytest.mark.parametrize(
    "name",
    toured(SLIPS, "ucb1: log10", "thompson: pulls as losses"),
)
def test_a_slip_is_named(check, name):
    found = check(name)
    assert not found.agrees and not found.error and found.round >= 1
    assert len(found.hints) == 1 and FILES[name].hint in found.hint


def test_a_hint_keeps_its_kind_on_the_way_from_the_child(check):
    kinds = {"ucb1: n + 1": HintKind.OFF_BY_ONE, "ucb1: no root": HintKind.SLIP}
    assert {name: check(name).hints[0].kind for name in kinds} == kinds


def test_three_slips_at_once_are_all_named(check):
    starts = [hint.partition(":")[0] for hint in check("ucb1: three slips").hints]
    assert starts == ["Integer division", "No square root", "Another logarithm"]


@pytest.mark.parametrize(
    "name", toured(["ucb1: late", "kl_ucb: swapped", "epsilon_greedy: every tenth"], "ucb1: late")
)
def test_no_slip_is_named_that_the_file_does_not_have(check, name):
    assert check(name).hint.startswith("No common slip")


def test_a_failure_has_both_policies_numbers_and_its_game_can_be_played_again(check):
    found = check("ucb1: two slips")
    shown, t = found.difference, found.round
    setup = Setup(
        Mode.WATCH,
        Machines(shown.game.means),
        (found.policy,),
        shown.game.rounds,
        shown.game.seed,
        run=shown.game.run,
    )
    game = Game(setup)
    game.seek(t - 1)
    before = game.snapshot().followed.pulls.tolist()
    game.seek(t)
    assert (game.snapshot().followed.pulls - before).argmax() == shown.chosen

    pulls, wins, _ = (row.numbers for row in shown.seen)
    assert list(pulls) == before
    right = [w / n + math.sqrt(2 * math.log(t) / n) for w, n in zip(wins, pulls, strict=True)]
    lagging = [w / n + math.sqrt(2 * math.log(t - 1) / n) for w, n in zip(wins, pulls, strict=True)]
    wrong = [w / n + 2 * math.log10(t - 1) / n for w, n in zip(wins, pulls, strict=True)]
    assert shown.rule_rows[0].numbers in (pytest.approx(right), pytest.approx(lagging))
    assert {row.name: row.numbers for row in shown.own_rows}["bounds"] == pytest.approx(wrong)
    assert right[shown.chosen] < max(right) == right[shown.expected[0]]


def test_a_linucb_failure_has_the_visitor_and_both_scores(check):
    found = check("linucb: no root")
    shown, t = found.difference, found.round
    played = shown.game
    setup = Setup(Mode.WATCH, played.world, (found.policy,), t, played.seed, run=played.run)
    game = Game(setup)
    game.seek(t)
    *earlier, x = (np.array(played.visitors[kind].features) for kind in game.env.visitors)
    player = game.players[0]
    assert (tuple(x), player.choices[-1]) == (shown.features, shown.chosen)
    assert f"x = (1, {x[1]:g}".replace("-", "−") in shown.account
    a = [np.eye(len(x)) for _ in played.means]
    b = np.zeros((len(a), len(x)))
    for arm, features, reward in zip(player.choices, earlier, player.rewards, strict=False):
        a[arm] += np.outer(features, features)
        b[arm] += reward * features
    weights = np.linalg.inv(a) @ x
    estimates, variances = (weights * b).sum(axis=1), weights @ x
    right = estimates, variances**0.5, estimates + variances**0.5
    assert np.allclose([row.numbers for row in shown.rule_rows], right)
    assert np.allclose(
        {row.name: row.numbers for row in shown.own_rows}["p"], estimates + variances
    )


DOSES = "('low', 'medium', 'high')"
BY_NAME = (
    "int(np.argmax(p))",
    f"{DOSES}[np.argmax(p)]",
    "reward):",
    f"reward):\n        arm = {DOSES}.index(arm)",
)
FROM_1 = "int(np.argmax(p))", "np.argmax(p) + 1", "[arm]", "[arm - 1]"


@pytest.mark.parametrize(("edits", "words"), [(BY_NAME, "had 3 machines"), (FROM_1, "from 1")])
def test_linucb_may_call_its_arms_as_its_course_does(tmp_path, edits, words):
    source = FILES["linucb: flat"].source.replace(*edits[:2]).replace(*edits[2:])
    found = check_source(tmp_path, "linucb", source)
    assert found.agrees and words in " ".join(found.conventions)


def test_another_alpha_alone_is_said_to_be_a_choice(check):
    assert "Nothing else differs" in check("linucb: α = 0.5").hint


def test_a_class_that_takes_no_features_is_told_so(tmp_path):
    found = check_source(tmp_path, "linucb", ARRAYS)
    assert "another rule: UCB1" in found.hints[0] and "takes no features" in found.hints[1]


def test_code_that_fails_does_not_agree_and_says_where(check):
    found = check("ucb1: t", "self.counts[arm] == 0", "False")
    assert not found.agrees and "ZeroDivisionError" in found.hint and "line 19" in found.hint


@pytest.mark.parametrize("typed", ["ucb1", "UCB1", "ucb-1", " Ucb 1"])
def test_ucb1_is_a_name_for_alpha_4(typed):
    assert as_policy(typed) == UCB(alpha=4)
    assert (UCB(alpha=4).label, UCB(alpha=3).label) == ("UCB1 (α = 4)", "UCB (α = 3)")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("ucb1:alpha=2", "ucb:alpha"),
        ("exp3", "cannot be checked against Exp3"),
        ("linear_thompson", "its choices are random"),
        ("thompson:a=0.1", "from 0.5"),
        ("explore_then_commit:m=5000", "1 to 1,000"),
    ],
)
def test_a_rule_that_cannot_be_checked_is_refused(rule, words):
    with pytest.raises(InputError, match=words):
        checkable(rule)


COMMIT_BY_T = """
class ETC:
    def __init__(self, k): self.k, self.sums, self.best = k, [0] * k, None
    def select_arm(self, t):
        if t <= 10 * self.k: return t % self.k
        if self.best is None: self.best = self.sums.index(max(self.sums))
        return self.best
    def update(self, arm, reward): self.sums[arm] += reward
agent = ETC(3)
for t in range({}):
    agent.update(agent.select_arm(t), 1)
"""
SAMPLER = """
import numpy as np
shape = np.ones(2)
plt.plot(shape)
class TS:
    def __init__(self, k): self.counts = np.ones((k, 2)) * shape
    def select_arm(self): return rng.beta(self.counts[:, 1], self.counts[:, 0]).argmax()
    def update(self, x, y): self.counts[y][0] += 1 - x; self.counts[y][1] += 0 + x
for seed in range(3):
    rng = np.random.default_rng(seed)
    while True:
        TS(2).update(rng.random() < 0.5, 0)
"""


def check_source(folder, rule, source):
    (folder / "mine.py").write_text(source, "utf-8")
    return check_policy(rule, read_own_policy(folder / "mine.py"), in_a_crowd=True)


ARRAYS = """
import numpy as np
class Agent:
    def __init__(self, k): self.N, self.Q = np.zeros(k), np.zeros(k)
    def select_arm(self):
        if not self.N.all(): return self.N.argmin()
        return np.argmax(self.Q + np.sqrt(2 * np.log(self.N.sum()) / self.N))
    def update(self, arm, reward):
        self.N[arm] += 1
        self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]
"""
WHOLE = ("np.zeros(k)\n", "np.zeros(k, int)\n")


EDITS = [
    ([WHOLE, ("argmax", "argmin"), ("log", "log10")], "It pulls the lowest score"),
    ([("Q + np.sqrt(2", "Q - (1")], "the bonus is subtracted"),
    ([("log(self.N.sum())", "log(1)"), ("/ self.N[arm]", "")], "The bonus has no effect"),
    ([WHOLE, ("Q + np", "Q - np"), ("log", "log10")], "is subtracted"),
    ([("self.Q + np", "0 * self.Q + np")], "Payouts make no difference"),  # It does update.
    ([("] += (", "] = (")], "The update keeps only its step"),
    ([("- self.Q[arm]", "- self.Q[arm - 1]")], "not in self.Q, so look first at its update"),
    ([("Q + np", "Q ** 3 + np")], "self.Q held the right averages"),
]


@pytest.mark.parametrize(("edits", "words"), toured(EDITS, EDITS[0], EDITS[6]))
def test_a_hint_leads_to_a_slip_that_the_file_has(tmp_path, edits, words):
    source = ARRAYS
    for edit in edits:
        source = source.replace(*edit)
    found = check_source(tmp_path, "ucb1", source)
    assert len(found.hints) == 1 and words in found.hint
    assert "by the hint" not in str(found.difference.own_rows)  # Its own scores are there.


def test_the_starter_policy_is_told_that_its_bonus_does_not_grow(tmp_path):
    source = (RESOURCES / "policy_template.py").read_text("utf-8")
    found = check_source(tmp_path, "ucb1", source)
    assert "does not grow with t" in found.hints[0]
    assert "0.35" in found.hints[1]  # 0.5 / √n against √(2 / n).
    assert "by the hint" not in str(found.difference.own_rows)


def test_a_wrong_file_with_another_rules_name_is_sent_to_that_rule(check, tmp_path):
    source = FILES["thompson: pulls as losses"].source
    assert check_source(tmp_path, "ucb1", source).hints == (
        "It looks like another rule: its name says Thompson. If so, check it against that rule.",
    )
    assert check("ucb1: log10", "class UCB1", "class Thompson").hint.startswith("Another log")


def test_a_forgotten_self_is_pointed_out(tmp_path):
    found = check_source(tmp_path, "ucb1", ARRAYS.replace("(self.Q +", "(Q +"))
    assert "Did you mean self.Q?" in found.hint


def test_the_files_own_loop_says_whether_t_counts_from_0_or_1(tmp_path):
    from_1 = check_source(tmp_path, "explore_then_commit", COMMIT_BY_T.format("1, 99"))
    assert from_1.agrees and "It was given t from 1." in from_1.conventions
    from_0 = check_source(tmp_path, "explore_then_commit", COMMIT_BY_T.format("99"))
    assert "one round too long" in from_0.hint and "given t from 0" in from_0.hint


def test_a_stray_plot_a_demos_generator_and_unnamed_swapped_arguments_are_no_bar(tmp_path):
    found = check_source(tmp_path, "thompson", SAMPLER)
    assert found.agrees, found.hint


def test_of_several_policies_none_is_checked_until_it_is_named(tmp_path):
    source = FILES["ucb1: t"].source + FILES["thompson: lists"].source
    assert "Choose UCB1 or Thompson" in check_source(tmp_path, "ucb1", source).hint
    named = read_own_policy(tmp_path / "mine.py", "UCB1")
    assert check_policy("ucb1", named, in_a_crowd=True).agrees
