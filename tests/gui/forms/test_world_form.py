import json

import pytest
from PySide6.QtWidgets import QLineEdit

from bandit_engine import UCB, Machines
from bandit_engine.lab.experiments import Experiment
from bandit_engine.play.presets import presets
from bandit_engine.world.redrawn import Normal, RedrawnMachines, Uniform
from bandit_engine.world.schema import key_sets
from tests.gui import parts

OWN = len(presets()) + 1
NAMED = Machines([1 / 3, -0.5], "gaussian", ["Tea, hot", "Milk"], sigma=2.5)


def form_of(user, world):
    parts.open_in_lab(user, Experiment(world, (UCB(),), rounds=5, runs=2))
    return user.window.lab.form.machines


def in_the_lab(launch, world):
    user = launch()
    return user, form_of(user, world)


def own_form(user):
    user.press("Ctrl+N")
    user.click_item(user.dialog.machines.kinds, OWN)
    return user.dialog.machines.own


def test_an_untouched_form_gives_back_its_world_to_the_last_digit(launch):
    user = launch()
    for world in (NAMED, RedrawnMachines(4, Normal(0.5, 2), "gaussian"), RedrawnMachines(7)):
        assert form_of(user, world).value() == world


def test_names_and_sigma_from_a_file_outlast_edits_in_the_lab(launch):
    user, form = in_the_lab(launch, NAMED)
    user.type("Means", "0.1 0.2 0.3")
    assert form.value() == Machines([0.1, 0.2, 0.3], "gaussian", sigma=2.5)
    form.payout.box.setCurrentIndex(0)
    user.type("Means", "0.1 0.2")
    form.payout.box.setCurrentIndex(2)
    assert form.value() == Machines([0.1, 0.2], "gaussian", NAMED.names, sigma=2.5)


def test_a_wrong_key_is_marked_at_its_own_field(launch):
    user = launch()
    for field, text, cause in [
        ("Machines", "1", "2 to"),
        ("From", "x", "not a number"),
        ("To", "0", "must be below"),
    ]:
        form = form_of(user, RedrawnMachines(3))
        user.type(field, text)
        [marked] = [each for each in form.fields.values() if each.error.isVisible()]
        assert marked is user.find(field, QLineEdit).parent(), field
        assert cause in marked.error.text()


def test_new_game_lists_every_world_and_remembers_the_one_typed(launch):
    user = launch()
    form = own_form(user)
    listed = [form.key_set.itemText(index) for index in range(form.key_set.count())]
    assert listed == [each.title for each in key_sets() if "typed means" not in each.title]
    form.key_set.setCurrentText("Redrawn: uniform")
    user.type("Machines", "4")
    user.type("From", "0,25")
    user.click("Start")
    assert len(user.machines) == 4
    form = own_form(launch())
    assert form.fields["redraw.low"].edit.text() == "0,25"
    assert form.value() == RedrawnMachines(4, Uniform(0.25, 1))


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ({"means": "0,2 0,4", "names": "", "payout": "beta"}, Machines([0.2, 0.4], "beta")),
        ({"means": "0.2 0.4", "payout": "unheard of"}, Machines([0.3, 0.5, 0.7])),
        ({"unheard of": [None]}, Machines([0.3, 0.5, 0.7])),
    ],
)
def test_remembered_machines_open_or_are_passed_over(launch, tmp_path, stored, expected):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.json").write_text(json.dumps({"own_machines": stored}))
    assert own_form(launch()).value() == expected


def test_new_game_opens_on_random_machines_while_they_are_being_played(launch):
    user, row = launch(), OWN - 1
    user.press("Ctrl+N")
    user.click_item(user.dialog.machines.kinds, row)
    user.press("Return", "Ctrl+N")
    assert user.dialog.machines.kinds.currentRow() == row
