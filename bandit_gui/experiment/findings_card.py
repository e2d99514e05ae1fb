"""A/B test or bandit? What each policy costs, beside what an experimenter learns from it."""

import math

from bandit_engine.base.wording import figure
from bandit_engine.lab.measures import (
    Measure,
    all_equal,
    best_and_worst,
    bias_of,
    machine_name,
    with_unit,
)
from bandit_engine.results import Result
from bandit_engine.world.world import World
from bandit_gui.experiment.results_so_far import ResultsSoFar
from bandit_gui.plots.scales import Scale
from bandit_gui.plots.scorecard import Column, Score, Scorecard

_LEVEL = 0.05


def findings_card(so_far: ResultsSoFar) -> Scorecard:
    world, results = so_far.experiment.machines, [each.result for each in so_far.current]
    columns = (_regret, _winner, _bias, _test)
    return Scorecard(
        tuple((each.label, each.seat) for each in so_far.current),
        tuple(column(world, results) for column in columns),
    )


def findings_note(so_far: ResultsSoFar) -> str:
    if not so_far.current:
        return so_far.waiting_text
    return f"{so_far.runs_text()} ± is one standard error, and a whisker reaches two each way."


def _regret(world: World, results: list[Result]) -> Column:
    scores = tuple((_amount(*Measure.REGRET.of(result)),) for result in results)
    sentence = "What the experiment costs, against always choosing the best. Less is better."
    return Column(with_unit("Regret", world), sentence, _fitting(scores), scores)


def _winner(world: World, results: list[Result]) -> Column:
    heading = Measure.PICKED_BEST.label
    if why := Measure.PICKED_BEST.why_undefined(world):
        return Column(heading, why)
    if all_equal(world):
        return Column(heading, "The true means are equal, so there is no winner to pick.")
    sentence = "How often the best average at the end belongs to a truly best machine."
    return Column(heading, sentence, scores=_shares(Measure.PICKED_BEST, results))


def _bias(world: World, results: list[Result]) -> Column:
    heading = with_unit("Bias", world)
    if why := Measure.BIAS.why_undefined(world):
        return Column(heading, why)
    pair = best_and_worst(world)
    scores = tuple(tuple(_amount(*bias_of(r, i), signed=True) for i in pair) for r in results)
    upper, lower = (_short(machine_name(world, machine)) for machine in pair)
    if not all_equal(world):
        upper, lower = f"the best, {upper}", f"the worst, {lower}"
    sentence = f"Final average less true mean: 0 is fair. Upper bar: {upper}. Lower: {lower}."
    return Column(heading, sentence, _fitting(scores), scores, reference=0)


def _test(world: World, results: list[Result]) -> Column:
    heading = "False alarms" if all_equal(world) else "Power"
    if why := Measure.SIGNIFICANT.why_undefined(world):
        return Column(heading, why)
    scores = _shares(Measure.SIGNIFICANT, results)
    if not all_equal(world):
        sentence = "How often a z-test at 5% finds the difference, which is real. More is better."
        return Column(heading, sentence, scores=scores)
    sentence = "How often a z-test finds a difference that is not there. The line is its 5%."
    return Column(heading, sentence, _fitting(scores, 2 * _LEVEL), scores, _LEVEL)


def _short(name: str) -> str:
    return name if len(name) <= 30 else f"{name[:20]}…{name[-9:]}"


def _shares(measure: Measure, results: list[Result]) -> tuple[tuple[Score], ...]:
    def score(share: float, se: float | None) -> Score:
        return Score(f"{share:.1%}" + ("" if se is None else f" ± {100 * se:.1f}"), share, se or 0)

    return tuple((score(*measure.of(result)),) for result in results)


def _amount(mean: float, se: float | None, *, signed: bool = False) -> Score:
    """To the first digit of its error."""
    if math.isnan(mean):
        return Score("never tried", 0, 0)
    decimals = min(max(-math.floor(math.log10(se)), 0), 8) if se and se > 1e-9 else 2
    error = "" if se is None else f" ± {figure(se, decimals)}"
    return Score(figure(mean, decimals, signed=signed) + error, mean, se or 0)


def _fitting(scores: tuple[tuple[Score, ...], ...], least_top: float = 0) -> Scale:
    ends = [s.value + side * 2 * s.se for row in scores for s in row for side in (-1, 1)]
    low, high = min([0, *ends]), max([least_top, *ends])
    return Scale(low, high if high > low else 1)
