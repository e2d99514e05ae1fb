"""A walk through every screen, view and dialog. Each stop yields its name."""

from pathlib import Path

import pytest

from bandit_engine import new_game
from bandit_engine.base.resources import RESOURCES
from bandit_engine.lessons.lesson import Part
from bandit_engine.play.presets import presets, visitor_stories
from bandit_engine.policies.own import OwnPolicy
from bandit_gui.services.unsaved import UnsavedWork, before_dropping
from bandit_gui.shell.error_box import ErrorBox
from tests.engine.classroom.test_tournament_entries import zipped
from tests.gui.checking.test_check_my_policy import (
    ROOTLESS_LINUCB,
    WRONG_OF_TWELVE,
    drop,
    open_view,
)
from tests.gui.classroom.test_tournament_page import prepare
from tests.gui.game.sloping import watch
from tests.gui.game.test_house_board import choose_world
from tests.gui.play.test_own_homework import EARLY, LATE

RESULTS = Path(__file__).parents[1] / "data/formats/challenge-v1"


def arcade(user):
    user.command("Simple view")
    yield "warm-up"
    user.press(*"12" * 10)
    yield "warm-up's ending"
    user.press("Ctrl+K")
    yield "ladder"
    user.click(user.window.arcade.ladder.suggested)
    user.press("1")
    yield "match"
    user.press(*"2" * (user.game.setup.rounds - 1))
    yield "match's ending"
    user.press("H", "Right")
    yield "how it thought"
    user.press("Esc", "V")
    yield "review"
    user.press("Y", "1")
    yield "second try"
    user.click("Puzzles")
    user.wait_until(lambda: user.window.arcade.puzzles.puzzle)
    yield "puzzle"
    user.press("1")
    yield "puzzle's answer"


def play(user):
    user.click("Practice")
    user.press(*"12312")
    yield "practice"
    user.click("Watch")
    user.press(*["Right"] * 12, "T")
    yield "watch"
    for key, tool in (("I", "inside"), ("P", "predict"), ("B", "proof")):
        user.press(key)
        yield tool
        user.press(key)
    user.click("Duel")
    user.press("1")
    yield "duel"
    user.press(*"2" * 29)
    for page in ("Result", "Review", "Replay"):
        user.click(page)
        if page == "Review" and user.play.review.table.isVisible():
            user.wait_until(lambda: len(user.play.review.table.rows) > 30)
        yield page.lower()
    user.play.controller.show_game(new_game(visitor_stories()[0].machines, mode="practice", seed=1))
    user.press(*"1234567", "T")
    yield "a visitor"
    user.click("All readers")
    yield "all visitors"
    user.click("All readers")


def house(user):
    user.press("Ctrl+N")
    choose_world(user, "The mind reader")
    yield "choosing the mind reader"
    user.type("Rounds", "16")
    user.click("Start")
    user.press(*"12112")
    yield "mind reader"
    user.press(*"12" * 6)
    yield "habit"
    user.click("Now be the house")
    user.press(*"121")
    yield "being the house"
    user.press(*"1" * 27)
    yield "the house's verdict"
    user.press("Ctrl+N")
    choose_world(user, "The twin")
    user.click("Start")
    user.press(*["Right"] * 4)
    yield "twin"


def naming(user):
    user.press("Ctrl+N")
    choose_world(user, "Name the best")
    user.click("Duel")
    user.click("Start")
    user.press(*"12345")
    yield "free pulls"
    user.press("N", "2")
    yield "a guess marked"
    user.press("N")
    yield "the names"


def fitted_lines(user):
    watch(user, "linucb", 12)
    user.press("T")
    yield "fitted lines"
    user.click("Ellipse")
    yield "ellipse"
    user.press("P")
    yield "predict with lines"
    user.press("P")


def learn(user):
    user.press("Ctrl+2")
    yield "library"
    screen, seen = user.window.learn, set()
    for lesson in [card.lesson for card in screen.library.cards]:
        for index, step in enumerate(lesson.steps):
            look = type(step.scene), step.show - {Part.TRUTH, Part.POSTERIOR, Part.TIMELINE}
            if look not in seen:
                seen.add(look)
                screen.open_lesson(lesson, index)
                yield f"{lesson.key} {index + 1}"
    screen.view.finished.emit()
    yield "ending"


def practice(user):
    user.press("Ctrl+2")
    user.click("Exercises")
    user.click("The next pull")
    yield "question"
    user.click("Show the working")
    user.wait_until(lambda: not user.window.learn.practice.view.formulas.busy)
    yield "working"


def lectures(user):
    user.press("Ctrl+2")
    user.click("Lectures")
    yield "shelf"
    lecturing = user.window.learn.lecturing
    lecturing.edit(RESOURCES / "lessons/first-class.toml", 1)
    yield "editor"
    user.click("+ Question")
    user.click("+ Likely mistake")
    yield "question form"
    user.press("Ctrl+Z", "Ctrl+Z")
    lecturing.open(RESOURCES / "lessons/first-class.toml")
    yield "slide"
    user.press("PgDown")
    yield "live slide"


def presenting(user):
    user.window.open_path(RESOURCES / "lessons/first-class.toml")
    user.click("Present")
    yield "words"
    presentation = user.window.learn.presentation
    while presentation.slide.index < 1:
        user.press("PgDown")
    yield "words and a game"
    user.press("Esc")


def lab(user):
    user.press("Ctrl+3")
    user.type("Runs", "8")
    user.type("Rounds", "50")
    for view in user.window.lab.views.buttons:
        user.click(view)
        user.wait_until(lambda: user.window.lab.plot.runner.done)
        user.window.lab.plot.exportable()  # Draws now what is due in the next frame.
        yield f"lab {view.text()}"


def classroom(user):
    user.press("Ctrl+4")
    yield "class"
    user.click("Gradebook")
    yield "homework"
    user.click("Challenge")
    user.window.open_path(RESULTS)
    user.wait_until(user.window.classroom.results.isVisible)
    yield "class results"
    user.click("Tournament")
    yield "tournament"
    policy = (RESOURCES / "policy_template.py").read_text("utf-8")
    entries = {"Student 1/policy.py": policy, "Student 2/policy.py": policy, "Student 3/a.pdf": ""}
    page = prepare(
        user, "Open a zip…", zipped(user.window.settings.home.with_name("a.zip"), entries)
    )
    yield "entries"
    user.click("Check against a rule…")
    yield "check of the class"
    user.click("Back to the entries")
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    page.standings.race.animation.stop()
    yield "standings"


def dialogs(user):
    user.click("Watch")
    user.press(*["Right"] * 6)
    for title in (
        "New game…",
        "What if…",
        "Work out the next pull…",
        "Add an agent…",
        "Go to a round…",
        "Export as an animated GIF…",
        "Set a challenge…",
        "Join a challenge…",
        "Keys",
        "Glossary",
        "About Bandit Arcade",
    ):
        user.command(title)
        yield title.strip("…")
        user.press("Esc")
    ErrorBox(user.window, ZeroDivisionError("division by zero")).open()
    user.return_to_window()
    yield "an unexpected error"
    user.press("Esc")
    why = "The app could not keep it in its own folder: No space left on device."
    work = [UnsavedWork("Your record", why, print), UnsavedWork("Your settings: the zoom", why)]
    before_dropping(user.window, work, "Quit", print)
    yield "unsaved work"
    user.press("Esc")
    source = (LATE + EARLY).encode()
    own = OwnPolicy("homework.ipynb", source, classes=("Late", "Early"), class_name="Late")
    user.window.own_policies.ask_about(own, print)
    yield "a policy's choices"
    user.press("Esc")


def checking(user):
    view = open_view(user)
    view.hide()
    view.open()  # Modal, since the stops look at the window in front.
    assert user.front is view
    yield "check my policy"
    path = user.window.settings.home.with_name("mine.py")
    path.write_text(WRONG_OF_TWELVE, "utf-8")
    drop(view, path)
    user.wait_until(lambda: view.shown)
    assert view.verdict.table.isVisible()
    yield "a round that differs"
    (path := path.with_name("linear.py")).write_text(ROOTLESS_LINUCB, "utf-8")
    drop(view, path)
    user.wait_until(lambda: view.shown and view.shown.difference.features)
    yield "a round with a visitor that differs"
    user.click(view.rule.unfold)
    yield "the rule's parameters"
    view.close()


def forms(user):
    user.press("Ctrl+N")
    machines = user.dialog.machines
    user.click_item(machines.kinds, len(presets()) + 1)
    for index in range(machines.own.key_set.count()):
        machines.own.key_set.setCurrentIndex(index)
        yield machines.own.key_set.currentText()
    user.press("Esc")
    (table := user.window.settings.home / "clicks.csv").parent.mkdir(exist_ok=True)
    table.write_text("headline,shown,clicks\nA,3756,40\nB,3694,24")
    user.window.open_path(table)
    user.wait_until(lambda: not user.dialog.is_reading)
    yield "data preview"
    user.click("More choices")
    yield "data choices"
    user.press("Esc")
    table.write_text("ad,result,n\nA,Click,3\nA,No click,7\nB,Click,4\nB,No click,6")
    user.window.open_path(table)
    user.wait_until(lambda: not user.dialog.is_reading)
    yield "data question"
    user.click("A win is “Click”")
    user.wait_until(lambda: not user.dialog.is_reading)
    yield "data outcomes"
    user.press("Esc")
    table.write_text("weight,sex,class\n60,f,low\n60,f,high\n82,m,high\n71,f,low")
    user.window.open_path(table)
    user.wait_until(lambda: not user.dialog.is_reading)
    user.click("Each row has one right machine, in “class”")
    user.wait_until(lambda: not user.dialog.is_reading)
    yield "data visitors"
    user.press("Esc", "E")
    user.click("Make an exercise sheet…")
    yield "sheet"
    user.press("Esc", "Esc")
    user.command("Set a challenge…")
    user.click("Get the code")
    yield "code"
    user.press("Esc")
    user.click(user.play.regret.export)
    user.choose("Make a figure…")
    yield "figure"
    user.press("Esc")


def homework(user):
    user.window.open_path(RESULTS.parent / "lesson-homework-v2.toml")
    learn = user.window.learn
    learn.view.show_step(3)
    learn.view.page.question.choices[1].click()
    learn.progress.sign(learn.view.lesson, "Student 1", "1001")
    user.command("Save my answers…")
    yield "save my answers"
    user.click("Not mine…")
    yield "change student"
    user.press("Esc", "Ctrl+L")
    yield "handed out"


SCREENS = [
    arcade,
    play,
    fitted_lines,
    house,
    naming,
    learn,
    practice,
    lectures,
    presenting,
    lab,
    classroom,
]
DIALOGS = [dialogs, checking, forms, homework]


def cases(walks, typical=None):
    """A test's parameters. All but the typical walk run only with `-m tour`."""
    return [
        pytest.param(walk, id=walk.__name__, marks=() if walk is typical else pytest.mark.tour)
        for walk in walks
    ]
