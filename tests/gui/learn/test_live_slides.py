"""The live half of a slide: it fits, its controls shift nothing, and Back undoes every beat."""

import math
import time
from itertools import count, product
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollBar, QSlider

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.beats import Beat
from bandit_engine.policies.pseudocode import Phase
from bandit_gui.experiment.fitted_figure import FittedFigure
from bandit_gui.game.beliefs.chart import BeliefChart
from bandit_gui.game.house.board import HouseBoard
from bandit_gui.game.machine_button import MachineButton
from bandit_gui.game.playback import SPEEDS
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.plots.view import ChartView
from bandit_gui.teach.proof_ledger import ProofLedger
from bandit_gui.widgets.canvas import Canvas, design_area
from bandit_gui.widgets.ledger import LedgerRow
from bandit_gui.widgets.look import Look, apply_look
from tests.tours import toured
from tests.waiting import HANG_SECONDS

SIZES = [(1024, 768), (1280, 720), (1920, 1080)]
PICTURES = MachineButton, LedgerRow  # Buttons that are part of what a slide shows.
CLASSES = ["first-class", "second-class", "third-class"]
# The third class is slow to play, so it gets only the tightest size.
CLASSES_AT_SIZES = [*product(CLASSES[:2], SIZES), (CLASSES[2], SIZES[0])]
TEN = "means = [0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7]"
WATCHED = f'kind = "game"\n{TEN}\npolicies = ["ucb", "thompson", "greedy"]\nrounds = 500'
DUEL = 'kind = "game"\nmode = "duel"\nmeans = [0.2, 0.5, 0.7]\npolicies = ["ucb"]\nrounds = 20'
LONG = 'text = "One.\\n\\nTwo.\\n\\nThree.\\n\\nFour."'  # It leaves the stage two thirds.


def project(slide, size):
    zoom = math.floor(min(size[0] / 850, size[1] / 600) * 100) / 100
    apply_look(Look("contrast", zoom, 1.5, motion=False, least_type=15))
    slide.resize(*size)


def own(tmp_path, scene, *steps):
    head = 'format = "bandit-arcade-lesson"\nversion = 3\ntitle = "Mine"\n[[scenes]]\nname = "s"\n'
    body = "".join(
        f'\n[[steps]]\ntitle = "{n}"\nscene = "s"\n{step}' for n, step in enumerate(steps)
    )
    (path := tmp_path / "mine.toml").write_text(head + scene + body, "utf-8")
    return read_lesson(path)


def on_show(slide, kind):
    found = slide.findChildren(kind)
    return [each for each in found if each.isVisible() and not uncut(each).isEmpty()]


def uncut(widget):
    """The part of a widget that lies within all of its ancestors."""
    box, outer = widget.rect(), widget
    while outer := outer.parentWidget():
        box &= QRect(widget.mapFrom(outer, QPoint()), outer.size())
    return box


def boxes(slide, kind=Canvas):
    return [QRect(each.mapTo(slide, QPoint()), each.size()) for each in on_show(slide, kind)]


def check_fit(slide, least_height):
    for _ in range(3):  # Formulas ask for their room as they are painted.
        slide.grab()
        QApplication.processEvents()
    where = slide.step.title, slide.index
    assert not on_show(slide, QScrollBar), where
    assert not [b for b in on_show(slide, QAbstractButton) if not isinstance(b, PICTURES)]
    for part in on_show(slide, Canvas):
        assert uncut(part) == part.rect(), (where, part)
    for ledger in on_show(slide, ProofLedger):
        rows = ledger.row_boxes()
        assert min(row.height() for row in rows) >= 29, where
        assert all(design_area(ledger).adjusted(0, 0, 1, 1).contains(row) for row in rows), where
    pictures = [box for kind in (BeliefChart, ChartView, HouseBoard) for box in boxes(slide, kind)]
    assert pictures or not isinstance(slide.stage, GameStage)
    if pictures:
        assert max(box.height() for box in pictures) >= least_height * slide.height(), where


@pytest.mark.parametrize(("name", "size"), toured(CLASSES_AT_SIZES, ("first-class", SIZES[0])))
def test_every_slide_of_our_classes_fits(slide, name, size):
    project(slide, size)
    lesson = read_lesson(find_lesson(name))
    for index in range(len(lesson.steps)):
        slide.open(lesson, index, -1)
        check_fit(slide, 0.3)
        assert len(slide.design.pages) == 1, slide.step.title


@pytest.mark.parametrize("size", [SIZES[0], pytest.param(SIZES[1], marks=pytest.mark.tour)])
def test_ten_machines_fit_with_any_parts(slide, tmp_path, size):
    parts = ['"proof"', '"inside"', '"predict"', '"why", "regret"', '"stack", "regret"']
    shows = [f'round = 40\nshow = ["truth", "timeline", "scores", {each}]' for each in parts]
    lesson = own(tmp_path, WATCHED, *shows, *(f"{show}\n{LONG}" for show in shows))
    project(slide, size)
    for index in range(len(lesson.steps)):
        slide.open(lesson, index)
        check_fit(slide, 0.2)


def test_a_houses_guesses_leave_room_for_the_beliefs_over_a_chart(slide, tmp_path):
    twin = 'kind = "game"\nhouse.kind = "twin"\npolicies = ["thompson"]\nrounds = 50'
    project(slide, SIZES[0])
    words = "\\n\\n".join(["Words."] * 8)  # They leave the chart no room in their column.
    slide.open(own(tmp_path, twin, f'round = 40\nshow = ["regret"]\ntext = "{words}"'), 0)
    check_fit(slide, 0.2)
    [beliefs] = boxes(slide, BeliefChart)
    assert beliefs.height() >= 0.15 * slide.height()


@pytest.mark.parametrize("name", toured(CLASSES, "second-class"))
def test_back_undoes_every_beat(slide, name):
    lesson = read_lesson(find_lesson(name))
    slide.open(lesson, 0)
    states = []
    while (slide.index, slide.beat_index) != (len(lesson.steps) - 1, slide.beat_count - 1):
        states.append((slide.index, slide.beat()))
        slide.forward()
        assert (slide.index, slide.beat()) != states[-1]
        if isinstance(slide.stage, GameStage) and slide.stage.controller.in_beat:
            slide.stage.show_beat(slide.beat(), playing=False)
    assert len(states) > 2 * len(lesson.steps)
    for state in reversed(states):
        slide.back()
        assert (slide.index, slide.beat()) == state


def test_a_beat_plays_its_rounds_and_a_press_lands_at_once(slide, tmp_path, qtbot, monkeypatch):
    beats = "beats = [{ round = 40 }, { round = 300 }, { round = 500 }]"
    slide.open(own(tmp_path, WATCHED, f"speed = 200\n{beats}"), 0)
    controller, seen = slide.stage.controller, []
    controller.changed.connect(lambda snapshot: seen.append(snapshot.round))
    with monkeypatch.context() as steady:  # A frame lasts 16 ms, however busy the computer is.
        clock = SimpleNamespace(perf_counter=count(time.perf_counter() + 1e6, 0.016).__next__)
        steady.setattr("bandit_gui.game.playback.time", clock)
        slide.forward()
        qtbot.waitUntil(lambda: not controller.busy, timeout=HANG_SECONDS * 1000)
    assert seen[-1] == 40 and seen == sorted(seen) and len(set(seen)) > 2
    slide.forward()
    slide.forward()
    assert (controller.snapshot.round, controller.busy) == (500, False)
    slide.back()
    assert controller.snapshot.round == 300 and SPEEDS[controller.pace.speed_index] == 200


def test_a_captured_step_keeps_its_speed(slide, tmp_path):
    slide.open(own(tmp_path, WATCHED, "speed = 4"), 0)
    assert slide.stage.controller.capture((), (), Phase.SCORE).step["speed"] == 4


def test_a_beat_keeps_the_pulls_that_the_class_chose(slide, tmp_path):
    slide.open(own(tmp_path, DUEL, 'show = ["truth"]\nbeats = [{ round = 20 }]'), 0)
    controller = slide.stage.controller
    for machine in (2, 2, 1):
        controller.pull(machine)
    slide.open(slide.lesson, 0, 1)
    slide.back()
    assert controller.pulls == (2, 2, 1) and controller.snapshot.hidden
    for _ in range(2):
        slide.show_beat(Beat(round=20))
        assert controller.pulls[:5] == (2, 2, 1, 0, 1) and controller.snapshot.truth
        slide.show_beat(Beat(round=0, pulls=()))
        assert controller.pulls == () and controller.snapshot.truth is None


def test_controls_float_and_nothing_shifts(slide):
    lesson = read_lesson(find_lesson("first-class"))
    for index in (11, 13):  # The proof and an experiment, each with a slider for α.
        slide.open(lesson, index)
        check_fit(slide, 0.3)
        before = boxes(slide), boxes(slide, ChartView)
        slide.show_controls(True)
        QApplication.processEvents()
        assert len(on_show(slide, QSlider)) == 1
        assert (boxes(slide), boxes(slide, ChartView)) == before
        slide.show_controls(False)


def test_other_scenes_go_to_a_beat_and_back(slide, tmp_path):
    scenes = {
        'kind = "coverage"\nmean = 0.5\nsamples = 20\ndelta = 0.1': (
            "{ slider = 50, repeats = 30 }", "repeats", 0, 30,
        ),
        'kind = "position"\npulls = [2, 1]\nwins = [1, 0]\nleft = 3\nchoose = true': (
            "{ pulls = [2] }", "chosen", None, 2,
        ),
    }  # fmt: skip
    for scene, (beat, figure, before, after) in scenes.items():
        slide.open(own(tmp_path, scene, f"beats = [{beat}]"), 0, 1)
        assert slide.stage.figures().value(figure) == after
        slide.back()
        assert (slide.stage.figures().value(figure) or None) == (before or None)


@pytest.mark.parametrize("view", ["table", "findings"])
def test_a_table_shrinks_and_never_scrolls(slide, tmp_path, qtbot, view):
    policies = ", ".join(f'"ucb:alpha={alpha}"' for alpha in range(1, 7))
    scene = (
        f'kind = "experiment"\nmeans = [0.4, 0.6]\nrounds = 9\nruns = 9\npolicies = [{policies}]'
    )
    project(slide, SIZES[0])
    slide.open(own(tmp_path, f'{scene}\nview = "{view}"', LONG), 0)
    [figure] = on_show(slide, FittedFigure)
    qtbot.waitUntil(lambda: "α = 6" in figure.accessibleDescription(), timeout=30_000)
    check_fit(slide, 0)


def test_a_cabinet_that_gives_way_keeps_one_reel_and_no_letters_too_large_for_it(slide):
    project(slide, (1280, 720))
    lesson = read_lesson(find_lesson("first-class"))
    titles = [step.title for step in lesson.steps]
    slide.open(lesson, titles.index("Why it works"), -1)
    check_fit(slide, 0)
    assert [len(machine.faces) for machine in on_show(slide, MachineButton)] == [1, 1, 1]
    slide.open(lesson, titles.index("Optimism"))
    check_fit(slide, 0)
    assert [len(machine.faces) for machine in on_show(slide, MachineButton)] == [3, 3, 3]


def test_back_allows_no_second_guess(slide, tmp_path):
    scene = 'kind = "game"\nmode = "practice"\ngoal = "name_the_best"\nmeans = [0, 1]\nrounds = 4'
    slide.open(own(tmp_path, scene, 'text = "Find it."\nbeats = [{ pulls = [1, 2, 1, 2] }]'), 0)
    controller = slide.stage.controller
    slide.open(slide.lesson, 0, -1)
    controller.pull(0)
    controller.name_best()
    for turn in (slide.back, slide.forward):
        turn()
        assert not controller.awaits_guess and controller._game.guess == 0
    slide.stage.restart.click()
    assert controller.awaits_guess


def test_a_press_does_not_play_a_houses_rounds_at_once_but_they_are_not_lost(
    slide, tmp_path, qtbot
):
    twin = 'kind = "game"\nhouse.kind = "twin"\npolicies = ["ucb"]\nrounds = 2000'
    slide.open(own(tmp_path, twin, "beats = [{ round = 2000 }]", ""), 0)
    controller = slide.stage.controller
    slide.forward()
    game = controller._game
    slide.forward()
    assert slide.index == 1 and game.played < 2000
    slide.back()
    qtbot.waitUntil(lambda: not controller.busy, timeout=HANG_SECONDS * 1000)
    assert (slide.index, controller.snapshot.round) == (0, 2000)
