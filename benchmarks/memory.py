"""The window's resident memory over 200 new games. It reads /proc, so it needs Linux."""

import gc
import resource
from pathlib import Path

from PySide6.QtWidgets import QApplication
from window import open_window, run_for

from bandit_engine import new_game

GAMES = 200
MODES = ("practice", "watch", "duel")


def resident_megabytes():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 2**20


def main():
    window = open_window(QApplication([]), "")
    controller = window.play.controller
    for number in range(1, GAMES + 1):
        means, mode = [0.3, 0.6] * (1 + number % 5), MODES[number % 3]
        window.play.controller.show_game(
            new_game(means, ["ucb", "thompson"], rounds=30, seed=number, mode=mode)
        )
        for pull in range(30):
            if mode == "watch":
                controller.seek(pull + 1)
            else:
                controller.pull(pull % 2)
            run_for(0.001)
        run_for(0.1)
        if number % 25 == 0:
            gc.collect()
            print(f"After {number:3} games: {resident_megabytes():.0f} MB")
    window.shut_down()


if __name__ == "__main__":
    main()
