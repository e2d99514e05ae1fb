"""Which machine does a policy pull next? Neither the fewest pulls nor the best average tells."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import figure
from bandit_engine.exercises.drawing import Draws, Kind
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.pages import PageFormula, PageParagraph, PageTable, Working
from bandit_engine.exercises.pictures import Bar, MachineBars
from bandit_engine.exercises.problem import AnswerBlank, Problem, Slip
from bandit_engine.exercises.slips import radius_slips
from bandit_engine.exercises.solution import question, short_answer, situation, solution, title_of
from bandit_engine.exercises.sums import adds_up, line, rounded, shown
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.payout_models import BinaryPayouts, PayoutModel
from bandit_engine.knowledge.posteriors import Posterior
from bandit_engine.policies import UCB
from bandit_engine.policies.bayesian import model_for

_NAMES = ("1", "2", "3")
_MACHINES = range(len(_NAMES))
_PULLS = (range(5, 12), range(13, 22), range(24, 41))  # Of the least-pulled machine, and so on.
_MOST_PULLED = len(_PULLS) - 1
_WITHIN = 0.01  # The average and the bonus may each be rounded to two decimals.
_LEAD = 0.03  # So that scores which are accepted also give the right machine.
_ATTEMPTS, _CHOOSY_ATTEMPTS = 1000, 60
_RULE = r"\text{score}_i = \hat{\mu}_i + \sqrt{\frac{\alpha \ln t}{2 T_i}}"


def draw(draws: Draws) -> Problem:
    """UCB's next pull, with each machine's score."""
    alpha, rank = draws.choice((2, 3, 4)), _rank_of_answer(draws)
    while True:
        table = _table(draws, BinaryPayouts())
        terms = [_terms(table, alpha, machine) for machine in _MACHINES]
        if (
            _lead(list(map(sum, terms)), rank) >= _LEAD
            and _is_not_obvious(table, rank)
            and all(_score(table, alpha, machine).tells_slips_apart for machine in _MACHINES)
            and all(adds_up(average, bonus, 3) for average, bonus in terms)
        ):
            return _problem(_reordered(table, _order(draws, rank)), alpha)


def kind_like(exercise: Exercise) -> Kind:
    """The next pull of this exercise's policy, on its kind of payouts. It is only for paper."""
    title = title_of(exercise)
    return Kind(title, title, partial(_draw_like, exercise))


def _rank_of_answer(draws: Draws) -> int:
    """Whether the answer is the least-pulled machine (0), the next (1) or the most-pulled."""
    return draws.in_turn("rank", _MACHINES)


def _order(draws: Draws, rank: int) -> list[int]:
    order = [machine for machine in _MACHINES if machine != rank]
    draws.shuffle(order)
    order.insert(draws.in_turn("place", _MACHINES), rank)
    return order


def _table(draws: Draws, payouts: PayoutModel) -> ExerciseTable:
    """A random table, with its machines in the order of their pulls."""
    pulls = tuple(map(draws.choice, _PULLS))
    if payouts.bounded:
        wins = [draws.uniform(0.6, count - 0.6) for count in pulls]
    else:
        wins = [count * payouts.sigma * draws.uniform(-0.5, 1.5) for count in pulls]
    decimals = 0 if payouts.binary else 2 + max(0, -math.floor(math.log10(2 * payouts.sigma)))
    return ExerciseTable(_NAMES, pulls, tuple(round(won, decimals) + 0.0 for won in wins), payouts)


def _reordered(table: ExerciseTable, order: Sequence[int]) -> ExerciseTable:
    pulls, wins = zip(*((table.pulls[each], table.wins[each]) for each in order), strict=True)
    return replace(table, pulls=pulls, wins=wins)


def _lead(scores: Sequence[float], machine: int) -> float:
    return scores[machine] - max(score for each, score in enumerate(scores) if each != machine)


def _averages(table: ExerciseTable) -> list[float]:
    return [wins / pulls for wins, pulls in zip(table.wins, table.pulls, strict=True)]


def _is_not_obvious(table: ExerciseTable, rank: int) -> bool:
    """Whether one machine has the best average, and it is the answer only where it has to be."""
    averages = _averages(table)
    best = averages.index(max(averages))
    return _lead(averages, best) > _WITHIN and (best != rank or rank == _MOST_PULLED)


def _terms(table: ExerciseTable, alpha: int, machine: int) -> tuple[float, float]:
    pulls = table.pulls[machine]
    return table.wins[machine] / pulls, math.sqrt(alpha * math.log(table.t) / (2 * pulls))


def _score(table: ExerciseTable, alpha: int, machine: int) -> AnswerBlank:
    (average, bonus), pulls = _terms(table, alpha, machine), table.pulls[machine]
    slips = (
        *radius_slips(bonus, average),
        Slip(bonus, "That is the bonus alone. Add the average."),
        Slip(average, "That is the average alone. Add the bonus."),
        Slip(average * pulls + bonus, "That adds the wins. The average is wins ÷ pulls."),
        Slip(average + bonus * math.sqrt(2), "That leaves out the 2 under the fraction's line."),
        Slip(
            average + bonus * math.sqrt(math.log(pulls) / math.log(table.t)),
            f"That takes the logarithm of this machine's pulls. Take that of t = {table.t}.",
        ),
        Slip(
            average + bonus * pulls,
            f"That divides by 2, and then multiplies by {pulls}. Put brackets round 2 × {pulls}.",
        ),
    )
    hint = "Take the average, wins ÷ pulls. Add the square root of α × ln t ÷ (2 × pulls)."
    return AnswerBlank(f"Score of machine {machine + 1}", average + bonus, _WITHIN, slips, hint)


def _problem(table: ExerciseTable, alpha: int) -> Problem:
    t = table.t
    scores = Exercise(table, UCB(alpha=alpha)).scores().tolist()
    best, averages = scores.index(max(scores)), _averages(table)
    obvious = {
        table.pulls.index(min(table.pulls)): "has the fewest pulls",
        averages.index(max(averages)): "has the best average",
    }
    slips = tuple(
        Slip(machine + 1, f"Machine {machine + 1} {how}, but UCB goes by the highest score.")
        for machine, how in obvious.items()
        if machine != best
    )
    hint = "UCB pulls the machine with the highest score."
    pulled = AnswerBlank("Machine pulled", best + 1, 0, slips, hint, len(_NAMES))
    lines, bars = [], []
    for machine, name, pulls, wins in zip(_MACHINES, _NAMES, table.pulls, table.wins, strict=True):
        terms, score = _terms(table, alpha, machine), rounded(scores[machine], 3)
        average, bonus = (rounded(term, 3) for term in terms)
        formula = f"{wins:.0f} / {pulls} + √({alpha} × ln({t}) / (2 × {pulls}))"
        sums = line(f"{formula} ≈ {shown(average)} + {shown(bonus)}", float(average + bonus), score)
        lines.append((f"Machine {name}", sums))
        bars.append(Bar(f"Machine {name}", terms, shown(score), machine == best))
    others = [f"machine {each + 1} {how}" for each, how in obvious.items() if each != best]
    rows = zip(_NAMES, map(str, table.pulls), (f"{wins:.0f}" for wins in table.wins), strict=True)
    return Problem(
        [
            PageParagraph(
                f"Each pull pays 0 or 1. UCB, with α = {alpha}, is about to play round t = {t}. "
                "It adds a bonus to each machine's average, and ln is the natural logarithm."
            ),
            PageFormula(_RULE + r", \quad T_i = \text{pulls}"),
            PageTable((("Machine", "Pulls", "Wins"), *rows)),
            PageParagraph("Give each score to two decimals. Which machine is pulled?", bold=True),
        ],
        [
            PageParagraph("Each score is the average plus the bonus:"),
            Working(tuple(lines)),
            PageParagraph(
                f"UCB pulls machine {best + 1}, although {' and '.join(others)}.", bold=True
            ),
        ],
        f"{best + 1} ({', '.join(figure(score) for score in scores)})",
        (*(_score(table, alpha, machine) for machine in _MACHINES), pulled),
        MachineBars(("average", "bonus"), tuple(bars)),
    )


def _draw_like(model: Exercise, draws: Draws) -> Problem:
    """A table with no near-tie. Its answer is the one dealt, if the policy can ever give that."""
    rank, clear = _rank_of_answer(draws), []
    for attempt in range(_ATTEMPTS):
        exercise = _asked_of(model, _table(draws, model.table.payouts), draws)
        scores = exercise.scores().tolist()
        best = scores.index(max(scores))
        # Where scores are small, a share of the best will do.
        if _lead(scores, best) >= min(max(0.1 * abs(scores[best]), 0.002), 0.02):
            clear.append(((best == rank, _is_not_obvious(exercise.table, best)), best, exercise))
        if clear and (all(clear[-1][0]) or attempt >= _CHOOSY_ATTEMPTS):
            break
    else:
        raise InputError(f"{title_of(model)} gives nearly equal scores on every table. Untick it.")
    _, best, exercise = max(clear, key=lambda each: each[0])
    order = _order(draws, best)
    in_order = tuple(exercise.draws[machine] for machine in order if exercise.draws)
    exercise = replace(exercise, table=_reordered(exercise.table, order), draws=in_order)
    asked = [*situation(exercise.table), *question(exercise)]
    return Problem(asked, solution(exercise), short_answer(exercise))


def _asked_of(model: Exercise, table: ExerciseTable, draws: Draws) -> Exercise:
    """The exercise on another table. Thompson's gets draws, since nobody integrates on paper."""
    horizon = model.horizon and max(model.horizon, 100)  # No table has so many pulls.
    exercise = replace(model, table=table, horizon=horizon, draws=())
    if not exercise.policy.samples_posterior:
        return exercise
    seen = exercise.evidence()
    posterior: Posterior = model_for(seen.setting).posterior(seen)
    levels = np.array([draws.uniform(0.001, 0.999) for _ in _NAMES])
    return replace(exercise, draws=tuple(posterior.quantile(levels).round(3).tolist()))
