"""Simulations and tournaments on replays, whose regret is in hindsight."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bandit_engine as be
from bandit_engine.classroom.entries import Entrant, Entries
from bandit_engine.classroom.standings import standings
from bandit_engine.classroom.tournament import Rules
from bandit_engine.cli.reports import simulation_fields
from bandit_engine.lab import bands
from bandit_engine.lab.experiments import View
from bandit_engine.lab.view_rows import view_rows
from tests.engine.classroom.test_standings import held

IN_TURN = be.RecordedMachines([[1, 0] * 50, [0, 1] * 50], replay=True)
A, B = [1] * 30 + [0] * 70, [0] * 30 + [1] * 70
NEW_LEADER = be.RecordedMachines([A, B], ["A", "B"], replay=True)
COSTS = be.RecordedMachines(
    50 - 40 * np.array([A, B]), ["A", "B"], unit="euros", better="lower", replay=True
)


def simulated(world, *policies, rounds=100, runs=40):
    return be.simulate(world, policies, rounds=rounds, runs=runs, seed=1)


def test_more_rounds_than_rows_are_blamed_on_the_rounds():
    with pytest.raises(be.InputError, match=r"^rounds: .* its 100 rows, not 101\.$"):
        be.Experiment(IN_TURN, ["ucb"], rounds=101)


@pytest.mark.parametrize(("better", "sign"), [("higher", 1), ("lower", -1)])
def test_the_limits_are_those_of_every_way_to_play(better, sign):
    table = np.random.default_rng(1).integers(-5, 20, (3, 6))
    world = be.RecordedMachines(table, better=better, replay=True)
    for rounds in (1, 4, 6):
        merits = sign * table[:, :rounds]
        regrets = [merits.sum(axis=1).max() - sum(paid) for paid in product(*merits.T)]
        [least], [most] = world.hindsight_limits(np.array([rounds]))
        assert (least, most, world.worst_regret(rounds)) == (min(regrets), *[max(regrets)] * 2)


@pytest.mark.parametrize(("world", "unit"), [(NEW_LEADER, 1), (COSTS, 40)])
def test_a_negative_mean_lies_within_its_band(world, unit):
    [result] = simulated(world, "ucb")
    low, high = result.regret_range
    # No player wins more than 100, which is 30 more than B.
    assert -30 * unit <= low < result.regret < high < -10 * unit
    assert not bands.too_few_runs(result)


def test_a_mean_near_0_has_a_band_and_no_warning():
    simulation = simulated(IN_TURN, "epsilon_greedy:epsilon=1", runs=400)
    low, high = simulation[0].regret_range
    assert -1 < low < 0 < high < 1  # Random pulls win 50 on average, as each machine does.
    assert not bands.too_few_runs(simulation[0]) and "costly" not in str(simulation)


def test_equal_columns_leave_no_doubt():
    [result] = simulated(be.RecordedMachines([[0.1, 0.7] * 50] * 2, replay=True), "thompson")
    assert result.regret_range == (0, 0)


def test_a_difference_allows_for_a_run_at_each_limit():
    [result] = simulated(NEW_LEADER, "ucb", runs=99)
    # Among 99 zeros, one run of 70 + 30 gives a mean of 1 and an error of 1.
    assert be.paired_difference(result, result).range == pytest.approx((-3, 3))


@pytest.mark.parametrize(("world", "means"), [(NEW_LEADER, [0.75, 0.25]), (COSTS, [20, 40])])
def test_findings_follow_the_rows_that_were_played(world, means):
    """A leads after 40 rows, though B does in the whole table."""
    simulation = simulated(world, "even_split", rounds=40)
    [result] = simulation
    assert result.picked_best == 1 and be.Measure.BIAS.of(result)[0] == result.bias[1]
    assert [each["mean"] for each in simulation_fields(simulation, [])["machines"]] == means
    lines = [line.split()[:2] for line in str(simulation).split("\n")]
    assert ["A", f"{means[0]:g}"] in lines
    experiment = be.Experiment(world, ["even_split"], 40, 40)
    assert [row[4] for row in view_rows(experiment, experiment.run(), View.PULLS)[1:]] == means
    assert "True winner" not in str(simulated(world, "even_split", rounds=60))


def test_every_report_says_what_regret_is_against():
    words, simulation = "best single machine in hindsight", simulated(NEW_LEADER, "ucb")
    assert str(simulation).count(words) == 1 and "luck" not in str(simulation)
    assert str(simulation).startswith("2 replayed machines")
    assert simulation_fields(simulation, [])["regret_against"] == words
    sweep = be.Sweep([be.Axis("rounds", [50, 100])])
    experiment = be.Experiment(NEW_LEADER, ["ucb"], 100, 2, sweep=sweep)
    results = experiment.run()
    tables = [view_rows(experiment, results, view) for view in View if view is not View.PULLS]
    for _, *rows in [*tables, held(Rules(NEW_LEADER, 100, 2, 1), ann=[be.UCB()]).rows()]:
        assert {row[-1] for row in rows} == {words}
    assert "hindsight" not in str(simulated([0.2, 0.8], "ucb"))


def test_a_tournament_ranks_negative_regrets():
    table = held(Rules(NEW_LEADER, 100, 50, 1), ann=[be.EvenSplit()], bob=[be.UCB()])
    assert table.verdict == "bob wins" and table.ranked[0].result.regret < 0
    assert table.lead_needed.startswith("Two runs can differ by 100,")


def test_equal_entries_are_seldom_told_apart_when_rare_runs_lie_far_below_0():
    """The table allows −90 to 10. Both means are −1.8, one of them by a run in 50 at −90."""
    world = be.RecordedMachines(np.tile(np.eye(10), 10), replay=True)
    rules, dice = Rules(world, 100, 100, 1), np.random.default_rng(1)
    [played] = simulated(world, "ucb", runs=100)
    entries = Entries(tuple(Entrant(name, (be.UCB(),)) for name in ("ann", "bob")), ())
    winners = 0
    for _ in range(200):
        both = np.full(100, -1.8), -90.0 * (dice.random(100) < 0.02)
        results = [replace(played, regrets=each, regret=each.mean()) for each in both]
        winners += len(standings(rules, entries, results, []).leaders) == 1
    assert winners <= 10
