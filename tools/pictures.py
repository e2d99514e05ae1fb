"""Regenerates docs/pictures from the real window. It needs no display."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QAbstractAnimation
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from bandit_engine import VisitorKind, VisitorMachines
from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.policies import UCB, LinUCB
from bandit_engine.setups import Mode, Setup
from bandit_gui.learn.slides.offstage import is_at_rest
from bandit_gui.shell import app
from bandit_gui.shell.launch import read_request
from bandit_gui.shell.main_window import MainWindow

PICTURES = Path(__file__).resolve().parents[1] / "docs/pictures"
WATCH = "--mode watch --seed 6 --policy ucb --policy thompson --policy greedy"
CHANGING = (
    "--mode watch --seed 2 --rounds 1000 --means 0.8 0.5 0.3 --change 500 0.2 0.5 0.7 "
    "--policy sliding_ucb --policy thompson"
)
NAMING = "--mode watch --seed 1 --rounds 600 --goal name_the_best --means 0.4 0.35 0.55 0.42 0.3"
FRAME_MS = 70


def window_for(options: str, home: str) -> MainWindow:
    window = app.open_window(read_request(options.split()), Path(tempfile.mkdtemp(dir=home)))
    window.resize(1280, 720)
    return window


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        QTest.qWait(50)
    QTest.qWait(400)


def picture_of(window: MainWindow) -> Image.Image:
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def save(window: MainWindow, name: str) -> None:
    wait_until(lambda: not window.play.controller.busy)
    picture_of(window).save(PICTURES / f"{name}.png", optimize=True)


def play(window: MainWindow, trials: int, pulls: int) -> None:
    """Each machine in turn for so many `trials`, and then the best record."""
    controller = window.play.controller
    for pull in range(pulls):
        seen = controller.snapshot.followed
        leader = int(((seen.totals + 1) / (seen.pulls + 2)).argmax())
        controller.pull(pull % len(seen.pulls) if pull < trials else leader)
        controller.settle()


def arcade(window: MainWindow) -> None:
    window.play.start(first_game(3))
    play(window, 6, 11)
    save(window, "first-minute")
    screen = window.arcade
    # Two sets of careful play, and then a match that explores for too long.
    for seed, (place, trials) in enumerate([*[(0, 0)] * 3, *[(1, 0)] * 3, (2, 9)], 1):
        window.play.start(match(RUNGS[place], seed))
        play(window, trials, RUNGS[place].rounds)
    screen.table.confetti.clear()
    save(window, "match")
    for button, name in ((screen.table.review, "review"), (screen.table.thinking, "thinking")):
        button.click()
        save(window, name)
        screen.leave_look_back()
    screen.show_ladder()
    save(window, "ladder")
    screen.pages.buttons[2].click()
    wait_until(lambda: screen.puzzles.puzzle)
    screen.puzzles.choose(0)
    screen.puzzles.next.click()
    screen.puzzles.choose(0)
    growing = screen.puzzles.findChildren(QAbstractAnimation)
    wait_until(lambda: all(each.state() != QAbstractAnimation.State.Running for each in growing))
    save(window, "puzzle")
    window.shut_down()


def animation(window: MainWindow) -> None:
    """A few rounds slowly, then UCB at speed, then Thompson."""
    controller, frames = window.play.controller, []
    controller.set_reveal(True)
    controller.seek(5)
    wait_until(lambda: not controller.busy)
    for player, speed_index, count in ((0, 0, 36), (0, 9, 20), (1, 9, 30)):
        controller.follow(player)
        controller.set_speed(speed_index)
        if not controller.busy:
            controller.toggle_play()
        for _ in range(count):
            QTest.qWait(FRAME_MS - 20)
            frames.append(window.grab())
    controller.pause()
    images = [
        ImageQt.fromqpixmap(frame).convert("RGB").resize((960, 540), Image.Resampling.LANCZOS)
        for frame in frames
    ]
    both = Image.new("RGB", (960, 1080))
    both.paste(images[10], (0, 0))
    both.paste(images[-1], (0, 540))
    palette = both.quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(PICTURES / "play.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def fitted_lines(window: MainWindow) -> None:
    kinds = [
        VisitorKind(f"Age {20 + 60 * z:.0f}", 1, [0.1 + 0.8 * z, 0.6, 0.9 - 0.8 * z], [1, z])
        for z in (0, 0.25, 0.5, 0.75, 1)
    ]
    window.play.start(Setup(Mode.WATCH, VisitorMachines(kinds), (LinUCB(), UCB()), 300, 3))
    window.play.controller.set_reveal(True)
    window.play.controller.seek(60)
    window.play.machines_panel.ellipse.click()
    save(window, "fitted-lines")
    window.shut_down()


def habit(window: MainWindow) -> None:
    """A player who switches too often, as people do."""
    controller, machine = window.play.controller, 0
    for switches in np.random.default_rng(1).random(100) < 0.72:
        machine ^= int(switches)
        controller.pull(machine)
        controller.settle()
    save(window, "habit")
    window.shut_down()


def naming(window: MainWindow) -> None:
    window.play.controller.seek(400)
    save(window, "naming")
    window.shut_down()


def main(home: str) -> None:
    arcade(window_for("", home))
    fitted_lines(window_for(WATCH, home))
    habit(window_for("--house-kind mind_reader --seed 1", home))
    naming(window_for(NAMING, home))

    window = window_for(CHANGING, home)
    window.play.controller.set_reveal(True)
    window.play.controller.seek(900)
    save(window, "changing")
    window.shut_down()

    window = window_for(WATCH, home)
    animation(window)
    controller = window.play.controller
    controller.follow(0)
    controller.seek(183)
    save(window, "watch")
    window.play.proof.toggle()
    window.play.proof.alpha.edit.selectAll()
    window.play.proof.alpha.edit.insert("0.2")
    save(window, "proof")

    window.show_screen("lab")
    wait_until(lambda: window.lab.plot.runner.done)
    save(window, "lab")
    window.show_screen("learn")
    window.learn.open_lesson(read_lesson(find_lesson("confidence")), 1)
    QTest.qWait(2000)
    prediction = window.learn.view.page.prediction
    assert prediction is not None
    prediction.choices[1].click()
    buttons = window.learn.view.findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == "Run 100 times").click()
    save(window, "learn")
    window.learn.lecturing.present(find_lesson("first-class"), 10)
    # The offscreen platform's screen is square, and a projector's is not.
    wait_until(lambda: window.display.projecting)
    window.setGeometry(0, 0, 1280, 720)
    for _ in range(2):
        window.learn.presentation.forward()
    wait_until(lambda: is_at_rest(window.learn.presentation.slide))
    save(window, "slide")
    window.shut_down()

    window = window_for("--mode duel --seed 4 --rounds 25", home)
    play(window, 10, 25)
    wait_until(lambda: len(window.play.result.scores) == 2)
    save(window, "duel")
    window.shut_down()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app.prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
