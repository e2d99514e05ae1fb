"""What `pauses.py` does besides the tests' tour. Each stop yields its name."""

import shutil
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QFileDialog, QMessageBox

from bandit_engine import UCB, House, Machines, simulate, what_if
from bandit_engine.base import limits
from bandit_engine.lab.experiment_files import ExperimentFile
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.sweeps import Axis, Sweep
from bandit_engine.lessons import built_in_lessons, read_lesson
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.shipped import built_in_lectures
from bandit_engine.play.presets import visitor_stories
from bandit_engine.policies import POLICIES
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.changing import ChangingMachines
from bandit_gui.game.playback import SPEEDS
from bandit_gui.lab.autosave import LabAutosave, file_for
from bandit_gui.lab.history import LabState
from bandit_gui.learn.editor.add_dialog import AddDialog
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.plots.figure_dialog import FigureDialog
from bandit_gui.plots.figure_files import copy_picture, save_figure
from bandit_gui.plots.figure_style import CENTIMETRES, FigureStyle
from bandit_gui.shell.warm_up import WarmUp
from bandit_gui.widgets.numbers import NumbersDialog
from bandit_gui.widgets.stepwise import StepwiseDialog
from benchmarks import pause_inputs as inputs
from benchmarks.fitted_lines import world as sloping_world
from benchmarks.pause_meter import own_clock, run_for
from tests.gui import tour

ROUNDS = inputs.ROUNDS
TEN = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.85]
PLAYBACK_SECONDS = 10
PATIENCE = 2  # Seconds, after which work that comes in even steps is stopped.


def made(user, write, suffix):
    if not (path := user.inputs / f"{write.__name__}.{suffix}").exists():
        write(path)
    return user.prepared(path)


def rest(user, seconds=None):
    """Until no progress shows and no worker is busy."""
    run_for(0.05)
    user.wait_until(
        lambda: not (isinstance(user.dialog, StepwiseDialog) or user.window.background.busy),
        seconds,
    )
    user.return_to_window()


def follow_dialogs(user, name="saved", seconds=PATIENCE, front=None):
    """Through progress and the choice of a file, until only the dialog `front` is left."""
    run_for(0.05)
    while (dialog := user.dialog) and dialog is not front:
        if isinstance(dialog, QFileDialog):
            (path := user.window.settings.home.with_name(name)).unlink(missing_ok=True)
            user.pick_file(path)
        else:
            user.wait_until(lambda dialog=dialog: user.dialog is not dialog, seconds)
            if user.dialog is dialog:
                dialog.reject()
        run_for(0.05)
    user.return_to_window()


def close_dialogs(user):
    while user.dialog:
        user.dialog.reject()
        user.return_to_window()


def looks(user, where):
    window = user.window
    for title in ("Light theme", "Larger", "Usual size", "Projector view", "Projector view"):
        next(each for each in window.commands if each.title == title).run()
        run_for(0.2)
        yield f"{where}: {title}"
    for size in ((1000, 640), (1600, 900)):
        window.resize(*size)
        yield f"{where}: resize"
    next(each for each in window.commands if each.title == "Dark theme").run()
    yield f"{where}: Dark theme"


def closing(user):
    user.window.close()
    yield "closing the window"


def exports(user, name, card):
    def figure(style=None):
        return replace(card.exportable(), style=style)

    for what, dialog in (
        ("numbers", lambda: NumbersDialog(card, name, figure().rows())),
        ("figure", lambda: FigureDialog(card, figure())),
    ):
        dialog().open()
        run_for(0.3)
        close_dialogs(user)
        yield f"{name}: {what}"
    copy_picture(card, figure())
    follow_dialogs(user)
    yield f"{name}: copy"
    largest = FigureStyle(CENTIMETRES[1], CENTIMETRES[1])
    for suffix, style in (*((s, None) for s in ("csv", "svg", "pdf", "png")), ("png", largest)):
        save_figure(card, figure(style), suffix)
        follow_dialogs(user, f"figure.{suffix}", 0.5 if suffix == "csv" else 60)
        yield f"{name}: {'largest ' if style else ''}{suffix}"


def watch(user):
    """By the thread's own clock, so that a busy computer plays for longer."""
    end = own_clock() + PLAYBACK_SECONDS
    user.wait_until(lambda: own_clock() > end or not user.play.controller.busy)


def play(user, world, policies, *keys, speed=SPEEDS[-1]):
    controller = user.play.controller
    user.play.start(Setup(Mode.WATCH, world, policies, ROUNDS, 1))
    user.press(*keys)
    run_for(0.2)
    controller.set_speed(user.prepared(SPEEDS.index(speed)))
    controller.toggle_play()
    watch(user)
    controller.pause()
    return f"to round {controller.snapshot.round:,}"


def playback(user):
    """From round 0, following each policy."""
    for name, policy in POLICIES.items():
        if policy is POLICIES["bayes_optimal"]:  # It solves only short games.
            continue
        world = visitor_stories()[0].machines if name.startswith("lin") else Machines(TEN)
        yield f"{name}, {play(user, world, (policy(),))}"


def playback_worlds(user):
    four, ten = ("ucb", "thompson", "greedy", "epsilon_greedy"), Machines(TEN)
    yield f"four agents, {play(user, ten, four)}"
    yield f"four agents with reels, {play(user, ten, four, speed=10)}"
    yield f"the proof view, {play(user, ten, four, 'B')}"
    yield f"Inside, {play(user, ten, four, 'I', speed=10)}"
    for name, world, policies in (
        ("drift", ChangingMachines(TEN, drift=0.001), ("sliding_ucb", "ucb")),
        ("batches", Machines(TEN, batch=100), four),
        ("naming the best", ten.with_goal("name_the_best"), ("sequential_halving", "ucb")),
        ("the mind reader", House("mind_reader"), ("exp3", "ucb")),
        ("the twin", House("twin"), ("ucb", "exp3")),
        ("fitted lines", sloping_world(10, "gaussian"), ("linear_thompson",)),
        ("the largest game", Machines(inputs.MEANS), inputs.LARGEST),
    ):
        yield f"{name}, {play(user, world, policies, 'T')}"
    controller = user.play.controller
    user.window.open_path(made(user, inputs.largest_game, "bandit"))
    rest(user)
    controller.seek(75_000)
    run_for(0.5)
    user.prepared(controller).toggle_play()
    watch(user)
    yield f"the largest game, saved, from round 75,000 to {controller.snapshot.round:,}"


def every_screen(user):
    """A change of look must not grow slower with each page that has been opened."""
    yield from looks(user, "Play alone")
    for name in ("arcade", "learn", "classroom", "lab"):
        user.window.show_screen(name)
        rest(user)
        yield f"opening {name}"
    yield from looks(user, "all screens")
    user.window.show_screen("play")
    for walk in (tour.play, tour.learn, tour.practice, tour.presenting, tour.lab, tour.classroom):
        for _ in walk(user):
            user.prepared()  # The tour's own parts time these.
        yield from looks(user, f"after the tour's {walk.__name__}")
        user.press("Ctrl+L")
    yield from closing(user)


def lessons(user):
    user.window.show_screen("learn")
    view = user.prepared(user.window.learn.view)
    for name, path in built_in_lessons().items():
        user.window.learn.open_file(path)
        for index in range(len(view.lesson.steps)):
            if index:
                view.go_on()
            user.wait_until(lambda: not view.formula_queue.busy)
            rest(user, 0.3)
            if isinstance(view.stage, GameStage):
                view.stage.controller.toggle_play()
            yield f"{name} {index + 1}"


def lectures(user):
    user.window.show_screen("learn")
    slides = user.prepared(user.window.learn.presentation)
    for name, path in built_in_lectures().items():
        user.window.learn.start_presenting(read_lesson(path))
        while not slides.at_end:
            yield f"{name}, slide {slides.slide.index + 1}"
            slides.forward()
        slides.end()
        yield f"{name}, its end"
    learn, editor = user.window.learn, user.window.learn.editor
    learn.lecturing.edit(built_in_lectures()["first-class"], 10)
    user.wait_until(lambda: not editor.busy)
    yield "the editor"
    user.click("Present")
    run_for(0.5)
    yield "Present, from the editor"
    slides.end()
    run_for(0.5)
    yield "back to the editor"


def largest_game(user):
    controller = user.play.controller

    def move_a_mean():
        user.press("Shift+Down")
        user.wait_until(controller.can_undo)

    def played_on():
        rest(user)
        user.wait_until(lambda: not controller.busy, PATIENCE)
        controller.pause()

    user.window.open_path(made(user, inputs.largest_game, "bandit"))
    rest(user)
    yield "opening"
    for round_number in (50_000, ROUNDS - 1000):
        controller.seek(round_number)
        yield "seeking"
    for key in "TFFFFFF":
        user.press(key)
        yield key
    for key, tool in (("I", "Inside"), ("P", "Predict"), ("B", "the proof")):
        user.press(key, *["Right"] * 5, "Left")
        yield tool
        user.press(key)
    user.play.regret.bound.click()
    yield "the bounds"
    for key, title in (("W", "What if"), ("E", "the next pull"), ("Ctrl+N", "New game")):
        user.press(key)
        rest(user)
        close_dialogs(user)
        yield title
    user.press("Ctrl+S")
    follow_dialogs(user, "again.bandit", 60)
    yield "saving"
    user.command("Export the rounds as CSV…")
    follow_dialogs(user, "rounds.csv")
    yield "the rounds as CSV"
    user.command("Export as an animated GIF…")
    user.dialog.accept()
    follow_dialogs(user, "clip.gif")
    yield "a GIF"
    user.press("Ctrl+D")
    rest(user)
    close_dialogs(user)
    yield "adding it to a lecture"
    yield from looks(user, "the largest game")
    other = (int(controller.snapshot.followed.choices[ROUNDS - 2001]) + 1) % len(inputs.MEANS)
    paid = 1 - float(controller.snapshot.followed.rewards[0])
    for name, edit in (
        ("another pull", lambda: controller.edit(what_if.force_pull, ROUNDS - 2000, other)),
        ("another first payout", lambda: controller.edit(what_if.change_payout, 1, paid)),
        ("moving a mean", move_a_mean),
        ("removing an agent", controller.remove_followed),
    ):
        controller.prepare_edit(edit)
        played_on()
        yield name
        for key in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Z"):
            user.press(key)
            yield f"{name}: {key}"
        controller.seek(ROUNDS - 1000)
        played_on()
    controller.remove_followed()
    controller.add_agent(UCB(alpha=1))
    played_on()
    yield "adding an agent late"
    user.play.start(controller.known_setup)
    yield "a new game"
    controller.seek_end()
    played_on()
    yield "End on an unplayed game"
    yield from closing(user)


def other_games(user):
    screen, controller = user.play, user.play.controller
    user.window.open_path(made(user, inputs.house_game, "bandit"))
    rest(user)
    user.wait_until(lambda: not controller.busy)
    yield "opening a long game against the twin"
    user.press("Home", "End", "Left")
    yield "seeking in it"
    screen.start(Setup(Mode.DUEL, Machines(inputs.MEANS), inputs.LARGEST, 1000, 1))
    yield "the largest duel"
    for number in range(1000):
        controller.pull(number % 50)
        run_for(0)
    user.return_to_window()
    rest(user, PATIENCE)
    yield "its pulls and result"
    for page in ("Review", "Replay"):
        user.click(page)
        rest(user, 20)
        yield page
    user.window.open_path(made(user, inputs.drifting_game, "bandit"))
    rest(user)
    controller.set_reveal(True)
    yield "opening the largest game with drift"
    yield from exports(user, "machines", screen.machines_panel)
    yield from exports(user, "timeline", screen.play_controls)
    yield from exports(user, "means", screen.regret)
    screen.regret.means.toggle()
    yield from exports(user, "regret", screen.regret)


def largest_experiment(user):
    machines = Machines(np.linspace(0.1, 0.9, limits.SIMULATION_MACHINES.most).tolist())
    policies = tuple(UCB(alpha=2 + n) for n in range(limits.EXPERIMENT_POLICIES.most))
    sweep = Sweep((Axis("rounds", tuple(range(951, 951 + limits.SWEEP_VALUES.most))),))
    runs = limits.SIMULATION_RUNS.most
    return user.prepared(Experiment(machines, policies, rounds=1000, runs=runs, sweep=sweep))


def lab(user):
    user.window.show_screen("lab")
    experiment, screen = largest_experiment(user), user.window.lab
    screen.open(experiment)
    run_for(5)
    yield "opening the largest experiment"
    for view in screen.views.buttons:
        user.click(view)
        run_for(1)
        yield view.text()
    user.type("Rounds", "2000")
    run_for(1)
    yield "an edit"
    user.press("Ctrl+S")
    follow_dialogs(user, "experiment.toml")
    yield "saving"
    screen.setFocus()
    user.press("Ctrl+Z")
    yield "Undo"
    yield from looks(user, "the largest experiment")
    yield from closing(user)


def kept_lab(user):
    """The Lab's first use after a relaunch, with as much unsaved work as its menu lists."""
    outline = file_for(largest_experiment(user)).encode()
    largest = LabState.of(ExperimentFile.of_outline(outline, {}))
    earlier = LabAutosave(user.window, user.window.settings.home / "lab", largest)
    for rounds in range(1000, 1031):
        earlier.history.open(largest)
        earlier.history.edit(replace(largest.experiment, rounds=rounds))
    earlier.write_soon()
    user.prepared(earlier.write())
    file_for.cache_clear()
    warm_up = WarmUp(user.window, user.window.settings.home)
    user.wait_until(lambda: not warm_up.busy)
    yield "the warm-up"
    user.press("Ctrl+3")
    run_for(2)
    yield "the Lab"
    user.press("Ctrl+E", "Esc")
    user.type("Rounds", "2000")
    run_for(1)
    yield "an edit"


def lab_exports(user):
    """Results of a million runs are those of 64 runs, stretched."""
    user.window.show_screen("lab")
    experiment, plot = largest_experiment(user), user.window.lab.plot
    [small] = simulate(experiment.machines, [UCB()], rounds=1000, runs=64, seed=1)
    dice = np.random.default_rng(1)
    regrets = {policy: dice.gamma(9, 40, experiment.runs) for policy in experiment.policies}
    results = {
        job: replace(small, job=job, runs=experiment.runs, regrets=regrets[job.policy])
        for job in (*experiment.jobs, *experiment.sweep_jobs)
    }
    plot.runner.stop()
    plot.runner.want = lambda *_, **__: None
    plot.runner.results = lambda: results
    plot.open(user.prepared(experiment))
    for view in View:
        plot.set_view(view)
        yield view.value
        yield from exports(user, view.value, plot)


def tables(user, writers=(inputs.long_table, inputs.wide_table)):
    for write in writers:
        path, name = made(user, write, "csv"), write.__name__.replace("_", " ")
        for use in ("Watch", "Open in the Lab"):
            user.window.open_path(path)
            user.wait_until(lambda: not user.dialog.is_reading)
            if not user.dialog.confirm.isEnabled():
                user.click("Each row has one right machine, in “label”")
                user.wait_until(lambda: not user.dialog.is_reading)
            assert user.dialog.confirm.isEnabled(), user.all_words(user.dialog)
            yield f"{name}: reading"
            user.click(use)
            user.wait_until(lambda: not user.dialog)
            run_for(3)
            yield f"{name}: {use}"
            if use == "Watch":
                user.press("T", "Right", "Space")
                run_for(2)
                user.press("Space", "Ctrl+N")
                close_dialogs(user)
            else:
                user.type("Runs", "64")
                run_for(2)
            yield f"{name}: {'playing' if use == 'Watch' else 'an edit'}"
            user.press("Ctrl+S")
            follow_dialogs(user, saved := "a.bandit" if use == "Watch" else "a.toml", 60)
            yield f"{name}: saving {saved}"
            user.window.open_path(user.window.settings.home.with_name(saved))
            rest(user, 5)
            yield f"{name}: opening {saved}"
    yield from closing(user)


def full_table(user):
    yield from tables(user, [inputs.full_table])


def tournament(user, entries=inputs.most_entries):
    user.window.show_screen("classroom")
    user.prepared()
    user.click("Tournament")
    yield "the Tournament page"
    page = user.window.classroom.tournament
    page.open(made(user, entries, "zip"))
    user.wait_until(page.start.isEnabled)
    yield "opening the entries"
    for field, text in {"Means": "0.6 0.5 0.4", "Rounds": "20", "Runs": "8"}.items():
        user.type(field, text)
    user.click("Run")
    user.wait_until(page.standings.isVisible)
    run_for(2)
    yield "the tournament"
    user.click("Gradebook")
    yield "the gradebook with the tournament"


def hand_ins(user):
    user.window.show_screen("classroom")
    screen = user.window.classroom
    user.window.open_path(made(user, inputs.hand_ins, "zip"))
    rest(user)
    yield "opening the hand-ins"
    for page in ("Gradebook", "Challenge"):
        user.click(page)
        yield page
        user.click("For Excel…")
        follow_dialogs(user, "book.xlsx")
        yield f"{page}: for Excel"
    user.click_item(screen.results.table, 500)
    yield "picking a student"
    yield from looks(user, "the results")
    user.window.open_path(made(user, inputs.site_gradebook, "csv"))
    rest(user)
    yield "a course site's gradebook"
    yield from tournament(user, inputs.entries)
    yield from closing(user)


def sheets(user):
    user.click("Watch")
    user.press("Right", "E")
    user.click("Make an exercise sheet…")
    sheet = user.dialog
    for switch, _ in sheet.questions:
        switch.setChecked(True)
    sheet.students.edit.setPlainText("1000")
    run_for(0.5)
    yield "a sheet for 1,000 students"
    for index, suffix in enumerate(("pdf", "tex")):
        sheet.format.select(index)
        for button in sheet.saves:
            button.click()
            user.wait_until(lambda: not isinstance(user.dialog, StepwiseDialog), 10)
            follow_dialogs(user, f"sheet.{suffix}", 0, sheet)
            yield f"{button.text()} {suffix}"


def editing(user, name):
    learn, editor = user.window.learn, user.window.learn.editor
    user.wait_until(lambda: editor.isVisible() and not (editor.busy or user.dialog))
    yield f"{name}: the editor"
    editor.turn(200)
    run_for(0.5)
    yield f"{name}: another step"
    editor.form.text.setFocus()
    user.press(*"ABC")
    run_for(2.5)
    yield f"{name}: typing"
    for button in ("Down", "Delete", "Add text", "Undo"):
        user.click(button)
        run_for(0.5)
        yield f"{name}: {button}"
    user.click("Present")
    run_for(0.5)
    yield f"{name}: Present"
    user.press(*["PgDown"] * 5)
    yield f"{name}: page turns"
    learn.presentation.end()
    run_for(0.5)
    yield f"{name}: the end of presenting"
    user.click("Handout…")
    rest(user, PATIENCE)
    user.dialog.accept()
    follow_dialogs(user, "handout.pdf", 15)
    yield f"{name}: a handout"
    user.press("Ctrl+S")
    follow_dialogs(user, f"{name}.toml")
    yield f"{name}: a copy"
    user.press("Ctrl+L")
    yield f"{name}: the list of lectures"
    user.window.open_path(user.window.settings.home.with_name(f"{name}.toml"))
    rest(user, PATIENCE)
    yield f"{name}: as a student"
    user.press(*["PgDown"] * 5)
    yield f"{name}: a student's page turns"


def largest_lessons(user):
    user.window.show_screen("learn")
    user.window.learn.lecturing.edit(made(user, inputs.longest_lesson, "toml"))
    yield from editing(user, "500 steps")
    user.window.open_path(made(user, inputs.largest_deck, "pdf"))
    yield from editing(user, "400 pages")
    yield from closing(user)


def packed_game(user):
    """A game from a file goes into a lecture with its logs."""
    window = user.window
    window.open_path(made(user, inputs.largest_game, "bandit"))
    rest(user)
    user.prepared(user).press("Ctrl+D")
    rest(user)
    user.dialog.accept()
    user.wait_until(lambda: not user.dialog)
    user.return_to_window()
    yield "adding it"
    user.click("Write its text")
    rest(user)
    run_for(2)
    yield "the editor"
    learn = window.learn
    assert learn.editor.draft.scene(0).packed
    learn.editor.form.text.setFocus()
    user.press(*"ABC")
    run_for(2.5)
    yield "typing"
    user.click("Present")
    run_for(2)
    yield "Present"
    learn.presentation.end()
    run_for(2)
    yield "the end of presenting"
    user.click("Add text")
    run_for(4)
    user.click("Present")
    run_for(1)
    yield "Present, from a slide of text"
    learn.presentation.go_to(0)
    run_for(2)
    yield "turning to the game"
    learn.presentation.end()
    run_for(1)
    user.prepared(user).press("Ctrl+L")
    user.click("Open: My lecture")
    rest(user)
    run_for(2)
    yield "as a student"
    user.click("Start again")
    run_for(2)
    yield "Start again"


def many_lectures(user):
    """Five lectures of 500 steps, and five of 400 pages."""
    window, own = user.window, OwnLessons(user.window.settings.home)
    own.folder.mkdir(parents=True)
    for write in (inputs.longest_lesson, inputs.deck_lecture):
        for number in range(5):
            shutil.copy(made(user, write, "toml"), own.folder / f"{write.__name__}-{number}.toml")

    def touch_all():
        for path in own.paths():
            path.touch()
        user.prepared()

    touch_all()
    user.click("Watch")
    user.press("Ctrl+D")
    user.wait_until(lambda: isinstance(user.dialog, AddDialog))
    yield "Add this screen to a lecture"
    close_dialogs(user)
    touch_all()
    window.show_screen("learn")
    user.wait_until(lambda: "Reading…" not in user.all_words(window.learn.shelf))
    yield "the first list"
    for name in ("longest_lesson", "deck_lecture"):
        window.learn.open_file(path := own.folder / f"{name}-0.toml")
        rest(user)
        yield f"{name}: opening"
        user.press("F5")
        rest(user)
        yield f"{name}: F5"
        window.show_screen("play")
        file = LessonFile(path, own)
        file.change(file.draft.without_step(0))
        file.save()
        user.prepared(window).learn.open_file(path)
        rest(user)
        file.undo_or_redo(back=True)
        file.save()
        user.prepared(window).show_screen("learn")
        rest(user)
        assert len(window.learn.view.lesson.steps) == len(file.draft.steps)
        yield f"{name}: back in Learn, after a step was added"
        place = window.learn.place
        window.learn.show_library()
        user.prepared(window).learn.return_to(*place)
        rest(user)
        yield f"{name}: the place of the last launch"
    touch_all()
    window.open_path(made(user, inputs.largest_deck, "pdf"))
    user.wait_until(lambda: window.learn.editor.isVisible() and not user.dialog)
    yield "finding the lecture of a PDF"


def changed_pdf(user):
    path, editor = user.window.settings.home.with_name("term.pdf"), user.window.learn.editor
    shutil.copy(made(user, inputs.largest_deck, "pdf"), path)
    user.window.open_path(path)
    user.wait_until(lambda: editor.isVisible() and not (editor.busy or user.dialog))
    shutil.copy(made(user, inputs.changed_deck, "pdf"), path)
    user.window.open_path(user.prepared(path))
    user.wait_until(lambda: isinstance(user.dialog, QMessageBox))
    yield "the question"
    user.click("Update")
    user.wait_until(lambda: not (editor.busy or user.dialog))
    run_for(2)
    yield "Update"
    user.click("Undo")
    run_for(2)
    yield "Undo"


PLAYBACK = [playback, playback_worlds]
ROUTES = [
    *PLAYBACK,
    every_screen,
    lessons,
    lectures,
    largest_game,
    other_games,
    lab,
    kept_lab,
    lab_exports,
    tables,
    full_table,
    hand_ins,
    tournament,
    sheets,
    largest_lessons,
    packed_game,
    many_lectures,
    changed_pdf,
]
