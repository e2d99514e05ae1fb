"""The menu and Watch stay small, and the manual names only what the menu has."""

import re
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QWidget

from bandit_engine import House, new_game
from bandit_engine.base.resources import RESOURCES
from bandit_engine.play.presets import presets, stories, visitor_stories
from bandit_gui.game.machine_button import MachineButton
from tests.gui.game.sloping import watch

MOST_ITEMS, MOST_CONTROLS = 59, 31
ORDER = [
    "File",
    "Game",
    "Rounds",
    "Teach",
    "Lesson",
    "Lab",
    "Class",
    "Own policy",
    "View",
    "Panels",
]
ROOT = Path(__file__).parents[3]


def menu_of(user):
    """Each submenu's items as shown, with the loose ones under ""."""

    def titles(menu):
        items = [each for each in menu.actions() if not (each.menu() or each.isSeparator())]
        return [each.text().split("\t")[0] for each in items]

    user.press("F10")
    menu = QApplication.activePopupWidget()
    found = {each.text(): titles(each.menu()) for each in menu.actions() if each.menu()}
    found[""] = titles(menu)
    menu.close()
    user.return_to_window()
    return found


def all_that_could_be_listed(user):
    """As if every command applied at once, so that no state of the screen has more."""
    return [(each.group, each.title) for each in user.window._commands_now() if each.in_menu]


def controls(user):
    """The window's buttons and sliders, greyed or not, but for the machines."""
    return [
        widget.accessibleName() or widget.text()
        for widget in user.window.findChildren(QWidget)
        if isinstance(widget, QAbstractButton | QAbstractSlider)
        and widget.isVisible()
        and not isinstance(widget, MachineButton)
    ]


def screens(user):
    yield "play"
    user.command("Simple view")
    yield "warm-up"
    user.press("Ctrl+2")
    yield "course"
    learn, lecture = user.window.learn, RESOURCES / "lessons/first-class.toml"
    learn.lecturing.edit(lecture, 1)
    yield "editor"
    learn.lecturing.open(lecture)
    user.press("PgDown")
    yield "lesson"
    user.click("Present")
    yield "slide"
    user.press("Esc")
    with user.workers_held():
        user.press("Ctrl+3")
        yield "lab"
        user.press("Ctrl+4")
        yield "class"


def test_every_screen_has_a_short_menu_in_one_order_with_what_the_manual_names(launch):
    user, paths = launch(), set()
    for screen in screens(user):
        menu, possible = menu_of(user), all_that_could_be_listed(user)
        shown = [(group, title) for group, titles in menu.items() for title in titles]
        assert set(shown) <= set(possible) and len(possible) <= MOST_ITEMS, screen
        assert list(menu) == [*(group for group in ORDER if group in menu), ""], screen
        paths |= set(possible)
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *RESOURCES.glob("lessons/*.toml")]
    text = " ".join(" ".join(page.read_text("utf-8") for page in pages).split())
    named = set(re.findall(r"\*([A-Z][\w ]+) → ([^*]+)\*", text))
    assert len(named) >= 10 and named - paths == set()


def test_the_menu_lists_a_command_only_where_it_applies(launch):
    user = launch("--mode watch")
    menu = menu_of(user)
    assert "Raise a true mean" in menu["Teach"] and "Undo" in menu["Game"]
    assert not {"Rematch", "Resign the duel…"} & set(menu["Game"])
    user.click("Duel")
    user.press("1")
    menu = menu_of(user)
    assert "Resign the duel…" in menu["Game"] and "Teach" not in menu
    assert "Add this screen to a lecture…" in menu["Class"]
    user.press("Ctrl+4")
    assert "Add this screen to a lecture…" not in menu_of(user)["Class"]


def test_the_class_menu_leads_to_homework_and_to_a_sheet(launch):
    user = launch()
    user.command("Set and mark homework")
    assert "Save my answers…" in user.all_words() and user.find("Open a folder of results…")
    user.command("Make an exercise sheet…")
    assert user.find("Save the sheet…").isEnabled()
    user.press("Esc")


def test_watch_has_few_controls_in_every_world_and_tool(launch):
    user = launch("--mode watch", size=(1920, 1080))
    worlds = {
        "plain": presets()[0].machines,
        "mind reader": House("mind_reader"),
        **{each.title: each.machines for each in (*stories(), *visitor_stories())},
    }
    counts = {}
    for name, world in worlds.items():
        user.play.controller.show_game(
            new_game(world, world.usual_policies, mode="watch", rounds=300, seed=1)
        )
        user.press("Right", "Right", "T")
        counts[name] = len(controls(user))
    watch(user, "linucb", 2)
    user.command("Add an agent…")
    user.click("Add")
    counts["fitted lines"] = len(controls(user))
    assert "Ellipse" in controls(user)
    user.play.controller.show_game(
        new_game(worlds["plain"], ["ucb", "thompson"], mode="watch", seed=1)
    )
    for tool in "IPB":
        user.press(tool, "Right")
        counts[tool] = len(controls(user))
    assert min(counts.values()) > 20 and max(counts.values()) <= MOST_CONTROLS, counts
