"""A student opens homework as it is, answers one form, and mends it in their editor."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from bandit_gui.services.policy_questions import PolicyQuestions
from tests.engine.own.homework import notebook

WATCH = "--mode watch --means 0 1 --rounds 20 --policy greedy"
CLASS = """\
class {}:
    def __init__(self, {}):
        self.first, self.k, self.t = first, k, 0
    def act(self):
        self.t += 1
        return {}
    def learn(self, reward):
        pass
"""
# It pulls the losing machine `first` times.
LATE = CLASS.format("Late", "first, k", "int(self.t > self.first)")
EARLY = CLASS.format("Early", "k, first=3", "int(self.t <= self.first)")


@pytest.fixture
def user(launch):
    user = launch(WATCH)
    user.press("End")
    return user


def open_policy(user, path):
    user.command("Open a policy…")
    user.pick_file(path)


def wait_for(user, label, winnings):
    user.wait_until(lambda: user.scores().get(label, "?")[0] == str(winnings))
    assert len(user.scores()) == 2


def save_by_rename(path, text):
    (draft := path.with_suffix(".tmp")).write_text(text, "utf-8")
    draft.replace(path)


def test_the_form_asks_once_and_its_answers_outlast_a_save_and_a_relaunch(user, launch, tmp_path):
    (path := tmp_path / "hw.ipynb").write_text(notebook(LATE, EARLY), "utf-8")
    open_policy(user, path)
    form = user.dialog
    assert form.lists["class"].currentIndex() == -1 and not form.confirm.isEnabled()
    form.lists["class"].setCurrentText("Early")
    assert form.fields["first"].edit.placeholderText() == "3, as in the file"
    form.lists["class"].setCurrentText("Late")
    user.click("Play")
    assert form.fields["first"].error.text() == "first needs a value."
    user.type("first", "4,5")
    user.click("Play")
    user.return_to_window()
    wait_for(user, "hw.ipynb (Late, first=4.5)", 16)

    for extra, winnings in [(1, 15), (2, 14)]:
        save_by_rename(path, notebook(LATE.replace("self.first)", f"self.first + {extra})"), EARLY))
        wait_for(user, "hw.ipynb (Late, first=4.5)", winnings)
    assert user.game.round == 20 and not user.dialog

    assert user.window.close()
    user = launch(WATCH)
    user.press("End")
    user.click("+ Add an agent")
    user.click(user.dialog.form.picker)
    user.choose("hw.ipynb")
    user.click("Add")
    wait_for(user, "hw.ipynb (Late, first=4.5)", 14)
    user.command("Class and values…")
    user.dialog.lists["class"].setCurrentText("Early")
    user.type("first", "")
    user.click("Play")
    wait_for(user, "hw.ipynb (Early)", 3)


def test_a_file_that_failed_joins_once_mended_and_a_save_never_opens_a_window(user, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(EARLY.replace("int(self.t", "int('<b>' + self.t"), "utf-8")
    open_policy(user, path)
    user.wait_until(lambda: user.dialog)
    assert "mine.py, line 6: TypeError" in user.dialog.text()
    code = user.dialog.findChild(QLabel, "qt_msgbox_informativelabel")
    assert code.text().endswith("self.first)\nwhere\n    self.t = 1\n    self.first = 3")
    assert code.textFormat() == Qt.TextFormat.PlainText

    path.write_text(EARLY, "utf-8")
    wait_for(user, "mine.py", 3)
    assert not user.dialog
    user.return_to_window()

    path.write_text(EARLY.replace("self.t <=", "self.tt <="), "utf-8")
    user.wait_until(lambda: "line 6: AttributeError" in user.notice)
    assert not user.dialog and user.scores()["mine.py"][0] == "3"

    path.write_text(EARLY + LATE, "utf-8")
    user.wait_until(lambda: "leaves a choice" in user.notice)
    assert not user.dialog
    user.click("Choose…")
    assert isinstance(user.dialog, PolicyQuestions)


def test_a_policy_from_the_command_line_follows_its_helper(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aid.py").write_text("MORE = 0")
    late = LATE.replace("self.first)", "self.first + aid.MORE)")
    (tmp_path / "mine.py").write_text(f"import aid\n{late}")
    user = launch(f"{WATCH} --policy mine.py:first=2")
    user.press("End")
    wait_for(user, "mine.py (first=2)", 18)
    (tmp_path / "aid.py").write_text("MORE = 10")
    wait_for(user, "mine.py (first=2)", 8)
