import csv
import math
import multiprocessing

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox
from scipy.ndimage import binary_dilation

from bandit_engine import UCB, EpsilonGreedy, Machines, Thompson, simulate
from bandit_engine.lab.experiment_files import classics, read_experiment
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.policies import POLICIES
from bandit_gui.plots.figure_files import exported
from tests.gui import parts
from tests.tours import toured

SMALL = Experiment(Machines([0.6, 0.5]), (UCB(), Thompson()), rounds=100, runs=200, seed=3)
ENDLESS = Experiment(Machines([0.6, 0.5]), (UCB(),), rounds=2000, runs=1_000_000)


@pytest.fixture
def user(launch):
    user = launch()
    parts.open_in_lab(user, SMALL)
    user.lab, user.plot = user.window.lab, user.window.lab.plot
    return user


def finish(user):
    user.wait_until(lambda: user.plot.runner.done)
    user.plot.exportable()
    return user.plot.view.chart


def test_the_lab_gives_the_numbers_of_simulate_in_every_view(user):
    ucb, thompson = simulate([0.6, 0.5], ["ucb", "thompson"], rounds=100, runs=200, seed=3)
    user.click("Spread")
    user.click("Bounds")
    first, _, bound, slope = finish(user).lines
    assert first.y[-1] == pytest.approx(ucb.regret)
    with_worst = np.append(ucb.regrets, 10)
    upper_edge = with_worst.mean() + 2 * with_worst.std(ddof=1) / math.sqrt(201)
    assert first.error[1][-1] == pytest.approx(upper_edge)
    assert first.spread[1][-1] == pytest.approx(ucb.regret + ucb.regret_sd)
    assert bound.y[-1] == pytest.approx(60 * math.log(100) + 0.3)
    assert slope.label == "Lai–Robbins slope" and "not a floor" in user.plot.note.text()
    user.click("% best")
    assert finish(user).lines[0].y.mean() == pytest.approx(ucb.pulls[0])
    user.click("Reward")
    assert finish(user).lines[1].y.mean() == pytest.approx(thompson.reward)
    user.click("Pulls")
    assert finish(user).bars[0].ceilings[1] == pytest.approx(600 * math.log(100) + 3)
    user.click("Table")
    differences = thompson.regrets - ucb.regrets
    paired = (differences.mean(), differences.std(ddof=1) / math.sqrt(200))
    assert user.plot.table.rows[2][-2:] == pytest.approx(paired)
    user.click("Sweep")
    user.type("Values", "0,5 3")
    user.lab.form.sweep.values.edited.emit()
    swept = finish(user).lines[0]
    assert swept.x.tolist() == [0.5, 3] and swept.y[1] == pytest.approx(ucb.regret)


def test_a_drag_recomputes_one_policy_and_never_passes_the_old_curve_off_as_current(user):
    finish(user)
    arrived = []
    user.plot.runner.arrived.connect(lambda result: arrived.append((result.policy, result.runs)))
    user.lab.form.policies.forms[0].fields["alpha"].slider.setFocus()
    with user.workers_held():
        user.press("Down", "Down", "Down")
        user.plot.exportable()
    old, unchanged = user.plot.view.chart.lines
    assert old.faint and old.label.endswith("(outdated)") and not unchanged.faint
    alpha = float(user.lab.form.policies.forms[0].fields["alpha"].edit.text())
    assert alpha < 3 and finish(user).lines[0].label == UCB(alpha=alpha).label
    assert {type(policy) for policy, _ in arrived} == {UCB}


def test_more_runs_build_on_those_that_are_done(user):
    user.type("Runs", "128")
    finish(user)
    user.type("Runs", "200")
    assert [result.runs for result in user.plot.runner.results().values()] == [128, 128]
    [expected] = simulate([0.6, 0.5], ["ucb"], rounds=100, runs=200, seed=3)
    assert finish(user).lines[0].y[-1] == pytest.approx(expected.regret)


def test_dragging_a_mean_rewrites_the_list(user):
    user.lab.form.machines.fields["means"].sliders[1].slider.setValue(20)
    assert user.lab.form.machines.fields["means"].edit.text() == "0.6 0.2"
    assert user.plot.experiment.machines.means == (0.6, 0.2)


def test_a_wrong_field_marks_every_result_outdated(user):
    finish(user)
    user.type("Means", "0.6 7")
    assert all(line.faint for line in finish(user).lines)
    assert "from 0 to 1, not 7" in user.all_words()


def test_a_policy_that_cannot_play_says_so_under_more(user):
    user.type("Rounds", "101")
    user.click("+ Add a policy")
    user.choose("More", POLICIES["bayes_optimal"].title)
    assert "100" in user.lab.form.policies.forms[2].error.text()


def test_stop_keeps_what_is_done_with_its_real_number_of_runs(user):
    user.lab.open(ENDLESS)
    user.wait_until(user.plot.runner.results)
    user.click("Stop")
    [result] = user.plot.runner.results().values()
    assert user.plot.note.text().startswith(f"{result.runs:,} of 1,000,000 runs.")
    user.click("Resume")
    user.wait_until(lambda: next(iter(user.plot.runner.results().values())).runs > result.runs)


def test_long_work_that_is_no_longer_wanted_frees_the_workers(user):
    user.lab.open(Experiment(Machines([0.5] * 1000), (Thompson(),), rounds=1_000_000))
    user.wait_until(lambda: user.plot.runner.progress > 0)
    user.lab.open(SMALL)
    assert len(finish(user).lines) == 2


def test_the_lab_goes_on_after_a_worker_dies_and_closing_ends_them_all(user):
    user.lab.open(ENDLESS)
    user.wait_until(user.plot.runner.results)
    multiprocessing.active_children()[0].kill()
    user.wait_until(lambda: "stopped unexpectedly" in user.plot.failure.text())
    user.lab.open(SMALL)
    assert len(finish(user).lines) == 2
    user.lab.open(ENDLESS)
    assert user.window.close() and multiprocessing.active_children() == []


def test_a_click_in_the_histogram_opens_that_very_run_in_play(user):
    user.click("Histogram")
    bars = finish(user).bars[1]
    frame, scale = user.plot.view.overlay.frame, user.plot.view.chart.x
    last = np.flatnonzero(bars.heights)[-1]
    across = float(scale.place((bars.left[last] + bars.right[last]) / 2))
    point = QPointF(frame.left() + across * frame.width(), frame.bottom() - 5).toPoint()
    QTest.mouseClick(user.plot.view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.wait_until(lambda: user.play.isVisible() and user.round_text == "Round 100 of 100")
    run = int(user.play.about.text().split()[1]) - 1
    [expected] = simulate([0.6, 0.5], ["thompson"], rounds=100, runs=200, seed=3)
    assert user.scores()["Thompson"][1] == f"{expected.regrets[run]:.1f}"
    assert bars.left[last] - 1e-9 <= expected.regrets[run] < bars.right[last]


@pytest.mark.parametrize("part", toured([slice(2), slice(2, None)], slice(2)), ids=["two", "rest"])
def test_every_classic_opens_unchanged_in_the_form(user, part):
    for path in list(classics().values())[part]:
        experiment = read_experiment(path)
        user.click("Classics  ▾")
        name = experiment.title.split(": ")[-1]
        user.choose(name[0].upper() + name[1:])
        assert user.lab.form.value() == experiment
        assert experiment.source in user.lab.about.text()


def test_an_edited_classic_drops_its_claim_and_can_be_saved_and_opened(user, tmp_path):
    user.lab.open_file(classics()["greedy-gets-stuck"])
    user.click("+ Add a policy")
    user.choose("ε-greedy")
    assert "third" not in user.lab.about.text()
    user.press("Ctrl+S")
    user.pick_file(tmp_path / "mine")
    user.lab.open(SMALL)
    user.press("Ctrl+O")
    user.pick_file(tmp_path / "mine.toml")
    assert user.plot.experiment.policies[1] == EpsilonGreedy()
    assert user.plot.shown_view is View.HISTOGRAM


def test_a_bad_file_is_refused_with_its_field(user, tmp_path):
    text = classics()["greedy-gets-stuck"].read_text("utf-8").replace("runs = 1000", "runs = 0")
    (tmp_path / "bad.toml").write_text(text, "utf-8")
    user.press("Ctrl+O")
    user.pick_file(tmp_path / "bad.toml")
    assert user.dialog.text().startswith("bad.toml: runs:") and user.plot.experiment == SMALL


def test_export_through_the_menu(user, tmp_path, monkeypatch):
    finish(user)
    user.click(user.plot.export)
    user.choose("Save as CSV…")
    user.pick_file(tmp_path / "curves.csv")
    saved = (tmp_path / "curves.csv").read_text("utf-8-sig")
    assert next(csv.DictReader(saved.splitlines()))["policy"] == "UCB (α = 3)"
    user.click(user.plot.export)
    user.choose("Copy the picture")
    assert QGuiApplication.clipboard().image().width() == 2560
    QGuiApplication.clipboard().clear()

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "old.png").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", disk_full)
    user.click(user.plot.export)
    user.choose("Save as PNG…")
    user.dialog.setOption(user.dialog.Option.DontConfirmOverwrite)
    user.pick_file(tmp_path / "old.png")
    user.wait_until(lambda: isinstance(user.dialog, QMessageBox))
    assert "No space left" in user.dialog.text() and (tmp_path / "old.png").read_bytes() == b"old"


@pytest.mark.parametrize("part", toured([slice(1), slice(1, None)]), ids=["one", "rest"])
def test_every_plot_exports_in_every_format(user, part):
    figures = []
    for title in ("Regret", "Pulls", "Histogram", "Table"):
        user.click(title)
        finish(user)
        figures.append(user.plot.exportable())
    user.press("Ctrl+1", "1", "2", "2")
    figures += [
        each.exportable()
        for each in (user.play.regret, user.play.machines_panel, user.play.play_controls)
    ]
    for figure in figures[part]:
        image = QImage.fromData(exported(figure, "png"))
        colours = {
            image.pixel(x, y) for x in range(0, 1400, 5) for y in range(0, image.height(), 5)
        }
        assert image.size() == figure.size * 2 and len(colours) > 5
        assert QSvgRenderer(exported(figure, "svg")).isValid()
        assert exported(figure, "pdf").startswith(b"%PDF")
        assert len(figure.rows()) >= 3


def test_an_svg_of_the_machines_looks_like_their_png_even_in_mid_spin(launch):
    user = launch("--mode watch")
    user.press(*["Right"] * 8)
    figure = user.play.machines_panel.exportable()
    assert not any(machine.spinning for machine in user.machines)
    wanted = QImage.fromData(exported(figure, "png")).convertToFormat(QImage.Format.Format_RGB32)
    drawn = QImage(wanted)
    with QPainter(drawn) as painter:
        QSvgRenderer(exported(figure, "svg")).render(painter)

    def ink(image, widget):
        corner = widget.mapTo(user.play.machines_panel, widget.rect().bottomLeft()) * 2
        caption = image.copy(corner.x(), corner.y() - 36, widget.width() * 2, 36)
        pixels = np.frombuffer(caption.constBits(), np.uint8).reshape(36, -1, 4)
        return pixels[..., :3].max(axis=2) > 110

    # How heavy type looks depends on the system, so it is the places of the ink that must agree.
    for machine in user.machines:
        svg, png = ink(drawn, machine), ink(wanted, machine)
        assert png.sum() > 200
        assert not (svg & ~binary_dilation(png, iterations=3)).any()
        assert not (png & ~binary_dilation(svg, iterations=3)).any()


@pytest.mark.parametrize("name", toured(POLICIES, "ucb", "thompson"))
def test_every_policy_plays_in_watch_with_its_own_why(launch, name):
    user = launch(f"--mode watch --means 0.1 0.9 --rounds 60 --policy {name}")
    for _ in range(4):
        assert POLICIES[name].title.lower() in user.play.why.sentence.text().lower()
        user.press(*["Right"] * 15)
    assert user.play.why.title.text() == "The game is over"
