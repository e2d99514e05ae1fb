"""Lessons outside the textbook's world: their figures, their refusals and their claims."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import GameScene
from bandit_engine.lessons.states import ExperimentState, GameState
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.schema import read_world
from tests.engine.lessons.test_lesson_claims import at, clearly_less, played, pulls, results, scene

GAME, RUNS = 'kind = "game"\n', 'kind = "experiment"\n'
TWO, LATE, DRIFT = "means = [0.4, 0.6]\n", "batch = 5\n", "drift = 0.01\n"


@pytest.mark.parametrize(
    ("keys", "step", "message"),
    [
        (GAME + TWO + LATE, 'text = "a"\nshow = ["proof"]', "proof does not hold.*reported late"),
        (GAME + TWO + DRIFT, 'text = "a"\nshow = ["proof"]', "proof does not hold.*means change"),
        (GAME + TWO + DRIFT, 'text = "{u.1}"', "no u here"),
        (GAME + TWO, 'text = "a"\nshow = ["means"]', "whose means change"),
        (RUNS + TWO + LATE + "bounds = true\n", 'text = "a"', "No bound applies"),
        (RUNS + TWO + LATE, 'text = "{lai_robbins}"', "reported late"),
        (RUNS + TWO + DRIFT, 'text = "{picked_best.1}"', "do not stay fixed"),
        (RUNS + "means = [0.1, 0.2, 0.3]\n", 'text = "{significant.1}"', "two machines"),
        (RUNS + TWO, 'text = "{bias.1}"', r"then a machine, from 1 to 2: bias\.1\.1"),
        (RUNS + TWO, 'text = "{regret.1.1}"', r"a policy, from 1 to 1: regret\.1"),
    ],
)
def test_what_a_world_cannot_give_is_refused(tmp_path, keys, step, message):
    (path := tmp_path / "mine.toml").write_text(
        'format = "bandit-arcade-lesson"\nversion = 1\ntitle = "Mine"\n'
        f'[[scenes]]\nname = "s"\nrounds = 20\npolicies = ["ucb"]\n{keys}'
        f'[[steps]]\ntitle = "One"\nscene = "s"\n{step}\n'
    )
    with pytest.raises(InputError, match=message):
        read_lesson(path)


def by_hand(description, machines):
    setup = Setup(Mode.PRACTICE, read_world(description), (), 20, 1)
    game = Game(setup)
    for machine in machines:
        game.pull(machine)
    return Figures(GameScene("s", setup), GameState(game))


def test_figures_wait_for_the_report():
    figures = by_hand({"means": [1, 0], "batch": 3}, [0, 0, 0, 0, 1])
    names = "won", "pulls.1", "reported.1", "wins.1", "waiting", "t", "tried", "average.2", "cost.2"
    assert list(map(figures.text, names)) == ["3", "4", "3", "3", "2", "4", "2", "…", "1.0"]


def test_figures_follow_changing_means():
    figures = by_hand({"means": [0.6, 0.2], "changes": "3: 0.6 0.9"}, [0, 1, 0, 0, 1])
    names = "best", "gap.1", "cost.1", "cost.2", "perfect"
    assert list(map(figures.text, names)) == ["2", "0.3", "0.6", "0.4", "3.9"]
    drifting = by_hand({"means": [0.6, 0.2], "drift": 0.01}, [0, 1])
    assert re.fullmatch(r"0\.\d{3,4}", drifting.text("mean.1"))


def test_figures_are_in_real_units():
    figures = by_hand(RecordedMachines([[200, 200], [300]]).describe(), [0, 0, 1])
    radius = 100 * math.sqrt(3 * math.log(4) / 4)
    names = "won", "wins.1", "average.2", "regret", "radius.1", "upper.1"
    expected = [700, 400, 300, 200, radius, 200 + radius]
    assert list(map(figures.value, names)) == pytest.approx(expected)


def test_regret_machine_3_wins_within_the_three_pulls_asked_for():
    game = Game(scene("regret", "open book").setup)
    for _ in range(3):
        game.pull(2)
    assert game.players[0].rewards[:3].any()


def test_change_ucb_is_loyal_and_a_window_is_not():
    loyal, forgetful = (played("change", name).players[0] for name in ("loyal", "forgetful"))
    looks = np.flatnonzero(loyal.choices[500:] == 1) + 501
    assert looks[:2].tolist() == [594, 893] and loyal.rewards[593] == 0
    assert round(loyal.regret[1000], 1) == 124.1 and forgetful.regret[1000] < 40
    assert forgetful.choices[580:].mean() > 0.9 > 0.1 > forgetful.choices[:500].mean()
    [ucb] = results("change", "windows", "ucb:alpha=1")
    assert np.mean(ucb.regrets < 124.1) > 0.6
    before = played("change", "forgetful", 499)
    figures = Figures(scene("change", "forgetful"), GameState(before))
    assert figures.value("remembered.2") == forgetful.choices[299:499].sum()


@pytest.mark.tour
def test_change_forgetting_pays_only_if_the_world_changes():
    windows = [f"sliding_ucb:window={window}" for window in (10, 120, 1000)]
    ucb, short, middling, whole = results("change", "windows", "ucb:alpha=1", *windows)
    assert middling.regret < 45 < ucb.regret and clearly_less(ucb, short)
    assert abs(whole.regret - ucb.regret) < 3 * ucb.regret_se
    assert clearly_less(*reversed(results("change", "fading")))
    ucb, sliding = results("change", "no change")
    assert clearly_less(ucb, sliding) and sliding.regrets.max() < 1200 / 5
    assert at(sliding, 3000) - at(sliding, 2000) > 0.9 * (at(sliding, 2000) - at(sliding, 1000))


def test_late_ucb_repeats_itself_and_thompson_does_not():
    ucb, thompson = (
        [set(batch) for batch in played("late", name).players[0].choices.reshape(10, 20)[1:]]
        for name in ("ucb", "thompson")
    )
    assert all(len(batch) == 1 for batch in ucb) and ucb.count({0}) == 1
    assert all(len(batch) > 1 for batch in thompson)


@pytest.mark.tour
def test_late_waiting_costs_ucb_far_more():
    world, prompt = scene("late", "batches").experiment.machines, results("late", "batches")
    for batch in (100, 500):
        late = results("late", "batches", machines=world.with_batch(batch))
        ucb, thompson = (a.regret - b.regret for a, b in zip(late, prompt, strict=True))
        assert ucb > 2 * thompson and clearly_less(*reversed(late))
        assert [at(each, 100) for each in late] == pytest.approx([8, 8], abs=0.1)


def measured(name):
    found = scene("testing", name)
    return Figures(found, ExperimentState(found.experiment, found.experiment.run()))


@pytest.mark.tour
def test_testing_a_bandit_earns_more_and_proves_less():
    assert pulls(played("testing", "split")) == [74, 74]
    assert pulls(played("testing", "bandit"))[0] < 148 / 3
    findings = scene("testing", "findings").experiment
    assert replace(scene("testing", "regrets").experiment, view=findings.view) == findings
    figures = measured("findings")
    known = {"regret.2": 4.86, "picked_best.1": 99.4, "picked_best.2": 98.8}
    known |= {"significant.1": 71.7, "significant.2": 46.3, "bias.1.1": 0, "bias.2.1": -0.057}
    for name, value in known.items():
        text = figures.text(name).replace("%", "").replace("−", "-")
        mean, error = map(float, text.split(" ± "))
        assert abs(mean - value) <= 4 * error <= max(abs(value) / 7, 0.003), name
    assert figures.value("picked_best.2") < figures.value("picked_best.1")
    assert round(0.3 + figures.value("bias.2.1"), 2) == 0.24
    assert figures.text("regret.1") == "14.8"


@pytest.mark.tour
def test_testing_a_bandit_raises_more_false_alarms():
    figures = measured("no difference")
    assert figures.value("significant.1") == pytest.approx(0.05, abs=0.005)
    assert figures.value("significant.2") == pytest.approx(0.072, abs=0.008)
