"""A walk through every screen, view and dialog. Each stop yields its name."""

from pathlib import Path

RESULTS = Path(__file__).parents[1] / "data/formats/challenge-v1"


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
        user.wait_until(lambda: user.play.review.table.rows)
        yield page.lower()


def learn(user):
    user.press("Ctrl+2")
    yield "library"
    screen, seen = user.window.learn, set()
    for lesson in [card.lesson for card in screen.library.cards]:
        for index, step in enumerate(lesson.steps):
            look = type(step.scene), step.show
            if look not in seen:
                seen.add(look)
                screen.open_lesson(lesson, index)
                yield f"{lesson.key} {index + 1}"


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
    user.window.open_path(RESULTS)
    user.wait_until(user.window.classroom.results.isVisible)
    yield "class results"
    user.click("Tournament")
    yield "tournament"


def dialogs(user):
    user.click("Watch")
    user.press(*["Right"] * 6)
    for title in (
        "New game…",
        "What if…",
        "Exercises…",
        "Add an agent…",
        "Go to a round…",
        "Export as an animated GIF…",
        "Set a challenge…",
        "Join a challenge…",
        "Keys",
    ):
        user.command(title)
        yield title.strip("…")
        user.press("Esc")


TOURS = [play, learn, lab, classroom, dialogs]
