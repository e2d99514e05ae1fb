"""The rules in plain Python, with nothing from the engine."""

import math
import re
from statistics import NormalDist


def last_true(holds, low, high):
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def largest_q(p, allowance):
    def kl(q):
        return sum(x * math.log(x / max(y, 1e-300)) for x, y in ((p, q), (1 - p, 1 - q)) if x)

    return last_true(lambda q: kl(q) <= allowance, p, 1)


def beta_cdf(x, a, b):
    """For whole a and b, it is a binomial tail."""
    n = a + b - 1
    return sum(math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(a, n + 1))


def beta_quantile(level, shape):
    return last_true(lambda x: beta_cdf(x, *shape) <= level, 0, 1)


def score(name, n, s, t, machines, *, sigma=None, horizon=200):
    """With the default parameters. A `sigma` makes the payouts Gaussian."""
    mean, log, variance = s / n, math.log(t), (sigma or 0.5) ** 2
    match name:
        case "greedy" | "epsilon_greedy":
            return mean
        case "ucb":
            return mean + math.sqrt(2 * variance * 3 * log / n)
        case "kl_ucb":
            return largest_q(mean, log / n)
        case "ucb_tuned":
            return mean + math.sqrt(log / n * min(1 / 4, mean - mean**2 + math.sqrt(2 * log / n)))
        case "moss":
            return mean + math.sqrt(4 * variance * max(0, math.log(horizon / machines / n)) / n)
        case "bayes_ucb" if sigma:
            return NormalDist(mean, sigma / math.sqrt(n)).inv_cdf(1 - 1 / t)
        case "bayes_ucb":
            return beta_quantile(1 - 1 / t, (1 + int(s), 1 + n - int(s)))


def calculate(line):
    """What a student gets from a printed line's terms, the line's sign, and its printed result."""
    terms, sign, result = re.fullmatch(r"(.*) ([=≈]) (\S+)", line.replace("−", "-")).groups()
    terms = re.sub(r"max q with kl\((.*), q\) ≤ (.*): q", r"largest_q(\1, \2)", terms)
    terms = terms.replace("×", "*").replace("√", "sqrt").replace("²", "**2")
    names = {"sqrt": math.sqrt, "ln": math.log, "exp": math.exp, "z": NormalDist().inv_cdf}
    names |= {"largest_q": largest_q, "Q": beta_quantile, "Beta": lambda *shape: shape}
    return eval(terms, names), sign, result
