"""Visitors in the world's form, and on the Lab's charts."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from bandit_engine import Experiment, VisitorKind, VisitorMachines
from tests.engine.rounds.small_worlds import two_kinds, with_features
from tests.gui import parts


def test_the_example_plays_at_once_and_can_be_edited(launch):
    user = launch()
    user.press("Ctrl+N")
    choice = user.dialog.machines
    [item] = choice.kinds.findItems("Visitors", Qt.MatchFlag.MatchExactly)
    user.click_item(choice.kinds, choice.kinds.row(item))
    assert len(choice.own.value().visitors) == 5
    user.click("Remove kind 2")
    user.click("+ Add a kind")
    user.type("Kind 5: share", "2,5")
    user.type("Kind 5: means", "0.1 7 0.3")
    user.click("Start")
    marked = [e for e in user.dialog.findChildren(QLineEdit) if e.property("invalid")]
    assert [e.accessibleName() for e in marked if e.isVisible()] == ["Kind 5: means"]
    assert "Kind 5”, means: A Bernoulli mean" in choice.own.fields["visitors"].error.text()
    user.type("Kind 5: means", "0.1 70% 0.3")
    user.click("Start")
    kinds = user.game.setup.world.visitors
    assert [kind.name for kind in kinds[:2]] == ["Child", "Adult"]
    assert kinds[4] == VisitorKind("Kind 5", 2.5, (0.1, 0.7, 0.3), (1, 1))


def test_the_lab_draws_the_best_blind_play_and_keeps_many_kinds(launch):
    user = launch(size=(1280, 900))
    parts.open_in_lab(user, Experiment(two_kinds(), ["linucb", "even_split"], rounds=200, runs=40))
    picture = parts.lab_chart(user)
    # Machine 1 costs four visitors in ten 0.5 each. The label stands at the line's end.
    assert (
        abs(picture.word("Best blind play").box.center().y() - picture.y_axis()(np.array(40))) < 6
    )
    many = with_features([(1, n / 7) for n in range(30)])
    user.window.lab.open(Experiment(many, ["linucb"], rounds=20, runs=4))
    user.type("Runs", "5")
    assert user.window.lab.form.value().machines == many
    user.click("Type other kinds")
    assert len(user.window.lab.form.value().machines.visitors) == 5


def test_a_long_form_scrolls_by_itself_and_leaves_the_chart_in_view(launch):
    user = launch(size=(1280, 720))
    parts.open_in_lab(user, Experiment(with_features([()] * 15), ["linucb"], rounds=20, runs=4))
    parts.lab_chart(user)
    user.return_to_window()
    assert user.window.page.verticalScrollBar().maximum() == 0


def test_a_kind_with_a_mistake_is_kept_for_the_next_launch(launch):
    user = launch()
    parts.open_in_lab(user, Experiment(two_kinds(), ["linucb"], rounds=20, runs=4))
    user.type("Kind 2: share", "lots")
    user.window.close()
    user = launch()
    user.press("Ctrl+3")
    assert user.find("Kind 2: share", QLineEdit).text() == "lots"


def test_the_window_takes_visitors_from_its_command_line(launch):
    user = launch("--visitor Early share 0.6 means 0.8 0.3 --visitor Late share 0.4 means 0.2 0.7")
    assert user.game.setup.world == two_kinds()


def test_the_story_has_a_field_only_while_there_is_one_to_take_off(launch):
    user = launch()
    parts.open_in_lab(user, Experiment(two_kinds(), ["linucb"], rounds=20, runs=4))
    assert "Story" not in user.all_words()
    told = VisitorMachines(two_kinds().visitors, story="mushrooms")
    user.window.lab.open(Experiment(told, ["linucb"], rounds=20, runs=4))
    assert user.window.lab.form.value().machines == told
    user.type("Story", " ")
    assert user.window.lab.form.value().machines == two_kinds()
