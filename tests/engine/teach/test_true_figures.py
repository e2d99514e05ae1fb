"""Figures that a screen shows are the ones that it claims to show."""

import itertools
import math
import re

import numpy as np
import pytest
from scipy import integrate, stats

from bandit_engine import UCB, Game, Machines, read_own_policy, simulate
from bandit_engine.base.wording import keeping_floor, worked_product
from bandit_engine.blocks import Job
from bandit_engine.lab import bands
from bandit_engine.play.duel import comparison_scores, duel_result
from bandit_engine.policies import MOSS, BayesOptimal, Exp3, Greedy, UCBTuned
from bandit_engine.proof import Proof
from bandit_engine.rounds.curves import Moments
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.review import review
from bandit_engine.world.environment import Environment
from bandit_engine.world.payouts import PAYOUTS
from tests.tours import first_of_each


def resigned_duel(policy, means, pulls):
    game = Game(Setup(Mode.DUEL, Machines(means), (policy,), 1000, 1))
    for machine in pulls:
        game.pull(machine)
    game.resign()
    return duel_result(game)


def test_a_resigned_duel_is_compared_with_the_opponent_that_was_played():
    result = resigned_duel(Exp3(), [0.2, 0.5, 0.9], [0, 1, 2] * 10)
    regrets = comparison_scores(result.jobs[0], result.rounds)
    # Tuned for 30 rounds, it would have 6.89.
    assert regrets.mean() == pytest.approx(10.11, abs=4 * regrets.std() / math.sqrt(500))


def test_an_own_opponent_is_cut_at_the_resignation_too(tmp_path):
    (path := tmp_path / "late.py").write_text(
        "import numpy as np\n"
        "from bandit_engine import Policy\n"
        "class Late(Policy):\n"
        "    def scores(self, seen, draws):\n"
        "        return np.zeros(seen.pulls.shape) + (\n"
        "            -seen.averages if seen.setting.rounds == 12 else seen.averages)\n"
    )
    own = Job(Machines([0, 1]), read_own_policy(path), 12, 1)
    assert comparison_scores(own, 5).tolist() == [4] * 1000


def test_the_review_averages_over_every_fall_of_the_coins():
    choices, rewards = np.array([0, 1, 0, 1, 0]), np.array([0.3, 0.9, 0.6, 0.2, 0.5])
    expected = 0
    for coins in itertools.product((0, 1), repeat=4):
        weight = np.where(coins, rewards[:4], 1 - rewards[:4]).prod()
        first, second = (stats.beta(1 + s, 3 - s) for s in (sum(coins[::2]), sum(coins[1::2])))
        x = np.linspace(0, 1, 201)
        expected += weight * integrate.simpson(first.pdf(x) * second.cdf(x), x=x)
    for seed in (1, 2):
        chances = review(
            Environment(Machines([0.4, 0.6], "beta"), seed, 0, len(choices)), choices, rewards
        ).thompson_chances
        assert chances[4] == pytest.approx([expected, 1 - expected], abs=1e-4)


def test_the_review_of_a_duel_with_beta_payouts():
    game = Game(Setup(Mode.DUEL, Machines([0.35, 0.5, 0.6, 0.7], "beta"), (UCB(),), 20, 1))
    for machine in [0, 1, 2, 3] * 5:
        game.pull(machine)
    person = game.players[0]
    done = review(game.env, person.choices[:20], person.rewards[:20])
    assert done.thompson_chances[17] == pytest.approx([0.15, 0.27, 0.14, 0.45], abs=0.01)


@pytest.mark.parametrize("runs", [32, 128, 500, 1000])
@pytest.mark.parametrize("stuck", [0.0005, 0.002, 0.03, 0.3])
def test_the_band_holds_the_mean_when_stuck_runs_carry_it(runs, stuck):
    dice = np.random.default_rng(1)
    regrets = np.where(dice.random((1000, runs)) < stuck, 1000, dice.exponential(10, (1000, runs)))
    low, high = bands.band(Moments.of(regrets), 0, 1000)
    mean = 1000 * stuck + 10 * (1 - stuck)
    assert np.mean((low <= mean) & (mean <= high)) >= 0.95 - 3 * 0.007


def test_no_stuck_run_yet_is_no_ground_for_a_narrow_band():
    simulation = simulate(
        [0.9, 0.5], ["explore_then_commit:m=20", "ucb"], rounds=2000, runs=32, seed=2
    )
    committed, ucb = simulation
    assert committed.regret_se == 0 and bands.too_few_runs(committed)
    assert committed.regret_range[1] == pytest.approx(8 + 3 * 792 / 33)
    assert "explore_then_commit:m=20: rare, costly runs" in str(simulation)
    assert not bands.too_few_runs(ucb)


def test_ucb_keeps_a_narrow_band_even_on_far_apart_machines():
    [ucb] = simulate([0.9, 0.1], ["ucb"], rounds=1000, runs=1000, seed=1)
    low, high = ucb.regret_range
    assert 0.95 * ucb.regret < low < ucb.regret < high < 1.05 * ucb.regret


def evaluated(tex):
    tex = re.sub(r"\\ln «(\d+)»", r"*log(\1)", tex).replace("» (", "»*(")
    tex = re.sub(r"[«»,]", "", tex).replace("−", "-").replace(r"\cdot", "*")
    tex = re.sub(r"\\frac{([^{}]*)}{([^{}]*)}", r"(\1)/(\2)", tex)
    return eval(re.sub(r"\\sqrt{(.*)}", r"sqrt(\1)", tex), vars(math).copy())


@pytest.mark.parametrize(
    ("policy", "payout"),
    first_of_each(
        [
            *itertools.product([Greedy, UCB, MOSS], PAYOUTS),
            (UCBTuned, "beta"),
            (BayesOptimal, "bernoulli"),
        ],
        lambda case: case[0],
    ),
)
def test_a_working_gives_its_result_or_says_about(policy, payout):
    game = Game(Setup(Mode.WATCH, Machines([0.4, 0.6], payout), (policy(),), 100, 1))
    for cursor in range(2, 100):
        game.seek(cursor)
        *_, terms, sign, result = re.split(
            r"(=|\\approx)", "=" + game.snapshot().followed.explanation.formula
        )
        allowed = 1e-9 if sign == "=" else 0.06 if policy is BayesOptimal else 0.002
        assert evaluated(terms) == pytest.approx(evaluated(result), abs=allowed)


def test_products_and_thresholds_are_not_rounded_into_untruth():
    assert worked_product(0.9 - 0.7, 7, 1) == "0.2 × 7 = 1.4"
    assert worked_product(0.125, 3, 2) == "0.125 × 3 ≈ 0.38"
    assert (keeping_floor(45.97), keeping_floor(45.31)) == ("45.97", "45.3")


def test_the_proof_claims_only_the_two_sides_that_it_checks():
    game = Game(Setup(Mode.WATCH, Machines([0, 1]), (UCB(),), 100, 1))
    game.seek(100)
    views = [Proof(game.players[0]).view(cursor, 100) for cursor in range(100)]
    few = [view.sentence for view in views if "too few" in view.sentence]
    assert few and all("LB and UB hold" in sentence for sentence in few)
    assert all(view.holds for view in views)
