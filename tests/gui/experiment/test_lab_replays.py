"""The Lab and the race where regret is in hindsight, and in worlds that are only registered."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_engine as be
from bandit_engine import House
from bandit_engine.classroom.tournament import Rules
from bandit_engine.lab.curve_charts import CurveOptions, curve_chart
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.summary_table import summary_note
from bandit_engine.world import schema
from bandit_gui.classroom.race import TournamentRace
from bandit_gui.experiment.findings_card import findings_card
from bandit_gui.experiment.summary_charts import histogram_chart, pulls_chart
from bandit_gui.widgets.look import theme
from tests.engine.classroom.test_standings import held
from tests.engine.lab.test_replays import COSTS, NEW_LEADER
from tests.engine.rounds.small_worlds import two_kinds
from tests.gui.experiment.test_lab_verdicts import finished, swept
from tests.gui.experiment.test_lab_worlds import opened, settled
from tests.gui.sight import extent, see
from tests.tours import toured

REPLAY = Experiment(NEW_LEADER, ("ucb", "even_split"), 100, 40)


def test_a_curve_is_drawn_below_0(launch):
    _, plot = opened(launch, replace(REPLAY, policies=("ucb",)))
    curves = plot.results_so_far().current[0].result.curves
    picture = see(plot.view)
    x, y = picture.x_axis(), picture.y_axis()
    assert curves.regret.mean[-1] < -10
    picture.assert_line(theme().player(1), x(curves.rounds), y(curves.regret.mean))


def test_a_bar_below_0_opens_one_of_its_own_runs(launch, monkeypatch):
    _, plot = opened(launch, replace(REPLAY, view=View.HISTOGRAM))
    runs, bars = [], plot.view.chart.bars[0]
    monkeypatch.setattr(plot, "open_run", lambda job, run: runs.append(run))
    plot.view.bar_clicked.emit(0, bar := int(bars.heights.argmax()))
    regret = plot.results_so_far().current[0].result.regrets[runs[0]]
    assert bars.left[bar] <= regret < bars.right[bar] <= 0


@pytest.mark.parametrize("world", [NEW_LEADER, COSTS, House(memory=1)])
def test_each_view_of_regret_says_once_what_it_is_against(application, world):
    so_far = finished(experiment := replace(REPLAY, machines=world))
    for words in (
        curve_chart(so_far, View.REGRET, CurveOptions(bounds=True)).note,
        histogram_chart(so_far).note,
        summary_note(so_far),
        findings_card(so_far).text,
        swept(experiment, "rounds", [50, 100], "regret").note,
    ):
        assert words.count("best single machine in hindsight") == 1
        assert not any(false in words for false in ("luck", "the truth", "same payouts"))


def test_the_best_machine_and_the_means_are_of_the_rows_played(application):
    so_far = finished(replace(REPLAY, rounds=40))
    assert [text for _, text in pulls_chart(so_far).x.named_ticks] == ["1 A (0.75)", "2 B (0.25)"]
    assert "the best, A" in findings_card(so_far).text
    level = curve_chart(finished(replace(REPLAY, rounds=60)), View.BEST, CurveOptions())
    assert "best total so far" in level.note and "equal" not in level.note


def test_a_sweep_holds_its_negative_points():
    chart = swept(REPLAY, "rounds", [30, 100], "regret")
    assert chart.lines[0].error  # It is narrow beside the fall, though not beside the first point.
    assert chart.y.low <= chart.lines[0].extent[0] < -10


def test_the_race_has_bars_on_both_sides_of_0(qtbot):
    table = held(Rules(NEW_LEADER, 100, 50, 1), ann=[be.EvenSplit()], bob=[be.UCB()])
    race = TournamentRace()
    qtbot.addWidget(race)
    qtbot.addWidget(race.scroll_bar)
    race.resize(1000, 300)
    race.show_standings(table)
    picture, regrets = see(race), [each.result.regret for each in table.ranked]
    (start, zero), (same_zero, end) = (
        extent(picture.has(ink)[round(picture.word(name).y) - 12], 3)
        for name, ink in (("bob", theme().accent), ("ann", theme().disabled))
    )
    assert zero == pytest.approx(same_zero, abs=2)
    assert (start - zero) / (end - zero) == pytest.approx(np.divide(*regrets), rel=0.03)


@pytest.mark.parametrize("world", toured([two_kinds(), House(memory=1)]))
def test_every_view_shows_visitors_and_a_house(launch, world):
    sweep = be.Sweep([be.Axis("rounds", [10, 20])])
    user, plot = opened(launch, replace(REPLAY, machines=world, sweep=sweep))
    assert user.window.lab.form.machines.value() == world
    for view in View:
        plot.set_view(view)
        assert len(settled(user).exportable().rows()) > 1 and not plot.failure.text()


def test_the_titles_that_the_autosave_stores_stay():
    stored = "Fixed means", "Late news", "Changing means", "Your own data"
    titles = {key_set.title for key_set in schema.key_sets()}
    assert titles >= {*stored, "Redrawn: uniform", "Redrawn: normal"}
