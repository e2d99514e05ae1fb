"""The A/B test view, and the other views in worlds other than the textbook's."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

import bandit_engine as be
from bandit_engine.files.spreadsheets import csv_bytes
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.play.game_record import game_from
from bandit_gui.plots.figure_files import image_of
from tests.gui import parts
from tests.gui.sight import extent, see, stretches, words_written
from tests.tours import toured

TRIAL = Experiment(be.Machines([0.3, 0.5]), ("ucb", "greedy"), 148, 200, view=View.FINDINGS)
LONG = ["Which of these headlines would you click? " * 2 + end for end in ("First", "Second")]
DIETS = be.RecordedMachines([[200, 220] * 30, [190, 310] * 30], LONG, unit="grams")
CHANGING = be.ChangingMachines([0.8, 0.2], changes={20: [0.2, 0.8]})


def opened(launch, experiment):
    user = launch()
    parts.open_in_lab(user, experiment)
    return user, settled(user)


def settled(user):
    plot = user.window.lab.plot
    user.wait_until(lambda: plot.runner.done)
    plot.exportable()
    user.return_to_window()
    return plot


def results(e):
    return be.simulate(e.machines, e.policies, rounds=e.rounds, runs=e.runs, seed=e.seed)


def bar_and_track(picture, figure, ink):
    """The pixels across, along the top edge of the bar under this figure."""
    y, left = round(figure.box.bottom()) + 3, round(figure.box.left()) - 2
    line = picture.pixels[y, left:]
    start, end = stretches(abs(line - picture.paper).max(axis=1) > 2)[0]
    return extent(picture.has(ink)[y, left : left + end]), (start, end)


def test_the_bars_are_as_long_as_the_shares(launch):
    picture = see(opened(launch, TRIAL)[1].findings)
    for name, result in zip(("UCB", "Greedy"), results(TRIAL), strict=True):
        label = picture.word(name)
        for heading, share, faint in (
            ("True winner", result.picked_best, 0),
            ("Power", result.significant, result.wrong_way),
        ):
            figure = picture.word(f"{share:.1%} ±")
            assert figure.box.left() == pytest.approx(picture.word(heading).box.left(), abs=1)
            assert figure.y == pytest.approx(label.y, abs=30)
            (left, right), (start, end) = bar_and_track(picture, figure, label.ink)
            solid = (share - faint) * (end - start)
            assert (left, right) == pytest.approx((start, start + solid), abs=2)


def test_equal_means_give_false_alarms_against_the_line(launch):
    _, plot = opened(launch, replace(TRIAL, machines=be.Machines([0.3, 0.3]), policies=("greedy",)))
    picture = see(plot.findings)
    left = picture.word("False alarms").box.left()
    figure = next(w for w in picture.words if "% ±" in w.text)
    y = round(figure.box.bottom()) + 3
    line = extent(picture.strength(parts.colours().text, stray=30)[y, round(left) :] > 0.5)
    assert sum(line) / 2 == pytest.approx((plot.findings.width() - left) / 2, abs=2)  # Of 0 to 10%.
    assert "no winner to pick" in plot.findings.accessibleDescription()


def test_an_undefined_measure_says_why_and_the_view_exports(launch):
    _, plot = opened(launch, replace(TRIAL, machines=CHANGING))
    assert plot.findings.accessibleDescription().count("the means change during the game") == 3
    with words_written() as words:
        image_of(plot.exportable())
    assert {"Regret", "Power", "Greedy"} <= {word.text for word in words}
    assert b"Greedy,200,regret" in csv_bytes(plot.exportable().rows())


def test_a_change_is_marked_and_no_bound_is_drawn(launch):
    user, plot = opened(launch, Experiment(CHANGING, ("ucb",), 60, 40))
    user.click("Bounds")
    picture = parts.lab_chart(user)
    gold = picture.strength(picture.word("Change at 20").ink, stray=12) > 0.3
    across = sum(extent(gold[40:].mean(axis=0) > 0.3)) / 2
    assert across == pytest.approx(picture.x_axis()(20), abs=1.5)
    assert len(plot.view.chart.lines) == 1
    for view in ("Regret", "Pulls", "Table"):
        user.click(view)
        assert "does not apply here: the means change" in plot.note.text()


def test_long_names_and_units_fit(launch):
    user, plot = opened(launch, Experiment(DIETS, ("ucb",), 60, 40))
    assert parts.lab_chart(user).word("Mean regret (grams)")
    plot.set_view(View.PULLS)
    picture = parts.lab_chart(user)
    first, second = picture.word("1 Which"), picture.word("2 Which")
    assert first.text.endswith("First (210)")
    assert 0 < first.box.left() < first.box.right() < second.box.left()


@pytest.mark.parametrize("world", toured([CHANGING, DIETS, be.Machines([0.2, 0.8], batch=7)]))
def test_a_run_opens_with_its_own_regret(launch, world):
    experiment = Experiment(world, ("thompson",), 60, 40)
    user, plot = opened(launch, experiment)
    games = []
    plot.run_opened.connect(lambda record: games.append(game_from(record)))
    plot.open_run(experiment.jobs[0], 33)
    user.wait_until(lambda: games)
    games[0].seek(60)
    regret = games[0].snapshot().standings[0].score.regret
    assert regret == pytest.approx(results(experiment)[0].regrets[33])


def test_the_form_sweeps_the_horizon_and_the_script_follows(launch):
    user, plot = opened(launch, replace(TRIAL, policies=("greedy",), runs=40))
    user.click("Sweep")
    form = user.window.lab.form.sweep
    for box, text in (
        (form.parameter, "The horizon (rounds)"),
        (form.measure, "Significant at 5%"),
    ):
        box.setCurrentText(text)
    user.type(form.values.edit, "20, 1,000")
    line, _ = settled(user).view.chart.lines
    alone = [results(replace(plot.experiment, rounds=n))[0].significant for n in (20, 1000)]
    assert (line.x.tolist(), (line.y / 100).tolist()) == ([20, 1000], pytest.approx(alone))
    user.command("Copy as Python")
    made = {}
    exec(QGuiApplication.clipboard().text(), made)
    assert [p.mean for p in made["line"].points(made["results"])] == alone


def test_a_script_for_recorded_payouts_reads_a_file_that_is_saved_for_it(launch, tmp_path):
    columns = np.random.default_rng(1).normal(300, 20, (2, 40_000))
    experiment = Experiment(be.RecordedMachines(columns, unit="grams"), ("ucb",), 30, 10)
    user, _ = opened(launch, experiment)
    user.command("Copy as Python")
    user.pick_file(tmp_path / "diets.toml")
    script, made = QGuiApplication.clipboard().text(), {}
    exec(script, made)
    assert len(script) < 1000
    assert made["simulation"][0].regret == results(experiment)[0].regret


def test_more_rounds_than_a_replay_has_rows_are_refused_at_their_field(launch):
    world = be.RecordedMachines([[0, 1] * 10, [1, 1] * 10], replay=True)
    user, plot = opened(launch, Experiment(world, ("ucb",), 20, 10))
    user.type(user.window.lab.form.rounds.edit, "21")
    assert "each of its 20 rows" in str(user.all_words())
    assert plot.experiment.rounds <= 20
