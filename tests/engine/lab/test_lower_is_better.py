"""A simulation in which lower is better is the mirror image of its flipped table's."""

import numpy as np
import pytest

import bandit_engine as be
from bandit_engine import theory
from bandit_engine.cli.reports import simulation_fields
from bandit_engine.lab import bands
from bandit_engine.lab.experiments import View
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.scripts import python_script
from bandit_engine.lab.view_rows import view_rows
from tests.tours import toured

DEATHS = np.array([[1, 0, 0, 0] * 10, [1, 1, 0, 0] * 10])
DELAYS = np.array([[16, 48, 32, 64] * 10, [0, 32, 16, 48] * 10, [64, 32, 64, 32] * 10])


@pytest.mark.parametrize("policy", toured(["ucb", "thompson", "greedy"]))
@pytest.mark.parametrize("options", [{}, {"replay": True}, {"batch": 5}])
@pytest.mark.parametrize("table", [DEATHS, DELAYS], ids=["deaths", "delays"])
def test_every_figure_is_mirrored(table, options, policy):
    top = table.max()
    low, high = (
        be.simulate(world, [policy], rounds=40, runs=60, seed=1)[0]
        for world in (
            be.RecordedMachines(table, better="lower", **options),
            be.RecordedMachines(top - table, **options),
        )
    )
    same = "regrets regret_range pulls bound picked_best significant wrong_way false_alarms"
    for name in same.split():
        assert getattr(low, name) == pytest.approx(getattr(high, name)), name
    assert low.curves.best.mean == pytest.approx(high.curves.best.mean)
    assert low.reward == pytest.approx(top - high.reward)
    assert low.bias == pytest.approx(-high.bias)
    assert np.array(bands.reward_band(low)) == pytest.approx(
        top - np.array(bands.reward_band(high))[::-1]
    )
    for measure, shift in ((Measure.REWARD, top), (Measure.BIAS, 0)):
        ends = [shift - end for end in reversed(bands.final_band(high, measure))]
        assert bands.final_band(low, measure) == pytest.approx(ends)


def test_the_lai_robbins_slope_is_against_the_lowest_rate():
    slope = theory.lai_robbins(be.RecordedMachines(DEATHS, better="lower"))
    assert slope.constant == pytest.approx(0.25 / (0.5 * np.log(2) + 0.5 * np.log(2 / 3)))


def test_the_table_the_json_the_csv_and_the_script_say_so():
    world = be.RecordedMachines.from_rates([0, 1], [9, 9], ["Drug", "Placebo"], better="lower")
    sweep = be.Sweep([be.Axis("rounds", [4, 8])], "reward")
    experiment = be.Experiment(world, ["greedy"], 4, 2, sweep=sweep)
    made = {}
    exec(python_script(experiment), made)
    simulation = made["simulation"]
    assert simulation.machines == world
    assert "The best machine has the lowest mean" in str(simulation)
    report = simulation_fields(simulation, [])
    [fields] = report["results"]
    assert report["better"] == "lower"
    assert (fields["pulls"], fields["reward"], fields["picked_best"]) == ([3, 1], 0.25, 1)
    for view in View:
        header, first, *_ = view_rows(experiment, made["results"], view)
        assert (header[-1], first[-1]) == ("better", "lower")
