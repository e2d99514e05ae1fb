"""How each policy's score is worked by hand: its terms, and how they are put together."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import starmap
from operator import itemgetter
from typing import Any

import numpy as np
import scipy

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.exercises.exercise import Exercise, c_from_alpha
from bandit_engine.exercises.sums import (
    DECIMALS,
    Method,
    Step,
    Sum,
    Term,
    line,
    outcome,
    rounded,
    shown,
)
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.posterior_models import BetaModel, GaussianModel, GaussianPriorModel
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.policies import UCB, EpsilonGreedy, Policy, Softmax, Thompson
from bandit_engine.policies.kl_ucb import largest_plausible_mean


def _stated(value: float) -> str:
    return outcome(value, rounded(value, 3).normalize() or rounded(value, 9).normalize())


def _average(pulls: int, wins: float) -> Sum:
    return f"{exact(wins)} / {pulls}", wins / pulls


def _add(pulls: int, wins: float, *terms: Decimal) -> Sum:
    return " + ".join(map(shown, terms)), float(sum(terms))


_AVERAGE = Term("Each machine's average", _average)
_MEAN = r"\hat{\mu}_i"


def _greedy(exercise: Exercise, policy: Policy) -> Method:
    given = "Pull the machine with the best average."
    return Method(rf"{_MEAN} = \frac{{S_i}}{{T_i}}", given, (), _AVERAGE.title, "average", _average)


def _epsilon_greedy(exercise: Exercise, policy: EpsilonGreedy) -> Method:
    t = exercise.table.t
    if policy.step is not None:
        raise _refusal(exercise, "with a constant step, the order of the payouts matters")
    given = "With chance ε, pull any of the machines at random. Otherwise pull the best average."
    if policy.decay is not None:
        given += f" Here ε = min(1, {exact(policy.decay)} / {t})."
    method = replace(
        _greedy(exercise, policy),
        given=given,
        asks_chances=True,
        chances=partial(_epsilon_chances, policy, exercise.table),
        conclusion="unless the round is a random one, it pulls",
    )
    if (initial := policy.initial) is None:
        return method

    def estimate(pulls: int, wins: float) -> Sum:
        return _average(pulls, wins) if pulls else (exact(initial), initial)

    given += f" An untried machine's average counts as {exact(initial)}."
    return replace(method, given=given, combine=estimate)


def _epsilon_chances(policy: EpsilonGreedy, table: ExerciseTable, leads: list[bool]) -> Step:
    epsilon, machines, tied = policy.chance(table.t), len(leads), sum(leads)
    text = exact(epsilon)
    if policy.decay is not None and epsilon < 1:
        text = f"({exact(policy.decay)} / {table.t})"
    random = f"{text} / {machines}", epsilon / machines
    share = f"(1 − {text})" + (f" / {tied}" if tied > 1 else "")
    leading = f"{random[0]} + {share}", random[1] + (1 - epsilon) / tied
    # A small chance keeps two digits of its own.
    decimals = min(DECIMALS[-1], max(3, 1 - math.floor(np.log10(random[1] or 1))))
    sums = [leading if is_leader else random for is_leader in leads]
    title = "Each machine's chance: a share of ε, and the rest to the best average"
    return title, [line(*piece, rounded(piece[1], decimals)) for piece in sums]


def _with_bonus(tex: str, given: str, bonus: Callable[[int, float], Sum], name: str) -> Method:
    terms = (_AVERAGE, Term("Each machine's bonus", bonus))
    given = f"Pull the machine with the highest {name}. {given}".strip()
    return Method(f"{_MEAN} + {tex}", given, terms, "Add them", name, _add)


def _ucb(exercise: Exercise, policy: UCB) -> Method:
    t, payouts, c = exercise.table.t, exercise.table.payouts, exercise.c
    alpha, sigma = exact(policy.alpha), exact(payouts.sigma)
    width = c_from_alpha(policy.alpha, payouts.sigma)

    def bonus(pulls: int, wins: float) -> Sum:
        if c is not None:
            text = f"{exact(c)} × √(ln({t}) / {pulls})"
        elif payouts.bounded:
            text = f"√({alpha} × ln({t}) / (2 × {pulls}))"
        else:
            text = f"√(2 × {sigma}² × {alpha} × ln({t}) / {pulls})"
        return text, width * math.sqrt(math.log(t) / pulls)

    if c is not None:
        tex, given = r"c \, \sqrt{\frac{\ln t}{n_i}}", "Here n counts a machine's pulls."
        back = f"2c² = 2 × {exact(c)}²"
        if not payouts.bounded:
            back = f"c² / (2σ²) = {exact(c)}² / (2 × {sigma}²)"
        remark = f"Written with α, the same bonus has α = {back} {_stated(policy.alpha)}."
    else:
        tex, given = payouts.radius_tex(), ""
        there = f"√(α / 2) = √({alpha} / 2)"
        if not payouts.bounded:
            there = f"σ √(2α) = {sigma} × √(2 × {alpha})"
        remark = f"Written as c √(ln t / n), the bonus has c = {there} {_stated(width)}."
    return replace(_with_bonus(tex, given, bonus, "upper bound"), remark=remark)


def _moss(exercise: Exercise, policy: Policy) -> Method:
    table, horizon = exercise.table, exercise.horizon
    if horizon is None or horizon < table.t:
        raise InputError(f"MOSS needs a horizon of at least {table.t:,}, the round being decided.")
    machines, sigma, bounded = len(table.pulls), table.payouts.sigma, table.payouts.bounded

    def bonus(pulls: int, wins: float) -> Sum:
        scale = "" if bounded else f"4 × {exact(sigma)}² × "
        text = f"√({scale}max(0, ln({horizon} / ({machines} × {pulls}))) / {pulls})"
        return text, 2 * sigma * math.sqrt(max(0, math.log(horizon / (machines * pulls))) / pulls)

    top = table.payouts.variance_tex(4)
    tex = rf"\sqrt{{\frac{{{top}}}{{T_i}} \max(0,\, \ln \frac{{T}}{{K T_i}})}}"
    given = f"The horizon is T = {horizon}, and there are K = {machines} machines."
    return _with_bonus(tex, given, bonus, "score")


def _kl_ucb(exercise: Exercise, policy: Policy) -> Method:
    t = exercise.table.t

    def solve(pulls: int, wins: float, average: Decimal, allowance: Decimal) -> Sum:
        arrays = np.array([float(average)]), np.array([float(allowance) or 1e-15])
        text = f"max q with kl({shown(average)}, q) ≤ {shown(allowance)}: q"
        return text, float(largest_plausible_mean(*arrays)[0])

    allowance = Term("How far kl may go", lambda n, _: (f"ln({t}) / {n}", math.log(t) / n))
    return Method(
        rf"\max \{{ q : \mathrm{{kl}}({_MEAN},\, q) \le \frac{{\ln t}}{{T_i}} \}}",
        "Pull the machine with the highest upper bound q. "
        "Here kl(p, q) = p ln(p / q) + (1 − p) ln((1 − p) / (1 − q)), and 0 ln 0 = 0.",
        (_AVERAGE, allowance),
        "Find q by halving the interval from the average to 1, along which kl rises",
        "upper bound",
        solve,
    )


def _ucb_tuned(exercise: Exercise, policy: Policy) -> Method:
    t = exercise.table.t
    if not exercise.table.payouts.binary:
        raise _refusal(exercise, "totals give the variance only if every payout is 0 or 1")

    def cap(pulls: int, wins: float) -> Sum:
        text, p = _average(pulls, wins)
        value = min(0.25, p * (1 - p) + math.sqrt(2 * math.log(t) / pulls))
        return f"min(0.25, ({text}) × (1 − {text}) + √(2 × ln({t}) / {pulls}))", value

    def bound(pulls: int, wins: float, average: Decimal, capped: Decimal) -> Sum:
        value = float(average) + math.sqrt(float(capped) * math.log(t) / pulls)
        return f"{shown(average)} + √({shown(capped)} × ln({t}) / {pulls})", value

    variance = rf"{_MEAN} (1 - {_MEAN}) + \sqrt{{\frac{{2 \ln t}}{{T_i}}}}"
    return Method(
        rf"{_MEAN} + \sqrt{{\frac{{V_i \ln t}}{{T_i}}}}, \quad V_i = \min(0.25,\, {variance})",
        "Pull the machine with the highest upper bound.",
        (_AVERAGE, Term("Each machine's V, a bound on its variance", cap)),
        "Add the bonus to the average",
        "upper bound",
        bound,
    )


def _bayes_ucb(exercise: Exercise, policy: Policy) -> Method:
    t, payouts = exercise.table.t, exercise.table.payouts
    if _is_gaussian(exercise):

        def bonus(pulls: int, wins: float) -> Sum:
            z = float(scipy.special.ndtri(1 - 1 / t))
            text = f"{exact(payouts.sigma)} × z(1 − 1/{t}) / √({pulls})"
            return text, payouts.sigma * z / math.sqrt(pulls)

        given = "Here z(p) is the p quantile of the standard normal distribution."
        tex = r"\frac{\sigma \, z(1 - 1/t)}{\sqrt{T_i}}"
        return _with_bonus(tex, given, bonus, "quantile")

    def quantile(pulls: int, wins: float) -> Sum:
        a, b = 1 + wins, 1 + pulls - wins
        value = float(BetaPosterior(np.array(a), np.array(b)).quantile(1 - 1 / t))
        return f"Q(1 − 1/{t}, Beta({exact(a)}, {exact(b)}))", value

    return Method(
        r"Q(1 - \frac{1}{t},\, \mathrm{Beta}(1 + S_i,\, 1 + T_i - S_i))",
        "Pull the machine whose posterior has the highest 1 − 1/t quantile Q. "
        "A spreadsheet gives Q as BETA.INV.",
        (),
        "Each posterior's quantile",
        "quantile",
        quantile,
    )


def _thompson(exercise: Exercise, policy: Thompson) -> Method:
    table, draws = exercise.table, exercise.draws
    (a, b), sigma = policy.prior, table.payouts.sigma
    if draws and len(draws) != len(table.pulls):
        raise InputError(f"Give a draw for each of the {len(table.pulls)} machines, or none.")
    gaussian = _is_gaussian(exercise)
    if not gaussian and not all(0 <= draw <= 1 for draw in draws):
        raise InputError("A draw from a Beta posterior is from 0 to 1.")

    model = policy.posterior_model(exercise.setting)

    def posterior(pulls: int, wins: float) -> Sum:
        if isinstance(model, GaussianPriorModel):
            worth = f"{model.prior_pulls:.6g}"
            count, total = f"({worth} + {pulls})", f"{worth} × {exact(model.mean)} + {exact(wins)}"
            return f"N(({total}) / {count}, {exact(sigma)}² / {count})", math.nan
        if gaussian:
            return f"N({exact(wins)} / {pulls}, {exact(sigma)}² / {pulls})", math.nan
        sums = f"Beta({exact(a)} + {exact(wins)}, {exact(b)} + {pulls} − {exact(wins)})"
        return f"{sums} = Beta({exact(a + wins)}, {exact(b + pulls - wins)})", math.nan

    tex = rf"\mathrm{{Beta}}({exact(a)} + S_i,\, {exact(b)} + T_i - S_i)"
    if gaussian:
        tex = rf"\mathrm{{N}}({_MEAN},\, \sigma^2 / T_i)"
    given = "Draw once from each machine's posterior, and pull the highest draw."
    if isinstance(model, GaussianPriorModel):
        tex = model.tex(exercise.setting.units, "", "")
        prior = f"N(m, s²), with m = {exact(model.mean)} and s = {exact(model.sd)}"
        given = f"The prior {prior}, is worth n₀ = σ²/s² pulls. {given}"
    rule, title = rf"\theta_i \sim {tex}", "Each machine's posterior"
    return Method(rule, given, (), title, "draw", posterior, asks_chances=True)


def _softmax(exercise: Exercise, policy: Softmax) -> Method:
    table = exercise.table
    tried = [count for count in zip(table.pulls, table.wins, strict=True) if count[0]]
    top_text, top = max(starmap(_average, tried), key=itemgetter(1), default=("", 0.0))

    def weight(pulls: int, wins: float) -> Sum:
        text, average = _average(pulls, wins)
        text = f"exp(({text} − ({top_text})) / {exact(policy.temperature)})"
        return text, math.exp((average - top) / policy.temperature)

    def chance(pulls: int, wins: float, own: Decimal) -> Sum:
        decimals = -int(own.as_tuple().exponent)
        total = sum(rounded(weight(*count)[1], decimals) for count in tried)
        return f"{shown(own)} / {total}", float(own / total)

    return Method(
        rf"w_i = \exp(({_MEAN} - \max_j \hat{{\mu}}_j) / \tau)",
        "Draw a machine with a chance in proportion to its weight w.",
        (Term("Each machine's weight", weight),),
        "Divide each weight by their sum",
        "chance",
        chance,
        asks_chances=True,
        conclusion="the likeliest pull is",
    )


# Each is given the exercise, and its policy as one of that kind.
_METHODS: dict[str, Callable[[Exercise, Any], Method]] = {
    "greedy": _greedy,
    "epsilon_greedy": _epsilon_greedy,
    "ucb": _ucb,
    "kl_ucb": _kl_ucb,
    "ucb_tuned": _ucb_tuned,
    "moss": _moss,
    "bayes_ucb": _bayes_ucb,
    "thompson": _thompson,
    "softmax": _softmax,
}
WORKABLE: Sequence[str] = tuple(_METHODS)
_PLAIN_RULES = {"even_split": "it pulls a machine with the fewest pulls"}
_OBSTACLES = {
    "explore_then_commit": "it keeps to the averages that it saw when it committed, "
    "which later pulls hide",
    "elimination": "it remembers which machines it has dropped, and the table does not say",
    "gradient": "its preferences depend on the order of the payouts",
    "exp3": "it weighs each loss by the chance that the machine had in that round",
    "exp3_ix": "it weighs each loss by the chance that the machine had in that round",
    "successive_rejects": "it remembers which machines it has dropped, and the table does not say",
    "sequential_halving": "it remembers which machines it has dropped, and the table does not say",
    "bayes_optimal": "it weighs every way in which the game could go on, too many for a page",
    "thompson_by_kind": "it has a table for each kind of visitor. Type one, and choose Thompson",
    **dict.fromkeys(
        ("linucb", "linear_thompson", "linear_greedy"),
        "it needs the features of each pull's visitor. “Why this machine?” shows its sum",
    ),
    "own": "only its code knows what it remembers",
    **dict.fromkeys(
        ("sliding_ucb", "discounted_ucb", "discounted_thompson"),
        "it forgets old payouts, and the table does not say when each one came",
    ),
}


def method_for(exercise: Exercise) -> Method:
    name = exercise.policy.name
    if name in _PLAIN_RULES:
        raise InputError(f"{exercise.policy.title} needs no working: {_PLAIN_RULES[name]}.")
    if name not in _METHODS:
        raise _refusal(exercise, _OBSTACLES.get(name, "the app has no working for its rule"))
    return _METHODS[name](exercise, exercise.policy)


def _is_gaussian(exercise: Exercise) -> bool:
    """Whether the posterior is Gaussian rather than Beta. Totals can give no other."""
    exercise.policy.check(exercise.setting)
    payouts = exercise.table.payouts
    if payouts.tosses_coins:
        reason = "it tosses a coin to count each payout as a win or a loss, and totals hide those"
        raise _refusal(exercise, reason)
    if not isinstance(payouts.posterior, BetaModel | GaussianModel):
        raise _refusal(exercise, "the app has no working for its posterior")
    return isinstance(payouts.posterior, GaussianModel)


def _refusal(exercise: Exercise, reason: str) -> InputError:
    return InputError(f"{exercise.policy.title} cannot be worked from such a table: {reason}.")
