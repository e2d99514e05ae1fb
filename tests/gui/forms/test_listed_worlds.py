"""New game lists changing means and late news beside the other machines."""

from PySide6.QtCore import Qt


def choose(user, title):
    kinds = user.dialog.machines.kinds
    [item] = kinds.findItems(title, Qt.MatchFlag.MatchExactly)
    user.click_item(kinds, kinds.row(item))


def test_each_starts_with_its_example_and_can_be_edited(launch):
    user = launch()
    user.press("Ctrl+N")
    choose(user, "Late news")
    user.type("Rounds between reports", "7")
    user.click("Start")
    assert user.game.setup.world.batch == 7
    user.press("Ctrl+N")
    choose(user, "Changing means")
    user.type("Means", "0.2 0.6")
    user.click("Start")
    assert user.game.setup.world.changes == ((100, (0.6, 0.2)),)


def test_passing_through_them_leaves_your_own_machines_alone(launch):
    user = launch()
    user.press("Ctrl+N")
    choose(user, "Your own machines")
    user.type("Means", "0.2 0.6")
    choose(user, "Changing means")
    user.press("Down", "Down")
    choose(user, "Your own machines")
    user.click("Start")
    machines = user.game.setup.world
    assert (machines.fixed_means, machines.batch) == ((0.2, 0.6), 1)
