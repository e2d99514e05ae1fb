"""Each classic's notice, cut into its claims, with a check of each against the result.

A classic's claims, joined in order, are its notice word for word: tests/engine/test_notices.py
sees to that. A check is given the classic's name. long_results.py runs them all.
"""

import math
from collections import defaultdict

import numpy as np
from scipy import stats

from bandit_engine import lai_robbins
from bandit_engine.lab.simulation import simulate
from bandit_engine.world.environment import Environment
from benchmarks.classic_runs import (
    after_round,
    beats,
    experiment,
    lower,
    over_rounds,
    ratio_within,
    regret_added,
    results,
    sweeps,
    with_prompt_news,
)

CLAIMS = defaultdict(dict)


def claim(name, words):
    def register(check):
        CLAIMS[name][words] = check
        return check

    return register


def late_best(result):
    return over_rounds(result.curves.best, 901, 1000)


def ucb_ratio_within(name, other, low, high):
    return ratio_within(results(name)[0], results(other)[0], low, high)


@claim(
    "auer-ten-far",
    "Each worse machine must be ruled out on its own, so UCB1's regret is about nine times what "
    "one such rival costs.",
)
def nine_rivals_cost_nine_times_one(name):
    return ucb_ratio_within(name, "auer-two-far", 8, 10)


@claim("auer-ten-near", "A smaller gap makes each mistake cheaper but far more frequent:")
def mistakes_are_more_frequent(name):
    return results(name)[0].pulls[1:].sum() > 5 * results("auer-ten-far")[0].pulls[1:].sum()


@claim("auer-ten-near", "UCB1's regret is more than twice that against nine at 0.6.")
def near_rivals_cost_twice_as_much(name):
    return ucb_ratio_within(name, "auer-ten-far", 2, 3)


@claim(
    "auer-two-far",
    "In log time UCB1's regret is nearly a straight line from round 1,000: it grows like ln t.",
)
def each_decade_adds_the_same(name):
    first, second = regret_added(results(name)[0], 1000, 10_000, 100_000)
    return abs(second / first - 1) < 0.2


@claim("auer-two-near", "UCB-Tuned's bonus is at most about a third of UCB1's,")
def tuned_bonus_is_a_third(name):
    # Its variance is capped at ¼, where UCB has α / 2.
    return round(math.sqrt(experiment(name).policies[0].alpha / 2 / 0.25)) == 3


@claim("auer-two-far", "UCB-Tuned ends with under a fifth of it.")
@claim("auer-two-near", "and that is enough here: it ends with under a fifth of the regret.")
def tuned_has_under_a_fifth(name):
    ucb, tuned = results(name)
    return ratio_within(tuned, ucb, 0, 0.2)


@claim("auer-two-noisy", "These payouts vary far more than those of 0.9 against 0.8,")
def payouts_vary_more(name):
    noisy, calm = (
        stats.bernoulli.var(experiment(n).machines.means) for n in (name, "auer-two-near")
    )
    return noisy.min() > 1.5 * calm.max()


@claim(
    "auer-two-noisy",
    "yet UCB1's regret is about the same: its bonus ignores the variance, and the gap is equal.",
)
def variance_hardly_matters(name):
    return ucb_ratio_within(name, "auer-two-near", 0.85, 1.15)


@claim("chapelle-li", "Thompson ends with less regret than UCB,")
def thompson_beats_ucb(name):
    ucb, thompson = results(name)
    return beats(thompson, ucb)


@claim(
    "chapelle-li",
    "and from round 2 on it is below the Lai–Robbins line: that line is a limiting slope, not a "
    "floor.",
)
def thompson_is_below_the_line(name):
    curves = results(name)[1].curves
    line = lai_robbins(experiment(name).machines).at(curves.rounds)
    return (curves.regret.mean + 3 * curves.regret.se < line)[1:].all()


@claim("greedy-gets-stuck", "The runs fall into two heaps.")
def two_heaps(name):
    regrets = results(name)[0].regrets
    low, high = np.mean(regrets < 1.05), np.mean(regrets > 8.95)
    return min(low, high) > 0.3 and low + high > 0.9


@claim(
    "greedy-gets-stuck", "In over a third of them Greedy pulls the worse machine 90 times or more,"
)
def over_a_third_are_stuck(name):
    return np.mean(results(name)[0].regrets > 8.95) > 1 / 3


@claim("greedy-gets-stuck", "so few runs are near the mean regret of 3.9.")
def few_are_near_the_mean(name):
    [result] = results(name)
    near = np.mean(abs(result.regrets - 3.9) < 2)
    return abs(result.regret - 3.9) < 2 * result.regret_se and near < 0.1


@claim("how-long-to-explore", "With a small m it often commits to the wrong machine,")
def short_trials_go_wrong(name):
    [trials] = sweeps(name)
    return np.mean(trials[10].regrets > 100) > 1 / 3 and beats(trials[246], trials[10])


@claim("how-long-to-explore", "and with a large m it wastes pulls.")
def long_trials_waste_pulls(name):
    [trials] = sweeps(name)
    return beats(trials[246], trials[600], trials[800])


@claim("how-long-to-explore", "By the exact formula, expected regret is least at m = 246, at 44.8.")
def the_best_trial_length(name):
    rounds, gap = experiment(name).rounds, experiment(name).machines.fixed_gaps.max()
    m = np.arange(rounds // 2)
    exact = m * gap + (rounds - 2 * m) * gap * stats.norm.cdf(-gap * np.sqrt(m / 2))
    [trials] = sweeps(name)
    fits = all(abs(r.regret - exact[int(at)]) < 4 * r.regret_se for at, r in trials.items())
    return fits and (exact.argmin(), round(exact.min(), 1)) == (246, 44.8)


@claim("how-long-to-explore", "The valley is wide.")
def the_valley_is_wide(name):
    [trials] = sweeps(name)
    return all(ratio_within(trials[m], trials[246], 0.8, 1.2) for m in (150, 200, 300, 400))


@claim("kl-ucb-near-half", "With α = 1, UCB allows the same doubt as KL-UCB.")
def both_allow_ln_t(name):
    # UCB's bound is the largest q with T_i · 2(q − μ̂)² ≤ α ln t, and KL-UCB's has kl ≤ ln t.
    return experiment(name).policies[0].alpha == 1


@claim(
    "kl-ucb-near-half",
    "Near 0.5 a payout varies as much as it can, just as UCB assumes, so the two are close at "
    "small gaps.",
)
def close_at_small_gaps(name):
    ucb, kl = sweeps(name)
    return all(abs(kl[gap].regret / ucb[gap].regret - 1) < 0.05 for gap in ucb if gap <= 0.2)


@claim(
    "kl-ucb-near-one",
    "Near 0.9 payouts vary less than UCB assumes. KL-UCB narrows its bounds to suit, and has less "
    "regret at every gap shown.",
)
@claim(
    "kl-ucb-near-zero",
    "Rare wins vary far less than UCB assumes. KL-UCB has less regret at every gap shown,",
)
def kl_ucb_wins_at_every_gap(name):
    ucb, kl = sweeps(name)
    return all(beats(kl[gap], ucb[gap]) for gap in ucb)


@claim("kl-ucb-near-zero", "and under half of UCB's from a gap of 0.06.")
def under_half_at_wide_gaps(name):
    ucb, kl = sweeps(name)
    return all(ratio_within(kl[gap], ucb[gap], 0, 0.5) for gap in ucb if gap >= 0.06)


@claim(
    "perfect-play",
    "With both means drawn uniformly, no policy can expect to win more than Bayes-optimal's 64.9 "
    "in 100 rounds.",
)
def none_beats_perfect_play(name):
    best, *others = results(name)
    return beats(best, *others) and abs(best.reward - 0.649) < 3 * best.reward_se


@claim("perfect-play", "It can still lose a single run.")
def perfect_play_loses_some_runs(name):
    best, *others = results(name)
    return all((best.regrets > other.regrets + 1).any() for other in others)


@claim("rare-rewards", "When wins are rare, UCB's intervals are far too wide.")
def intervals_are_too_wide(name):
    return stats.bernoulli.std(experiment(name).machines.means).mean() < 0.5 / 2


@claim(
    "rare-rewards",
    "KL-UCB and Thompson allow for the small variance, and end with about a third and a quarter "
    "of its regret.",
)
def a_third_and_a_quarter(name):
    ucb, *_, kl, thompson = results(name)
    return ratio_within(ucb, kl, 2.5, 3.5) and ratio_within(ucb, thompson, 3.5, 4.5)


@claim("speed-benchmark", "Thompson and KL-UCB end with regrets near 57 and 80.")
def near_57_and_80(name):
    return np.allclose([result.regret for result in results(name)[1:]], [57, 80], rtol=0.03)


@claim("speed-benchmark", "UCB with α = 4 has just over 400, five times KL-UCB's.")
def ucb_has_five_times_as_much(name):
    ucb, _, kl = results(name)
    return 400 + 3 * ucb.regret_se < ucb.regret < 415 and ratio_within(ucb, kl, 4.5, 5.5)


@claim("testbed-epsilon", "With ε = 0 only about a third of the runs settle on the best machine.")
def greedy_finds_a_third(name):
    return abs(late_best(results(name)[0])[0] - 1 / 3) < 0.05


@claim("testbed-epsilon", "By round 1,000, ε = 0.1 pulls it about 80% of the time,")
def a_tenth_reaches_80(name):
    return abs(late_best(results(name)[2])[0] - 0.8) < 0.025


@claim("testbed-epsilon", "and ε = 0.01 is at about 60% and still rising.")
def a_hundredth_still_rises(name):
    result = results(name)[1]
    late, before = late_best(result), over_rounds(result.curves.best, 601, 700)
    return abs(late[0] - 0.6) < 0.025 and lower(before, late)


@claim(
    "testbed-gradient",
    "The means lie around 4, so with no baseline nearly every payout rewards whichever machine was "
    "tried.",
)
def nearly_every_payout_is_positive(name):
    machines = experiment(name).machines
    spread = math.hypot(machines.prior.sd, machines.payout.sigma)
    return machines.prior.mean == 4 and stats.norm.sf(0, 4, spread) > 0.99


@claim("testbed-gradient", "Both step sizes do far better with the baseline.")
def the_baseline_helps(name):
    shares = np.array([late_best(result)[0] for result in results(name)])
    return (shares[:2] > shares[2:] + 0.3).all()


@claim(
    "testbed-optimism",
    "A starting estimate of 5 makes nearly every early payout a disappointment, so even ε = 0 "
    "explores at first.",
)
def optimism_explores(name):
    # One pull in ten goes to the best machine, as if all ten were being tried in turn.
    return abs(over_rounds(results(name)[0].curves.best, 1, 10)[0] - 0.1) < 0.005


@claim("testbed-optimism", "It begins worse than ε = 0.1 and ends better.")
def optimism_overtakes(name):
    hopeful, plain = results(name)
    early = (over_rounds(result.curves.best, 1, 100) for result in (hopeful, plain))
    return lower(*early) and lower(late_best(plain), late_best(hopeful))


def peak(line):
    return max(line.values(), key=lambda result: result.reward)


@claim("testbed-parameters", "Each of the four does best at a middling value of its parameter,")
def each_peaks_inside_its_range(name):
    # On the same machines, less regret is more expected reward.
    return all(beats(peak(line), line[min(line)], line[max(line)]) for line in sweeps(name))


@claim("testbed-parameters", "and UCB's best is the highest.")
def ucb_peaks_highest(name):
    epsilon, gradient, ucb, optimistic = map(peak, sweeps(name))
    others = epsilon, gradient, optimistic
    return beats(ucb, *others) and ucb.reward > max(other.reward for other in others)


@claim("testbed-parameters", "The book's c for UCB is √(2α).")
def the_books_values_of_c(name):
    alphas = np.array(experiment(name).sweep_lines[2].values)
    return np.allclose(np.sqrt(2 * alphas), 2.0 ** np.arange(-4, 3))


@claim("testbed-ucb", "UCB ends with the higher reward.")
def ucb_ends_higher(name):
    ucb, epsilon = (regret_added(result, 900, 1000)[0] for result in results(name))
    rewards = [over_rounds(result.curves.reward, 901, 1000)[0] for result in results(name)]
    return ucb < epsilon / 2 and rewards[0] > rewards[1]


@claim(
    "testbed-ucb",
    "Its spike in round 11 comes when every run has tried each machine once and picks the one "
    "that paid most.",
)
def a_spike_in_round_11(name):
    reward = results(name)[0].curves.reward
    spike, around = over_rounds(reward, 11, 11), (over_rounds(reward, t, t) for t in (10, 13, 14))
    return reward.mean[:14].argmax() + 1 == 11 and all(lower(each, spike) for each in around)


@claim(
    "thompson-tutorial",
    "Greedy's regret grows in a straight line, because some of its runs are stuck.",
)
def greedy_is_straight(name):
    greedy = results(name)[2]
    first, second = regret_added(greedy, 0, 500, 1000)
    return (
        second > 0.9 * first
        and greedy.regrets[greedy.regrets > 90].sum() > 0.9 * greedy.regrets.sum()
    )


@claim("thompson-tutorial", "Thompson's flattens, and ends near 11.")
def thompson_flattens(name):
    thompson = results(name)[1]
    first, second = regret_added(thompson, 0, 500, 1000)
    return second < first / 4 and abs(thompson.regret - 11) + 3 * thompson.regret_se < 0.5


@claim(
    "thompson-tutorial",
    "UCB has the most regret at round 1,000, because it is still paying to rule machines out.",
)
def ucb_still_explores(name):
    ucb, *others = results(name)
    return late_best(ucb)[0] < 0.9 and all(beats(other, ucb) for other in others)


@claim("thompson-tutorial", "Its curve keeps bending: set Rounds to 3,000, and it beats Greedy.")
def ucb_overtakes_greedy(name):
    longer = experiment(name)
    ucb, greedy = simulate(
        longer.machines, longer.policies[::2], rounds=3000, runs=longer.runs, seed=longer.seed
    )
    first, second = regret_added(ucb, 0, 1500, 3000)
    return second < first / 2 and beats(ucb, greedy)


@claim(
    "too-little-optimism",
    "At α = 0.1 the typical run has a regret under 10, yet the mean is over 1,000,",
)
def the_mean_is_far_from_the_median(name):
    timid = results(name)[0]
    return np.mean(timid.regrets < 10) > 0.55 and timid.regret - 3 * timid.regret_se > 1000


@claim("too-little-optimism", "because about one run in ten gives up on the best machine.")
def one_in_ten_gives_up(name):
    return round(1 / np.mean(results(name)[0].regrets > 9000)) == 10


@claim("too-little-optimism", "Of these five, α = 0.5 has the lowest mean.")
def a_half_is_best(name):
    others = {result.policy.alpha: result for result in results(name)}
    return beats(others.pop(0.5), *others.values()) and len(others) == 4


@claim(
    "ucb-against-explore-then-commit",
    "No one m suits every gap: m = 100 beats m = 25 at a gap of 0.2, and loses badly to it at 1.",
)
def no_trial_suits_every_gap(name):
    _, short, *_, long = sweeps(name)
    return beats(long[0.2], short[0.2]) and ratio_within(short[1], long[1], 0, 1 / 3)


@claim(
    "ucb-against-explore-then-commit",
    "UCB is not told the gap, and at a gap of 1 it beats all four.",
)
def ucb_wins_at_the_widest_gap(name):
    return beats(*(line[1] for line in sweeps(name)))


@claim("world-best-changes", "The third machine is the best from round 3,000 to round 4,999 only.")
def the_third_is_best_for_a_while(name):
    env = Environment(experiment(name).machines, 1, 0, 10_000)
    best = [t for t in range(1, 10_001) if env.means_at(t - 1).argmax() == 2]
    return best == list(range(3000, 5000))


@claim(
    "world-best-changes",
    "Each of the three policies that forget ends with under two thirds of the regret of any that "
    "does not.",
)
def forgetting_pays(name):
    plain, forgetful = results(name)[:3], results(name)[3:]
    return all(ratio_within(one, other, 0, 2 / 3) for one in forgetful for other in plain)


@claim("world-drift", "Ten machines start equal, and drift apart.")
def ten_start_equal(name):
    machines = experiment(name).machines
    return machines.means == (0,) * 10 and machines.drift > 0


@claim(
    "world-drift",
    "Over the last 1,000 rounds, plain averages find the best one under half of the time.",
)
def averages_lag(name):
    share, error = after_round(results(name)[0], "best", 9000)
    return share + 2 * error < 0.5


@claim(
    "world-drift",
    "A constant step, which lets old payouts fade, finds it about three times in four.",
)
def a_constant_step_keeps_up(name):
    return abs(after_round(results(name)[1], "best", 9000)[0] - 0.75) < 0.03


def end_near(found, *regrets):
    return all(abs(r.regret - near) < 1.5 for r, near in zip(found, regrets, strict=True))


@claim(
    "world-late-news",
    "Payouts are reported after every 100 rounds. UCB ends near 85, and Thompson near 55.",
)
def near_85_and_55(name):
    return experiment(name).machines.batch == 100 and end_near(results(name), 85, 55)


@claim(
    "world-late-news",
    "With a report after every round they would end near 65 and 52: the wait costs UCB far more.",
)
def waiting_costs_ucb_more(name):
    prompt = with_prompt_news(name)
    ucb, thompson = (a.regret - b.regret for a, b in zip(results(name), prompt, strict=True))
    return end_near(prompt, 65, 52) and ucb > 4 * thompson


def ends_clicking(result, share):
    return abs(over_rounds(result.curves.reward, 901, 1000)[0] - share) < 0.005


@claim(
    "world-readers",
    "Each policy has its own ceiling. An even split gets 1 click in 7, and blind Thompson nears "
    "1 in 2.",
)
def blind_ceilings(name):
    even, thompson, *_ = results(name)
    late, _ = over_rounds(thompson.curves.reward, 901, 1000)
    return ends_clicking(even, 1 / 7) and 0.49 < late < 0.5


@claim("world-readers", "Linear greedy sees the reader, but its random rounds hold it to 83%.")
def exploring_has_a_ceiling(name):
    epsilon = experiment(name).policies[2].epsilon
    ceiling = 1 - epsilon + epsilon / 7
    return round(ceiling, 2) == 0.83 and ends_clicking(results(name)[2], ceiling)


@claim("world-readers", "LinUCB stops exploring, and ends with every click.")
def linucb_gets_every_click(name):
    return (results(name)[3].curves.reward.mean[900:] == 1).all()


@claim(
    "world-trial",
    "Thompson has a third of the even split's regret, and picks the better treatment almost as "
    "often.",
)
def thompson_spares_patients(name):
    even, thompson, *_ = results(name)
    return ratio_within(thompson, even, 0.31, 0.35) and (
        0 < even.picked_best - thompson.picked_best < 0.01
    )


def too_low(result):
    return result.bias + 3 * result.findings.bias_se < 0


@claim(
    "world-trial",
    "But its power is under 50%, against over 70%, and its average for the worse treatment is too "
    "low.",
)
def thompson_proves_less(name):
    even, thompson, *_ = results(name)
    return thompson.significant < 0.49 and even.significant > 0.71 and too_low(thompson)[0]


@claim(
    "world-trial-no-difference",
    "The treatments are equal, so every significant result is a false alarm. The even split keeps "
    "to about 5%, and Thompson has about 7%.",
)
def false_alarms(name):
    rates = [round(result.significant, 2) for result in results(name)[:2]]
    return not experiment(name).machines.fixed_gaps.any() and rates == [0.05, 0.07]


@claim("world-trial-no-difference", "Both of Thompson's averages are too low.")
def both_are_too_low(name):
    return too_low(results(name)[1]).all()


@claim(
    "world-house",
    "The house rigs what a copy of the policy pulls. UCB wins about once in 1,000 rounds.",
)
def ucb_is_starved(name):
    return round(results(name)[0].reward * 1000) == 1


@claim(
    "world-house",
    "Exp3 wins nearly half of them, and so does Thompson: what protects a policy is that it draws "
    "at random.",
)
def both_lotteries_survive(name):
    return all(0.48 < r.reward - 3 * r.reward_se < r.reward < 0.5 for r in results(name)[1:])


@claim(
    "world-naming",
    "The even split names a wrong machine in about 44% of runs, Halving in 34% and Rejects in 19%.",
)
def dropping_machines_pays(name):
    found = [result.wrong_name for result in results(name)[:3]]
    return np.allclose(found, [0.44, 0.34, 0.19], rtol=0, atol=0.015)


@claim(
    "world-naming",
    "Thompson was made to keep regret low, yet it names the best about as well as Rejects, and UCB "
    "does better than Halving.",
)
def regret_minimisers_name_well(name):
    _, halving, rejects, ucb, thompson = (
        (r.wrong_name, math.sqrt(r.wrong_name * r.picked_best / r.runs)) for r in results(name)
    )
    return abs(thompson[0] - rejects[0]) < 0.025 and lower(ucb, halving)
