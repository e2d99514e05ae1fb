"""What the lessons say in words, asserted on their own runs."""

import itertools
import math
import tomllib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from bandit_engine import read_own_policy, simulate, what_if
from bandit_engine.base.resources import RESOURCES
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.figure_styles import with_margin
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import catch_up, with_posterior
from bandit_engine.lessons.states import ExperimentState, GameState
from bandit_engine.lessons.stopping import (
    peeking_curves,
    shortcut_curves,
    shortcut_ratio,
    stopping_chances,
)
from bandit_engine.play.game import Game
from bandit_engine.play.presets import presets
from bandit_engine.policies import UCB, as_policy
from bandit_engine.proof import FAILURES, Proof
from bandit_engine.teach.prediction import PredictionQuestion


@cache
def scene(lesson, name):
    return next(s.scene for s in read_lesson(find_lesson(lesson)).steps if s.scene.name == name)


def played(lesson, name, rounds=None, **changes):
    game = Game(replace(scene(lesson, name).setup, **changes))
    game.seek(rounds or game.setup.rounds)
    return game


def pulls(game):
    choices = game.players[0].choices[: game.round]
    return np.bincount(choices, minlength=len(game.env)).tolist()


def results(lesson, name, *policies, **changes):
    if policies:
        changes["policies"] = tuple(map(as_policy, policies))
    return list(replace(scene(lesson, name).experiment, **changes).run().values())


def at(result, rounds):
    return np.interp(rounds, result.curves.rounds, result.curves.regret.mean)


def clearly_less(one, other):
    return one.regret + 3 * math.hypot(one.regret_se, other.regret_se) < other.regret


def test_explore_ucb_ranks_the_machines_and_keeps_checking():
    blind, game = scene("explore", "blind").setup, played("explore", "long game")
    assert sorted(game.env.means_at(0)) == sorted(blind.world.means)
    assert tuple(game.env.means_at(0).tolist()) != tuple(Game(blind).env.means_at(0).tolist())
    assert (
        np.argsort(pulls(game)).tolist()
        == np.argsort(tuple(game.env.means_at(0).tolist())).tolist()
    )
    assert np.argsort(pulls(game)).tolist() == [2, 0, 3, 1]
    choices = game.players[0].choices
    assert np.bincount(choices[:40]).min() >= 5 and 0.75 < np.mean(choices[500:] == 1) < 1


def test_regret_figures_follow_the_definitions():
    game = Game(scene("regret", "open book").setup)
    for machine in [0] * 10 + [1] * 6 + [2] * 4:
        game.pull(machine)
    figures = Figures(scene("regret", "open book"), GameState(game))
    names = "regret", "cost.2", "cost.3", "gap.2", "perfect", "t", "best", "rival_won"
    assert list(map(figures.text, names)) == ["3.2", "1.2", "2.0", "0.2", "14.0", "21", "1", "…"]
    assert figures.value("realised") == pytest.approx(14 - game.players[0].rewards.sum())


def test_regret_realised_dips_below_zero_and_runs_exceed_the_mean():
    player = played("regret", "one run").players[0]
    assert np.diff(player.regret).min() >= 0 and player.realised_regret.min() < -1
    setup, experiment = scene("regret", "one run").setup, scene("regret", "many runs").experiment
    assert (setup.world, setup.agents, 60) == (experiment.machines, experiment.policies, 60)
    assert experiment.jobs == scene("regret", "how they ended").experiment.jobs
    [result] = results("regret", "how they ended")
    assert result.regret < 10 < result.regrets.max() and result.regret_se < result.regret_sd / 30


def test_greedy_runs_fall_into_two_heaps():
    assert pulls(played("greedy", "a good run"))[1] >= 90
    many = scene("greedy", "many runs")
    found = many.experiment.run()
    stuck = Figures(many, ExperimentState(many.experiment, found)).value("stuck.1")
    # The exact share is 36.31%.
    assert stuck > 1 / 3 and abs(stuck - 0.3631) < 4 * math.sqrt(0.3631 * 0.6369 / 1000)
    [result] = found.values()
    assert result.runs == 1000 and stuck / np.mean(result.regrets < 1.05) == pytest.approx(
        2 / 3, abs=0.05
    )
    assert np.mean(abs(result.regrets - result.regret) < 1) < 0.05


def test_greedy_one_payout_causes_the_stuck_run():
    game = played("greedy", "a stuck run")
    player = game.players[0]
    assert (player.choices[:2].tolist(), player.rewards[:2].tolist()) == ([0, 1], [1, 0])
    assert pulls(game) == [99, 1]
    what_if.change_payout(game, 0, 2, 1)
    game.seek(100)
    assert pulls(game)[1] >= 90


@pytest.mark.tour
def test_greedy_epsilon_cures_at_a_steady_price():
    tried = [f"epsilon_greedy:epsilon={epsilon}" for epsilon in (0.01, 0.1, 1)]
    greedy, little, some, only = results("greedy", "epsilon", "greedy", *tried)
    assert some.regret <= 20 < little.regret
    assert np.mean(some.regrets >= 90) < np.mean(greedy.regrets >= 90) / 5
    assert clearly_less(greedy, only)
    long, fading = results("greedy", "for ever", "epsilon_greedy", "epsilon_greedy:decay=100")
    assert long.job in scene("greedy", "for ever").experiment.jobs and clearly_less(fading, long)
    assert np.diff(at(fading, [8000, 10000])) < 2
    assert np.diff(at(long, [6000, 8000, 10000])) == pytest.approx(10, abs=1)


def test_confidence_intervals_cover_as_the_binomial_says():
    start = scene("confidence", "experiment").coverage
    assert start.radius == pytest.approx(math.sqrt(math.log(10) / 40))
    assert replace(start, samples=80).radius == pytest.approx(start.radius / 2)
    wins = np.arange(21)
    exact = stats.binom.pmf(wins, 20, 0.6)[abs(wins / 20 - 0.6) > start.radius].sum()
    for repeats in (1000, 2000):
        rate = start.repeated(repeats).missed.mean()
        assert abs(rate - exact) < 4 * math.sqrt(exact / repeats) and rate < start.delta / 3
    assert start.repeated(100).missed.sum() > 1
    longer = replace(start, samples=200).repeated(100)
    assert longer.averages.std() < start.repeated(100).averages.std() / 2
    assert np.array_equal(start.repeated(1).repeated(99).averages, start.repeated(100).averages)


@pytest.mark.parametrize("both_sides", [False, True])
def test_stopping_chances_match_every_sequence_of_twelve_tosses(both_sides):
    radii = np.sqrt(0.7 / np.arange(1, 13))
    errors = np.cumsum(list(itertools.product((0, 1), repeat=12)), axis=1) / np.arange(1, 13) - 0.5
    outside = (abs(errors) if both_sides else errors) > radii
    expected = np.logical_or.accumulate(outside, axis=1).mean(axis=0)
    assert expected[-1] > 0
    assert stopping_chances(radii, both_sides=both_sides) == pytest.approx(expected)


def test_confidence_ln_t_keeps_the_risk_small():
    looks = scene("confidence", "looking again")
    fixed, growing = peeking_curves(looks.alpha, looks.delta, 10_000).curves
    assert fixed[-1] > 2 * looks.delta and 0 < growing[-1] < 0.0005
    assert math.sqrt(looks.alpha * math.log(10_000) / math.log(2 / looks.delta)) == pytest.approx(
        3.5, abs=0.05
    )
    # The coin's risks, each for a count fixed in advance, bound its chance of a miss so far.
    assert (growing <= np.cumsum(2 * np.arange(2.0, 10_002) ** -looks.alpha)).all()
    assert looks.alpha > 2


def test_confidence_the_unlucky_machine_gets_a_second_chance():
    game, radii = played("confidence", "a bad start", 16), []
    player = game.players[0]
    assert pulls(game)[1] == 5 and player.rewards[:16][player.choices[:16] == 1].sum() == 0
    while pulls(game)[1] == 5:
        radii.append(Figures(scene("confidence", "a bad start"), GameState(game)).value("radius.2"))
        game.seek(game.round + 1)
    assert radii == pytest.approx([math.sqrt(3 * math.log(t) / 10) for t in range(17, 26)])
    game.seek(100)
    assert pulls(game)[1] > 55


def test_ucb_scores_close_up_and_pulls_follow_the_means():
    def spread(rounds):
        return np.ptp(played("ucb", "short", rounds).snapshot().followed.belief.scores)

    assert spread(40) < np.mean([spread(rounds) for rounds in range(3, 9)])
    game = played("ucb", "long")
    assert pulls(game) == sorted(pulls(game))
    regret = game.players[0].regret
    assert 0 < regret[2000] - regret[1000] < regret[1000] / 2


def test_ucb_little_optimism_risks_disaster():
    tried = [f"ucb:alpha={alpha}" for alpha in (3, 0.5, 0.1, 0.05)]
    usual, moderate, *small = results("ucb", "alpha", *tried)
    assert clearly_less(moderate, usual)
    for each in small:
        assert np.median(each.regrets) < 5 and each.regrets.max() > 2 * usual.regrets.max()


def test_proof_no_interval_fails_on_the_run_until_alpha_is_lowered():
    game = played("proof", "run")
    player, means = game.players[0], np.array(tuple(game.env.means_at(0).tolist()))
    assert means.argmax() == 0 and player.regret[1000] - player.regret[500] < player.regret[500] / 2
    for rounds in range(3, 1001):
        seen = player.evidence_after(rounds)
        assert (abs(seen.averages[:, 0] - means) <= seen.radii(3)[:, 0]).all()
    assert Proof(player).thresholds[2] == pytest.approx(165.8, abs=0.05)
    for alpha in (0.2, 0.15, 0.1, 0.07, 0.05):
        proof = Proof(played("proof", "run", agents=(UCB(alpha=alpha),)).players[0])
        view = proof.view(1000, 1000)
        assert np.isin(view.tags, FAILURES).sum() > 1
        assert all(view.counts[machine].sum() <= view.allowed(machine) for machine in (1, 2))


def test_proof_the_shortcut_fails_by_the_known_ratios():
    known = {(2, 100): 0.64, (2, 1000): 2.02, (2, 10_000): 4.28, (3, 1000): 1.67, (3, 10_000): 4.21}
    assert {key: round(shortcut_ratio(*key), 2) for key in known} == known
    found = shortcut_curves(scene("proof", "shortcut").alpha, 10_000)
    [ratios] = found.curves
    assert ratios[found.x <= 100].max() < 1 and (np.diff(ratios[2:]) > 0).all()


def test_proof_the_sums_and_the_bound_hold():
    t = np.arange(1.0, 1e5)
    for alpha in (2.5, 2.99, 3, 4):
        assert 2 * (t[1:] ** (1 - alpha)).sum() <= 2 / (alpha - 2)
        assert 2 * (t**-alpha).sum() <= 2 * alpha / (alpha - 1)
        assert (alpha / (alpha - 2) <= 2 * alpha / (alpha - 1)) == (alpha >= 3)
    [result] = results("proof", "many runs")
    assert result.bound == pytest.approx(6 * math.log(1000) * (1 / 0.3 + 1 / 0.5) + 3 * 0.8)
    assert 4 * result.regret < result.bound


def test_thompson_the_posterior_counts_wins_and_losses():
    game = Game(scene("thompson", "by hand").setup)
    catch_up(game, 30)
    wins = game.players[0].rewards[:30:3].sum()
    posterior = with_posterior(game.snapshot(), game.players[0]).followed.belief.posterior
    assert (posterior.a[0], posterior.b[0]) == (1 + wins, 11 - wins)


def test_thompson_draws_match_the_chances_and_find_the_best():
    game = played("thompson", "run", 20)
    player = game.players[0]
    question = PredictionQuestion(player, player.move(player.evidence_after(20), 20))
    question.redraw(10_000)
    assert question.redraw_wins / 10_000 == pytest.approx(question.chances, abs=0.01)
    assert question.chances.argmax() != 2
    assert game.snapshot().followed.belief.posterior.sd.argmax() == 2
    game.seek(500)
    assert pulls(game)[2] > 400 and game.snapshot().followed.belief.posterior.sd.argmin() == 2


@pytest.mark.tour
def test_thompson_a_confident_wrong_prior_gets_stuck():
    game = played("thompson", "gloomy run")
    prior = game.players[0].policy
    assert stats.beta.sf(0.1, prior.a, prior.b) < 1e-4
    believed = game.snapshot().followed.belief.estimates
    assert pulls(game)[0] > 280 and believed[1:].max() < 0.03 < believed[0] < 0.4
    flat, *gloomy = results("thompson", "priors", "thompson", "thompson:b=50", "thompson:b=100")
    for each in gloomy:
        # One heap for each machine that a run can settle on: regrets of 0, 100 and 150.
        heaps = [np.mean(abs(each.regrets - regret) < 15) for regret in (0, 100, 150)]
        assert min(heaps) > 0.1 and sum(heaps) > 0.8 and clearly_less(flat, each)


@pytest.mark.tour
def test_compare_linear_against_logarithmic():
    steady, ucb = results("compare", "two shapes")
    assert np.diff(at(steady, [4000, 7000, 10000])) == pytest.approx(30, rel=0.1)
    first, second = np.diff(at(ucb, [100, 1000, 10000]))
    assert second == pytest.approx(first, rel=0.15) and clearly_less(ucb, steady)
    assert scene("compare", "UCB alone").experiment.jobs == (ucb.job,)


@pytest.mark.tour
def test_compare_thompson_runs_below_the_lai_robbins_line():
    limit = scene("compare", "limit")
    assert limit.experiment.jobs == scene("compare", "limit, drawn").experiment.jobs
    slope = 0.3 / stats.entropy([0.4, 0.6], [0.7, 0.3])
    assert Figures(limit, ExperimentState(limit.experiment)).value("slope") == pytest.approx(slope)
    [result] = results("compare", "limit")
    assert result.regret + 6 * result.regret_se < slope * math.log(10_000)


@pytest.mark.tour
def test_compare_the_horizon_picks_the_winner():
    assert clearly_less(*results("compare", "race", rounds=1000))
    steady, ucb = results("compare", "race", rounds=10_000)
    assert clearly_less(ucb, steady) and at(steady, 2000) < at(ucb, 2000)
    [greedy] = results("compare", "everyone", "greedy")
    assert np.mean(greedy.regrets < 5) > 0.3 and np.mean(greedy.regrets > 150) > 0.3


@pytest.mark.tour
def test_compare_quotes_no_figure_or_order_beyond_its_error():
    everyone = scene("compare", "everyone")
    for rounds, known in ((100, {1: 11.50, 4: 12.03}), (1000, {1: 93.3})):
        experiment = replace(everyone.experiment, rounds=rounds)
        figures = Figures(everyone, ExperimentState(experiment, experiment.run()))
        for policy, regret in known.items():
            mean, error = map(float, figures.text(f"regret.{policy}").split(" ± "))
            assert abs(mean - regret) <= 2 * error < regret / 10
        assert (figures.value("regret.1") < figures.value("regret.4")) == (rounds == 100)


@pytest.mark.parametrize(
    ("mean", "margin", "shown"),
    [
        (96.07, 8.68, "96 ± 9"),
        (935.25, 87.4, "940 ± 90"),
        (1242.4, 13.2, "1,242 ± 13"),
        (11.59, 0.82, "11.6 ± 0.8"),
        (7.243, 0.121, "7.24 ± 0.12"),
        (24.4551, 0.0021, "24.455 ± 0.002"),
    ],
)
def test_a_mean_has_no_more_digits_than_its_error_allows(mean, margin, shown):
    assert with_margin(mean, margin) == shown


def test_ucb_the_worked_score_adds_up():
    figures = Figures(scene("ucb", "short"), GameState(played("ucb", "short", 19)))
    names = "t", "wins.2", "pulls.2", "radius.2", "upper.2"
    t, wins, pulls, bonus, score = (float(figures.text(name)) for name in names)
    by_hand = math.sqrt(3 * math.log(t) / (2 * pulls))
    assert (bonus, score) == (round(by_hand, 2), round(wins / pulls + by_hand, 2))
    assert bonus > score / 3


def test_ucb_each_foreseen_slip_gives_its_number_on_the_lessons_run():
    [step] = [s for s in read_lesson(find_lesson("ucb")).steps if s.title == "Work out a score"]
    t, n = step.round + 1, pulls(played("ucb", step.scene.name, step.round))[1]
    by_hand = {
        "under the square root": 3 * math.log(t) / (2 * n),
        "base 10": math.sqrt(3 * math.log10(t) / (2 * n)),
        "base 2": math.sqrt(3 * math.log2(t) / (2 * n)),
        "The 2 under the line": math.sqrt(3 * math.log(t) / n),
        "UCB1": math.sqrt(2 * math.log(t) / n),
        "Multiply": math.sqrt(math.log(t) / (2 * n)),
    }
    table = tomllib.loads(find_lesson("ucb").read_text("utf-8"))
    [mistakes] = [s["question"]["mistakes"] for s in table["steps"] if s["title"] == step.title]
    fixed = [each for each in mistakes if not isinstance(each["answer"], str)]
    for mistake, (words, number) in zip(fixed, by_hand.items(), strict=True):
        assert words in mistake["why_not"] and mistake["answer"] == round(number, 3)


def test_presets_a_few_pulls_find_the_easy_best_and_rare_wins_keep_intervals_wide():
    machines = {preset.title: preset for preset in presets()}
    easy, rare = machines["An easy one"], machines["Rare wins"]
    [trial] = simulate(easy.means, ["explore_then_commit:m=5"], rounds=100, runs=1000, seed=1)
    assert np.mean(trial.regrets < 6) > 0.8
    [ucb] = simulate(rare.means, ["ucb"], rounds=rare.rounds, runs=32, seed=1)
    assert (2 * np.sqrt(3 * math.log(rare.rounds) / (2 * ucb.pulls)) > np.ptp(rare.means)).all()


def test_the_homeworks_template_beats_ucb_over_1000_rounds():
    template = read_own_policy(RESOURCES / "policy_template.py")
    own, ucb = simulate([0.9, 0.8, 0.7], [template, "ucb"], rounds=1000, runs=64, seed=1)
    assert clearly_less(own, ucb)
