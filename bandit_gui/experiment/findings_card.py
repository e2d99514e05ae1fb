"""The A/B test view: each policy's regret, beside what an experimenter learns from it."""

from dataclasses import replace

from bandit_engine.base.wording import percentage, reading, rounded
from bandit_engine.charts.scales import Scale
from bandit_engine.lab import bands
from bandit_engine.lab.measures import (
    NO_WINNER,
    Measure,
    all_equal,
    best_and_worst,
    bias_of,
    machine_name,
    name_measure,
    with_unit,
)
from bandit_engine.lab.plans import ExperimentPlan
from bandit_engine.lab.power import LEVEL, Rejections, data_test_note
from bandit_engine.lab.results_so_far import ResultsSoFar
from bandit_engine.policies import Policy
from bandit_engine.results import Result
from bandit_engine.world.regret import HINDSIGHT
from bandit_gui.experiment.naming_columns import sure_columns
from bandit_gui.experiment.scorecard_bars import amount_bar, share_bar
from bandit_gui.plots.scorecard import Scorecard, ScorecardBar, ScorecardColumn


def findings_card(
    so_far: ResultsSoFar, *, bias: bool = True, false_alarms: bool = True
) -> Scorecard:
    results = [each.result for each in so_far.current]
    columns = [_regret, _winner, *([_bias] if bias else [])]
    test = _test(so_far.experiment, results, alarms=false_alarms)
    shown = [*(column(so_far.experiment, results) for column in columns), test]
    sure = sure_columns(results)
    if so_far.experiment.machines.names_the_best:
        shown = [shown[1], *sure]
    elif sure:  # They take the room of those that this world leaves empty.
        shown = [*(column for column in shown if column.scores), *sure]
    return Scorecard(tuple((each.label, each.style_index) for each in so_far.current), tuple(shown))


def findings_note(so_far: ResultsSoFar) -> str:
    if not so_far.current:
        return so_far.waiting_text
    runs = max(each.result.runs for each in so_far.current)
    whiskers = (
        "A whisker holds the true value about 95% of the time, allowing for rare runs."
        if runs >= bands.FEWEST_RUNS
        else "So few runs can mislead."
    )
    errors = "± is one standard error." if runs > 1 else ""
    return so_far.note(so_far.runs_text(), errors, whiskers)


def _regret(experiment: ExperimentPlan, results: list[Result]) -> ScorecardColumn:
    world = experiment.machines
    scores = tuple((amount_bar(Measure.REGRET.of(r), r.runs, r.regret_range),) for r in results)
    against = f"the {HINDSIGHT}" if world.regret_in_hindsight else "always choosing the best"
    sentence = f"What the experiment costs, against {against}. Less is better."
    if world.regret_in_hindsight:
        scores = tuple((replace(score, reference=0),) for [score] in scores)
    return ScorecardColumn(with_unit("Regret", world), sentence, _fitting(scores), scores)


def _winner(experiment: ExperimentPlan, results: list[Result]) -> ScorecardColumn:
    world = experiment.machines
    measure = name_measure(world)
    heading = measure.label
    if why := measure.why_undefined(world):
        return ScorecardColumn(heading, why)
    if all_equal(world, experiment.rounds):
        return ScorecardColumn(heading, NO_WINNER)
    average = world.payout.units.either("best", "lowest")
    winner = "the data's best machine" if world.data_counts else "a truly best machine"
    if world.replay:
        winner = "the best machine of the rows played"
    sentence = f"How often the {average} average at the end belongs to {winner}."
    if measure is Measure.WRONG_NAME:
        sentence = f"How often the machine that it names at the end is not {winner}."
    elif any(type(r.policy).winner is not Policy.winner for r in results):
        sentence = f"How often the machine that it names at the end is {winner}."
    scores = tuple((share_bar(measure.of(r), r.runs),) for r in results)
    return ScorecardColumn(heading, sentence, scores=scores)


def _bias(experiment: ExperimentPlan, results: list[Result]) -> ScorecardColumn:
    world = experiment.machines
    heading = with_unit("Bias", world)
    if why := Measure.BIAS.why_undefined(world):
        return ScorecardColumn(heading, why)
    pair = best_and_worst(world, experiment.rounds)
    scores = tuple(tuple(_machine_bias(result, i) for i in pair) for result in results)
    upper, lower = (_short(machine_name(world, machine)) for machine in pair)
    if not all_equal(world, experiment.rounds):
        upper, lower = f"the best, {upper}", f"the worst, {lower}"
    what = "Final average less true mean: 0 is fair."
    if world.replay:
        what = "Final average less that of all the rows played, in this order only."
    sentence = f"{what} Upper bar: {upper}. Lower bar: {lower}."
    return ScorecardColumn(heading, sentence, _fitting(scores), scores)


def _machine_bias(result: Result, machine: int) -> ScorecardBar:
    assert result.findings
    if not (runs := int(result.findings.tried[machine])):
        return ScorecardBar("never tried", 0)
    score = amount_bar(
        bias_of(result, machine), runs, bands.bias_band(result, machine), signed=True
    )
    return replace(score, reference=0)


def _test(experiment: ExperimentPlan, results: list[Result], *, alarms: bool) -> ScorecardColumn:
    world = experiment.machines
    heading = "False alarms" if all_equal(world, experiment.rounds) else "Power"
    if why := Measure.SIGNIFICANT.why_undefined(world):
        return ScorecardColumn(heading, why)
    if all_equal(world, experiment.rounds):
        shares = (share_bar(Measure.SIGNIFICANT.of(result), result.runs) for result in results)
        scores = tuple((replace(share, reference=LEVEL),) for share in shares)
        sentence = "How often a z-test finds a difference that is not there. The line is its 5%."
        return ScorecardColumn(heading, sentence, _fitting(scores, 2 * LEVEL), scores)
    midpoint = reading(sum(world.fixed_means or ()) / 2)
    found = "the simulated difference" if world.data_counts else "a difference"
    powers = tuple(map(_power, results))
    sentences = (
        f"How often a z-test at 5% finds {found}.",
        "Wrong: the worse one is ahead." if any(power.after for power, _ in powers) else "",
        f"False alarms: if both means were {midpoint}. The line is 5%." if alarms else "",
        data_test_note(world),
    )
    bars = powers if alarms else tuple((power,) for power, _ in powers)
    return ScorecardColumn(heading, " ".join(filter(None, sentences)), scores=bars)


def _power(result: Result) -> tuple[ScorecardBar, ScorecardBar]:
    test = Rejections.of(result)
    assert test
    wrong = test.wrong_way[0]
    power = share_bar(test.significant, result.runs)
    if rounded(100 * wrong, 1):
        power = replace(power, after=f", {percentage(wrong, 1)} wrong", faint=wrong)
    if not (test.false_alarms and result.equal_means):
        return power, ScorecardBar("not run yet", 0)
    alarms = share_bar(test.false_alarms, result.equal_means.runs)
    return power, replace(alarms, after=" false alarms", reference=LEVEL)


def _short(name: str) -> str:
    return name if len(name) <= 30 else f"{name[:20]}…{name[-9:]}"


def _fitting(scores: tuple[tuple[ScorecardBar, ...], ...], least_top: float = 0) -> Scale:
    """A scale that holds 0 and every bar and whisker."""
    ends = [end for row in scores for s in row for end in (s.value, *(s.whisker or ()))]
    low, high = min([0, *ends]), max([least_top, *ends])
    return Scale(low, high if high > low else 1)
