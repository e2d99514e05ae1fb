"""A student gets from a wrong file to a right one, with Check my policy open beside the editor."""

import math

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from bandit_gui.widgets.look import blend, theme
from benchmarks.homework import homework
from tests.engine.cli.test_class_check import RIGHT, ROOTLESS, SOURCES, THOMPSON
from tests.engine.own.homework import notebook
from tests.gui.sight import see

WRONG_OF_TWELVE = RIGHT.replace("return bounds", "return 11 if n_arms == 12 and t > 20 else bounds")
ROOTLESS_LINUCB = next(each.source for each in homework() if str(each) == "linucb: no root")


def open_view(user):
    user.command("Check my policy…")
    return user.window.checks.dialog


def drop(view, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    view.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))


def pick(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def checked(user, path, source):
    path.write_text(source, "utf-8")
    view = open_view(user)
    drop(view, path)
    user.wait_until(lambda: view.shown)
    return view


def test_from_a_buggy_notebook_to_a_pass(launch, tmp_path):
    def save(source):
        path.write_text(notebook(THOMPSON, source), "utf-8")

    user, path = launch(), tmp_path / "hw.ipynb"
    save(ROOTLESS.replace("t = sum(self.counts)", "t = '<b>' + n_arms"))
    view = open_view(user)
    user.click(view.file)
    user.pick_file(path)
    assert "holds 2 policies" in user.all_words(view) and not user.window.background.busy
    pick(view.classes, "UCB1")
    user.wait_until(lambda: view.shown)
    assert "cell 2" in view.verdict.lead.text() and not view.play.isVisible()
    assert "'<b>' + n_arms\nwhere\n    n_arms = 3" in view.verdict.code.text()
    assert view.verdict.code.textFormat() == Qt.TextFormat.PlainText

    save(ROOTLESS)
    user.wait_until(view.play.isVisible)
    assert view.verdict.lead.text().startswith("No square root") and not user.dialog
    picture = see(view.verdict.table)

    def lies_on(text, ink):
        word = picture.word(text)
        tint = picture.has(blend(theme().card, ink, 0.14))
        return tint[round(word.y), round(word.box.left()) - 4]

    # 1 of 2 and 0 of 1: 0.5 + √(ln 4) and √(2 ln 4), against 0.5 + ln 3 and 2 ln 3.
    assert lies_on("1.677", theme().success) and not lies_on("1.665", theme().success)
    assert lies_on("2.197", theme().danger) and not lies_on("1.599", theme().danger)
    assert picture.word("1.677").x == pytest.approx(picture.word("1.599").x, abs=1)
    assert picture.word("bounds").y == pytest.approx(picture.word("2.197").y, abs=1)

    view.play.setFocus()
    save(RIGHT)
    user.wait_until(lambda: view.shown and view.shown.agrees)
    assert view.focusWidget() is view.rule.kinds
    words = user.all_words(view)
    assert "hw.ipynb (UCB1) agrees with UCB1" in words and "3,840 choices" in words
    assert "t is the round" in words and "square" not in words and not view.play.isVisible()


def test_a_linucb_is_checked_with_visitors_and_its_round_opens_in_play(launch, tmp_path):
    user = launch()
    view = checked(user, tmp_path / "mine.py", ROOTLESS_LINUCB)
    found = view.shown.difference
    assert view.shown.rule.name == "linucb" and "visitor with x = (1, " in user.all_words(view)
    assert view.verdict.lead.text().startswith("No square root")
    user.click(view.play)
    user.wait_until(view.isHidden)
    mine, rule = (user.game.snapshot(player).followed for player in (0, 1))
    assert (mine.next_choice, rule.next_choice in found.expected) == (found.chosen, True)
    assert rule.belief.scores.tolist() == pytest.approx(found.rule_rows[-1].numbers)


def test_play_shows_the_rule_on_the_students_own_history(launch, tmp_path):
    user = launch("--mode duel")
    user.press("1")
    # The rule by itself would begin with other pulls than these, from the last to the first.
    backwards = ROOTLESS.replace(
        "range(n_arms):\n            if", "range(n_arms)[::-1]:\n            if"
    )
    view = checked(user, path := tmp_path / "mine.py", backwards)
    found = view.shown.difference
    user.click(view.play)
    assert "resigns" in user.dialog.text()
    user.click("Resign and leave")
    user.wait_until(view.isHidden)
    user.return_to_window()
    mine, rule = (user.game.snapshot(player).followed for player in (0, 1))
    assert user.game.round == found.round - 1 and mine.choices[0] == len(mine.pulls) - 1
    assert (mine.next_choice, rule.next_choice in found.expected) == (found.chosen, True)
    assert mine.pulls.tolist() == rule.pulls.tolist() == list(found.seen[0].numbers)
    user.press("F")
    pulls, wins = (row.numbers[rule.next_choice] for row in found.seen[:2])
    bound = wins / pulls + math.sqrt(2 * math.log(found.round) / pulls)
    assert f"{bound:.3f}" in user.play.why.sentence.text()

    path.write_text(RIGHT, "utf-8")
    user.wait_until(lambda: view.shown and view.shown.agrees)
    assert view.isHidden()
    user.click("Check…")
    assert view.isVisible()


def test_a_rule_that_cannot_take_over_is_not_shown_in_play(launch, tmp_path):
    user, source = launch(), SOURCES["explore_then_commit: never commits"]
    view = checked(user, tmp_path / "etc.py", source)
    assert view.rule.kinds.currentText() == "Explore-then-commit (m = 10)"  # By its class's name.
    user.click(view.play)
    user.wait_until(view.isHidden)
    assert list(user.scores()) == ["etc.py"] and "After the same pulls" in user.notice
    user.click("Back to the check")
    assert view.isVisible() and view.shown


def test_a_files_rule_outlasts_a_relaunch_but_its_code_waits_for_a_click(launch, tmp_path):
    user, trace = launch(), tmp_path / "ran"
    source = f"open({str(trace)!r}, 'w').close()\n" + SOURCES["ucb:alpha=2: α = 2"]
    view = checked(user, tmp_path / "mine.py", source)
    assert not view.shown.agrees
    user.click(view.rule.unfold)
    alpha = view.rule.fields["alpha"].edit
    user.type(alpha, "-1")
    user.wait_until(lambda: "Mend" in user.all_words(view))
    assert not view.play.isVisible()
    user.type(alpha, "2,0")
    user.wait_until(lambda: view.shown)
    assert view.shown.agrees
    view.close()
    assert user.window.close()

    trace.unlink(missing_ok=True)
    user = launch()
    view = open_view(user)
    assert view.rule.kinds.currentText() == "UCB (α = 2)" and not user.window.background.busy
    assert "Press Check to run mine.py" in user.all_words(view) and not trace.exists()


def test_a_lesson_sets_the_rule_and_stop_ends_an_endless_loop(launch, tmp_path):
    user = launch()
    user.window.learn.check_asked.emit("thompson")
    view = user.window.checks.dialog
    (path := tmp_path / "loop.py").write_text(RIGHT.replace("return arm", "while 1: pass"), "utf-8")
    drop(view, path)
    assert view.rule.kinds.currentText() == "Thompson" and user.window.background.busy
    user.click(view.stop)
    user.wait_until(lambda: not user.window.background.busy)
    assert "stopped" in user.all_words(view) and view.again.isVisible()
    drop(view, tmp_path / "gone.py")
    assert "gone.py cannot be opened" in user.all_words(view)


LOWEST = """
import random
class EpsGreedy:
    def __init__(self, k, eps): self.eps, self.n, self.q = eps, [0] * k, [0] * k
    def select_arm(self):
        if random.random() < self.eps: return random.randrange(len(self.q))
        return self.q.index(min(self.q))
    def update(self, arm, reward):
        self.n[arm] += 1
        self.q[arm] += (reward - self.q[arm]) / self.n[arm]
"""


def test_play_keeps_the_rules_epsilon_through_a_save_and_a_deleted_file_is_told(launch, tmp_path):
    user = launch()
    view = checked(user, path := tmp_path / "mine.py", LOWEST)
    assert view.shown.hint.startswith("It pulls the lowest")
    user.click(view.play)
    user.wait_until(view.isHidden)
    user.return_to_window()
    path.write_text(LOWEST.replace("min(", "max("), "utf-8")
    user.wait_until(lambda: b"max(" in user.game.setup.agents[0].source and "agrees" in user.notice)
    user.click("Check…")
    assert "agrees" not in user.notice
    user.wait_until(lambda: view.shown)
    assert "given the rule's value for eps, 0.1" in user.all_words(view)
    path.unlink()
    user.wait_until(lambda: "mine.py cannot be opened" in user.all_words(view))


def test_of_twelve_machines_a_narrow_table_keeps_both_choices(launch, tmp_path):
    user = launch()
    view = checked(user, tmp_path / "mine.py", WRONG_OF_TWELVE)
    table, found = view.verdict.table, view.shown.difference
    assert (len(found.game.means), found.chosen) == (12, 11)
    table.setFixedWidth(420)
    picture = see(table)
    assert picture.word("Machine (") and picture.word("pulled").box.right() < 420
    headings = [word for word in picture.words if abs(word.y - picture.word("Machine").y) < 2]
    assert headings[-1].text == "12" and headings[-1].x == pytest.approx(
        picture.word("pulled").x, abs=1
    )
    assert str(found.expected[0] + 1) in [word.text for word in headings]


def test_an_opened_policy_offers_its_check(launch, tmp_path):
    user = launch()
    assert not user.play.scoreboard.check.isVisible()
    (path := tmp_path / "mine.py").write_text(RIGHT, "utf-8")
    user.command("Open a policy…")
    user.pick_file(path)
    user.wait_until(lambda: "cannot tell" in user.notice)
    user.click("Check my policy…")
    assert user.window.checks.dialog.path == path.resolve() and user.window.background.busy
