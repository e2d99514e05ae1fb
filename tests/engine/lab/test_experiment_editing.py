import random
import tomllib
from dataclasses import replace

import pytest

from bandit_engine import UCB, Axis, Greedy, Machines, Sweep, Thompson, classics
from bandit_engine.lab.experiment_files import ExperimentFile, without_presentation
from bandit_engine.lab.experiments import View
from tests.tours import toured

WRITTEN = """\
# Week 3, for the morning group
format = "bandit-arcade-experiment"
version = 1

runs = "2,000"  # enough for the projector
rounds = 100
title = 'Who wins?'
source = "My notes"
notice = "Thompson wins."
policies = [
    "Greedy",  # the straw man
    "ucb:alpha=3",  # as in the lecture
    "thompson",  # the favourite
]

# Close on purpose
[machines]
means = [0.60, "50%"]  # do not tell them
"""
HEAD = 'format = "bandit-arcade-experiment"\nversion = 1\npolicies = ["ucb"]\nrounds=9\nruns=9\n'
LAYOUTS = [
    WRITTEN,
    HEAD + 'machines.means = "0,6 0,5"\nmachines.payout = "Beta"',
    HEAD + "machines = { means = [0.6, 0.5], names = ['a', 'b'] }",
    HEAD + "machines = { redraw = { count = 3, distribution = 'uniform' } }",
    HEAD + "[machines.redraw]\ncount = 3\ndistribution = 'uniform'",
    HEAD + "sweep = { axes = [{ parameter = 'alpha', values = [1, 2] }] }\nmachines.means = [1, 0]",
    HEAD + "[[sweep.axes]]\nparameter = 'gap'\nvalues = [0, 1]\n[machines]\nmeans = [1, 0]\n"
    "[sweep]\nmeasure = 'reward'",
]


def opened(text):
    return ExperimentFile.decode(text.encode())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit_changes_its_own_value_and_marks_the_notice(line_end):
    file = opened(WRITTEN.replace("\n", line_end))
    assert file.text_for(file.experiment) == file.text
    edited = replace(without_presentation(file.experiment), machines=Machines([0.7, 0.5]))
    saved = file.text_for(edited)
    expected = WRITTEN.replace("0.60", "0.7").replace("\n]\n", "\n]\nnotice_outdated = true\n")
    assert saved == expected.replace("\n", line_end)
    assert opened(saved).experiment == replace(edited, title="Who wins?", source="My notes")
    again = tomllib.loads(opened(saved).text_for(replace(edited, rounds=5)))
    assert again["notice"] == "Thompson wins." and again["notice_outdated"]


def test_policies_keep_their_comments_when_others_come_and_go():
    file = opened(WRITTEN)
    saved = file.text_for(replace(file.experiment, policies=(UCB(), Thompson())))
    assert "straw" not in saved and '"ucb:alpha=3",  # as in the lecture' in saved
    saved = file.text_for(replace(file.experiment, policies=(Greedy(), UCB(alpha=1), Thompson())))
    assert '"ucb:alpha=1",  # as in the lecture' in saved


def test_another_view_or_an_added_sweep_leaves_the_notice_standing():
    file = opened(WRITTEN)
    for change in ({"view": View.TABLE}, {"sweep": Sweep((Axis("alpha", (1, 2)),))}):
        edited = replace(file.experiment, **change)
        assert opened(file.text_for(edited)).experiment == edited


@pytest.mark.parametrize("part", toured([slice(1), slice(1, None)]), ids=["one", "rest"])
def test_any_layout_takes_any_experiment(part):
    files = [*map(opened, LAYOUTS), *map(ExperimentFile.read, classics().values())]
    dice = random.Random(1)
    for place, file in [*enumerate(files)][part]:
        for other in files if place < len(LAYOUTS) else dice.sample(files, 4):
            saved = opened(file.text_for(other.experiment)).experiment
            assert without_presentation(saved) == without_presentation(other.experiment)
            assert (saved.view, saved.title) == (other.experiment.view, file.experiment.title)
