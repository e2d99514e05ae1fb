"""The Lab's words and bars, on inputs that could make them false."""

from dataclasses import replace

import pytest

import bandit_engine as be
from bandit_engine.lab.curve_charts import CurveOptions, curve_chart
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.results_so_far import PolicyResult, ResultsSoFar
from bandit_engine.lab.results_table import results_table
from bandit_engine.lab.summary_table import summary_note, summary_rows
from bandit_engine.lab.sweep_chart import sweep_chart
from bandit_gui.experiment.findings_card import findings_card, findings_note
from bandit_gui.experiment.summary_charts import (
    histogram_chart,
    pulls_chart,
)
from bandit_gui.plots.scorecard import ScorecardView
from bandit_gui.widgets.look import look
from tests.gui.experiment.test_lab_worlds import bar_and_track, opened
from tests.gui.sight import see

CLOSE = Experiment([0.85, 0.9], ("greedy",), 148, 400, view=View.FINDINGS)
DEATHS = be.RecordedMachines.from_rates(
    [0.053, 0.05], [1000, 1000], ["Placebo", "Drug"], better="lower"
)


def finished(experiment):
    results = experiment.run()
    shown = tuple(PolicyResult(results[job], i + 1) for i, job in enumerate(experiment.jobs))
    return ResultsSoFar(experiment, results, shown, "Computing…")


def swept(experiment, parameter, values, measure):
    sweep = be.Sweep([be.Axis(parameter, values)], measure)
    return sweep_chart(finished(replace(experiment, sweep=sweep)))


def test_power_is_drawn_with_its_wrong_way_part_and_its_false_alarms(launch):
    _, plot = opened(launch, CLOSE)
    [result] = be.simulate([0.85, 0.9], ["greedy"], rounds=148, runs=400, seed=1)
    [equal] = be.simulate([0.875] * 2, ["greedy"], rounds=148, runs=400, seed=1)
    picture = see(plot.findings)
    ink = picture.word("Greedy").ink
    right_way = result.significant - result.wrong_way
    for ending, share in (("% wrong", right_way), (" false alarms", equal.significant)):
        [figure] = (word for word in picture.words if word.text.endswith(ending))
        (left, right), (start, end) = bar_and_track(picture, figure, ink)
        assert (left, right) == pytest.approx((start, start + share * (end - start)), abs=2)
    assert "both means were 0.875" in plot.findings.accessibleDescription()
    assert "More is better" not in plot.findings.accessibleDescription()
    values = {row[2]: row[5] for row in plot.exportable().rows()}
    assert (values["wrong_way"], values["false_alarms"]) == (result.wrong_way, equal.significant)
    assert plot.note.text().startswith("400 runs. ± is one standard error.")


def test_a_small_projector_keeps_the_words_beside_power(launch):
    user = launch()
    user.press("F11")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    experiment = replace(CLOSE, policies=("greedy", "even_split", "ucb"))
    so_far = finished(experiment)
    shown = [replace(each, result=each.result.with_equal_means()) for each in so_far.shown]
    view = ScorecardView("")
    view.show_card(findings_card(replace(so_far, shown=tuple(shown))))
    view.resize(round(560 * look().zoom), 600)
    texts = [word.text for word in see(view).words]
    assert sum(text.endswith("% false alarms") for text in texts) == 3
    assert any(text.endswith("% wrong") for text in texts)
    assert any(text.startswith("Power: How often a z-test at 5% finds") for text in texts)
    assert not any("…" in text for text in texts)


def test_a_whisker_allows_for_a_stuck_run_that_has_not_come(application):
    so_far = finished(Experiment([0.5, 0.9], ("explore_then_commit:m=20",), 2000, 100))
    [[score]] = findings_card(so_far).columns[0].scores
    assert score.text == "8.00 ± 0.00"
    assert score.whisker[1] > 9.87  # The exact regret.


def test_the_table_marks_a_difference_that_stuck_runs_could_reverse():
    policies = "explore_then_commit:m=20", "explore_then_commit:m=15", "even_split"
    so_far = finished(Experiment([0.5, 0.9], policies, 2000, 100))
    assert [row[0].endswith("‡") for row in summary_rows(so_far)[1:]] == [False, True, False]
    assert "‡ These runs do not show" in summary_note(so_far)


def test_own_data_gives_its_own_p_and_every_view_says_what_it_rests_on():
    so_far = finished(replace(CLOSE, machines=DEATHS, runs=40))
    assert "p = 0.76" in findings_card(so_far).columns[-1].sentence
    text = findings_card(so_far).text
    assert "real" not in text and "the best, Drug" in text and "the lowest average" in text
    reward = curve_chart(so_far, View.REWARD, CurveOptions())
    assert (reward.title, reward.y.title) == ("Failure rate", "Failures per round")
    charts = reward, pulls_chart(so_far), histogram_chart(so_far)
    for note in (*(chart.note for chart in charts), summary_note(so_far), findings_note(so_far)):
        assert "averages are taken as the truth" in note and "has the lowest mean" in note


def test_no_control_calls_a_death_a_reward(launch):
    user, _ = opened(launch, replace(CLOSE, machines=DEATHS, runs=2))
    user.click("Failures")
    assert "reward" not in str(user.all_words()).lower()
    assert user.window.lab.form.sweep.measure.itemText(1) == "Failure rate"


def test_a_replay_has_no_power():
    world = be.RecordedMachines([[1] * 20, [0] * 20], replay=True)
    experiment = replace(CLOSE, machines=world, rounds=20)
    power = findings_card(finished(experiment)).columns[-1]
    assert not power.scores and "replay" in power.sentence
    assert "replay" in swept(experiment, "rounds", [5, 10], "significant").empty_text


def test_one_run_has_no_error_whisker_or_spread():
    so_far = finished(replace(CLOSE, runs=1))
    card = findings_card(so_far)
    assert "±" not in card.text + findings_note(so_far)
    assert not any(s.whisker for column in card.columns for row in column.scores for s in row)
    assert "faint band" not in curve_chart(so_far, View.REGRET, CurveOptions(spread=True)).note
    assert "first row" not in summary_note(so_far)


def test_a_sweep_of_power_draws_the_false_alarms():
    chart = swept(CLOSE, "rounds", [20, 148], "significant")
    _, alarms = chart.lines
    alone = [be.simulate([0.875] * 2, ["greedy"], rounds=n, runs=400, seed=1)[0] for n in (20, 148)]
    assert alarms.dashed and alarms.y / 100 == pytest.approx([r.significant for r in alone])
    assert "the worse machine ahead" in chart.note
    equal = swept(replace(CLOSE, machines=[0.5, 0.5]), "rounds", [5, 9], "significant")
    assert len(equal.lines) == 1 and "all false alarms" in equal.note


def test_a_sweep_picks_no_winner_at_a_gap_of_0():
    chart = swept(replace(CLOSE, rounds=10), "gap", [0, 0.1, 0.2], "picked_best")
    assert chart.lines[0].x.tolist() == [0.1, 0.2] and "no winner" in chart.note


def test_the_tables_name_exp3s_bound_and_give_the_wins_against_a_house():
    table = be.RecordedMachines([[1, 0] * 50, [0, 1] * 50], replay=True)
    for world, policy, title, value, within in (
        (table, "exp3", "Exp3 bound", 16.65, 0.01),  # √(400 ln 2)
        (be.House("twin"), "even_split", "Mean wins", 25, 2),  # Half of its 50 ties.
    ):
        so_far = finished(Experiment(world, (policy,), 100, 50))
        header, row = summary_rows(so_far)
        shown = row[header.index(title.replace(" ", "\n"))]
        assert shown == pytest.approx(value, abs=within)
        printed = results_table([so_far.current[0].result])
        assert f"{title}\n" in printed and f" {shown:.2f}\n" in printed


NAMING = be.Machines([0.3, 0.7]).with_goal("name_the_best")
VISITORS = be.VisitorMachines([be.VisitorKind("a", 0.5, [1, 0]), be.VisitorKind("b", 0.5, [0, 1])])


@pytest.mark.parametrize("world", [NAMING, be.Machines([0.3, 0.7])])
def test_each_view_of_regret_says_that_it_is_no_score_when_the_best_is_to_be_named(world):
    experiment = Experiment(world, ("even_split",), 10, 2)
    so_far = finished(experiment)
    notes = [
        curve_chart(so_far, View.REGRET, CurveOptions()).note,
        histogram_chart(so_far).note,
        summary_note(so_far),
        swept(experiment, "rounds", [4, 8], "regret").note,
        results_table([so_far.current[0].result]),
    ]
    assert [note.count("regret is no score") for note in notes] == [world is NAMING] * 5


@pytest.mark.parametrize(
    ("world", "policy", "has_bounds", "has_means"),
    [
        (VISITORS, "linucb", False, False),
        (be.House("twin"), "thompson", False, False),
        (NAMING, "even_split", False, True),
        (NAMING, "ucb", True, True),
        (be.Machines([0.3, 0.7]), "thompson", True, True),
    ],
)
def test_a_table_has_no_column_that_its_world_cannot_fill(world, policy, has_bounds, has_means):
    so_far = finished(Experiment(world, (policy,), 10, 2))
    header, row = summary_rows(so_far)
    printed = results_table([so_far.current[0].result])
    assert len(header) == len(row) and ("UCB\nbound" in header) == has_bounds
    assert ("UCB bound\n" in printed, "True mean" in printed) == (has_bounds, has_means)
