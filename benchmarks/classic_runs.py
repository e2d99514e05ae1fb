"""The classics' results, each run once on every core, and what their errors allow us to say."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from bandit_engine import WorkerPool, classics, read_experiment
from bandit_engine.results import paired_difference


@cache
def workers():
    return WorkerPool()


@cache
def experiment(name):
    return read_experiment(classics()[name])


@cache
def _by_job(name):
    return experiment(name).run(executor=workers())


def results(name):
    return [_by_job(name)[job] for job in experiment(name).jobs]


def sweeps(name):
    """For each policy, its results by the swept value."""
    return [
        {value: _by_job(name)[job] for value, job in zip(line.values, line.jobs, strict=True)}
        for line in experiment(name).sweep_lines
    ]


def beats(one, *others):
    """By three standard errors of the difference, run by run."""
    differences = [paired_difference(other, one) for other in others]
    return all(difference.mean > 3 * difference.se for difference in differences)


def ratio_within(one, other, low, high):
    """The ratio of two mean regrets, give or take two standard errors."""
    ratio = one.regret / other.regret
    margin = 2 * ratio * math.hypot(one.regret_se / one.regret, other.regret_se / other.regret)
    return low < ratio - margin and ratio + margin < high


def regret_added(result, *rounds):
    """Between each of these rounds and the next."""
    return np.diff(np.interp(rounds, result.curves.rounds, result.curves.regret.mean))


def over_rounds(curve, first, last):
    """A 1,000-round curve's mean over these rounds, and at least the error of that mean."""
    return curve.mean[first - 1 : last].mean(), curve.se[first - 1 : last].mean()


def lower(one, other):
    """Of two means, each with its standard error, by three errors of the difference."""
    return other[0] - one[0] > 3 * math.hypot(one[1], other[1])


def after_round(result, curve, first):
    """A curve's mean over all later rounds, and at least the error of that mean."""
    late, points = result.curves.rounds > first, getattr(result.curves, curve)
    lengths = np.diff(result.curves.rounds, prepend=0)[late]
    return tuple(np.average(each[late], weights=lengths) for each in (points.mean, points.se))


@cache
def with_prompt_news(name):
    """Its results if every payout were reported at once."""
    prompt = replace(experiment(name), machines=experiment(name).machines.means)
    found = prompt.run(executor=workers())
    return [found[job] for job in prompt.jobs]
