"""The largest experiment stays quick since the Lab does not repeat its slow work."""

from unittest.mock import patch

from bandit_engine import UCB, Machines
from bandit_engine.lab.experiment_files import experiment_text
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.sweeps import Axis, Sweep
from bandit_gui.lab.form import ExperimentForm

SWEPT = Experiment(Machines([0.6, 0.5]), (UCB(),), 20, 8, sweep=Sweep((Axis("alpha", (1, 2)),)))


def test_a_file_that_is_the_labs_first_use_builds_one_form(launch, tmp_path):
    (path := tmp_path / "mine.toml").write_text(experiment_text(SWEPT), encoding="utf-8")
    user = launch()
    with patch("bandit_gui.lab.screen.ExperimentForm", wraps=ExperimentForm) as built:
        user.window.open_path(path)
    assert built.call_count == 1 and user.window.lab.form.value() == SWEPT


def test_a_sweeps_jobs_are_made_for_an_edit_but_not_for_another_view(launch):
    user = launch()
    user.window.lab.open(SWEPT)
    user.press("Ctrl+3")
    with patch.object(Sweep, "lines", autospec=True, side_effect=Sweep.lines) as made:
        for view in ("Reward", "Sweep"):
            user.click(view)
        assert made.call_count == 0
        user.type("Seed", "7")
        assert made.call_count == 1
    assert {job.seed for job in user.window.lab.plot.experiment.sweep_jobs} == {7}


def test_a_complaint_that_is_made_late_stands_right_under_its_text(launch):
    user = launch()
    user.press("Ctrl+3")
    means = user.window.lab.form.machines.fields["means"]
    user.type("Means", "0.5 x")
    user.type(means.sliders[0].edit, "x")
    user.return_to_window()
    for field in (means, means.sliders[0]):
        assert field.error.isVisible() and 0 < field.error.y() - field.edit.geometry().bottom() < 9
    assert means.error.y() < means.sliders[0].y()
