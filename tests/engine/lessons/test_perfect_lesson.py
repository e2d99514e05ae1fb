"""What the lesson on perfect play says, against exact fractions, and its kind of scene."""

from fractions import Fraction

import pytest

from bandit_engine import InputError
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.reading import scene_from
from bandit_engine.lessons.states import PositionState
from tests.engine.arcade.plain_recursion import worth

STEPS = {step.scene.name: step for step in read_lesson(find_lesson("perfect")).steps}


def figures(name, chosen=None):
    scene = STEPS[name].scene
    return Figures(scene, PositionState(PullWorth.of(scene.position), chosen))


def exact_values(name, left=None):
    at = STEPS[name].scene.position
    records = tuple(zip(at.pulls, at.wins, strict=True))
    return [worth(records, machine, left or at.left) for machine in range(len(records))]


def test_the_last_pull_goes_to_the_longer_record():
    names = "now.1", "now.2", "teaches.1", "teaches.2", "best", "given_away", "chosen"
    values = [figures("last pull", 0).value(name) for name in names]
    assert values == pytest.approx([2 / 3, 8 / 11, 0, 0, 2, 8 / 11 - 2 / 3, 1])
    assert figures("last pull").value("chosen") is None


def test_the_two_pulls_worked_by_hand():
    last_pull = (2 / 3 + 6 / 11) / 2
    assert STEPS["two pulls"].question.answer == round(last_pull, 3)
    names = "teaches.1", "teaches.2", "worth.1", "worth.2"
    values = [figures("two pulls, priced").value(name) for name in names]
    assert values == pytest.approx([0, last_pull - 6 / 11, 6 / 11, 1 / 2 + last_pull - 6 / 11])


@pytest.mark.tour
def test_the_answer_turns_once_at_nine_pulls():
    values = {left: exact_values("any horizon", left) for left in range(1, 21)}
    assert [left for left, (stay, go) in values.items() if go > stay] == list(range(9, 21))
    assert STEPS["any horizon"].question.answer == 9
    assert 0 < values[8][0] - values[8][1] < Fraction(1, 1000)
    teaches = {left: values[left][1] - 0.5 - max(values[left - 1]) for left in (3, 10, 20)}
    assert teaches[20] - teaches[10] < 0.01
    for name, left, best in (("short", 3, 1), ("long", 20, 2)):
        assert figures(name).value("best") == best
        assert figures(name).value("teaches.2") == pytest.approx(teaches[left])


def test_among_three_the_machine_that_teaches_most_is_not_the_best():
    shown = figures("three machines")
    teaches = [shown.value(f"teaches.{machine}") for machine in (1, 2, 3)]
    assert max(teaches) == teaches[2] and shown.value("best") == 2
    # From a plain recursion like `worth`, which takes too long here.
    assert [shown.value(f"gap.{machine}") for machine in (1, 2, 3)] == pytest.approx(
        [0.328663, 0, 0.055126], abs=1e-6
    )


def test_skill_and_luck_add_up():
    question = STEPS["the start"].question
    assert figures("the start").value("expected") == pytest.approx(13.465830955)
    assert question.answer == round(16 - 13.465830955 + 1.5, 1)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ("pulls = [2, 1]; wins = [1]; left = 3", "wins: Give one number for each machine"),
        ("pulls = [2, 1]; wins = [1, 2]; left = 3", "wins: .* 0 to 1"),
        ("pulls = [2, -1]; wins = [1, 0]; left = 3", "pulls: .* 0 to 99"),
        ("pulls = [2, 1]; wins = [1, 1]; left = 0", "left: .* 1 to 100"),
        ("pulls = [2]; wins = [1]; left = 3", "not 1 machine × 5 rounds"),
        ("pulls = [9, 9, 9]; wins = [1, 1, 1]; left = 3; most_left = 14", "3 machines × 41"),
        ("pulls = [2, 1]; wins = [1, 1]; left = 5; most_left = 4", "most_left: .* 5 to 100"),
        ('pulls = [2, 1]; wins = [1, 1]; left = 5; bars = "all"', "bars: "),
    ],
)
def test_an_impossible_position_is_refused(fields, complaint):
    with pytest.raises(InputError, match=complaint):
        scene_from('[[scenes]]\nname = "a"\nkind = "position"\n' + fields.replace("; ", "\n"))
