import numpy as np
import pytest
from scipy import integrate, stats

from bandit_engine import InputError, Machines, Thompson, new_game, simulate

WORLD = Machines([0.5, -1], "gaussian", sigma=2)


def test_the_posterior_is_the_prior_times_the_likelihood():
    game = new_game(WORLD, [Thompson(prior_mean=1.5, prior_sd=0.8)], rounds=12, seed=4)
    game.seek(12)
    seen, grid = game.snapshot().followed, np.linspace(-8, 8, 4001)
    for machine in (0, 1):
        paid = seen.rewards[seen.choices == machine]
        density = stats.norm.pdf(grid, 1.5, 0.8) * stats.norm.pdf(paid[:, None], grid, 2).prod(0)
        density /= integrate.trapezoid(density, grid)
        mean = integrate.trapezoid(grid * density, grid)
        sd = integrate.trapezoid((grid - mean) ** 2 * density, grid) ** 0.5
        assert seen.belief.posterior.mean[machine] == pytest.approx(mean)
        assert seen.belief.posterior.sd[machine] == pytest.approx(sd)


def test_with_a_prior_the_second_pull_follows_the_draws():
    # After x = 3 from N(0, 1) with σ = 1: N(1.5, ½) against N(0, 1). Here x is N(3, 1).
    world, runs = Machines([3, 3 - 1e-3], "gaussian", sigma=1), 20_000
    [result] = simulate(world, ["thompson:prior_sd=1"], rounds=2, runs=runs, seed=1)
    stayed = np.mean(~np.isclose(result.regrets, 1e-3))
    assert stayed == pytest.approx(stats.norm.cdf(1.5 / 1.75**0.5), abs=2 / runs**0.5)


def test_a_normal_prior_is_refused_on_other_machines():
    with pytest.raises(InputError, match=r"for Gaussian machines.*Bernoulli.*a and b"):
        new_game([0.3, 0.7], [Thompson(prior_mean=0)])
