"""What is drawn and written is so: no rare event is lost, and like stands beside like."""

import itertools
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from bandit_engine import UCB, Game, Machines, simulate
from bandit_engine.charts.chart import thinned, with_extremes
from bandit_engine.charts.scales import Scale
from bandit_engine.lab.curve_charts import CurveOptions, curve_chart
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.results_so_far import PolicyResult, ResultsSoFar
from bandit_engine.lab.summary_table import summary_note, summary_rows
from bandit_engine.setups import Mode, Setup
from bandit_gui.experiment.summary_charts import pulls_chart
from bandit_gui.game.beliefs.picture import BeliefPicture, column_caption
from bandit_gui.game.descriptions import describe_machine
from bandit_gui.game.timeline import Timeline
from bandit_gui.widgets.look import Look, apply_look


def watched(means, rounds=100):
    return Game(Setup(Mode.WATCH, Machines(means), (UCB(),), rounds, 1))


def timeline_pixels(snapshot, choices, width, ratio):
    followed = replace(snapshot.followed, choices=choices[:], rewards=np.zeros(len(choices)))
    snapshot = replace(snapshot, followed=followed, round=len(choices))
    changed = SimpleNamespace(connect=lambda show: show(snapshot))
    opened = SimpleNamespace(connect=lambda _: None)
    timeline = Timeline(SimpleNamespace(snapshot=snapshot, changed=changed, opened=opened))
    timeline.resize(width, timeline.minimumSizeHint().height())
    image = QImage(timeline.size() * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    timeline.render(image)
    return np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)


@pytest.mark.parametrize("zoom", [0.8, 1, 1.6])
def test_the_timeline_shows_every_single_pull(application, zoom):
    apply_look(Look(zoom=zoom))
    dice = np.random.default_rng(1)
    try:
        for machines, rounds in [(3, 150), (3, 1000), (50, 150), (50, 1000), (20, 100_000)]:
            snapshot = watched(np.linspace(0, 1, machines).tolist(), rounds).snapshot()
            for width, ratio in itertools.product([431, 777, 1013], [1, 1.25, 2]):
                usual = np.zeros(rounds, np.intp)
                rare = usual.copy()
                # One pull in each twentieth of the game, well apart, and in the very last round.
                places = np.linspace(0, rounds - 1, 20).astype(int)
                places[1:-1] += dice.integers(rounds // 75, size=18)
                rare[places] = dice.integers(machines // 2 + 1, machines, 20)
                before, after = (timeline_pixels(snapshot, c, width, ratio) for c in (usual, rare))
                marked = (before != after)[len(before) // 3 :].any(axis=0)
                marks = np.count_nonzero(np.diff(marked.astype(int), prepend=0) == 1)
                assert marks == 20, (machines, rounds, width, ratio)
    finally:
        apply_look(Look())


def test_a_thinned_line_keeps_a_lone_spike_and_a_lone_dip():
    x, y = np.arange(10_000.0), np.zeros(10_000)
    y[[4321, 4330]] = 1, -1
    kept = with_extremes(thinned(x, Scale(0, 10_000), 100), y)
    assert {4321, 4330} <= set(kept) and len(kept) < 350 and (np.diff(kept) > 0).all()


def test_a_duel_compares_totals_at_one_round(launch):
    user = launch("--mode duel --means 1 1 --policy greedy --rounds 50")
    user.press(*"1" * 13)
    assert user.scores() == {"You": ("10", "13"), "Greedy": ("10", "?")}
    assert "By round 10" in user.play.scoreboard.ledger.headings.entry.cells
    solid = [line for line in user.play.regret.view.chart.lines if not line.faint]
    assert [(line.x[-1], line.y[-1]) for line in solid] == [(10, 10), (10, 10)]


@pytest.mark.parametrize("rival", [1.7081, 1.70849, 1.7085 - 1e-9])
def test_a_lower_score_never_reads_like_the_highest(rival):
    snapshot = watched([0.3, 0.5, 0.7]).snapshot()
    belief = replace(snapshot.followed.belief, scores=np.array([1.7085, rival, 1.7085]))
    snapshot = replace(snapshot, followed=replace(snapshot.followed, belief=belief))
    picture = BeliefPicture.of(snapshot)
    assert not set(picture.wordings(rival)) & set(picture.wordings(1.7085))
    tips = [
        re.search(r"upper bound ([\d.]+)", describe_machine(BeliefPicture.of(snapshot), m, ""))
        for m in range(3)
    ]
    assert float(tips[0][1]) == float(tips[2][1]) > float(tips[1][1])


def test_gap_times_pulls_is_exact_or_says_about():
    game, signs = watched([0.123, 1 / 3, 0.5, 0.9], 300), set()
    for cursor in range(0, 300, 7):
        game.seek(cursor)
        snapshot = game.snapshot(reveal=True)
        for machine in range(3):
            for text in (
                column_caption(snapshot, machine)[0][0],
                describe_machine(BeliefPicture.of(snapshot), machine, ""),
            ):
                gap, pulls, sign, cost = re.search(r"([\d.]+) × (\d+) (.) ([\d.]+)", text).groups()
                assert (abs(float(gap) * int(pulls) - float(cost)) < 1e-9) == (sign == "=")
                signs.add(sign)
    assert signs == {"=", "≈"}


@pytest.mark.parametrize("means", ["0.25 0.75", "0.123 0.789"])
def test_a_duels_result_adds_up_or_says_about(launch, means):
    user = launch(f"--mode duel --means {means} --policy ucb --rounds 101")  # Too long to grade.
    user.press(*"1212122")
    user.click("Resign")
    user.click("Resign")
    words = user.play.result.reckoning.text()
    best = float(re.search(r"pays ([\d.]+)", words)[1])
    rows = [
        [float(c.replace("−", "-")) for c in r.entry.cells] for r in user.play.result.ledger.rows
    ]
    assert "≈" in words or all(best - a + b == pytest.approx(won) for a, b, won in rows)
    assert "≈" not in words or means != "0.25 0.75"


def showing(means, policies, rounds, runs):
    results = list(simulate(means, policies, rounds=rounds, runs=runs, seed=1))
    experiment = Experiment(Machines(means), tuple(r.policy for r in results), rounds, runs, 1)
    shown = tuple(
        PolicyResult(result, style_index) for style_index, result in enumerate(results, 1)
    )
    return ResultsSoFar(experiment, {result.job: result for result in results}, shown, "")


def test_the_lab_says_which_curve_has_no_band():
    shown = showing([0.9, 0.5], ["explore_then_commit:m=20", "ucb"], 2000, 32)
    chart = curve_chart(shown, View.REGRET, CurveOptions())
    assert [line.error is None for line in chart.lines] == [True, False]
    assert "No band for Explore-then-commit (m = 20):" in chart.note


@pytest.mark.parametrize(("means", "empty"), [([0.6, 0.5], True), ([0.9, 0.1], False)])
def test_a_bound_that_says_nothing_yet_is_marked(means, empty):
    # At 100 rounds, the bounds are 2,766 and 46 pulls.
    shown = showing(means, ["ucb"], 100, 32)
    assert summary_rows(shown)[1][0].endswith("†") == empty
    assert ("nothing yet" in summary_note(shown)) == empty
    assert ("nothing yet" in pulls_chart(shown).note) == empty
