"""What is typed in the Lab while a field is red comes back, and so does the red text."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QLineEdit

from bandit_engine.lab.experiments import View
from bandit_engine.policies import UCB, EpsilonGreedy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.world.data_keys import COUNTS
from bandit_engine.world.recorded import RecordedMachines
from tests.gui.failing_disk import spoil
from tests.tours import toured

FILE = """\
format = "bandit-arcade-experiment"
version = 1
policies = ["ucb:alpha=3", "greedy"]
runs = 4
rounds = 20
machines = {means = [0.6, 0.5]}
"""


@pytest.fixture
def lab(launch, tmp_path):
    (tmp_path / "week.toml").write_text(FILE, "utf-8")

    def start(*, with_file=False):
        user = launch()
        if with_file:
            user.window.open_path(tmp_path / "week.toml")
        user.press("Ctrl+3")
        user.lab = user.window.lab
        return user

    return start


def shown(user):
    """All that can be read off the form, complaints included."""
    user.return_to_window()
    reads = {
        QLineEdit: QLineEdit.text,
        QLabel: QLabel.text,
        QComboBox: QComboBox.currentText,
        QCheckBox: QCheckBox.isChecked,
    }
    return sorted(
        (widget.accessibleName(), str(read(widget)))
        for kind, read in reads.items()
        for widget in user.lab.form.findChildren(kind)
        if widget.isVisible()
    )


def test_the_edits_after_a_red_field_outlive_a_crash(lab, tmp_path):
    user = lab(with_file=True)
    user.type("Runs", "many")
    user.type("Rounds", "77")
    user.type("Means", "1/3 0,25 0.5")
    user.type("α", "1.5")
    user.lab.form.policies.forms[1].set_policy(EpsilonGreedy(epsilon=0.3))
    user.wait_until(lambda: any("0.3" in path.read_text() for path in tmp_path.rglob("lab/*.json")))
    after = lab()
    assert after.lab.form.runs.edit.text() == "many" and after.lab.form.runs.error.isVisible()
    assert "mend the field" in after.all_words()
    after.type("Runs", "5")
    mended = after.lab.history.now.experiment
    assert (mended.runs, mended.rounds, mended.machines.means) == (5, 77, (1 / 3, 0.25, 0.5))
    assert mended.policies == (UCB(alpha=1.5), EpsilonGreedy(epsilon=0.3))


def test_the_sample_of_a_red_form(lab, tmp_path):
    (folder := tmp_path / "home/lab").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "data/formats/lab-v1-red.json", folder)
    user = lab()
    assert user.lab.form.runs.edit.text() == "many"
    user.type("Runs", "5")
    mended = user.lab.history.now.experiment
    assert (mended.rounds, mended.machines.means, mended.policies[0].alpha) == (77, (0.6, 0.5), 1.5)


def other_world(index):
    def edit(user):
        user.type("Seed", "x")
        user.lab.form.machines.key_set.setCurrentIndex(index)
        user.lab.form.machines.payout.box.setCurrentIndex(2)

    return edit


def wrong_change(user):
    other_world(2)(user)
    user.click("+ Add a change")
    user.type("From round", "soon")


def wrong_sweep(user):
    user.click(user.lab.views.buttons[list(View).index(View.SWEEP)])
    user.type("Values", "1 2 three")
    user.lab.form.sweep.measure.setCurrentIndex(1)
    user.click(user.lab.form.sweep.logarithmic)


def no_policy(user):
    user.click("Remove this policy")
    user.click("Remove this policy")


EDITS = {
    "parameter": lambda user: user.type("α", "-1"),
    "slider": lambda user: user.type("μ2", "7"),
    "means": lambda user: user.type("Means", "0.1 0.2 2"),
    "change": wrong_change,
    "sweep": wrong_sweep,
    "no policy": no_policy,
    **{f"world {index}": other_world(index) for index in (1, 3, 4)},
}


@pytest.mark.parametrize("edit", toured(EDITS, "parameter"))
def test_a_red_form_is_the_same_after_a_quit(lab, edit):
    user = lab(with_file=True)
    EDITS[edit](user)
    before = shown(user)
    assert user.lab.history.now.entries and user.window.close()
    assert shown(lab()) == before


def test_data_and_an_own_policy_that_came_after_the_red_field_are_kept(lab, tmp_path):
    world = RecordedMachines([[n**0.5 for n in range(300)], [n**0.4 for n in range(300)]])
    user = lab(with_file=True)
    user.type("Runs", "")
    user.lab.form.machines.fill(world.describe())
    user.lab.form.policies.append(OwnPolicy("mine.py", path=tmp_path / "mine.py"))
    assert user.window.close()
    [kept] = tmp_path.rglob("lab/*.json")
    packed = world.describe()["data.payouts"]
    assert packed not in kept.read_text()
    form = lab().lab.form
    assert form.machines.fields[COUNTS.name].entry()["data.payouts"] == packed
    assert form.policies.forms[2].policy.path == tmp_path / "mine.py"


def test_a_red_form_outlives_a_classic_and_an_undo(lab):
    user = lab(with_file=True)
    user.type("Runs", "many")
    user.type("Rounds", "77")
    before = shown(user)
    user.press("Ctrl+E")
    user.choose("Greedy gets stuck")
    assert "Unsaved work" in user.notice
    user.click("Undo")
    assert shown(user) == before
    user.press("Ctrl+Z")
    assert user.lab.form.rounds.edit.text() == "20"
    user.press("Ctrl+Y")
    assert shown(user) == before


def test_a_red_form_that_a_full_disk_refuses_is_asked_about(lab, monkeypatch, tmp_path):
    user = lab(with_file=True)
    user.type("Runs", "many")
    assert user.window.close()
    spoil(monkeypatch, tmp_path / "home")
    user = lab()
    user.type("Rounds", "77")
    assert not user.window.close()
    assert "No space left on device. Mend the field" in user.all_words(user.dialog)
    user.click("Stay")
    user.type("Runs", "5")
    assert not user.window.close() and "Save: Your experiment" in user.all_words(user.dialog)


def test_a_red_form_is_not_added_to_a_lesson_as_it_was_before(lab):
    user = lab(with_file=True)
    user.type("Runs", "many")
    user.type("Rounds", "77")
    user.press("Ctrl+D")
    assert "Mend the field" in user.dialog.text()
