"""A game on a slide can be read from the back of a room, and holds still between beats."""

from itertools import product

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.world.payouts import Bernoulli
from bandit_gui.game.beliefs.chart import BeliefChart
from bandit_gui.game.machine_button import MachineButton, MachineGroup
from bandit_gui.game.machines import cabinet
from bandit_gui.game.machines.state import MachineState
from bandit_gui.game.panel import Panel
from bandit_gui.game.timeline import Timeline
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.teach.inside import Pseudocode
from bandit_gui.widgets.ledger import LedgerRow
from bandit_gui.widgets.look import look, theme
from tests.gui.learn.test_live_slides import CLASSES_AT_SIZES, SIZES, boxes, on_show, own, project
from tests.tours import toured

EACH_SIZE = [SIZES[0], *(pytest.param(size, marks=pytest.mark.tour) for size in SIZES[1:])]
MEANS = 'kind = "game"\nmeans = [0.3, 0.55, 0.72, 0.42, 0.62]\nrounds = 300\n'
FIVE = f'{MEANS}policies = ["ucb:alpha=3", "thompson"]'
WHY = """round = 12
show = ["why"]
text = "Regret so far: {regret} after a few rounds."
beats = [{ round = 15 }, { round = 20 }, { truth = true }]
[steps.question]
text = "Which machine is really the best?"
answer = "{best}"
right = "It has the highest mean."
wrong = "Look again."
"""
INSIDE = 'round = 12\nshow = ["inside"]\ntext = "Phases:\\n- Score\\n- Choose\\n- Pay\\n- Update"'


def settle(slide):
    for _ in range(3):
        slide.grab()
        QApplication.processEvents()


def each_beat(slide, lesson, index):
    slide.open(lesson, index)
    for beat in range(slide.beat_count):
        slide.open(lesson, index, beat)
        settle(slide)
        yield beat


@pytest.mark.parametrize(("step", "share"), [(WHY, 0.5), (INSIDE, 0.3)], ids=["why", "inside"])
def test_a_card_goes_under_the_words_and_the_intervals_get_the_height(slide, tmp_path, step, share):
    project(slide, SIZES[0])
    slide.open(own(tmp_path, FIVE, step), 0, -1)
    settle(slide)
    assert boxes(slide, BeliefChart)[0].height() > share * slide.height()
    assert slide.words.shrinkage == 1
    taken = [slide.words.geometry().adjusted(1, 1, -1, -1), *boxes(slide, Panel)]
    assert not any(box.intersects(other) for n, box in enumerate(taken) for other in taken[:n])


@pytest.mark.parametrize("size", EACH_SIZE)
def test_a_machines_number_can_be_read(slide, tmp_path, size, monkeypatch):
    heights = []

    def note(painter, layout, box, pose):
        heights.append(layout.number_size * box.height() / layout.size.height() * look().zoom)

    monkeypatch.setattr(cabinet, "draw_cabinet", note)
    project(slide, size)
    lesson = own(tmp_path, FIVE, WHY, INSIDE, INSIDE.replace("inside", "proof"))
    for index in range(3):
        slide.open(lesson, index)
        settle(slide)
        heights.clear()
        slide.grab()
        assert len(heights) == 5 and min(heights) > min(size[0] * 3 / 4, size[1]) / 50


@pytest.mark.parametrize(
    ("name", "size"), toured([*product(["own"], SIZES), *CLASSES_AT_SIZES], ("own", SIZES[0]))
)
def test_nothing_moves_between_beats(slide, tmp_path, name, size):
    project(slide, size)
    lesson = own(tmp_path, FIVE, WHY, INSIDE) if name == "own" else read_lesson(find_lesson(name))
    for index, step in enumerate(lesson.steps):
        slide.open(lesson, index)
        if isinstance(slide.stage, GameStage):
            kinds = BeliefChart, MachineButton, Pseudocode, Timeline, LedgerRow
            seen = [[boxes(slide, k) for k in kinds] for _ in each_beat(slide, lesson, index)]
            assert all(each == seen[0] for each in seen), step.title
            assert all(row.height() >= 19 * look().zoom for row in on_show(slide, LedgerRow))


@pytest.mark.parametrize("size", EACH_SIZE)
def test_an_explanation_keeps_its_type(slide, tmp_path, size):
    project(slide, size)
    for step in (WHY, WHY.replace('["why"]', '["why", "regret"]')):
        beats = each_beat(slide, own(tmp_path, FIVE, step), 0)
        assert len({slide.stage.view.panel(WhyPanel).sentence.grown_size() for _ in beats}) == 1


@pytest.mark.parametrize("size", EACH_SIZE)
def test_every_phase_shows_the_whole_pseudocode(slide, tmp_path, size):
    project(slide, size)
    tops = set()
    for _ in each_beat(slide, own(tmp_path, FIVE, INSIDE), 0):
        [code] = on_show(slide, Pseudocode)
        image, lit = code.grab().toImage(), QColor(theme().accent)
        tops.add(next(y for y in range(image.height()) if image.pixelColor(5, y) == lit))
    assert len(tops) == 4 and min(tops) > 15  # Under the loop's own line, which is never lit.


@pytest.mark.parametrize("size", EACH_SIZE)
def test_a_timeline_that_is_asked_for_shows_beside_a_chart(slide, tmp_path, size):
    project(slide, size)
    step = 'round = 3\nshow = ["timeline", "scores", "regret"]'
    slide.open(own(tmp_path, f'{MEANS}mode = "practice"\npulls = [1, 2, 3]', step), 0)
    settle(slide)
    assert on_show(slide, Timeline)


def test_a_row_of_machines_is_worded_alike(qtbot):
    class Row(MachineGroup):
        def _arrange(self):
            pass

    qtbot.addWidget(row := Row())
    row.machines = [MachineButton(index) for index in range(3)]
    for machine, pulls in zip(row.machines, (1, 1, 0), strict=True):
        machine.setParent(row)
        machine.resize(100, 150)
        machine.show_state(MachineState(payout=Bernoulli(), pulls=pulls, total=pulls))
    assert [machine.caption for machine in row.machines] == [*["1 win in 1 pull"] * 2, "not tried"]
    row.machines[1].show_state(MachineState(payout=Bernoulli(), pulls=300, total=200))
    assert [machine.caption for machine in row.machines] == ["1 of 1", "200 of 300", "not tried"]
