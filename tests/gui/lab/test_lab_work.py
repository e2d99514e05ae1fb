"""Nothing made in the Lab is lost, and nothing kept runs code."""

import json
import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from bandit_engine import read_experiment
from bandit_engine.lab.experiments import View
from tests.gui.user import LEFT_BUTTON

FILE = """\
# For Monday
format = "bandit-arcade-experiment"
version = 1
title = "Week 3"
notice = "Machine 1 is best."
policies = ["ucb:alpha=3"]  # as in the lecture
runs = 4
rounds = 20

[machines]
means = [0.6, 0.5]  # close
"""
POLICY = """\
# It leaves a mark whenever it plays.

class Always:
    def __init__(self, n_arms):
        open(__file__ + ".ran", "w").close()

    def select_arm(self):
        return {}

    def update(self, arm, reward):
        pass
"""


@pytest.fixture
def start(launch, tmp_path):
    (tmp_path / "week.toml").write_text(FILE, "utf-8")

    def start_in_lab(*, with_file=False):
        user = launch()
        if with_file:
            user.window.open_path(tmp_path / "week.toml")
        user.press("Ctrl+3")
        user.lab = user.window.lab
        return user

    return start_in_lab


def write_policy(folder, arm):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(POLICY.format(arm), "utf-8")
    return folder / "mine.py"


def open_policy(user, path):
    user.command("Open a policy…")
    user.pick_file(path)


def pick_classic(user):
    user.press("Ctrl+E")
    user.choose("Greedy gets stuck")


def means(user):
    return user.lab.plot.experiment.machines.means


def regrets(user):
    user.wait_until(lambda: user.lab.plot.runner.done)
    return {
        each.label: round(each.result.regret, 6) for each in user.lab.plot.results_so_far().current
    }


def test_a_save_after_a_relaunch_keeps_the_files_words_and_hides_its_notice(start, tmp_path):
    user = start(with_file=True)
    user.lab.form.machines.fields["means"].sliders[1].slider.setValue(90)
    user.click("Spread")
    user.click("Table")
    assert user.window.close()
    user = start()
    assert user.lab.plot.shown_view is View.TABLE and user.lab.plot.spread.isChecked()
    user.press("Ctrl+S")
    user.pick_file(tmp_path / "saved.toml")
    added = 'rounds = 20\nview = "table"\nnotice_outdated = true\n'
    expected = FILE.replace("0.5]", "0.9]").replace("rounds = 20\n", added)
    assert (tmp_path / "saved.toml").read_text("utf-8") == expected
    user.window.open_path(tmp_path / "saved.toml")
    assert "is best" not in user.lab.about.text() and "Week 3" in user.lab.title.text()
    assert read_experiment(tmp_path / "saved.toml").notice == ""


def test_a_drag_and_a_typed_value_are_one_step_each(start):
    user = start(with_file=True)
    slider = user.lab.form.machines.fields["means"].sliders[1].slider
    user.wait_until(slider.isVisible)
    middle = slider.rect().center()
    QTest.mousePress(slider, LEFT_BUTTON, pos=middle)
    for step in (10, 20, 30):
        QTest.mouseMove(slider, middle - QPoint(step, 0))
    QTest.mouseRelease(slider, LEFT_BUTTON, pos=middle - QPoint(30, 0))
    dragged = means(user)
    assert dragged[1] < 0.45
    user.type("Rounds", "3")
    user.press("5", "Ctrl+Z")
    assert (user.lab.plot.experiment.rounds, means(user)) == (20, dragged)
    user.press("Ctrl+Z")
    assert means(user) == (0.6, 0.5) and user.lab.about.text() == "Machine 1 is best."
    user.press("Ctrl+Y", "Ctrl+Y")
    assert user.lab.form.rounds.edit.text() == "35"
    user.type("Rounds", "many")
    user.press("Ctrl+Z")
    assert user.lab.form.rounds.edit.text() == "35"


def test_work_that_a_classic_replaced_outlasts_a_quit_and_many_edits(start):
    user = start(with_file=True)
    user.type("Means", "0.1 0.2")
    pick_classic(user)
    user.click("Undo")
    assert means(user) == (0.1, 0.2)
    pick_classic(user)
    for value in range(60):
        user.lab.form.machines.fields["means"].sliders[0].slider.setValue(value)
    assert user.window.close()
    user = start()
    user.press("Ctrl+E")
    user.choose("week.toml: UCB (α = 3); 2 machines, 20 rounds")
    assert means(user) == (0.1, 0.2)


def test_two_windows_that_crash_both_leave_their_work(start, tmp_path):
    users = start(with_file=True), start(with_file=True)
    for user, text in zip(users, ("0.1 0.2", "0.3 0.4 0.5"), strict=True):
        user.type("Means", text)
        user.wait_until(lambda text=text: text.replace(" ", ", ") in kept_text(tmp_path))
    user = start()
    assert means(user) == (0.3, 0.4, 0.5)
    user.press("Ctrl+E")
    user.choose("week.toml: UCB (α = 3); 2 machines, 20 rounds")
    assert means(user) == (0.1, 0.2)


def kept_text(tmp_path):
    return "".join(path.read_text("utf-8") for path in (tmp_path / "home/lab").glob("*.json"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lab/a.json", '{"format": "bandit-arcade-lab", "vers'),
        ("lab/a.json", json.dumps({"format": "bandit-arcade-lab", "version": 2})),
        ("own-policies.json", json.dumps({"format": "bandit-arcade-own-policies", "version": 2})),
    ],
)
def test_a_damaged_or_newer_file_is_set_aside(start, tmp_path, name, content):
    (tmp_path / "home/lab").mkdir(parents=True)
    (tmp_path / "home" / name).write_text(content, "utf-8")
    user = start(with_file=True)
    user.wait_until(lambda: "set aside" in user.notice)
    assert user.window.close()
    [aside] = (tmp_path / "home").rglob("*.unreadable.json")
    assert aside.read_text("utf-8") == content


def test_namesakes_both_play_come_back_listed_and_run_only_on_a_click(start, tmp_path):
    ann, bob = write_policy(tmp_path / "ann", 0), write_policy(tmp_path / "bob", 1)
    user = start(with_file=True)
    open_policy(user, ann)
    open_policy(user, bob)
    # Bob's gives up 0.1 in each of 20 rounds.
    assert regrets(user).items() > {"ann/mine.py": 0, "bob/mine.py": 2}.items()
    pick_classic(user)
    user.press("Ctrl+Z")
    assert regrets(user)["bob/mine.py"] == 2
    assert user.window.close()
    for mark in tmp_path.glob("*/*.ran"):
        mark.unlink()

    user = start()
    user.press("Ctrl+R")
    assert list(regrets(user)) == ["UCB (α = 3)"] and not list(tmp_path.glob("*/*.ran"))
    assert "ann/mine.py and bob/mine.py" in user.lab.plot.status.text()
    user.click(user.lab.form.policies.forms[2].run)
    assert regrets(user)["bob/mine.py"] == 2 and not (tmp_path / "ann/mine.py.ran").exists()
    ann.unlink()
    user.click("Run")
    assert f"mine.py is no longer in {ann.parent.resolve()}" in user.dialog.text()


def test_namesakes_both_play_in_watch_and_each_reloads_in_its_own_place(launch, tmp_path):
    user = launch("--mode watch --means 0 1 --rounds 20 --policy greedy")
    user.press("End")

    def winnings():
        return {name: cells[0] for name, cells in user.scores().items() if name != "Greedy"}

    open_policy(user, write_policy(tmp_path / "ann", 0))
    user.wait_until(lambda: winnings() == {"mine.py": "0"})
    open_policy(user, write_policy(tmp_path / "bob", 1))
    user.wait_until(lambda: winnings() == {"ann/mine.py": "0", "bob/mine.py": "20"})
    write_policy(tmp_path / "bob", 0)
    user.command("Reload my policies")
    user.wait_until(lambda: winnings() == {"ann/mine.py": "0", "bob/mine.py": "0"})


def test_every_mistake_stays_readable_above_the_chart(start, tmp_path):
    user = start(with_file=True)
    open_policy(user, write_policy(tmp_path / "ann", "1 / 0"))
    open_policy(user, write_policy(tmp_path / "bob", "nothing"))
    failure, chart = user.lab.plot.failure, user.lab.plot.view
    user.wait_until(lambda: failure.text().count("mine.py, line 8") == 2)
    assert "ZeroDivisionError" in failure.text() and "NameError" in failure.text()
    assert len(failure.text().splitlines()) == 2
    user.wait_until(lambda: failure.isVisible() and failure.geometry().bottom() < chart.y())


def test_a_policy_that_takes_for_ever_shows_progress_and_stops(start, tmp_path):
    slow = write_policy(tmp_path / "slow", "__import__('time').sleep(0.1) or 0")
    user = start(with_file=True)
    user.type("Rounds", "100000")
    user.click("Remove this policy")
    open_policy(user, slow)
    status = user.lab.plot.status
    user.wait_until(lambda: re.search(r" [1-9]\d* of 400,000 pulls", status.text()))
    user.click("Stop")
    assert status.text().startswith("Stopped")


def test_in_watch_stop_is_on_offer_for_as_long_as_the_code_runs(launch, tmp_path):
    user = launch("--mode watch --rounds 10000 --policy greedy")
    open_policy(user, write_policy(tmp_path / "slow", "__import__('time').sleep(0.1) or 0"))
    user.wait_until(lambda: re.search(r"mine.py: [1-9]\d* of 10,000 rounds", user.notice))
    assert user.window.notices.notice.stays
    user.click("Stop")
    open_policy(user, write_policy(tmp_path / "slow", 0))
    user.wait_until(lambda: "mine.py" in user.scores())
    assert "Running" not in user.notice


def test_work_that_leaves_the_menu_becomes_a_file(start, tmp_path, monkeypatch):
    monkeypatch.setattr("bandit_gui.lab.autosave._MOST_LISTED", 1)
    user = start(with_file=True)
    for rounds in ("wrong", "21", "22"):
        user.type("Rounds", rounds)
        user.window.open_path(tmp_path / "week.toml")
        user.return_to_window()
    assert user.window.close()
    user = start()
    assert [draft.experiment.rounds for draft in user.lab.history.unsaved] == [20, 22]
    user.press("Ctrl+E")
    user.choose("Earlier work…")
    user.pick_file(*(tmp_path / "home/lab/earlier work").iterdir())
    assert user.lab.history.now.experiment.rounds == 21


def test_stored_steps_are_read_only_when_reached_and_outlast_two_launches(start, tmp_path):
    user = start(with_file=True)
    for rounds in ("21", "22", "23"):
        user.type("Rounds", rounds)
        user.lab.setFocus()
    user.press("Ctrl+Z")
    assert user.window.close()
    [path] = (tmp_path / "home/lab").glob("*.json")
    stored = json.loads(path.read_bytes())
    stored["undoable"][-2]["experiment"] = "damaged"
    path.write_text(json.dumps(stored), "utf-8")
    user = start()
    user.click("Table")  # So that it writes them again, unread.
    assert user.window.close() and not path.exists()

    user = start()
    for key, rounds in (("Ctrl+Y", 23), ("Ctrl+Z", 22), ("Ctrl+Z", 21), ("Ctrl+Z", 21)):
        assert user.dialog is None
        user.press(key)
        assert user.lab.form.value().rounds == rounds
    assert "cannot be read" in user.dialog.text()


def test_a_stored_step_has_the_policy_that_was_run_since(start, tmp_path):
    user = start(with_file=True)
    open_policy(user, write_policy(tmp_path, 1))
    user.type("Rounds", "30")
    assert user.window.close()
    user = start()
    user.click("Run")
    assert regrets(user)["mine.py"] == 3
    user.lab.setFocus()
    user.press("Ctrl+Z")
    assert regrets(user)["mine.py"] == 2
