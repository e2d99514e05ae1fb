"""Long games: the time to open one, and the bytes that looking writes.

    python -m benchmarks.long_games [launches] [writes]

Times are CPU times, so that a busy computer changes them little. It needs Linux, which counts a
process's written bytes, and takes about five minutes.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 100_000
USUAL = ["ucb", "thompson", "greedy", "epsilon_greedy"]
PATH_DEPENDENT = ["gradient", "exp3", "sliding_ucb", "discounted_thompson"]
LARGEST = ["thompson", "ucb", "kl_ucb", "epsilon_greedy", "gradient", "discounted_thompson"]


def write_files(folder, machines, policies):
    """Saved, kept, and saved with no shortcuts as earlier releases did."""
    import numpy as np

    from bandit_engine import new_game
    from bandit_engine.saved_games import SavedGame, game_packer

    game = new_game(np.linspace(0.1, 0.9, machines).round(3), policies, rounds=ROUNDS, seed=1)
    game.seek(ROUNDS)
    folder.mkdir(parents=True)
    for kind in ("saved", "kept", "earlier"):
        pack = game_packer(
            SavedGame(game, ROUNDS), portable=kind != "kept", shortcuts=kind != "earlier"
        )
        (folder / f"{kind}.bandit").write_bytes(pack())


def files_of(scratch, machines, policies):
    if not (folder := scratch / f"{machines}-{policies[0]}").exists():
        write_files(folder, machines, policies)
    return folder


def open_window(arguments, home):
    from PySide6.QtWidgets import QApplication

    from bandit_gui.shell import app
    from bandit_gui.shell.launch import read_request

    request = read_request([str(argument) for argument in arguments])
    if not QApplication.instance():
        app.prepare(QApplication([]))
    return app.open_window(request, home)


def settle(window):
    """Runs the window until it rests."""
    from PySide6.QtWidgets import QApplication

    from bandit_gui.widgets.stepwise import StepwiseDialog

    rested = 0
    while rested < 3:
        QApplication.processEvents()
        waits = isinstance(QApplication.activeModalWidget(), StepwiseDialog)
        rested = 0 if waits or window.play.controller.busy else rested + 1
        time.sleep(0.001)


def launch(arguments):
    """In a process of its own: leave once the last round is painted."""
    with tempfile.TemporaryDirectory() as home:
        window = open_window(arguments, Path(home))
        settle(window)
        assert window.play.controller.snapshot.round == (ROUNDS if arguments else 0)
    os._exit(0)


def launch_seconds(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, __file__, "launch", *arguments], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def launches(scratch):
    for machines, policies in ((10, USUAL), (10, PATH_DEPENDENT), (50, LARGEST)):
        for path in sorted(files_of(scratch, machines, policies).iterdir()):
            turns = 1 if path.stem == "earlier" else 3  # It is played again, which takes long.
            pairs = [(launch_seconds(), launch_seconds(path)) for _ in range(turns)]
            plain, ours = map(statistics.median, zip(*pairs, strict=True))
            what = f"{path.stem}, {machines} machines, {' '.join(policies)}"
            print(f"{ours / plain:4.1f}x a plain launch ({ours:.2f} s, {plain:.2f} s): {what}")


def bytes_written():
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def writes(scratch):
    def count(what, action, times=1):
        before = bytes_written()
        for _ in range(times):
            action()
            settle(window)
            window.play.files.keep()
        print(f"{bytes_written() - before:12,} bytes: {what}")

    folder, home = files_of(scratch, 50, LARGEST), scratch / "writes"
    (home / "kept games").mkdir(parents=True)
    kept = Path(shutil.copy(folder / "kept.bandit", home / "kept games"))
    window = open_window(["--seed", 1], home)
    controller = window.play.controller
    for path in (folder / "saved.bandit", kept):
        count(f"opening the largest game, {path.stem}", lambda path=path: window.open_path(path))
        count("ten presses of Left", controller.step_back, 10)
    window.play.start(controller.known_setup)
    count("playing 5,000 rounds of it anew", lambda: controller.seek(5000))
    count("ten presses of Right", controller.step, 10)
    window.shut_down()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.argv[1:2] == ["launch"]:
        launch(sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch_folder:
        for part in (launches, writes):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(scratch_folder))
